"""The entry point: old rules and remembered pages give new rules, and how well each agrees."""

import json
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, Literal

from turbohtml import Document as Tree
from turbohtml import Element

from crawlpolicy.document.fetched import Document
from crawlpolicy.rules import Rules
from crawlpolicy.rules.induction.candidate import CandidateRule
from crawlpolicy.rules.induction.regions import Region
from crawlpolicy.rules.induction.values import quoted
from crawlpolicy.rules.repair.cases import Case, Values, shuffled
from crawlpolicy.rules.repair.fields import FieldRepair, OldRules, repair_field
from crawlpolicy.rules.repair.remembered import RememberedField
from crawlpolicy.rules.repair.rows import (
    Alignment,
    Listing,
    RecordFinder,
    best_selector,
    split_listings,
)
from crawlpolicy.rules.repair.writing import Rewrites, rules_json, sets_json
from crawlpolicy.rules.rule import Rule, RuleSet
from crawlpolicy.rules.selector import ROW_KINDS

#: Gives the records of a page for a value of `rows` that is no selector.
AutomaticRows = Callable[[Tree, Document, str], list[Element]]
_MAX_RULES = 3
_MAX_RECORDS = 400


@dataclass(frozen=True, slots=True)
class RememberedPage:
    """A page as it is now, and the item or the records that it gave before."""

    document: Document
    items: Sequence[Values]


@dataclass(frozen=True, kw_only=True, slots=True)
class Finding:
    """What became of the rule for one field, or of `rows`."""

    #: That of a nested rule is like `reviews.by`.
    name: str
    state: Literal["kept", "repaired", "unsupported"]
    #: Whether the counts are of `pages` or `rows`.
    unit: str
    #: How many give the remembered value, of those that have one.
    agreement: tuple[int, int]
    #: The same among those that were not learned from.
    checked: tuple[int, int]
    #: The new selectors, or why there are none.
    detail: str = ""


@dataclass(frozen=True, kw_only=True, slots=True)
class Repair:
    """The rules that could be supported, and an account of all."""

    #: JSON data for `Rules.parse`, or None if no rule is left.
    rules: Any
    findings: tuple[Finding, ...]
    warnings: tuple[str, ...]


def repair(
    rules: Rules,
    pages: Iterable[RememberedPage],
    rows: str | None = None,
    automatic_rows: AutomaticRows | None = None,
    *,
    has_details: bool = False,
) -> Repair:
    """*rows* is the job's argument. *automatic_rows* is needed if it is no selector.

    With details, the sets that have no `rows` are for the records' own pages, and stay unchecked.
    """
    rows, documents, listings = rows or rules.rows, {}, []
    if rows in ("variants", "sections"):
        rows = None  # Their rules start from the page.
    for page in sorted(pages, key=lambda page: shuffled(page.document.url)):
        region = Region.of(page.document)
        rules.prefilter(region.tree, region.url)
        documents[region] = page.document
        items = [_own_fields(each, rules, region) for each in page.items] if rows else page.items
        listings.append(
            Listing(region, items, [rule for each in rules.sets for rule in each.rules])
        )
    repairer, new_rows = _Repairer(), None
    if rows is None:
        cases = [Case(each.region, each.rows[0]) for each in listings]
    elif rows in ROW_KINDS:
        assert automatic_rows is not None
        find = _automatic(automatic_rows, documents, rows)
        cases = repairer.align("rows", listings, find, "")
    else:
        selector, cases = repairer.records("rows", listings, rows)
        new_rows = selector if selector != rows else None
    source = None
    if cases:
        sets = [each for each in rules.sets if each.rows or not has_details]
        if len(sets) < len(rules.sets):
            repairer.warnings.append("the rules for the records' own pages are not checked")
        for old, its_cases in _by_field(sets, cases):
            repairer.field(old, its_cases, unit="rows" if rows else "pages")
        source = sets_json(rules, repairer.rewrites, new_rows)
    findings, warnings = tuple(repairer.findings), tuple(repairer.warnings)
    return Repair(rules=source, findings=findings, warnings=warnings)


def _automatic(find: AutomaticRows, documents: dict[Region, Document], rows: str) -> RecordFinder:
    return lambda page: list(map(page.part, find(page.tree, documents[page], rows)))


def _by_field(sets: Sequence[RuleSet], cases: list[Case]) -> list[tuple[list[Rule], list[Case]]]:
    """A field's rules for one `urlPattern`, with the cases on which they have the last word."""
    groups: dict[tuple[str, object], list[Rule]] = defaultdict(list)
    owners: dict[tuple[str, Case], object] = {}
    for each in sets:
        covered = [case for case in cases if each.covers(case.region.url)]
        for rule in each.rules:
            groups[rule.name, each.url_pattern].append(rule)
            owners |= {(rule.name, case): each.url_pattern for case in covered}
    return [
        (rules, [case for case in cases if owners.get((name, case), False) == pattern])
        for (name, pattern), rules in groups.items()
    ]


