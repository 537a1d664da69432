"""Spares a site the request for a page whose `lastmod` in the sitemap has not changed."""

from scrapy import Request
from scrapy.http import Response

from crawlpolicy.frontier.task import CrawlTask
from crawlpolicy.network.requests import META_KEY


class UnchangedMiddleware:
    def process_request(self, request: Request) -> Response | None:
        task = request.meta.get(META_KEY)
        if isinstance(task, CrawlTask) and task.unchanged:
            task.note = "its lastmod in the sitemap is unchanged, so it was not requested"
            return Response(request.url, status=304, flags=["internal"])
        return None
