"""Whether a URL is read for links (crawled), extracted (processed), both or neither."""

from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

from crawlpolicy.policy.kinds import KindRules, LearnedKinds
from crawlpolicy.policy.outcomes import Outcome, Verdict
from crawlpolicy.policy.patterns import HtmlPatterns, Match, Patterns, Regex, Rule, Wildcards
from crawlpolicy.policy.scope import Scope

_SEED = Verdict(Outcome.OK, "is a seed")
_LINKED_FROM_SEED = Verdict(Outcome.OK, "is linked from a seed page (restrictDomain=0)")
_NO_HTML_PATTERNS = Verdict(Outcome.OK, "no HTML pattern is given")
_NO_CRAWL_RULE = Match(True, "is in scope, and no crawl rule is given")
_ALWAYS_CRAWLED = Match(True, "is a seed")
_SITEMAPS_ONLY = Match(False, "is not read for links (sitemaps=only)")


class Judgement(NamedTuple):
    """A URL's roles, with the reason for each."""

    in_scope: bool
    crawl: bool
    process: bool
    outcome: Outcome
    reason: str
    scope_reason: str
    crawl_reason: str
    process_reason: str
    priority: int = 0
    excluded: bool = False
    """`url_priority.skip` matches."""
    crawl_excluded: bool = False
    """A `!` pattern matches, so a redirect cannot hand this role on to the URL."""
    process_excluded: bool = False


class Roles:
    """A job's URL rules. The crawl, the ledger and `explain` all ask `judge`."""

    def __init__(
        self,
        scope: Scope,
        *,
        crawl_patterns: Sequence[str] = (),
        crawl_regex: str | None = None,
        process_patterns: Sequence[str] = (),
        process_regex: str | None = None,
        pattern: Sequence[str] = (),
        like: bool = False,
        types: Sequence[str] = (),
        learned: LearnedKinds | None = None,
        html_patterns: Sequence[str] = (),
        max_depth: int | None = None,
        max_hops: int | None = None,
        only: Sequence[str] = (),
        skip: Sequence[str] = (),
        high: Sequence[str] = (),
        low: Sequence[str] = (),
        follow_links: bool = True,
        typed_seeds: bool = True,
    ) -> None:
        self.scope = scope
        self._crawl = _both(
            _stage("crawl", crawl_regex, crawl_patterns), _wildcards(only, "url_priority.only")
        )
        self._process = _both(
            _stage("process", process_regex, process_patterns), _wildcards(pattern, "pattern")
        )
        self.kinds = KindRules(types, learned)
        if like:
            self._process = _both(self._process, self.kinds)
        self._markup = HtmlPatterns(html_patterns) if html_patterns else None
        self._skip = _wildcards(skip, "url_priority.skip")
        self._high = _wildcards(high, "url_priority.high")
        self._low = _wildcards(low, "url_priority.low")
        self._max_depth = max_depth
        self._max_hops = max_hops
        self._follow_links = follow_links
        self._typed_seeds = typed_seeds
        # The rules have few different answers, so each sentence is put together only once.
        self._conclude = cache(self._conclusion)

        self.needs_markup = self._markup is not None
        self.has_process_rule = self._process is not None or bool(types)
        #: The process rule says which URLs are wanted, and not only which are not.
        self.names_urls = bool(
            process_regex or pattern or like or any(each[0] != "!" for each in process_patterns)
        )
        self.hop_matters = max_depth is not None or max_hops is not None
        self.hints = tuple(dict.fromkeys(self._process.literals)) if self._process else ()

    def judge(
        self, url: str, hop: int, *, seed: bool = False, on_seed_page: bool = False
    ) -> Judgement:
        """Judge a normalised URL that was found `hop` links away from a start."""
        place = _SEED if seed else self.scope.judge(url)
        if place.outcome is not Outcome.OK:
            if not (on_seed_page and self.scope.seed_links_leave):
                return _out_of_scope(place)
            place = _LINKED_FROM_SEED
        if self._skip and (skipped := self._skip.check(url)).admits:
            # A seed that the user typed outranks `skip`; a guessed one does not.
            return _skipped(place, skipped, seed and self._typed_seeds)
        priority = 0
        if self._high and self._high.check(url).admits:
            priority = 1
        elif self._low and self._low.check(url).admits:
            priority = -1
        return self._conclude(
            place,
            self._crawl.check(url) if self._crawl else _NO_CRAWL_RULE,
            self._process.check(url) if self._process else None,
            self.kinds.refusal(url),
            not seed and self._max_depth is not None and hop > self._max_depth,
            not seed and self._max_hops is not None and hop > self._max_hops,
            priority,
        )

    def names(self, url: str) -> bool:
        """Whether the user's own process rule asks for a URL."""
        return bool(self.names_urls and self._process and self._process.check(url).admits)

    def judge_markup(self, markup: str) -> Verdict:
        """Apply `html_patterns` to a page that the URL rules would process."""
        if self._markup is None:
            return _NO_HTML_PATTERNS
        match = self._markup.check(markup)
        outcome = Outcome.OK if match.admits else Outcome.NOT_MATCHED
        return Verdict(outcome, f"the markup {match.reason}")

    def _conclusion(
        self,
        place: Verdict,
        crawl_rule: Match,
        process_rule: Match | None,
        wrong_type: Match | None,
        too_deep: bool,
        too_far: bool,
        priority: int,
    ) -> Judgement:
        hops = Match(False, f"lies beyond max_hops={self._max_hops}") if too_far else None
        depth = Match(False, f"lies beyond max_depth={self._max_depth}") if too_deep else None
        wants_crawl = crawl_rule
        if place is _SEED:
            wants_crawl = _ALWAYS_CRAWLED
        elif not self._follow_links:
            wants_crawl = _SITEMAPS_ONLY
        wants_process = _limited(process_rule or crawl_rule, wrong_type)
        crawl = _limited(wants_crawl, hops or depth)
        process = _limited(wants_process, hops if process_rule else hops or depth)

        if crawl.admits or process.admits:
            outcome = Outcome.OK
        elif wants_crawl.admits or wants_process.admits:
            outcome = Outcome.LIMIT_REACHED
        else:
            outcome = Outcome.NOT_MATCHED
        process_reason = process.reason
        if process_rule is None and process not in (_NO_CRAWL_RULE, wrong_type):
            process_reason += " (the crawl rule decides, as no process rule is given)"
        elif process_rule is None and process is _NO_CRAWL_RULE:
            process_reason = "is in scope, and no crawl or process rule is given"
        return Judgement(
            in_scope=True,
            crawl=crawl.admits,
            process=process.admits,
            outcome=outcome,
            reason=_sentence(crawl, process),
            scope_reason=place.reason,
            crawl_reason=crawl.reason,
            process_reason=process_reason,
            priority=priority,
            crawl_excluded=crawl_rule.excluded,
            process_excluded=wants_process.excluded,
        )


