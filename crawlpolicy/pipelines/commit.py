"""Puts an item with its page, to be committed with the page's outcome before any feed sees it."""

import asyncio
from typing import Any, Self

from scrapy.crawler import Crawler

from crawlpolicy.extensions.run import Run
from crawlpolicy.frontier.page import Page
from crawlpolicy.network.hosts import INTERRUPTED
from crawlpolicy.pipelines.context import Withheld, current_item
from crawlpolicy.store.database import StoreFull
from crawlpolicy.store.items import ItemKind


class CommitPipeline:
    """What the pipelines before it return is what is stored, compared and exported."""

    def __init__(self, run: Run) -> None:
        self._run = run

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        return cls(Run.of(crawler))

    async def process_item(self, item: Any) -> Any:
        if pending := current_item.get():
            if pending.source.kind is ItemKind.PAGE:
                await self._keep_file(pending.page)
            job = self._run.job
            # Under `details` the key's fields may be on the record's own page.
            pending.page.stage(item, pending.source, job.key if job.details == "false" else ())
        return item

    async def _keep_file(self, page: Page) -> None:
        """The state holds no documents, so one must be on its way into the folder by now."""
        folder, url = self._run.folder, page.state.url
        if not (folder and page.has_file_to_keep) or page.confirmed:
            return
        if page.is_unread and folder.has_document(url):
            return
        try:
            await asyncio.to_thread(folder.stage_document, url, page.response.body)
        except OSError as error:
            self._run.fail(StoreFull(f"Cannot write to {self._run.job.folder}: {error.strerror}"))
            raise Withheld(INTERRUPTED) from None
