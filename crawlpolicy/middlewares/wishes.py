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
from crawlpolicy.network.reading import Reading
from crawlpolicy.network.ticket import META_KEY, ticket_of
from crawlpolicy.policy.outcomes import Outcome
from crawlpolicy.policy.restrictions import judge_item, restrict
from crawlpolicy.policy.scope import Scope


class WishesMiddleware(Middleware):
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
        reading = ticket_of(response.request).reading if response.request else None
        nofollow = _only_nofollow(reading.scan) if reading and reading.scan else set()
        async for each in result:
            if reading is None:
                yield each
            elif not isinstance(each, Request):
                if not is_item(each) or self._restrict(ItemAdapter(each), reading):
                    yield each
            elif reading.directives.nofollow or (
                nofollow and canonicalize_url(each.url) in nofollow
            ):
                count_outcome(self.crawler, Outcome.META_BLOCKED)
            else:
                each.meta.pop(META_KEY, None)
                yield each

    def _restrict(self, item: ItemAdapter, reading: Reading) -> bool:
        """Cut down the fields that have our names, and say whether the item may be kept."""
        if not reading.judge(self.network.purpose).ok:
            return False
        if not judge_item(item, reading.directives).ok:
            return False
        fields = dict(item)
        restrict(fields, reading.directives)
        for name, value in list(item.items()):
            if name == "thumbnail" and not reading.directives.noimageindex:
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
