"""Which URLs make a queue outgrow the new content, and the patterns that would leave them out."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Set
from typing import NamedTuple

from crawlpolicy.discovery.urls.links import original_of
from crawlpolicy.discovery.urls.template import ROUTING, UrlTemplate

_NAMESPACE = re.compile(r"[A-Z]\w+:")
_FEWEST_FETCHED = 8
_FEWEST_QUEUED = 100
_MOST_PATTERNS = 4
_FEWEST_COPIED = 3


class Sprawl(NamedTuple):
    """The URLs that hold one piece of text."""

    text: str
    queued: int
    fetched: int
    useless: int
    example: str


def find_sprawl(
    queued: Iterable[str], fetched: Mapping[str, bool], tolerance: float
) -> list[Sprawl]:
    """The biggest first. *fetched* says of each page whether it brought anything new.

    *tolerance* is the share of such pages that a pattern may leave out.
    """
    pages = Counter(mark for url in fetched for mark in set(_marks(url)))
    candidates = []
    for mark in sorted(mark for mark, count in pages.items() if count >= _FEWEST_FETCHED):
        results = [is_useful for url, is_useful in fetched.items() if mark in url]
        # What most of the site's URLs hold is no family's mark.
        if sum(results) <= tolerance * min(len(results), sum(fetched.values())):
            candidates.append((mark, len(results), len(results) - sum(results)))
    left = [url for url in queued if not UrlTemplate.of(url).is_paged]
    least = max(_FEWEST_QUEUED, len(left) // 20)
    found: list[Sprawl] = []
    while candidates and len(found) < _MOST_PATTERNS:
        members = {mark: [url for url in left if mark in url] for mark, _, _ in candidates}
        mark, tried, useless = max(candidates, key=lambda each: len(members[each[0]]))
        if len(members[mark]) < least:
            break
        found.append(Sprawl(mark, len(members[mark]), tried, useless, members[mark][0]))
        left = [url for url in left if mark not in url]
    return found


def find_copies(urls: Set[str]) -> dict[str, list[str]]:
    """Those that look like copies of others, by a pattern that fits little else."""
    found = defaultdict(list)
    for url in urls:
        if (original := original_of(url)) in urls:
            key, sign, _ = url.removeprefix(original or "").partition("=")
            found[key + (sign or "$")].append(url)
    return {
        text: copies
        for text, copies in sorted(found.items())
        if len(set(map(original_of, copies))) >= _FEWEST_COPIED
        and len(copies) >= 0.9 * sum(text in f"{url}$" for url in urls)
    }


def _marks(url: str) -> Iterator[str]:
    """The pieces of a URL that a pattern could name."""
    segments, parameters = UrlTemplate.of(url).segments, UrlTemplate.of(url).parameters
    yield from (f"/{segment}/" for segment in segments if f"/{segment}/" in url and segment)
    if len(segments) > 1 and url.endswith(f"/{segments[-1]}"):
        yield f"/{segments[-1]}"
    for position, parameter in enumerate(parameters):
        key, sign, _ = parameter.partition("=")
        if key in ROUTING:
            yield parameter
        yield "?&"[position > 0] + key + sign
    yield from _NAMESPACE.findall(url)
