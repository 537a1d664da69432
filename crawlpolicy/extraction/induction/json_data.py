"""Regexes that read a value from a page's JSON-LD, or from other JSON in a script."""

import json
import re
from collections.abc import Iterator

from crawlpolicy.extraction.induction.candidate import Candidate
from crawlpolicy.extraction.induction.cuts import Replacement, keep_group
from crawlpolicy.extraction.induction.pages import Page
from crawlpolicy.extraction.induction.steps import Hints
from crawlpolicy.extraction.induction.values import Value, fold

_SCRIPTS = {
    'script[type="application/ld+json"]::text': 1.5,
    'script[type="application/json"]::text': 2.6,
}
_MAX_MEMBERS = 10
# Other members of the same object, so that a missing key is not looked for in the next object.
_OTHER_MEMBERS = r"(?:[^{}]|\{[^{}]*\})*?"
_STRING = r'"((?:\\.|[^"\\])*)"'
_STRING_OR_NUMBER = r'"?((?<=")[^"]*|-?[\d.]+)'
_UNESCAPE = Replacement(r'\\(["/\\])', "$1")


def json_candidates(page: Page, value: Value, hints: Hints) -> Iterator[tuple[str, Candidate]]:
    """Each candidate, after the text that it should find."""
    for selector, base_cost in _SCRIPTS.items():
        members = [
            member
            for script in page.read(selector)
            for member in _members(_decoded(script))
            if any(fold(member[2][a:b]) == fold(member[2]) for a, b in value.spans(member[2]))
        ]
        for owner, key, text in members[:_MAX_MEMBERS]:
            group = _STRING
            if re.fullmatch(r"-?[\d.]+", text):
                group = _STRING_OR_NUMBER
            cost = base_cost + hints.adjustment(key)
            member = rf'"{re.escape(key)}"\s*:[\s\[]*'
            for start, extra in {"": 0.3, owner: 0.0}.items():
                filters = (keep_group(start + member + group), _UNESCAPE)
                yield (
                    text,
                    Candidate(selector=selector, filters=filters, cost=cost + extra, basis="json"),
                )


def _decoded(script: str) -> object:
    try:
        return json.loads(script, parse_float=str, parse_int=str, strict=False)
    except (ValueError, RecursionError):
        return None


def _members(data: object) -> Iterator[tuple[str, str, str]]:
    """Each text in *data*, after a pattern for the start of its object and its key."""
    pending = [("", "", data)]
    while pending:
        owner, key, item = pending.pop()
        if isinstance(item, str):
            yield owner, key, item.strip()
        elif isinstance(item, list):
            pending += [(owner, key, each) for each in reversed(item)]
        elif isinstance(item, dict):
            start = ""
            if key and key != "@graph":
                start = rf'"{re.escape(key)}"\s*:[\s\[]*\{{{_OTHER_MEMBERS}'
            elif isinstance(item.get("@type"), str):
                start = rf'"@type"\s*:\s*"{re.escape(item["@type"])}"{_OTHER_MEMBERS}'
            pending += [(start, name, each) for name, each in reversed(item.items())]
