"""Counts outcomes in the stats for a spider that keeps no ledger."""

from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.http import Response

from crawlpolicy.middlewares.base import Middleware
from crawlpolicy.network.ticket import META_KEY, Kind, Ticket, ticket_of
from crawlpolicy.policy.outcomes import Outcome
from crawlpolicy.policy.responses import REDIRECTS


def count_outcome(crawler: Crawler, outcome: Outcome) -> None:
    crawler.stats.inc_value(f"crawlpolicy/outcome/{outcome}")


def count_refusal(crawler: Crawler, request: Request, outcome: Outcome) -> None:
    """For a request that ends without a response, and so passes no further middleware."""
    ticket = request.meta.get(META_KEY)
    if ticket is None or (type(ticket) is Ticket and ticket.kind is Kind.PAGE):
        count_outcome(crawler, outcome)


class OutcomesMiddleware(Middleware):
    def process_response(self, request: Request, response: Response) -> Response:
        ticket = ticket_of(request)
        if ticket.kind is Kind.PAGE and ticket.reading:
            verdict = ticket.failure or ticket.reading.judge(self.network.purpose)
            redirected = response.status in REDIRECTS
            count_outcome(self.crawler, Outcome.REDIRECTED if redirected else verdict.outcome)
        return response
