"""Selectors that reach a value from the words beside it, such as "Weight:"."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from turbohtml import Element, Text

from crawlpolicy.document.text import squeeze
from crawlpolicy.rules.induction.occurrences import Occurrence
from crawlpolicy.rules.induction.paths import SelectorPath, descents, is_filled_text
from crawlpolicy.rules.induction.regions import Region, ancestors_of, parent_of
from crawlpolicy.rules.induction.steps import NameHints, literal, position_of, tag_of

_MAX_LENGTH = 50
_FIXED_TEXT_COST = 1.3
_CLEAR_LABEL_COST = 1.4
_LABEL_TAGS = "th, dt, label, legend, summary, [class*=label i]"
_EMPHASIS = "b, strong, h2, h3, h4, h5, h6, td:first-child"
_OWN_LABEL = re.compile(r"(?:[^\W\d_]+[ .#-]{0,2}){1,3}[:：]?(?=\W*$)")


@dataclass(frozen=True, slots=True)
class _Label:
    """A piece of text that may name the value beside it."""

    node: Text
    cost: float

    def tests(self) -> Iterator[tuple[str, float]]:
        """XPath predicates: for the very text, and for its singular and plural."""
        # XPath's white space is only ASCII's.
        text = re.sub(r"[ \t\r\n]+", " ", self.node.data).strip(" ")
        yield f"[normalize-space()={literal(text)}]", self.cost
        stem = re.sub(r"(?:s|\(s\))?[\s:：]*$", "", text)
        if len(stem) > 3:
            yield f"[starts-with(normalize-space(), {literal(stem)})]", self.cost + 0.4


class LabelFinder:
    """Proposes paths by label on one example. The other pages show which texts are fixed."""

    def __init__(self, page: Region, others: Sequence[Region], hints: NameHints) -> None:
        self._page = page
        self._others = others
        self._hints = hints

    def paths(self, occurrence: Occurrence) -> Iterator[SelectorPath]:
        """Where the occurrence is a piece of text, these lead to that piece."""
        target = occurrence.text_node or occurrence.element
        record = self._page.record
        before, after = self._neighbours(target)
        for skipped, label in enumerate(before):
            yield from _paths_from_label(label, target, "following", 0.9 * skipped, record)
        for label in after:
            yield from _paths_from_label(label, target, "preceding", 1.4, record)
        if occurrence.attribute is None:
            yield from self._by_own_words(occurrence)
        if occurrence.text_node is None and record is None:
            yield from _by_column(occurrence.element)

    def is_labelled(self, occurrence: Occurrence) -> bool:
        """Whether a clear label comes right before the value."""
        before, _ = self._neighbours(occurrence.text_node or occurrence.element)
        return bool(before) and before[0].cost < _CLEAR_LABEL_COST

    def name_of(self, occurrence: Occurrence) -> str | None:
        """The label, if the page's markup or the field's name leaves no doubt that it is one."""
        if own := _OWN_LABEL.search(occurrence.before[-_MAX_LENGTH:]):
            return own[0] if own[0].endswith((":", "：")) else None
        before, _ = self._neighbours(occurrence.text_node or occurrence.element)
        if not before or before[0].cost >= _CLEAR_LABEL_COST:
            return None
        text = squeeze(before[0].node.data)
        in_table = parent_of(before[0].node).closest("td:first-child")
        return text if before[0].cost < _FIXED_TEXT_COST or in_table else None

    def _neighbours(self, target: Element | Text) -> tuple[list[_Label], list[_Label]]:
        before, after = self._page.text_nodes_around(target)
        return list(map(self._label, before[:-4:-1])), list(map(self._label, after[:1]))

    def _label(self, node: Text) -> _Label:
        text, parent = squeeze(node.data), parent_of(node)
        cost = 2.8
        if text.endswith((":", "：")) or parent.closest(_LABEL_TAGS):
            cost = 0.5
        elif parent.matches(_EMPHASIS):
            cost = 1.6
        seen_on = sum(text in page.texts for page in self._others)
        # Many rows of a table may have the same value in a column.
        enough = 2 if self._page.record is None else max(2, 0.9 * len(self._others))
        if seen_on >= enough and not parent.closest("a"):
            cost = min(cost, _FIXED_TEXT_COST)
        if re.search(r"\d[^:：]*$", text) or parent.closest("h1, title") or not text[1:]:
            cost += 2.0  # More likely another value than a label.
        return _Label(node, cost + self._hints.adjustment(text))

    def _by_own_words(self, occurrence: Occurrence) -> Iterator[SelectorPath]:
        """For a label that shares its text with the value."""
        tag, start = tag_of(occurrence.element), _any(occurrence.element, self._page.record)
        sides = (
            (_OWN_LABEL.search(occurrence.before[-_MAX_LENGTH:]), 1.2),
            (re.match(r"\W{0,3}[^\W\d_]{2,20}", occurrence.after), 1.8),
        )
        for match, cost in sides:
            if match is None:
                continue
            words = match[0].strip()
            cost += self._hints.adjustment(words) - 0.8 * words.endswith((":", "："))
            test = f"[contains(., {literal(words)})]"
            if occurrence.text_node is not None:
                yield SelectorPath(xpath=f"{start}/text(){test}", cost=cost, basis="label")
            else:
                yield SelectorPath(
                    xpath=f"//{tag}{test}[not(.//{tag}{test})]", cost=cost, basis="label"
                )


def _paths_from_label(
    label: _Label, target: Element | Text, side: str, extra: float, record: Element | None
) -> Iterator[SelectorPath]:
    if len(squeeze(label.node.data)) > _MAX_LENGTH:
        return
    around = ancestors_of(target)
    own: list[Element | Text] = [label.node, *ancestors_of(label.node)]
    level = next(level for level, each in enumerate(own) if each in around)
    # These two are siblings: one holds the label and the other the value.
    start = own[level - 1]
    end = next(each for each in (target, *around) if each.parent == start.parent)
    for test, cost in label.tests():
        # A label stands close to its value. One that is far away in the tree heads something else.
        cost += 0.3 * max(0, level + around.index(parent_of(start)) - 5)
        if isinstance(start, Element) and squeeze(start.text) == squeeze(label.node.data):
            origin = f"//{tag_of(start)}{test}"
        else:
            origin = f"{_any(parent_of(label.node), record)}/text(){test}" + "/.." * (level - 1)
            cost += 0.15 * level
        for hop, hop_cost in _sibling_steps(start, end, side, test):
            for below in _down_to(end, target):
                xpath = f"{origin}/{side}-sibling::{hop}{below.xpath}"
                yield SelectorPath(
                    xpath=xpath, cost=cost + extra + hop_cost + below.cost, basis="label"
                )
        if record is not None:
            continue  # These axes would lead on into the next record.
        if isinstance(target, Element):
            xpath = f"{origin}/{side}::{tag_of(target)}[1]"
        else:
            xpath = f"{origin}/{side}::text()[normalize-space()][1]"
        yield SelectorPath(xpath=xpath, cost=cost + extra + 1.2, basis="label")


def _any(element: Element, record: Element | None) -> str:
    """XPath for the elements with this tag, or for the record if it is that."""
    return "." if element == record else f"//{tag_of(element)}"


def _sibling_steps(
    start: Element | Text, end: Element | Text, side: str, test: str
) -> Iterator[tuple[str, float]]:
    """Steps from *start* to its sibling *end*: to that one alone, and to all that it heads."""
    siblings = list(start.next_siblings)
    if side == "preceding":
        siblings = list(start.previous_siblings)
    between = siblings[: siblings.index(end)]
    if isinstance(end, Text):
        count = sum(map(is_filled_text, between))
        yield f"text()[normalize-space()][{count + 1}]", 0.6 * count
        return
    tag = tag_of(end)
    count = sum(isinstance(each, Element) and each.tag == end.tag for each in between)
    yield f"{tag}[{count + 1}]", 0.6 * count
    if side == "following" and not count:
        yield tag, 0.2
        if isinstance(start, Element) and start.tag != end.tag:
            yield f"{tag}[preceding-sibling::{tag_of(start)}[1]{test}]", 0.1


def _down_to(top: Element | Text, target: Element | Text) -> Iterator[SelectorPath]:
    if top == target or isinstance(top, Text):
        yield SelectorPath(xpath="", cost=0, basis="name")
    elif isinstance(target, Element):
        yield from descents(top, target)
    else:
        for path in descents(top, parent_of(target)):
            yield path.to_text(target)


def _by_column(element: Element) -> Iterator[SelectorPath]:
    """For a cell under a heading, wherever that column stands."""
    cell = element.closest("td")
    table = element.closest("table")
    if cell is None or table is None:
        return
    headings = table.select("tr:not(:has(td)) > th")
    column = (position_of(cell) or 1) - 1
    if column >= len(headings) or not headings[column].text.strip():
        return
    heading = f"th[normalize-space()={literal(squeeze(headings[column].text))}]"
    number = f"count((//{heading})[1]/preceding-sibling::*) + 1"
    for below in descents(cell, element):
        xpath = f"//{heading}/ancestor::table[1]/tbody/tr[td]/*[{number}]{below.xpath}"
        yield SelectorPath(xpath=xpath, cost=0.8 + below.cost, basis="label")
