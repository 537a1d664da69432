"""What one page loads, and what it has to do without."""

import asyncio
from collections import Counter
from collections.abc import Hashable
from dataclasses import dataclass, field

from scrapy.exceptions import IgnoreRequest

from crawlpolicy.document.urls import host_of, origin_of
from crawlpolicy.network.requests import Kind, Refused, RequestState
from crawlpolicy.policy.outcomes import Outcome, Verdict
from crawlpolicy.policy.partial import Partial
from crawlpolicy.policy.posts import is_query, is_tracking, why_not_sent
from crawlpolicy.policy.scope import registrable_domain
from crawlpolicy.rendering.cache import Answer
from crawlpolicy.rendering.resources import ResourceRequest, Resources

ABANDONED = Verdict(Outcome.NOT_MATCHED, "its page no longer needs it")

_PASSING = (Outcome.HOST_STOPPED, Outcome.INVALID_URL)
_MOST_REDIRECTS = 10
# Waits for pace are off a render's clock, so these are what ends a page that never stops asking.
_MOST_REQUESTS = 500
_MOST_FOR_ONE_PATH = 100


@dataclass(slots=True, eq=False)
class Resource(RequestState):
    """Marks a request as made for a page in the browser."""

    loader: "Loader" = field(kw_only=True)


