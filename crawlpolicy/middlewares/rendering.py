"""Pages go on as a browser shows them.

It takes two steps, one on each side of the archive. That keeps what the site sent, but must know
of a `noarchive` that only a script has added.
"""

import asyncio
import logging
from weakref import WeakKeyDictionary

from scrapy import Request, signals
from scrapy.crawler import Crawler
from scrapy.exceptions import NotConfigured
from scrapy.http import HtmlResponse, Response

from crawlpolicy.frontier.task import TaskState, task_state
from crawlpolicy.middlewares.base import Middleware
from crawlpolicy.network.hosts import INTERRUPTED
from crawlpolicy.network.requests import META_KEY, Refused
from crawlpolicy.network.responses import parsed_page
from crawlpolicy.policy.outcomes import Outcome, Verdict
from crawlpolicy.policy.partial import Partial
from crawlpolicy.rendering.auto.renderer import AutomaticRenderer
from crawlpolicy.rendering.auto.signature import ServedPage
from crawlpolicy.rendering.data_urls import data_url
from crawlpolicy.rendering.documents import Documents
from crawlpolicy.rendering.errors import NoBrowser
from crawlpolicy.rendering.installed import HOW_TO_INSTALL
from crawlpolicy.rendering.loader import ABANDONED, Loader, Resource
from crawlpolicy.rendering.renderer import Renderer, Rendering
from crawlpolicy.rendering.resources import Resources
from crawlpolicy.reporting.browser import AWAITED_POST, DATA_URL
from crawlpolicy.store.records import Flag

logger = logging.getLogger(__name__)

_RENDERERS = {"always": Renderer, "auto": AutomaticRenderer}
_ROLES = Flag.CRAWL | Flag.EXTRACTED


class RenderingMiddleware(Middleware):
    """A page's host is free again by now, so the page's own requests can have their turns."""

    def __init__(self, crawler: Crawler) -> None:
        if (renderer := _RENDERERS.get(crawler.settings["CRAWLPOLICY_RENDER"])) is None:
            raise NotConfigured
        super().__init__(crawler)
        self.renderings: WeakKeyDictionary[Request, Rendering] = WeakKeyDictionary()
        self._renderer = renderer(crawler)
        self._resources = Resources(crawler)
        self._documents = Documents(crawler.settings)
        self._closing: asyncio.Task[None] | None = None
        crawler.signals.connect(self._renderer.close, signals.spider_closed)

    async def process_request(self, request: Request) -> Response | None:
        if isinstance(state := request.meta.get(META_KEY), Resource) and state.loader.closed:
            raise Refused(ABANDONED)
        if isinstance(state, TaskState) and not state.task.unrequested:
            return await self._documents.reuse(state)
        return None

    def process_exception(self, request: Request, exception: Exception) -> None:
        if state := task_state(request):
            self._documents.arrived(state, None)

    async def process_response(self, request: Request, response: Response) -> Response:
        state = task_state(request)
        if state is None:
            return response
        state.has_routes = True
        self._documents.arrived(state, response)
        if state.task.flags & _ROLES and _is_page(response) and not _is_unshown(state):
            assert isinstance(response, HtmlResponse)
            await self._render(request, response, state)
            if _links_to_own_route(state, self.renderings[request]):
                self._documents.keep(state, response)
        return response

    async def _render(self, request: Request, response: HtmlResponse, state: TaskState) -> None:
        assert state.info is not None
        agent = (request.headers.get(b"User-Agent") or b"").decode("latin-1")
        loader = Loader(
            self._resources,
            state,
            agent,
            is_start=bool(state.task.flags & Flag.START),
            was_rendered=bool(state.task.was_rendered),
        )
        try:
            rendering = await self._renderer.render(response, state.info, loader)
        except NoBrowser as error:
            self._give_up(error)
            raise Refused(INTERRUPTED) from None
        finally:
            loader.closed = True
        if rendering.failure and not self._may_fall_back(response, state):
            reason = f"rendering failed: {rendering.failure}"
            state.stand_in = Verdict(Outcome.INVALID_URL, reason)
            rendering = rendering._replace(note=None)
        state.info, state.note = rendering.info, rendering.note
        state.was_explored = rendering.note is not None and not rendering.failure
        if state.was_explored and loader.may_do_better:
            loader.partial.add(Partial.NOT_LOADED)
        for cause in sorted(loader.partial, key=list(Partial).index):
            state.mark_partial(cause)
        self._note_sources(loader, response, rendering)
        state.is_half_loaded = loader.may_do_better and _is_empty(response, state)
        # What a browser adds can change while the HTML stays the same.
        is_plain = rendering.response is response and not (rendering.is_doubtful or loader.partial)
        state.is_confirmable = is_plain and "#" not in state.url
        self.renderings[request] = rendering

    def _may_fall_back(self, plain: HtmlResponse, state: TaskState) -> bool:
        """Whether the plain HTML can stand for a page whose render has failed."""
        if state.info and not state.info.judge(self.network.purpose).ok:
            # What the site forbids must go, whatever a browser would have shown.
            return True
        if state.task.was_rendered is not False or "#" in state.url:
            return False
        return not _is_empty(plain, state)

    def _note_sources(self, loader: Loader, plain: HtmlResponse, rendering: Rendering) -> None:
        """The summary names the first URL of each sort that the user could do something with."""
        stats, rendered = self.crawler.stats, rendering.response
        if loader.awaited_post and not stats.get_value(AWAITED_POST):
            stats.set_value(AWAITED_POST, loader.awaited_post)
        is_drawn = rendered is not plain and isinstance(rendered, HtmlResponse)
        if not is_drawn or stats.get_value(DATA_URL):
            return
        if url := data_url(loader.answers(), plain.text, rendered.text):
            stats.set_value(DATA_URL, url)

    def _give_up(self, error: NoBrowser) -> None:
        """Plain pages in place of every rendered one would pass for a finished round."""
        if self._closing is None and not self.network.hosts.closed:
            logger.error("The browser does not start (%s). To get one, %s.", error, HOW_TO_INSTALL)
            closing = self.crawler.engine.close_spider_async(reason="no_browser")
            self._closing = asyncio.create_task(closing)


class RenderedMiddleware(Middleware):
    """Puts the rendered page in the response's place, once that has been archived."""

    def __init__(self, crawler: Crawler) -> None:
        if crawler.settings["CRAWLPOLICY_RENDER"] not in _RENDERERS:
            raise NotConfigured
        super().__init__(crawler)

    def process_response(self, request: Request, response: Response) -> Response:
        first = self.crawler.get_downloader_middleware(RenderingMiddleware)
        if first is None or (rendering := first.renderings.pop(request, None)) is None:
            return response
        return rendering.response


def _is_empty(plain: HtmlResponse, state: TaskState) -> bool:
    return ServedPage.of(parsed_page(plain, state.url)).is_shell()


def _is_page(response: Response) -> bool:
    whole = bool(response.body) and "truncated" not in response.flags
    return isinstance(response, HtmlResponse) and 200 <= response.status < 300 and whole


def _links_to_own_route(state: TaskState, rendering: Rendering) -> bool:
    scan, start = rendering.info.scan, f"{state.url}#"
    return scan is not None and any(link.startswith(start) for link in scan.links)


def _is_unshown(state: TaskState) -> bool:
    """A browser would work round a challenge, and would only leave a page that redirects."""
    return bool(state.stand_in or (state.info and state.info.refresh))
