"""The URLs that are known of a site, the pages that were read, and which to read next."""

import math
import zlib
from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from crawlpolicy.discovery.kinds.shapes import NAME, NUMBER, Shape, prefix_of, shapes_of
from crawlpolicy.discovery.kinds.templates import Features
from crawlpolicy.discovery.urls.template import UrlTemplate

#: More URLs than this are counted, but say nothing new about the shapes.
_MOST_STUDIED = 12_000
_MOST_FROM_ONE_SOURCE = 1000
_COMMON_PREFIX = 3


@dataclass(frozen=True, slots=True, kw_only=True)
class SampledPage:
    """What a page that was read says about its kind."""

    #: A file has none, and is known by its media type.
    features: Features = frozenset()
    media_type: str = "text/html"
    #: The type that extraction detects, if it was asked.
    type: str | None = None
    #: It has the field that its type is known by, as an article is by its date.
    is_complete: bool = False
    #: Why it is only another view of some page, if it is.
    waste: str | None = None


class Stratum(NamedTuple):
    """URLs that nothing tells apart before they are fetched."""

    shape: Shape
    #: How their names begin or end.
    style: str
    #: The place on a page, or the sitemap, that showed them.
    source: str
    #: Most pages link to them.
    in_menu: bool


@dataclass(slots=True)
class Sample:
    """Grows as pages are read. The same answers always lead to the same next choice."""

    examples: list[str] = field(default_factory=list)
    pages: dict[str, SampledPage] = field(default_factory=dict)
    #: Every URL that was met, but for those that turned out to be no page.
    known: set[str] = field(default_factory=set)
    addresses: dict[str, UrlTemplate] = field(default_factory=dict)
    #: The studied URLs that each page links to.
    links: dict[str, Sequence[str]] = field(default_factory=dict)
    _places: defaultdict[str, Counter[str]] = field(default_factory=lambda: defaultdict(Counter))
    _sitemaps: dict[str, str] = field(default_factory=dict)
    _failed: dict[str, UrlTemplate] = field(default_factory=dict)

    def add_page(self, url: str, page: SampledPage, links: Iterable[tuple[str, str]] = ()) -> None:
        """*links* are URLs, each with its place on the page."""
        self.pages[url] = page
        self.known.add(url)
        self._failed.pop(url, None)
        self.addresses[url] = UrlTemplate.of(url)
        places = dict(links)
        self.links[url] = self._meet(places)
        for link in self.links[url]:
            self._places[link][places[link]] += 1

    def add_listed(self, sitemap: str, urls: Iterable[str]) -> None:
        for url in self._meet(urls):
            self._sitemaps.setdefault(url, sitemap)

    def discard(self, url: str) -> None:
        """The URL redirects, fails or is forbidden."""
        if url not in self.pages:
            self.known.discard(url)
            self.addresses.pop(url, None)
            self._failed[url] = UrlTemplate.of(url)

    def strata(self) -> dict[str, Stratum]:
        addresses = self.addresses | self._failed
        shapes = shapes_of(addresses.values())
        names = {url: _name_of(addresses[url], shape) for url, shape in shapes.items()}
        prefixes = Counter((shapes[url], prefix_of(name)) for url, name in names.items())
        has_many_sitemaps = len(set(self._sitemaps.values())) > 1
        strata = {}
        for url, shape in shapes.items():
            style = prefix_of(names[url])
            if prefixes[shape, style] < _COMMON_PREFIX and not style.endswith((":", "%3A")):
                style = ""
            # A long name is a title, whatever it ends in.
            if names[url][-1:].isdigit() and names[url].count("-") < 2:
                style += NUMBER
            places = self._places.get(url, Counter())
            source = self._sitemaps.get(url, "")
            if places and not (source and has_many_sitemaps):
                source = places.most_common(1)[0][0]
            in_menu = places.total() > max(1, len(self.pages) / 2)
            strata[url] = Stratum(shape, style, source, in_menu)
        return strata

    def next_urls(self, count: int, *, only_proven: bool = False) -> list[str]:
        """The URLs that would tell the most: those of big groups of which little has been read.

        With *only_proven*, they are shaped like a page that was read, if any such is left.
        """
        strata = self.strata()
        unread: defaultdict[Stratum, list[str]] = defaultdict(list)
        for url in sorted(self.addresses.keys() - self.pages.keys(), key=_shuffled):
            unread[strata[url]].append(url)
        proven = {strata[url].shape for url in self.pages}
        if only_proven and any(each.shape in proven for each in unread):
            unread = defaultdict(list, {k: v for k, v in unread.items() if k.shape in proven})
        sizes = Counter(group for each in strata.values() for group in _groups(each))
        read = Counter(group for url in self.pages for group in _groups(strata[url]))
        for url in self._failed:
            read.update(_groups(strata[url]))
        wasted = Counter(strata[url].shape for url, page in self.pages.items() if page.waste)
        broken = Counter(_sort_of(strata[url].shape) for url in self._failed)
        for shape in proven:
            del broken[_sort_of(shape)]
        queries = sum(bool(strata[url].shape.frame.keys) for url in self.pages)
        opened = {self.addresses[url].parts[:1] for url in self.pages}
        styles = {(strata[url].shape, strata[url].style) for url in self.examples}
        frames = {strata[url].shape.frame for url in self.examples}

        def worth(stratum: Stratum) -> float:
            frame = stratum.shape.frame
            value = sum(
                math.log2(1 + sizes[group]) / math.pow(1 + read[group], 1.5)
                for group in _groups(stratum)
            )
            # Such a page may be of any kind, whatever its neighbours are.
            if stratum.in_menu and (stratum.shape.is_flat or not read[stratum.shape,]):
                value += 1
            # One link may be all that is known yet of a big part of the site.
            first = stratum.shape.parts[:1]
            if frame.depth > 1 and first not in opened and first[0] not in (NAME, NUMBER):
                value += 1
            value /= (1 + wasted[stratum.shape] + broken[_sort_of(stratum.shape)]) ** 2
            if stratum.style and (stratum.shape, stratum.style) in styles:
                return 9 * value
            if frame in frames:
                return 3 * value
            # A shop's filters make any number of shapes, and must not use the sample up.
            if frame.keys:
                return value / (2 + queries / 3)
            if frame.is_file:
                return value / 2
            return value

        chosen: list[str] = []
        while len(chosen) < count:
            open_strata = [each for each, urls in unread.items() if urls]
            if not open_strata:
                break
            best = max(open_strata, key=worth)
            chosen.append(unread[best].pop())
            read.update(_groups(best))
            opened.add(best.shape.parts[:1])
        return chosen

    def lookalikes(self) -> list[str]:
        """The URLs, read or not, that have an example's shape. Those in menus come last."""
        strata = self.strata()
        shapes = {strata[url].shape for url in self.examples}
        urls = [url for url in self.addresses if strata[url].shape in shapes]
        urls.sort(key=lambda url: (strata[url].in_menu, _shuffled(url)))
        return [url for url in urls if url not in self.examples]

    def _meet(self, urls: Iterable[str]) -> Sequence[str]:
        """Return those that are studied."""
        urls = [url for url in urls if url not in self._failed]
        self.known.update(urls)
        new = sorted((url for url in urls if url not in self.addresses), key=_shuffled)
        room = max(100, min(_MOST_FROM_ONE_SOURCE, _MOST_STUDIED - len(self.addresses)))
        self.addresses.update((url, UrlTemplate.of(url)) for url in new[:room])
        return [url for url in urls if url in self.addresses]


def _groups(stratum: Stratum) -> tuple[Hashable, ...]:
    """Ever narrower groups that a stratum belongs to."""
    shape = stratum.shape
    return _sort_of(shape), (shape,), (shape, stratum.style), stratum


def _sort_of(shape: Shape) -> Hashable:
    """What shapes have in common whose URLs differ only in their folders' names."""
    return shape.frame, tuple(part == NUMBER for part in shape.parts), shape.ending


def _name_of(address: UrlTemplate, shape: Shape) -> str:
    names = (part for part, form in zip(address.parts, shape.parts, strict=True) if form == NAME)
    return next(names, "")


def _shuffled(url: str) -> tuple[int, str]:
    """An order that spreads a sample, and is the same for a site on any host."""
    return zlib.crc32(url.split("/", 3)[-1].encode()), url
