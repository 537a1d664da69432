"""Keeps the requests of a spider with Scrapy's own scheduler that this run cannot make."""

from weakref import WeakSet

from scrapy import Request, signals
from scrapy.crawler import Crawler
from scrapy.exceptions import IgnoreRequest
from scrapy.http import Response

from crawlpolicy.frontier.task import TaskState
from crawlpolicy.middlewares.base import Middleware
from crawlpolicy.network.downloader import downloader_closed
from crawlpolicy.network.requests import META_KEY, Kind, Refused, state_of
from crawlpolicy.policy.outcomes import Outcome, Verdict


class RequeueMiddleware(Middleware):
    """Gives a request back to the scheduler when a shutdown or a stopped host turns it away."""

    def __init__(self, crawler: Crawler) -> None:
        super().__init__(crawler)
        self._kept = [Outcome.PENDING]
        if crawler.settings["JOBDIR"]:
            self._kept.append(Outcome.HOST_STOPPED)
        self._returned: WeakSet[Request] = WeakSet()
        self._parked: list[Request] = []
        crawler.signals.connect(self._park, signals.request_scheduled)
        crawler.signals.connect(self._unpark, downloader_closed)

    def process_response(self, request: Request, response: Response) -> Request | Response:
        return self._again(request, state_of(request).failure) or response

    def process_exception(self, request: Request, exception: Exception) -> Request | None:
        return self._again(request, exception.verdict if isinstance(exception, Refused) else None)

    def _again(self, request: Request, verdict: Verdict | None) -> Request | None:
        if verdict is None or verdict.outcome not in self._kept:
            return None
        state = state_of(request)
        if state.kind is not Kind.PAGE or isinstance(state, TaskState) or state.despite_shutdown:
            return None
        # One that a pipeline or a callback awaits comes straight back, past the scheduler.
        state.despite_shutdown = True
        again = request.replace(dont_filter=True)
        self._returned.add(again)
        return again

    def _park(self, request: Request) -> None:
        """The scheduler would hand it out again at once, so it gets it only at the end."""
        if request in self._returned:
            self._returned.remove(request)
            del request.meta[META_KEY]
            self._parked.append(request)
            raise IgnoreRequest

    def _unpark(self) -> None:
        while self._parked:
            self.crawler.engine.crawl(self._parked.pop())
