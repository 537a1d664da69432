"""Runs the item pipelines in two halves, with the commit of a page's items between them."""

import logging
from typing import Any, Self

from itemadapter import ItemAdapter
from scrapy import signals
from scrapy.crawler import Crawler
from scrapy.exceptions import DropItem
from scrapy.http import Response
from scrapy.logformatter import LogFormatterResult
from scrapy.pipelines import ItemPipelineManager
from scrapy.utils.log import logformatter_adapter
from twisted.python.failure import Failure

from crawlpolicy.extensions.run import Run
from crawlpolicy.items import make_item
from crawlpolicy.ledger.messages import Draft, DraftPassed
from crawlpolicy.pipelines.commit import CommitPipeline
from crawlpolicy.pipelines.context import PendingItem, Split, current_item, verdict_of
from crawlpolicy.policy.outcomes import Verdict
from crawlpolicy.store.items import ItemKind, fingerprint_of, own_fields
from crawlpolicy.store.packing import from_json, item_to_json

# As Scrapy's scraper logs them, so that a project's filters and levels hold.
logger = logging.getLogger("scrapy.core.scraper")


class PipelineManager(ItemPipelineManager):
    """Scrapy's item processor. Only an item of no page passes all its pipelines in one go."""

    def __init__(self, *pipelines: Any, crawler: Crawler) -> None:
        super().__init__(*pipelines, crawler=crawler)
        commit = [isinstance(each, CommitPipeline) for each in pipelines].index(True)
        self._commit: CommitPipeline = pipelines[commit]
        before = pipelines[:commit]
        self._before = ItemPipelineManager(*before, crawler=crawler)
        # An item of several pages passes ours page by page, and the user's once it is whole.
        ours = [each for each in before if type(each).__module__.startswith("crawlpolicy.")]
        self._ours = ItemPipelineManager(*ours, crawler=crawler)
        self._users = ItemPipelineManager(*(p for p in before if p not in ours), crawler=crawler)
        self._after = ItemPipelineManager(*pipelines[commit + 1 :], crawler=crawler)
        self._crawler, self._run = crawler, Run.of(crawler)
        self._run.send, self._run.pass_draft = self._send, self._pass_draft

    @classmethod
    def of(cls, crawler: Crawler) -> Self:
        manager = crawler.engine.scraper.itemproc
        assert isinstance(manager, cls)
        return manager

    async def stage(self, item: Any, pending: PendingItem) -> Verdict | None:
        """Take an item as far as its page's commit, or say why the pipelines did not pass it."""
        token = current_item.set(pending)
        try:
            if pending.source.kind is ItemKind.SPIDER:
                item = await self._before.process_item_async(item)
            elif not pending.page.confirmed:
                pipelines = self._ours if self._run.job.assembles else self._before
                item = await pipelines.process_item_async(item)
            await self._commit.process_item(_checked(item))
        except Split:
            pass
        except Exception as error:
            await self._report_failure(item, pending.page.response, error)
            return verdict_of(error)
        finally:
            current_item.reset(token)
        return None

    async def close_spider_async(self) -> None:
        await self._run.drain()
        await super().close_spider_async()

    async def _pass_draft(self, draft: Draft) -> DraftPassed:
        item = make_item(draft.item)
        try:
            passed = _checked(await self._users.process_item_async(item))
            fields = from_json(item_to_json(own_fields(ItemAdapter(passed), draft.provenance)))
        except Exception as error:
            await self._report_failure(item, None, error)
            return DraftPassed(draft.key, verdict=verdict_of(error))
        return DraftPassed(draft.key, fields, fingerprint_of(fields))

    async def _send(self, item: Any, response: Response | None) -> None:
        """As Scrapy's scraper would, which cannot take an item safely while it is closing."""
        crawler = self._crawler
        try:
            item = _checked(await self._after.process_item_async(item))
        except Exception as error:
            self._run.dropped += 1
            await self._report_failure(item, response, error)
            return
        assert crawler.logformatter is not None and crawler.spider is not None
        self._log(crawler.logformatter.scraped(item, response, crawler.spider), item)
        await self._signal(signals.item_scraped, item, response)

    async def _report_failure(self, item: Any, response: Response | None, error: Exception) -> None:
        formatter, spider = self._crawler.logformatter, self._crawler.spider
        assert formatter is not None and spider is not None
        if isinstance(error, DropItem):
            self._log(formatter.dropped(item, error, response, spider), item)
            await self._signal(signals.item_dropped, item, response, exception=error)
        else:
            self._log(formatter.item_error(item, error, response, spider), item, error)
            failure = Failure(error)  # type: ignore[no-untyped-call]
            await self._signal(signals.item_error, item, response, failure=failure)

    def _log(self, entry: LogFormatterResult | None, item: Any, error: Any = None) -> None:
        if entry is not None:
            extra = {"spider": self._crawler.spider, "item": item}
            logger.log(*logformatter_adapter(entry), extra=extra, exc_info=error)

    async def _signal(self, signal: object, item: Any, response: Any, **more: Any) -> None:
        await self._crawler.signals.send_catch_log_async(
            signal, item=item, response=response, spider=self._crawler.spider, **more
        )


def _checked(item: Any) -> Any:
    """A feed would fail on what a pipeline without `return item` gives, and stop the crawl."""
    if item is None:
        raise DropItem("an item pipeline returned None and not the item")
    return item
