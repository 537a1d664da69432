"""robots.txt as RFC 9309 defines it, with Crawl-delay, Sitemap and the usage records.

protego reads the bot's Crawl-delay and Request-rate, and the sitemaps. Groups and rules are decided
here, because it matches parts of tokens, ranks rules by their escaped length and cannot name the
deciding line.
"""

import re
from array import array
from codecs import BOM_UTF8
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import NamedTuple, Self

from protego import Protego

from crawlpolicy.policy.outcomes import Outcome, Verdict
from crawlpolicy.policy.path_patterns import PatternList, SlowSearch, Strings, path_of, pattern_of
from crawlpolicy.policy.usage import STRICTNESS, Usage, combined, read_signal, read_usage

# RFC 9309 asks for lenience: these are the misspellings, and the missing colon, seen in the wild.
_RECORD = re.compile(
    r"(?:(?P<agent>user[- ]?agent)|(?P<allow>allow)|(?P<disallow>diss?all?ow|diasllow|disallaw)"
    r"|(?P<delay>crawl[- ]delay)|(?P<rate>request[- ]rate)|(?P<sitemap>site-?maps?)"
    r"|(?P<signal>content-signal)|(?P<usage>content-usage))(?=\s*:|\s)",
    re.IGNORECASE,
)
_TOKEN = re.compile(r"\*(?!\S)|[\w.-]+", re.ASCII)
_USAGE = re.compile(r"([/*]\S*)?\s*(.*)")
_LONGEST_QUOTED = 200
_NO_RULE = Verdict(Outcome.OK, "no robots.txt rule applies")
_READERS = {"signal": read_signal, "usage": read_usage}

# How strict an answer is, the kind of record that gives it, its purpose, and the answer.
_Preference = tuple[int, str, str, bool | str]


class _Record(NamedTuple):
    """One line of the file."""

    line: int
    kind: str
    value: str


class _Rule(NamedTuple):
    """The fields are in the order of precedence: the greatest matching rule decides."""

    length: int
    allows: bool
    negated_line: int
    pattern: str
    #: Empty if it is written just as its pattern is.
    written: str


class _Rules:
    """A group's Allow and Disallow lines, in about twice the bytes that they have in the file."""

    __slots__ = ("_allows", "_lines", "_patterns", "_written")

    def __init__(self, rules: Iterable[_Rule]) -> None:
        ranked = sorted(rules, reverse=True)
        self._patterns = PatternList([rule.pattern for rule in ranked])
        self._written = Strings([rule.written for rule in ranked])
        self._allows = bytes(rule.allows for rule in ranked)
        self._lines = array("I", (-rule.negated_line for rule in ranked))

    def judge(self, path: str, *, quickly: bool) -> Verdict:
        first = next(self._patterns.matching(path, quickly=quickly), None)
        if first is None or path == "/robots.txt":
            return _NO_RULE
        outcome, name = Outcome.ROBOTS_BLOCKED, "Disallow"
        if self._allows[first]:
            outcome, name = Outcome.OK, "Allow"
        written = (self._written[first] or self._patterns[first])[:_LONGEST_QUOTED]
        return Verdict(outcome, f"robots.txt line {self._lines[first]}: {name}: {written}")


class _Statements:
    """A group's Content-Signal and Content-Usage lines."""

    __slots__ = ("_patterns", "_preferences")

    def __init__(self, group: Iterable[_Record]) -> None:
        said: dict[str, set[_Preference]] = {}
        for _, kind, value in group:
            if kind in _READERS and (match := _USAGE.match(value)):
                preferences = _READERS[kind](match[2]).items()
                known = said.setdefault(pattern_of(match[1] or ""), set())
                known.update((STRICTNESS[each], kind, name, each) for name, each in preferences)
        self._patterns = PatternList(list(said))
        # There are few different sets, so equal ones are one object.
        shared: dict[frozenset[_Preference], frozenset[_Preference]] = {}
        self._preferences = [
            shared.setdefault(each, each) for each in map(frozenset, said.values())
        ]

    def usage(self, path: str) -> Usage:
        # In each kind of record the longest path decides, and a refusal wins a tie.
        said = sorted(
            (len(self._patterns[number]), *preference)
            for number in self._patterns.matching(path)
            for preference in self._preferences[number]
        )
        decided = {(kind, purpose): answer for _, _, kind, purpose, answer in said}
        return combined((purpose, answer) for (_, purpose), answer in decided.items())


@dataclass(frozen=True, slots=True, kw_only=True)
class Robots:
    """What one robots.txt says to one bot. With no arguments, it says nothing."""

    #: The longest gap that Crawl-delay or Request-rate asks for.
    crawl_delay: float | None = None
    sitemaps: tuple[str, ...] = ()
    _rules: _Rules | None = None
    _statements: _Statements | None = None

    @classmethod
    def parse(cls, body: bytes, token: str) -> Self:
        records = list(_records(body))
        group = _group(records, _token_of(token))
        rules = list(_rules(group))
        has_statements = any(record.kind in _READERS for record in group)
        return cls(
            crawl_delay=max(_gaps(group), default=None),
            sitemaps=_sitemaps(records),
            _rules=_Rules(rules) if rules else None,
            _statements=_Statements(group) if has_statements else None,
        )

    @property
    def is_silent(self) -> bool:
        """It neither forbids nor reserves any URL."""
        return self._rules is None and self._statements is None

    def judge(self, url: str) -> Verdict:
        return self._rules.judge(path_of(url), quickly=False) if self._rules else _NO_RULE

    def judge_quickly(self, url: str) -> Verdict | None:
        """As `judge`, but None if so many rules may match that trying them would take long."""
        try:
            return self._rules.judge(path_of(url), quickly=True) if self._rules else _NO_RULE
        except SlowSearch:
            return None

    def usage(self, url: str) -> Usage:
        """Return the purposes that the group allows or reserves for *url*."""
        return self._statements.usage(path_of(url)) if self._statements else {}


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
            pattern = pattern_of(value)
            written = "" if pattern == value else _printable(value)[:_LONGEST_QUOTED]
            yield _Rule(len(pattern), kind == "allow", -line, pattern, written)


def _sitemaps(records: Iterable[_Record]) -> tuple[str, ...]:
    lines = "\n".join(f"Sitemap: {value}" for _, kind, value in records if kind == "sitemap")
    return tuple(dict.fromkeys(Protego.parse(_printable(lines)).sitemaps)) if lines else ()


def _printable(value: str) -> str:
    return value.encode("utf-8", "surrogateescape").decode("utf-8", "replace").replace("\0", "")
