"""The one spider. The frontier says what to fetch, and the rules say what becomes of it."""

import logging
from collections.abc import AsyncIterator, Iterator
from functools import cached_property
from typing import Any, Self

from scrapy import Request, Spider, signals
from scrapy.crawler import Crawler
from scrapy.http import Response
from twisted.python.failure import Failure

from crawlpolicy.extensions.run import Run
from crawlpolicy.frontier.answers import end_of_error, end_of_response
from crawlpolicy.frontier.page import Page
from crawlpolicy.frontier.task import CrawlTask
from crawlpolicy.job import Job, parse_job
from crawlpolicy.network.requests import META_KEY
from crawlpolicy.spiders.setup import configure, open_run

logger = logging.getLogger(__name__)


class SiteSpider(Spider):
    name = "site"

    def __init__(self, job: Job) -> None:
        super().__init__()
        self.job = job
        self.roles = job.roles()

    @classmethod
    def from_crawler(cls, crawler: Crawler, *args: Any, **arguments: Any) -> Self:
        job, warnings = parse_job(arguments)
        for warning in warnings:
            logger.warning("%s", warning)
        configure(crawler.settings, job)
        spider = super().from_crawler(crawler, job)
        crawler.signals.connect(spider._broke, signals.spider_error)
        return spider

    @cached_property
    def run(self) -> Run:
        """Opened with the engine, when the settings are final."""
        return open_run(self.crawler, self.job, self.roles)

    async def start(self) -> AsyncIterator[Any]:
        """The starts are in the store, like every other URL."""
        return
        yield

    def request_for(self, task: CrawlTask) -> Request:
        return task.request(callback=self.parse, errback=self._failed, headers=task.conditions())

    def parse(self, response: Response, **kwargs: Any) -> Iterator[Page]:
        task: CrawlTask = response.meta[META_KEY]
        if done := end_of_response(task, response):
            self.run.frontier.finish(done)
        else:
            yield Page.of(task, response)

    def _failed(self, failure: Failure) -> None:
        request: Request = failure.request  # type: ignore[attr-defined]
        self.run.frontier.finish(end_of_error(request.meta[META_KEY], failure.value))

    def _broke(self, failure: Failure, response: object) -> None:
        if isinstance(response, Response) and isinstance(
            task := response.meta.get(META_KEY), CrawlTask
        ):
            self.run.frontier.finish(end_of_error(task, failure.value))
