"""The search for one field's rules, and the verdict on them."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import takewhile
from math import sqrt

from crawlpolicy.rules.induction.candidate import CandidateRule, Texts
from crawlpolicy.rules.induction.regions import Region
from crawlpolicy.rules.induction.values import quoted
from crawlpolicy.rules.repair.cases import Case, split, texts_of
from crawlpolicy.rules.repair.proposals import propose
from crawlpolicy.rules.repair.remembered import AGREEING, Answer, RememberedField
from crawlpolicy.rules.rule import Rule, apply_rules

_POINTS = {
    Answer.SAME: 1.0,
    Answer.ABSENT: 1.0,
    # So that no filter is worth its cost for cutting off what has been added.
    Answer.GROWN: 0.95,
    Answer.RESPELT: 0.8,
    Answer.CHANGED: 0.5,
    Answer.GONE: 0.2,
    Answer.MISSED: 0.1,
    Answer.NEW: 0.0,
    Answer.DOUBTFUL: 0.0,
    Answer.CUT: -0.5,
    Answer.FORMER_PRICE: -1.0,
}
_SUSPECT = Answer.DOUBTFUL, Answer.CUT, Answer.MISSED, Answer.NEW, Answer.FORMER_PRICE
#: What full agreement is worth, in the costs of selectors.
_AGREEMENT_WEIGHT = 20.0
_CONSTANT_COST = 2.0
_MAX_SOUND_COST = 2.5
_MAX_SEEDS = 4
_FIRST_ROUND_CASES = 5
_MAX_FINALISTS = 40
#: Cohen's kappa: the agreement beyond what the same answers would reach on the wrong pages.
_MIN_KAPPA = 0.3
_HIGH_AGREEMENT = 0.9
_USUAL_AGREEMENT = 0.7
_TOLERATED = 0.02
_CONTEXT = 25


class OldRules:
    """A field's rules as they stand."""

    cost = -1.0

    def __init__(self, rules: Sequence[Rule]) -> None:
        self._rules = rules
        self._found: dict[Region, Texts] = {}

    def find(self, page: Region) -> Texts:
        if page not in self._found:
            fields = apply_rules(self._rules, page.root, page.tree, page.url)
            self._found[page] = texts_of(*fields.values())
        return self._found[page]


@dataclass(frozen=True, slots=True)
class Chain:
    """Rules of which the first that finds something gives the value."""

    rules: tuple[OldRules | CandidateRule, ...] = ()

    def find(self, page: Region) -> Texts:
        return next(filter(None, (rule.find(page) for rule in self.rules)), ())


