"""What stays the same through one worker's run."""

from dataclasses import dataclass
from typing import Self

from scrapy.settings import BaseSettings

from crawlpolicy.discovery.order import Order
from crawlpolicy.job import Job
from crawlpolicy.network.extension import Network
from crawlpolicy.policy.roles import Roles

_LONGEST_URL = 2083


@dataclass(frozen=True, slots=True, kw_only=True)
class Terms:
    job: Job
    roles: Roles
    order: Order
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
            order=Order(job.order),
            network=network,
            longest_url=min(_LONGEST_URL, settings.getint("URLLENGTH_LIMIT") or _LONGEST_URL),
            worker=worker,
            round=round,
            denied=denied,
        )

    @property
    def items_on_sight(self) -> bool:
        return self.job.extract == "url" and not self.roles.needs_markup
