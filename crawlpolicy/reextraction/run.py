"""One pass over a job's kept pages, on all cores."""

import asyncio
import os
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import closing

from scrapy.settings import BaseSettings

from crawlpolicy.extraction.plan import ExtractionError
from crawlpolicy.job import Job
from crawlpolicy.reextraction.comparison import Comparison
from crawlpolicy.reextraction.items import ItemMaker
from crawlpolicy.reextraction.pages import FoundPage, KeptPages
from crawlpolicy.reextraction.seen import Seen
from crawlpolicy.store.items import Fields, PageItem, provenance_of
from crawlpolicy.store.packing import from_json, item_to_json
from crawlpolicy.store.reader import JobReader

_UNDER_WAY = 8 * (os.cpu_count() or 1)
_MOST_FAILURES = 3


class Reextraction:
    """Gives the items, and compares them with the job's as it goes. The state is only read."""

    def __init__(self, reader: JobReader, job: Job, settings: BaseSettings) -> None:
        self.comparison = Comparison()
        #: How many pages were extracted, failed, and have an item but no copy.
        self.pages = self.failed = self.without_copy = 0
        #: The first few failures, by URL.
        self.failures: dict[str, str] = {}
        self._tables = reader.tables
        self._kept = KeptPages(reader, job)
        self._maker = ItemMaker(job, self._kept, settings)

    def items(self, advance: Callable[[], object] = lambda: None) -> Iterator[Fields]:
        """*advance* is called for each kept page."""
        with closing(Seen()) as urls, closing(Seen()) as keys, asyncio.Runner() as runner:
            try:
                for page, items in self._extracted(runner, urls, advance):
                    yield from self._compared(page, [item for item in items if keys.add(item.key)])
            finally:
                runner.run(self._maker.close())
            self._note_missing(urls, keys)

    def _extracted(
        self, runner: asyncio.Runner, urls: Seen, advance: Callable[[], object]
    ) -> Iterator[tuple[FoundPage, list[PageItem]]]:
        """In the order of the pages, while the workers are ahead."""
        loop = runner.get_loop()
        under_way: deque[tuple[FoundPage, asyncio.Task[list[PageItem]]]] = deque()
        try:
            for page in self._kept.in_crawl_order(urls):
                advance()
                if page:
                    under_way.append((page, loop.create_task(self._items_of(page))))
                if len(under_way) > _UNDER_WAY:
                    oldest, task = under_way.popleft()
                    yield oldest, loop.run_until_complete(task)
            while under_way:
                oldest, task = under_way.popleft()
                yield oldest, loop.run_until_complete(task)
        finally:
            for _, task in under_way:
                task.cancel()

    async def _items_of(self, page: FoundPage) -> list[PageItem]:
        self.pages += 1
        try:
            return await self._maker.items_of(page.copy)
        except ExtractionError as error:
            self.failed += 1
            if len(self.failures) < _MOST_FAILURES:
                self.failures[page.copy.document.url] = str(error)
            return []

    def _compared(self, page: FoundPage, items: list[PageItem]) -> Iterator[Fields]:
        earlier = self._earlier([item.key for item in items])
        for item in items:
            origin = provenance_of(item.kind, item.key, page.provenance, page.fetched_at)
            # By way of JSON, as the job's own values have come.
            fields = from_json(item_to_json(origin | item.fields))
            self.comparison.add(item.key, earlier.get(item.key), fields)
            yield fields

    def _earlier(self, keys: list[str]) -> dict[str, Fields]:
        """The job's items: as the round has read them, or else as they are remembered."""
        entries = self._tables.catalog.of_keys(keys)
        found = {entry.key: entry.fields() for entry in entries if entry.fingerprint}
        origins = {entry.key: from_json(entry.provenance) for entry in entries}
        for item in self._tables.items.of_keys(keys):
            if item.key in found and not item.awaits:
                found[item.key] = origins[item.key] | item.own_fields()
        return found

    def _note_missing(self, urls: Seen, keys: Seen) -> None:
        for url, entries in self._tables.catalog.by_page():
            entries = [entry for entry in entries if entry.fingerprint]
            if entries and url not in urls:
                self.without_copy += 1
                continue
            for entry in entries:
                if entry.key not in keys:
                    self.comparison.add(entry.key, entry.fields(), None)
