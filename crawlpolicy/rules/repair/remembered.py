"""One field's remembered values, and what they say about a rule's answers."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from enum import Enum, auto
from functools import cached_property, lru_cache
from typing import Protocol

from crawlpolicy.rules.induction.candidate import Texts
from crawlpolicy.rules.induction.former_prices import (
    FORMER,
    USUAL,
    amount_of,
    is_amount,
    is_discount,
)
from crawlpolicy.rules.induction.regions import Region
from crawlpolicy.rules.induction.values import ExampleValue, fold, similarity
from crawlpolicy.rules.repair.cases import Case, texts_of
from crawlpolicy.rules.replacement import Replacement
from crawlpolicy.rules.rule import Rule

_MIN_SIMILARITY = 0.5
_MAX_SIMILARITY_SAMPLE = 12
_MAX_FILTERED_LENGTH = 1000
_MAX_ITEMS = 20


class Finder(Protocol):
    """An old rule or a new one."""

    def find(self, page: Region, /) -> Texts: ...


class Answer(Enum):
    """How what a rule finds compares with what is remembered."""

    SAME = auto()
    #: But for case, spaces, the style of quotes or the order of a list.
    RESPELT = auto()
    #: The old value with more around it, as when a paragraph or "Sold out:" has been added.
    GROWN = auto()
    #: Only a part of the old value, which the page still shows whole.
    CUT = auto()
    #: The page no longer shows the old value, and the new one is written like the others.
    CHANGED = auto()
    #: The page still shows the old value, or the new one is not written like the others.
    DOUBTFUL = auto()
    #: Nothing, and the page no longer shows the old value.
    GONE = auto()
    #: Nothing, though it does.
    MISSED = auto()
    #: A value where there was none.
    NEW = auto()
    ABSENT = auto()
    #: The price before a reduction, whether or not it is the remembered one.
    FORMER_PRICE = auto()


AGREEING = Answer.SAME, Answer.RESPELT


class RememberedField:
    """A field, with the old *rules* that gave it and the *cases* that they were applied to."""

    def __init__(self, rules: Sequence[Rule], cases: Sequence[Case]) -> None:
        self.name = rules[0].name
        self.rules = rules
        self.expected = {case: texts_of(case.values.get(self.name)) for case in cases}
        #: How many cases have each value.
        self.counts = Counter(filter(None, self.expected.values()))
        self._sample = [texts[0] for texts in self.counts][:_MAX_SIMILARITY_SAMPLE]
        self.is_amount = 2 * sum(map(is_amount, self._sample)) > len(self._sample)
        self._shown: dict[Case, bool] = {}

    def judge(self, case: Case, found: Texts) -> Answer:
        expected = self.expected[case]
        if not expected:
            return Answer.NEW if found else Answer.ABSENT
        if found == expected:
            return Answer.SAME
        if not found:
            return Answer.MISSED if self.is_shown(case) else Answer.GONE
        now, was = sorted(map(fold, found)), sorted(map(fold, expected))
        if now == was:
            return Answer.RESPELT
        if not self.is_amount and self.is_shown(case):
            if _contains(now, was):
                return Answer.GROWN
            if _contains(was, now):
                return Answer.CUT
        likeness = max(similarity(found[0], each) for each in (expected[0], *self._sample))
        if likeness < _MIN_SIMILARITY or self.is_shown(case):
            return Answer.DOUBTFUL
        return Answer.CHANGED

    def is_shown(self, case: Case) -> bool:
        """Whether the page still has the value. A price that is now struck through is gone."""
        if case not in self._shown:
            region = case.region.with_other_former_prices if self.is_price else case.region
            self._shown[case] = any(self.spellings(case, region))
        return self._shown[case]

    def spellings(self, case: Case, region: Region) -> Iterator[list[str]]:
        """The ways in which *region* writes the value: as it was, and as before its filters."""
        texts = list(self.expected[case][:_MAX_ITEMS])
        if all(region.shows(ExampleValue(line)) for text in texts for line in text.splitlines()):
            yield texts
        for rule in self.rules:
            if rule.replacements:
                sources = [before_filters(rule, region, text) for text in texts]
                yield from map(list, zip(*sources, strict=False))

    @cached_property
    def is_price(self) -> bool:
        """Whether it is an amount, and not one that is meant to be the price before a reduction."""
        if not self.is_amount or USUAL.search(self.name) or FORMER.search(self.name):
            return False
        selectors = [rule.selector.expression for rule in self.rules if rule.selector]
        if any(FORMER.search(each) or re.search(r"(?<![\w.#-])s\b", each) for each in selectors):
            return False
        return not any(map(self._is_reduced_to, self._other_names))

    @property
    def is_struck_through(self) -> bool:
        """Whether a remembered value is there, but only as a former price."""
        hidden = (
            case for case, texts in self.expected.items() if texts and not self.is_shown(case)
        )
        return any(any(self.spellings(case, case.region)) for case in hidden)

    def takes_former_price(self, case: Case, rule: Finder) -> bool:
        if not self.is_price:
            return False
        found = rule.find(case.region)
        if found == self.expected[case] and not all(map(is_amount, found)):
            return False  # The old rule gave both prices too.
        return found != rule.find(case.region.with_other_former_prices)

    def mistaken_for(self, answers: dict[Case, Texts]) -> str | None:
        """The other field whose values these are, on the cases where the two differed."""
        for name in self._other_names:
            own = taken = proved = 0
            for case, found in answers.items():
                theirs, expected = texts_of(case.values.get(name)), self.expected[case]
                if not theirs or self._is_same(theirs, expected):
                    continue
                own += bool(found) and self._is_same(found, expected)
                if self._is_same(found, theirs):
                    taken += 1
                    proved += bool(expected) and self.is_shown(case)
            # When a sale ends, the price rightly becomes what the regular price was.
            if taken > own or proved > 0.1 * own:
                return name
        return None

    @cached_property
    def _other_names(self) -> list[str]:
        names = {name for case in self.expected for name in case.values}
        return sorted(names - {self.name})

    def _is_same(self, first: Texts, second: Texts) -> bool:
        if self.is_amount and _amount(first):
            return _amount(first) == _amount(second)
        return first == second

    def _is_reduced_to(self, name: str) -> bool:
        """Whether that field looks like this one with a discount."""
        pairs = [
            (_amount((text,)), _amount(expected))
            for case, expected in self.expected.items()
            if isinstance(text := case.values.get(name), str)
        ]
        lower = [is_discount(*pair) for pair in pairs if all(pair) and pair[0] != pair[1]]
        return len(lower) > 1 and all(lower)


def before_filters(rule: Rule, region: Region, value: str) -> list[str]:
    """The shortest text and the longest of which the rule's filters make *value*."""
    texts, words = _filtered(rule.replacements, region)
    found = sorted(texts.get(value) or words.get(value, []), key=len)
    return list(dict.fromkeys(found[:1] + found[-1:]))


@lru_cache(maxsize=64)
def _filtered(filters: tuple[Replacement, ...], region: Region) -> list[dict[str, list[str]]]:
    """The region's texts, and then its words, by what the filters make of them."""
    rule = Rule(name="", replacements=filters)
    found: list[dict[str, list[str]]] = []
    texts = [each for each in region.pieces if len(each) <= _MAX_FILTERED_LENGTH]
    for sources in texts, dict.fromkeys(word for text in texts for word in text.split()):
        found.append(defaultdict(list))
        for source in sources:
            found[-1][rule.replaced(source)].append(source)
    return found


def _contains(whole: list[str], part: list[str]) -> bool:
    return part[0] in whole[0] if len(whole) == len(part) == 1 else set(part) < set(whole)


def _amount(texts: Texts) -> float | None:
    return amount_of(texts[0]) if len(texts) == 1 else None
