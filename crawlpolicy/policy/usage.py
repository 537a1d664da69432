"""What a site allows its content to be used for: Content-Signal, Content-Usage, TDMRep, noai."""

import json
import re
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Self

from crawlpolicy.policy.outcomes import Outcome, Verdict
from crawlpolicy.policy.path_patterns import PatternList, path_of, pattern_of

PURPOSES = ("search", "ai-input", "ai-train")

_PURPOSE_OF = {"train-ai": "ai-train", "ai-use": "ai-input"} | {name: name for name in PURPOSES}
_ANSWERS = {"y": True, "yes": True, "n": False, "no": False}
_RESERVATIONS = {"1": True, "0": False}
_PREFERENCE = re.compile(r"""(?<![\w-])([\w-]++)\s*=\s*["']?(\w+)""")
_NOT_RESERVED = Verdict(Outcome.OK, "not reserved")


@dataclass(frozen=True, slots=True)
class TdmRep:
    """A site's ``/.well-known/tdmrep.json``."""

    _patterns: PatternList
    _reserves: bytes

    @classmethod
    def parse(cls, body: bytes) -> Self:
        try:
            entries = json.loads(body)
            rules = [*filter(None, map(_tdm_rule, entries if type(entries) is list else [entries]))]
        except (ValueError, RecursionError):
            rules = []
        return cls(PatternList([rule[0] for rule in rules]), bytes(rule[1] for rule in rules))

    def reserved(self, url: str) -> bool | None:
        first = next(self._patterns.matching(path_of(url)), None)
        return None if first is None else bool(self._reserves[first])


def _tdm_rule(entry: object) -> tuple[str, bool] | None:
    match entry:
        case {"location": str(location), "tdm-reservation": 0 | 1 | "0" | "1" as value} if location:
            return pattern_of(location), bool(int(value))
    return None


def read_preferences(statement: str) -> dict[str, bool]:
    """Read ``search=yes, ai-train=no`` or ``train-ai=n``; unknown names and values say nothing."""
    return combined(
        (_PURPOSE_OF[name], _ANSWERS[answer])
        for name, answer in _PREFERENCE.findall(statement.lower())
        if name in _PURPOSE_OF and answer in _ANSWERS
    )


def combined(preferences: Iterable[tuple[str, bool]]) -> dict[str, bool]:
    """Combine what was said about each purpose: any refusal wins."""
    usage: dict[str, bool] = {}
    for purpose, allowed in preferences:
        usage[purpose] = allowed and usage.get(purpose, True)
    return usage


def usage_of(
    *,
    robots: dict[str, bool],
    content_usage: Iterable[str],
    content_signal: Iterable[str],
    tdm_header: str | None,
    meta: Iterable[tuple[str, str]],
    tdmrep: bool | None,
    noai: bool,
) -> dict[str, bool]:
    """Return whether each purpose is allowed, for the purposes that the site spoke of."""
    said = list(robots.items())
    for statement in (*content_usage, *content_signal):
        said += read_preferences(statement).items()

    # TDMRep has its own precedence: a meta tag over the header over the site's file.
    reserved = tdmrep
    tags = [content for name, content in meta if name == "tdm-reservation"]
    for values in (tdm_header.split(",") if tdm_header else (), tags):
        if values:
            known = (
                _RESERVATIONS[value] for value in map(str.strip, values) if value in _RESERVATIONS
            )
            reserved = max(known, default=reserved)
    if reserved is not None:
        said.append(("ai-train", not reserved))
    if noai:
        said.append(("ai-train", False))
    return combined(said)


def judge_usage(usage: dict[str, bool], purpose: str | None) -> Verdict:
    if purpose is None or usage.get(purpose, True):
        return _NOT_RESERVED
    return Verdict(Outcome.USAGE_RESERVED, f"the site reserves this page against {purpose}")
