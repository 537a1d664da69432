"""Keeps what is no whole page out of Scrapy's HTTP cache."""

from typing import Self

from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.exceptions import NotConfigured
from scrapy.http import Response

from crawlpolicy.network.requests import state_of

_INCOMPLETE = {"truncated", "dataloss", "download_stopped", "internal"}


class CacheGuardMiddleware:
    """A cached 304, or a body that one job had no use for, would pass for a page in the next."""

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        if not crawler.settings.getbool("HTTPCACHE_ENABLED"):
            raise NotConfigured
        return cls()

    def process_response(self, request: Request, response: Response) -> Response:
        # The cache may have asked for the 304 itself, to check its own copy.
        is_empty = response.status == 304 and "cached_response" not in request.meta
        if is_empty or _INCOMPLETE.intersection(response.flags) or state_of(request).stand_in:
            request.meta["dont_cache"] = True
        return response