class Loader:
    """The requests of one page."""

    def __init__(
        self,
        resources: Resources,
        page: RequestState,
        user_agent: str,
        *,
        is_start: bool,
        was_rendered: bool,
    ) -> None:
        self.page = page
        self.user_agent = user_agent
        #: The crawl began at this page.
        self.is_start = is_start
        #: The job holds the page as a browser showed it in an earlier round.
        self.was_rendered = was_rendered
        #: The page is done with, so nothing more is sent for it.
        self.closed = False
        #: Why the page must go back into the queue, if it must.
        self.interruption: Verdict | None = None
        #: Why each resource that the page had to do without is missing.
        self.missing: dict[str, str] = {}
        #: One of them, on the page's own host, failed for a reason that may pass.
        self.may_do_better = False
        #: It has loaded more than code.
        self.has_data = False
        #: How many of its requests for data have failed, or were forbidden by the site.
        self.failures = 0
        #: Why the page may have more than was read.
        self.partial: set[Partial] = set()
        #: The URL of a POST that it waited for, and that `allow_post` could let through.
        self.awaited_post: str | None = None
        self._shared = resources
        self._answers: dict[Hashable, Answer] = {}
        self._asked: dict[Hashable, ResourceRequest] = {}
        self._refused_posts: dict[str, bytes] = {}
        self._paths: Counter[str] = Counter()
        self._pending = 0
        self._states: set[RequestState] = set()
        self._gates: dict[str, asyncio.Semaphore] = {}

    @property
    def is_waiting(self) -> bool:
        """Whether nothing but the pace of hosts holds the page up."""
        return self._pending > 0 and all(each.sent_at is None for each in self._states)

    def check(self) -> None:
        """Raise Refused if the page cannot be finished in this run."""
        if self.interruption:
            raise Refused(self.interruption)

    def answers(self) -> list[tuple[ResourceRequest, Answer]]:
        return [(self._asked[key], answer) for key, answer in self._answers.items()]

    def renew(self) -> None:
        """A page that has shown something new may make as many requests again."""
        self._paths.clear()

    def note_awaited(self, urls: list[str]) -> None:
        """Find a refused POST that was for content. The page's scripts read those to *urls*."""
        for url, body in self._refused_posts.items():
            is_read = url in urls and is_same_site(url, self.page.url)
            if is_query(url, body) or (is_read and not is_tracking(url, body)):
                self.partial.add(Partial.POST)
                self.awaited_post = self.awaited_post or _bare(url)

    def knows(self, ask: ResourceRequest) -> bool:
        """Whether the page can learn nothing new by asking this."""
        return ask.key in self._answers or _bare(ask.url) in self.missing

    async def follow(self, ask: ResourceRequest) -> tuple[str, Answer] | None:
        """The URL and the answer at the end of the redirects, or None if there is none to have."""
        for _ in range(_MOST_REDIRECTS + 1):
            if (answer := await self.load(ask)) is None:
                return None
            if answer.location is None:
                return ask.url, answer
            headers = dict(ask.headers)
            if origin_of(answer.location) != origin_of(ask.url):
                headers.pop("authorization", None)
            if ask.method == "POST" and answer.status not in (307, 308):
                headers.pop("content-type", None)
                ask = ask._replace(method="GET", body=b"")
            ask = ask._replace(url=answer.location, headers=headers)
        self.lacks(ask.url, f"more than {_MOST_REDIRECTS} redirects")
        return None

    async def load(self, ask: ResourceRequest) -> Answer | None:
        """One hop. A page that asks for the same again gets the same again."""
        if reason := self._why_not_sent(ask):
            self.lacks(ask.url, reason)
            return None
        self._pending += 1
        try:
            async with self._shared.locks.setdefault(ask.key, asyncio.Lock()):
                # A POST that got no answer may have arrived all the same.
                is_done = ask.key in (self._asked if ask.method == "POST" else self._answers)
                self._asked[ask.key] = ask
                if not is_done:
                    self._answers[ask.key] = await self._fetch(ask)
        except Refused as refusal:
            self._refused(ask.url, refusal.verdict)
        except (IgnoreRequest, ValueError) as error:
            self.lacks(ask.url, str(error) or "a downloader middleware ignored it")
        finally:
            self._pending -= 1
        answer = self._answers.get(ask.key)
        # Many lists end with a 404.
        if answer is None or (answer.status >= 400 and answer.status not in (404, 410)):
            self.failures += not (ask.is_code or is_tracking(ask.url, ask.body))
        return answer

    def lacks(self, url: str, reason: str) -> None:
        self.missing.setdefault(_bare(url), reason)

    def _why_not_sent(self, ask: ResourceRequest) -> str | None:
        if ask.method not in ("GET", "HEAD", "POST"):
            return f"a {ask.method} is never sent"
        if reason := why_not_sent(ask.method, ask.url, ask.body):
            return reason
        if ask.method == "POST" and not self._shared.allows_post(ask.url):
            self._refused_posts[ask.url] = ask.body
            return "a POST is sent only if allow_post names its URL"
        return None

    async def _fetch(self, ask: ResourceRequest) -> Answer:
        if (answer := self._shared.cached(ask)) is None:
            answer = await self._download(ask)
        self.has_data |= not ask.is_code and answer.status == 200
        if answer.status >= 400:
            self.lacks(ask.url, f"HTTP {answer.status}")
            self.may_do_better |= answer.is_passing and self._is_own(ask.url)
        return answer

    async def _download(self, ask: ResourceRequest) -> Answer:
        path = _bare(ask.url)
        if self._paths[path] >= _MOST_FOR_ONE_PATH or self._paths.total() >= _MOST_REQUESTS:
            raise IgnoreRequest("the page makes too many requests")
        self._paths[path] += 1
        state = Resource(ask.url, Kind.RESOURCE, plain_http=self.page.plain_http, loader=self)
        state.may_post = ask.method == "POST"
        # A request cannot be called back from its host's gate, so no more go there than it admits.
        capacity = self._shared.hosts[state.host].capacity
        async with self._gates.setdefault(state.host, asyncio.Semaphore(capacity)):
            self._states.add(state)
            try:
                return await self._shared.download(ask, state)
            finally:
                self._states.discard(state)

    def _refused(self, url: str, verdict: Verdict) -> None:
        # A page that has stopped its host in run after run does without the resource at last.
        stops_page = self._is_own(url) and not self.page.last_chance
        if verdict.outcome is Outcome.PENDING or (
            verdict.outcome is Outcome.HOST_STOPPED and stops_page
        ):
            self.interruption = self.interruption or verdict
        self.lacks(url, verdict.reason)
        self.may_do_better |= verdict.outcome in _PASSING and self._is_own(url)

    def _is_own(self, url: str) -> bool:
        return host_of(url).rstrip(".") == self.page.host


def is_same_site(url: str, other: str) -> bool:
    return registrable_domain(host_of(url)) == registrable_domain(host_of(other))


def _bare(url: str) -> str:
    return url.partition("?")[0]
