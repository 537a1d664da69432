"""A crawl on an event loop of its own, so that the caller's loop and reactor do not matter."""

import asyncio
import threading
from collections.abc import Mapping
from concurrent.futures import Future, InvalidStateError
from contextlib import suppress
from typing import Any

from itemadapter import ItemAdapter
from scrapy import signals
from scrapy.crawler import Crawler
from scrapy.settings import Settings
from scrapy.utils.log import configure_logging
from scrapy.utils.reactor import is_reactor_installed

from crawlpolicy.extensions.run import Run
from crawlpolicy.job import Job
from crawlpolicy.reporting.logs import hide_routine_messages
from crawlpolicy.spiders.site import SiteSpider

Item = dict[str, Any]


class CrawlThread:
    """Runs one crawl, and holds each item back until the caller asks for it."""

    def __init__(self, job: Job, settings: Mapping[str, Any]) -> None:
        self.summary: dict[str, Any] | None = None
        self.error: BaseException | None = None
        self._crawler = Crawler(SiteSpider, _settings(settings))
        self._crawler.signals.connect(self._started, signals.engine_started)
        self._crawler.signals.connect(self._offer, signals.item_scraped)
        self._loop = asyncio.new_event_loop()
        #: The caller's unanswered calls. None stands for its leaving.
        self._calls: asyncio.Queue[Future[Item | None] | None] = asyncio.Queue()
        self._leaving = asyncio.Event()
        self._stopping: asyncio.Task[None] | None = None
        self._latest: Future[Item | None] = Future()
        self._lock = threading.Lock()
        self._has_ended = False
        self._thread = threading.Thread(target=self._run, args=[job], name="crawl", daemon=True)
        self._thread.start()

    def next_item(self) -> Future[Item | None]:
        """None once the crawl has ended."""
        call: Future[Item | None] = Future()
        with self._lock:
            self._latest = call
            if self._has_ended:
                call.set_result(None)
            else:
                self._loop.call_soon_threadsafe(self._calls.put_nowait, call)
        return call

    def stop(self) -> None:
        if threading.current_thread() is not self._thread:
            with self._lock:
                if not self._has_ended:
                    self._loop.call_soon_threadsafe(self._leave)
            self._thread.join()

    def _run(self, job: Job) -> None:
        with asyncio.Runner(loop_factory=lambda: self._loop) as runner:
            asyncio.set_event_loop(self._loop)
            try:
                runner.run(self._crawler.crawl_async(job=job))
                run = Run.of(self._crawler)
                self.summary = run.summary.as_dict() if run.summary else None
                self.error = run.error
            except BaseException as error:
                self.error = error
            with self._lock:
                self._has_ended = True
        with suppress(InvalidStateError):
            self._latest.set_result(None)

    def _started(self) -> None:
        self._stopping = asyncio.create_task(self._stop_when_left())

    async def _stop_when_left(self) -> None:
        await self._leaving.wait()
        while not self._crawler.engine.running and self._crawler.engine.spider:
            await asyncio.sleep(0.01)
        await self._crawler.stop_async()

    def _leave(self) -> None:
        self._leaving.set()
        self._calls.put_nowait(None)

    async def _offer(self, item: Any) -> None:
        call = await self._calls.get()
        if call is not None and call.set_running_or_notify_cancel():
            call.set_result(ItemAdapter(item).asdict())
        else:
            # The round must stay open, for the next loop to get this item.
            Run.of(self._crawler).frontier.delivery.refuse()
            self._leave()


def _settings(given: Mapping[str, Any]) -> Settings:
    settings = Settings({"BOT_NAME": "crawlpolicy", "LOG_LEVEL": "INFO", "STATS_DUMP": False})
    # Like any library, it only hands its records to `logging`, unless it is asked for a log.
    settings.set("LOG_ENABLED", any(name.startswith("LOG_") for name in given))
    settings.update(dict(given), "cmdline")
    if settings.getbool("LOG_ENABLED"):
        hide_routine_messages(settings)
        configure_logging(settings)
    # No reactor is needed, but Scrapy refuses to say so if the program has one.
    settings.set("TWISTED_REACTOR_ENABLED", is_reactor_installed(), "cmdline")
    settings.set("TWISTED_REACTOR", None, "cmdline")
    settings.set("CRAWLPOLICY_REPLAY_ALL", True, "cmdline")
    return settings
