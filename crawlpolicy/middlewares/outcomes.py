"""Accounts for the requests of a spider that keeps no ledger, in the stats."""

from scrapy import Request, signals
from scrapy.crawler import Crawler
from scrapy.http import Response

from crawlpolicy.middlewares.base import Middleware
from crawlpolicy.network.requests import META_KEY, Kind, Refused, state_of
from crawlpolicy.policy.outcomes import Outcome
from crawlpolicy.policy.responses import REDIRECTS


def count_outcome(crawler: Crawler, outcome: Outcome) -> None:
    crawler.stats.inc_value(f"crawlpolicy/outcome/{outcome}")


class OutcomesMiddleware(Middleware):
    """Counts how each page's request ends."""

    def __init__(self, crawler: Crawler) -> None:
        super().__init__(crawler)
        # Scrapy's own middleware takes a redirect before it gets here.
        crawler.signals.connect(self._downloaded, signals.response_downloaded)

    def process_response(self, request: Request, response: Response) -> Response:
        state = state_of(request)
        if state.kind is Kind.PAGE and state.info and response.status not in REDIRECTS:
            verdict = state.failure or state.info.judge(self.network.purpose)
            count_outcome(self.crawler, verdict.outcome)
        return response

    def process_exception(self, request: Request, exception: Exception) -> None:
        state = request.meta.get(META_KEY)
        verdict = exception.verdict if isinstance(exception, Refused) else state and state.failure
        if verdict and (state is None or state.kind is Kind.PAGE):
            count_outcome(self.crawler, verdict.outcome)

    def _downloaded(self, request: Request, response: Response) -> None:
        if response.status in REDIRECTS and state_of(request).kind is Kind.PAGE:
            count_outcome(self.crawler, Outcome.REDIRECTED)
