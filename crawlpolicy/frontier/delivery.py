"""Getting committed items into the feeds, and knowing which have arrived."""

import asyncio
from collections import deque
from collections.abc import Iterable
from itertools import islice
from typing import Any
from urllib.parse import urlparse

from scrapy.crawler import Crawler
from scrapy.extensions.feedexport import FeedExporter

from crawlpolicy.items import make_item
from crawlpolicy.ledger.messages import CommittedItem
from crawlpolicy.ledger.thread import LedgerThread
from crawlpolicy.network.engine import is_closing

Fields = dict[str, Any]

_REPLAYED_AT_ONCE = 100


class Delivery:
    def __init__(self, crawler: Crawler) -> None:
        self._crawler = crawler
        self._feeds = crawler.get_extension(FeedExporter)
        # Only a plain local file has an item for good as soon as it is exported.
        self._durable = all(
            urlparse(uri).scheme in ("", "file") and "postprocessing" not in options
            for uri, options in (self._feeds.feeds.items() if self._feeds else ())
        )
        self._promised: dict[str, tuple[asyncio.Future[Fields | None], asyncio.Task[Any]]] = {}
        self._under_way: deque[tuple[int, asyncio.Task[Any]]] = deque()
        self._arrived = 0
        self._replayed = False
        #: A feed could not be written, so nothing after that counts as exported.
        self.broken = False

    def promise(self, url: str) -> asyncio.Future[Fields | None]:
        """The provenance of a page's item once it is committed, or None if it gives none now."""
        task = asyncio.current_task()
        assert task is not None
        future = asyncio.get_running_loop().create_future()
        self._promised[url] = (future, task)
        return future

    async def hand_out(self, given: Iterable[CommittedItem], committed: Iterable[str]) -> None:
        waiting = {url: self._promised.pop(url) for url in committed if url in self._promised}
        loose: list[Fields] = []
        sender = None
        for serial, url, fields in given:
            if url in waiting:
                future, task = waiting.pop(url)
                future.set_result(fields)
            else:
                loose.append(fields)
                task = sender = sender or asyncio.create_task(self._send_all(loose))
            self._under_way.append((serial, task))
        for future, _ in waiting.values():
            future.set_result(None)
        if sender:
            await sender

    def abandon(self) -> None:
        while self._promised:
            self._promised.popitem()[1][0].set_result(None)

    def exported(self, *, feeds_closed: bool = False) -> int | None:
        """The number up to which every item is safe in the feeds, if that can be said."""
        while self._under_way and self._under_way[0][1].done() and not self.broken:
            self._arrived = self._under_way.popleft()[0]
        safe = self._replayed and not self.broken and (self._durable or feeds_closed)
        return self._arrived if safe else None

    async def replay(self, store: LedgerThread) -> None:
        """Send earlier runs' items: all to feeds that begin anew, the missing ones to the rest."""
        writer = store.writer
        marks = writer.assigner.predecessors
        slots = self._feeds.slots if self._feeds else []
        anew = any(slot.feed_options.get("overwrite") for slot in slots)
        if writer.start.resumed and writer.start.record.counts.items and (anew or marks):
            owed = " OR ".join(f"(worker = {each} AND serial > {marks[each]})" for each in marks)
            reader = await store.run(writer.reader)
            # Later items are in the feeds of the workers that have joined since.
            earlier = f"serial <= {writer.start.record.counts.serial}"
            stored = reader.items(earlier if anew else f"{earlier} AND ({owed})")
            while some := await store.run(lambda: list(islice(stored, _REPLAYED_AT_ONCE))):
                if is_closing(self._crawler):
                    return
                await store.run(writer.stay)
                for row, fields in some:
                    missing = row.worker in marks and (row.serial or 0) > marks[row.worker or 0]
                    await (self._send(fields) if missing else self._send_anew(fields))
        self._replayed = True

    async def _send_all(self, items: list[Fields]) -> None:
        for fields in items:
            await self._send(fields)

    async def _send(self, fields: Fields) -> None:
        await self._crawler.engine.scraper.start_itemproc_async(make_item(fields), response=None)

    async def _send_anew(self, fields: Fields) -> None:
        feeds = self._feeds
        assert feeds is not None
        appending = [slot for slot in feeds.slots if not slot.feed_options.get("overwrite")]
        feeds.slots = [slot for slot in feeds.slots if slot not in appending]
        try:
            await self._send(fields)
        finally:
            feeds.slots += appending
