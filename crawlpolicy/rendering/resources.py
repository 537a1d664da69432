"""Fetches what pages ask for, through the downloader and so under the same policy as a page."""

import asyncio
from collections.abc import Hashable, Mapping
from dataclasses import replace
from time import monotonic
from typing import NamedTuple
from weakref import WeakValueDictionary

from scrapy.crawler import Crawler
from scrapy.http import Response

from crawlpolicy.network.extension import Network
from crawlpolicy.network.requests import Refused, RequestState
from crawlpolicy.network.responses import ResponseInfo, redirect_target
from crawlpolicy.policy.outcomes import Outcome, Verdict
from crawlpolicy.policy.patterns import Patterns
from crawlpolicy.rendering.cache import Answer, Cache, Failures


class ResourceRequest(NamedTuple):
    """What a page's script or tag asks for."""

    url: str
    #: A script or a style sheet, as opposed to data.
    is_code: bool
    method: str = "GET"
    headers: Mapping[str, str] = {}
    body: bytes = b""

    @property
    def key(self) -> Hashable:
        """Code is the same whoever asks, whereas data may depend on a script's own headers."""
        headers = () if self.is_code else self.headers.items()
        own = frozenset(each for each in headers if each[0] != "referer")
        return self.url, self.method, own, self.body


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
        texts = crawler.settings.getlist("CRAWLPOLICY_ALLOW_POST")
        self._posts = Patterns(texts) if texts else None

    def allows_post(self, url: str) -> bool:
        return self._posts is not None and self._posts.check(url).admits

    def cached(self, ask: ResourceRequest) -> Answer | None:
        """Raise Refused if what is remembered of it is that it keeps failing."""
        if reason := self._failures.standing(ask.key, monotonic()):
            raise Refused(Verdict(Outcome.INVALID_URL, f"{reason} for earlier pages"))
        if answer := self._cache.get(ask.key, monotonic()):
            self._crawler.stats.inc_value("crawlpolicy/render/cache_hits")
        return answer

    async def download(self, ask: ResourceRequest, state: RequestState) -> Answer:
        meta: dict[str, object] = {"download_timeout": self._timeout}
        if state.may_post:
            meta |= {"dont_retry": True, "dont_cache": True}
        try:
            response = await state.download(
                self._crawler, meta, method=ask.method, headers=dict(ask.headers), body=ask.body
            )
        except Refused as refusal:
            if state.attempts and refusal.verdict.outcome not in (
                Outcome.PENDING,
                Outcome.HOST_STOPPED,
            ):
                self._failures.add(ask.key, "no usable answer", monotonic())
            raise
        answer = _answer_of(response, state.info)
        if answer.is_passing:
            self._failures.add(ask.key, f"HTTP {answer.status}", monotonic())
        else:
            self._failures.forget(ask.key)
        if not state.may_post and (seconds := answer.lifetime(is_code=ask.is_code)):
            self._cache.put(ask.key, answer, monotonic() + seconds)
        return answer


def _answer_of(response: Response, info: ResponseInfo | None) -> Answer:
    headers = {
        name.decode("latin-1").lower(): b", ".join(values).decode("latin-1")
        for name, values in response.headers.items()
    }
    wishes = replace(info, scan=None) if info else None
    return Answer(response.status, headers, response.body, redirect_target(response), wishes)
