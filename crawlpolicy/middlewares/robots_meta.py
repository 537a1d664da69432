"""A spider middleware that holds another project's spider to each page's directives."""

import logging
from collections.abc import AsyncIterator
from typing import Any

from itemadapter import ItemAdapter, is_item
from scrapy import Request, signals
from scrapy.crawler import Crawler
from scrapy.http import Response
from w3lib.url import canonicalize_url

from crawlpolicy.document.scan import Scan
from crawlpolicy.document.urls import resolve, without_session
from crawlpolicy.middlewares.base import Middleware
from crawlpolicy.middlewares.outcomes import count_outcome
from crawlpolicy.network.requests import META_KEY
from crawlpolicy.network.responses import ResponseInfo
from crawlpolicy.pipelines.restrictions import restrict_other
from crawlpolicy.policy.outcomes import Outcome
from crawlpolicy.policy.scope import Scope

logger = logging.getLogger(__name__)


class RobotsMetaMiddleware(Middleware):
    """Takes a spider's start requests for its seeds, and drops the output that a page forbids."""

    def __init__(self, crawler: Crawler) -> None:
        super().__init__(crawler)
        domains = getattr(crawler.spider, "allowed_domains", None) or ()
        self.network.trust.scope = Scope(allowed_domains=filter(None, domains))
        # `scrapy shell` has no start requests: the user types each one.
        crawler.signals.connect(self._add_seed, signals.request_scheduled)

    async def process_start(self, start: AsyncIterator[Any]) -> AsyncIterator[Any]:
        self.crawler.signals.disconnect(self._add_seed, signals.request_scheduled)
        async for each in start:
            if isinstance(each, Request):
                self._add_seed(each)
            yield each

    async def process_spider_output(
        self, response: Response, result: AsyncIterator[Any]
    ) -> AsyncIterator[Any]:
        state = response.request and response.request.meta.get(META_KEY)
        info = state.info if state else None
        nofollow = _only_nofollow(info.scan) if info and info.scan else set()
        async for each in result:
            if info is None:
                yield each
            elif not isinstance(each, Request):
                if not is_item(each) or self._may_keep(ItemAdapter(each), response, info):
                    yield each
            elif info.directives.nofollow or (nofollow and _page_of(each) in nofollow):
                count_outcome(self.crawler, Outcome.META_BLOCKED)
                logger.info("Refused %s: %s has it under nofollow", each, response.url)
            else:
                each.meta.pop(META_KEY, None)
                yield each

    def _may_keep(self, item: ItemAdapter, response: Response, info: ResponseInfo) -> bool:
        verdict = restrict_other(item, info, self.network.purpose)
        if not verdict.ok:
            logger.info("Dropped an item of %s: %s", response.url, verdict.reason)
        return verdict.ok

    def _add_seed(self, request: Request) -> None:
        trust = self.network.trust
        if META_KEY in request.meta:
            return  # A redirect or a retry.
        if request.url.startswith(("file:", "data:")):
            trust.local_urls.add(request.url)
        elif url := _normalised(request):
            trust.scope.open(url)
            trust.add_seed(request.url)


def _only_nofollow(scan: Scan) -> set[str]:
    """In Scrapy's canonical form, since its link extractors do not spell URLs as a browser does."""
    if not scan.nofollow:
        return set()
    return set(map(canonicalize_url, scan.nofollow)) - set(map(canonicalize_url, scan.links))


def _page_of(request: Request) -> str:
    return canonicalize_url(without_session(request.url))


def _normalised(request: Request) -> str | None:
    try:
        return resolve(request.url)
    except ValueError:
        return None
