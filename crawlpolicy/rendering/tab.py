"""Shows one page to the browser, and reads it back when it has settled."""

import asyncio
from functools import cache
from importlib.resources import files
from time import monotonic
from urllib.parse import unquote

from playwright.async_api import BrowserContext, ElementHandle, Error, Frame, Page
from scrapy.crawler import Crawler
from scrapy.http import HtmlResponse

from crawlpolicy.document.urls import with_route, without_route
from crawlpolicy.network.extension import Network
from crawlpolicy.network.hosts import INTERRUPTED
from crawlpolicy.network.requests import Refused
from crawlpolicy.network.responses import parsed_page
from crawlpolicy.policy.usage import STRICTNESS
from crawlpolicy.rendering.errors import RenderFailed
from crawlpolicy.rendering.explorer import Explorer, Stopwatch
from crawlpolicy.rendering.loader import Loader, is_same_site
from crawlpolicy.rendering.routes import Routes
from crawlpolicy.rendering.shells import is_empty_shell
from crawlpolicy.rendering.snapshot import Snapshot, reread

_TICK = 0.1
#: The files of `js/`, each after those that it needs. They run before the page's own scripts.
_SCRIPTS = "dom waiting posts snapshot records merge restore scrolling controls reading"
#: A DOM is wordier than its source, but it must not exhaust the crawler's memory.
_MOST_GROWTH = 3


@cache
def _script() -> str:
    folder = files(__package__) / "js"
    parts = ((folder / f"{name}.js").read_text(encoding="utf-8") for name in _SCRIPTS.split())
    return "(() => {{\n{}}})();".format("\n".join(parts))


class Tab:
    """One page's stay in the browser."""

    def __init__(self, crawler: Crawler, response: HtmlResponse, loader: Loader) -> None:
        self._settings = settings = crawler.settings
        self._timeout = settings.getfloat("CRAWLPOLICY_RENDER_TIMEOUT")
        self._longest = _MOST_GROWTH * (settings.getint("DOWNLOAD_MAXSIZE") or 2**27)
        self._network = Network.of(crawler)
        self._response = response
        self._loader = loader
        self._watch = Stopwatch()
        self._routes: Routes | None = None

    async def show(self, context: BrowserContext) -> Snapshot:
        """Watch the work from outside, since a page that hangs answers no call at all."""
        work = asyncio.create_task(self._work(context))
        try:
            while not work.done():
                since, was_waiting = monotonic(), self._loader.is_waiting
                await asyncio.wait([work], timeout=_TICK)
                if not (was_waiting and self._loader.is_waiting):
                    self._watch.spent += monotonic() - since
                self._loader.check()
                if self._routes and self._routes.redirect.done():
                    return Snapshot(location=self._routes.redirect.result())
                if self._network.hosts.closed and not work.done():
                    raise Refused(INTERRUPTED)
                if self._watch.spent > self._timeout and not work.done():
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
        explorer = self._explorer(page.main_frame, routes)
        await explorer.settle()
        if route := _other_route(self._loader.page.url, page.url):
            return Snapshot(location=route)
        await explorer.explore()
        frames = [await self._read_frame(each, explorer, routes) for each in page.frames[1:]]
        # An application's folded menu may be the only way to its pages. Once is enough for that.
        served = parsed_page(self._response, self._loader.page.url)
        if self._loader.is_start and is_empty_shell(served):
            await explorer.open_menus()
        plain = self._response.text
        markup = await explorer.call("markup", plain, [*filter(None, frames)], self._longest)
        if not isinstance(markup, str) or len(markup) > self._longest:
            raise RenderFailed("the rendered page is too large")
        return Snapshot(markup=markup, cut_at=explorer.cut_at)

    async def _read_frame(
        self, frame: Frame, top: Explorer, routes: Routes
    ) -> list[ElementHandle | str] | None:
        """The element and the markup of a frame that holds the page's content."""
        is_own = frame.url.startswith("http") and is_same_site(frame.url, self._loader.page.url)
        if not is_own or frame.parent_frame != frame.page.main_frame:
            return None
        explorer = self._explorer(frame, routes)
        try:
            element = await frame.frame_element()
            await explorer.settle()
            if not await top.call("holdsContent", element, await explorer.call("textLength")):
                return None
            await explorer.explore()
            markup = await explorer.call("fragment")
            return [element, markup] if self._may_join(frame.url, await frame.content()) else None
        except Error:
            if frame.is_detached():
                return None
            raise

    def _may_join(self, url: str, markup: str) -> bool:
        """A frame that asks for more restraint than its page stays a page of its own."""
        page, answers = self._loader.page.info, self._loader.answers()
        # A frame's router may have changed its query since.
        path = without_route(url).partition("?")[0]
        served = [each for ask, each in answers if ask.url.partition("?")[0] == path]
        if page is None or not served or served[0].info is None or served[0].status != 200:
            return False
        response = HtmlResponse(url, body=markup.encode(errors="replace"), encoding="utf-8")
        frame = reread(served[0].info, response, url, self._network)
        is_reserved = any(
            STRICTNESS[said] > STRICTNESS[page.usage.get(name, True)]
            for name, said in frame.usage.items()
        )
        return page.directives.stricter(frame.directives) == page.directives and not is_reserved

    def _explorer(self, frame: Frame, routes: Routes) -> Explorer:
        return Explorer(frame, routes, self._loader, self._watch, self._settings)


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
