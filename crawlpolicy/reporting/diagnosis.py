"""Why a round has no item, or too many, in terms that point to the argument to change."""

import re
import shlex
from collections import Counter
from collections.abc import Iterable, Iterator
from typing import Any

from crawlpolicy.discovery.urls.links import original_of
from crawlpolicy.discovery.waste.sprawl import find_copies
from crawlpolicy.document.urls import authority_of
from crawlpolicy.policy.outcomes import Outcome
from crawlpolicy.reporting.wording import counted, meaning
from crawlpolicy.store.reader import JobReader
from crawlpolicy.store.records import Flag

_SAMPLE = 5000
_SHOWN = 3
#: A URL with no query and no extension.
_BARE = "^[^?]*/[^/?.]*$"
_FIRST_SEGMENT = re.compile(r"https?://[^/]*(/[^/?]*[/?]?)(.?)")


def why_no_items(reader: JobReader) -> str:
    """A sentence without its full stop. It rests on a bounded sample of the ledger."""
    counts = reader.record.counts
    if counts.unchanged:
        return f"nothing is new or changed among {counted(counts.unchanged, 'item')} (only_new)"
    if not reader.outcomes():
        return "no URL has been met yet"
    causes = list(_wanted_in_vain(reader))
    if not causes:
        causes = [
            *_failed_starts(reader),
            *_above_subtree(reader),
            *_unmatched(reader),
            *_dead_ends(reader),
        ]
    return "; ".join(causes) or "no URL met so far is one to process"


def advice_on_copies(reader: JobReader) -> str | None:
    """If the user's patterns take other views of the wanted pages too, how to leave those out."""
    rules = reader.record.identity
    if rules.get("process_regex") or not (rules.get("pattern") or rules.get("process_patterns")):
        return None
    given = (Outcome.OK, Outcome.UNCHANGED, Outcome.PENDING)
    urls = {row.url for row in reader.wanted_rows(_SAMPLE) if row.outcome in given}
    found = find_copies(urls)
    copies = {url for some in found.values() for url in some}
    if not copies:
        return None
    argument = "process_patterns=" + "||".join(f"!{text}" for text in found)
    are_bare = all(re.search(_BARE, url) for url in urls if original_of(url) not in urls)
    if are_bare and not rules.get("process_patterns"):
        # This leaves out the views that have yet to be met, too.
        argument = f"process_regex={_BARE}"
    return (
        f"Some wanted URLs look like copies of others, as {min(copies)} does. "
        f"This pattern would leave them out: -a {shlex.quote(argument)}"
    )


def _wanted_in_vain(reader: JobReader) -> Iterator[str]:
    """What became of the URLs that the process rule admitted."""
    rows = reader.wanted_rows(_SAMPLE)
    at_least = "at least " if len(rows) == _SAMPLE else ""
    entries = [reader.as_entry(row) for row in rows if row.outcome != Outcome.REDIRECTED]
    for outcome, count in Counter(entry.outcome for entry in entries).most_common(_SHOWN):
        urls = f"{at_least}{counted(count, 'wanted URL')}"
        alike = [entry for entry in entries if entry.outcome == outcome]
        reason = Counter(entry.reason for entry in alike).most_common(1)[0][0]
        example = next(entry.url for entry in alike if entry.reason == reason)
        if outcome == Outcome.PENDING:
            yield f"{urls} {'is' if count == 1 else 'are'} still in the queue"
        else:
            yield f"{urls} ended as {outcome} ({example}: {reason})"
            rules = reader.record.identity
            if outcome == Outcome.OK and rules.get("rows") and rules.get("render") == "never":
                yield "if scripts fill in the records, add -a render=auto"


def _failed_starts(reader: JobReader) -> Iterator[str]:
    if reader.outcomes().get(Outcome.OK):
        return
    for entry in map(reader.as_entry, reader.start_rows(_SHOWN)):
        yield f"the start {entry.url} is {entry.outcome} ({entry.reason})"


