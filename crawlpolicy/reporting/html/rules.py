"""How many of the ledger's URLs each rule matches, so that one that matches none stands out."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

from crawlpolicy.policy.outcomes import Outcome
from crawlpolicy.policy.patterns import Patterns, Regex, Wildcard
from crawlpolicy.store.reader import LedgerEntry

Test = Callable[[LedgerEntry], bool]


@dataclass(slots=True)
class RuleCount:
    """One pattern or regex, and the URLs that it has matched."""

    argument: str
    text: str
    test: Test
    matched: int = 0
    example: str = ""

    @property
    def excludes(self) -> bool:
        negated = self.argument.endswith("_patterns") and self.text.startswith("!")
        return negated or self.argument == "url_priority.skip"


class RuleTally:
    """Tries each rule by itself: the ledger's reasons name only the one that decided."""

    def __init__(self, identity: dict[str, Any]) -> None:
        self.counts = [RuleCount(*rule) for rule in _rules(identity)]

    def add(self, entry: LedgerEntry) -> None:
        malformed = entry.outcome == Outcome.INVALID_URL and not entry.attempts
        if malformed or entry.outcome == Outcome.OUT_OF_SCOPE:
            return
        for rule in self.counts:
            if rule.test(entry):
                rule.matched += 1
                rule.example = rule.example or entry.url


def _rules(identity: dict[str, Any]) -> Iterator[tuple[str, str, Test]]:
    tests: dict[str, Callable[[str], Test]] = {
        "crawl_regex": _regex,
        "crawl_patterns": _substring,
        "url_priority.only": _wildcard,
        "url_priority.skip": _wildcard,
        "pattern": _wildcard,
        "process_regex": _regex,
        "process_patterns": _substring,
    }
    for argument, make_test in tests.items():
        given = identity.get(argument) or []
        for text in [given] if isinstance(given, str) else given:
            yield argument, text, make_test(text)
    # Markup is not kept, so the ledger tells which pattern excluded a page, but not which passed.
    markup = identity.get("html_patterns") or []
    if wanted := [text for text in markup if not text.startswith("!")]:
        yield "html_patterns", " || ".join(wanted), _was_extracted
    yield from (
        ("html_patterns", text, _excluded_by(text)) for text in markup if text not in wanted
    )


def _substring(text: str) -> Test:
    check = Patterns([text]).check
    return lambda entry: check(entry.url).admits != text.startswith("!")


def _wildcard(text: str) -> Test:
    matches = Wildcard(text).matches
    return lambda entry: matches(entry.url)


def _regex(text: str) -> Test:
    check = Regex(text).check
    # A URL on which it timed out in the crawl would only make it time out again.
    timed_out = f"({text}) time out"
    return lambda entry: timed_out not in entry.reason and check(entry.url).admits


def _was_extracted(entry: LedgerEntry) -> bool:
    return entry.processed or entry.outcome in (Outcome.UNCHANGED, Outcome.DUPLICATE)


def _excluded_by(text: str) -> Test:
    phrase = f"excluded by HTML pattern {text}"
    return lambda entry: entry.reason.endswith(phrase) or f"{phrase};" in entry.reason
