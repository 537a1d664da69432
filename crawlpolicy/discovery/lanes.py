"""A host's queue is split into lanes: groups of URLs that are worth about the same."""

from dataclasses import dataclass, field
from typing import Any, TypeVar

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

#: How the names begin of the lanes that the bandit ranks, of those for each family of URLs, and of
#: those for each space that may be endless.
RANKED = "~"
FAMILY = "!"
SPACE = "?"

#: These hold no URLs, only notes: the host's fixed words, and the patterns that the log offered.
WORDS = "words"
ADVICE = "advice"

Notes = TypeVar("Notes")


@dataclass(slots=True)
class Lane:
    """How many URLs a lane holds, and what has been learnt about it."""

    queued: int = 0
    #: A dataclass or, until that is asked for, its fields as they were stored.
    notes: Any = field(default_factory=dict)

    def as_json(self) -> dict[str, Any]:
        return self.notes if isinstance(self.notes, dict) else vars(self.notes)


class Lanes(dict[str, Lane]):
    """One host's lanes. Those got through `edit` or `edit_notes` are stored at the next commit."""

    def __init__(self) -> None:
        self.edited: set[str] = set()

    def edit(self, name: str) -> Lane:
        self.edited.add(name)
        lane = self.get(name)
        if lane is None:
            lane = self[name] = Lane()
        return lane

    def notes(self, name: str, kind: type[Notes]) -> Notes:
        lane = self.get(name)
        if lane is None:
            return kind()
        if not isinstance(lane.notes, kind):
            # A round that an earlier release began may have other notes, which it can do without.
            known = vars(kind()).keys() & lane.notes.keys()
            lane.notes = kind(**{key: lane.notes[key] for key in known})
        notes: Notes = lane.notes
        return notes

    def edit_notes(self, name: str, kind: type[Notes]) -> Notes:
        self.edit(name)
        return self.notes(name, kind)

    def all_notes(self, prefix: str, kind: type[Notes]) -> dict[str, Notes]:
        return {name: self.notes(name, kind) for name in self if name.startswith(prefix)}
