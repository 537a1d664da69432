"""What a site allows its content to be used for: Content-Signal, Content-Usage, TDMRep, noai."""

import json
import re
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Self

from crawlpolicy.policy.outcomes import Outcome, Verdict
from crawlpolicy.policy.path_patterns import PatternList, path_of, pattern_of

PURPOSES = ("search", "ai-input", "ai-train")

#: Whether each purpose is allowed, and under `use` how much of the content may be used.
Usage = dict[str, bool | str]
#: The answers to one question, from the most to the least permissive.
STRICTNESS: dict[bool | str, int] = {True: 0, False: 1, "full": 0, "reference": 1, "immediate": 2}

_PURPOSE_OF = {"train-ai": "ai-train", "ai-use": "ai-input"} | {name: name for name in PURPOSES}
_ANSWERS = {"y": True, "yes": True, "n": False, "no": False}
_RESERVATIONS = {"1": True, "0": False}
_PREFERENCE = re.compile(r"""(?<![\w-])([\w-]++)\s*=\s*["']?(\w+)""")
_PARAMETERS = re.compile(r""";(?:"[^"]*+"|[^,])*+""")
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


def read_signal(statement: str) -> Usage:
    """Read ``search=yes, ai-train=no, use=reference``; unknown names and values say nothing."""
    said: list[tuple[str, bool | str]] = []
    for name, answer in _PREFERENCE.findall(statement.lower()):
        if name in _PURPOSE_OF and answer in _ANSWERS:
            said.append((_PURPOSE_OF[name], _ANSWERS[answer]))
        elif name == "use" and answer in STRICTNESS:
            said.append((name, answer))
    return combined(said)


def read_usage(statement: str) -> Usage:
    """Read ``train-ai=n, search=y``. What follows a `;` is a parameter, and no preference."""
    return read_signal(_PARAMETERS.sub("", statement))


def combined(preferences: Iterable[tuple[str, bool | str]]) -> Usage:
    """Combine what was said about each purpose: the strictest answer wins."""
    usage: Usage = {}
    for name, answer in preferences:
        usage[name] = max(usage.get(name, answer), answer, key=STRICTNESS.__getitem__)
    return usage


def usage_of(
    *,
    robots: Usage,
    content_usage: Iterable[str],
    content_signal: Iterable[str],
    tdm_header: str | None,
    meta: Iterable[tuple[str, str]],
    tdmrep: bool | None,
    noai: bool,
) -> Usage:
    """Return whether each purpose is allowed, for the purposes that the site spoke of."""
    said = list(robots.items())
    for usage in (*map(read_usage, content_usage), *map(read_signal, content_signal)):
        said += usage.items()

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


def judge_usage(usage: Usage, purpose: str | None) -> Verdict:
    if purpose is None or usage.get(purpose, True):
        return _NOT_RESERVED
    return Verdict(Outcome.USAGE_RESERVED, f"the site reserves this page against {purpose}")
