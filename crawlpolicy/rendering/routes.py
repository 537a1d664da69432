"""Answers every request that a tab makes. None is ever let through to the browser's network."""

import asyncio
import logging
import re
from base64 import b64decode
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from html import escape

from playwright.async_api import Error, Frame, Request, Route
from scrapy.http import HtmlResponse

from crawlpolicy.document.urls import host_of, origin_of, resolve, without_route
from crawlpolicy.network.responses import header, media_type_of
from crawlpolicy.network.trust import Trust
from crawlpolicy.rendering.cache import Answer
from crawlpolicy.rendering.loader import Loader, is_same_site
from crawlpolicy.rendering.paging import asks_for_more, looks_like_an_action
from crawlpolicy.rendering.resources import ResourceRequest

logger = logging.getLogger(__name__)

_CODE = ("script", "stylesheet")
_DATA = ("xhr", "fetch")
_OWN_HEADERS = re.compile(
    r"accept-(?:encoding|language)|cache-control|connection|content-length|cookie|host|if-.*|pragma|priority"
    r"|proxy-.*|sec-.*|upgrade-insecure-requests|user-agent|x-(?:http-)?method.*"
)
# Besides framing and cookies, those that make a browser send requests or keep our script out.
_WITHHELD = re.compile(
    r"alt-svc|connection|content-(?:disposition|encoding|length|security-policy.*)|location|nel"
    r"|refresh|report.*|set-cookie.*|speculation-rules|transfer-encoding|access-control-.*"
)
_NO_FORMS = {"content-security-policy": "form-action 'none'"}
# An image that failed would make many pages swap its URL for that of a placeholder.
_BLANK = b64decode("R0lGODlhAQABAIAAAAAAAP///yH5BAEAAAAALAAAAAABAAEAAAIBRAA7")
_MOST_LOADS = 3


@dataclass(slots=True)
class Step:
    """A scroll or a press, while the page reacts to it."""

    #: As in `js/controls.js`, or "scroll".
    kind: str = ""
    #: The control is not known to be harmless, so it may only ask for more of a list.
    is_guarded: bool = False
    #: Where a press tried to send the tab.
    target: str | None = None
    #: Its rules hold for the rest of the render.
    lasts: bool = False


