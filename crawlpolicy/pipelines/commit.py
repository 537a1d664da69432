"""Commits a page's item together with its outcome, so that feeds see only what is stored."""

from scrapy import Item, signals
from scrapy.crawler import Crawler
from scrapy.exceptions import DropItem

from crawlpolicy.frontier.page import Page
from crawlpolicy.items import make_item
from crawlpolicy.ledger.messages import TaskDone
from crawlpolicy.pipelines.base import PagePipeline
from crawlpolicy.policy.outcomes import Outcome, Verdict


class CommitPipeline(PagePipeline):
    def __init__(self, crawler: Crawler) -> None:
        super().__init__(crawler)
        crawler.signals.connect(self._lost, signals.item_dropped)
        crawler.signals.connect(self._lost, signals.item_error)

    async def process_page(self, page: Page) -> Item:
        provenance = await self.frontier.commit(page.done())
        if provenance is None:
            raise DropItem("it gives no item now; the ledger says why", log_level="DEBUG")
        return make_item(provenance | (page.fields or {}))

    def _lost(self, item: object) -> None:
        """A page that an earlier pipeline lost must still get its row."""
        if isinstance(item, Page) and not item.task.closed:
            verdict = Verdict(Outcome.EXTRACT_FAILED, "an item pipeline dropped it or failed on it")
            self.frontier.finish(
                TaskDone(task=item.task, verdict=verdict, fetched_at=item.fetched_at)
            )