def _is_nested(rule: Rule, cases: list[Case]) -> bool:
    """Whether it has rules for elements, and rows are remembered by which to find those."""
    if not rule.rules or rule.selector is None or rule.selector.reads_json:
        return False
    values = [value for case in cases if (value := case.values.get(rule.name))]
    return bool(values) and all(isinstance(row, Mapping) for each in values for row in each)


def _own_fields(record: Values, rules: Rules, page: Region) -> Values:
    """What a record shows, without what it is told about its page."""
    names = ("title", "url", *rules.names)
    return {name: record[name] for name in names if record.get(name, page.url) != page.url}


def _shown(rule: CandidateRule) -> str:
    is_filtered = rule.filters or rule.exclusions
    return json.dumps(rule.as_json(), ensure_ascii=False) if is_filtered else rule.selector


class _Repairer:
    """Goes through the rules, nested ones too, and notes what becomes of each."""

    def __init__(self) -> None:
        self.rewrites: Rewrites = {}
        self.findings: list[Finding] = []
        self.warnings: list[str] = []

    def field(self, rules: list[Rule], cases: list[Case], *, unit: str, parent: str = "") -> None:
        name = parent + rules[0].name
        if _is_nested(rules[-1], cases):
            self._nested(name, rules[-1], cases)
            return
        field = RememberedField(rules, cases)
        # The rules inside a rule may be an object, which has room for one of each name.
        result = repair_field(field, most_rules=1 if parent else _MAX_RULES)
        self._note(name, unit, result)
        bodies: list[object] = []
        for each in () if result.objection else reversed(result.overall.chain.rules):
            bodies += (
                [rule.source for rule in rules] if isinstance(each, OldRules) else [each.as_json()]
            )
        if bodies != [rule.source for rule in rules]:
            self.rewrites |= {id(rule): [] for rule in rules} | {id(rules[0]): bodies}

    def records(self, name: str, listings: list[Listing], old: str) -> tuple[str, list[Case]]:
        """The selector of the rows, and a case for each. No cases if it is unsupported."""
        selector = best_selector(split_listings(listings)[0], old)
        new = selector if selector != old else ""
        return selector, self.align(name, listings, lambda region: region.records(selector), new)

    def align(self, name: str, listings: list[Listing], find: RecordFinder, new: str) -> list[Case]:
        """*new* is the selector by which *find* goes, if it is not the old one."""
        overall, checked = Alignment(listings, find), Alignment(split_listings(listings)[1], find)
        finding = Finding(
            name=name,
            state="repaired" if new else "kept",
            unit="rows",
            agreement=(len(overall.cases), overall.total),
            checked=(len(checked.cases), checked.total),
            detail=new,
        )
        if not overall.is_supported:
            detail = "its remembered rows were not found"
            self.findings.append(replace(finding, state="unsupported", detail=detail))
            return []
        self.findings.append(finding)
        if overall.is_doubtful:
            self.warnings.append(
                f"the selector for {quoted(name)} finds {overall.found} rows, "
                f"with {len(overall.cases)} of the {overall.total} that are remembered"
            )
        return overall.cases[:: len(overall.cases) // _MAX_RECORDS + 1]

    def _nested(self, name: str, rule: Rule, cases: list[Case]) -> None:
        assert rule.selector is not None
        listings = [
            Listing(case.region, case.values.get(rule.name) or [], rule.rules) for case in cases
        ]
        selector, inner = self.records(name, listings, rule.selector.expression)
        self.rewrites[id(rule)] = []
        if inner:
            for old, its_cases in _by_field([RuleSet(rules=rule.rules)], inner):
                self.field(old, its_cases, unit="rows", parent=f"{name}.")
            for rules in rules_json(rule.source["rules"], rule.rules, self.rewrites)[:1]:
                self.rewrites[id(rule)] = [rule.source | {"selector": selector, "rules": rules}]

    def _note(self, name: str, unit: str, result: FieldRepair) -> None:
        overall, checked = result.overall, result.checked
        new = [_shown(each) for each in overall.chain.rules if not isinstance(each, OldRules)]
        finding = Finding(
            name=name,
            state="repaired" if new else "kept",
            unit=unit,
            agreement=(overall.agreed, overall.total),
            checked=(checked.agreed, checked.total),
            detail=", or else ".join(new),
        )
        if result.objection:
            self.findings.append(replace(finding, state="unsupported", detail=result.objection))
            return
        self.findings.append(finding)
        if not overall.total and not any(overall.found.values()):
            self.warnings.append(
                f"the rule for {quoted(name)} is not checked: no value is remembered"
            )
        self.warnings += [f"the rule for {quoted(name)} {each}" for each in overall.warnings(unit)]
