"""Selectors that reach an element by its own names and by those of the elements around it."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Literal

from turbohtml import Element, Node, Text

from crawlpolicy.rules.induction.regions import ancestors_of
from crawlpolicy.rules.induction.steps import NameHints, position_of, steps_for, tag_of

_STEP_COST = 0.25
_POSITION_COST = 0.9
_RECORD_COST = 0.8
_MAX_ANCHORS = 5
#: What a selector relies on.
Basis = Literal["name", "label", "position", "json"]


@dataclass(frozen=True, kw_only=True, slots=True)
class SelectorPath:
    """A way to an element, or to a piece of text."""

    xpath: str
    #: Empty where only XPath can say it.
    css: str = ""
    cost: float
    basis: Basis

    def to_text(self, node: Text) -> "SelectorPath":
        """Go on from an element to *node*, a piece of its own text."""
        earlier = sum(map(is_filled_text, node.previous_siblings))
        if not earlier:
            css = self.css and f"{self.css}::text"
            return replace(self, css=css, xpath=f"{self.xpath}/text()[normalize-space()]")
        xpath = f"{self.xpath}/text()[normalize-space()][{earlier + 1}]"
        return SelectorPath(xpath=xpath, cost=self.cost + _POSITION_COST, basis="position")


def structural_paths(
    element: Element, hints: NameHints, record: Element | None = None
) -> Iterator[SelectorPath]:
    """From the page's root, or from the *record* around *element*."""
    ancestors = ancestors_of(element)
    if record is not None:
        for below in descents(record, element):
            css, xpath = f":scope{below.css}", f".{below.xpath}"
            yield replace(below, css=css, xpath=xpath, cost=below.cost + _RECORD_COST)
        if element == record:
            return
        yield from _by_cell(record, element)
        ancestors = ancestors[: ancestors.index(record)]
    own = steps_for(element, hints)
    for step in own:
        yield SelectorPath(css=step.css, xpath=f"//{step.xpath}", cost=step.cost, basis="name")
    yield from _after_sibling(element, hints)
    anchors = 0
    for distance, ancestor in enumerate(ancestors, 1):
        steps = steps_for(ancestor, hints)
        is_named = len(steps) > 1 or ancestor.tag in ("main", "article", "body", "head", "h1")
        anchors += is_named
        if not is_named and distance > 1:
            continue
        # A far ancestor with an id is still worth a try, and the body always leads there.
        if anchors > _MAX_ANCHORS and not ancestor.attr("id") and ancestor.tag != "body":
            continue
        for anchor in sorted(steps, key=lambda step: step.cost)[:2]:
            for step in own:
                yield SelectorPath(
                    css=f"{anchor.css} {step.css}",
                    xpath=f"//{anchor.xpath}//{step.xpath}",
                    cost=0.3 + 0.4 * anchor.cost + 0.6 * step.cost + 0.1 * distance,
                    basis="name",
                )
            for below in descents(ancestor, element):
                yield SelectorPath(
                    css=anchor.css + below.css,
                    xpath=f"//{anchor.xpath}{below.xpath}",
                    cost=max(anchor.cost, 0.4) + below.cost,
                    basis=below.basis,
                )


def descents(top: Element, element: Element) -> Iterator[SelectorPath]:
    """The way down from *top*: with no positions, then with one more at a time."""
    chain = [element, *ancestors_of(element)]
    chain = chain[: chain.index(top)][::-1]
    css = [f" > {tag_of(each)}" for each in chain]
    xpath = [f"/{tag_of(each)}" for each in chain]
    cost = _STEP_COST * len(chain)
    yield SelectorPath(css="".join(css), xpath="".join(xpath), cost=cost, basis="name")
    for level, each in enumerate(chain):
        position = position_of(each)
        if position is not None:
            css[level] += f":nth-of-type({position})"
            xpath[level] += f"[{position}]"
            cost += _POSITION_COST + 0.05 * min(position, 10)
            yield SelectorPath(css="".join(css), xpath="".join(xpath), cost=cost, basis="position")


def is_filled_text(node: Node) -> bool:
    """Whether *node* is text that passes XPath's `[normalize-space()]`."""
    return isinstance(node, Text) and bool(node.data.strip(" \t\r\n"))


def _by_cell(row: Element, element: Element) -> Iterator[SelectorPath]:
    """A table's columns keep their places, so this position is as good as a name."""
    cells = [each for each in row if isinstance(each, Element) and row.tag == "tr"]
    for cell in set(cells) & {element, *ancestors_of(element)}:
        tag, position = cell.tag, position_of(cell) or 1
        for below in descents(cell, element):
            yield replace(
                below,
                css=f":scope > {tag}:nth-of-type({position}){below.css}",
                xpath=f"./{tag}[{position}]{below.xpath}",
                cost=_RECORD_COST + 0.1 + below.cost,
            )


def _after_sibling(element: Element, hints: NameHints) -> Iterator[SelectorPath]:
    sibling = next((each for each in element.previous_siblings if isinstance(each, Element)), None)
    if sibling is None:
        return
    tag = tag_of(element)
    for step in steps_for(sibling, hints):
        yield SelectorPath(
            css=f"{step.css} + {tag}",
            xpath=f"//{step.xpath}/following-sibling::*[1][self::{tag}]",
            cost=max(step.cost, 0.8) + 1.4,
            basis="position",
        )
