"""Compiled rules, and what they find in a page."""

from __future__ import annotations

import copy
from collections.abc import Iterable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Literal, TypeVar

from turbohtml import Document, Element, Node

from crawlpolicy.document.text import text_of
from crawlpolicy.rules.json_path import Entry
from crawlpolicy.rules.replacement import Replacement
from crawlpolicy.rules.selector import Record, Selector

if TYPE_CHECKING:
    from regex import Pattern

#: Their values are made absolute.
URL_ATTRIBUTES = frozenset({"href", "src", "poster", "data-src"})
#: What several matches become: the first, lines of one text, or a list.
Shape = Literal["first", "lines", "list"]
_Record = TypeVar("_Record", bound=Record)


@dataclass(frozen=True, kw_only=True, slots=True)
class Rule:
    """How to find one field."""

    name: str
    selector: Selector | None = None
    value: Any = None
    attribute: str | None = None
    exclusions: tuple[Selector, ...] = ()
    replacements: tuple[Replacement, ...] = ()
    rules: tuple[Rule, ...] = ()
    shape: Shape = "first"
    #: The JSON that it was read from.
    source: Any = None

    @property
    def is_light(self) -> bool:
        parts = (*filter(None, [self.selector]), *self.exclusions)
        if self.replacements or not all(selector.is_light for selector in parts):
            return False
        return all(rule.is_light for rule in self.rules)

    def find(self, scope: Node | Entry, tree: Document, url: str) -> Any:
        if self.selector is None:
            return self.value
        matches = self.selector.matches(scope)
        if self.value is not None:
            return None if next(matches, None) is None else self.value
        if self.rules:
            scopes = (self._trimmed(match) for match in matches if not isinstance(match, str))
            return [apply_rules(self.rules, each, tree, url) for each in scopes] or None
        values = filter(None, (self._read(match, tree, url) for match in matches))
        if self.shape == "list":
            return [text for value in values if (text := self.replaced(value))] or None
        found = "\n".join(values) if self.shape == "lines" else next(values, "")
        return (found and self.replaced(found)) or None

    def _read(self, match: Record | str, tree: Document, url: str) -> str:
        assert self.selector is not None
        if isinstance(match, dict):
            return ""
        if isinstance(match, str):
            text = match.strip()
        elif self.attribute:
            text = (match.attr(self.attribute) or "").strip()
        else:
            text = text_of(self._trimmed(match))
        if text and (self.attribute or self.selector.attribute) in URL_ATTRIBUTES:
            # Imported late: most rules read only text, and a worker then starts sooner.
            from crawlpolicy.document.references import absolute, base_of

            return absolute(base_of(tree, url), text) or text
        return text

    def _trimmed(self, element: _Record) -> _Record:
        if self.exclusions and isinstance(element, Element):
            element = copy.deepcopy(element)  # Other rules must still see what this one excludes.
            for selector in self.exclusions:
                selector.remove(element)
        return element

    def replaced(self, text: str) -> str:
        for each in self.replacements:
            text = each.apply(text)
        return text.strip()


@dataclass(frozen=True, kw_only=True, slots=True)
class RuleSet:
    """The rules for the pages whose URL matches."""

    rules: tuple[Rule, ...]
    url_pattern: Pattern[str] | None = None
    prefilters: tuple[Selector, ...] = ()
    #: What the rules start from, as the argument `rows` says it.
    rows: str | None = None
    source: Any = None

    @property
    def is_light(self) -> bool:
        if self.url_pattern or not all(selector.is_light for selector in self.prefilters):
            return False
        return all(rule.is_light for rule in self.rules)

    def covers(self, url: str) -> bool:
        return self.url_pattern is None or self.url_pattern.search(url) is not None


def apply_rules(
    rules: Iterable[Rule], scope: Node | Entry, tree: Document, url: str
) -> dict[str, Any]:
    """Of several rules for one field, the last that finds something wins."""
    fields: dict[str, Any] = {}
    for rule in rules:
        value = rule.find(scope, tree, url)
        if value is not None or rule.name not in fields:
            fields[rule.name] = value
    return fields
