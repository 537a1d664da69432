"""The one value that crawlpolicy keeps in `Request.meta`."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from datetime import datetime
from enum import Enum, auto
from math import inf
from typing import Any, NamedTuple

from ada_url import normalize_url
from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.exceptions import CannotResolveHostError, DownloadConnectionRefusedError, IgnoreRequest
from scrapy.http import Response

from crawlpolicy.document.urls import host_of, origin_of, resolve
from crawlpolicy.network.outage import Fault
from crawlpolicy.network.responses import ResponseInfo, RobotsTags
from crawlpolicy.policy.outcomes import Outcome, Verdict
from crawlpolicy.policy.responses import Action, Ruling, rule_status

META_KEY = "crawlpolicy"

# RFC 9309 asks for the first 500 KiB of robots.txt.
_POLICY_SIZE = 512 * 1024


class Kind(Enum):
    """What a request is for."""

    PAGE = auto()
    #: robots.txt, wherever it redirects to.
    ROBOTS = auto()
    #: A request made on the way to a page: a browser's script, or another of the site's files.
    RESOURCE = auto()


class BodyLimit(NamedTuple):
    """How much of a body to read, and whether the rest is dropped or makes it too large."""

    size: int
    cut: bool = False


class Refused(IgnoreRequest):
    """The request was not made, or its response is of no use, for the reason in `verdict`."""

    def __init__(self, verdict: Verdict) -> None:
        super().__init__(f"{verdict.outcome}: {verdict.reason}")
        self.verdict = verdict


class Unreachable(Refused):
    """No connection could be made."""


@dataclass(slots=True, weakref_slot=True, eq=False)
class RequestState:
    """What is known of one URL's request. It outlasts retries, but not redirects."""

    url: str
    kind: Kind = Kind.PAGE
    #: It serves a page whose plain HTTP the user opted into.
    plain_http: bool = False
    #: It is a script's POST to a URL that `allow_post` names. It is sent once at most.
    may_post: bool = field(default=False, kw_only=True)
    #: It may connect to a private address.
    private: bool = False
    #: It failed before, or URLs like it always do, so a failure says nothing of its host.
    last_chance: bool = False
    #: No scheduler would keep it for the next run, so it still has its turn in a shutdown.
    despite_shutdown: bool = False
    #: The frontier has made it, and will release the room that its body takes in the `BodyBudget`.
    is_scheduled: bool = False
    #: Since when it has been waiting for its site's rules, or to pass a redirect on.
    blocked_since: float = inf
    #: The requests that were sent, and those among them that count against RETRY_TIMES.
    attempts: int = 0
    tries: int = 0
    #: When the attempt under way was let through to its host.
    sent_at: float | None = None
    status: int | None = None
    #: Why the last attempt's response or error is no use, if it is not.
    failure: Verdict | None = None
    #: The kind of that failure, if it was the network's.
    fault: Fault | None = None
    #: What the last answer was in place of the page: a challenge, a sign-in form or a soft 404.
    stand_in: Verdict | None = None
    #: What the page said when it was last downloaded, which a 304 confirms.
    remembered: RobotsTags | None = None
    info: ResponseInfo | None = None
    #: Its URL with a session id, each time that the site has redirected it so.
    session_urls: tuple[str, ...] = ()
    #: When the site gave the answer that has now come from Scrapy's HTTP cache.
    cached_at: datetime | None = None
    host: str = field(init=False)
    origin: str = field(init=False)

    def __post_init__(self) -> None:
        self.host = host_of(self.url).rstrip(".")
        self.origin = origin_of(self.url)

    @property
    def sent_url(self) -> str:
        return self.session_urls[-1] if self.session_urls else self.url

    def rule(self, status: int, *, wait_on_503: bool) -> Ruling:
        """What the last answer asks of the crawler."""
        if self.stand_in:
            return Ruling(Action.SKIP, self.stand_in)
        return rule_status(status, wait_on_503)

    @contextmanager
    def blocked(self, now: float) -> Iterator[None]:
        self.blocked_since = now
        try:
            yield
        finally:
            self.blocked_since = inf

    def gives_way(self, wait: float) -> bool:
        """Whether its URL should go back to the queue, rather than *wait* for its host."""
        return False

    def body_limit(self, status: int, headers: Mapping[str, str], usual: int) -> BodyLimit:
        return BodyLimit(_POLICY_SIZE, cut=True) if self.kind is Kind.ROBOTS else BodyLimit(usual)

    def request(self, meta: dict[str, Any] | None = None, **arguments: Any) -> Request:
        own = {META_KEY: self, "verbatim_url": True, "allow_offsite": True, "dont_redirect": True}
        return Request(self.url, meta=(meta or {}) | own, dont_filter=True, **arguments)

    async def download(self, crawler: Crawler, meta: dict[str, Any], **arguments: Any) -> Response:
        """Fetch the URL past the scheduler. Raise `Refused` if there is no answer to go on."""
        try:
            response = await crawler.engine.download_async(self.request(meta, **arguments))
        except Exception as error:
            if self.failure is None or isinstance(error, IgnoreRequest):
                raise
            if isinstance(error, CannotResolveHostError | DownloadConnectionRefusedError):
                raise Unreachable(self.failure) from None
            raise Refused(self.failure) from None
        if self.failure and self.failure.outcome is Outcome.HOST_STOPPED:
            raise Refused(self.failure)
        return response


def state_of(request: Request) -> RequestState:
    """The request's state. Another spider's request gets one here, as does each redirect."""
    state: RequestState | None = request.meta.get(META_KEY)
    if state is not None and state.sent_url == request.url:
        return state
    try:
        url = resolve(request.url)
    except ValueError as error:
        raise Refused(Verdict(Outcome.INVALID_URL, str(error))) from None
    if url is None:
        scheme = normalize_url(request.url).partition(":")[0]
        raise Refused(Verdict(Outcome.INVALID_URL, f"only http(s) is fetched, not {scheme}:"))
    if state is None or state.url != url:
        state = request.meta[META_KEY] = RequestState(url)
    return state
