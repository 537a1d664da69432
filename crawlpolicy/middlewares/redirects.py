"""Follows the redirects of what a pipeline downloads. A page's go through the ledger."""

from typing import Self

from scrapy.crawler import Crawler
from scrapy.downloadermiddlewares.redirect import RedirectMiddleware


class DownloadRedirectMiddleware(RedirectMiddleware):
    """Scrapy's own, which would warn at each start that no middleware sets a Referer."""

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        middleware = cls(crawler.settings)
        middleware.crawler = crawler
        return middleware
