"""From a sample to the site's kinds of page."""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Hashable, Iterable
from dataclasses import dataclass

from crawlpolicy.discovery.kinds.expressions import expression_for
from crawlpolicy.discovery.kinds.sample import Sample, Stratum
from crawlpolicy.discovery.kinds.templates import templates_of

#: Pages of one shape are taken to be closer than their markup says.
_SAME_SHAPE = 0.6
#: A template with this share of the sample is a site's only one.
_MOST_PAGES = 0.7
#: A shape's commonest template speaks for all its strata from this share on.
_UNMIXED = 0.8
#: A kind has a type once this many of its pages agree, and they are this share of those read.
_VOTES = 3
_MAJORITY = 0.65


@dataclass(frozen=True, slots=True, kw_only=True)
class Kind:
    """Pages that are built alike, and the URLs that they have."""

    regex: str
    #: The commonest type among its sampled pages, and whether they agree enough to speak for all.
    type: str | None
    is_typed: bool
    #: How many known URLs it has.
    urls: int
    example: str
    #: Why its pages are not worth fetching, if they are not.
    waste: str | None


class Kinds:
    """Gives each known URL a label, which is the same for URLs of one kind."""

    def __init__(self, sample: Sample) -> None:
        self._sample = sample
        self._strata = sample.strata()
        self._templates = self._find_templates()
        votes: defaultdict[Hashable, Counter[str]] = defaultdict(Counter)
        for url in sorted(self._templates):
            for group in _voters(self._strata[url]):
                votes[group][self._templates[url]] += 1
        self._votes = dict(votes)
        self._labels = self._label_urls()

    def like(self, examples: Collection[str]) -> str:
        """The regex for the URLs that are of an example's kind."""
        return self._expression({self._labels[url] for url in examples})

    def all(self) -> list[Kind]:
        """The biggest first."""
        read = defaultdict(list)
        for url in self._sample.pages:
            read[self._labels[url]].append(url)
        kinds = [self._kind(label, urls) for label, urls in read.items()]
        return sorted(kinds, key=lambda kind: (-kind.urls, kind.regex))

    def _kind(self, label: Hashable, read: list[str]) -> Kind:
        pages, regex = self._sample.pages, self._expression({label})
        types = Counter(pages[url].type for url in read)
        commonest, votes = types.most_common(1)[0]
        dissent = Counter(self._templates[url] for url in read if pages[url].type != commonest)
        agreed = {self._templates[url] for url in read if pages[url].type == commonest}
        # Several pages of another template and another type are no odd ones.
        is_mixed = any(count > 1 and name not in agreed for name, count in dissent.items())
        is_mixed |= any(self._is_mixed(self._strata[url]) for url in read)
        example = next(url for url in read if pages[url].type == commonest)
        return Kind(
            regex=regex,
            type=commonest,
            is_typed=votes >= max(_VOTES, _MAJORITY * len(read)) and not is_mixed,
            urls=sum(1 for _ in filter(re.compile(regex).search, self._sample.known)),
            example=example,
            waste=pages[example].waste,
        )

    def _is_mixed(self, stratum: Stratum) -> bool:
        """Whether its URLs lead to different templates, so that only a page itself can tell."""
        votes = self._votes[stratum]
        return not stratum.in_menu and max(votes.values()) < _MAJORITY * votes.total()

    def _expression(self, labels: Collection[Hashable]) -> str:
        wanted, unwanted = [], []
        for url in sorted(self._labels):
            if self._labels[url] in labels:
                wanted.append(self._sample.addresses[url])
            else:
                unwanted.append(self._sample.addresses[url])
        return expression_for(wanted, unwanted)

    def _find_templates(self) -> dict[str, str]:
        sample, strata = self._sample, self._strata
        features, others = {}, {}
        siblings: defaultdict[Hashable, list[str]] = defaultdict(list)
        for url, page in sample.pages.items():
            shape = strata[url].shape
            if page.waste and url not in sample.examples:
                others[url] = f"{page.waste} {shape.frame.keys}"
            elif not page.features:
                others[url] = page.media_type
            else:
                features[url] = page.features
                if shape.is_flat:
                    siblings[strata[url]].append(url)
                else:
                    siblings[shape].append(url)

        def kinship(one: str, other: str) -> float:
            shape = strata[one].shape
            if shape == strata[other].shape and not shape.is_flat:
                return _SAME_SHAPE
            return 1.0

        return templates_of(features, siblings.values(), kinship) | others

    def _label_urls(self) -> dict[str, Hashable]:
        """A URL of a shape that was never read gets no label."""
        sample, strata = self._sample, self._strata
        sizes = Counter(strata.values())
        likeliest = {stratum: self._likeliest(stratum) for stratum in sizes}
        everywhere = self._sitewide_templates()
        labels: dict[str, Hashable] = {}
        for url in sample.addresses:
            stratum = strata[url]
            template = likeliest[stratum]
            # Elsewhere, one odd page among its neighbours is still one of them.
            if stratum.shape.is_flat or stratum.in_menu or self._is_view(url):
                template = self._templates.get(url, template)
            if template in everywhere:
                labels[url] = template, stratum.shape
            elif template:
                labels[url] = template
        return labels

    def _is_view(self, url: str) -> bool:
        return url in self._sample.pages and bool(self._sample.pages[url].waste)

    def _likeliest(self, stratum: Stratum) -> str | None:
        own, *wider = (self._votes.get(group, Counter()) for group in _voters(stratum))
        if not wider[-1]:
            return None
        weight = 0.2
        if max(wider[-1].values()) >= _UNMIXED * wider[-1].total():
            weight = 0.5
        scores: defaultdict[str, float] = defaultdict(float, own)
        for votes, factor in zip(wider, (2, 1, 0.5), strict=True):
            for template, count in votes.items():
                scores[template] += weight * factor * count / votes.total()
        return max(scores, key=scores.__getitem__)

    def _sitewide_templates(self) -> set[str]:
        """Those that serve contents pages as well, as a manual's does. There only URLs differ."""
        addresses = self._sample.addresses
        members = defaultdict(list)
        for url, template in self._templates.items():
            if self._sample.pages[url].features and not self._is_view(url):
                members[template].append(addresses[url])
        root = _common_folder(each.folder for group in members.values() for each in group)
        found = set()
        for template, group in members.items():
            folders = {each.folder for each in group if not each.frame.keys}
            parents = {each.parts[: each.frame.depth - 1] for each in group}
            is_everywhere = (
                len(group) >= _MOST_PAGES * sum(map(len, members.values()))
                and _common_folder(folders) == root
                and not folders.isdisjoint(parents)
            )
            if root in folders or is_everywhere:
                found.add(template)
        return found


def _voters(stratum: Stratum) -> tuple[Hashable, ...]:
    """The groups whose sampled pages say what a stratum's other pages are, the closest first."""
    shape = stratum.shape
    return stratum, (shape, stratum.style, stratum.in_menu), (shape, stratum.source), (shape,)


def _common_folder(paths: Iterable[tuple[str, ...]]) -> tuple[str, ...]:
    common = []
    for parts in zip(*paths, strict=False):
        if len(set(parts)) > 1:
            break
        common.append(parts[0])
    return tuple(common)
