"""The gap between requests to a host, and what each answer does to it."""

from datetime import UTC, datetime
from time import monotonic

from scrapy import Request
from scrapy.exceptions import IgnoreRequest, StopDownload
from scrapy.http import Response

from crawlpolicy.middlewares.base import Middleware
from crawlpolicy.network.hosts import Host
from crawlpolicy.network.reading import header, header_values
from crawlpolicy.network.ticket import META_KEY, Ticket, ticket_of
from crawlpolicy.policy.pace import back_off
from crawlpolicy.policy.responses import Action, retry_after, rule_status


class PaceMiddleware(Middleware):
    """It stands next to the handler, so the host has adapted before its next request is let in."""

    async def process_request(self, request: Request) -> None:
        ticket = ticket_of(request)
        host = self.network.hosts[ticket.host]
        await host.enter()
        host.requests += 1
        ticket.attempts += 1
        ticket.status = None
        ticket.sent_at = monotonic()

    def process_response(self, request: Request, response: Response) -> Response:
        ticket = ticket_of(request)
        if ticket.sent_at is not None:
            host = self.network.hosts[ticket.host]
            try:
                self._adapt(host, ticket, ticket.sent_at, response)
            finally:
                ticket.sent_at = None
                host.leave()
        return response

    def process_exception(self, request: Request, exception: Exception) -> None:
        ticket: Ticket | None = request.meta.get(META_KEY)
        if ticket is not None and ticket.sent_at is not None:
            host = self.network.hosts[ticket.host]
            if not isinstance(exception, IgnoreRequest | StopDownload):
                host.rest(back_off(ticket.attempts), "back-off after a network error")
            ticket.sent_at = None
            host.leave()

    def _adapt(self, host: Host, ticket: Ticket, sent_at: float, response: Response) -> None:
        now = monotonic()
        host.pace.answered(now - sent_at)
        if ticket.origin not in host.answered:
            host.answered += (ticket.origin,)
            self.network.hosts.on_change(host)
        action, verdict = rule_status(response.status, self.network.wait_on_503)
        if action is Action.ACCEPT:
            host.pace.succeeded(sent_at)
        if action in (Action.ACCEPT, Action.SKIP):
            return
        asked = max(
            retry_after(value, datetime.now(UTC), header(response, b"Date"))
            for value in ("", *header_values(response, b"Retry-After"))
        )
        if action is Action.SLOW_DOWN:
            host.pace.slow_down(now, sent_at)
        own = back_off(ticket.attempts) if action is Action.BACK_OFF else 0.0
        why = "Retry-After" if asked > own else "back-off"
        host.rest(max(asked, min(own, self.network.hosts.max_wait)), f"{why} on {verdict.reason}")
        if action is Action.STOP:
            host.stop(f"it answered {verdict.reason} (on_503=wait would back off instead)")
