"""The one spider. The frontier says what to fetch, and the rules say what becomes of it."""

import inspect
import logging
from collections.abc import AsyncIterator, Iterator
from functools import cached_property
from typing import Any, Self

from scrapy import Spider
from scrapy.crawler import Crawler
from scrapy.http import Response

from crawlpolicy.job import Job, argument_names, parse_job
from crawlpolicy.middlewares.roles import RolesMiddleware
from crawlpolicy.policy.roles import Roles
from crawlpolicy.spiders.preview import is_preview, preview
from crawlpolicy.spiders.setup import configure

logger = logging.getLogger(__name__)


class SiteSpider(Spider):
    """Crawls by its arguments. In a subclass, attributes of the same names are their defaults."""

    name = "site"

    def __init__(self, job: object = None, **arguments: Any) -> None:
        super().__init__()
        for name in arguments.keys() - {*dir(SiteSpider), *argument_names()}:
            if hasattr(self, name):
                setattr(self, name, arguments.pop(name))
        self._arguments = arguments | {"job": job}
        self._is_preview = False

    @classmethod
    def from_crawler(cls, crawler: Crawler, *args: Any, **arguments: Any) -> Self:
        spider = super().from_crawler(crawler, *args, **arguments)
        spider._is_preview = is_preview(crawler)
        spider.job = spider._read_job().rendering_by_default(crawler.settings["CRAWLPOLICY_RENDER"])
        # Scrapy fills a feed's %(job_name)s from the spider's attributes.
        vars(spider)["job_name"] = spider.job.name
        if not crawler.settings.frozen:
            configure(
                crawler.settings,
                spider.job,
                crawls=not spider._is_preview,
                is_plain=cls.parse is SiteSpider.parse,
            )
            if cls.parse is not SiteSpider.parse:
                # A 304 has no body for it to read.
                crawler.settings.set("CRAWLPOLICY_CONDITIONAL_REQUESTS", False, "addon")
        return spider

    @cached_property
    def job(self) -> Job:
        return self._read_job()

    @cached_property
    def roles(self) -> Roles:
        return self.job.roles()

    async def start(self) -> AsyncIterator[Any]:
        """The starts are in the ledger, like every other URL."""
        return
        yield

    def parse(self, response: Response, **kwargs: Any) -> Iterator[Any]:
        """Yield the page's item if the rules want it. Links are followed whatever this yields."""
        if self._is_preview:
            yield from preview(response, self.job, self.settings)
        elif roles := self.crawler.get_spider_middleware(RolesMiddleware):
            item = roles.item_of(response)
            if item is not None:
                yield item

    def _read_job(self) -> Job:
        if isinstance(given := self._arguments["job"], Job):
            return given
        values = {name: inspect.getattr_static(self, name, None) for name in argument_names()}
        defaults = {
            name: value if name == "job" else getattr(self, name)
            for name, value in values.items()
            if value is not None and not isinstance(value, Job | cached_property)
        }
        return read_job(self._arguments, defaults=defaults, require_starts=not self._is_preview)


def read_job(arguments: dict[str, Any], **options: Any) -> Job:
    job, warnings = parse_job(arguments, **options)
    for warning in warnings:
        logger.warning("%s", warning)
    return job
