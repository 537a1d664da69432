"""Shows one page to the browser, and reads it back when it has settled."""

import asyncio
from functools import cache
from importlib.resources import files
from time import monotonic
from typing import Any
from urllib.parse import unquote

from playwright.async_api import BrowserContext, Page
from scrapy.crawler import Crawler
from scrapy.http import HtmlResponse

from crawlpolicy.document.urls import with_route
from crawlpolicy.network.extension import Network
from crawlpolicy.network.hosts import INTERRUPTED
from crawlpolicy.network.requests import Refused
from crawlpolicy.rendering.errors import RenderFailed
from crawlpolicy.rendering.loader import Loader
from crawlpolicy.rendering.routes import Routes
from crawlpolicy.rendering.snapshot import Snapshot

_TICK = 0.1
#: Scrolling ends at this share of the time allowed, so that a long list is cut and not lost.
_SCROLLING_TIME = 0.6
#: For how many milliseconds a page may keep changing with no traffic, at first and after that.
_SETTLE_MS, _SHORT_SETTLE_MS = 4000, 300
#: A DOM is wordier than its source, but it must not exhaust the crawler's memory.
_MOST_GROWTH = 3


@cache
def _script() -> str:
    return files(__package__).joinpath("js/waiting.js").read_text(encoding="utf-8")


class Tab:
    def __init__(self, crawler: Crawler, response: HtmlResponse, loader: Loader) -> None:
        settings = crawler.settings
        self._timeout = settings.getfloat("CRAWLPOLICY_RENDER_TIMEOUT")
        self._scrolls = settings.getint("CRAWLPOLICY_RENDER_SCROLLS")
        self._longest = _MOST_GROWTH * (settings.getint("DOWNLOAD_MAXSIZE") or 2**27)
        self._network = Network.of(crawler)
        self._response = response
        self._loader = loader
        self._spent = 0.0
        self._settle_ms = _SETTLE_MS
        self._routes: Routes | None = None

    async def show(self, context: BrowserContext) -> Snapshot:
        """Watch the work from outside, since a page that hangs answers no call at all."""
        work = asyncio.create_task(self._work(context))
        try:
            while not work.done():
                since, was_waiting = monotonic(), self._loader.is_waiting
                await asyncio.wait([work], timeout=_TICK)
                if not (was_waiting and self._loader.is_waiting):
                    self._spent += monotonic() - since
                self._loader.check()
                if self._routes and self._routes.redirect.done():
                    return Snapshot(location=self._routes.redirect.result())
                if self._network.hosts.closed and not work.done():
                    raise Refused(INTERRUPTED)
                if self._spent > self._timeout and not work.done():
                    raise RenderFailed(f"the page did not settle within {self._timeout:g} s")
            return work.result()
        finally:
            work.cancel()
            await asyncio.gather(work, return_exceptions=True)

    async def _work(self, context: BrowserContext) -> Snapshot:
        try:
            await context.add_init_script(_script())
            page = await context.new_page()
            routes = Routes(self._response, self._loader, self._network.trust, page.main_frame)
            self._routes = routes
            await context.route("**", routes.answer)
            await page.goto(self._loader.page.url, wait_until="commit", timeout=0)
            return await self._read(page, routes)
        except RenderFailed:
            raise
        except Exception as error:
            cause = str(error).partition("\n")[0].partition(": ")[2] or type(error).__name__
            raise RenderFailed(f"the browser reported: {cause[:200].strip()}") from None

    async def _read(self, page: Page, routes: Routes) -> Snapshot:
        size = await self._settle(page, routes)
        if route := _other_route(self._loader.page.url, page.url):
            return Snapshot(location=route)
        scrolls, growing = 0, self._scrolls > 0
        while growing and scrolls < self._scrolls and self._spent < _SCROLLING_TIME * self._timeout:
            await _call(page, routes, "scroll")
            before, size = size, await self._settle(page, routes)
            scrolls, growing = scrolls + 1, size > before
        markup = await _call(page, routes, "markup", self._longest)
        if not isinstance(markup, str) or len(markup) > self._longest:
            raise RenderFailed("the rendered page is too large")
        return Snapshot(markup=markup, cut_at=scrolls if growing else 0)

    async def _settle(self, page: Page, routes: Routes) -> int:
        """Wait until the page neither loads nor grows, and return its size."""
        while True:
            await routes.idle.wait()
            events = routes.events
            settled, size = await _call(page, routes, "settle", self._settle_ms)
            if events == routes.events:
                self._settle_ms = self._settle_ms if settled else _SHORT_SETTLE_MS
                return int(size)


def _other_route(asked: str, shown: str) -> str | None:
    """Where a router has sent a route. Its query is only the state of its view.

    A URL with no route is the page of whichever the router opens with.
    """
    document, _, fragment = shown.partition("#")
    if not (asked.startswith(f"{document}#") and fragment.startswith(("/", "!"))):
        return None
    paths = (each.partition("#")[2].partition("?")[0] for each in (asked, shown))
    if len({with_route(document, unquote(path)) for path in paths}) == 1:
        return None
    return with_route(document, fragment)


async def _call(page: Page, routes: Routes, name: str, argument: int = 0) -> Any:
    """Call a function of page.js, again if the page reloads itself meanwhile."""
    failures = 0
    while True:
        try:
            return await page.evaluate(f"crawlpolicy.{name}({argument})")
        except Exception:
            if (failures := failures + 1) >= routes.loads:
                raise
