"""What every middleware here is built from."""

from typing import Self

from scrapy.crawler import Crawler

from crawlpolicy.network.extension import Network


class Middleware:
    """A component that is handed the crawler's `Network`."""

    def __init__(self, crawler: Crawler) -> None:
        self.crawler = crawler
        self.network = Network.of(crawler)

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        return cls(crawler)
