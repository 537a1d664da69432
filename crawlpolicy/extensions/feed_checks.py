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
from scrapy.extensions.postprocessing import PostProcessingManager
from scrapy.utils.misc import build_from_crawler, load_object

from crawlpolicy.export.appending import COMPRESSORS, check_appendable, has_content
from crawlpolicy.export.feeds import FileStorage
from crawlpolicy.job import ArgumentError, Job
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
    _try_exporter(slot, BytesIO())
    if plugins and all(plugin in COMPRESSORS for plugin in plugins):
        PostProcessingManager(plugins, BytesIO(), options).close()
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
                    _try_exporter(slot, file)
    except OSError as error:
        problem = f"{storage.path} cannot be written as a file: {error.strerror or error}"
        raise ArgumentError(problem) from None


def check_distinct(slots: list[FeedSlot], job: Job) -> None:
    """Two writers would garble one file, and a writer would destroy the seeds."""
    files = [(name, getattr(job, name)) for name in ("seeds_file", "changes", "report", "warc")]
    for slot in slots:
        if isinstance(slot.storage, FileStorage) and not slot.storage.is_stdout:
            files.append(("a feed", Path(slot.storage.path)))
    users: dict[Path, str] = {}
    for name, path in files:
        if path and (path.is_file() or not path.exists()):
            if other := users.get(path.resolve()):
                raise ArgumentError(f"{path} is given twice, as {other} and as {name}")
            users[path.resolve()] = name


def _try_exporter(slot: FeedSlot, file: IO[bytes]) -> None:
    """Making an exporter checks its options, and the header that a CSV file has."""
    options, exporter = slot.feed_options, slot.exporters[slot.format]
    # Making a user's own might have effects.
    if exporter.__module__.startswith(("scrapy.", "crawlpolicy.")):
        build_from_crawler(
            exporter,
            slot.crawler,
            file,
            fields_to_export=options["fields"],
            encoding=options["encoding"],
            indent=options["indent"],
            **options["item_export_kwargs"],
        )
