"""Spares a site the request for a page whose `lastmod` in the sitemap has not changed."""

from scrapy import Request
from scrapy.http import Response

from crawlpolicy.frontier.visit import Visit
from crawlpolicy.network.ticket import META_KEY


class UnchangedMiddleware:
    def process_request(self, request: Request) -> Response | None:
        visit = request.meta.get(META_KEY)
        if isinstance(visit, Visit) and visit.unchanged:
            visit.note = "its lastmod in the sitemap is unchanged, so it was not requested"
            return Response(request.url, status=304, flags=["internal"])
        return None
