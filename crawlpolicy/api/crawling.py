"""`crawlpolicy.crawl`: a crawl as an iterable of items."""

import asyncio
import weakref
from collections.abc import AsyncIterator, Iterator, Mapping
from typing import Any, NoReturn, Self

from crawlpolicy.api.thread import CrawlThread
from crawlpolicy.job import ArgumentError, Job
from crawlpolicy.spiders.site import read_job


class CrawlError(Exception):
    """A crawl has failed. What it had committed is in its state, and the same call goes on."""


def crawl(*, settings: Mapping[str, Any] | None = None, **arguments: Any) -> "Crawl":
    """Crawl with the arguments of the spider `site`, and Scrapy *settings*.

    A wrong argument raises `ArgumentError`. Nothing is fetched until the result is looped over.
    """
    return Crawl(read_job(arguments), settings or {})


class Crawl:
    """A job's items as dicts, for `for` and `async for`. Each loop is one run of the job."""

    def __init__(self, job: Job, settings: Mapping[str, Any]) -> None:
        self._job, self._settings = job, dict(settings)
        self._thread: CrawlThread | None = None

    @property
    def summary(self) -> dict[str, Any] | None:
        """What a webhook gets, once a loop has ended or been left."""
        return self._thread.summary if self._thread else None

    def __iter__(self) -> Iterator[dict[str, Any]]:
        return self._start()

    def __aiter__(self) -> AsyncIterator[dict[str, Any]]:
        return self._start()

    def close(self) -> None:
        """Stop the crawl, and wait until its state is saved. Leaving a loop does this by itself."""
        if self._thread:
            self._thread.stop()

    def _start(self) -> "_Items":
        self.close()
        self._thread = CrawlThread(self._job, self._settings)
        return _Items(self._thread)


class _Items:
    """One loop's iterator. When the loop lets go of it, the crawl is stopped."""

    def __init__(self, thread: CrawlThread) -> None:
        self._thread = thread
        # At the interpreter's exit it is too late to stop in order, and a kill loses nothing.
        weakref.finalize(self, thread.stop).atexit = False

    def __iter__(self) -> Self:
        return self

    def __aiter__(self) -> Self:
        return self

    def __next__(self) -> dict[str, Any]:
        try:
            item = self._thread.next_item().result()
        except BaseException:
            # A notebook keeps the traceback of an interrupt, and with it this iterator.
            self._thread.stop()
            raise
        return self._end(StopIteration) if item is None else item

    async def __anext__(self) -> dict[str, Any]:
        try:
            item = await asyncio.wrap_future(self._thread.next_item())
        except BaseException:
            self._thread.stop()
            raise
        return self._end(StopAsyncIteration) if item is None else item

    def _end(self, stop: type[Exception]) -> NoReturn:
        error = self._thread.error
        if isinstance(error, ArgumentError):
            raise error
        if error:
            raise CrawlError(str(error) or repr(error)) from error
        raise stop
