"""Notes what a page holds back from a crawl that has not run its scripts."""

from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.http import HtmlResponse, Response

from crawlpolicy.frontier.task import task_state
from crawlpolicy.middlewares.base import Middleware
from crawlpolicy.network.responses import parsed_page
from crawlpolicy.policy.outcomes import Outcome, Verdict
from crawlpolicy.policy.partial import Partial
from crawlpolicy.rendering.controls import has_load_more
from crawlpolicy.rendering.shells import has_data, is_empty_shell

_STILL_EMPTY = Verdict(Outcome.EXTRACT_FAILED, "it is empty, although its scripts ran")


class ScriptedPagesMiddleware(Middleware):
    """Finds empty shells, and controls that load more and were not pressed."""

    def __init__(self, crawler: Crawler) -> None:
        super().__init__(crawler)
        mode = "always" if crawler.settings["CRAWLPOLICY_RENDER"] == "auto" else "auto"
        reason = f"it is empty until its scripts run; add render={mode}"
        self._needs_browser = Verdict(Outcome.NEEDS_BROWSER, reason)

    def process_response(self, request: Request, response: Response) -> Response:
        state = task_state(request)
        if state is None or response.status != 200 or not isinstance(response, HtmlResponse):
            return response
        page = parsed_page(response, state.url)
        if next(page.tree.iter_elements("script"), None) is None:
            return response
        if is_empty_shell(page):
            state.if_empty = _STILL_EMPTY if state.was_explored else self._needs_browser
            state.is_confirmable = False
            if state.was_explored and not (state.partial or has_data(page.tree)):
                state.mark_partial(Partial.EMPTY)
        elif not state.was_explored and has_load_more(page.tree):
            state.mark_partial(Partial.LOAD_MORE)
        return response
