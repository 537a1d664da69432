"""An item is a page's extracted fields joined with what the ledger knows of its URL."""

from collections.abc import Callable
from typing import Any

from crawlpolicy.store.records import Row, Source

MOST_REDIRECTS = 20

Lookup = Callable[[str], Row | None]


def redirect_chain(row: Row, lookup: Lookup) -> list[Row]:
    """The row, and those that redirected to it, back to the one that was linked."""
    chain = [row]
    while row.source == Source.REDIRECT and row.parent and len(chain) <= MOST_REDIRECTS:
        if (earlier := lookup(row.parent)) is None:
            break
        chain.append(row := earlier)
    return chain


def provenance(row: Row, lookup: Lookup, extract: str) -> dict[str, Any]:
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
