"""Runs the item pipelines, and knows which page each item belongs to."""

import gc
import logging
from typing import Any, Self

from scrapy import signals
from scrapy.crawler import Crawler
from scrapy.exceptions import DropItem
from scrapy.pipelines import ItemPipelineManager
from twisted.python.failure import Failure

from crawlpolicy.extensions.run import Run
from crawlpolicy.items import make_item
from crawlpolicy.pipelines.commit import CommitPipeline
from crawlpolicy.pipelines.context import PendingItem, current_item, verdict_of
from crawlpolicy.store.items import Fields

logger = logging.getLogger(__name__)

_MOST_UNCOLLECTED = 16 * 2**20


class PipelineManager(ItemPipelineManager):
    """Scrapy's item processor, but an item that is stored already starts at the commit."""

    def __init__(self, *pipelines: Any, crawler: Crawler) -> None:
        super().__init__(*pipelines, crawler=crawler)
        commit = [isinstance(each, CommitPipeline) for each in pipelines].index(True)
        self._from_commit = ItemPipelineManager(*pipelines[commit:], crawler=crawler)
        self._crawler, self._run = crawler, Run.of(crawler)
        self._run.send = self._send_stored
        self._expected: dict[int, PendingItem] = {}
        self._uncollected = 0

    @classmethod
    def of(cls, crawler: Crawler) -> Self:
        manager = crawler.engine.scraper.itemproc
        assert isinstance(manager, cls)
        return manager

    def expect(self, item: object, pending: PendingItem) -> None:
        """Say which page an item is of, just before the engine gets it."""
        self._expected[id(item)] = pending

    async def process_item_async(self, item: Any) -> Any:
        pending = self._expected.pop(id(item), None)
        current_item.set(pending)
        if pending is None:
            return await super().process_item_async(item)
        verdict = None
        try:
            if pending.position is None and pending.page.confirmed:
                return _checked(await self._from_commit.process_item_async(item))
            return _checked(await super().process_item_async(item))
        except Exception as error:
            verdict = verdict_of(error)
            self._run.dropped += pending.is_given
            self._collect_after(len(pending.page.response.body))
            raise
        finally:
            pending.processed.set_result(verdict)

    async def close_spider_async(self) -> None:
        await self._run.drain()
        await super().close_spider_async()

    def _collect_after(self, size: int) -> None:
        """Scrapy leaves a dropped item's page in a cycle, and Python counts objects, not bytes."""
        self._uncollected += size
        if self._uncollected > _MOST_UNCOLLECTED:
            self._uncollected = 0
            gc.collect()

    async def _send_stored(self, fields: Fields) -> None:
        """As Scrapy's scraper would, which cannot take an item safely while it is closing."""
        item, send = make_item(fields), self._crawler.signals.send_catch_log_async
        known: dict[str, Any] = {"response": None, "spider": self._crawler.spider}
        try:
            item = _checked(await self._from_commit.process_item_async(item))
        except DropItem as drop:
            self._run.dropped += 1
            logger.debug("Dropped the item of %s: %s", fields.get("url"), drop)
            await send(signals.item_dropped, item=item, exception=drop, **known)
        except Exception:
            self._run.dropped += 1
            logger.exception("Error processing the item of %s", fields.get("url"))
            failure = Failure()  # type: ignore[no-untyped-call]
            await send(signals.item_error, item=item, failure=failure, **known)
        else:
            await send(signals.item_scraped, item=item, **known)


def _checked(item: Any) -> Any:
    """A feed would fail on what a pipeline without `return item` gives, and stop the crawl."""
    if item is None:
        raise DropItem("an item pipeline returned None and not the item")
    return item