class _Both:
    """Two rules that must both hold."""

    def __init__(self, first: Rule, second: Rule) -> None:
        self._first = first
        self._second = second
        self._joined = cache(lambda one, other: Match(True, _sentence(one, other)))
        self.literals = first.literals + second.literals

    def check(self, url: str) -> Match:
        first = self._first.check(url)
        if not first.admits:
            return first
        second = self._second.check(url)
        return self._joined(first, second) if second.admits else second


def _both(first: Rule | None, second: Rule | None) -> Rule | None:
    return _Both(first, second) if first and second else first or second


def _stage(role: str, regex: str | None, patterns: Sequence[str]) -> Rule | None:
    if regex:
        return Regex(regex, f"{role} regex")
    return Patterns(patterns, f"{role} pattern") if patterns else None


def _wildcards(texts: Sequence[str], label: str) -> Wildcards | None:
    return Wildcards(texts, label) if texts else None


def _limited(match: Match, limit: Match | None) -> Match:
    return limit if limit and match.admits else match


def _sentence(first: Match, second: Match) -> str:
    if second is _NO_CRAWL_RULE or first.reason == second.reason:
        return first.reason
    if first is _NO_CRAWL_RULE:
        return second.reason if second.admits else f"is read for links but {second.reason}"
    if first.admits != second.admits:
        return f"{first.reason} but {second.reason}"
    shared_verb = "matches " if first.reason.startswith("matches ") else ""
    return f"{first.reason} and {second.reason.removeprefix(shared_verb)}"


@cache
def _out_of_scope(place: Verdict) -> Judgement:
    role = "is out of scope"
    return Judgement(False, False, False, place.outcome, place.reason, place.reason, role, role)


def _skipped(place: Verdict, skip: Match, crawl: bool) -> Judgement:
    return Judgement(
        in_scope=True,
        crawl=crawl,
        process=False,
        outcome=Outcome.OK if crawl else Outcome.NOT_MATCHED,
        reason=f"is a seed but {skip.reason}" if crawl else skip.reason,
        scope_reason=place.reason,
        crawl_reason=_SEED.reason if crawl else skip.reason,
        process_reason=skip.reason,
        excluded=True,
    )
