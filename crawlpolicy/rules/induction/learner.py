"""The entry point: examples and unlabelled pages give rules, what they find, and warnings."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import chain
from statistics import fmean
from typing import Any

from crawlpolicy.document.fetched import Document
from crawlpolicy.document.text import squeeze
from crawlpolicy.rules import Rules
from crawlpolicy.rules.induction.candidate import CandidateRule, Texts
from crawlpolicy.rules.induction.examples import (
    Example,
    ExampleError,
    Labelled,
    read_pages,
    read_targets,
)
from crawlpolicy.rules.induction.proposals import FieldExample
from crawlpolicy.rules.induction.ranking import Ranking
from crawlpolicy.rules.induction.regions import Region
from crawlpolicy.rules.induction.siblings import Sibling, find_layout
from crawlpolicy.rules.induction.substrings import SQUEEZE
from crawlpolicy.rules.induction.values import quoted
from crawlpolicy.rules.parser import RULE_SET_KEYS

_MIN_PRESENCE = 0.5
_MIN_SHARED_STRUCTURE = 0.9
_MAX_PEER_ROWS = 60
#: By the name of their field.
_Targets = dict[str, list[FieldExample]]
_Chosen = dict[str, list[CandidateRule]]


@dataclass(frozen=True, kw_only=True, slots=True)
class LearnedRules:
    """Rules for a site, and how well they do on the pages that they were learned from."""

    #: JSON data for `Rules.parse`.
    rules: Any
    #: What the rules find, by URL, with the examples first: the fields, or a list of rows.
    #: None is a field that was not found.
    found: dict[str, Any]
    #: The URLs of the unlabelled pages that seem to be of another kind, and so had no say.
    ignored: tuple[str, ...]
    #: One line each.
    warnings: tuple[str, ...]


def learn(examples: Iterable[Example], others: Iterable[Document] = ()) -> LearnedRules:
    """Raises ExampleError for a value that is not on its page, or that no rule can reach."""
    examples = list(examples)
    labelled = read_pages(examples)
    targets = read_targets(labelled)
    pages = list(dict.fromkeys(each.region for each in labelled))
    known = {page.url for page in pages}
    by_url = {document.url: document for document in others if document.url not in known}
    # Sorted, so that the order of responses cannot change the rules.
    unlabelled = [Region.of(by_url[url]) for url in sorted(by_url)]
    if isinstance(examples[0].values, Mapping):
        return _learn_pages(targets, pages, unlabelled)
    return _learn_rows(labelled, pages, unlabelled)


def _learn_pages(targets: _Targets, examples: list[Region], others: list[Region]) -> LearnedRules:
    rankings = {name: Ranking(each, examples + others) for name, each in targets.items()}
    peers = [page for page in others if _is_peer(page, examples, rankings.values())]
    chosen = {name: _choose(name, each, examples, peers) for name, each in rankings.items()}
    source = _as_json(chosen)
    rules = Rules.parse(source)
    found = {page: rules.apply(page.tree, page.url) for page in examples + others}
    return LearnedRules(
        rules=source,
        found={page.url: fields for page, fields in found.items()},
        ignored=tuple(page.url for page in others if page not in peers),
        warnings=tuple(_warnings(targets, chosen, peers or others, found, "pages")),
    )


def _learn_rows(rows: list[Labelled], examples: list[Region], others: list[Region]) -> LearnedRules:
    (selector, labelled, peer_pages), siblings = find_layout(rows, others)
    own = {each.region.record: each.region for each in labelled}
    records = {
        page.url: [own.get(each.record, each) for each in page.records(selector)]
        for page in examples + peer_pages
    }
    every = list(chain.from_iterable(records.values()))
    unlabelled = [each for each in every if each.record not in own]
    peers = unlabelled[:: len(unlabelled) // _MAX_PEER_ROWS + 1]
    targets: _Targets = {}
    chosen: _Chosen = {}
    homes: dict[Region, Region] = {}
    for name in dict.fromkeys(name for each in labelled for name in each.values):
        sibling = siblings.get(name, Sibling())
        given = []
        for row in (each for each in labelled if name in each.values):
            for home in sibling.of(row.region):
                homes[home] = row.region
                given.append(Labelled(home, {name: row.values[name]}))
        ((field, its_targets),) = read_targets(given).items()
        its_peers = [home for each in peers for home in sibling.of(each)]
        regions = [each.region for each in given]
        best = _choose(field, Ranking(its_targets, regions + its_peers), regions, its_peers)
        targets[field], chosen[field] = its_targets, list(map(sibling.from_record, best))
    source = _as_json(chosen, selector)
    rules = Rules.parse(source)
    found = {each: rules.apply(each.tree, each.url, each.record) for each in every}
    found |= {home: found[record] for home, record in homes.items()}
    warnings = list(_warnings(targets, chosen, unlabelled, found, "rows"))
    if not unlabelled:
        warnings.append("no rows were found but the examples")
    return LearnedRules(
        rules=source,
        found={url: [found[each] for each in some] for url, some in records.items()},
        ignored=tuple(page.url for page in others if page not in peer_pages),
        warnings=tuple(warnings),
    )


def _choose(
    name: str, ranking: Ranking, examples: list[Region], peers: list[Region]
) -> list[CandidateRule]:
    chosen = [_with_collapsed_space(each, examples + peers) for each in ranking.choose(peers)]
    if not chosen:
        raise ExampleError(f"field {quoted(name)}: the value is there, but no rule can read it")
    return chosen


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
    tidy = replace(candidate, filters=(*candidate.filters, SQUEEZE), shape="lines")
    if found != wanted and [tidy.find(page) for page in pages] == wanted:
        return tidy
    return candidate


def _as_json(chosen: _Chosen, rows: str | None = None) -> Any:
    """The short form where it will do. Fallbacks go in earlier sets, because the last rule wins."""
    sets: list[dict[str, object]] = []
    for rank in range(max(map(len, chosen.values()))):
        rules = {name: each[~rank].as_json() for name, each in chosen.items() if rank < len(each)}
        sets.append({"rules": rules} if rows is None else {"rows": rows, "rules": rules})
    if len(sets) > 1:
        return sets
    if rows is None and not chosen.keys() & RULE_SET_KEYS:
        return sets[0]["rules"]
    return sets[0]


def _warnings(
    targets: _Targets,
    chosen: _Chosen,
    peers: Sequence[Region],
    found: dict[Region, dict[str, Any]],
    unit: str,
) -> Iterator[str]:
    for name, examples in targets.items():
        start = f"field {quoted(name)}: the rules find"
        for example in examples:
            value = found[example.page][name]
            if example.fit(_items(value)) < 1:
                gives = "nothing" if value is None else quoted(value)
                yield f"{start} {gives} on {example.page.url}, which differs from the example"
        empty = [region for region, fields in found.items() if fields[name] is None]
        missed = sum(region in empty for region in peers)
        if missed * 2 > len(peers):
            yield f"{start} nothing on {missed} of {len(peers)} other {unit}"
        own = {example.page for example in examples}
        for label in dict.fromkeys(each.label for each in chosen[name] if each.label):
            if urls := [each.url for each in empty if each not in own and each.has_label(label)]:
                yield (
                    f"{start} nothing on {len(urls)} of the {unit} that show {quoted(label)}; "
                    f"add an example from {urls[0]}"
                )


def _items(value: str | list[str] | None) -> Texts:
    if isinstance(value, str):
        return (value,)
    return tuple(value or ())
