"""A polite Scrapy crawler: give it seeds or a URL pattern, get structured items."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from crawlpolicy.addon import Addon
    from crawlpolicy.api.crawling import Crawl, CrawlError, crawl
    from crawlpolicy.api.extracting import extract
    from crawlpolicy.job import ArgumentError
    from crawlpolicy.spiders.site import SiteSpider

__all__ = [
    "Addon",
    "ArgumentError",
    "Crawl",
    "CrawlError",
    "SiteSpider",
    "__version__",
    "crawl",
    "extract",
]
__version__ = "0.3.0"

_MODULES = {
    "Addon": "addon",
    "ArgumentError": "job",
    "Crawl": "api.crawling",
    "CrawlError": "api.crawling",
    "SiteSpider": "spiders.site",
    "crawl": "api.crawling",
    "extract": "api.extracting",
}


def __getattr__(name: str) -> object:
    # Extraction workers import this package too, and must not pay for Scrapy.
    if name not in _MODULES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_MODULES[name]}"), name)
