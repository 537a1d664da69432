"""What a site allows its content to be used for: Content-Signal, Content-Usage, TDMRep, noai.

These name paths in the pattern language of robots.txt, which is therefore here too.
"""

import json
import re
from collections.abc import Iterable
from dataclasses import dataclass
from string import ascii_letters, digits
from typing import Self

from crawlpolicy.policy.outcomes import Outcome, Verdict

PURPOSES = ("search", "ai-input", "ai-train")

_PURPOSE_OF = {"train-ai": "ai-train", "ai-use": "ai-input"} | {name: name for name in PURPOSES}
_ANSWERS = {"y": True, "yes": True, "n": False, "no": False}
_RESERVATIONS = {"1": True, "0": False}
_PREFERENCE = re.compile(r"""(?<![\w-])([\w-]++)\s*=\s*["']?(\w+)""")
_NOT_RESERVED = Verdict(Outcome.OK, "not reserved")

_ORIGIN = re.compile(r"^[^:/?]+://[^/?]*")
# An escape of one of these means the character itself. One of a delimiter, such as %2F, does not.
_PLAIN = frozenset(ascii_letters + digits + "-._~!'(),:@")
_RESPELLED = re.compile(r"%[0-9A-Fa-f]{2}|[^\w.~!'(),:@/?&=+;-]", re.ASCII)


def path_of(url: str) -> str:
    """Return the path and query of *url*, spelled as a `PathPattern` expects them."""
    path = _respelled(_ORIGIN.sub("", url.partition("#")[0]))
    return path if path.startswith("/") else "/" + path


class PathPattern(str):
    """A path prefix in which ``*`` matches anything and a last ``$`` the end (RFC 9309)."""

    __slots__ = ()

    @classmethod
    def parse(cls, written: str) -> Self:
        parts = written.removesuffix("$").split("*")
        return cls("*".join(map(_respelled, parts)) + ("$" if written.endswith("$") else ""))

    def matches(self, path: str) -> bool:
        if self.endswith("$"):
            # In a path a real dollar sign is escaped, so this one can only mark the end.
            path += "$"
        if "*" not in self:
            return path.startswith(self)
        first, *parts = self.split("*")
        if not path.startswith(first):
            return False
        # The leftmost place of each part leaves most room for the rest: no backtracking is needed.
        position = len(first)
        for part in parts:
            position = path.find(part, position)
            if position < 0:
                return False
            position += len(part)
        return True


def _respelled(text: str) -> str:
    return _RESPELLED.sub(_spelling, text)


def _spelling(match: re.Match[str]) -> str:
    text = match[0]
    if len(text) == 1:
        return "".join(f"%{byte:02X}" for byte in text.encode("utf-8", "surrogateescape"))
    character = chr(int(text[1:], 16))
    return character if character in _PLAIN else text.upper()


@dataclass(frozen=True, slots=True)
class TdmRep:
    """A site's ``/.well-known/tdmrep.json``."""

    rules: tuple[tuple[PathPattern, bool], ...] = ()

    @classmethod
    def parse(cls, body: bytes) -> Self:
        try:
            entries = json.loads(body)
            rules = (
                _tdm_rule(entry) for entry in (entries if type(entries) is list else [entries])
            )
            return cls(tuple(rule for rule in rules if rule))
        except (ValueError, RecursionError):
            return cls()

    def reserved(self, url: str) -> bool | None:
        path = path_of(url)
        return next((reserved for pattern, reserved in self.rules if pattern.matches(path)), None)


def _tdm_rule(entry: object) -> tuple[PathPattern, bool] | None:
    match entry:
        case {"location": str(location), "tdm-reservation": 0 | 1 | "0" | "1" as value} if location:
            return PathPattern.parse(location), bool(int(value))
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
