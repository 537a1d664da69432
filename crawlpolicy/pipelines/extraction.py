"""Turns a page into fields, in worker processes."""

import os
from copy import deepcopy
from dataclasses import replace
from typing import Any, Self

from itemadapter import ItemAdapter
from scrapy.crawler import Crawler
from scrapy.settings import BaseSettings

from crawlpolicy.extensions.ending import Interruption
from crawlpolicy.extensions.run import Run
from crawlpolicy.extraction.plan import Extraction, Plan, ResponseFacts
from crawlpolicy.frontier.page import ItemSource, Page
from crawlpolicy.frontier.paging import paging_of_records
from crawlpolicy.items import make_item
from crawlpolicy.job import Job
from crawlpolicy.network.hosts import INTERRUPTED
from crawlpolicy.network.responses import document_of
from crawlpolicy.pipelines.context import Split, Withheld, current_item
from crawlpolicy.pipelines.types import TypeFilter
from crawlpolicy.policy.changes import emptied_fields
from crawlpolicy.policy.keys import key_by_fields
from crawlpolicy.policy.kinds import KindRules
from crawlpolicy.policy.outcomes import Outcome, Verdict
from crawlpolicy.rendering.shells import has_data
from crawlpolicy.store.copies import KeptPage
from crawlpolicy.store.items import Fields, ItemKind, joined, own_fields
from crawlpolicy.store.records import Flag
from crawlpolicy.workers.messages import MissingLibrary
from crawlpolicy.workers.pool import ExtractionError, Pool, WorkerUnavailable


def pool_for(plan: Plan, settings: BaseSettings) -> Pool:
    # With two at least, a page that runs into the time limit holds up no other.
    workers = settings.getint("CRAWLPOLICY_EXTRACT_WORKERS") or max(2, os.cpu_count() or 1)
    plan = replace(
        plan, section_size=settings.getint("CRAWLPOLICY_SECTION_SIZE", plan.section_size)
    )
    return Pool(plan, workers, settings.getfloat("CRAWLPOLICY_EXTRACT_TIMEOUT"))


class PageExtractor:
    """Has a worker make a page's item, and withholds it if the job or the site rules it out."""

    def __init__(self, job: Job, kinds: KindRules, settings: BaseSettings) -> None:
        self._job, self._kinds = job, kinds
        self._pool = pool_for(job.plan(settings["CRAWLPOLICY_EXTRACTOR"]), settings)
        # It starts a worker only if it is used.
        self._details_plan = job.plan_for_details()
        self._details = pool_for(self._details_plan, settings)
        self._types = TypeFilter(job, kinds, settings)

    def start(self) -> None:
        self._pool.start()

    def is_behind(self) -> bool:
        return self._pool.is_behind()

    async def extract(self, page: Page) -> Extraction:
        """Raise `Withheld` if the page gives no item, and `WorkerUnavailable` if none can."""
        extraction, copy = Extraction(fields={"url": page.state.url}), None
        if self._job.extract != "url":
            copy = self._copy_of(page)
            extraction = await self._run(page, copy, self._pool)
        if extraction.note:
            page.state.add_note(extraction.note)
        page.matched, page.relative_dates = extraction.matched, extraction.relative_dates
        if page.state.if_empty and not self._finds_data(page, extraction):
            raise Withheld(page.state.if_empty)
        await self._types.check(page, extraction.fields)
        if extraction.refusal:
            raise Withheld(extraction.refusal)
        page.copy = copy if self._job.keeps_pages else None
        return extraction

    async def details(self, page: Page) -> Extraction:
        """The same for a record's own page."""
        if self._details_plan.kind == "custom" and self._details_plan.rules is None:
            return Extraction(fields={})
        copy = self._copy_of(page)
        extraction = await self._run(page, copy, self._details)
        if page.state.if_empty and not self._finds_data(page, extraction):
            raise Withheld(page.state.if_empty)
        if extraction.refusal or extraction.is_unread:
            raise Withheld(
                extraction.refusal or Verdict(Outcome.EXTRACT_FAILED, str(extraction.note))
            )
        page.copy = copy if self._job.keeps_pages else None
        return extraction

    async def close(self) -> None:
        await self._pool.close()
        await self._details.close()
        await self._types.close()

    def _finds_data(self, page: Page, extraction: Extraction) -> bool:
        """Whether a page that shows nothing has given something all the same."""
        job, scan = self._job, page.info.scan
        if job.records and not page.state.task.flags & Flag.DETAIL:
            return bool(extraction.records)
        if {"html", "links"}.intersection(job.include):
            return True
        if any(extraction.fields.get(name) not in (None, "", []) for name in extraction.matched):
            return True
        return job.extract not in ("custom", "url") and bool(scan and has_data(scan.page.tree))

    def _copy_of(self, page: Page) -> KeptPage:
        url, info, cached = page.state.url, page.info, page.cached
        document = document_of(page.response, url, page.fetched_at)
        if page_type := self._kinds.type_of(url):
            document = replace(document, type=page_type)
        facts = ResponseFacts(
            directives=info.directives,
            usage=info.usage,
            canonical_url=cached.canonical,
            links=(*cached.links, *cached.nofollow) if "links" in self._job.include else (),
        )
        return KeptPage(document, facts, (cached.etag, cached.modified))

    async def _run(self, page: Page, copy: KeptPage, pool: Pool) -> Extraction:
        (document, facts, _), scan = copy, page.info.scan
        try:
            return await pool.run(
                document, facts, scan.page.take_tree(document.body) if scan else None
            )
        except ExtractionError as error:
            raise Withheld(Verdict(Outcome.EXTRACT_FAILED, str(error))) from None


