"""One item from what two pages gave. Each page's directives bind the whole."""

from collections.abc import Mapping
from typing import Any

from crawlpolicy.extraction.records.joining import joined
from crawlpolicy.policy.changes import has_value
from crawlpolicy.store.items import Fields, PageItem
from crawlpolicy.store.packing import digest, from_json, to_json

_PREVIEW_SIZES = ("none", "standard", "large")
_OFFER = (("price", "regular_price"), ("availability",))


def with_details(record: PageItem, page: PageItem) -> PageItem:
    """The values of the record's own page win."""
    fields = dict(record.fields)
    for name, value in page.fields.items():
        if name != "url" and (has_value(value) or name not in fields):
            fields[name] = value
    return _merged(record, page, fields)


def without_offer(page: PageItem, record: PageItem) -> PageItem:
    """A remembered page, less the price and stock that a newer card shows."""
    shown = [names for names in _OFFER if has_value(record.fields.get(names[0]))]
    stale = {name for names in shown for name in names}
    return page._replace(fields={n: v for n, v in page.fields.items() if n not in stale})


def continued(first: PageItem, following: PageItem, url: str) -> PageItem:
    fields = joined(first.fields, following.fields) | {"pages": [*first.fields["pages"], url]}
    return _merged(first, following, fields)._replace(link=following.link)


def _merged(one: PageItem, other: PageItem, fields: Fields) -> PageItem:
    for name in ("directives", "usage"):
        if name in fields:
            fields[name] = _stricter(one.fields.get(name) or {}, other.fields.get(name) or {})
    directives = _stricter(from_json(one.directives), from_json(other.directives))
    if "translatable" in fields:
        fields["translatable"] = "notranslate" not in directives
    fingerprint = digest(f"{one.fingerprint} {other.fingerprint}".encode())
    return one._replace(fingerprint=fingerprint, fields=fields, directives=to_json(directives))


def _stricter(one: Mapping[str, Any], other: Mapping[str, Any]) -> dict[str, Any]:
    """Of two limits, dates or permissions, the lesser. A directive is there only if it is on."""
    both = {name: min(one[name], other[name], key=_freedom) for name in one if name in other}
    return {**one, **other, **both}


def _freedom(value: Any) -> Any:
    return _PREVIEW_SIZES.index(value) if value in _PREVIEW_SIZES else value
