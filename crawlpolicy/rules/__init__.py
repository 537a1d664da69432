"""Custom extraction rules, in the shape of Diffbot's Custom API or as field-to-selector pairs."""

from dataclasses import dataclass, field
from typing import Any, Self

from turbohtml import Document

from crawlpolicy.rules.parser import read_rule_sets
from crawlpolicy.rules.rule import RuleSet, apply_rules
from crawlpolicy.rules.selector import Record

__all__ = ["Rules"]


@dataclass(frozen=True, slots=True)
class Rules:
    """A job's rule sets, checked and compiled."""

    #: The JSON value that the rules were read from.
    source: Any
    sets: tuple[RuleSet, ...] = field(compare=False, repr=False)

    @classmethod
    def parse(cls, value: object) -> Self:
        """Check and compile decoded JSON; raise ValueError, with one line, if it is wrong."""
        return cls(value, read_rule_sets(value))

    @property
    def names(self) -> tuple[str, ...]:
        """The top-level fields, in order."""
        return tuple(dict.fromkeys(rule.name for each in self.sets for rule in each.rules))

    @property
    def rows(self) -> str | None:
        """The rule sets' own `rows`, on which they all agree."""
        return next((each.rows for each in self.sets if each.rows), None)

    @property
    def are_light(self) -> bool:
        """Whether they run no regex, and no search of the page for each element."""
        return all(each.is_light for each in self.sets)

    def for_pages(self) -> Self | None:
        """Without the rule sets that start from a record."""
        if self.rows is None:
            return self
        sources = [each.source for each in self.sets if each.rows is None]
        return self.parse(sources) if sources else None

    def prefilter(self, tree: Document, url: str) -> None:
        """Remove from *tree* what the rule sets for *url* want unseen."""
        for each in self.sets:
            if each.prefilters and each.covers(url):
                for selector in each.prefilters:
                    selector.remove(tree)

    def apply(self, tree: Document, url: str, record: Record | None = None) -> dict[str, Any]:
        """The fields of the page, or of one *record* of it; None for one that was not found."""
        rules = [rule for each in self.sets if each.covers(url) for rule in each.rules]
        return apply_rules(rules, tree if record is None else record, tree, url)

    def __hash__(self) -> int:
        return hash(self.names)

    def __reduce__(self) -> tuple[Any, ...]:
        return self.parse, (self.source,)
