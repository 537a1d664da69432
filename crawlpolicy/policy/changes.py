"""Which differences between two versions of an item are changes, and which of those are losses."""

from collections import Counter
from collections.abc import Iterable, Mapping
from enum import Enum
from typing import Any, NamedTuple

#: Raw markup differs with every form token, and a page's place in its listing is not its content.
UNCOMPARED = frozenset({"html", "next_page"})
#: What a site says about the use of its page.
WISHES = frozenset({"directives", "usage", "translatable"})
# These come and go in the ordinary course of things, as when a sale ends.
_NEVER_LOST = UNCOMPARED | WISHES | {"regular_price", "parent_url", "seed", "fetched_at"}
_USUAL_SHARE = 0.9
_LEAST_LOSS = 3


def has_value(value: object) -> bool:
    """Zero and false are values."""
    return value is not None and value != "" and value != [] and value != {}


def filled_fields(item: Mapping[str, Any]) -> list[str]:
    return [name for name, value in item.items() if has_value(value)]


def previous_values(old: Mapping[str, Any], new: Mapping[str, Any]) -> dict[str, Any]:
    """The old value of each field that differs. An absent field is a null one."""
    names = (name for name in {**old, **new} if name not in UNCOMPARED)
    return {name: old.get(name) for name in names if old.get(name) != new.get(name)}


def emptied_fields(old: Mapping[str, Any], new: Mapping[str, Any]) -> list[str]:
    names = (name for name in filled_fields(old) if name not in _NEVER_LOST)
    return [name for name in names if not has_value(new.get(name))]


class Census:
    """How many items there are, and how many of them have a value in each field."""

    def __init__(self) -> None:
        self.items = 0
        self.values = Counter[str]()

    def add(self, filled: Iterable[str], count: int) -> None:
        """Count so many items with these fields. A negative *count* takes them away."""
        self.items += count
        for name in filled:
            self.values[name] += count


class Drop(NamedTuple):
    """A fall in the number of a field's values or, with no field, in the number of items."""

    field: str | None
    had: int
    left: int

    def exceeds(self, max_loss: float) -> bool:
        lost = self.had - self.left
        return lost >= _LEAST_LOSS and lost / self.had > max_loss


def excessive_drops(before: Census, after: Census, max_loss: float) -> list[Drop]:
    """What would fall by more than *max_loss*, but for fields that only go with their items."""
    items = Drop(None, before.items, after.items)
    drops = [
        Drop(name, had, after.values[name])
        for name, had in before.values.items()
        if name not in _NEVER_LOST and had / before.items >= _USUAL_SHARE
    ]
    if items.exceeds(max_loss):
        drops = [items, *(drop for drop in drops if drop.left < _USUAL_SHARE * after.items)]
    return [drop for drop in drops if drop.exceeds(max_loss)]


class LossCause(Enum):
    """How a loss has shown, and what often lies behind many of them. States keep the names."""

    EMPTIED = "lost a value", "the site was redesigned"
    NOT_FOUND = "are not found", "the site is broken, or has moved its pages"
    REDIRECTED = "now redirect", "the site has moved its pages to where the rules do not follow"
    NO_ITEM = "are no longer on their pages", "the site was redesigned"
    REFUSED = "are refused", "the site is blocking the crawler"
    SHORTFALL = "are missing from a listing", "the listing was not read whole"
    UNLINKED = "are no longer linked to", "a listing, menu or sitemap is broken or was redesigned"

    def __init__(self, symptom: str, likely: str) -> None:
        self.symptom, self.likely = symptom, likely


class Hold(NamedTuple):
    """Why one host's losses are held back."""

    host: str
    drops: list[Drop]
    #: How many there are for each name of a `LossCause`, the commonest first.
    causes: dict[str, int]
    #: When the first of them will be applied, if rounds go on seeing it.
    until: float
