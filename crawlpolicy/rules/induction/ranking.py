"""The choice among a field's candidates, by what they find on the examples and on other pages."""

import math
from collections import defaultdict
from collections.abc import Sequence
from statistics import fmean

from crawlpolicy.rules.induction.candidate import CandidateRule, Texts
from crawlpolicy.rules.induction.proposals import FieldExample
from crawlpolicy.rules.induction.regions import Region
from crawlpolicy.rules.induction.values import similarity

_MAX_CANDIDATES = 300
_FIT_WEIGHT = 20.0
_SIMILARITY_WEIGHT = 5.0
_AGREEMENT_WEIGHT = 2.5
_OUTLIER_WEIGHT = 2.0
_AMBIGUITY_COST = 0.6
_CONSTANT_COST = 2.0
_FORMER_PRICE_COST = 5.0
_MAX_FALLBACK_COST = 2.5


class Ranking:
    """One field's candidates, from all its examples."""

    def __init__(self, targets: Sequence[FieldExample], pages: Sequence[Region]) -> None:
        self._targets = targets
        self._shown = [ways[0] for target in targets for ways in target.shown]
        cheapest: dict[object, CandidateRule] = {}
        for target in targets:
            others = [page for page in pages if page is not target.page]
            for candidate in target.candidates(others):
                key = candidate.key
                if key not in cheapest or candidate.cost < cheapest[key].cost:
                    cheapest[key] = candidate
        priors = {each: _FIT_WEIGHT * self._fit([each]) - each.cost for each in cheapest.values()}
        best = sorted(priors, key=priors.__getitem__, reverse=True)[:_MAX_CANDIDATES]
        self._priors = {each: priors[each] for each in best}

    def presence(self, page: Region) -> float:
        """From 0 to 1, how far *page* has what the likelier candidates look for."""
        weights = _weights(self._priors)
        found = sum(weight for each, weight in weights.items() if each.find(page))
        return found / (sum(weights.values()) or 1)

    def choose(self, peers: Sequence[Region]) -> list[CandidateRule]:
        """The best candidate, then any that are needed where it finds nothing."""
        scores = self._scores(peers)
        ranked = sorted(scores, key=scores.__getitem__, reverse=True)
        chosen = ranked[:1]
        # Examples may come from different templates, as a sale price and a usual one do.
        while 0 < len(chosen) < len(self._targets) and self._fit(chosen) < 1:
            options = [order for each in ranked for order in ([*chosen, each], [each, *chosen])]
            better = max(options, key=self._fit)
            if self._fit(better) <= self._fit(chosen):
                break
            chosen = better
        for candidate in ranked:
            if len(chosen) < 3 and self._fills_gaps(candidate, chosen, peers):
                chosen.append(candidate)
        # A fallback that finds all that the others do, as "Author" does for "Authors", is enough.
        pages = [*peers, *(target.page for target in self._targets)]
        if chosen and all(chosen[-1].find(page) == _first_found(chosen, page) for page in pages):
            return chosen[-1:]
        return chosen

    def _fit(self, rules: Sequence[CandidateRule]) -> float:
        return fmean(target.fit(_first_found(rules, target.page)) for target in self._targets)

    def _scores(self, peers: Sequence[Region]) -> dict[CandidateRule, float]:
        if not peers:
            return self._priors
        found = {each: [each.find(page) for page in peers] for each in self._priors}
        trust = len(peers) / (len(peers) + 1)
        scores = {}
        for candidate, results in found.items():
            evidence = _SIMILARITY_WEIGHT * fmean(map(self._similarity, results))
            # One value of quite another form shows that the rule can land in the wrong place.
            # A miss is less of a sign, but to find little must not be a way to look consistent.
            worst = min(map(self._similarity, filter(None, results)), default=1)
            if not all(results):
                worst = min(worst, 0.6)
            evidence -= _OUTLIER_WEIGHT * (1 - worst)
            if candidate.shape == "first" and candidate.basis != "position":
                # It may be the only match on the example by chance.
                ambiguous = fmean(len(set(page.read(candidate.selector))) > 1 for page in peers)
                evidence -= _AMBIGUITY_COST * ambiguous
            # A menu may hold the example's value on every page.
            own = [candidate.find(target.page) for target in self._targets]
            if len(set(filter(None, results + own))) == 1:
                evidence -= _CONSTANT_COST
            evidence -= _FORMER_PRICE_COST * self._strays_to_former_price(candidate, peers)
            scores[candidate] = self._priors[candidate] + trust * evidence
        weights = _weights(scores)
        for index in range(len(peers)):
            shares = _vote({each: results[index] for each, results in found.items()}, weights)
            for candidate, results in found.items():
                scores[candidate] += trust * _AGREEMENT_WEIGHT * shares[results[index]] / len(peers)
        return scores

    def _strays_to_former_price(self, candidate: CandidateRule, peers: Sequence[Region]) -> bool:
        amounts = [target.page for target in self._targets if target.is_amount]
        if not amounts or any(map(candidate.reads_former_price, amounts)):
            return False
        return any(map(candidate.reads_former_price, peers))

    def _similarity(self, found: Texts) -> float:
        """From 0 to 1, how much *found* is written like the examples' values."""
        if not found:
            return 0.2
        return fmean(max(similarity(text, each) for each in self._shown[:5]) for text in found[:5])

    def _fills_gaps(
        self, candidate: CandidateRule, chosen: Sequence[CandidateRule], peers: Sequence[Region]
    ) -> bool:
        """Whether a sound candidate agrees with the chosen ones, and finds what they miss."""
        if candidate.basis == "position" or candidate.cost > _MAX_FALLBACK_COST:
            return False
        if self._fit([candidate]) < 1 or self._strays_to_former_price(candidate, peers):
            return False
        pairs = [(candidate.find(page), _first_found(chosen, page)) for page in peers]
        gained = [own for own, known in pairs if own and not known]
        agrees = all(own == known for own, known in pairs if own and known)
        return agrees and bool(gained) and min(map(self._similarity, gained)) > 0.6


def _first_found(rules: Sequence[CandidateRule], page: Region) -> Texts:
    return next(filter(None, (rule.find(page) for rule in rules)), ())


def _weights(scores: dict[CandidateRule, float]) -> dict[CandidateRule, float]:
    top = max(scores.values(), default=0)
    return {candidate: math.exp(score - top) for candidate, score in scores.items()}


def _vote(
    found: dict[CandidateRule, Texts], weights: dict[CandidateRule, float]
) -> dict[Texts, float]:
    """Each answer's share. Each element of the examples votes once, by its best candidate."""
    best: dict[tuple[Texts, object], float] = defaultdict(float)
    for candidate, answer in found.items():
        key = answer, candidate.origin
        best[key] = max(best[key], math.sqrt(weights[candidate]))
    total = sum(best.values())
    shares: dict[Texts, float] = defaultdict(float)
    for (answer, _), weight in best.items():
        shares[answer] += weight / total
    return shares
