"""Rows that have no element of their own, such as a `dt` with its `dd`, or two rows of a table.

The first element is the record, and a field in a later one is learned there and reached by XPath.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import takewhile

from turbohtml import Element

from crawlpolicy.rules.induction.candidate import CandidateRule
from crawlpolicy.rules.induction.examples import ExampleError, Labelled
from crawlpolicy.rules.induction.occurrences import find_occurrences
from crawlpolicy.rules.induction.regions import Region
from crawlpolicy.rules.induction.rows import RowSelector, leading_values, row_selectors
from crawlpolicy.rules.induction.steps import NameHints, steps_for
from crawlpolicy.rules.induction.values import example_values
from crawlpolicy.rules.selector import compiled

_START = re.compile(r"^(normalize-space\()?\.")


@dataclass(frozen=True, slots=True)
class Sibling:
    """The way from a record to one of the elements after it, or by default to itself."""

    xpath: str = "."

    @classmethod
    def between(cls, record: Element, sibling: Element, field: str) -> "Sibling":
        own = f"self::{steps_for(sibling, NameHints(field, ''))[0].xpath}"
        head = f"self::{steps_for(record, NameHints('', ''))[0].xpath}"
        # Counting the next record too keeps a row that lacks this element from taking the next's.
        either = f"./following-sibling::*[{own} or {head}]"
        number = compiled(either).find(record).index(sibling) + 1
        is_distinct = not compiled(head).find(sibling)
        return cls(f"{either}[{number}][{f'not({head})' if is_distinct else own}]")

    def of(self, record: Region) -> list[Region]:
        if self.xpath == ".":
            return [record]
        found = record.records(self.xpath)
        return [Region(each.url, each.tree, each.record, needs_xpath=True) for each in found]

    def from_record(self, rule: CandidateRule) -> CandidateRule:
        selector = _START.sub(lambda start: (start[1] or "") + self.xpath, rule.selector)
        return replace(rule, selector=selector)


def find_layout(
    rows: Sequence[Labelled], others: Sequence[Region]
) -> tuple[RowSelector, dict[str, Sibling]]:
    """A listing's records, and the way to each field that lies outside them."""
    page = rows[0].region
    whole = next(row_selectors(rows, others), None)
    if whole is None or len(page.records(whole.selector)) == 1:
        for heads in row_selectors(list(map(leading_values, rows)), others):
            pairs = zip(heads.examples, rows, strict=True)
            examples = [Labelled(head.region, row.values) for head, row in pairs]
            if siblings := _siblings(heads.selector, examples):
                return heads._replace(examples=examples), siblings
    if whole is None:
        raise ExampleError(
            f"{page.url}: no selector gives each row an element of its own; "
            "check that the values of a row stand together on the page"
        )
    return whole, {}


def _siblings(selector: str, examples: list[Labelled]) -> dict[str, Sibling]:
    """Empty unless every value lies between its record and the next."""
    siblings = {}
    for example in examples:
        record = example.region.record
        starts = set(compiled(selector).find(example.region.tree))
        assert record is not None
        later = [each for each in record.next_siblings if isinstance(each, Element)]
        if starts.isdisjoint([*record.previous_siblings, *later]):
            return {}
        pieces = [record, *takewhile((set(later) - starts).__contains__, later)]
        for name, typed in example.values.items():
            for value in example_values(typed)[:1]:
                found = (e for e in pieces if find_occurrences(example.region.part(e), value))
                if (piece := next(found, None)) is None:
                    return {}
                if piece != record:
                    siblings[name] = Sibling.between(record, piece, name)
    return siblings
