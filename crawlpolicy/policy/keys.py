"""The key that the argument `key` gives an item."""

import hashlib
from collections.abc import Mapping, Sequence
from typing import Any
from urllib.parse import quote, urlsplit

from crawlpolicy.policy.changes import has_value

_LONGEST = 500


def key_by_fields(item: Mapping[str, Any], names: Sequence[str], page_url: str) -> str | None:
    """Such as `shop.example#sku=K-1`. None if the item lacks one of the fields."""
    if not names or not all(has_value(item.get(name)) for name in names):
        return None
    site = urlsplit(page_url).netloc.removeprefix("www.")
    values = "&".join(f"{name}={_escaped(item[name])}" for name in sorted(names))
    if len(values.encode()) > _LONGEST:
        values = hashlib.sha256(values.encode()).hexdigest()[:32]
    return f"{site}#{values}"


def _escaped(value: object) -> str:
    text = str(value).strip()
    is_plain = text.isprintable() and not {"&", "%"} & set(text)
    return text if is_plain else quote(text, errors="replace")
