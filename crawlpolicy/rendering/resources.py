"""Fetches what pages ask for, through the downloader and so under the same policy as a page."""

import asyncio
from collections.abc import Hashable, Mapping
from time import monotonic
from typing import NamedTuple
from weakref import WeakValueDictionary

from scrapy.crawler import Crawler
from scrapy.http import Response

from crawlpolicy.network.extension import Network
from crawlpolicy.network.requests import Refused, RequestState
from crawlpolicy.network.responses import redirect_target
from crawlpolicy.policy.outcomes import Outcome, Verdict
from crawlpolicy.rendering.cache import Answer, Cache, Failures


class ResourceRequest(NamedTuple):
    url: str
    #: A script or a style sheet, as opposed to data.
    is_code: bool
    method: str = "GET"
    headers: Mapping[str, str] = {}

    @property
    def key(self) -> Hashable:
        """Code is the same whoever asks, whereas data may depend on a script's own headers."""
        headers = () if self.is_code else self.headers.items()
        return self.url, self.method, frozenset(each for each in headers if each[0] != "referer")


class Resources:
    """What the pages of a run share."""

    def __init__(self, crawler: Crawler) -> None:
        self.hosts = Network.of(crawler).hosts
        #: Pages that want the same at once take turns, so that all but the first find it cached.
        self.locks: WeakValueDictionary[Hashable, asyncio.Lock] = WeakValueDictionary()
        self._crawler = crawler
        self._timeout = crawler.settings.getfloat("CRAWLPOLICY_RENDER_TIMEOUT")
        self._cache: Cache[Answer] = Cache(crawler.settings.getint("CRAWLPOLICY_RENDER_CACHE_SIZE"))
        self._failures = Failures()

    def cached(self, ask: ResourceRequest) -> Answer | None:
        """Raise Refused if what is remembered of it is that it keeps failing."""
        if reason := self._failures.standing(ask.key, monotonic()):
            raise Refused(Verdict(Outcome.INVALID_URL, f"{reason} for earlier pages"))
        if answer := self._cache.get(ask.key, monotonic()):
            self._crawler.stats.inc_value("crawlpolicy/render/cache_hits")
        return answer

    async def download(self, ask: ResourceRequest, state: RequestState) -> Answer:
        meta, headers = {"download_timeout": self._timeout}, dict(ask.headers)
        try:
            response = await state.download(self._crawler, meta, method=ask.method, headers=headers)
        except Refused as refusal:
            if state.attempts and refusal.verdict.outcome not in (
                Outcome.PENDING,
                Outcome.HOST_STOPPED,
            ):
                self._failures.add(ask.key, "no usable answer", monotonic())
            raise
        answer = _answer_of(response)
        if answer.is_passing:
            self._failures.add(ask.key, f"HTTP {answer.status}", monotonic())
        else:
            self._failures.forget(ask.key)
        if seconds := answer.lifetime(is_code=ask.is_code):
            self._cache.put(ask.key, answer, monotonic() + seconds)
        return answer


def _answer_of(response: Response) -> Answer:
    headers = {
        name.decode("latin-1").lower(): b", ".join(values).decode("latin-1")
        for name, values in response.headers.items()
    }
    return Answer(response.status, headers, response.body, redirect_target(response))
