"""A possible rule for one field."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from turbohtml import Element

from crawlpolicy.rules.induction.paths import Basis
from crawlpolicy.rules.induction.regions import Region
from crawlpolicy.rules.replacement import Replacement
from crawlpolicy.rules.rule import Shape
from crawlpolicy.rules.selector import compiled

_AVOIDANCE_COST = 0.2
_LAST_COST = 0.6
#: What a rule finds on a page: nothing, one text, or a list's items.
Texts = tuple[str, ...]


@dataclass(frozen=True, kw_only=True, slots=True)
class CandidateRule:
    """A selector with its filters, and how likely it is to fail before any page is asked."""

    selector: str
    #: The selectors of an `exclude` filter.
    exclusions: tuple[str, ...] = ()
    filters: tuple[Replacement, ...] = ()
    #: A rule with filters never takes only the first.
    shape: Shape = "lines"
    #: Whether the selector's attribute is written as a filter, which reads the first match.
    has_attribute_filter: bool = False
    cost: float
    basis: Basis
    #: The example's element that it was made for. Candidates for one element are near copies.
    origin: Element | None = None
    #: The words that name the value there, such as "Weight:".
    label: str | None = None

    def find(self, page: Region) -> Texts:
        """What the rule would give. The selector runs once, however many candidates share it."""
        texts = page.read(self.selector, self.exclusions)
        if self.shape == "first":
            texts = texts[:1]
        elif self.shape == "lines":
            texts = ["\n".join(texts)]
        for each in self.filters:
            texts = [each.apply(text) for text in texts]
        return tuple(filter(None, map(str.strip, texts)))

    @property
    def key(self) -> object:
        """What it does, without why it was proposed."""
        return self.selector, self.exclusions, self.filters, self.shape

    def reads_former_price(self, page: Region) -> bool:
        return self.find(page) != self.find(page.with_other_former_prices)

    def avoiding(self, formers: Sequence[str | None]) -> "Iterator[CandidateRule]":
        """Rules that pass over former prices: those of these selectors, or any before the last."""
        if not formers or not compiled(self.selector).is_css:
            return
        elements, colons, rest = self.selector.partition("::")
        cost = self.cost + _AVOIDANCE_COST
        for css in filter(None, formers):
            yield replace(self, selector=f"{elements}:not({css}, {css} *){colons}{rest}", cost=cost)
            if not rest and self.shape != "list":
                yield replace(self, exclusions=(css,), shape="lines", cost=cost)
        if self.shape != "list":
            yield replace(self, selector=f"{elements}:last{colons}{rest}", cost=cost + _LAST_COST)

    def as_json(self) -> object:
        filters = [each.as_json() for each in self.filters]
        if self.exclusions:
            filters.insert(0, {"type": "exclude", "args": list(self.exclusions)})
        if self.has_attribute_filter:
            selector = compiled(self.selector)
            filters.insert(0, {"type": "attribute", "args": [selector.attribute]})
            return {
                "selector": re.sub(r"::attr\(.*\)$|/@[\w-]+$", "", self.selector),
                "filters": filters,
            }
        if filters:
            return {"selector": self.selector, "filters": filters}
        if self.shape == "lines":
            return {"selector": self.selector}
        if self.shape == "list":
            return [self.selector]
        return self.selector
