"""What the pipelines share."""

from abc import ABC, abstractmethod
from typing import Any, NoReturn, Self

from scrapy.crawler import Crawler
from scrapy.exceptions import DropItem

from crawlpolicy.frontier.page import Page
from crawlpolicy.frontier.scheduler import job_spider
from crawlpolicy.policy.outcomes import Verdict


class PagePipeline(ABC):
    """Works on pages. Items that come straight from the store pass untouched."""

    def __init__(self, crawler: Crawler) -> None:
        spider = job_spider(crawler)
        self.job = spider.job
        self.frontier = spider.run.frontier

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        return cls(crawler)

    async def process_item(self, item: Any) -> Any:
        return await self.process_page(item) if isinstance(item, Page) else item

    @abstractmethod
    async def process_page(self, page: Page) -> Any: ...

    def drop(self, page: Page, verdict: Verdict) -> NoReturn:
        self.frontier.finish(page.done(verdict))
        raise DropItem(verdict.reason, log_level="DEBUG")
