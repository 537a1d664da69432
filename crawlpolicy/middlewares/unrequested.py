"""Spares a site the request for a page that the ledger has no need to see."""

from scrapy import Request
from scrapy.http import Response

from crawlpolicy.frontier.task import task_state


class UnrequestedMiddleware:
    """Answers for the site, once robots.txt has allowed the URL."""

    def process_request(self, request: Request) -> Response | None:
        state = task_state(request)
        if state is None or not state.task.unrequested:
            return None
        state.note = f"{state.task.unrequested}, so it was not requested"
        return Response(request.url, status=304 if state.task.cached else 200, flags=["internal"])
