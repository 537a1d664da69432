"""The places where a page holds a value: in an element, a piece of text or an attribute."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice

from turbohtml import Element, Text

from crawlpolicy.document.references import absolute, base_of
from crawlpolicy.document.text import UNREAD, squeeze, text_of
from crawlpolicy.rules.induction.regions import Region
from crawlpolicy.rules.induction.values import ExampleValue, fold
from crawlpolicy.rules.rule import URL_ATTRIBUTES

_MAX_SURROUNDING_TEXT = 400
_MIN_PASSAGE_WORDS = 4
_ASIDE = (
    "nav, [role=navigation], footer, aside, select, "
    '[hidden], [style*="display:none"], [style*="display: none"]'
)


@dataclass(frozen=True, kw_only=True, slots=True)
class Occurrence:
    """A value inside the text that a selector could read."""

    element: Element
    #: What is read in place of the element's whole text, if anything.
    text_node: Text | None = None
    attribute: str | None = None
    before: str = ""
    shown: str
    after: str = ""
    #: Whether the value is the text of this element together with that of later ones.
    is_joined: bool = False

    @property
    def is_part(self) -> bool:
        return bool(self.before or self.after)

    def cost(self, value: ExampleValue) -> float:
        """How unlikely it is that this is the place that the user meant."""
        cost = 0.0
        if self.is_part:
            cost += 1.3 + min(1.5, len(self.before + self.after) / 100)
        if self.text_node is not None or self.is_joined:
            cost += 0.3
        if self.attribute and self.attribute not in URL_ATTRIBUTES:
            cost += 0.4 + 0.8 * (self.attribute not in ("content", "datetime"))
        if self.attribute and self.is_part:
            cost += 1.2
        if self.shown != value.text and self.shown.lower().rstrip("/") == value.text.lower():
            cost += 1.0  # Another place may have it letter for letter.
        if self.element.closest(_ASIDE):
            cost += 0.8
        return cost


def find_occurrences(page: Region, value: ExampleValue) -> list[Occurrence]:
    """The places of *value*, the likeliest first."""
    found = [*_in_text(page, value), *_in_paragraphs(page, value), *_in_attributes(page, value)]
    return sorted(found, key=lambda each: each.cost(value))


def _in_text(page: Region, value: ExampleValue) -> Iterator[Occurrence]:
    pending = page.tree.select(":root") if page.record is None else [page.record]
    while pending:
        element = pending.pop()
        if element.tag in UNREAD or not value.may_be_in(_raw_text(element)):
            continue
        children = [child for child in element if isinstance(child, Element)]
        pending += reversed(children)
        is_innermost = not any(value.may_be_in(child.text) for child in children)
        text = text_of(element)
        for before, shown, after in _splits(text, value):
            if len(before + after) <= _MAX_SURROUNDING_TEXT or is_innermost:
                yield Occurrence(element=element, before=before, shown=shown, after=after)
        for node in element:
            if children and isinstance(node, Text):
                for before, shown, after in _splits(squeeze(node.data), value):
                    yield Occurrence(
                        element=element, text_node=node, before=before, shown=shown, after=after
                    )


def _raw_text(element: Element) -> str:
    if element.select_one(", ".join(UNREAD)):
        return text_of(element)
    return element.text


def _in_paragraphs(page: Region, value: ExampleValue) -> Iterator[Occurrence]:
    """The first of several lines that make up the value, perhaps with adverts between them."""
    lines, rest = value.matching_lines(page.lines)
    if len(lines) > 1 and not rest and len(value.text.split()) >= _MIN_PASSAGE_WORDS:
        for each in _in_text(page, ExampleValue(lines[0])):
            if each.text_node is None and not each.before:
                yield Occurrence(element=each.element, shown="\n".join(lines), is_joined=True)


def _in_attributes(page: Region, value: ExampleValue) -> Iterator[Occurrence]:
    address = None
    if re.search(r"[/.?]", value.text):
        address = absolute(base_of(page.tree, page.url), value.text)
    for element, name, text in page.attributes:
        if text == address and name in URL_ATTRIBUTES:
            yield Occurrence(element=element, attribute=name, shown=text)
            continue
        for before, shown, after in _splits(text, value):
            yield Occurrence(
                element=element, attribute=name, before=before, shown=shown, after=after
            )


def _splits(text: str, value: ExampleValue) -> Iterator[tuple[str, str, str]]:
    for start, end in islice(value.spans(text), 2):
        if fold(text[:start] + text[end:]):
            yield text[:start], text[start:end], text[end:]
        else:
            yield "", text, ""
