"""Which of a site's known URLs are of one kind.

A template that is made for one sort of thing, such as a post or a product, is a kind wherever its
pages lie. Listings, and the pages of a manual that has one template for all, are told apart by
their folders.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable, Sequence
from functools import cache
from typing import NamedTuple

from crawlpolicy.discovery.kinds.sample import Sample, Stratum
from crawlpolicy.discovery.kinds.sections import Path, Sections
from crawlpolicy.discovery.kinds.templates import Signature, templates_of
from crawlpolicy.discovery.urls.template import family_of

_VIEWS = "views of other pages"
# These stand for all templates that leave it to the folders to tell kinds apart.
_LISTING = "listing"
_MANUAL = "manual"

#: Pages of one shape are taken to be closer than their markup says.
_SAME_SHAPE = 0.6
#: A shape's commonest template speaks for all its strata from this share on.
_UNMIXED = 0.8
_MAJORITY = 0.65
#: With this share of later pages or of indexes, a template is no item's.
_MANY = 0.2
#: From so many pages on, what they have in common is no chance.
_TELLING = 3


class Label(NamedTuple):
    """What the URLs of one kind have in common."""

    template: str = ""
    section: Path | None = None
    #: How their names begin, or what they add to the URL of the page that they are a view of.
    affix: str = ""
    waste: str | None = None

    @property
    def is_listing(self) -> bool:
        return self.template == _LISTING

    @property
    def is_for_items(self) -> bool:
        """Whether its template is made for one sort of thing."""
        return self.section is None


class Labels(dict[str, Label]):
    """By URL. One that is like no sampled page has no label."""

    def __init__(self, sample: Sample) -> None:
        self._sample = sample
        self._strata = strata = sample.strata()
        self.sections = Sections(sample.addresses, {url: strata[url].shape for url in strata})
        self._features = {
            url: page.features
            for url, page in sample.pages.items()
            if page.features and (not page.waste or url in sample.examples)
        }
        #: Of each sampled page that is no waste.
        self.templates = self._find_templates()
        self._votes: defaultdict[Hashable, Counter[str]] = defaultdict(Counter)
        for url in sorted(self.templates):
            for group in _voters(strata[url]):
                self._votes[group][self.templates[url]] += 1
        self._label_urls()
        self._set_indexes_apart()
        self._set_views_apart()
        self._set_waste_apart()

    def is_mixed(self, url: str) -> bool:
        """Whether URLs like a sampled one lead to different templates."""
        stratum = self._strata[url]
        votes = self._votes[stratum]
        return not stratum.in_menu and max(votes.values(), default=0) < _MAJORITY * votes.total()

    def sell(self, urls: Iterable[str]) -> bool:
        """Whether these sampled pages all have a price and a way to buy."""
        return self._signature(url for url in urls if url in self._features).sells

    def in_menu(self, url: str) -> bool:
        return self._strata[url].in_menu

    def _find_templates(self) -> dict[str, str]:
        strata, features = self._strata, self._features
        siblings: defaultdict[Hashable, list[str]] = defaultdict(list)
        for url in sorted(features):
            shape = strata[url].shape
            siblings[strata[url] if shape.is_flat else shape.ending or shape].append(url)

        def kinship(one: str, other: str) -> float:
            shape = strata[one].shape
            if shape == strata[other].shape and not shape.is_flat:
                return _SAME_SHAPE
            return 1.0

        templates = templates_of(features, siblings.values(), kinship)
        for url, page in self._sample.pages.items():
            if url not in features and not page.waste:
                templates[url] = page.media_type
        return templates

    def _label_urls(self) -> None:
        likeliest, label_of = cache(self._likeliest), cache(self._label)
        for url in self._sample.addresses:
            stratum = self._strata[url]
            template = likeliest(stratum)
            # Elsewhere, one odd page among its neighbours is still one of them.
            if url in self.templates and (stratum.shape.is_flat or stratum.in_menu or not template):
                template = self.templates[url]
            if template:
                section, prefix = self.sections.section(url), self.sections.prefix(url)
                self[url] = label_of(template, section, prefix, stratum.shape.namespace)
        for url in self._sample.addresses.keys() - self.keys():
            if (first := self.sections.first_page(url)) and first in self:
                self[url] = self[first]

    def _label(self, template: str, section: Path, prefix: str, namespace: str) -> Label:
        urls = [url for url in self.templates if self.templates[url] == template]
        if urls[0] not in self._features:
            return Label(template)
        signature = self._signature(urls)
        indexes = [url for url in self._features if self.sections.is_index(url)]
        is_listing = _are_many(urls, self.sections.is_paged) and not signature.declares_item
        is_listing |= signature.lists_posts
        # A blog's home page may show whole posts, so only the indexes of folders count.
        inner = [self._features[url] for url in indexes if self.sections.section(url)]
        is_like = signature.fits if len(urls) >= _TELLING else signature.has_frame_of
        has_indexes = _are_many(urls, self.sections.is_index) or any(map(is_like, inner))
        if signature.marks and not (is_listing or has_indexes):
            return Label(template, affix=namespace)
        affix = namespace or prefix
        if is_listing:
            return Label(_LISTING, section, affix)
        is_framed_alike = any(signature.has_frame_of(self._features[url]) for url in indexes)
        if has_indexes or is_framed_alike:
            return Label(_MANUAL, section, affix)
        if prefix or not signature.has_own_frame:
            return Label(template, section, affix)
        return Label(template, affix=affix)

    def _set_indexes_apart(self) -> None:
        """A blog's index that shows whole posts has their template, and is none of them."""
        pages = self._sample.pages
        posts = Counter(
            self.get(url)
            for url in pages
            if pages[url].type == "article" and pages[url].is_complete
        )
        for url in self.templates:
            if pages[url].type == "list" and posts[self[url]] > 1 and self.sections.is_index(url):
                self[url] = Label(_LISTING, self.sections.section(url))

    def _set_views_apart(self) -> None:
        """Such as a product's review form, or a listing in another order."""
        views = self.sections.views()
        asked_for = {views[url][1] for url in self._sample.examples if url in views}
        for url, (page, added) in views.items():
            if page not in self or added in asked_for:
                continue
            label, own = self[page], self.get(url, self[page])
            is_filter = (
                "?" in url and added[0] != "&" and not (label.is_for_items or own.is_for_items)
            )
            is_view_of_view = label.waste and "?" in url
            if is_filter or is_view_of_view or (own == label and label.template != _MANUAL):
                self[url] = Label(
                    label.template, affix=added[0] if "?" in url else added, waste=_VIEWS
                )

    def _set_waste_apart(self) -> None:
        """A family of URLs is waste, as it would be to a crawl, if all its sampled pages are."""
        pages = self._sample.pages
        real = {family_of(url) for url in self.templates}
        wasted = {family_of(url): pages[url].waste for url in pages if url not in self.templates}
        for url in self._sample.addresses if wasted else ():
            family = family_of(url)
            is_seen = url in pages and url not in self.templates
            if is_seen or (family in wasted and family not in real):
                self[url] = Label(family, waste=wasted[family])

    def _signature(self, urls: Iterable[str]) -> Signature:
        members = set(urls)
        return Signature(
            [self._features[url] for url in members],
            [features for url, features in self._features.items() if url not in members],
        )

    def _likeliest(self, stratum: Stratum) -> str | None:
        own, *wider, alike = (self._votes.get(group, Counter()) for group in _voters(stratum))
        if not wider[-1]:
            return _clear_winner(alike)
        weight = 0.5 if _clear_winner(wider[-1]) else 0.2
        scores: defaultdict[str, float] = defaultdict(float, own)
        for votes, factor in zip(wider, (2, 1, 0.5), strict=True):
            for template, count in votes.items():
                scores[template] += weight * factor * count / votes.total()
        return max(scores, key=scores.__getitem__)


def _voters(stratum: Stratum) -> tuple[Hashable, ...]:
    """The groups whose sampled pages say what a stratum's other pages are, the closest first."""
    shape = stratum.shape
    alike = shape.frame.extension, shape.frame.keys, shape.ending or shape.parts[:-1], None
    return (
        stratum,
        (shape, stratum.style, stratum.in_menu),
        (shape, stratum.source),
        (shape,),
        alike,
    )


def _are_many(urls: Sequence[str], condition: Callable[[str], bool]) -> bool:
    return sum(map(condition, urls)) >= _MANY * len(urls)


def _clear_winner(votes: Counter[str]) -> str | None:
    for template, count in votes.most_common(1):
        if count >= _UNMIXED * votes.total():
            return template
    return None
