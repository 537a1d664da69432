"""The documents that have routes, kept so that each is fetched once for all of them."""

import asyncio
from time import monotonic

from scrapy.http import Response
from scrapy.settings import BaseSettings

from crawlpolicy.document.urls import without_route
from crawlpolicy.network.requests import RequestState
from crawlpolicy.rendering.cache import LIFETIME, Cache

#: Marks a response that was not sent for this request.
REUSED = "reused"

_LASTING_ERRORS = (404, 410)


class Documents:
    """Answers a request for a route with the response that its document got."""

    def __init__(self, settings: BaseSettings) -> None:
        self._cache: Cache[Response] = Cache(settings.getint("CRAWLPOLICY_RENDER_CACHE_SIZE"))
        self._timeout = settings.getfloat("DOWNLOAD_TIMEOUT")
        #: The page that is fetching each document, and what others wait on meanwhile.
        self._fetching: dict[str, tuple[RequestState, asyncio.Future[None]]] = {}
        self._awaited: set[str] = set()

    async def reuse(self, page: RequestState) -> Response | None:
        """None if the page must be fetched. Call `arrived` when that has ended."""
        url = without_route(page.url)
        if url in self._fetching and self._fetching[url][0] is not page:
            self._awaited.add(url)
            # Another middleware may take that request away, and then no end is reported.
            await asyncio.wait([self._fetching[url][1]], timeout=self._timeout)
        if kept := self._cache.get(url, monotonic()):
            return kept.replace(url=page.url, flags=[*kept.flags, REUSED])
        self._fetching.setdefault(url, (page, asyncio.get_running_loop().create_future()))
        return None

    def arrived(self, page: RequestState, response: Response | None) -> None:
        url = without_route(page.url)
        if response is not None and (url != page.url or url in self._awaited):
            self.keep(page, response)
        self._awaited.discard(url)
        if url in self._fetching:
            self._fetching.pop(url)[1].set_result(None)

    def keep(self, page: RequestState, response: Response) -> None:
        status = response.status
        is_final = (status < 400 and status != 304) or status in _LASTING_ERRORS
        is_whole = {REUSED, "internal", "truncated"}.isdisjoint(response.flags)
        if is_final and is_whole and not page.stand_in:
            copy = response.replace(request=None)
            self._cache.put(without_route(page.url), copy, monotonic() + LIFETIME)
