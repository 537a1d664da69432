"""Only requests that read, over TLS, to public addresses, with no stray cookie or secret."""

from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.http import Response

from crawlpolicy.job.values import is_secret_header
from crawlpolicy.middlewares.base import Middleware
from crawlpolicy.network.requests import Refused, RequestState, state_of
from crawlpolicy.network.responses import header
from crawlpolicy.policy.addresses import is_private, read_hsts
from crawlpolicy.policy.outcomes import Outcome, Verdict
from crawlpolicy.policy.real_pages import is_sign_out_url


class SecurityMiddleware(Middleware):
    """Refuses or upgrades an unsafe request, and decides which secrets a safe one carries."""

    def __init__(self, crawler: Crawler) -> None:
        super().__init__(crawler)
        self._secure_domains: set[str] = set()

    def process_request(self, request: Request) -> Response | None:
        state = state_of(request)
        trust = self.network.trust
        if request.method not in ("GET", "HEAD") and not state.may_post:
            reason = f"only GET and HEAD are sent, not {request.method}"
            raise Refused(Verdict(Outcome.INSECURE, reason))
        # A name's address is judged by the handler, when it connects.
        state.private = trust.allows_private(state.host)
        if not state.private and is_private(state.host):
            reason = f"{state.host} is a private address that no seed names"
            raise Refused(Verdict(Outcome.INSECURE, reason))
        if state.origin.startswith("http:"):
            state.plain_http = trust.allows_http(state.url, state.plain_http)
            if not state.plain_http or self._insists_on_tls(state.host):
                # As in a browser, an upgrade is a redirect that no server sees.
                headers = {"Location": "https" + state.url.removeprefix("http")}
                return Response(request.url, status=307, headers=headers, flags=["internal"])
        self._set_headers(request, state)
        return None

    def process_response(self, request: Request, response: Response) -> Response:
        policy = header(response, b"Strict-Transport-Security")
        if policy is not None and (state := state_of(request)).origin.startswith("https:"):
            self.network.hosts[state.host].hsts, subdomains = read_hsts(policy)
            if subdomains:
                self._secure_domains.add(state.host)
        return response

    def _insists_on_tls(self, host: str) -> bool:
        if self.network.hosts[host].hsts:
            return True
        while self._secure_domains and (host := host.partition(".")[2]):
            if host in self._secure_domains:
                return True
        return False

    def _set_headers(self, request: Request, state: RequestState) -> None:
        headers = request.headers
        headers.pop(b"Cookie", None)
        referer = headers.get(b"Referer")
        if referer and not referer.startswith(f"{state.origin}/".encode()):
            del headers[b"Referer"]
        if own := self.network.trust.headers_for(state.origin):
            if is_sign_out_url(state.url) and any(map(is_secret_header, own)):
                reason = "it looks like a sign-out link, which would end the given session"
                raise Refused(Verdict(Outcome.INSECURE, reason))
            headers.update(own)
