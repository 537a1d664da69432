"""From one field's value on one example, the rules that find it there."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cached_property

from crawlpolicy.document.text import squeeze
from crawlpolicy.rules.induction.candidate import CandidateRule, Texts
from crawlpolicy.rules.induction.former_prices import css_of, is_amount
from crawlpolicy.rules.induction.json_data import json_candidates
from crawlpolicy.rules.induction.labels import LabelFinder
from crawlpolicy.rules.induction.occurrences import Occurrence, find_occurrences
from crawlpolicy.rules.induction.paths import SelectorPath, structural_paths
from crawlpolicy.rules.induction.regions import Region
from crawlpolicy.rules.induction.steps import NameHints
from crawlpolicy.rules.induction.substrings import substring_filters
from crawlpolicy.rules.induction.values import ExampleValue, fold
from crawlpolicy.rules.parser import LIST_FIELDS
from crawlpolicy.rules.selector import compiled, relative

_MAX_OCCURRENCES = 30
_PATHS_PER_BASIS = 8
_PATHS_TO_CUT_PER_BASIS = 3
_MAX_TRIES_PER_BASIS = 30
_WHOLE_RECORD_COST = 2.0
_MAX_CUTS = 10
_MAX_EXCESS = 10
_MAX_MATCHES = 40
_MAX_LIST_MATCHES = 2000


class FieldExample:
    """What one field should be on one example. With no values, it should be absent."""

    def __init__(
        self, page: Region, field: str, values: Sequence[ExampleValue], *, is_list: bool
    ) -> None:
        self.page = page
        self.field = field
        self.values = values
        self.is_list = is_list or field in LIST_FIELDS

    @property
    def is_amount(self) -> bool:
        return bool(self.values) and is_amount(self.values[0].text)

    @cached_property
    def shown(self) -> list[list[str]]:
        """For each value, the ways in which the page writes it. There may be none."""
        return [
            [each.shown for each in occurrences] + [text for text, _ in self._in_json(value)]
            for value, occurrences in zip(self.values, self._occurrences, strict=True)
        ]

    def fit(self, found: Texts) -> float:
        """1 for just the values, less for a list or a passage that comes close, else 0."""
        if not found or not self.values:
            return float(not found and not self.values)
        items = set(map(fold, found))
        if all(items & spellings for spellings in self._spellings):
            if len(found) == len(self.values):
                return 1.0
            # People give the first few items of a long list.
            return 0.6 + 0.3 * len(self.values) / len(found)
        text = "\n".join(found)
        if len(text) > _MAX_EXCESS * sum(len(value.text) for value in self.values):
            return 0.0
        if self.is_list and all(any(value.spans(text)) for value in self.values):
            return 0.5 * min(1, sum(len(value.text) for value in self.values) / len(text))
        # No selector may fit a long passage exactly, where it mixes paragraphs with other things.
        passage, lines = set(self.shown[0][0].splitlines()), set(text.splitlines())
        overlap = len(passage & lines) / len(passage | lines)
        if len(passage) > 2 and overlap > 0.5:
            return 0.5 * overlap
        return 0.0

    def candidates(self, others: Sequence[Region]) -> Iterator[CandidateRule]:
        if not self.values:
            return
        value = self.values[0]
        hints = NameHints(self.field, value.text)
        labels = LabelFinder(self.page, others, hints)
        formers = (each for page in others if self.is_amount for each in page.former_prices)
        avoided = [css for css, _ in Counter(map(css_of, formers)).most_common(3)]
        for occurrence in self._occurrences[0]:
            label = labels.name_of(occurrence)
            for candidate in self._candidates_at(occurrence, labels, hints):
                cost = candidate.cost + occurrence.cost(value)
                placed = replace(candidate, cost=cost, origin=occurrence.element, label=label)
                yield placed
                yield from placed.avoiding(avoided)
        for _, candidate in self._in_json(value):
            if self.is_list:
                yield replace(candidate, shape="list")
            else:
                yield candidate

    @cached_property
    def _occurrences(self) -> list[list[Occurrence]]:
        return [find_occurrences(self.page, value)[:_MAX_OCCURRENCES] for value in self.values]

    @cached_property
    def _spellings(self) -> list[set[str]]:
        return [set(map(fold, texts)) for texts in self.shown]

    def _in_json(self, value: ExampleValue) -> Iterator[tuple[str, CandidateRule]]:
        return json_candidates(self.page, value, NameHints(self.field, value.text))

    def _candidates_at(
        self, occurrence: Occurrence, labels: LabelFinder, hints: NameHints
    ) -> Iterator[CandidateRule]:
        paths = list(structural_paths(occurrence.element, hints, self.page.record))
        if occurrence.text_node is not None:
            paths = [path.to_text(occurrence.text_node) for path in paths]
        paths += labels.paths(occurrence)
        if self.page.needs_xpath:
            paths = [replace(path, css="") for path in paths]
        # The format has no filters for other lists than those of the built-in fields.
        is_cut = occurrence.is_part and (self.field in LIST_FIELDS or not self.is_list)
        limit, filters = _PATHS_PER_BASIS, []
        if is_cut:
            limit = _PATHS_TO_CUT_PER_BASIS
            ways = substring_filters(occurrence.before, occurrence.shown, occurrence.after)
            filters = sorted(dict(ways).items(), key=lambda way: way[1])[:_MAX_CUTS]
        is_labelled = labels.is_labelled(occurrence)
        taken: Counter[str] = Counter()
        tried: Counter[str] = Counter()
        for path in sorted(paths, key=lambda path: path.cost):
            if taken[path.basis] >= limit or tried[path.basis] >= _MAX_TRIES_PER_BASIS:
                continue
            if not self._leads_to(path, occurrence):
                continue
            tried[path.basis] += 1
            whole = self._unfiltered(path, occurrence)
            if is_labelled and whole.basis == "position":
                # Where a page lacks this row, the next row takes its position.
                whole = replace(whole, cost=whole.cost + 1.5)
            if is_cut and occurrence.element == self.page.record and not occurrence.text_node:
                whole = replace(whole, cost=whole.cost + _WHOLE_RECORD_COST)
            options = [whole]
            if is_cut:
                if not self.is_list:
                    whole = replace(whole, shape="lines")
                options = [
                    replace(whole, filters=(cut,), cost=whole.cost + cost) for cut, cost in filters
                ]
            fits = [self.fit(option.find(self.page)) for option in options]
            taken[path.basis] += 1 in fits
            yield from (option for option, fit in zip(options, fits, strict=True) if fit)

    def _leads_to(self, path: SelectorPath, occurrence: Occurrence) -> bool:
        """A quick test, which saves reading the text of a thousand `div`s."""
        matches = compiled(path.css or path.xpath).find(self.page.root)
        target = occurrence.element if occurrence.text_node is None else occurrence.text_node.data
        if self.is_list or occurrence.is_joined:
            return target in matches and len(matches) <= _MAX_LIST_MATCHES
        return target in matches and len(matches) <= _MAX_MATCHES

    def _unfiltered(self, path: SelectorPath, occurrence: Occurrence) -> CandidateRule:
        """The rule for all the text that *path* leads to."""
        selector = path.css or path.xpath
        if occurrence.attribute and path.css:
            selector += f"::attr({occurrence.attribute})"
        elif occurrence.attribute:
            selector += f"/@{occurrence.attribute}"
        elif occurrence.text_node is not None and not self.is_list:
            source = occurrence.text_node.data.strip()
            if occurrence.is_part or source != squeeze(source):
                selector = f"normalize-space({path.xpath})"
        if self.page.record is not None:
            selector = relative(selector)
        candidate = CandidateRule(selector=selector, cost=path.cost, basis=path.basis)
        if self.is_list:
            # On an example with one item, a path to just the first is right by chance.
            is_single = re.search(r"\[\d+\]$", path.xpath) is not None
            return replace(candidate, shape="list", cost=path.cost + 1.5 * is_single)
        if occurrence.is_joined:
            return candidate
        other_matches = len(set(self.page.read(selector))) - 1
        if other_matches > 0:
            # To be the first of several matches is a position too.
            candidate = replace(candidate, cost=path.cost + 0.5 + 0.15 * min(other_matches, 8))
            if path.basis == "name":
                candidate = replace(candidate, basis="position")
        return replace(candidate, shape="first")
