"""The items of one kept page, put together as a crawl would."""

from dataclasses import replace

from scrapy.settings import BaseSettings

from crawlpolicy.extraction.plan import Extraction, ExtractionError
from crawlpolicy.job import Job
from crawlpolicy.ledger.merging import continued, with_details
from crawlpolicy.ledger.messages import CachedPage
from crawlpolicy.pipelines.extraction import pool_for
from crawlpolicy.policy.keys import key_by_fields
from crawlpolicy.reextraction.pages import KeptPages
from crawlpolicy.store.copies import KeptPage
from crawlpolicy.store.items import ItemKind, PageItem
from crawlpolicy.store.packing import to_json
from crawlpolicy.workers.pool import Pool


class ItemMaker:
    """Has worker processes extract a page, with the other pages that its items are made of."""

    def __init__(self, job: Job, pages: KeptPages, settings: BaseSettings) -> None:
        self._job, self._pages = job, pages
        self._pool = pool_for(job.plan(settings["CRAWLPOLICY_EXTRACTOR"]), settings)
        self._details_plan = job.plan_for_details()
        self._details = pool_for(self._details_plan, settings)

    async def items_of(self, page: KeptPage) -> list[PageItem]:
        """Raise `ExtractionError` if it fails."""
        url = page.document.url
        extraction = await self._extract(page, self._pool)
        if self._job.records:
            items = await self._records(page, extraction)
        elif extraction.refusal:
            items = []
        else:
            items = [await self._joined(self._whole(page, extraction))]
        keys = (key_by_fields(item.fields, self._job.key, url) or item.key for item in items)
        return [item._replace(key=key) for item, key in zip(items, keys, strict=True)]

    async def close(self) -> None:
        await self._pool.close()
        await self._details.close()

    async def _extract(self, page: KeptPage, pool: Pool) -> Extraction:
        facts = page.facts
        if "links" in self._job.include and (stored := self._pages.stored(page.document.url)):
            cached = CachedPage.of(stored)
            facts = replace(facts, links=(*cached.links, *cached.nofollow))
        return await pool.run(page.document, facts)

    async def _records(self, page: KeptPage, extraction: Extraction) -> list[PageItem]:
        directives, items = page.facts.directives.as_dict(), []
        for record in extraction.records:
            fields = record.fields | {"directives": directives, "usage": page.facts.usage}
            item = PageItem(record.key, ItemKind.RECORD, "", fields, to_json(directives))
            if self._job.assembles and record.link and (own := await self._own_page(record.link)):
                item = with_details(item, own)
            items.append(item)
        return items

    async def _own_page(self, link: str) -> PageItem | None:
        page = self._pages.behind(link)
        if page is None or (self._details_plan.kind == "custom" and not self._details_plan.rules):
            return None
        try:
            extraction = await self._extract(page, self._details)
        except ExtractionError:
            return None
        # A product that is gone often redirects to its category.
        is_other = page.document.url != link and extraction.fields.get("type") == "list"
        return None if extraction.refusal or is_other else self._whole(page, extraction)

    async def _joined(self, item: PageItem) -> PageItem:
        while item.link and (page := self._pages.behind(item.link)):
            if (url := page.document.url) in item.fields["pages"]:
                break
            item = continued(item, self._whole(page, await self._extract(page, self._pool)), url)
        return item

    def _whole(self, page: KeptPage, extraction: Extraction) -> PageItem:
        url, fields, link = page.document.url, extraction.fields, None
        if self._job.join and fields.get("type") in ("article", "discussion"):
            fields, link = fields | {"pages": [url]}, extraction.next_page
        directives = to_json(page.facts.directives.as_dict())
        return PageItem(url, ItemKind.PAGE, "", fields, directives, link)
