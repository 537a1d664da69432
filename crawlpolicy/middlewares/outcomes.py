"""Counts outcomes in the stats for a spider that keeps no ledger."""

from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.http import Response

from crawlpolicy.middlewares.base import Middleware
from crawlpolicy.network.requests import META_KEY, Kind, RequestState, state_of
from crawlpolicy.policy.outcomes import Outcome
from crawlpolicy.policy.responses import REDIRECTS


def count_outcome(crawler: Crawler, outcome: Outcome) -> None:
    crawler.stats.inc_value(f"crawlpolicy/outcome/{outcome}")


def count_refusal(crawler: Crawler, request: Request, outcome: Outcome) -> None:
    """For a request that ends without a response, and so passes no further middleware."""
    state = request.meta.get(META_KEY)
    if state is None or (type(state) is RequestState and state.kind is Kind.PAGE):
        count_outcome(crawler, outcome)


class OutcomesMiddleware(Middleware):
    def process_response(self, request: Request, response: Response) -> Response:
        state = state_of(request)
        if state.kind is Kind.PAGE and state.info:
            verdict = state.failure or state.info.judge(self.network.purpose)
            redirected = response.status in REDIRECTS
            count_outcome(self.crawler, Outcome.REDIRECTED if redirected else verdict.outcome)
        return response
