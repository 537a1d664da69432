"""`::json(offers.price)`: values from the JSON that an element holds, such as a page's JSON-LD."""

import json
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from typing import Any

from crawlpolicy.document.json_ld import entries_of, objects_of, read_json

#: A JSON object.
Entry = dict[str, Any]
#: An object, and the key under which it lies.
Member = tuple[str, Entry]


def values_at(objects: Iterable[Member], path: Sequence[str]) -> Iterator[Entry | str]:
    """In document order. The path may begin at any depth, with a key or an object's `@type`."""
    for _, holder in objects:
        yield from values_below(holder, path)
        if path[1:] and path[0] in entries_of(holder.get("@type")):
            yield from values_below(holder, path[1:])


@lru_cache(maxsize=32)
def objects_in(text: str) -> list[Member]:
    """Numbers keep their spelling, so that `4.50` stays a price."""
    return objects_of(read_json(text))


def decoded(text: str) -> object:
    try:
        return json.loads(text, strict=False)
    except (ValueError, RecursionError):
        return None


def values_below(holder: Entry, path: Sequence[str]) -> Iterator[Entry | str]:
    """The objects at *path*, and the other values as text."""
    values: list[Any] = [holder]
    for key in path:
        objects = (each for each in values if isinstance(each, dict))
        values = [entry for each in objects for entry in entries_of(each.get(key))]
    for value in values:
        if isinstance(value, dict):
            yield value
        elif isinstance(value, int | float):
            yield json.dumps(value)
        elif isinstance(value, str):
            # An escape may stand for half a character, which no feed could write.
            yield value.encode(errors="replace").decode()
