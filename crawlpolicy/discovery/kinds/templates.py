"""Which pages are built alike."""

import heapq
import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from itertools import combinations, islice

from turbohtml import Document, Element

from crawlpolicy.discovery.urls.template import UrlTemplate
from crawlpolicy.document.json_ld import entries_of, json_ld_in, objects_of
from crawlpolicy.document.parsed import ParsedPage

Features = frozenset[str]

_MOST_ELEMENTS = 10_000
_DIGITS = re.compile(r"\d+")
# What an author puts into running text tells nothing about the template around it.
_PROSE = "script, style, svg, pre *, code, p > :not([class], [id], [itemprop], time)"
#: Pages that differ in less than this share of their weighted features have one template.
_APART = 0.45
#: What a feature still weighs when every page has it.
_CHROME = 0.02

_STEADY = 0.7

_FRAME = "^"
_POSTS = "article, .post, .entry, .hentry"
_WHOLE_POSTS = "whole posts"
_FRAME_WEIGHT = 3
_MOST_HEADINGS = 30
_WORD = re.compile(r"\w+")
_HOME = re.compile(r"(?:(?:https?:)?//[^/]+)?[./]*(?:index\.\w+)?")
# An id tends to be made from a heading, so it is no mark.
_ITEM_MARK = re.compile(
    r"^@|^itemprop=|>(?:time|article)$"
    r"|\.(?:.*[-_])?(?:price|author|byline|publish|posted|date|(?:post|product|sku)\b)"
)
_PRICE = re.compile("price", re.I)
_DATE = re.compile(r">time$|date|publish|posted", re.I)
_ADD_TO_CART = re.compile(r"add.?(?:to.?)?(?:cart|basket|bag)", re.I)
_ITEM_TYPE = re.compile(r"@\w*(?:article|posting|product|event|recipe|videoobject)", re.I)
# The shares of pages that make a feature part of a signature, and that rule it out.
_NEARLY_ALL = 0.85
_SITEWIDE = 0.75
#: The share of a signature that a page must have.
_FITTING = 0.5


def features_of(page: ParsedPage) -> Features:
    """The names, the nesting and the declared types that a page is made of."""
    tree, url = page.copy_of_tree(), page.url
    found: set[str] = set()
    title = " ".join(each.text for each in tree.select("head > title"))
    for _, each in objects_of(json_ld_in(tree.select("script"))):
        found.update(f"@{name}" for name in entries_of(each.get("@type"))[:1] if name)
    found.update(f"@{meta.attr('content')}" for meta in tree.select('meta[property="og:type"]'))
    found.update(_frame_of(tree, title))
    if _shows_whole_posts(tree):
        found.add(_WHOLE_POSTS)
    tree.remove(_PROSE)
    for element in islice(tree.select("body, body *"), _MOST_ELEMENTS):
        tag, parent = element.tag, element.parent
        if isinstance(parent, Element):
            found.add(f"{parent.tag}>{tag}")
        found.update(f"{tag}.{name}" for name in (element.attr("class") or "").split())
        for attribute in ("id", "itemprop", "itemtype"):
            if value := element.attr(attribute):
                found.add(f"{attribute}={value}")
    # A class such as `category-food` on `/food/` only repeats the URL.
    echoes = tuple(f"-{segment}" for segment in UrlTemplate.of(url).segments if segment)
    for feature in [each for each in found if each.endswith(echoes)]:
        found.remove(feature)
        found.add(feature.removesuffix(next(filter(feature.endswith, echoes))) + "-*")
    return frozenset(_DIGITS.sub("#", each) for each in found)


def _shows_whole_posts(tree: Document) -> bool:
    """Such an index may have no element that the page of one post lacks."""
    sizes = defaultdict(list)
    for post in tree.select(_POSTS):
        if post.select_one(":is(h1, h2, h3) a[href]"):
            sizes[post.parent].append(len(post.text))
    half = sum(len(each.text) for each in tree.select("body p")) / 2
    return any(len(some) > 1 and sum(some) > half for some in sizes.values())


def _frame_of(tree: Document, title: str) -> Iterator[str]:
    """The page's own heading and the elements around it, which no author has a say in."""
    words = set(_WORD.findall(title.lower()))

    def likeness(heading: Element) -> tuple[bool, bool, int]:
        shared = words & set(_WORD.findall(" ".join(heading.stripped_strings).lower()))
        link = heading.select_one("a[href]") or heading.closest("a[href]")
        is_logo = link is not None and _HOME.fullmatch(link.attr("href") or "") is not None
        return bool(shared) and not is_logo, heading.tag == "h1", len(shared)

    element: object = max(tree.select("h1, h2")[:_MOST_HEADINGS], key=likeness, default=None)
    while isinstance(element, Element) and element.tag != "html":
        yield _FRAME + element.tag
        yield from (f"{_FRAME}.{name}" for name in (element.attr("class") or "").split())
        element = element.parent


