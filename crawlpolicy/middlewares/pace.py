"""The gap between requests to a host, and what each answer does to it."""

from collections.abc import Awaitable
from contextlib import suppress
from datetime import UTC, datetime

from scrapy import Request
from scrapy.exceptions import DownloadCancelledError, IgnoreRequest, StopDownload
from scrapy.http import Response

from crawlpolicy.document.urls import host_of
from crawlpolicy.middlewares.base import Middleware
from crawlpolicy.network.errors import BUGS, fault_of
from crawlpolicy.network.hosts import Host
from crawlpolicy.network.outage import Fault
from crawlpolicy.network.requests import META_KEY, RequestState, state_of
from crawlpolicy.network.responses import header, header_values, redirect_target
from crawlpolicy.policy.outcomes import Outcome, Verdict
from crawlpolicy.policy.pace import back_off
from crawlpolicy.policy.responses import REDIRECTS, Action, retry_after, rule_network_error


class PaceMiddleware(Middleware):
    """It stands next to the handler, so the host has adapted before its next request is let in."""

    async def process_request(self, request: Request) -> None:
        state = state_of(request)
        host = self.network.hosts[state.host]
        await host.enter(despite_shutdown=state.despite_shutdown)
        host.requests += 1
        state.attempts += 1
        state.tries += 1
        state.status = state.failure = state.fault = state.stand_in = None
        state.sent_at = self.network.hosts.clock.now()

    def process_response(
        self, request: Request, response: Response
    ) -> Response | Awaitable[Response]:
        state = state_of(request)
        if state.sent_at is not None:
            host = self.network.hosts[state.host]
            try:
                self._adapt(host, state, state.sent_at, response)
            finally:
                state.sent_at = None
                host.leave()
            if _is_delayed_redirect(response) and _leaves(response, host):
                return self._after_rest(host, state, response)
        return response

    def process_exception(self, request: Request, exception: Exception) -> None:
        state: RequestState | None = request.meta.get(META_KEY)
        if state is not None and state.sent_at is not None:
            host = self.network.hosts[state.host]
            if isinstance(exception, DownloadCancelledError):
                # That is how Scrapy's own handlers refuse a body.
                state.failure = Verdict(Outcome.TOO_LARGE, str(exception))
            elif isinstance(exception, BUGS):
                state.fault = Fault.BUG
            elif not isinstance(exception, IgnoreRequest | StopDownload):
                cause = str(exception) or type(exception).__name__
                state.failure = rule_network_error(cause).verdict
                state.fault = state.fault or fault_of(exception)
                if self.network.suspensions.any_since(state.sent_at):
                    state.fault = Fault.SUSPENDED
                host.rest(back_off(state.tries), "back-off after a network error")
            state.sent_at = None
            host.leave()

    async def _after_rest(self, host: Host, state: RequestState, redirect: Response) -> Response:
        """The wait holds for the redirect's target, but not for the other URLs of its host."""
        with state.blocked(self.network.hosts.clock.now()):
            await host.enter()
        host.leave()
        return redirect

    def _adapt(self, host: Host, state: RequestState, sent_at: float, response: Response) -> None:
        now = self.network.hosts.clock.now()
        if not self.network.suspensions.any_since(sent_at):
            host.pace.answered(now - sent_at)
        if state.origin not in host.answered:
            host.answered += (state.origin,)
            self.network.hosts.on_change(host)
        action, verdict = state.rule(response.status, wait_on_503=self.network.wait_on_503)
        if state.stand_in and response.status in (429, 503):
            # A challenge does not stop its host at once, but its status still asks for less.
            action = Action.SLOW_DOWN
        if action is Action.ACCEPT:
            host.pace.succeeded(sent_at)
        if action in (Action.ACCEPT, Action.SKIP) and not _is_delayed_redirect(response):
            return
        asked = max(
            retry_after(value, datetime.now(UTC), header(response, b"Date"))
            for value in ("", *header_values(response, b"Retry-After"))
        )
        # No pace would end the challenges, and ever longer gaps would keep the host from stopping.
        if action is Action.SLOW_DOWN and not (state.stand_in and host.pace.penalty):
            host.pace.slow_down(now, sent_at)
        own = back_off(state.tries) if action is Action.BACK_OFF else 0.0
        why = "Retry-After" if asked > own else "back-off"
        host.rest(max(asked, min(own, self.network.hosts.max_wait)), f"{why} on {verdict.reason}")
        if action is Action.STOP:
            host.stop(f"it answered {verdict.reason} (on_503=wait would back off instead)")


def _is_delayed_redirect(response: Response) -> bool:
    return response.status in REDIRECTS and b"Retry-After" in response.headers


def _leaves(redirect: Response, host: Host) -> bool:
    with suppress(ValueError):
        return host_of(redirect_target(redirect) or redirect.url).rstrip(".") != host.name
    return False
