"""Scrapy's feed exports, in step with what the ledger counts as delivered."""

import logging
from collections.abc import Iterable, Iterator
from contextvars import Context
from typing import Any

from itemadapter import ItemAdapter
from scrapy import Spider, signals
from scrapy.crawler import Crawler
from scrapy.exceptions import NotConfigured
from scrapy.extensions import feedexport
from scrapy.extensions.feedexport import BlockingFeedStorage, FeedExporter, FeedSlot
from scrapy.settings import BaseSettings

from crawlpolicy.export import output_failed
from crawlpolicy.export.appending import is_one_document
from crawlpolicy.export.feeds import FeedFile, FileStorage
from crawlpolicy.extensions.feed_checks import check_distinct, check_feed, refusing
from crawlpolicy.frontier.delivery import current_serial
from crawlpolicy.job import ArgumentError
from crawlpolicy.job.errors import nearest, quoted, redacted, suggestion

logger = logging.getLogger(__name__)


def has_feeds(settings: BaseSettings) -> bool:
    return bool(settings["FEEDS"] or settings["FEED_URI"])


def begins_anew(slot: FeedSlot) -> bool:
    """Whether a feed replaces what an earlier run gave it."""
    if slot.feed_options.get("overwrite"):
        return True
    if "time)" in slot.uri_template or not isinstance(slot.storage, BlockingFeedStorage):
        return False
    # An upload replaces its object even under -o. Only FTP can be told to append.
    return bool(getattr(slot.storage, "overwrite", True))


class Feeds(FeedExporter):
    """Checks every feed at the start, and gives an item either to all of them or to none."""

    def __init__(self, crawler: Crawler) -> None:
        if not has_feeds(crawler.settings):
            raise NotConfigured
        with refusing():
            super().__init__(crawler)
            slots = self._rehearse()
            for slot in slots:
                check_feed(slot)
            check_distinct(slots, crawler.spider.job)  # type: ignore[union-attr]
        feedexport.logger.addFilter(_without_secrets)
        #: Whether an item is in the feeds for good as soon as it is exported.
        self.are_durable = all(map(_is_durable, slots))
        self._failure: OSError | None = None
        self._counted = -1
        #: The feeds that have taken items, and are not stored yet.
        self._unfinished: set[FeedSlot] = set()
        #: The columns that the user has named, and the fields that the job's items may have.
        self._named = {name for slot in slots for name in slot.feed_options["fields"] or ()}
        self._fields = set(crawler.settings.getlist("CRAWLPOLICY_COLUMNS"))
        self._has_items = False
        crawler.signals.connect(self._slot_closed, signals.feed_slot_closed)

    def item_scraped(self, item: Any, spider: Spider) -> None:
        self._has_items = True
        if not self._named <= self._fields:
            self._fields.update(ItemAdapter(item))
        if self._failure is None:
            self._export(item, spider)
        if self._failure:
            self._report(self._failure)

    async def close_spider(self, spider: Spider) -> None:
        await super().close_spider(spider)
        for name in sorted(self._named - self._fields) if self._has_items else ():
            meant = suggestion(nearest(name, self._fields)) or "."
            logger.warning("A column is empty, since no item has a field %s%s", quoted(name), meant)
        if self._unfinished:
            # Scrapy does not notice when an exporter fails at its end.
            self._note(OSError(None, "it could not be finished"), list(self._unfinished))
        if self._failure and (self._unfinished or not self.are_durable):
            self._report_total_loss(self._failure)

    def count(self, delivered: int | None) -> None:
        """The ledger has stored that the items up to this serial number are delivered."""
        if delivered is not None:
            self._counted = delivered
        for file in _files(self.slots):
            while file.uncounted and file.uncounted[0][0] <= self._counted:
                file.uncounted.popleft()

    def take_back(self) -> None:
        """Remove the items after the last that counts, since the next run will add them again."""
        for file in _files(self.slots):
            while file.uncounted and file.uncounted[-1][0] > self._counted:
                file.cut_to(file.uncounted.pop()[1])

    def _rehearse(self) -> list[FeedSlot]:
        """The feeds as they will be named. No file is opened until it gets an item."""
        assert self.crawler.spider is not None
        try:
            self.open_spider(self.crawler.spider)
        except KeyError as error:
            raise ArgumentError(
                f"nothing fills %({error.args[0]})s in the feed's name; "
                "there are %(job_name)s, %(time)s and the spider's attributes"
            ) from None
        slots, self.slots = self.slots, []
        return slots

    def _export(self, item: Any, spider: Spider) -> None:
        slots, serial = self.slots, current_serial.get()
        before = {file: file.written for file in _files(slots)}
        try:
            super().item_scraped(item, spider)
        except Exception as error:
            self._note(error, slots)
        for slot in slots:
            self._note_failed_write(slot)
            if slot.itemcount:
                self._unfinished.add(slot)
        if self._failure:
            for file in _files(slots):
                file.cut_to(before.get(file, 0))
            return
        for file in _files(filter(_is_added_to, slots)):
            # The items of earlier runs all have one number.
            if not file.uncounted or file.uncounted[-1][0] != serial:
                file.uncounted.append((serial, before.get(file, 0)))

    def _slot_closed(self, slot: FeedSlot) -> None:
        self._unfinished.discard(slot)
        if self._failure is None:
            self._note_failed_write(slot)
            if self._failure:
                self._report_total_loss(self._failure)

    def _note_failed_write(self, slot: FeedSlot) -> None:
        for file in _files([slot]):
            if file.error:
                self._note(file.error, [slot])

    def _note(self, error: Exception, slots: list[FeedSlot]) -> None:
        cause = getattr(error, "strerror", None) or f"{type(error).__name__}: {error}"
        names = " or ".join(redacted(slot.uri).removesuffix(":") for slot in slots)
        self._failure = self._failure or OSError(None, cause, names)

    def _report(self, failure: OSError) -> None:
        self.crawler.signals.send_catch_log(output_failed, error=failure, has_lost_items=True)

    def _report_total_loss(self, failure: OSError) -> None:
        """In an empty context, the report is about no single item but about all of this run's."""
        Context().run(self._report, failure)


def _without_secrets(record: logging.LogRecord) -> bool:
    """Scrapy logs a feed's URI with its password, and a traceback when a server refuses."""
    message = " ".join(map(redacted, record.getMessage().split(" ")))
    if record.exc_info and isinstance(error := record.exc_info[1], OSError):
        message, record.exc_info = f"{message}: {error.strerror or error}", None
    record.msg, record.args = message, ()
    return True


def _files(slots: Iterable[FeedSlot]) -> Iterator[FeedFile]:
    for slot in slots:
        if isinstance(slot.storage, FileStorage) and slot.storage.file:
            yield slot.storage.file


def _is_durable(slot: FeedSlot) -> bool:
    storage = slot.storage
    if not isinstance(storage, FileStorage) or "postprocessing" in slot.feed_options:
        return False
    return storage.is_regular and not storage.is_written_at_end


def _is_added_to(slot: FeedSlot) -> bool:
    """Whether the next run goes on where this one's last item ends."""
    if slot.feed_options.get("overwrite") or is_one_document(slot.exporters[slot.format]):
        return False
    return _is_durable(slot)
