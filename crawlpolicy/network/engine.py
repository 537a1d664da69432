"""Every use of Scrapy's private attributes. requirements.txt bounds its version for their sake."""

from functools import partial

from scrapy import Request, signals
from scrapy.core.downloader import Downloader as ScrapyDownloader
from scrapy.crawler import Crawler
from scrapy.http import Response
from scrapy.utils.asyncio import create_looping_call

from crawlpolicy.network.extension import Network

_MOST_WAITING = 2000
_CLOSING_CHECK = 0.1


def wake(crawler: Crawler) -> None:
    """Have the engine ask its scheduler now. Left alone, it sleeps for up to five seconds."""
    if (slot := crawler.engine._slot) is not None and slot.closing is None:
        slot.nextcall.schedule()


def is_closing(crawler: Crawler) -> bool:
    """No signal tells of a shutdown until every request under way has ended."""
    slot = crawler.engine._slot
    return slot is None or slot.closing is not None


class Hold:
    """Keeps a closing engine's pipelines and feeds open, as a request under way would."""

    def __init__(self, crawler: Crawler) -> None:
        assert crawler.engine._slot is not None
        self._slot = crawler.engine._slot
        self._token = Request("about:hold")
        self._slot.add_request(self._token)

    @property
    def is_last(self) -> bool:
        return len(self._slot.inprogress) == 1

    def release(self) -> None:
        self._slot.remove_request(self._token)


class Downloader(ScrapyDownloader):
    """Scrapy's downloader with no pace of its own: DOWNLOAD_DELAY is kept at each host's gate."""

    def __init__(self, crawler: Crawler) -> None:
        super().__init__(crawler)
        self._delay = 0
        self.per_slot_settings = {}
        self._hosts = Network.of(crawler).hosts
        self._watch = create_looping_call(self._check_closing)

    def needs_backout(self) -> bool:
        if not self._watch.running and not self._hosts.closed:
            self._watch.start(_CLOSING_CHECK, now=False)
        # A request that waits at a gate takes no room from other hosts. Scrapy's own scheduler
        # would then empty itself into the gates, so this holds only under ours.
        waiting = min(self._hosts.waiting, _MOST_WAITING) if self._hosts.on_needed else 0
        return 0 < self.total_concurrency <= len(self.active) - waiting

    def close(self) -> None:
        super().close()
        self._hosts.close()
        if self._watch.running:
            self._watch.stop()

    async def _enqueue_request(self, request: Request) -> Response:
        # Scrapy's own scheduler reads the slots. Under ours they would only cost time and memory.
        if not self._hosts.on_needed:
            return await super()._enqueue_request(request)
        send = partial(self.signals.send_catch_log, request=request, spider=self.crawler.spider)
        send(signals.request_reached_downloader)
        try:
            response = await self.handlers.download_request_async(request)
            send(signals.response_downloaded, response=response)
            return response
        finally:
            send(signals.request_left_downloader)

    def _check_closing(self) -> None:
        if not self._hosts.closed and is_closing(self.crawler):
            self._hosts.close()