class ExtractionPipeline:
    """Fills in a page's own item. Fields that the spider has set on it are kept."""

    def __init__(self, run: Run, extractor: PageExtractor) -> None:
        self._run, self._extractor = run, extractor
        # In later rounds every page may be unchanged, and then no worker is needed.
        self._is_needed = run.job.extract != "url" and run.ledger.start.record.round == 1

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        run = Run.of(crawler)
        return cls(run, PageExtractor(run.job, run.roles.kinds, crawler.settings))

    def open_spider(self) -> None:
        self._run.frontier.is_extraction_behind = self._extractor.is_behind
        if self._is_needed:
            self._extractor.start()

    async def close_spider(self) -> None:
        await self._extractor.close()

    async def process_item(self, item: Any) -> Any:
        pending = current_item.get()
        if pending is None or pending.source.kind is not ItemKind.PAGE:
            return item
        page, origin = pending.page, pending.page.provenance()
        added = own_fields(ItemAdapter(item), origin)
        if any(added.values()):
            page.state.if_empty = None
        try:
            if self._run.job.records:
                await self._split(page, added)
                raise Split
            extraction = await self._extract(page)
        except WorkerUnavailable as error:
            # That is no fault of the page's, so it stays in the queue for the next run.
            failure = MissingLibrary if isinstance(error, MissingLibrary) else Interruption
            self._run.fail(failure(f"The crawl cannot go on: {error}"))
            raise Withheld(INTERRUPTED) from None
        if extraction.is_unread:
            _keep_earlier_item(page, extraction)
        self._note_next_page(page, extraction)
        return make_item(joined(origin | extraction.fields, added))

    async def _extract(self, page: Page) -> Extraction:
        extraction = await self._extractor.extract(page)
        if page.info.scan:
            self._run.selectors.note(page.matched)
        return extraction

    async def _split(self, page: Page, added: Fields) -> None:
        """What the spider has *added* to the page's own item goes to each of its records."""
        job, info, flags = self._run.job, page.info, page.state.task.flags
        page.records = []
        if flags & Flag.DETAIL:
            part = await self._extractor.details(page)
            source = ItemSource(ItemKind.PART, "", relative_dates=part.relative_dates)
            page.stage(part.fields, source)
        if not flags & Flag.PROCESS:
            return
        extraction = await self._extract(page)
        if extraction.is_unread:
            raise Withheld(Verdict(Outcome.EXTRACT_FAILED, "the document could not be read"))
        wishes = {"directives": info.directives.as_dict(), "usage": info.usage}
        for record in extraction.records:
            is_fetched = job.assembles and record.link and page.cached.may_follow(record.link)
            link = record.link if is_fetched else None
            source = ItemSource(ItemKind.RECORD, record.key, link, record.relative_dates)
            fields = page.provenance_of(source) | record.fields | deepcopy(wishes)
            page.records.append((source, joined(fields, added)))
        if job.has_listings:
            keys = [
                key_by_fields(fields, job.key, page.state.url) or source.key
                for source, fields in page.records
            ]
            page.cached = page.cached._replace(paging=paging_of_records(page, extraction, keys))

    def _note_next_page(self, page: Page, extraction: Extraction) -> None:
        fields, paging = extraction.fields, page.cached.paging
        if paging and "next_page" in fields and fields.get("type") != "list":
            # The next post of a blog is no next page of this one.
            page.cached = page.cached._replace(
                paging=paging._replace(next_page=extraction.next_page)
            )
        if self._run.job.join and fields.get("type") in ("article", "discussion"):
            fields["pages"] = [page.state.url]
            page.is_continuation = extraction.is_continuation
            if extraction.next_page and page.cached.may_follow(extraction.next_page):
                page.continues_at = extraction.next_page


def _keep_earlier_item(page: Page, extraction: Extraction) -> None:
    """An empty or damaged document never replaces one that was read."""
    page.is_unread = True
    for earlier in page.earlier_items.values():
        if earlier.kind is ItemKind.PAGE and emptied_fields(earlier.fields, extraction.fields):
            reason = "the document could not be read, so its earlier item stays"
            raise Withheld(Verdict(Outcome.EXTRACT_FAILED, reason))
