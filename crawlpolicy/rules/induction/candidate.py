"""A possible rule for one field."""

from dataclasses import dataclass

from turbohtml import Element

from crawlpolicy.rules.induction.paths import Basis
from crawlpolicy.rules.induction.regions import Region
from crawlpolicy.rules.induction.substrings import Replacement
from crawlpolicy.rules.rule import Shape

#: What a rule finds on a page: nothing, one text, or a list's items.
Texts = tuple[str, ...]


@dataclass(frozen=True, kw_only=True, slots=True)
class CandidateRule:
    """A selector with its filters, and how likely it is to fail before any page is asked."""

    selector: str
    filters: tuple[Replacement, ...] = ()
    #: A rule with filters never takes only the first.
    shape: Shape = "lines"
    cost: float
    basis: Basis
    #: The example's element that it was made for. Candidates for one element are near copies.
    origin: Element | None = None

    def find(self, page: Region) -> Texts:
        """What the rule would give. The selector runs once, however many candidates share it."""
        texts = page.read(self.selector)
        if self.shape == "first":
            texts = texts[:1]
        elif self.shape == "lines":
            texts = ["\n".join(texts)]
        for each in self.filters:
            texts = [each.apply(text) for text in texts]
        return tuple(filter(None, map(str.strip, texts)))

    def as_json(self) -> object:
        if self.filters:
            return {"selector": self.selector, "filters": [f.as_json() for f in self.filters]}
        if self.shape == "lines":
            return {"selector": self.selector}
        if self.shape == "list":
            return [self.selector]
        return self.selector
