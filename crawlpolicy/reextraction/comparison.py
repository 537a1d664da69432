"""How the values that were extracted again differ from the job's."""

from collections import Counter, defaultdict
from collections.abc import Mapping
from typing import Any, Literal, NamedTuple

from crawlpolicy.policy.changes import has_value

Change = Literal["gained", "lost", "changed"]
CHANGES: tuple[Change, ...] = ("gained", "lost", "changed")

_EXAMPLES = 2
# These tell how the crawl came by an item, which no rule changes.
_PROVENANCE = frozenset(
    {"key", "page_url", "requested_url", "seed", "parent_url", "hop", "status", "fetched_at"}
)


class Example(NamedTuple):
    """One value that differs."""

    key: str
    old: Any
    new: Any


class Comparison:
    """Counts, for each field, the values that are gained, lost and changed."""

    def __init__(self) -> None:
        #: The items that have a value now, for every field that had or has one.
        self.filled = Counter[str]()
        self.counts = Counter[tuple[str, Change]]()
        self.examples: defaultdict[tuple[str, Change], list[Example]] = defaultdict(list)
        self.items = self.new_items = self.lost_items = 0
        #: Examples of the items that are no longer given.
        self.lost_keys: list[str] = []

    def add(self, key: str, old: Mapping[str, Any] | None, new: Mapping[str, Any] | None) -> None:
        """Either is None where only the other has an item of this key."""
        self.items += new is not None
        self.new_items += old is None
        self.lost_items += new is None
        is_gone = new is None
        if is_gone and len(self.lost_keys) < _EXAMPLES:
            self.lost_keys.append(key)
        old, new = old or {}, new or {}
        for name in {**new, **old}:
            before, now = old.get(name), new.get(name)
            if name in _PROVENANCE or not (has_value(before) or has_value(now)):
                continue
            self.filled[name] += has_value(now)
            if before != now:
                self._note(name, Example(key, before, now), is_shown=not is_gone)

    def _note(self, name: str, example: Example, *, is_shown: bool) -> None:
        change: Change = "changed"
        if not has_value(example.old):
            change = "gained"
        elif not has_value(example.new):
            change = "lost"
        self.counts[name, change] += 1
        if is_shown and len(self.examples[name, change]) < _EXAMPLES:
            self.examples[name, change].append(example)
