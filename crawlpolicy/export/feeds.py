"""Feed files that a kill or a full disk cannot leave with half an item."""

import io
import os
from collections.abc import Callable
from pathlib import Path
from typing import IO, Any, Self, cast
from urllib.parse import urlparse

from scrapy import Spider
from scrapy.crawler import Crawler
from scrapy.extensions.feedexport import FileFeedStorage
from scrapy.settings import BaseSettings

from crawlpolicy.export import output_failed
from crawlpolicy.job import ArgumentError


def are_durable(settings: BaseSettings) -> bool:
    """Only a plain local file has an item for good as soon as it is exported."""
    return all(
        urlparse(str(uri)).scheme in ("", "file") and "postprocessing" not in options
        for uri, options in settings.getdict("FEEDS").items()
    )


def check_feeds(settings: BaseSettings) -> None:
    """Refuse, before any request, a local feed that could not be written."""
    for uri in settings.getdict("FEEDS"):
        if urlparse(str(uri)).scheme in ("", "file"):
            path = Path(FileFeedStorage(str(uri)).path).absolute()
            nearest = next(each for each in (path, *path.parents) if os.path.exists(each))  # noqa: PTH110
            if nearest.is_dir() == (nearest == path) or not os.access(nearest, os.W_OK):
                raise ArgumentError(f"output: {path} cannot be written as a file")


class FileStorage(FileFeedStorage):
    """Scrapy's storage for local files, but one that reports a write that fails."""

    _crawler: Crawler

    @classmethod
    def from_crawler(
        cls, crawler: Crawler, uri: str, *, feed_options: dict[str, Any] | None = None
    ) -> Self:
        storage = cls(uri, feed_options=feed_options)
        storage._crawler = crawler
        return storage

    def open(self, spider: Spider) -> IO[bytes]:
        try:
            Path(self.path).parent.mkdir(parents=True, exist_ok=True)
            file = _WholeWrites(self.path, self.write_mode)
        except OSError as error:
            self._report(error)
            file = _WholeWrites(os.devnull, "wb")
        file.on_failure = self._report
        return cast("IO[bytes]", file)

    def _report(self, error: OSError) -> None:
        error.filename = self.path
        self._crawler.signals.send_catch_log(output_failed, error=error, has_lost_items=True)


class _WholeWrites(io.FileIO):
    """Unbuffered, so that an item is in the file once it is exported. A failed write is undone."""

    on_failure: Callable[[OSError], None]
    _failed = False

    def write(self, data: Any) -> int:
        size, written = len(data), 0
        try:
            while written < size and not self._failed:
                written += super().write(memoryview(data)[written:])
        except OSError as error:
            self._failed = True
            if written and self.seekable():
                self.truncate(self.tell() - written)
            self.on_failure(error)
        return size
