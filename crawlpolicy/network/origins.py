"""What each origin has published for crawlers."""

from dataclasses import dataclass
from time import monotonic

from crawlpolicy.policy.outcomes import Verdict
from crawlpolicy.policy.robots import Robots
from crawlpolicy.policy.usage import TdmRep

LIFETIME = 24 * 3600


@dataclass(slots=True)
class OriginRules:
    robots: Robots
    fetched_at: float
    #: Why nothing may be fetched there, when robots.txt was out of reach.
    failure: Verdict | None = None
    #: The file itself, until the store has it for the host's next worker.
    body: bytes | None = None
    tdmrep: TdmRep | None = None


class Origins(dict[str, OriginRules]):
    def known(self, origin: str) -> OriginRules | None:
        site = self.get(origin)
        return site if site and monotonic() - site.fetched_at < LIFETIME else None
