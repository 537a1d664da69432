"""Fetches single pages past the scheduler, through all the downloader's middlewares."""

import logging
from typing import NamedTuple

from scrapy.crawler import Crawler

from crawlpolicy.document.urls import host_of
from crawlpolicy.frontier.page import Page
from crawlpolicy.frontier.task import TaskState
from crawlpolicy.ledger.messages import CrawlTask
from crawlpolicy.network.extension import Network
from crawlpolicy.policy.outcomes import Outcome, Verdict
from crawlpolicy.store.items import MOST_REDIRECTS
from crawlpolicy.store.leases import Rests
from crawlpolicy.store.records import Flag

logger = logging.getLogger(__name__)

#: The lane of a task that is in no queue.
OFF_QUEUE = "off queue"
PAGE = Flag.CRAWL | Flag.PROCESS


class Fetched(NamedTuple):
    """The last request of a chain of redirects, and its page or why there is none."""

    state: TaskState
    page: Page | None
    verdict: Verdict
    redirected_to: str | None
    #: A redirect on the way was only for the time being.
    is_detour: bool = False


class OffQueueFetcher:
    """For pages that get no row in the ledger."""

    def __init__(self, crawler: Crawler, rests: Rests | None = None) -> None:
        """*rests* are what hosts have asked of earlier crawls."""
        self._crawler = crawler
        self._network = Network.of(crawler)
        self._rests = rests or {}

    async def fetch(self, url: str, flags: int = PAGE) -> Fetched:
        """Follow redirects within the scope, which those of a start widen."""
        first, location, scope = url, None, self._network.trust.scope
        is_detour = False
        for _ in range(MOST_REDIRECTS):
            host = host_of(url).rstrip(".")
            task = CrawlTask(url, host, flags=flags, lane=OFF_QUEUE, requested_url=first)
            state = TaskState.of(task)
            self._recall_rest(task.host)
            try:
                response = await self._crawler.engine.download_async(state.request())
                done = state.done_by_response(response)
            except Exception as error:
                done = state.done_by_error(error)
            if done is None:
                page = Page.of(state, response)
                return Fetched(state, page, Verdict(Outcome.OK, ""), location, is_detour)
            assert done.verdict is not None
            if done.location is None:
                return Fetched(state, None, done.verdict, location)
            url = location = done.location
            is_detour |= not done.is_upgrade and done.status in (302, 303, 307)
            if flags & Flag.START:
                scope.open_redirect(first, url)
            verdict = scope.judge(url)
            if not (verdict.ok or flags & Flag.SITEMAP):
                return Fetched(state, None, verdict, location)
        verdict = Verdict(Outcome.HTTP_ERROR, f"more than {MOST_REDIRECTS} redirects")
        return Fetched(state, None, verdict, location)

    def _recall_rest(self, name: str) -> None:
        rest = self._rests.pop(name, None)
        if rest:
            host = self._network.hosts[name]
            host.restore(*rest, idle=None)
            if not host.stopped:
                logger.info("Waiting for %s, which is owed a rest", name)
