"""Feed files that a kill or a full disk cannot leave with half an item."""

import io
import os
import select
import stat
import sys
from collections import deque
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from functools import cached_property
from pathlib import Path
from tempfile import TemporaryFile
from typing import IO, Any, Self, cast

from scrapy import Spider
from scrapy.crawler import Crawler
from scrapy.extensions.feedexport import FileFeedStorage

from crawlpolicy.export import TABLE_EXPORTERS
from crawlpolicy.export.output import Output
from crawlpolicy.export.spool import OTHERS
from crawlpolicy.export.terminal import as_text

STDOUT = "stdout:"


class FileStorage(FileFeedStorage):
    """Scrapy's storage for local files and standard output, with writes that can be taken back."""

    file: "FeedFile | None" = None

    def __init__(
        self, uri: str, *, feed_options: dict[str, Any] | None = None, has_others: bool = False
    ) -> None:
        """*has_others* says that the job's items have fields that are not known in advance."""
        super().__init__(uri, feed_options=feed_options)
        options = feed_options or {}
        is_open_csv = has_others and options.get("format") == "csv" and not options.get("fields")
        #: Its exporter writes nothing until the end, and an older file stays until then.
        self.is_written_at_end = options.get("format") in TABLE_EXPORTERS or (
            is_open_csv and self.write_mode == "wb" and not self.is_stdout
        )
        self._draft = ExitStack()

    @classmethod
    def from_crawler(cls, crawler: Crawler, uri: str, **options: Any) -> Self:
        has_others = OTHERS in crawler.settings.getlist("CRAWLPOLICY_COLUMNS")
        return cls(uri, has_others=has_others, **options)

    @property
    def is_stdout(self) -> bool:
        return self.path.startswith(STDOUT)

    @cached_property
    def is_regular(self) -> bool:
        """What is written to a pipe may never be read."""
        if self.is_stdout:
            return stat.S_ISREG(os.fstat(1).st_mode)
        return Path(self.path).is_file() or not Path(self.path).exists()

    def check(self) -> None:
        """Raise the OSError that opening would, but change nothing."""
        path = Path(self.path).absolute()
        if self.is_stdout:
            if sys.__stdout__ is None:
                raise OSError("it is closed")
        elif not path.is_fifo():
            try:
                os.close(os.open(path, os.O_WRONLY))
                if self.is_written_at_end and path.is_file():
                    TemporaryFile(dir=path.resolve().parent).close()
            except FileNotFoundError:
                TemporaryFile(dir=next(filter(Path.exists, path.resolve().parents))).close()

    def open(self, spider: Spider) -> IO[bytes]:
        if self.is_stdout:
            self.file = FeedFile(1, "wb", closefd=False)
        elif self.is_written_at_end:
            draft = self._draft.enter_context(Output(Path(self.path), "").open())
            self.file = FeedFile(os.dup(draft.fileno()), "wb")
        else:
            Path(self.path).parent.mkdir(parents=True, exist_ok=True)
            self.file = FeedFile(self.path, self.write_mode)
        return cast("IO[bytes]", self.file)

    def store(self, file: IO[bytes]) -> None:
        file.close()
        # An error discards the draft.
        with reporting_errors(self.file), self._draft:
            if self.file and self.file.error:
                raise self.file.error


@contextmanager
def reporting_errors(file: object) -> Iterator[None]:
    """Leave an OSError where the feeds look for it, if this *file* has such a place."""
    try:
        yield
    except OSError as error:
        if not isinstance(file, FeedFile):
            raise
        file.error = file.error or error


class FeedFile(io.FileIO):
    """Unbuffered, so that an item is in the file once it is exported."""

    def __init__(self, file: str | int, mode: str, closefd: bool = True) -> None:
        super().__init__(file, mode, closefd)
        #: The write that failed. Nothing is written after it.
        self.error: OSError | None = None
        #: How many bytes this process has written.
        self.written = 0
        #: How many it held before.
        self.start = os.fstat(self.fileno()).st_size
        self._is_terminal = self.isatty()
        #: The serial number of each item that does not yet count as delivered, and where it begins.
        self.uncounted: deque[tuple[int, int]] = deque()

    def write(self, data: Any) -> int:
        rest, before = memoryview(data), self.written
        if self._is_terminal:
            rest = memoryview(as_text(data))
        try:
            while rest and not self.error:
                count = super().write(rest)
                if count is None:
                    select.select([], [self], [])
                else:
                    rest, self.written = rest[count:], self.written + count
        except OSError as error:
            self.error = error
            self.cut_to(before)
        return len(data)

    def cut_to(self, written: int) -> None:
        """Take back the later bytes, unless that would remove what another process has written."""
        target: str | int = self.name
        if not self.closed:
            target = self.fileno()
        with suppress(OSError):
            if os.stat(target).st_size == self.start + self.written:  # noqa: PTH116
                os.truncate(target, self.start + written)
                self.written = written
                if isinstance(target, int):
                    os.lseek(target, 0, os.SEEK_END)
