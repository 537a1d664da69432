"""The spider middleware that splits a page into links to crawl and a page to process."""

from collections.abc import AsyncIterator, Sequence
from itertools import islice
from typing import Any

from scrapy.crawler import Crawler
from scrapy.http import Response, TextResponse

from crawlpolicy.document.sitemaps import SitemapTooLarge, read_sitemap
from crawlpolicy.frontier.messages import Done
from crawlpolicy.frontier.page import Page
from crawlpolicy.frontier.scheduler import job_spider
from crawlpolicy.frontier.visit import Links
from crawlpolicy.middlewares.base import Middleware
from crawlpolicy.network.hosts import INTERRUPTED
from crawlpolicy.policy.outcomes import Outcome, Verdict
from crawlpolicy.store.records import Flag

_MOST_SEEN = 100_000
_ENTRIES_AT_ONCE = 2000
_FAR = 2**31


class RolesMiddleware(Middleware):
    def __init__(self, crawler: Crawler) -> None:
        super().__init__(crawler)
        spider = job_spider(crawler)
        self._job, self._roles, self._frontier = spider.job, spider.roles, spider.run.frontier
        self._max_size = crawler.settings.getint("DOWNLOAD_MAXSIZE") or _FAR
        # Most of a page's links were on the pages before it. These are the ones that the store has
        # lately been told of, with the least hop.
        self._seen: dict[str, int] = {}
        self._epoch = 0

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
                self._frontier.read(each.visit, self._new_links(each))
                if done := self._unprocessed(each):
                    self._frontier.finish(done)
                else:
                    yield each

    async def _read_sitemap(self, page: Page) -> Done:
        page.crawled = True
        entries = read_sitemap(page.sitemap(), page.visit.url)
        try:
            while some := list(islice(entries, _ENTRIES_AT_ONCE)):
                if not await self._frontier.list_entries(page.visit, some):
                    return Done(visit=page.visit, verdict=INTERRUPTED)
        except SitemapTooLarge:
            verdict = Verdict(Outcome.TOO_LARGE, "the sitemap unpacks to more than 50 MiB")
            return Done(visit=page.visit, verdict=verdict, fetched_at=page.fetched_at)
        return page.done(Verdict(Outcome.OK, "was read as a sitemap or feed"))

    def _unusable(self, page: Page) -> Done | None:
        """For a response that was let through in case it was a sitemap."""
        if not page.visit.flags & (Flag.CRAWL | Flag.PROCESS):
            verdict = Verdict(Outcome.OK, "is named as a sitemap, but is none")
        elif len(page.response.body) > self._max_size and "rendered" not in page.response.flags:
            size = self._max_size / 2**20
            verdict = Verdict(Outcome.TOO_LARGE, f"the body is larger than {size:.3g} MiB")
        else:
            return None
        return Done(visit=page.visit, verdict=verdict, fetched_at=page.fetched_at)

    def _new_links(self, page: Page) -> Links:
        visit, memory, scan = page.visit, page.memory, page.reading.scan
        crawl = bool(visit.flags & Flag.CRAWL) and self._job.sitemaps != "only"
        page.crawled = crawl and memory.follow and bool(scan or memory.links)
        links = memory.to_follow(crawl=crawl)
        if visit.flags & Flag.START and self._roles.scope.seed_links_leave:
            return links
        if len(self._seen) > _MOST_SEEN or self._epoch != self._frontier.epoch:
            self._seen, self._epoch = {}, self._frontier.epoch
        hop, known = visit.hop + 1, self._seen.get
        followed = [url for url in links.followed if known(url, _FAR) > hop]
        nofollow = [url for url in links.nofollow if known(url) is None]
        if not visit.closed:
            self._seen.update(dict.fromkeys(nofollow, _FAR))
            self._seen.update(dict.fromkeys(followed, hop))
        return Links(
            followed, nofollow, links.broken, links.canonical, self._contexts(page, followed)
        )

    def _contexts(self, page: Page, urls: Sequence[str]) -> dict[str, tuple[str, str]]:
        """Where the links stand that the order has to rank: those to crawl that are not wanted."""
        scan = page.reading.scan
        if not (scan and self._job.order == "learned" and self._roles.has_process_rule):
            return {}
        judgements = (self._roles.judge(url, page.visit.hop + 1) for url in urls)
        ranked = [
            url
            for url, each in zip(urls, judgements, strict=True)
            if each.crawl and not each.process
        ]
        return dict(zip(ranked, scan.contexts(ranked), strict=True))

    def _unprocessed(self, page: Page) -> Done | None:
        """The page's end, unless it goes on to the pipelines."""
        if not page.visit.flags & Flag.PROCESS:
            return page.done()
        if not (verdict := page.reading.judge(self.network.purpose)).ok:
            return page.done(verdict)
        if self._roles.needs_markup and not page.confirmed:
            markup = page.response.text if isinstance(page.response, TextResponse) else ""
            verdict = self._roles.judge_markup(markup)
            page.memory = page.memory._replace(mismatch=None if verdict.ok else verdict.reason)
        if page.memory.mismatch:
            return page.done(Verdict(Outcome.NOT_MATCHED, page.memory.mismatch))
        if page.confirmed and page.confirmed.item is None:
            return Done(visit=page.visit, verdict=INTERRUPTED, forget=True)
        return None
