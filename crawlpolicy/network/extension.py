"""The extension that holds what one crawl knows of the network."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Self

from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.settings import BaseSettings

from crawlpolicy.document.urls import host_of
from crawlpolicy.job.errors import ArgumentError
from crawlpolicy.network.budget import BodyBudget
from crawlpolicy.network.clock import Clock, Suspensions
from crawlpolicy.network.hosts import Hosts
from crawlpolicy.network.requests import RequestState
from crawlpolicy.network.slots import fit_connections
from crawlpolicy.network.spool import Spool
from crawlpolicy.network.trust import PRIVATE_ADDRESS_MODES, Trust
from crawlpolicy.policy.outcomes import Verdict
from crawlpolicy.policy.robots import Robots
from crawlpolicy.policy.scope import Scope
from crawlpolicy.policy.usage import PURPOSES, TdmRep

_CHOICES = {
    "CRAWLPOLICY_PRIVATE_ADDRESSES": PRIVATE_ADDRESS_MODES,
    "CRAWLPOLICY_ON_503": ("stop", "wait"),
    "CRAWLPOLICY_PURPOSE": (*PURPOSES, None, ""),
}
_ROBOTS_LIFETIME = 24 * 3600
# In bytes of the files that they were read from.
_RULES_IN_MEMORY = 12 * 2**20


@dataclass(slots=True)
class OriginRules:
    """What one origin has published for crawlers."""

    #: Gives its robots.txt, which may be in the `Spool`.
    load_robots: Callable[[], Robots]
    fetched_at: float
    #: Why nothing may be fetched there, when robots.txt was out of reach.
    failure: Verdict | None = None
    #: The file itself, until the store has it for the host's next worker.
    body: bytes | None = None
    load_tdmrep: Callable[[], TdmRep] | None = None

    @property
    def robots(self) -> Robots:
        return self.load_robots()


class Network:
    """Owns each host's gate, each origin's rules, and what the user's own URLs allow."""

    def __init__(self, settings: BaseSettings, clock: Clock) -> None:
        for name, choices in _CHOICES.items():
            if settings[name] not in choices:
                raise ArgumentError(f"{name}: must be one of {', '.join(filter(None, choices))}")
        self.bot: str = settings["CRAWLPOLICY_BOT_NAME"]
        self.purpose: str | None = settings["CRAWLPOLICY_PURPOSE"] or None
        self.obeys_robots = settings.getbool("ROBOTSTXT_OBEY")
        self.obeys_directives = settings.getbool("CRAWLPOLICY_OBEY_DIRECTIVES")
        self.wait_on_503: bool = settings["CRAWLPOLICY_ON_503"] == "wait"
        self._retries = settings.getint("RETRY_TIMES") if settings.getbool("RETRY_ENABLED") else 0
        self.connections = fit_connections(settings.getint("CONCURRENT_REQUESTS"))
        self.bodies = BodyBudget(clock, settings.getint("CRAWLPOLICY_BODY_MEMORY"))
        self.suspensions = Suspensions(clock)
        self.hosts = Hosts(
            clock,
            delay=settings.getfloat("DOWNLOAD_DELAY"),
            concurrency=settings.getint("CONCURRENT_REQUESTS_PER_DOMAIN"),
            max_wait=settings.getfloat("CRAWLPOLICY_MAX_WAIT"),
            in_all=self.connections.active,
            in_a_domain=settings.getint("CRAWLPOLICY_DOMAIN_CONCURRENCY"),
        )
        self.origins: dict[str, OriginRules] = {}
        self.spool = Spool(_RULES_IN_MEMORY)
        #: Called with an origin whose robots.txt is read or forgotten.
        self.on_robots: Callable[[str, Callable[[], Robots] | None], None] = lambda *_: None
        self.trust = Trust(
            Scope(),
            https_only=settings.getbool("CRAWLPOLICY_HTTPS_ONLY"),
            private_addresses=settings["CRAWLPOLICY_PRIVATE_ADDRESSES"],
        )

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        return cls(crawler.settings, Clock())

    @classmethod
    def of(cls, crawler: Crawler) -> Self:
        network = crawler.get_extension(cls)
        if network is None:
            raise RuntimeError("crawlpolicy's components need crawlpolicy.Addon in ADDONS")
        return network

    def may_retry(self, request: Request, state: RequestState) -> bool:
        allowed = request.meta.get("max_retry_times", self._retries)
        # An answer from a cache was no attempt, and would be the same the next time.
        return 0 < state.tries <= allowed and not request.meta.get("dont_retry")

    def rules_of(self, origin: str) -> OriginRules | None:
        """An origin's rules, unless they are unknown or too old."""
        rules = self.origins.get(origin)
        if rules and self.hosts.clock.now() - rules.fetched_at < _ROBOTS_LIFETIME:
            return rules
        return None

    def forget(self, name: str) -> None:
        for origin in self.hosts.pop(name).answered:
            self.origins.pop(origin, None)
            self.on_robots(origin, None)

    def learn_robots(self, origin: str, robots: Robots, size: int, age: float = 0.0) -> OriginRules:
        """Adopt an origin's robots.txt of *size* bytes, and its Crawl-delay for the whole host."""
        load = self.spool.keep(robots, size)
        site = self.origins[origin] = OriginRules(load, self.hosts.clock.now() - age)
        self.on_robots(origin, load)
        if self.obeys_robots and (delay := robots.crawl_delay):
            host = self.hosts[host_of(origin).rstrip(".")]
            host.pace.crawl_delay = max(host.pace.crawl_delay, min(delay, 1e9))
            host.check_wait(delay, "Crawl-delay in robots.txt")
        return site
