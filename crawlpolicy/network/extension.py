"""The extension that holds what one crawl knows of the network."""

from time import monotonic
from typing import Self

from scrapy.crawler import Crawler
from scrapy.settings import BaseSettings

from crawlpolicy.document.urls import host_of
from crawlpolicy.job.errors import ArgumentError
from crawlpolicy.network.hosts import Hosts
from crawlpolicy.network.origins import OriginRules, Origins
from crawlpolicy.network.trust import PRIVATE_ADDRESS_MODES, Trust
from crawlpolicy.policy.robots import Robots
from crawlpolicy.policy.scope import Scope
from crawlpolicy.policy.usage import PURPOSES

_CHOICES = {
    "CRAWLPOLICY_PRIVATE_ADDRESSES": PRIVATE_ADDRESS_MODES,
    "CRAWLPOLICY_ON_503": ("stop", "wait"),
    "CRAWLPOLICY_PURPOSE": (*PURPOSES, None, ""),
}


class Network:
    def __init__(self, settings: BaseSettings) -> None:
        for name, choices in _CHOICES.items():
            if settings[name] not in choices:
                raise ArgumentError(f"{name}: must be one of {', '.join(filter(None, choices))}")
        self.bot: str = settings["CRAWLPOLICY_BOT_NAME"]
        self.purpose: str | None = settings["CRAWLPOLICY_PURPOSE"] or None
        self.obeys_robots = settings.getbool("ROBOTSTXT_OBEY")
        self.wait_on_503: bool = settings["CRAWLPOLICY_ON_503"] == "wait"
        self.hosts = Hosts(
            delay=settings.getfloat("DOWNLOAD_DELAY"),
            concurrency=settings.getint("CONCURRENT_REQUESTS_PER_DOMAIN"),
            max_wait=settings.getfloat("CRAWLPOLICY_MAX_WAIT"),
        )
        self.origins = Origins()
        self.trust = Trust(
            Scope(),
            https_only=settings.getbool("CRAWLPOLICY_HTTPS_ONLY"),
            private_addresses=settings["CRAWLPOLICY_PRIVATE_ADDRESSES"],
        )

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        return cls(crawler.settings)

    @classmethod
    def of(cls, crawler: Crawler) -> Self:
        network = crawler.get_extension(cls)
        if network is None:
            raise RuntimeError("crawlpolicy's components need crawlpolicy.Addon in ADDONS")
        return network

    def learn_robots(self, origin: str, body: bytes, age: float = 0.0) -> OriginRules:
        """Adopt an origin's robots.txt, and its Crawl-delay for the whole host."""
        site = self.origins[origin] = OriginRules(Robots.parse(body, self.bot), monotonic() - age)
        if self.obeys_robots and (delay := site.robots.crawl_delay):
            host = self.hosts[host_of(origin).rstrip(".")]
            host.pace.crawl_delay = max(host.pace.crawl_delay, min(delay, 1e9))
            host.check_wait(delay, "Crawl-delay in robots.txt")
        return site
