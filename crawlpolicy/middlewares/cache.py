"""Keeps what is no whole page out of Scrapy's HTTP cache, and tells what comes from it."""

import logging
from datetime import UTC, datetime
from typing import Self

from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.exceptions import NotConfigured
from scrapy.http import Response

from crawlpolicy.network.requests import state_of
from crawlpolicy.network.responses import header
from crawlpolicy.policy.responses import http_date

logger = logging.getLogger(__name__)

_INCOMPLETE = {"truncated", "dataloss", "download_stopped", "internal"}


class CacheGuardMiddleware:
    """A cached 304, or a body that one job had no use for, would pass for a page in the next."""

    _has_warned = False

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        if not crawler.settings.getbool("HTTPCACHE_ENABLED"):
            raise NotConfigured
        return cls()

    def process_response(self, request: Request, response: Response) -> Response:
        state = state_of(request)
        # It sees a copy that the site has just confirmed as the 304, and so as fresh.
        state.cached_at = _stored_at(request, response) if "cached" in response.flags else None
        if state.cached_at and not self._has_warned:
            self._has_warned = True
            logger.warning(
                "HTTPCACHE_ENABLED is on, so pages come from the cache and not from the site; the "
                "first was fetched at %s. Turn it off to see what the site says now.",
                state.cached_at.isoformat(timespec="seconds"),
            )
        # The cache may have asked for the 304 itself, to check its own copy.
        is_empty = response.status == 304 and "cached_response" not in request.meta
        if is_empty or _INCOMPLETE.intersection(response.flags) or state.stand_in:
            request.meta["dont_cache"] = True
        return response


def _stored_at(request: Request, response: Response) -> datetime | None:
    """Scrapy's storages say when. With another, there is the Date that every cached answer has."""
    if seconds := request.meta.get("cache_timestamp"):
        return datetime.fromtimestamp(float(seconds), UTC)
    date = http_date(header(response, b"Date") or "")
    return date and date.astimezone(UTC)
