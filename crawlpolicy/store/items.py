"""A page gives items. Each has a key, its own fields, and a provenance that the ledger knows."""

from collections.abc import Callable, Collection, Mapping, Sequence
from enum import StrEnum
from typing import Any, NamedTuple, Self

from crawlpolicy.policy.changes import UNCOMPARED, filled_fields
from crawlpolicy.store.packing import digest, from_json, item_to_json, to_json, unpack
from crawlpolicy.store.records import Row, Source, StoredPage

MOST_REDIRECTS = 20

#: The fingerprint of an item that is only a URL.
NO_FIELDS = "url"

# The stored field that names the fields of provenance that a pipeline has removed.
_REMOVED = "__removed__"

Fields = dict[str, Any]
Lookup = Callable[[str], Row | None]


class ItemKind(StrEnum):
    """What an item stands for, which decides its provenance."""

    PAGE = "page"
    RECORD = "record"
    #: The fields of a record's own page, which are given only as part of that record.
    PART = "part"
    #: Whatever the user's spider or spider middleware has made of a page.
    SPIDER = "spider"


class PageItem(NamedTuple):
    """One of the items that are stored with a page."""

    key: str
    kind: ItemKind
    fingerprint: str
    #: As from `own_fields`.
    fields: Fields
    #: JSON: the directives that it came under.
    directives: str = "{}"
    #: The page that completes it: a record's own under `details`, or the next under `join`.
    link: str | None = None
    #: Under `join`, it is a later page, which an earlier one should take in.
    is_continuation: bool = False
    #: It lacks values that it had because the site now forbids the page that they came from.
    obeys_wish: bool = False

    @classmethod
    def of(cls, stored: Sequence[Any]) -> Self:
        key, kind, *rest = stored
        return cls(key, ItemKind(kind), *rest)


def items_of(page: StoredPage | None) -> list[PageItem]:
    """Not for a sitemap, whose body lies where a page's items do."""
    return list(map(PageItem.of, unpack(page.item))) if page and page.item else []


def spider_key(url: str, number: int) -> str:
    return f"{url}#item-{number}"


def redirect_chain(row: Row, lookup: Lookup) -> list[Row]:
    """The row, and those that redirected to it, back to the one that was linked."""
    chain = [row]
    while row.source == Source.REDIRECT and row.parent and len(chain) <= MOST_REDIRECTS:
        if (earlier := lookup(row.parent)) is None:
            break
        chain.append(row := earlier)
    return chain


def provenance(row: Row, lookup: Lookup, extract: str, include: Collection[str] = ()) -> Fields:
    """The fields that say where a page's own item came from, for these arguments of its job."""
    fields = _way_to(row, lookup, extract)
    if "input" in include:
        seed = lookup(row.seed) if row.seed else None
        fields["input"] = from_json(seed.input) if seed and seed.input else {}
    return fields


def _way_to(row: Row, lookup: Lookup, extract: str) -> Fields:
    if extract == "custom":
        return {"url": row.url}
    linked = redirect_chain(row, lookup)[-1]
    if extract == "url":
        return {"url": row.url, "parent_url": linked.parent, "hop": row.hop}
    return {
        "type": None,
        "url": row.url,
        "requested_url": linked.url,
        "canonical_url": None,
        "seed": row.seed,
        "parent_url": linked.parent,
        "hop": row.hop,
        # A 304 stands for the answer that the item was made from.
        "status": 200 if row.status in (304, None) else row.status,
        "fetched_at": row.fetched_at,
    }


def provenance_of(kind: ItemKind, key: str, of_page: Fields, fetched_at: str | None) -> Fields:
    """That of any item, from that of its page's own."""
    if kind is ItemKind.PAGE:
        return of_page
    if kind is not ItemKind.RECORD:
        return {}
    url = of_page["url"]
    origin = {"key": key, "url": url, "page_url": url, "fetched_at": fetched_at}
    return origin | {"input": of_page["input"]} if "input" in of_page else origin


def own_fields(item: Mapping[str, Any], origin: Fields) -> Fields:
    """What must be stored so that `joined` gives the item again."""
    fields = {
        name: value for name, value in item.items() if name not in origin or origin[name] != value
    }
    if removed := [name for name in origin if name not in item]:
        fields[_REMOVED] = removed
    return fields


def joined(origin: Fields, fields: Fields) -> Fields:
    item = origin | fields
    for name in item.pop(_REMOVED, ()):
        item.pop(name, None)
    return item


def values_of(origin: Fields, fields: Fields) -> Fields:
    """What is compared between rounds: an item's URL and its own fields."""
    # A record with no link of its own has not changed when it has moved to another page.
    values = ({} if "page_url" in origin else {"url": origin.get("url")}) | fields
    values.pop(_REMOVED, None)
    return values


def fingerprint_of(fields: Fields) -> str:
    """A digest of the values that count as a change."""
    names = sorted(fields.keys() - UNCOMPARED)
    values = {name: fields[name] for name in names if fields[name] is not None}
    if not values:
        return NO_FIELDS
    return digest(item_to_json(values).encode())


def filled_of(item: Mapping[str, Any]) -> str:
    """The names of its fields that have a value, as one text that SQL can group items by."""
    return to_json(filled_fields(item))


def names_in(filled: str) -> list[str]:
    return list(from_json(filled))
