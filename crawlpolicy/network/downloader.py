"""Scrapy's downloader without its slots, since each host's gate keeps the pace."""

from typing import Any

from scrapy import Request, Spider, signals
from scrapy.core.downloader import Downloader as ScrapyDownloader
from scrapy.core.downloader import Slot
from scrapy.crawler import Crawler
from scrapy.http import Response
from scrapy.utils.asyncio import create_looping_call
from scrapy.utils.defer import deferred_from_coro
from twisted.internet.defer import Deferred

from crawlpolicy.network.extension import Network
from crawlpolicy.network.internals import is_closing
from crawlpolicy.network.requests import META_KEY

#: A signal, sent when the last download has ended and the scheduler is still open.
downloader_closed = object()

_MOST_WAITING = 1000
_CLOSING_CHECK = 0.1


class Downloader(ScrapyDownloader):
    """Runs the downloader middlewares, and closes the gates as soon as a shutdown begins."""

    def __init__(self, crawler: Crawler) -> None:
        super().__init__(crawler)
        self._network = Network.of(crawler)
        self._hosts = self._network.hosts
        self.total_concurrency = self._hosts.slots.size
        self._watch = create_looping_call(self._check_closing)
        crawler.signals.connect(self._opened, signals.spider_opened)

    def fetch(self, request: Request, spider: Spider | None = None) -> Deferred[Response | Request]:
        fetching: Deferred[Any]
        if request.url in self._network.trust.local_urls:
            fetching = deferred_from_coro(self._send(request))
        else:
            fetching = deferred_from_coro(self.middleware.download_async(self._send, request))
        holders = [self.active]
        if not self._hosts.are_leased:
            # Scrapy's own scheduler prefers the hosts whose slots hold the fewest requests.
            holders.append(self.slots.setdefault(self.get_slot_key(request), Slot(1, 0)).active)
        for each in holders:
            each.add(request)

        def leave(result: Response | Request) -> Response | Request:
            for each in holders:
                each.discard(request)
            if isinstance(result, Request) and META_KEY in request.meta:
                # A middleware that builds its own request still means the same URL's next try.
                result.meta.setdefault(META_KEY, request.meta[META_KEY])
                result.errback = result.errback or request.errback
            return result

        return fetching.addBoth(leave)

    def needs_backout(self) -> bool:
        if self._hosts.slots.used >= self.total_concurrency:
            return True
        # A request that waits at a gate takes no room from other hosts. Scrapy's own scheduler
        # would then empty itself into the gates, so this holds only under ours.
        waiting = min(self._hosts.waiting, _MOST_WAITING) if self._hosts.are_leased else 0
        return self.total_concurrency <= len(self.active) - waiting

    def close(self) -> None:
        super().close()
        self._hosts.close()
        if self._watch.running:
            self._watch.stop()
        self.signals.send_catch_log(downloader_closed)

    async def _send(self, request: Request) -> Response:
        announce, spider = self.signals.send_catch_log, self.crawler.spider
        announce(signals.request_reached_downloader, request=request, spider=spider)
        try:
            response = await self.handlers.download_request_async(request)
            announce(signals.response_downloaded, response=response, request=request, spider=spider)
            return response
        finally:
            announce(signals.request_left_downloader, request=request, spider=spider)

    def _opened(self) -> None:
        self._check_closing()
        self._watch.start(_CLOSING_CHECK, now=False)

    def _check_closing(self) -> None:
        if not self._hosts.closed and is_closing(self.crawler.engine):
            self._hosts.close()
            self._network.bodies.turn_away()