class Trial:
    """What a chain of rules gives on some cases."""

    def __init__(self, field: RememberedField, chain: Chain, cases: Sequence[Case]) -> None:
        self._field = field
        self.chain = chain
        self.found = {case: chain.find(case.region) for case in cases}
        self.answers = {case: field.judge(case, texts) for case, texts in self.found.items()}
        self.answers |= dict.fromkeys(filter(self._takes_former_price, cases), Answer.FORMER_PRICE)
        self.agreed = sum(answer in AGREEING for answer in self.answers.values())
        # Some values may have grown. A rule that finds more on most pages takes too much.
        grown = [case for case, answer in self.answers.items() if answer is Answer.GROWN]
        if len(grown) > self.agreed:
            self.answers |= dict.fromkeys(grown, Answer.DOUBTFUL)
        self.counts = Counter(self.answers.values())
        #: How many cases had a value.
        self.total = sum(bool(field.expected[case]) for case in cases)

    @property
    def score(self) -> float:
        """A common value counts for less, since a menu may show it on every page."""
        field = self._field
        weights = {case: 1 / sqrt(field.counts[field.expected[case]] or 1) for case in self.found}
        points = sum(_POINTS[self.answers[case]] * weight for case, weight in weights.items())
        cost = sum(rule.cost for rule in self.chain.rules) / (len(self.chain.rules) or 1)
        cost += _CONSTANT_COST * self._is_constant
        return _AGREEMENT_WEIGHT * points / sum(weights.values()) - cost

    @property
    def suspects(self) -> list[Case]:
        return [case for case, answer in self.answers.items() if answer in _SUSPECT]

    @property
    def is_plausible(self) -> bool:
        """Whether it could be right if any number of values had changed."""
        if self._is_constant and len(self._field.counts) > 1 and not self._agrees_highly:
            return False
        return 2 * (self.agreed + self.counts[Answer.CHANGED]) >= self.total and not self.mix_up

    @property
    def mix_up(self) -> str | None:
        if self.counts[Answer.FORMER_PRICE]:
            return "gives the price before a reduction"
        if name := self._field.mistaken_for(self.found):
            return f"gives the values of {quoted(name)}"
        return None

    @property
    def is_supported(self) -> bool:
        """Whether it agrees more than chance would, and mostly where the value is still shown."""
        missed = Answer.MISSED, Answer.DOUBTFUL, Answer.CUT
        shown = self.agreed + sum(self.counts[each] for each in missed)
        if not self.agreed or 2 * self.agreed < shown:
            return False
        if self.counts[Answer.NEW] > max(1, self.counts[Answer.ABSENT]):
            return False
        return self._agrees_highly or self._kappa >= _MIN_KAPPA

    def warnings(self, unit: str) -> Iterator[str]:
        if not self.total:
            return
        for answer, what in (
            (Answer.DOUBTFUL, "a value that may be wrong"),
            (Answer.CUT, "only a part of the old value"),
            (Answer.GROWN, "more than the old value"),
            (Answer.NEW, "a value where there was none"),
            (Answer.RESPELT, "the value in another spelling or order"),
            (Answer.MISSED, "nothing where the old value is still shown"),
        ):
            cases = [case for case, each in self.answers.items() if each == answer]
            if len(cases) > _TOLERATED * len(self.found):
                case = cases[0]
                now, was = _contrasted(self.found[case], self._field.expected[case])
                yield (
                    f"gives {what} on {len(cases)} of {len(self.found)} {unit}, "
                    f"such as {now} for {was} on {case.region.url}"
                )
        if self.agreed < _USUAL_AGREEMENT * self.total:
            yield f"agrees on only {self.agreed} of {self.total} {unit}"
        elif self._is_constant and len(self._field.counts) > 1:
            yield f"gives the same value on all {unit}, though they used to differ"

    @property
    def _is_constant(self) -> bool:
        values = list(filter(None, self.found.values()))
        return len(values) > 1 and len(set(values)) == 1

    @property
    def _agrees_highly(self) -> bool:
        return self.agreed >= _HIGH_AGREEMENT * self.total

    @property
    def _kappa(self) -> float:
        expected = Counter(self._field.expected[case] for case in self.found)
        found = [
            texts for case, texts in self.found.items() if texts and self._field.expected[case]
        ]
        # A value that only one page has cannot agree by chance.
        by_chance = sum(expected[texts] for texts in found if expected[texts] > 1) / self.total
        return (self.agreed - by_chance) / (self.total - by_chance or 1)

    def _takes_former_price(self, case: Case) -> bool:
        """An old rule is not held to this while it agrees: it may always have done so."""
        rule = next((each for each in self.chain.rules if each.find(case.region)), None)
        if rule is None or (isinstance(rule, OldRules) and self.answers[case] in AGREEING):
            return False
        return self._field.takes_former_price(case, rule)


@dataclass(frozen=True, slots=True)
class FieldRepair:
    """The rules for a field, on all cases and on those that had no part in choosing them."""

    overall: Trial
    checked: Trial
    #: Why no rule can be supported.
    objection: str | None = None


def repair_field(field: RememberedField, *, most_rules: int) -> FieldRepair:
    cases = list(field.expected)
    old = Trial(field, Chain((OldRules(field.rules),)), cases)
    unchanged = FieldRepair(old, old)
    if not old.total or (old.is_plausible and not old.suspects):
        return unchanged
    learning, checking = split(cases, lambda case: bool(field.expected[case]))
    search = _Search(field, old.chain.rules[0], most_rules)
    chain = search.best(learning)
    # A second template, such as that of a sale, may be only among the pages kept for checking.
    if moved := Trial(field, chain, checking).suspects[::2][:_MAX_SEEDS]:
        rest = [case for case in checking if case not in moved]
        if any(field.expected[case] for case in rest):
            chain, checking = search.best(moved + learning), rest
    overall, checked = Trial(field, chain, cases), Trial(field, chain, checking)
    objection = _objection(field, overall, checked, search.rejected)
    # Where some values have changed, there is always a rule that happens to fit a page more.
    is_better = overall.agreed > old.agreed + _TOLERATED * old.total
    is_better |= overall.counts[Answer.ABSENT] > old.counts[Answer.ABSENT] + 1
    if old.is_plausible and (objection or not is_better):
        return unchanged
    return FieldRepair(overall, checked, objection)


