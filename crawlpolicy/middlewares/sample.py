"""Spares a site a second request for a page that was read as part of a sample."""

from typing import Self

from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.exceptions import NotConfigured
from scrapy.http import Response

from crawlpolicy.frontier.fetcher import OFF_QUEUE
from crawlpolicy.frontier.task import task_state

_MOST_BYTES = 48 * 2**20
_LASTING_ERRORS = (404, 410)


class SampleMiddleware:
    """Keeps the sample's responses as they came, and gives each to the crawl once."""

    def __init__(self) -> None:
        self._responses: dict[str, Response] = {}
        self._room = _MOST_BYTES

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        job = getattr(crawler.spider, "job", None)
        if not (job and job.is_sampled):
            raise NotConfigured
        return cls()

    def process_request(self, request: Request) -> Response | None:
        state = task_state(request)
        if state is None or request.url not in self._responses:
            return None
        state.attempts += 1
        if state.task.lane == OFF_QUEUE:
            return self._responses[request.url].replace()
        state.is_counted = True
        return self._responses.pop(request.url)

    def process_response(self, request: Request, response: Response) -> Response:
        state = task_state(request)
        if state is None or state.task.lane != OFF_QUEUE:
            return response
        is_final = response.status < 400 or response.status in _LASTING_ERRORS
        if is_final and not {"internal", "truncated", "sampled"} & {*response.flags}:
            self._keep(request.url, response)
        return response

    def _keep(self, url: str, response: Response) -> None:
        if len(response.body) <= self._room:
            self._room -= len(response.body)
            flags = [*response.flags, "sampled"]
            self._responses[url] = response.replace(request=None, flags=flags)
