"""The spider middleware that splits a page into links to crawl and a page to process."""

from collections.abc import AsyncIterator
from itertools import islice
from typing import Any

from scrapy.crawler import Crawler
from scrapy.http import Response, TextResponse

from crawlpolicy.document.sitemaps import SitemapTooLarge, read_sitemap
from crawlpolicy.frontier.link_filter import LinkFilter
from crawlpolicy.frontier.page import Page
from crawlpolicy.frontier.scheduler import job_spider
from crawlpolicy.ledger.config import traps_of
from crawlpolicy.ledger.messages import SitemapEntries, TaskDone
from crawlpolicy.middlewares.base import Middleware
from crawlpolicy.network.hosts import INTERRUPTED
from crawlpolicy.policy.outcomes import Outcome, Verdict
from crawlpolicy.store.records import Flag

_ENTRIES_AT_ONCE = 2000
_FAR = 2**31


class RolesMiddleware(Middleware):
    def __init__(self, crawler: Crawler) -> None:
        super().__init__(crawler)
        spider = job_spider(crawler)
        self._job, self._roles, self._frontier = spider.job, spider.roles, spider.run.frontier
        self._max_size = crawler.settings.getint("DOWNLOAD_MAXSIZE") or _FAR
        self._link_filter = LinkFilter(self._job, self._roles, traps_of(crawler.settings))

    async def process_spider_output(
        self, response: Response, result: AsyncIterator[Any]
    ) -> AsyncIterator[Any]:
        async for each in result:
            if not isinstance(each, Page):
                yield each
            elif each.memory.is_sitemap:
                self._frontier.finish(await self._read_sitemap(each))
            elif done := self._unusable(each):
                self._frontier.finish(done)
            else:
                self._frontier.read(each.task, self._link_filter.links(each, self._frontier.epoch))
                if each.info.scan:
                    each.info.scan.release()
                if done := self._unprocessed(each):
                    self._frontier.finish(done)
                else:
                    yield each

    async def _read_sitemap(self, page: Page) -> TaskDone:
        follow = page.crawled = page.memory.follow
        found = read_sitemap(page.sitemap(), page.task.url)
        try:
            # An empty sitemap is reported too, so that the order learns from it.
            more = True
            while more:
                some = list(islice(found, _ENTRIES_AT_ONCE))
                more = len(some) == _ENTRIES_AT_ONCE
                entries = [each for each in some if not isinstance(each, str)]
                broken = [each for each in some if isinstance(each, str)]
                listed = SitemapEntries(page.task, entries, broken, follow)
                if not await self._frontier.list_entries(listed):
                    return TaskDone(task=page.task, verdict=INTERRUPTED)
        except SitemapTooLarge:
            verdict = Verdict(Outcome.TOO_LARGE, "the sitemap unpacks to more than 50 MiB")
            return TaskDone(task=page.task, verdict=verdict, fetched_at=page.fetched_at)
        return page.done(Verdict(Outcome.OK, "was read as a sitemap or feed"))

    def _unusable(self, page: Page) -> TaskDone | None:
        """For a response that was let through in case it was a sitemap."""
        if not page.task.flags & (Flag.CRAWL | Flag.PROCESS):
            verdict = Verdict(Outcome.OK, "is named as a sitemap, but is none")
        elif len(page.response.body) > self._max_size and "rendered" not in page.response.flags:
            size = self._max_size / 2**20
            verdict = Verdict(Outcome.TOO_LARGE, f"the body is larger than {size:.3g} MiB")
        else:
            return None
        return TaskDone(task=page.task, verdict=verdict, fetched_at=page.fetched_at)

    def _unprocessed(self, page: Page) -> TaskDone | None:
        """The page's end, unless it goes on to the pipelines."""
        if not page.task.flags & Flag.PROCESS:
            return page.done()
        if not (verdict := page.info.judge(self.network.purpose)).ok:
            return page.done(verdict)
        if self._roles.needs_markup and not page.confirmed:
            markup = page.response.text if isinstance(page.response, TextResponse) else ""
            verdict = self._roles.judge_markup(markup)
            page.memory = page.memory._replace(mismatch=None if verdict.ok else verdict.reason)
        if page.memory.mismatch:
            return page.done(Verdict(Outcome.NOT_MATCHED, page.memory.mismatch))
        if page.confirmed and (page.confirmed.item is None or self._is_freer(page)):
            return TaskDone(task=page.task, verdict=INTERRUPTED, forget=True)
        return None

    def _is_freer(self, page: Page) -> bool:
        """Whether a 304 lifts a directive, so that the stored item lacks something."""
        before, now = page.task.remembered, page.info
        if before is None or before == now.tags:
            return False
        return now.directives.stricter(before.directives(self.network.bot)) != now.directives
