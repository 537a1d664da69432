"""Reads the pages of a site that insists on a session id in every URL."""

from contextlib import suppress

from scrapy import Request
from scrapy.http import Response

from crawlpolicy.document.urls import without_route, without_session
from crawlpolicy.frontier.task import TaskState, task_state
from crawlpolicy.network.responses import redirect_target

# ASP.NET takes two: one to test for cookies, and one to hand out the id.
_MOST_REDIRECTS = 3


class SessionIdMiddleware:
    """Follows a redirect that only adds a session id. The page keeps the URL without it."""

    def process_response(self, request: Request, response: Response) -> Request | Response:
        state = task_state(request)
        if state is None or len(state.session_urls) >= _MOST_REDIRECTS:
            return response
        target = _target(state, response)
        if target is None or target in (state.url, *state.session_urls):
            return response
        if without_session(target) != without_session(without_route(state.url)):
            return response
        state.session_urls += (target,)
        state.tries = 0
        return request.replace(url=target)


def _target(state: TaskState, response: Response) -> str | None:
    if response.status == 200 and state.info and not state.info.directives.nofollow:
        return state.info.refresh
    with suppress(ValueError):
        return redirect_target(response)
    return None
