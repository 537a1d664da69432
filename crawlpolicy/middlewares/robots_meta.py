"""A spider middleware that holds another project's spider to each page's directives."""

from collections.abc import AsyncIterator
from typing import Any

from itemadapter import ItemAdapter, is_item
from scrapy import Request
from scrapy.http import Response
from w3lib.url import canonicalize_url

from crawlpolicy.document.scan import Scan
from crawlpolicy.document.urls import resolve
from crawlpolicy.middlewares.base import Middleware
from crawlpolicy.middlewares.outcomes import count_outcome
from crawlpolicy.network.requests import META_KEY, state_of
from crawlpolicy.network.responses import ResponseInfo
from crawlpolicy.policy.outcomes import Outcome
from crawlpolicy.policy.restrictions import judge_item, restrict
from crawlpolicy.policy.scope import Scope


class RobotsMetaMiddleware(Middleware):
    async def process_start(self, start: AsyncIterator[Any]) -> AsyncIterator[Any]:
        domains = getattr(self.crawler.spider, "allowed_domains", None) or ()
        scope = self.network.trust.scope = Scope(allowed_domains=filter(None, domains))
        async for each in start:
            # A spider's start requests are its seeds.
            if isinstance(each, Request) and (url := _normalised(each)):
                scope.open(url)
                self.network.trust.add_seed(each.url)
            yield each

    async def process_spider_output(
        self, response: Response, result: AsyncIterator[Any]
    ) -> AsyncIterator[Any]:
        info = state_of(response.request).info if response.request else None
        nofollow = _only_nofollow(info.scan) if info and info.scan else set()
        async for each in result:
            if info is None:
                yield each
            elif not isinstance(each, Request):
                if not is_item(each) or self._restrict(ItemAdapter(each), info):
                    yield each
            elif info.directives.nofollow or (nofollow and canonicalize_url(each.url) in nofollow):
                count_outcome(self.crawler, Outcome.META_BLOCKED)
            else:
                each.meta.pop(META_KEY, None)
                yield each

    def _restrict(self, item: ItemAdapter, info: ResponseInfo) -> bool:
        """Cut down the fields that have our names, and say whether the item may be kept."""
        if not info.judge(self.network.purpose).ok:
            return False
        if not judge_item(item, info.directives).ok:
            return False
        fields = dict(item)
        restrict(fields, info.directives)
        for name, value in list(item.items()):
            if name == "thumbnail" and not info.directives.noimageindex:
                continue
            if name not in fields and isinstance(item.item, dict):
                del item[name]
            elif name not in ("directives", "translatable") and fields.get(name) is not value:
                item[name] = fields.get(name)
        return True


def _only_nofollow(scan: Scan) -> set[str]:
    """In Scrapy's canonical form, since its link extractors do not spell URLs as a browser does."""
    if not scan.nofollow:
        return set()
    return set(map(canonicalize_url, scan.nofollow)) - set(map(canonicalize_url, scan.links))


def _normalised(request: Request) -> str | None:
    try:
        return resolve(request.url)
    except ValueError:
        return None
