"""Reads each response's directives and opt-outs, for all that comes after to obey."""

import asyncio
from collections.abc import Awaitable
from weakref import ref

from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.http import HtmlResponse, Response

from crawlpolicy.document.encoding import decode, encoding_of
from crawlpolicy.document.formats import is_markdown
from crawlpolicy.document.scan import Scan, scan, scan_markdown
from crawlpolicy.middlewares.base import Middleware
from crawlpolicy.network.requests import Kind, state_of
from crawlpolicy.network.responses import (
    ResponseInfo,
    RobotsTags,
    header,
    media_type_of,
    parsed_page,
    refresh_target,
    with_encoding,
)

_LONG_TO_SCAN = 2**20
# A tree takes up to twenty times the size of its page.
_MOST_AT_ONCE = 2 * 2**20


class DirectivesMiddleware(Middleware):
    """Scans each HTML or Markdown body once, for its directives and its links alike."""

    def __init__(self, crawler: Crawler) -> None:
        super().__init__(crawler)
        # One at a time, since a long page's tree takes many times its size.
        self._aside, self._turn = asyncio.Lock(), asyncio.Lock()
        self._renders = crawler.settings["CRAWLPOLICY_RENDER"] in ("auto", "always")

    def process_response(
        self, request: Request, response: Response
    ) -> Response | Awaitable[Response]:
        state = state_of(request)
        response = with_encoding(response, state.url)
        media_type = media_type_of(header(response, b"Content-Type"))
        has_links = isinstance(response, HtmlResponse) or (
            state.kind is Kind.PAGE and is_markdown(media_type, state.url)
        )
        if not (has_links and response.body) or state.kind is Kind.ROBOTS:
            return self._read(request, response, None)
        if len(response.body) > _LONG_TO_SCAN:
            return self._read_aside(request, response)
        if len(response.body) * len(self.crawler.engine.downloader.active) > _MOST_AT_ONCE:
            return self._read_in_turn(request, response)
        return self._read_page(request, response)

    async def _read_in_turn(self, request: Request, response: Response) -> Response:
        """Of many pages that arrive together, the first are done with before the last begin."""
        async with self._turn:
            await asyncio.sleep(0)
            return self._read_page(request, response)

    async def _read_aside(self, request: Request, response: Response) -> Response:
        """In a thread, so that other hosts go on meanwhile."""
        async with self._aside:
            return await asyncio.to_thread(self._read_page, request, response)

    def _read_page(self, request: Request, response: Response) -> Response:
        return self._read(request, response, self._scan(response, state_of(request).url))

    def _scan(self, response: Response, url: str) -> Scan:
        obeys = self.network.obeys_directives
        if isinstance(response, HtmlResponse):
            return scan(parsed_page(response, url), obeys_nofollow=obeys, routes=self._renders)
        encoding = encoding_of(header(response, b"Content-Type"), response.body, url)
        return scan_markdown(decode(response.body, encoding), url, obeys_nofollow=obeys)

    def _read(self, request: Request, response: Response, page: Scan | None) -> Response:
        state, bot = state_of(request), self.network.bot
        said = RobotsTags.of(response, page, bot)
        if not self.network.obeys_directives:
            said = said.without_directives()
        if response.status == 304 and (before := state.remembered):
            # As in an HTTP cache, a 304's headers replace the stored ones of the same name.
            said = RobotsTags(before.meta, before.headers | said.headers)
        directives = said.directives(bot)
        if directives.nofollow and response.status == 200:
            # To Scrapy a meta refresh is a redirect, but it is one of the page's links.
            request.meta["dont_redirect"] = True
        site = self.network.origins.get(state.origin)
        usage = said.usage(
            robots=site.robots.usage(state.url) if site else {},
            tdmrep=site.load_tdmrep().reserved(state.url) if site and site.load_tdmrep else None,
            noai=directives.noai,
        )
        refresh = refresh_target(response, page, state.url)
        state.info = ResponseInfo(
            scan=page,
            tags=said,
            directives=directives,
            usage=usage,
            refresh=refresh,
            source=ref(response),
            scanner=self._scan,
        )
        return response
