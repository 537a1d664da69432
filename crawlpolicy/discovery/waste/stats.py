"""How the pages of a group of URLs have done.

A page *pays* if it gives an item or shows a new wanted URL, and is *idle* if it does neither.
"""

from dataclasses import dataclass, field

#: After so many idle pages in a row a family goes last: if it has never paid, and if it has.
_IDLE_UNPROVEN = 3
IDLE_PROVEN = 50
#: Until then, it still goes before the URLs that are not wanted.
HOPELESS = 20
_MOST_DOUBLINGS = 10


@dataclass
class FamilyStats:
    """The notes of a family's lane. A space's lane has them too, for all its families together."""

    #: One of its pages has given an item.
    items: bool = False
    #: How many have only shown wanted URLs. Each doubles what it takes to give the family up.
    leads: int = 0
    #: How many in a row were idle, and how many in all were fetched after being set aside.
    idle: int = 0
    tries: int = 0
    #: How many in a row were also noindex or near-duplicates, and what those weigh together.
    waste: int = 0
    evidence: int = 0
    #: The lanes of the families that those pages added URLs to.
    feeds: list[str] = field(default_factory=list)
    #: For each way to link to a view, a digest of the last page that did so.
    views: dict[str, int] = field(default_factory=dict)
    #: The latest page that was compared had content of its own.
    has_content: bool = False
    #: Enough near-duplicates have come in a row to suspect a trap.
    doubted: bool = False
    #: How many pages the host had given when the first of these URLs failed.
    failed_at: int | None = None
    cut_reason: str | None = None

    @property
    def is_tried(self) -> bool:
        return bool(self.has_paid or self.idle or self.tries or self.feeds)

    @property
    def has_paid(self) -> bool:
        return self.items or self.leads > 0

    @property
    def goes_last(self) -> bool:
        if self.items:
            return self.idle >= IDLE_PROVEN
        return self.idle >= min(IDLE_PROVEN, self.doubled(_IDLE_UNPROVEN))

    @property
    def pays(self) -> bool:
        return self.has_paid and not self.goes_last

    @property
    def never_pays(self) -> bool:
        if self.cut_reason or self.idle >= self.doubled(HOPELESS):
            return not self.items
        return self.waste > 0 and not self.has_paid

    @property
    def may_soon_be_cut(self) -> bool:
        return bool(self.cut_reason or (self.evidence and self.idle < HOPELESS))

    def doubled(self, patience: int) -> int:
        return patience << min(self.leads, _MOST_DOUBLINGS)

    def count_paid(self, *, has_item: bool) -> None:
        self.idle, self.cut_reason, self.failed_at = 0, None, None
        self.items |= has_item
        self.leads += not has_item
        self.reset_waste_evidence()

    def reset_waste_evidence(self) -> None:
        self.waste, self.evidence, self.feeds = 0, 0, []
