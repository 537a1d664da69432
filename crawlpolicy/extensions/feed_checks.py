"""Refusing, before any request, a feed that could not be written."""

import codecs
import logging
from collections.abc import Iterator
from contextlib import contextmanager
from importlib import import_module
from io import BytesIO
from pathlib import Path
from typing import IO

from scrapy.exceptions import NotConfigured
from scrapy.extensions import feedexport
from scrapy.extensions.feedexport import FeedSlot, GCSFeedStorage
from scrapy.utils.misc import build_from_crawler, load_object

from crawlpolicy.export.appending import check_appendable, has_content
from crawlpolicy.export.csv import CsvExporter
from crawlpolicy.export.feeds import FileStorage
from crawlpolicy.job import ArgumentError
from crawlpolicy.job.errors import redacted


@contextmanager
def refusing() -> Iterator[None]:
    """Make an ArgumentError of what Scrapy would only log, before crawling with no feed at all."""
    complaints: list[str] = []

    def keep(record: logging.LogRecord) -> bool:
        if record.levelno < logging.ERROR:
            return True
        complaints.append(record.getMessage())
        return False

    feedexport.logger.addFilter(keep)
    try:
        yield
    except NotConfigured:
        raise ArgumentError(f"output: {redacted(' '.join(complaints))}") from None
    except Exception as error:
        raise ArgumentError(f"output: {redacted(str(error) or repr(error))}") from None
    finally:
        feedexport.logger.removeFilter(keep)


def check_feed(slot: FeedSlot) -> None:
    """Nothing is written, so that a wrong command leaves an older feed whole."""
    options, storage = slot.feed_options, slot.storage
    codecs.lookup(options["encoding"] or "utf-8")
    plugins = [load_object(plugin) for plugin in options.get("postprocessing", ())]
    _try_csv(slot, BytesIO())
    if isinstance(storage, GCSFeedStorage):
        import_module("google.cloud.storage")
    if not isinstance(storage, FileStorage):
        return
    path = Path(storage.path)
    try:
        storage.check()
        if not (storage.is_stdout or options.get("overwrite")):
            check_appendable(path, slot.exporters[slot.format], plugins)
            if has_content(path) and not plugins:
                with path.open("rb") as file:
                    _try_csv(slot, file)
    except OSError as error:
        problem = f"{storage.path} cannot be written as a file: {error.strerror or error}"
        raise ArgumentError(problem) from None


def _try_csv(slot: FeedSlot, file: IO[bytes]) -> None:
    """Making the exporter checks its options, and the header that the file has."""
    options = slot.feed_options
    if slot.exporters[slot.format] is CsvExporter:
        build_from_crawler(
            CsvExporter,
            slot.crawler,
            file,
            fields_to_export=options["fields"],
            encoding=options["encoding"],
            **options["item_export_kwargs"],
        )
