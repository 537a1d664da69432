"""Commits an item together with its page's outcome, so that feeds see only what is stored."""

from typing import Any, Self

from itemadapter import ItemAdapter
from scrapy.crawler import Crawler
from scrapy.exceptions import DropItem

from crawlpolicy.extensions.run import Run
from crawlpolicy.frontier.frontier import Frontier
from crawlpolicy.ledger.messages import ExtraItem
from crawlpolicy.pipelines.context import current_item
from crawlpolicy.store.items import own_fields
from crawlpolicy.store.packing import pack


class CommitPipeline:
    """What the pipelines before it return is what is stored, compared and exported."""

    def __init__(self, frontier: Frontier) -> None:
        self._frontier = frontier

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        return cls(Run.of(crawler).frontier)

    async def process_item(self, item: Any) -> Any:
        pending = current_item.get()
        if pending is None:
            return item
        page, adapter = pending.page, ItemAdapter(item)
        fields, origin = dict(adapter), page.provenance()
        if pending.position is None:
            fields = own_fields(fields, origin)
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
