"""An item is a page's stored fields joined with its provenance, which the ledger knows."""

from collections.abc import Callable, Mapping
from typing import Any

from crawlpolicy.store.packing import digest, item_to_json
from crawlpolicy.store.records import Row, Source

MOST_REDIRECTS = 20

#: The fingerprint of an item that is only a URL.
NO_FIELDS = "url"

# The stored field that names the fields of provenance that a pipeline has removed.
_REMOVED = "__removed__"

Fields = dict[str, Any]
Lookup = Callable[[str], Row | None]


def redirect_chain(row: Row, lookup: Lookup) -> list[Row]:
    """The row, and those that redirected to it, back to the one that was linked."""
    chain = [row]
    while row.source == Source.REDIRECT and row.parent and len(chain) <= MOST_REDIRECTS:
        if (earlier := lookup(row.parent)) is None:
            break
        chain.append(row := earlier)
    return chain


def provenance(row: Row, lookup: Lookup, extract: str) -> Fields:
    """The fields that say where an item came from, for this value of `extract`."""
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


def fingerprint_of(fields: Fields) -> str:
    """A digest of the values. Raw markup changes with every form token, and is left out."""
    values = {name: fields[name] for name in sorted(fields) if fields[name] is not None}
    values.pop("html", None)
    if not values:
        return NO_FIELDS
    return digest(item_to_json(values).encode())
