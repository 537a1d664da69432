"""A host's queue is split into lanes: groups of URLs that are worth about the same."""

from dataclasses import dataclass, field
from typing import Any

#: The targets of redirects, and canonical URLs that an item waits for.
NEXT = "next"
HIGH = "high"
STARTS = "starts"
MAIN = "main"
SITEMAPS = "sitemaps"
#: Unwanted URLs from sitemaps and earlier jobs.
SPARE = "spare"
LOW = "low"
#: URLs that were under way when their host had to be stopped.
RETURNED = "returned"

#: How the names begin of the lanes that the bandit ranks, and of those for likely traps.
RANKED = "~"
DOUBTED = "?"
#: How the lanes begin of the families that have yet to pay.
SET_ASIDE = "!"

#: These hold no URLs, only notes: the fixed words of the host's URLs, the traps just found, and
#: what the log has said about the queue.
WORDS = "words"
TO_CUT = "to cut"
SPRAWL = "sprawl"


@dataclass(slots=True)
class Lane:
    queued: int = 0
    #: What has been learnt about it, as JSON.
    notes: dict[str, Any] = field(default_factory=dict)


class Lanes(dict[str, Lane]):
    """One host's lanes. Those got through `edit` are stored at the next commit."""

    def __init__(self) -> None:
        self.edited: set[str] = set()

    def edit(self, name: str) -> Lane:
        self.edited.add(name)
        lane = self.get(name)
        if lane is None:
            lane = self[name] = Lane()
        return lane
