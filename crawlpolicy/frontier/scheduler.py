"""The Scrapy scheduler."""

import asyncio
from abc import ABC, abstractmethod
from collections import deque
from functools import partial
from typing import Any, Self

from scrapy import Request, Spider
from scrapy.core.scheduler import BaseScheduler
from scrapy.crawler import Crawler
from twisted.python.failure import Failure

from crawlpolicy.frontier.frontier import Frontier
from crawlpolicy.frontier.page import NoPage
from crawlpolicy.frontier.spider_requests import pack_requests, request_arguments
from crawlpolicy.frontier.task import TaskState, task_state
from crawlpolicy.ledger.messages import RequestsFound
from crawlpolicy.network.extension import Network
from crawlpolicy.network.hosts import INTERRUPTED
from crawlpolicy.policy.outcomes import Outcome, Verdict

_LOST = Verdict(Outcome.NOT_MATCHED, "a middleware or a signal handler dropped its request")


class FrontierOwner(ABC):
    """The extension in which the scheduler finds the frontier."""

    @property
    @abstractmethod
    def frontier(self) -> Frontier: ...


class Scheduler(BaseScheduler):
    """Makes a `Request` of each task whose host is due. Until then a URL is only a row."""

    def __init__(self, crawler: Crawler, frontier: Frontier) -> None:
        assert crawler.spider is not None
        self._spider: Spider = crawler.spider
        self._engine, self._frontier = crawler.engine, frontier
        self._hosts = Network.of(crawler).hosts
        #: Requests that have been through `engine.crawl`, and the one that is going through it.
        self._outbox: deque[Request] = deque()
        self._offered: Request | None = None
        self._is_waking = False
        frontier.on_ready = self._wake_soon

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        owner = crawler.get_extension(FrontierOwner)  # type: ignore[type-abstract]
        assert owner is not None
        return cls(crawler, owner.frontier)

    def has_pending_requests(self) -> bool:
        return not (self._frontier.over and self._frontier.delivery.is_idle) or bool(self._outbox)

    def enqueue_request(self, request: Request) -> bool:
        state = task_state(request)
        if request is self._offered:
            if state or request.callback:
                self._outbox.append(request)
        elif state and state.sent_url == request.url:
            self._frontier.retry(state, request)
        elif state and state in self._frontier.buffers.in_flight:
            verdict = Verdict(Outcome.REDIRECTED, "a downloader middleware replaced its URL")
            self._frontier.finish(state, state.done(verdict, location=request.url))
        elif getattr(request.callback, "__self__", None) is self._spider or not request.callback:
            self._frontier.add_requests(RequestsFound(None, pack_requests([request], self._spider)))
        else:
            # Another component wants the answer, which is no page of the crawl.
            self._outbox.append(request)
        return True

    def next_request(self) -> Request | None:
        if not self._outbox:
            self._end_lost_tasks()
            self._offer_next()
        return self._outbox.popleft() if self._outbox else None

    def _wake_soon(self) -> None:
        if not self._is_waking:
            self._is_waking = True
            asyncio.get_running_loop().call_soon(self._wake)

    def _wake(self) -> None:
        """The engine sleeps for seconds once it finds no request. `engine.crawl` wakes it."""
        self._is_waking = False
        if self._hosts.closed:
            self._end_lost_tasks()
        elif self._engine.needs_backout():
            return
        elif self._outbox:
            self._offer(self._outbox.popleft())
        elif self._frontier.over:
            # With no request left to wake it by, this stands for one, and is not queued.
            self._offer(Request("data:,", dont_filter=True))
        else:
            self._offer_next()

    def _offer_next(self) -> None:
        while not self._outbox and (state := self._frontier.next_task()):
            self._offer(state.retry or self._request(state))
            state.retry = None
            if not self._outbox:
                self._frontier.finish(state, state.done(_LOST))

    def _offer(self, request: Request) -> None:
        self._offered = request
        self._engine.crawl(request)
        self._offered = None

    def _request(self, state: TaskState) -> Request:
        state.is_scheduled = True
        arguments = request_arguments(state.task.request, self._spider)
        arguments["errback"] = partial(self._failed, state, arguments.get("errback"))
        return state.request(headers=state.task.conditions(), **arguments)

    def _failed(self, state: TaskState, errback: Any, failure: Failure) -> Any:
        error = failure.value
        if isinstance(error, NoPage):
            return errback(failure) if errback and state.failure else None
        done = state.done_by_error(error)
        self._frontier.finish(state, done)
        return errback(failure) if errback and done.verdict != INTERRUPTED else None

    def _end_lost_tasks(self) -> None:
        """When Scrapy has nothing under way, a task that is in flight will never come back."""
        in_flight, scraping = self._frontier.buffers.in_flight, self._engine.scraper.slot
        if in_flight and not self._engine.downloader.active and scraping and scraping.is_idle():
            for state in list(in_flight):
                verdict = INTERRUPTED if self._hosts.closed else _LOST
                self._frontier.finish(state, state.done(verdict))
