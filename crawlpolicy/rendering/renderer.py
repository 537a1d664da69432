"""Renders a fetched page, starting the browser when the first one comes."""

import asyncio
from collections.abc import Hashable
from typing import TYPE_CHECKING, NamedTuple
from weakref import WeakValueDictionary

from scrapy.crawler import Crawler
from scrapy.http import HtmlResponse, Response

from crawlpolicy.document.urls import without_route
from crawlpolicy.network.extension import Network
from crawlpolicy.network.hosts import INTERRUPTED
from crawlpolicy.network.requests import Refused
from crawlpolicy.network.responses import ResponseInfo
from crawlpolicy.rendering.additions import additions, changes_directives
from crawlpolicy.rendering.errors import BrowserLost, RenderFailed
from crawlpolicy.rendering.loader import Loader
from crawlpolicy.rendering.shells import has_scripts
from crawlpolicy.rendering.snapshot import Snapshot, reread

if TYPE_CHECKING:
    from crawlpolicy.rendering.browser import Browser

_TABS = 8
_LONGEST_URL = 200


class Rendering(NamedTuple):
    """What the crawl goes on with."""

    response: Response
    info: ResponseInfo
    #: Something for the page's row.
    note: str | None = None
    #: The page is plain but may have needed a browser, so no later round may take it on trust.
    is_doubtful: bool = False
    #: Why the browser gave nothing, if it did not.
    failure: str | None = None

    def overrules(self, plain: ResponseInfo) -> bool:
        """Whether a script has redirected the page or added a directive."""
        return not isinstance(self.response, HtmlResponse) or changes_directives(plain, self.info)


class Renderer:
    """Shows every page that it is given to the browser."""

    def __init__(self, crawler: Crawler) -> None:
        self._crawler = crawler
        self._network = Network.of(crawler)
        tabs = crawler.settings.getint("PLAYWRIGHT_MAX_CONTEXTS") or _TABS
        self._tabs = asyncio.Semaphore(tabs)
        # A tab stays open while its requests wait, so no one host may have them all.
        self._tabs_per_host = max(1, tabs // 2)
        self._shares: WeakValueDictionary[Hashable, asyncio.Semaphore] = WeakValueDictionary()
        self._browser: Browser | None = None

    async def render(self, plain: HtmlResponse, info: ResponseInfo, loader: Loader) -> Rendering:
        """Raise Refused if the page must stay queued, and NoBrowser if there is none."""
        if "#" not in loader.page.url:
            return await self._render(plain, info, loader)
        if has_scripts(plain.body):
            rendering = await self._render(plain, info, loader)
            if rendering.is_doubtful or loader.missing or rendering.overrules(info):
                return rendering
            if additions(info, rendering.info):
                return rendering
        document = Snapshot(location=without_route(loader.page.url))
        return Rendering(document.response(plain), info)

    async def _render(self, plain: HtmlResponse, info: ResponseInfo, loader: Loader) -> Rendering:
        stats, page = self._crawler.stats, loader.page
        share = self._shares.setdefault(page.host, asyncio.Semaphore(self._tabs_per_host))
        try:
            async with share, self._tabs:
                try:
                    snapshot = await self._show(plain, loader)
                except BrowserLost:
                    snapshot = await self._show(plain, loader)
        except RenderFailed as failure:
            stats.inc_value("crawlpolicy/render/failed")
            note = f"the plain HTML was used, as rendering failed: {failure}"
            return Rendering(plain, info, note, is_doubtful=True, failure=str(failure))
        stats.inc_value("crawlpolicy/render/pages")
        response = snapshot.response(plain)
        if isinstance(response, HtmlResponse):
            info = reread(info, response, page.url, self._network)
        return Rendering(response, info, _note(snapshot, loader))

    async def close(self) -> None:
        if self._browser:
            await self._browser.close()

    async def _show(self, plain: HtmlResponse, loader: Loader) -> Snapshot:
        from crawlpolicy.rendering.browser import Browser
        from crawlpolicy.rendering.tab import Tab

        if self._network.hosts.closed:
            raise Refused(INTERRUPTED)
        self._browser = self._browser or Browser(self._crawler)
        async with self._browser.context(loader.user_agent) as context:
            return await Tab(self._crawler, plain, loader).show(context)


def _note(snapshot: Snapshot, loader: Loader) -> str:
    note = "rendered"
    if snapshot.cut_at:
        note += f", still growing after {snapshot.cut_at} scrolls"
    if loader.missing:
        url, reason = next(iter(loader.missing.items()))
        more = f" and {len(loader.missing) - 1} more" if len(loader.missing) > 1 else ""
        note += f", without {url[:_LONGEST_URL]} ({reason}){more}"
    return note
