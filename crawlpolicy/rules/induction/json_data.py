"""Selectors that read a value from a page's JSON-LD, or from other JSON in a script."""

import re
from collections.abc import Iterator
from itertools import islice

from crawlpolicy.document.json_ld import entries_of
from crawlpolicy.rules.induction.candidate import CandidateRule
from crawlpolicy.rules.induction.regions import Region
from crawlpolicy.rules.induction.steps import NameHints
from crawlpolicy.rules.induction.values import ExampleValue, fold
from crawlpolicy.rules.json_path import objects_in

_SCRIPTS = {"script[type='application/ld+json']": 1.5, "script[type='application/json']": 2.6}
_MAX_MEMBERS = 10
_BARE_KEY_COST = 0.3
_STEP = re.compile(r"[^.()\s]+")


def json_candidates(
    page: Region, value: ExampleValue, hints: NameHints
) -> Iterator[tuple[str, CandidateRule]]:
    """Each candidate, after the text that it should find."""
    for scripts, base_cost in _SCRIPTS.items():
        members = (
            (owner, key, text)
            for script in page.read(f"{scripts}::text")
            for owner, key, text in _members(script)
            if any(fold(text[a:b]) == fold(text) for a, b in value.spans(text))
        )
        for owner, key, text in islice(members, _MAX_MEMBERS):
            costs = {key: _BARE_KEY_COST}
            if _STEP.fullmatch(owner):
                costs[f"{owner}.{key}"] = 0.0
            for path, extra in costs.items():
                selector, cost = f"{scripts}::json({path})", base_cost + hints.adjustment(key)
                yield (
                    text,
                    CandidateRule(
                        selector=selector, shape="first", cost=cost + extra, basis="json"
                    ),
                )


def _members(script: str) -> Iterator[tuple[str, str, str]]:
    """Each text, after the key or the type of its object, and its own key."""
    for owner, holder in objects_in(script):
        if owner in ("", "@graph"):
            owner = str(next(filter(None, entries_of(holder.get("@type"))), ""))
        for key in filter(_STEP.fullmatch, holder):
            texts = (each for each in entries_of(holder[key]) if isinstance(each, str))
            yield from ((owner, key, text.strip()) for text in texts)
