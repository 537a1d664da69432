"""robots.txt as RFC 9309 defines it, with Crawl-delay, Sitemap and the usage records.

protego reads the bot's Crawl-delay and Request-rate, and the sitemaps. Groups and rules are decided
here, because it matches parts of tokens, ranks rules by their escaped length and cannot name the
deciding line.
"""

import re
from codecs import BOM_UTF8
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import NamedTuple, Self

from protego import Protego

from crawlpolicy.policy.outcomes import Outcome, Verdict
from crawlpolicy.policy.usage import PathPattern, combined, path_of, read_preferences

# RFC 9309 asks for lenience: these are the misspellings, and the missing colon, seen in the wild.
_RECORD = re.compile(
    r"(?:(?P<agent>user[- ]?agent)|(?P<allow>allow)|(?P<disallow>diss?all?ow|diasllow|disallaw)"
    r"|(?P<delay>crawl[- ]delay)|(?P<rate>request[- ]rate)|(?P<sitemap>site-?maps?)"
    r"|(?P<signal>content-signal)|(?P<usage>content-usage))(?=\s*:|\s)",
    re.IGNORECASE,
)
_TOKEN = re.compile(r"\*(?!\S)|[\w.-]+", re.ASCII)
_USAGE = re.compile(r"([/*]\S*)?\s*(.*)")
_KEY_LENGTH = 4
_FEW_RULES = 32
_LONGEST_QUOTED = 200
_NO_RULE = Verdict(Outcome.OK, "no robots.txt rule applies")


class _Record(NamedTuple):
    line: int
    kind: str
    value: str


class _Rule(NamedTuple):
    """The fields are in the order of precedence: the greatest matching rule decides."""

    length: int
    allows: bool
    negated_line: int
    pattern: PathPattern
    written: str

    def verdict(self) -> Verdict:
        outcome, name = (
            (Outcome.OK, "Allow") if self.allows else (Outcome.ROBOTS_BLOCKED, "Disallow")
        )
        written = self.written[:_LONGEST_QUOTED]
        return Verdict(outcome, f"robots.txt line {-self.negated_line}: {name}: {written}")


class _Statement(NamedTuple):
    kind: str
    pattern: PathPattern
    preferences: dict[str, bool]


@dataclass(frozen=True, slots=True, kw_only=True)
class Robots:
    """What one robots.txt says to one bot."""

    #: The longest gap that Crawl-delay or Request-rate asks for.
    crawl_delay: float | None
    sitemaps: tuple[str, ...]
    _rules: dict[str, tuple[_Rule, ...]]
    _statements: tuple[_Statement, ...]

    @classmethod
    def parse(cls, body: bytes, token: str) -> Self:
        records = list(_records(body))
        group = _group(records, _token_of(token))
        sitemaps = "\n".join(f"Sitemap: {value}" for _, kind, value in records if kind == "sitemap")
        return cls(
            crawl_delay=max(_gaps(group), default=None),
            sitemaps=tuple(dict.fromkeys(Protego.parse(_printable(sitemaps)).sitemaps)),
            _rules=_indexed(list(_rules(group))),
            _statements=tuple(_statements(group)),
        )

    @property
    def is_slow(self) -> bool:
        """Whether one URL may have to be tried against very many rules."""
        return len(self._rules.get("", ())) > 500

    def judge(self, url: str) -> Verdict:
        if not self._rules:
            return _NO_RULE
        path = path_of(url)
        if path == "/robots.txt":
            return _NO_RULE
        candidates = list(self._rules[""])
        if len(self._rules) > 1:
            for key in self._rules.keys() & _keys(path):
                candidates += self._rules[key]
        rule = max((rule for rule in candidates if rule.pattern.matches(path)), default=None)
        return rule.verdict() if rule else _NO_RULE

    def usage(self, url: str) -> dict[str, bool]:
        """Return the purposes that the group allows or reserves for *url*."""
        if not self._statements:
            return {}
        path = path_of(url)
        # In each kind of record the longest path decides, and a refusal wins a tie.
        said = sorted(
            (len(pattern), not allowed, kind, purpose)
            for kind, pattern, preferences in self._statements
            if pattern.matches(path)
            for purpose, allowed in preferences.items()
        )
        decided = {(kind, purpose): not reserved for _, reserved, kind, purpose in said}
        return combined((purpose, allowed) for (_, purpose), allowed in decided.items())


