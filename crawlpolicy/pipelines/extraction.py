"""Turns a page into fields, in worker processes."""

import os
from dataclasses import replace
from typing import Any, Self

from itemadapter import ItemAdapter
from scrapy.crawler import Crawler
from scrapy.settings import BaseSettings

from crawlpolicy.extensions.run import Interruption, Run
from crawlpolicy.frontier.page import Page
from crawlpolicy.items import make_item
from crawlpolicy.job import Job
from crawlpolicy.network.hosts import INTERRUPTED
from crawlpolicy.network.responses import document_of
from crawlpolicy.pipelines.context import Withheld, current_item
from crawlpolicy.pipelines.types import TypeFilter
from crawlpolicy.policy.kinds import KindRules
from crawlpolicy.policy.outcomes import Outcome, Verdict
from crawlpolicy.store.items import Fields, joined, own_fields
from crawlpolicy.workers.pool import ExtractionError, Pool
from crawlpolicy.workers.process import WorkerUnavailable


def pool_for(job: Job, settings: BaseSettings) -> Pool:
    # With two at least, a page that runs into the time limit holds up no other.
    workers = settings.getint("CRAWLPOLICY_EXTRACT_WORKERS") or max(2, os.cpu_count() or 1)
    plan = job.plan(settings["CRAWLPOLICY_EXTRACTOR"])
    return Pool(plan, workers, settings.getfloat("CRAWLPOLICY_EXTRACT_TIMEOUT"))


async def extract_fields(page: Page, job: Job, pool: Pool, page_type: str | None) -> Fields:
    if job.extract == "url":
        return {}
    state, scan = page.state, page.info.scan
    document = replace(document_of(page.response, state.url, page.fetched_at), type=page_type)
    try:
        extraction = await pool.run(document, scan.take_tree(document.body) if scan else None)
    except ExtractionError as error:
        raise Withheld(Verdict(Outcome.EXTRACT_FAILED, str(error))) from None
    fields, page.matched = extraction.fields, extraction.matched
    page.relative_dates = extraction.relative_dates
    if extraction.note:
        state.add_note(extraction.note)
    if "links" in job.include:
        fields.setdefault("links", [*page.cached.links, *page.cached.nofollow])
    if job.extract != "custom":
        fields.setdefault("canonical_url", page.cached.canonical)
    return fields


class PageExtractor:
    """Gives a page's fields, or raises `Withheld`."""

    def __init__(self, job: Job, kinds: KindRules, settings: BaseSettings) -> None:
        self._job, self._kinds = job, kinds
        self._pool = pool_for(job, settings)
        self._types = TypeFilter(job, kinds, settings)

    def start(self) -> None:
        self._pool.start()

    async def fields_of(self, page: Page) -> Fields:
        page_type = self._kinds.type_of(page.state.url)
        fields = await extract_fields(page, self._job, self._pool, page_type)
        await self._types.check(page, fields)
        return fields

    async def close(self) -> None:
        await self._pool.close()
        await self._types.close()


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
        if self._is_needed:
            self._extractor.start()

    async def close_spider(self) -> None:
        await self._extractor.close()

    async def process_item(self, item: Any) -> Any:
        pending = current_item.get()
        if pending is None or pending.position is not None:
            return item
        origin = pending.page.provenance()
        try:
            fields = await self._extractor.fields_of(pending.page)
        except WorkerUnavailable as error:
            # That is no fault of the page's, so it stays in the queue for the next run.
            self._run.fail(Interruption(f"The crawl cannot go on: {error}"))
            raise Withheld(INTERRUPTED) from None
        if pending.page.info.scan:
            self._run.selectors.note(pending.page.matched)
        return make_item(joined(origin | fields, own_fields(ItemAdapter(item), origin)))