def _above_subtree(reader: JobReader) -> Iterator[str]:
    if reader.record.identity.get("scope") != "subtree":
        return
    sites = {authority_of(row.url) for row in reader.start_rows(_SAMPLE)}
    rows = reader.rows_with(Outcome.OUT_OF_SCOPE, _SAMPLE)
    if urls := [row.url for row in rows if authority_of(row.url) in sites]:
        yield (
            f"scope=subtree left out {counted(len(urls), 'link')} to the same site, "
            f"such as {_commonest(map(_section, urls))}"
        )


def _unmatched(reader: JobReader) -> Iterator[str]:
    rows = reader.link_rows(_SAMPLE)
    # These two are settled before the rules give a URL its roles.
    withheld = (Outcome.META_BLOCKED, Outcome.LIMIT_REACHED, Outcome.INSECURE, Outcome.TRAP)
    at_least = "at least " if len(rows) == _SAMPLE else ""
    links = [row for row in rows if not row.flags & Flag.SITEMAP]
    unmatched = [row.url for row in links if row.outcome not in withheld or row.flags & Flag.ROLES]
    if unmatched:
        yield (
            f"{at_least}{counted(len(unmatched), 'link')} {_missed(reader.record.identity)}; "
            f"the commonest paths were {_commonest(map(_section, unmatched))}"
        )
    for outcome in withheld:
        if some := [row for row in links if row.outcome == outcome and not row.flags & Flag.ROLES]:
            example = f"{some[0].url}: {some[0].reason}"
            yield f"{counted(len(some), 'link')} ended as {outcome} ({example})"
    if not links and reader.outcomes().get(Outcome.OK):
        advice = "; if scripts add the links, try render=auto"
        plain = reader.record.identity.get("render") == "never" and not any(_above_subtree(reader))
        yield (
            f"the starts {_missed(reader.record.identity)} and gave no link in scope"
            + (advice if plain else "")
        )


def _dead_ends(reader: JobReader) -> Iterator[str]:
    """Where the wanted pages may be hiding."""
    outcomes = reader.outcomes()
    identity = reader.record.identity
    has_crawl_rule = identity.get("crawl_regex") or identity.get("crawl_patterns")
    if has_crawl_rule and (unread := outcomes.get(Outcome.NOT_MATCHED)):
        yield f"the crawl rule left {counted(unread, 'page')} unread"
    for outcome in (Outcome.ROBOTS_BLOCKED, Outcome.LIMIT_REACHED, Outcome.HOST_STOPPED):
        if outcomes.get(Outcome.OK) and (count := outcomes.get(outcome)):
            yield f"{counted(count, 'URL')} {'was' if count == 1 else 'were'} " + (
                meaning(outcome).words
            )
    if count := outcomes.get(Outcome.OUT_OF_SCOPE):
        rows = reader.rows_with(Outcome.OUT_OF_SCOPE, _SAMPLE)
        hosts = _commonest(authority_of(row.url) for row in rows)
        yield f"{counted(count, 'link')} led out of scope, to {hosts}"


def _missed(identity: dict[str, Any]) -> str:
    """The rule that decides what is processed, as something that was not matched."""
    rules = {
        name: identity[name]
        for name in ("process_regex", "process_patterns", "pattern", "like", "types")
        if identity.get(name)
    } or {name: identity[name] for name in ("crawl_regex", "crawl_patterns") if identity.get(name)}
    phrases = [
        f"no {name.replace('_', ' ').removesuffix('s')} "
        f"({value if isinstance(value, str) else ', '.join(value[: _SHOWN * 2])})"
        for name, value in rules.items()
    ]
    return f"matched {' or '.join(phrases)}" if phrases else "had no process role"


def _section(url: str) -> str:
    found = _FIRST_SEGMENT.match(url)
    return found[1][:60] + ("…" if found[2] else "") if found else url[:60]


def _commonest(names: Iterable[str]) -> str:
    return ", ".join(f"{name} ({count:,})" for name, count in Counter(names).most_common(_SHOWN))
