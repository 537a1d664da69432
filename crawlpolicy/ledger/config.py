"""What stays the same through one worker's run."""

from dataclasses import dataclass
from typing import Self

from scrapy.settings import BaseSettings

from crawlpolicy.discovery.order import Order
from crawlpolicy.discovery.traps import Traps
from crawlpolicy.job import Job
from crawlpolicy.network.extension import Network
from crawlpolicy.policy.roles import Roles

_LONGEST_URL = 2083


def traps_of(settings: BaseSettings) -> Traps:
    usual = Traps()
    return Traps(
        repeats=max(0, settings.getint("CRAWLPOLICY_TRAP_REPEATS", usual.repeats)),
        pages=max(0, settings.getint("CRAWLPOLICY_TRAP_PAGES", usual.pages)),
    )


@dataclass(frozen=True, slots=True, kw_only=True)
class RunConfig:
    job: Job
    roles: Roles
    order: Order
    traps: Traps
    #: Only read here, for robots.txt files that are known already and for plain HTTP.
    network: Network
    longest_url: int
    worker: int
    round: int
    #: The URLs that earlier rounds were refused, with the status.
    denied: dict[str, int]

    @classmethod
    def of(
        cls,
        job: Job,
        roles: Roles,
        network: Network,
        settings: BaseSettings,
        *,
        worker: int,
        round: int,
        denied: dict[str, int],
    ) -> Self:
        return cls(
            job=job,
            roles=roles,
            order=Order(
                job.order,
                selective=roles.has_process_rule,
                hints=roles.hints,
                # Only a sitemap that is read before a page can save its fetch.
                sitemaps_first=job.only_new and round > 1,
            ),
            traps=traps_of(settings),
            network=network,
            longest_url=min(_LONGEST_URL, settings.getint("URLLENGTH_LIMIT") or _LONGEST_URL),
            worker=worker,
            round=round,
            denied=denied,
        )

    @property
    def items_on_sight(self) -> bool:
        return self.job.extract == "url" and not self.roles.needs_markup
