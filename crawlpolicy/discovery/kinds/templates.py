"""Which pages are built alike."""

import heapq
import re
from collections import Counter
from collections.abc import Callable, Iterable, Mapping
from itertools import combinations, islice

from turbohtml import Element

from crawlpolicy.document.tree import build_tree

Features = frozenset[str]

_MOST_ELEMENTS = 10_000
_DIGITS = re.compile(r"\d+")
_DECLARED_TYPE = re.compile(r'"@type"\s*:\s*\[?\s*"(\w+)"')
# What an author puts into running text tells nothing about the template around it.
_PROSE = "script, style, svg, pre *, code, p > :not([class], [id], [itemprop], time)"
#: Pages that differ in less than this share of their weighted features have one template.
_APART = 0.45
#: What a feature still weighs when every page has it.
_CHROME = 0.02


def features_of(markup: str) -> Features:
    """The names, the nesting and the declared types that a page is made of."""
    tree = build_tree(markup)
    found: set[str] = set()
    for script in tree.select('script[type="application/ld+json"]'):
        found.update(f"@{name}" for name in _DECLARED_TYPE.findall(script.text))
    found.update(f"@{meta.attr('content')}" for meta in tree.select('meta[property="og:type"]'))
    tree.remove(_PROSE)
    for element in islice(tree.select("body, body *"), _MOST_ELEMENTS):
        tag, parent = element.tag, element.parent
        if isinstance(parent, Element):
            found.add(f"{parent.tag}>{tag}")
        found.update(f"{tag}.{name}" for name in (element.attr("class") or "").split())
        for attribute in ("id", "itemprop", "itemtype"):
            if value := element.attr(attribute):
                found.add(f"{attribute}={value}")
    return frozenset(_DIGITS.sub("#", each) for each in found)


def templates_of(
    pages: Mapping[str, Features],
    siblings: Iterable[list[str]],
    kinship: Callable[[str, str], float],
) -> dict[str, str]:
    """Name each page's template, after its first URL, by average-link clustering.

    *siblings* are groups of pages that probably have one template, and so show which features
    belong to a page's content. *kinship* scales the distance between two URLs' pages.
    """
    weight = _weights(pages, siblings).__getitem__
    distances = {}
    for one, other in combinations(sorted(pages), 2):
        # Sums of whole numbers do not depend on the order of a set.
        differing = sum(map(weight, pages[one] ^ pages[other]))
        shared = sum(map(weight, pages[one] & pages[other]))
        distances[one, other] = kinship(one, other) * differing / (differing + shared + 1000)
    clusters = {url: [url] for url in pages}
    heap = [(distance, pair) for pair, distance in distances.items()]
    heapq.heapify(heap)
    while heap and heap[0][0] < _APART:
        distance, (one, other) = heapq.heappop(heap)
        if one not in clusters or other not in clusters or distances[one, other] != distance:
            continue
        share = len(clusters[one]) / (len(clusters[one]) + len(clusters[other]))
        clusters[one] += clusters.pop(other)
        for third in clusters.keys() - {one}:
            pair = min(one, third), max(one, third)
            theirs = distances[min(other, third), max(other, third)]
            distances[pair] = share * distances[pair] + (1 - share) * theirs
            heapq.heappush(heap, (distances[pair], pair))
    return {url: name for name, urls in clusters.items() for url in urls}


def _weights(pages: Mapping[str, Features], siblings: Iterable[list[str]]) -> dict[str, int]:
    """In thousandths. A feature weighs most if siblings agree on it and other pages lack it."""
    both: Counter[str] = Counter()
    either: Counter[str] = Counter()
    for group in siblings:
        for feature, count in Counter(each for url in group for each in pages[url]).items():
            pairs = count * (count - 1) // 2
            both[feature] += pairs
            either[feature] += pairs + count * (len(group) - count)
    weights = {}
    for feature, count in Counter(each for page in pages.values() for each in page).items():
        steadiness = (both[feature] + 0.5) / (either[feature] + 1)
        rarity = min(1, _CHROME + 4 * (1 - count / len(pages)))
        weights[feature] = round(1000 * steadiness**2 * rarity)
    return weights
