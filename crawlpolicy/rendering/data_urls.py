"""Finds the JSON URL that a rendered list came from, since that needs no browser."""

import json
from collections.abc import Iterable, Iterator
from html import escape

from crawlpolicy.rendering.cache import Answer
from crawlpolicy.rendering.resources import ResourceRequest

_FEWEST_ENTRIES = 3
_SAMPLE = 10
_LARGEST = 4 * 2**20
# With any other header, such as a key, the URL alone may not give the same answer.
_PLAIN_HEADERS = {"accept", "content-type", "origin", "referer", "x-requested-with"}


def data_url(
    answers: Iterable[tuple[ResourceRequest, Answer]], plain: str, rendered: str
) -> str | None:
    """The URL of the longest array whose entries only the *rendered* page shows, or its first."""
    longest, found = _FEWEST_ENTRIES - 1, None
    paths = set()
    for ask, answer in answers:
        is_plain = ask.method == "GET" and not ask.is_code and ask.headers.keys() <= _PLAIN_HEADERS
        path = ask.url.partition("?")[0]
        if not is_plain or answer.status != 200 or len(answer.body) > _LARGEST or path in paths:
            continue
        try:
            entries = max(_arrays(json.loads(answer.body)), key=len, default=[])
        except (ValueError, RecursionError):
            continue
        sample = entries[:_SAMPLE]
        if 2 * sum(_is_drawn(entry, plain, rendered) for entry in sample) > len(sample):
            paths.add(path)
            if len(entries) > longest:
                longest, found = len(entries), ask.url
    return found


def _arrays(value: object) -> Iterator[list[dict[str, object]]]:
    if isinstance(value, list):
        yield [each for each in value if isinstance(each, dict)]
    elif isinstance(value, dict):
        for each in value.values():
            yield from _arrays(each)


def _is_drawn(entry: dict[str, object], plain: str, rendered: str) -> bool:
    texts = (escape(each, quote=False) for each in entry.values() if isinstance(each, str))
    return any(len(text) > 2 and text in rendered and text not in plain for text in texts)
