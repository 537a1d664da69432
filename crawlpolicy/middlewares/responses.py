"""The response table: what is tried again, what is skipped, and when a host has had enough."""

from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.exceptions import (
    CannotResolveHostError,
    DownloadConnectionRefusedError,
    IgnoreRequest,
    StopDownload,
)
from scrapy.http import Response

from crawlpolicy.middlewares.base import Middleware
from crawlpolicy.middlewares.outcomes import count_refusal
from crawlpolicy.network.hosts import Host
from crawlpolicy.network.requests import Kind, Refused, RequestState, state_of
from crawlpolicy.policy.outcomes import Outcome, Verdict
from crawlpolicy.policy.responses import Action, Ruling, rule_network_error, rule_status

# However often they were tried, fewer URLs than this are broken pages and not an outage.
_FEWEST_FAILED_URLS = 5


class Unreachable(Refused):
    """No connection could be made."""


class ResponsesMiddleware(Middleware):
    def __init__(self, crawler: Crawler) -> None:
        super().__init__(crawler)
        settings = crawler.settings
        self._retries = settings.getint("RETRY_TIMES") if settings.getbool("RETRY_ENABLED") else 0
        self._streak = settings.getint("CRAWLPOLICY_FAILURE_STREAK")

    def process_response(self, request: Request, response: Response) -> Request | Response:
        if "internal" in response.flags:
            return response
        ruling = rule_status(response.status, self.network.wait_on_503)
        return self._apply(request, ruling) or response

    def process_exception(self, request: Request, exception: Exception) -> Request | None:
        if isinstance(exception, Refused):
            count_refusal(self.crawler, request, exception.verdict.outcome)
        if isinstance(exception, IgnoreRequest | StopDownload):
            return None
        ruling = rule_network_error(str(exception) or type(exception).__name__)
        if retry := self._apply(request, ruling):
            return retry
        count_refusal(self.crawler, request, ruling.verdict.outcome)
        unreachable = isinstance(exception, CannotResolveHostError | DownloadConnectionRefusedError)
        raise (Unreachable if unreachable else Refused)(state_of(request).failure or ruling.verdict)

    def _apply(self, request: Request, ruling: Ruling) -> Request | None:
        """Return the request again if it is to be retried, or note how it ended."""
        state = state_of(request)
        host = self.network.hosts[state.host]
        outcome, reason = ruling.verdict
        failed = ruling.retried or outcome is Outcome.ACCESS_DENIED
        if ruling.retried and not host.stopped and self._may_retry(request, state):
            self.crawler.stats.inc_value("retry/count")
            return request.replace(dont_filter=True, meta=request.meta | {"dont_cache": True})
        if state.kind is Kind.PAGE:
            self._count(host, state, reason if failed else None)
        if host.stopped and (failed or ruling.action is Action.STOP):
            count_refusal(self.crawler, request, Outcome.HOST_STOPPED)
            raise Refused(Verdict(Outcome.HOST_STOPPED, f"{host.name} is stopped: {host.stopped}"))
        if ruling.action is not Action.ACCEPT:
            tries = f", after {state.attempts} attempts" if state.attempts > 1 else ""
            state.failure = Verdict(outcome, reason + tries)
        return None

    def _may_retry(self, request: Request, state: RequestState) -> bool:
        allowed = request.meta.get("max_retry_times", self._retries)
        # An answer from a cache was no attempt, and would be the same the next time.
        return 0 < state.attempts <= allowed and not request.meta.get("dont_retry")

    def _count(self, host: Host, state: RequestState, failure: str | None) -> None:
        if failure is None:
            if not host.stopped:
                host.streak.clear()
        elif self._streak and state.origin in host.answered and not state.last_chance:
            host.streak[state.url] = state.attempts
            enough = len(host.streak) >= min(_FEWEST_FAILED_URLS, self._streak)
            if enough and sum(host.streak.values()) >= self._streak:
                host.stop(
                    f"{len(host.streak)} URLs in a row failed, the last with {failure}; if that is "
                    "no outage or block, raise CRAWLPOLICY_FAILURE_STREAK"
                )
