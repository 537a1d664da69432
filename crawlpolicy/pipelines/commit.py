"""Commits an item together with its page's outcome, so that feeds see only what is stored."""

import asyncio
from typing import Any, Self

from itemadapter import ItemAdapter
from scrapy.crawler import Crawler
from scrapy.exceptions import DropItem

from crawlpolicy.extensions.run import Run
from crawlpolicy.frontier.page import Page
from crawlpolicy.ledger.messages import ExtraItem
from crawlpolicy.network.hosts import INTERRUPTED
from crawlpolicy.pipelines.context import Withheld, current_item
from crawlpolicy.store.database import StoreFull
from crawlpolicy.store.items import own_fields
from crawlpolicy.store.packing import pack


class CommitPipeline:
    """What the pipelines before it return is what is stored, compared and exported."""

    def __init__(self, run: Run) -> None:
        self._run, self._frontier = run, run.frontier

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        return cls(Run.of(crawler))

    async def process_item(self, item: Any) -> Any:
        pending = current_item.get()
        if pending is None:
            return item
        page, adapter = pending.page, ItemAdapter(item)
        fields, origin = dict(adapter), page.provenance()
        if pending.position is None:
            fields = own_fields(fields, origin)
            await self._keep_file(page)
            latest = await self._frontier.commit(page.state, page.done(None, fields))
        else:
            extra = ExtraItem(page.state.task, pending.position, pack(fields))
            latest = await self._frontier.commit(page.state, extra)
        if latest is None:
            raise DropItem("it gives no item now; the ledger says why", log_level="DEBUG")
        # A shorter path to the page may have been found while it was fetched.
        for name, value in latest.items():
            if value != origin[name] and name in adapter and name not in fields:
                adapter[name] = value
        pending.is_given = True
        return item

    async def _keep_file(self, page: Page) -> None:
        """The state holds no documents, so one must be on its way into the folder by now."""
        folder = self._run.folder
        if folder and page.has_file_to_keep and not page.confirmed:
            try:
                await asyncio.to_thread(folder.stage_document, page.state.url, page.response.body)
            except OSError as error:
                self._run.fail(
                    StoreFull(f"Cannot write to {self._run.job.folder}: {error.strerror}")
                )
                raise Withheld(INTERRUPTED) from None
