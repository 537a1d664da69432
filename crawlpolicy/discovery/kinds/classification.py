"""From a sample to the site's kinds of page."""

import re
from collections import Counter, defaultdict
from collections.abc import Collection
from dataclasses import dataclass

from crawlpolicy.discovery.kinds.expressions import expression_for
from crawlpolicy.discovery.kinds.labels import Label, Labels
from crawlpolicy.discovery.kinds.sample import Sample

#: A kind has a type once this many of its pages agree, and they are this share of those read.
_VOTES = 3
_MAJORITY = 0.65
#: So many links to another kind's pages make a page a listing of them.
_LISTED = 3
_NO_ITEMS = (None, "list", "page")


@dataclass(frozen=True, slots=True, kw_only=True)
class PageKind:
    """Pages that are built alike, and the URLs that they have."""

    regex: str
    #: The commonest type among its sampled pages, and whether they agree enough to speak for all.
    type: str | None
    is_typed: bool
    #: All its sampled pages have the field that their type is known by.
    is_complete: bool
    #: How many known URLs it has, and how many of those continue no other.
    urls: int
    first_pages: int
    example: str
    #: Why its pages are not worth fetching, if they are not.
    waste: str | None
    is_file: bool


class Kinds:
    """The kinds that a sample shows, each with its regex and its type."""

    def __init__(self, sample: Sample) -> None:
        self._sample = sample
        self._labels = Labels(sample)
        self._sizes = Counter(self._labels.values())
        is_paged = self._labels.sections.is_paged
        self._later_pages = Counter(label for url, label in self._labels.items() if is_paged(url))
        self._read: defaultdict[Label, list[str]] = defaultdict(list)
        for url in sample.pages:
            self._read[self._labels[url]].append(url)
        self._types = {label: self._commonest_type(label) for label in self._read}

    def like(self, examples: Collection[str]) -> str:
        """The regex for the URLs that are of an example's kind."""
        return self._expression({self._labels[url] for url in examples})

    def all(self) -> list[PageKind]:
        """The biggest first."""
        return sorted(map(self._kind, self._read), key=lambda kind: (-kind.urls, kind.regex))

    def _kind(self, label: Label) -> PageKind:
        pages, read, regex = self._sample.pages, self._read[label], self._expression({label})
        commonest, overruled = self._types[label], self._type_by_role(label)
        is_paged = self._labels.sections.is_paged

        def awkwardness(url: str) -> tuple[bool, ...]:
            own = pages[url].type
            return is_paged(url), own != overruled, own != commonest

        return PageKind(
            regex=regex,
            type=overruled or commonest,
            is_typed=commonest is not None and (overruled is not None or self._agrees(label)),
            is_complete=all(pages[url].is_complete for url in read if pages[url].type == commonest),
            urls=sum(1 for _ in filter(re.compile(regex).search, self._sample.known)),
            first_pages=self._sizes[label] - self._later_pages[label],
            example=min(read, key=awkwardness),
            waste=label.waste,
            is_file=not pages[read[0]].features,
        )

    def _commonest_type(self, label: Label) -> str | None:
        types = Counter(self._sample.pages[url].type for url in self._read[label])
        return types.most_common(1)[0][0]

    def _agrees(self, label: Label) -> bool:
        pages, read, templates = self._sample.pages, self._read[label], self._labels.templates
        agreed = [templates[url] for url in read if pages[url].type == self._types[label]]
        # Several pages of another template and another type are no odd ones.
        others = Counter(templates[url] for url in read if templates[url] not in agreed)
        if any(count > 1 for count in others.values()) or any(map(self._labels.is_mixed, read)):
            return False
        return len(agreed) >= max(_VOTES, _MAJORITY * len(read))

    def _type_by_role(self, label: Label) -> str | None:
        """The type that a kind's part in the site gives it, whatever each page looks like."""
        if self._types[label] is None:
            return None
        if label.waste:
            return "page"
        if self._lists_items(label):
            return "list"
        is_text = self._types[label] in ("article", "page") and label.is_for_items
        if is_text and self._labels.sell(self._read[label]):
            return "product"
        # Beside more posts with a date, texts without one are standing pages, such as "About".
        if self._types[label] == "article" and not self._is_dated(label):
            articles = (each for each, name in self._types.items() if name == "article")
            if any(
                self._is_dated(each) and self._sizes[each] > self._sizes[label] for each in articles
            ):
                return "page"
        return None

    def _is_dated(self, label: Label) -> bool:
        read = self._read[label]
        return sum(self._sample.pages[url].is_complete for url in read) > len(read) / 2

    def _lists_items(self, label: Label) -> bool:
        """A blog's archive may show whole posts, and still only lists them."""
        labels, read = self._labels, self._read[label]

        is_paged = self._later_pages[label] > 0

        def is_listed(link: str) -> bool:
            other = labels.get(link, label)
            name = self._types.get(other)
            is_bigger = self._sizes[other] > self._sizes[label] and not other.waste
            if other == label or labels.in_menu(link):
                return False
            if name in _NO_ITEMS or not other.is_for_items:
                return name == "page" and is_bigger and is_paged
            return not label.is_for_items or (is_bigger and name == self._types[label])

        # A shop's empty categories look like any other page.
        full = [url for url in read if self._sample.pages[url].type == "list"]
        # A chapter of a manual may link to many others, and is no listing for that.
        is_index = self._sizes[label] == 1 or any(map(labels.sections.is_index, read))
        if label.is_listing or label.is_for_items or is_index:
            full = read
        listings = sum(sum(map(is_listed, self._sample.links[url])) >= _LISTED for url in full)
        return listings >= max(1, len(full) / 3, len(read) / 8)

    def _expression(self, labels: Collection[Label]) -> str:
        wanted, unwanted = [], []
        for url, address in sorted(self._sample.addresses.items()):
            if self._labels.get(url) in labels:
                wanted.append(address)
            elif url in self._labels:
                unwanted.append(address)
        return expression_for(wanted, unwanted)
