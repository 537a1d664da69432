"""The entry point: examples and unlabelled pages give rules, what they find, and warnings."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from statistics import fmean
from typing import Any

from crawlpolicy.document.fetched import Document
from crawlpolicy.document.text import squeeze
from crawlpolicy.rules import Rules
from crawlpolicy.rules.induction.candidate import CandidateRule, Texts
from crawlpolicy.rules.induction.examples import Example, ExampleError, read_targets
from crawlpolicy.rules.induction.proposals import FieldExample
from crawlpolicy.rules.induction.ranking import Ranking
from crawlpolicy.rules.induction.regions import Region
from crawlpolicy.rules.induction.substrings import Replacement
from crawlpolicy.rules.induction.values import quoted
from crawlpolicy.rules.parser import RULE_SET_KEYS

_MIN_PRESENCE = 0.5
_MIN_SHARED_STRUCTURE = 0.9
_SQUEEZE = Replacement(r"\s+", " ")


@dataclass(frozen=True, kw_only=True, slots=True)
class LearnedRules:
    """Rules for a site, and how well they do on the pages that they were learned from."""

    #: JSON data for `Rules.parse`.
    rules: Any
    #: What the rules find, by URL, with the examples first. None is a field that was not found.
    found: dict[str, dict[str, Any]]
    #: The URLs of the unlabelled pages that seem to be of another kind, and so had no say.
    ignored: tuple[str, ...]
    #: One line each.
    warnings: tuple[str, ...]


def learn(examples: Iterable[Example], others: Iterable[Document] = ()) -> LearnedRules:
    """Raises ExampleError for a value that is not on its page, or that no rule can reach."""
    targets = read_targets(list(examples))
    labelled = list(dict.fromkeys(target.page for each in targets.values() for target in each))
    known = {page.url for page in labelled}
    by_url = {document.url: document for document in others if document.url not in known}
    # Sorted, so that the order of responses cannot change the rules.
    unlabelled = [Region(by_url[url]) for url in sorted(by_url)]
    pages = labelled + unlabelled
    rankings = {name: Ranking(each, pages) for name, each in targets.items()}
    peers = [page for page in unlabelled if _is_peer(page, labelled, rankings.values())]
    chosen = {}
    for name, ranking in rankings.items():
        chosen[name] = [
            _with_collapsed_space(each, labelled + peers) for each in ranking.choose(peers)
        ]
        if not chosen[name]:
            raise ExampleError(f"field {quoted(name)}: the value is there, but no rule can read it")
    source = _as_json(chosen)
    rules = Rules.parse(source)
    found = {page.url: rules.apply(page.tree, page.url) for page in pages}
    return LearnedRules(
        rules=source,
        found=found,
        ignored=tuple(page.url for page in unlabelled if page not in peers),
        warnings=tuple(
            f"field {quoted(name)}: {warning}"
            for name, each in targets.items()
            for warning in _warnings(each, peers or unlabelled, found)
        ),
    )


def _is_peer(page: Region, examples: Sequence[Region], rankings: Iterable[Ranking]) -> bool:
    """Whether *page* is of the examples' kind: it is built as they are, or has their fields."""
    for example in examples:
        shared = len(page.structure & example.structure)
        if shared > _MIN_SHARED_STRUCTURE * len(page.structure | example.structure):
            return True
    return fmean(ranking.presence(page) for ranking in rankings) > _MIN_PRESENCE


def _with_collapsed_space(candidate: CandidateRule, pages: Sequence[Region]) -> CandidateRule:
    """A bare piece of text keeps the source's white space, unless a filter collapses it."""
    if candidate.shape == "list" or not re.search(r"::text|text\(\)", candidate.selector):
        return candidate
    found = [candidate.find(page) for page in pages]
    wanted = [tuple(map(squeeze, texts)) for texts in found]
    tidy = replace(candidate, filters=(*candidate.filters, _SQUEEZE), shape="lines")
    if found != wanted and [tidy.find(page) for page in pages] == wanted:
        return tidy
    return candidate


def _as_json(chosen: dict[str, list[CandidateRule]]) -> Any:
    """The short form where it will do. Fallbacks go in earlier sets, because the last rule wins."""
    sets = [
        {name: each[rank].as_json() for name, each in chosen.items() if rank < len(each)}
        for rank in reversed(range(max(map(len, chosen.values()))))
    ]
    if len(sets) == 1 and not chosen.keys() & RULE_SET_KEYS:
        return sets[0]
    return [{"rules": each} for each in sets]


def _warnings(
    targets: Sequence[FieldExample], others: Sequence[Region], found: dict[str, dict[str, Any]]
) -> Iterator[str]:
    name = targets[0].field
    for target in targets:
        value = found[target.page.url][name]
        if target.fit(_items(value)) < 1:
            gives = "nothing"
            if value is not None:
                gives = quoted(value)
            yield f"the rules find {gives} on {target.page.url}, which differs from the example"
    missed = sum(found[page.url][name] is None for page in others)
    if missed * 2 > len(others):
        yield f"the rules find nothing on {missed} of {len(others)} other pages"


def _items(value: str | list[str] | None) -> Texts:
    if isinstance(value, str):
        return (value,)
    return tuple(value or ())
