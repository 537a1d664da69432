"""Rules that give a remembered value again on one page, in the form that the old rule had."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from turbohtml import Element, Text

from crawlpolicy.rules.induction.candidate import CandidateRule
from crawlpolicy.rules.induction.proposals import FieldExample
from crawlpolicy.rules.induction.regions import Region, ancestors_of, is_unread
from crawlpolicy.rules.induction.steps import NameHints, steps_for
from crawlpolicy.rules.induction.substrings import SQUEEZE
from crawlpolicy.rules.induction.values import ExampleValue, fold
from crawlpolicy.rules.repair.cases import Case
from crawlpolicy.rules.repair.remembered import RememberedField
from crawlpolicy.rules.rule import Rule
from crawlpolicy.rules.selector import compiled

#: So that a filter stays wherever it does no harm.
_KEPT_FILTER_BONUS = 0.5
_SAME_TAG_BONUS = 0.5
_NEW_EXCLUSION_COST = 0.6
_MAX_NEW_EXCLUSIONS = 3
_FIRST_COST = 0.1
_END_LENGTH = 30


def propose(field: RememberedField, case: Case, others: Sequence[Region]) -> list[CandidateRule]:
    old, expected = field.rules[-1], field.expected[case]
    if old.value is not None or old.rules:
        return []  # A constant is not on the page, and a nested rule comes here only for JSON.
    found = []
    for exclusions, cost in _exclusions(old, case.region, expected[0]).items():
        region = _without(case.region, exclusions)
        for spelling in field.spellings(case, region):
            for candidate in _candidates(old, region, spelling, others):
                if exclusions and not compiled(candidate.selector).finds_records:
                    continue  # They have no effect on a piece of text or an attribute.
                excluding = (*exclusions, *candidate.exclusions)
                found.append(replace(candidate, exclusions=excluding, cost=candidate.cost + cost))
    found = [each for candidate in found for each in _with_filters(candidate, field.rules, case)]
    found = [each for candidate in found for each in _writable(candidate, old)]
    wanted = list(map(fold, expected))
    return [each for each in found if list(map(fold, each.find(case.region))) == wanted]


def _candidates(
    old: Rule, region: Region, texts: list[str], others: Sequence[Region]
) -> Iterator[CandidateRule]:
    values, is_list = list(map(ExampleValue, texts)), old.shape == "list"
    example = FieldExample(region, old.name, values, is_list=is_list)
    tags = re.findall(r"(?<![\w.#-])\w+", old.selector.expression) if old.selector else []
    for each in example.candidates(others) if all(example.shown) else ():
        is_alike = each.origin is not None and each.origin.tag in tags
        yield replace(each, cost=each.cost - _SAME_TAG_BONUS * is_alike)
    if not is_list and "\n" in texts[0]:
        lines = list(map(ExampleValue, texts[0].splitlines()[:2]))
        example = FieldExample(region, old.name, lines, is_list=True)
        if all(example.shown):
            yield from (replace(each, shape="lines") for each in example.candidates(others))


def _with_filters(
    candidate: CandidateRule, rules: Sequence[Rule], case: Case
) -> Iterator[CandidateRule]:
    yield candidate
    if (found := candidate.find(case.region)) and candidate.shape != "list" and "\n" in found[0]:
        yield replace(candidate, filters=(*candidate.filters, SQUEEZE), cost=candidate.cost + 0.1)
    for rule in rules:
        if rule.replacements:
            filters = (*candidate.filters, *rule.replacements)
            yield replace(candidate, filters=filters, cost=candidate.cost - _KEPT_FILTER_BONUS)


def _writable(candidate: CandidateRule, old: Rule) -> Iterator[CandidateRule]:
    """A rule in the long form joins its matches, unless its selector takes only the first."""
    selector = compiled(candidate.selector)
    if old.attribute and selector.attribute and not candidate.exclusions:
        if candidate.shape != "lines":
            yield replace(candidate, has_attribute_filter=True)
        else:
            yield replace(candidate, has_attribute_filter=True, shape="first")
    elif candidate.shape == "list":
        yield candidate
    elif candidate.filters or candidate.exclusions or isinstance(old.source, dict):
        yield replace(candidate, shape="lines")
        if first := selector.first_only:
            yield replace(
                candidate, selector=first, shape="lines", cost=candidate.cost + _FIRST_COST
            )
    else:
        yield candidate


def _exclusions(old: Rule, region: Region, value: str) -> dict[tuple[str, ...], float]:
    """With their costs: none, the old rule's, and those of whatever now lies amid the value."""
    options: dict[tuple[str, ...], float] = {(): 0.0}
    kept = tuple(each.expression for each in old.exclusions)
    if kept:
        options[kept] = -_KEPT_FILTER_BONUS
    if old.shape != "list":
        hints = NameHints("", "")
        extras = _extras(_without(region, kept), fold(value))
        new = tuple(dict.fromkeys(steps_for(each, hints)[0].css for each in extras))
        if 0 < len(new) <= _MAX_NEW_EXCLUSIONS:
            options[kept + new] = _NEW_EXCLUSION_COST * len(new)
    return options


def _extras(region: Region, wanted: str) -> list[Element]:
    """What else is in the smallest element whose pieces of text spell *wanted*."""
    ends = wanted[:_END_LENGTH], wanted[-_END_LENGTH:]
    holders = [e for e in region.elements("body *") if len(e.text) > len(wanted) > _END_LENGTH]
    holders = [each for each in holders if all(end in fold(each.text) for end in ends)]
    for holder in sorted(holders, key=lambda each: len(each.text))[:3]:
        needed, others, position = {holder}, [], 0
        for node in holder.descendants:
            if isinstance(node, Text) and (text := fold(node.data)) and not is_unread(node):
                if wanted.startswith(text, position):
                    position += len(text)
                    needed.update(ancestors_of(node))
                else:
                    others.append(node)
        around = [[e for e in ancestors_of(node) if e not in needed] for node in others]
        if position == len(wanted) and all(around):
            return [each[-1] for each in around]
    return []


def _without(region: Region, exclusions: tuple[str, ...]) -> Region:
    if not any(compiled(each).find(region.root) for each in exclusions):
        return region
    other = region.copy()
    for each in exclusions:
        compiled(each).remove(other.root)
    return other
