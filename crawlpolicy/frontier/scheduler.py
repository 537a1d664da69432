"""The Scrapy scheduler."""

from collections import deque
from typing import Protocol, Self, cast

from scrapy import Request
from scrapy.core.scheduler import BaseScheduler
from scrapy.crawler import Crawler
from scrapy.utils.defer import deferred_from_coro
from twisted.internet.defer import Deferred

from crawlpolicy.extensions.run import Run
from crawlpolicy.frontier.task import CrawlTask
from crawlpolicy.job import Job
from crawlpolicy.ledger.messages import TaskDone
from crawlpolicy.network.requests import META_KEY
from crawlpolicy.policy.outcomes import Outcome, Verdict
from crawlpolicy.policy.roles import Roles


class JobSpider(Protocol):
    """What the scheduler, the middlewares and the pipelines need of the spider."""

    job: Job
    roles: Roles

    @property
    def run(self) -> Run: ...

    def request_for(self, task: CrawlTask) -> Request: ...


def job_spider(crawler: Crawler) -> JobSpider:
    return cast("JobSpider", crawler.spider)


class Scheduler(BaseScheduler):
    """A URL stays a string in the store until its host is due. Only then is it a `Request`."""

    def __init__(self, spider: JobSpider) -> None:
        self._spider = spider
        self._frontier = spider.run.frontier
        # Requests of the user's own components, which no ledger knows of.
        self._others: deque[Request] = deque()

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        return cls(job_spider(crawler))

    def close(self, reason: str) -> Deferred[None]:
        return deferred_from_coro(self._spider.run.count_outcomes())

    def has_pending_requests(self) -> bool:
        return not self._frontier.over or bool(self._others)

    def enqueue_request(self, request: Request) -> bool:
        task = request.meta.get(META_KEY)
        if not isinstance(task, CrawlTask):
            self._others.append(request)
        elif task.url == request.url:
            self._frontier.retry(task, request)
        else:
            verdict = Verdict(Outcome.REDIRECTED, "a downloader middleware replaced its URL")
            self._frontier.finish(TaskDone(task=task, verdict=verdict, location=request.url))
        return True

    def next_request(self) -> Request | None:
        if self._others:
            return self._others.popleft()
        if entry := self._frontier.next_visit():
            task, retry = entry
            return retry or self._spider.request_for(task)
        return None