class Signature:
    """What nearly all of some pages have, and the site's other pages often lack."""

    def __init__(self, pages: Sequence[Features], others: Sequence[Features]) -> None:
        common = _held_by(pages, _NEARLY_ALL)
        self.frame = {each for each in common if each.startswith(_FRAME)}
        self.lists_posts = _WHOLE_POSTS in common
        self._own = common - _held_by(others, _SITEWIDE)
        #: Such as a date, a price or a declared type.
        self.marks = set(filter(_ITEM_MARK.search, common - _held_by(others, 1)))
        #: Whether a class around the heading, such as the body's, sets these pages apart.
        self.has_own_frame = any(each.startswith(f"{_FRAME}.") for each in self._own)

    @property
    def declares_item(self) -> bool:
        return any(map(_ITEM_TYPE.fullmatch, self._own))

    @property
    def sells(self) -> bool:
        return any(map(_PRICE.search, self.marks)) and any(map(_ADD_TO_CART.search, self._own))

    def fits(self, page: Features) -> bool:
        if not self.frame | self.marks <= page or self.lists_posts != (_WHOLE_POSTS in page):
            return False
        return self.has_own_frame or len(self._own & page) >= _FITTING * len(self._own)

    def has_frame_of(self, page: Features) -> bool:
        return bool(self.frame) and self.frame <= page


def _held_by(pages: Sequence[Features], share: float) -> set[str]:
    counts = Counter(each for page in pages for each in page)
    return {each for each, count in counts.items() if count >= share * len(pages)}


def templates_of(
    pages: Mapping[str, Features],
    siblings: Iterable[list[str]],
    kinship: Callable[[str, str], float],
) -> dict[str, str]:
    """Name each page's template, after its first URL, by average-link clustering.

    *siblings* are groups of pages that probably have one template, and so show which features
    belong to a page's content. *kinship* scales the distance between two URLs' pages.
    """
    steadiness = _steadiness(pages, siblings)
    weight = _weights(pages, steadiness).__getitem__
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
    steady = frozenset(each for each in steadiness if steadiness[each] >= _STEADY)
    parts = (part for urls in clusters.values() for part in _parts(urls, pages, steady))
    return {url: min(part) for part in parts for url in part}


def _parts(urls: list[str], pages: Mapping[str, Features], steady: Features) -> Iterable[list[str]]:
    """A few features may say what a page is, while all else is built alike.

    A price sets products apart, and a date posts. Other pages are told by the classes of their
    frames, which on an item may just as well name its section.
    """
    counts = Counter(each for url in urls for each in pages[url] & steady)
    telling = {each for each, count in counts.items() if count > 1}
    marks = set(filter(_ITEM_MARK.search, telling)) - _held_by(list(pages.values()), 1)
    frames = {each for each in telling if each.startswith(f"{_FRAME}.")}
    parts: defaultdict[Features | tuple[bool, ...], list[str]] = defaultdict(list)
    for url in urls:
        if own := pages[url] & marks:
            sorts = (any(map(sort.search, own)) for sort in (_PRICE, _DATE))
            parts[*sorts, _WHOLE_POSTS in pages[url]].append(url)
        else:
            parts[pages[url] & frames].append(url)
    return parts.values()


def _steadiness(pages: Mapping[str, Features], siblings: Iterable[list[str]]) -> dict[str, float]:
    """How often a feature's siblings have it too. With no sibling, it is one half."""
    both: Counter[str] = Counter()
    either: Counter[str] = Counter()
    for group in siblings:
        for feature, count in Counter(each for url in group for each in pages[url]).items():
            pairs = count * (count - 1) // 2
            both[feature] += pairs
            either[feature] += pairs + count * (len(group) - count)
    return {feature: (both[feature] + 0.5) / (either[feature] + 1) for feature in either}


def _weights(pages: Mapping[str, Features], steadiness: Mapping[str, float]) -> dict[str, int]:
    """In thousandths. A feature weighs most if siblings agree on it and other pages lack it."""
    weights = {}
    for feature, count in Counter(each for page in pages.values() for each in page).items():
        rarity = min(1, _CHROME + 4 * (1 - count / len(pages)))
        standing = _FRAME_WEIGHT if feature.startswith(_FRAME) else 1
        weights[feature] = round(1000 * steadiness[feature] ** 2 * rarity * standing)
    return weights