def _objection(
    field: RememberedField, overall: Trial, checked: Trial, rejected: str | None
) -> str | None:
    if not checked.total:
        return "only one value is remembered, so no rule can be checked"
    if overall.is_supported and checked.agreed and not overall.mix_up:
        return None
    if mix_up := overall.mix_up or rejected:
        return f"the only rule that agrees {mix_up}"
    if not overall.agreed and field.is_struck_through:
        return "its remembered values are now shown as prices before a reduction"
    if not overall.agreed:
        return "its remembered values were not found"
    return f"the best rule agrees on only {overall.agreed} of {overall.total}"


class _Search:
    """Proposes rules from a few cases, and chooses among them by many."""

    def __init__(self, field: RememberedField, old: OldRules | CandidateRule, most: int) -> None:
        self._field = field
        self._most_rules = most
        self._pool = [old]
        self._seeds: set[Case] = set()
        #: What was wrong with a rule that agreed better than the chosen one.
        self.rejected: str | None = None

    def best(self, cases: list[Case]) -> Chain:
        self._extend_pool(cases)
        best = Trial(self._field, Chain(), cases)
        for _ in range(self._most_rules):
            trials = [Trial(self._field, chain, cases) for chain in self._longer(best.chain)]
            trials.sort(key=lambda trial: trial.score, reverse=True)
            for trial in (each for each in trials if self._gains(each, best)):
                if not trial.mix_up:
                    best = trial
                    break
                self.rejected = self.rejected or trial.mix_up
            else:
                break
        return best.chain

    def _longer(self, chain: Chain) -> Iterator[Chain]:
        for rule in self._pool:
            if rule not in chain.rules:
                yield Chain((*chain.rules, rule))
                if chain.rules:
                    yield Chain((rule, *chain.rules))

    def _gains(self, longer: Trial, trial: Trial) -> bool:
        """One page may agree by chance, unless the new rule goes by a good name or label."""
        (added,) = set(longer.chain.rules) - set(trial.chain.rules)
        is_sound = added.cost <= _MAX_SOUND_COST and getattr(added, "basis", "") != "position"
        gain = longer.agreed - trial.agreed
        if not trial.chain.rules:
            return gain > 0
        return gain >= 2 - is_sound and len(longer.suspects) < len(trial.suspects)

    def _extend_pool(self, cases: list[Case]) -> None:
        field, regions, seeds = self._field, [case.region for case in cases], 0
        for case in cases:
            if case in self._seeds or not field.expected[case] or not field.is_shown(case):
                continue
            # The first two are seeds in any case, and then those that no good rule explains.
            best = sorted(self._pool, key=lambda rule: -self._score(rule, cases))[0]
            if len(self._seeds) > 1 and best.find(case.region) == field.expected[case]:
                continue
            self._seeds.add(case)
            others = [each for each in regions if each is not case.region]
            known = {each.key for each in self._pool if isinstance(each, CandidateRule)}
            proposed = sorted(propose(field, case, others), key=lambda each: -each.cost)
            new = [rule for key, rule in {r.key: r for r in proposed}.items() if key not in known]
            few = cases[:: len(cases) // _FIRST_ROUND_CASES + 1]
            new.sort(key=lambda rule: -self._score(rule, [case, *few]))
            self._pool += _varied(new)
            seeds += 1
            if seeds == _MAX_SEEDS:
                return

    def _score(self, rule: OldRules | CandidateRule, cases: list[Case]) -> float:
        return Trial(self._field, Chain((rule,)), cases).score


def _varied(ranked: list[CandidateRule]) -> list[CandidateRule]:
    """The best, with only a few of those that were made for one element in one way."""
    taken: Counter[object] = Counter()
    found = []
    for rule in ranked:
        kind = rule.origin, rule.basis, rule.exclusions, ":not(" in rule.selector
        taken[kind] += 1
        if taken[kind] <= _MAX_FINALISTS // 4:
            found.append(rule)
    return found[:_MAX_FINALISTS]


def _contrasted(*values: Texts) -> list[str]:
    """Long texts are shown from a little before the place where they differ."""
    letters = zip(*(texts[0] if len(texts) == 1 else "" for texts in values), strict=False)
    alike = len(list(takewhile(lambda pair: len(set(pair)) == 1, letters)))
    if (start := alike - _CONTEXT) > _CONTEXT:
        return [quoted(f"…{texts[0][start:]}") for texts in values]
    return [quoted(list(each) if each[1:] else each[0]) if each else "nothing" for each in values]
