"""Only GET and HEAD, over TLS, to public addresses, with no cookie and no stray secret."""

from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.http import Response

from crawlpolicy.middlewares.base import Middleware
from crawlpolicy.network.reading import header
from crawlpolicy.network.ticket import Refused, Ticket, ticket_of
from crawlpolicy.policy.addresses import is_private, read_hsts
from crawlpolicy.policy.outcomes import Outcome, Verdict


class SecurityMiddleware(Middleware):
    def __init__(self, crawler: Crawler) -> None:
        super().__init__(crawler)
        self._secure_domains: set[str] = set()

    def process_request(self, request: Request) -> Response | None:
        ticket = ticket_of(request)
        trust = self.network.trust
        if request.method not in ("GET", "HEAD"):
            reason = f"only GET and HEAD are sent, not {request.method}"
            raise Refused(Verdict(Outcome.INSECURE, reason))
        # A name's address is judged by the handler, when it connects.
        ticket.private = trust.allows_private(ticket.host)
        if not ticket.private and is_private(ticket.host):
            reason = f"{ticket.host} is a private address that no seed names"
            raise Refused(Verdict(Outcome.INSECURE, reason))
        if ticket.origin.startswith("http:"):
            ticket.plain_http = trust.allows_http(ticket.url, ticket.plain_http)
            if not ticket.plain_http or self._insists_on_tls(ticket.host):
                # As in a browser, an upgrade is a redirect that no server sees.
                headers = {"Location": "https" + ticket.url.removeprefix("http")}
                return Response(request.url, status=307, headers=headers, flags=["internal"])
        self._set_headers(request, ticket)
        return None

    def process_response(self, request: Request, response: Response) -> Response:
        policy = header(response, b"Strict-Transport-Security")
        if policy is not None and (ticket := ticket_of(request)).origin.startswith("https:"):
            self.network.hosts[ticket.host].hsts, subdomains = read_hsts(policy)
            if subdomains:
                self._secure_domains.add(ticket.host)
        return response

    def _insists_on_tls(self, host: str) -> bool:
        if self.network.hosts[host].hsts:
            return True
        while self._secure_domains and (host := host.partition(".")[2]):
            if host in self._secure_domains:
                return True
        return False

    def _set_headers(self, request: Request, ticket: Ticket) -> None:
        headers = request.headers
        dict.pop(headers, b"Cookie", None)
        referer = dict.get(headers, b"Referer")
        if referer and not referer[-1].startswith(f"{ticket.origin}/".encode()):
            del headers[b"Referer"]
        if own := self.network.trust.headers_for(ticket.origin):
            headers.update(own)
