"""The response table: what is tried again, what is skipped, and when a host has had enough."""

import logging

from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.http import Response

from crawlpolicy.middlewares.base import Middleware
from crawlpolicy.network.hosts import Host
from crawlpolicy.network.requests import META_KEY, Kind, Refused, RequestState, state_of
from crawlpolicy.policy.outcomes import Outcome, Verdict
from crawlpolicy.policy.real_pages import WALLS
from crawlpolicy.policy.responses import Action, Ruling

logger = logging.getLogger(__name__)

# However often they were tried, fewer URLs than this are broken pages and not an outage.
_FEWEST_FAILED_URLS = 5


class ResponsesMiddleware(Middleware):
    """Retries, or notes why a request has failed. Other middlewares have seen the failure first."""

    def __init__(self, crawler: Crawler) -> None:
        super().__init__(crawler)
        settings = crawler.settings
        self._streak = settings.getint("CRAWLPOLICY_FAILURE_STREAK")
        self._retried_codes = None
        if settings.getpriority("RETRY_HTTP_CODES"):
            self._retried_codes = set(map(int, settings.getlist("RETRY_HTTP_CODES")))

    def process_response(self, request: Request, response: Response) -> Request | Response:
        if "internal" in response.flags:
            return response
        state = state_of(request)
        state.status, state.failure = response.status, None
        ruling = state.rule(response.status, wait_on_503=self.network.wait_on_503)
        retried = ruling.retried
        if self._retried_codes is not None and not state.stand_in:
            retried = response.status in self._retried_codes
        return self._apply(request, state, ruling, retried=retried) or response

    def process_exception(self, request: Request, exception: Exception) -> Request | None:
        state: RequestState | None = request.meta.get(META_KEY)
        if isinstance(exception, Refused):
            if state is None or (type(state) is RequestState and state.kind is Kind.PAGE):
                # It has no row, and Scrapy logs nothing about an ignored request.
                logger.warning("Refused %s: %s", request, exception)
        elif state and state.failure and state.failure.outcome is Outcome.INVALID_URL:
            return self._apply(request, state, Ruling(Action.BACK_OFF, state.failure), retried=True)
        return None

    def _apply(
        self, request: Request, state: RequestState, ruling: Ruling, *, retried: bool
    ) -> Request | None:
        """Return the request again if it is to be retried, or note how it ended."""
        host = self.network.hosts[state.host]
        outcome, reason = ruling.verdict
        if retried and not host.stopped and self.network.may_retry(request, state):
            self.crawler.stats.inc_value("retry/count")
            state.failure = None
            return request.replace(dont_filter=True, meta=request.meta | {"dont_cache": True})
        failed = ruling.retried or outcome is Outcome.ACCESS_DENIED
        # A site may well have members' pages among its public ones.
        failed &= ruling.verdict not in WALLS
        if state.kind is Kind.PAGE:
            self._count(host, state, reason if failed else None)
        if ruling.action is Action.STOP:
            # The gate has not seen an answer that came from a cache or a middleware.
            host.stop(f"it answered {reason}")
        if host.stopped and (failed or ruling.action is Action.STOP):
            state.failure = Verdict(Outcome.HOST_STOPPED, f"{host.name} is stopped: {host.stopped}")
        elif ruling.action is not Action.ACCEPT:
            tries = f", after {state.attempts} attempts" if state.attempts > 1 else ""
            state.failure = Verdict(outcome, reason + tries)
        return None

    def _count(self, host: Host, state: RequestState, failure: str | None) -> None:
        if failure is None:
            if not host.stopped:
                host.streak.clear()
        elif self._streak and state.origin in host.answered and not state.last_chance:
            host.streak[state.url] = state.tries
            enough = len(host.streak) >= min(_FEWEST_FAILED_URLS, self._streak)
            if enough and sum(host.streak.values()) >= self._streak:
                host.stop(
                    f"{len(host.streak)} URLs in a row failed, the last with {failure}; if that is "
                    "no outage or block, raise CRAWLPOLICY_FAILURE_STREAK"
                )
