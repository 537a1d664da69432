"""Turns a page into fields, in worker processes."""

import os

from scrapy.crawler import Crawler
from scrapy.settings import BaseSettings

from crawlpolicy.extraction.plan import Plan
from crawlpolicy.extraction.pool import ExtractionError, Pool
from crawlpolicy.frontier.page import Page
from crawlpolicy.job import Job
from crawlpolicy.pipelines.base import PagePipeline
from crawlpolicy.policy.outcomes import Outcome, Verdict


def pool_for(job: Job, settings: BaseSettings) -> Pool:
    plan = Plan(
        kind=job.extract,
        include=frozenset(job.include),
        rules=job.rules,
        extractor=settings["CRAWLPOLICY_EXTRACTOR"],
    )
    # With two at least, a page that runs into the time limit holds up no other.
    workers = settings.getint("CRAWLPOLICY_EXTRACT_WORKERS") or max(2, os.cpu_count() or 1)
    return Pool(plan, workers, settings.getfloat("CRAWLPOLICY_EXTRACT_TIMEOUT"))


async def extract_fields(page: Page, job: Job, pool: Pool) -> None:
    if job.extract == "url":
        page.fields = {}
        return
    fields = page.fields = await pool.extract(page.document())
    if "links" in job.include:
        fields.setdefault("links", [*page.memory.links, *page.memory.nofollow])
    if job.extract != "custom":
        fields.setdefault("canonical_url", page.memory.canonical)


class ExtractionPipeline(PagePipeline):
    def __init__(self, crawler: Crawler) -> None:
        super().__init__(crawler)
        self._pool = pool_for(self.job, crawler.settings)

    def open_spider(self) -> None:
        # In later rounds every page may be unchanged, and then no worker is needed.
        if self.job.extract != "url" and self.frontier.round == 1:
            self._pool.start()

    async def close_spider(self) -> None:
        await self._pool.close()

    async def process_page(self, page: Page) -> Page:
        page.fields = page.stored_fields()
        if page.fields is None:
            try:
                await extract_fields(page, self.job, self._pool)
            except ExtractionError as error:
                self.drop(page, Verdict(Outcome.EXTRACT_FAILED, str(error)))
        return page