def _records(body: bytes) -> Iterator[_Record]:
    for number, raw in enumerate(body.lstrip(BOM_UTF8).splitlines(), 1):
        # Bytes that are not UTF-8 survive, to match the same bytes escaped in a URL.
        line = raw.partition(b"#")[0].strip().decode("utf-8", "surrogateescape")
        if (match := _RECORD.match(line)) and match.lastgroup:
            value = line[match.end() :].lstrip().removeprefix(":").lstrip()
            yield _Record(number, match.lastgroup, value)


def _token_of(agent: str) -> str:
    match = _TOKEN.match(agent)
    return match[0].lower() if match else ""


def _group(records: Iterable[_Record], token: str) -> list[_Record]:
    """Return the records of all groups that name *token*, else of those for ``*``.

    Only a rule ends a group's list of agents (section 2.2.4). Any other record is for the agents
    named right above it, so that one bot's Crawl-delay is not taken for another's.
    """
    groups: dict[str, list[_Record]] = {}
    agents: set[str] = set()
    nearest: set[str] = set()
    has_rules = False
    previous = ""
    for record in records:
        if record.kind == "sitemap":
            continue
        if record.kind == "agent":
            if has_rules:
                agents, has_rules = set(), False
            if previous != "agent":
                nearest = set()
            if (agent := _token_of(record.value)) in (token, "*"):
                groups.setdefault(agent, [])
                agents.add(agent)
                nearest.add(agent)
        else:
            has_rules = has_rules or record.kind in ("allow", "disallow")
            for agent in agents if has_rules else nearest:
                groups[agent].append(record)
        previous = record.kind
    return groups.get(token, groups.get("*", []))


def _gaps(group: Iterable[_Record]) -> Iterator[float]:
    """Line by line, since protego would keep only the last. A rate's hours count as all day."""
    names = {"delay": "Crawl-delay", "rate": "Request-rate"}
    for _, kind, value in group:
        if kind in names:
            parsed = Protego.parse(f"User-agent: *\n{names[kind]}: {value}")
            delay, rate = parsed.crawl_delay("*"), parsed.request_rate("*")
            if delay is not None:
                yield delay
            if rate and rate.requests > 0:
                yield rate.seconds / rate.requests


def _rules(group: Iterable[_Record]) -> Iterator[_Rule]:
    for line, kind, value in group:
        if value and kind in ("allow", "disallow"):
            pattern = PathPattern.parse(value)
            written = pattern if pattern == value else _printable(value)
            yield _Rule(len(pattern), kind == "allow", -line, pattern, written)


def _statements(group: Iterable[_Record]) -> Iterator[_Statement]:
    for _, kind, value in group:
        if kind in ("signal", "usage") and (match := _USAGE.match(value)):
            yield _Statement(kind, PathPattern.parse(match[1] or ""), read_preferences(match[2]))


def _indexed(rules: list[_Rule]) -> dict[str, tuple[_Rule, ...]]:
    """File each rule under a rare piece of its text, which a path must hold to match it.

    Rules filed under the empty string are tried on every path.
    """
    if len(rules) <= _FEW_RULES:
        return {"": tuple(rules)} if rules else {}
    index: dict[str, list[_Rule]] = {"": []}
    for rule in rules:
        keys = (key for part in rule.pattern.rstrip("$").split("*") for key in _keys(part))
        rarest = min(keys, key=lambda key: len(index.get(key, ())), default="")
        index.setdefault(rarest, []).append(rule)
    return {key: tuple(filed) for key, filed in index.items()}


def _keys(text: str) -> list[str]:
    return [text[start : start + _KEY_LENGTH] for start in range(len(text) - _KEY_LENGTH + 1)]


def _printable(value: str) -> str:
    return value.encode("utf-8", "surrogateescape").decode("utf-8", "replace").replace("\0", "")