class Routes:
    """The one handler of a tab's requests."""

    def __init__(self, response: HtmlResponse, loader: Loader, trust: Trust, top: Frame) -> None:
        #: Where a script has sent the tab.
        self.redirect: asyncio.Future[str] = asyncio.get_running_loop().create_future()
        #: Rises whenever the page asks for, or gets, something that is new to it.
        self.events = 0
        #: How often the page itself has been served, which a reload adds to.
        self.loads = 0
        self.idle = asyncio.Event()
        self.idle.set()
        self._pending = 0
        self._step = Step()
        self._has_pressed = False
        self._response = response
        self._loader = loader
        self._trust = trust
        self._top = top
        # A frame is a link too.
        is_nofollow = loader.page.info and loader.page.info.directives.nofollow
        self._loaded = (*_CODE, *_DATA) if is_nofollow else (*_CODE, *_DATA, "document")

    @contextmanager
    def stepping(self, kind: str, *, is_guarded: bool) -> Iterator[Step]:
        self._step = step = Step(kind, is_guarded)
        self._has_pressed |= kind != "scroll"
        yield step
        if not step.lasts:
            self._step = Step()

    async def answer(self, route: Route) -> None:
        try:
            await self._answer(route, route.request)
        except Exception:
            logger.debug("A request of %s got no answer", self._loader.page.url, exc_info=True)
            try:
                await route.abort()
            except Exception:
                # The browser is gone. Playwright would wait for this route's answer for ever.
                raise asyncio.CancelledError from None

    async def _answer(self, route: Route, request: Request) -> None:
        url, kind = _web_url(request.url), request.resource_type
        if url is None or self._loader.closed:
            await route.abort("aborted")
        elif request.method not in ("GET", "HEAD") and kind not in _DATA:
            await route.abort()
        elif kind == "image":
            await route.fulfill(body=_BLANK, content_type="image/gif")
        elif not self._is_from_tab(request):
            await route.abort("aborted")
        elif kind == "document" and request.frame == self._top:
            await self._navigate(route, url)
        elif kind in self._loaded and "sec-purpose" not in request.headers:
            await self._relay(route, request, url)
        else:
            await route.abort()

    def _is_from_tab(self, request: Request) -> bool:
        """A pop-up adds nothing to the page. It has no frame yet when it asks for its own."""
        try:
            return request.frame.page == self._top.page
        except Error:
            return False

    async def _navigate(self, route: Route, url: str) -> None:
        own = (_web_url(self._top.url), without_route(self._loader.page.url))
        if self._has_pressed:
            # A control that navigates is a link.
            self._step.target = None if url in own else url
            await route.fulfill(status=204)
            return
        is_page = not self.loads or url in own
        if is_page and self.loads < _MOST_LOADS:
            self.loads += 1
            self.events += 1
            headers = _NO_FORMS | {"content-type": _content_type(self._response)}
            await route.fulfill(body=self._response.body, headers=headers)
            return
        if not (is_page or self.redirect.done() or self._is_refresh(url)):
            self.redirect.set_result(url)
        # This leaves the document as it is.
        await route.fulfill(status=204)

    def _is_refresh(self, url: str) -> bool:
        """A meta refresh is a link, with or without a browser."""
        scan = self._loader.page.info and self._loader.page.info.scan
        refreshes = re.search(rb"""(?i)http-equiv\s*=\s*["']?refresh""", self._response.body)
        return bool(refreshes and scan and url in scan.links)

    async def _relay(self, route: Route, request: Request, url: str) -> None:
        headers = {
            name: value
            for name, value in request.headers.items()
            if not _OWN_HEADERS.fullmatch(name)
        }
        ask = ResourceRequest(url, request.resource_type in _CODE, request.method, headers)
        ask = ask._replace(body=request.post_data_buffer or b"")
        if not self._may_send(request, ask):
            await route.abort()
            return
        is_news = not self._loader.knows(ask)
        self._count(+is_news)
        try:
            if request.resource_type == "document":
                await self._frame(route, await self._loader.load(ask))
            elif (found := await self._loader.follow(ask)) and self._may_read(request, *found):
                await _fulfil(route, found[1], _open_to(headers.get("origin"), found[1]))
            else:
                await route.abort()
        finally:
            self._count(-is_news)

    async def _frame(self, route: Route, answer: Answer | None) -> None:
        if answer is None:
            await route.abort()
        elif answer.location:
            # Playwright would not route a real redirect's target, and a frame needs its origin.
            body = f'<meta http-equiv="refresh" content="0;url={escape(answer.location)}">'
            await route.fulfill(body=body, content_type="text/html")
        else:
            await _fulfil(route, answer, _NO_FORMS)

    def _may_send(self, request: Request, ask: ResourceRequest) -> bool:
        if self._step.is_guarded and not ask.is_code:
            earlier = (each for each, _ in self._loader.answers())
            if not asks_for_more(ask, earlier):
                return False
        if (
            self._step.kind in ("more", "next", "number")
            and not ask.is_code
            and looks_like_an_action(ask)
        ):
            self._loader.lacks(ask.url, "it looks like an action, and not like more of a list")
            self._loader.failures += 1
            return False
        # Another site's script must not act with the user's credentials.
        is_signed = ask.method == "POST" and self._trust.headers_for(origin_of(ask.url))
        return not is_signed or is_same_site(request.frame.url, ask.url)

    def _may_read(self, request: Request, url: str, answer: Answer) -> bool:
        """What the user's headers or a private address gave is not for another site's scripts."""
        reader = request.headers.get("origin") or origin_of(request.url)
        origin, host = origin_of(url), host_of(url)
        guarded = self._trust.headers_for(origin) or self._trust.allows_private(host)
        if request.resource_type in _CODE or origin == reader or not guarded:
            return True
        return answer.headers.get("access-control-allow-origin") in ("*", reader)

    def _count(self, change: int) -> None:
        self.events += abs(change)
        self._pending += change
        (self.idle.clear if self._pending else self.idle.set)()


async def _fulfil(route: Route, answer: Answer, extra: dict[str, str]) -> None:
    headers = {name: each for name, each in answer.headers.items() if not _WITHHELD.fullmatch(name)}
    await route.fulfill(status=answer.status, headers=headers | extra, body=answer.body)


def _open_to(origin: str | None, answer: Answer) -> dict[str, str]:
    """A cached answer's own CORS headers may name the origin of an earlier page."""
    allowed = {
        "access-control-allow-origin": origin or "",
        "access-control-allow-credentials": "true",
        "access-control-expose-headers": answer.headers.get("access-control-expose-headers", ""),
    }
    return allowed if origin else {}


def _content_type(response: HtmlResponse) -> str:
    stated = header(response, b"Content-Type") or ""
    media_type = "application/xhtml+xml" if "xhtml" in media_type_of(stated) else "text/html"
    if response.encoding == "utf-8":
        return f"{media_type}; charset=utf-8"
    # Python's names for the other encodings are not a browser's.
    return f"{media_type};{stated.partition(';')[2]}"


def _web_url(url: str) -> str | None:
    try:
        return resolve(url)
    except ValueError:
        return None
