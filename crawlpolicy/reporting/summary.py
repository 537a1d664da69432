"""Where a round stands: what a run closes with, what `report` prints and what a webhook gets."""

import shlex
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import islice
from typing import Any, NamedTuple

from crawlpolicy.policy.changes import Hold
from crawlpolicy.policy.outcomes import Outcome
from crawlpolicy.policy.partial import Partial
from crawlpolicy.reporting import health
from crawlpolicy.reporting.browser import needs_browser
from crawlpolicy.reporting.diagnosis import advice_on_copies, why_no_items
from crawlpolicy.reporting.listings import ListingTally, listing_tallies
from crawlpolicy.reporting.wording import counted, duration, program, timestamp
from crawlpolicy.store.reader import Cut, JobReader
from crawlpolicy.store.records import Counts, RoundState

__all__ = ["Resumed", "Summary", "summarise", "why_no_items"]


DIRECTIVES_IGNORED = (
    "Page directives and rel=nofollow were ignored (CRAWLPOLICY_OBEY_DIRECTIVES=False)."
)
_SHOWN = 5
_SHOWN_CUTS = 30
_VERBS = {
    "running": "is running",
    "held": "is held",
    RoundState.OPEN: "is unfinished",
    RoundState.STOPPED: "is unfinished",
    RoundState.LIMITED: "reached a limit",
    RoundState.FINISHED: "finished",
}


class Resumed(NamedTuple):
    """What the round held when this run took it up."""

    started_at: float
    pages: int
    items: int


class Note(NamedTuple):
    """A sentence of the summary."""

    text: str
    warning: bool = False


@dataclass(frozen=True, kw_only=True)
class Summary:
    """A round's figures, and the sentences that they call for."""

    job: str
    round: int
    state: RoundState
    started_at: float
    active_at: float
    counts: Counts
    outcomes: dict[str, int]
    #: Each with the reason why.
    stopped_hosts: dict[str, str]
    limits_met: list[str]
    cuts: list[Cut] = field(default_factory=list)
    copies: str | None = None
    robots_ignored: bool
    directives_ignored: bool = False
    resumed: Resumed | None
    no_items: str | None
    #: How many items have a value in each field, in this round and in the last.
    fields: dict[str, int] = field(default_factory=dict)
    last_fields: dict[str, int] | None = None
    holds: list[Hold] = field(default_factory=list)
    has_rules: bool = False
    listings: list[ListingTally] = field(default_factory=list)
    #: Set by those who look at a job from outside its run.
    running: bool = False
    #: How many items this run's pipelines dropped, or failed on, after their commit.
    dropped: int = 0
    #: This run had no feed.
    unexported: bool = False
    #: A sentence for each selector that found nothing in this run, by its name.
    unmatched: dict[str, str] = field(default_factory=dict)
    #: The job's `render`, and what this run's browser saw that could help the next.
    render: object = None
    hints: list[str] = field(default_factory=list)

    @property
    def status(self) -> str:
        return "running" if self.running else self.state.with_losses(self.counts)

    @property
    def notable_fields(self) -> list[health.FieldHealth]:
        return health.notable_fields(self.fields, self.last_fields)

    def as_dict(self) -> dict[str, Any]:
        counts, resumed = self.counts, self.resumed
        return {
            "job": self.job,
            "round": self.round,
            "state": self.status,
            "started_at": timestamp(self.started_at),
            "active_at": timestamp(self.active_at),
            "counts": {
                "urls": sum(self.outcomes.values()),
                "pages": counts.pages,
                "items": counts.items,
                "queued": counts.pending,
                "hosts": counts.hosts,
                "sitemaps": counts.sitemaps,
            },
            "outcomes": self.outcomes,
            "new": counts.new,
            "changed": counts.changed,
            "unchanged": counts.unchanged,
            "vanished": counts.vanished,
            "held": counts.held,
            "holds": list(map(health.hold_as_dict, self.holds)),
            "fields": self.fields,
            "last_fields": self.last_fields,
            "listings": [each._asdict() for each in self.listings],
            "same_key": counts.same_key,
            "without_details": counts.undetailed,
            "partial": counts.partial,
            "denied": self.outcomes.get(Outcome.ACCESS_DENIED, 0),
            "stopped_hosts": self.stopped_hosts,
            "limits_met": self.limits_met,
            "cuts": [cut._asdict() for cut in self.cuts],
            "robots_ignored": self.robots_ignored,
            "directives_ignored": self.directives_ignored,
            "unmatched": list(self.unmatched),
            "hints": self.hints,
            "resumed": resumed and {"pages": resumed.pages, "items": resumed.items},
            "no_items": self.no_items,
            "dropped_after_commit": self.dropped,
        }

    def headline(self) -> str:
        verb = _VERBS[self.status]
        return (
            f"Round {self.round} of {self.job} {verb}: {counted(self.counts.items, 'item')} from "
            f"{counted(self.counts.pages, 'page')} in {duration(self.active_at - self.started_at)}."
        )

    def notes(self) -> list[Note]:
        """What the counts by outcome do not say."""
        notes = []
        if resumed := self.resumed:
            age = duration(self.active_at - resumed.started_at)
            held = f"{counted(resumed.pages, 'page')} and {counted(resumed.items, 'item')}"
            notes.append(Note(f"Resumed a round begun {age} ago, which had {held}."))
        notes += [*self._change_notes(), *self._record_notes()]
        if self.robots_ignored:
            notes.append(Note("robots.txt was ignored (ROBOTSTXT_OBEY=False).", warning=True))
        if self.directives_ignored:
            notes.append(Note(DIRECTIVES_IGNORED, warning=True))
        notes += [Note(text, warning=True) for text in self.unmatched.values()]
        for name, count in self.counts.partial_causes.items():
            why = Partial[name]
            text = f"Partial, on {counted(count, 'page')}: {why.cause}. To read more, {why.advice}."
            notes.append(Note(text, warning=True))
        if shells := self.outcomes.get(Outcome.NEEDS_BROWSER):
            notes.append(Note(needs_browser(shells, self.render), warning=True))
        notes += map(Note, self.hints)
        if denied := self.outcomes.get(Outcome.ACCESS_DENIED):
            later = (
                "Without credentials, later rounds skip those that answered 401 or 403, seeds "
                "aside; restart=true forgets them."
            )
            notes.append(Note(f"Access was denied to {counted(denied, 'URL')}. {later}"))
        if self.dropped:
            text = (
                f"A pipeline dropped {counted(self.dropped, 'item')} after the commit, so export "
                "still holds what the feeds lack. To filter before the commit, give "
                "crawlpolicy.pipelines.commit.CommitPipeline a higher number in ITEM_PIPELINES."
            )
            notes.append(Note(text, warning=True))
        if self.unexported and self.counts.items:
            command = f"{program()} export -a job_name={shlex.quote(self.job)} -O items.jsonl"
            notes.append(
                Note(f"No feed was named. To get the items, with the same state: {command}")
            )
        for urls, example, reason in self.cuts[:_SHOWN_CUTS]:
            text = f"Cut {counted(urls, 'URL')}, such as {example}, which {reason}."
            notes.append(Note(text, warning=True))
        if rest := sum(cut.urls for cut in self.cuts[_SHOWN_CUTS:]):
            text = f"Cut {counted(rest, 'more URL')}; the report lists them as TRAP."
            notes.append(Note(text, warning=True))
        if self.copies:
            notes.append(Note(self.copies, warning=True))
        for limit in self.limits_met[:_SHOWN]:
            notes.append(Note(f"Limit met: {limit}. Raise it to continue this round."))
        notes += [Note(text, warning=True) for text in self._stops()]
        if (others := len(self.stopped_hosts) - _SHOWN) > 0:
            notes.append(Note(f"Stopped {counted(others, 'more host')}.", warning=True))
        if self.no_items:
            # A repeat that finds nothing new has done its work.
            notes.append(Note(f"No items: {self.no_items}.", warning=not self.counts.unchanged))
        unfinished = self.state in (RoundState.OPEN, RoundState.STOPPED)
        if unfinished and self.outcomes and not self.running:
            queued = counted(self.counts.pending, "URL")
            notes.append(Note(f"Run the same command to resume; the queue holds {queued}."))
        return notes

    @property
    def is_shut_out(self) -> bool:
        """Whether it met stand-ins and read no item, so that all that the job holds is ageing."""
        counts = self.counts
        return bool(counts.stand_ins) and not (counts.items or counts.unchanged)

    def troubles(self) -> list[str]:
        """The sentences that say why its run did not end well."""
        troubles = [*self._stops(), *map(health.hold_warning, self.holds[:_SHOWN])]
        if self.no_items and (self.is_shut_out or not self.counts.has_read_anything):
            troubles.append(f"No items: {self.no_items}.")
        return troubles

    def _stops(self) -> Iterator[str]:
        for host, reason in islice(self.stopped_hosts.items(), _SHOWN):
            yield f"Stopped {host}: {reason.rstrip('.')}."

    def _record_notes(self) -> Iterator[Note]:
        counts = self.counts
        # Under a limit, or before the round's end, the rest has not been looked for.
        short = [each for each in self.listings if each.falls_short]
        if self.state is RoundState.FINISHED:
            yield from (Note(each.warning(), warning=True) for each in short[:_SHOWN])
            if (others := len(short) - _SHOWN) > 0:
                yield Note(f"{counted(others, 'more listing')} fell short.", warning=True)
        if counts.undetailed:
            text = (
                f"The own pages of {counted(counts.undetailed, 'record')} were not read, so those "
                "have only their cards and what the job remembers."
            )
            yield Note(text, warning=True)
        if counts.same_key:
            yield Note(
                f"Left out {counted(counts.same_key, 'item')} with the key of another. "
                "If they are not the same, name the fields that tell them apart in -a key=…"
            )

    def _change_notes(self) -> Iterator[Note]:
        counts = self.counts
        if self.round > 1:
            changes = (
                f"{counts.new:,} new, {counts.changed:,} changed, "
                f"{counts.unchanged:,} unchanged, {counts.vanished:,} vanished"
            )
            held = f", {counts.held:,} held" if counts.held else ""
            yield Note(f"Items since the last round: {changes}{held}.")
        for hold in self.holds[:_SHOWN]:
            yield Note(health.hold_warning(hold), warning=True)
        if (others := len(self.holds) - _SHOWN) > 0:
            yield Note(f"Losses are held for {counted(others, 'more host')}.", warning=True)
        if self.holds:
            yield from map(
                Note, health.advice_on_holds(self.holds, self.job, has_rules=self.has_rules)
            )
        if counts.stand_ins:
            text = (
                f"{counted(counts.stand_ins, 'URL')} gave a stand-in, such as a notice or a wall, "
                "in place of the page. Earlier items stay, and the report names each."
            )
            yield Note(text, warning=True)


def summarise(reader: JobReader, resumed: Resumed | None = None) -> Summary:
    record = reader.record
    stopped: dict[str, str] = {}
    limits: dict[str, None] = {}
    for queue in reader.halted_queues():
        if queue.halt != Outcome.LIMIT_REACHED:
            stopped[queue.host] = str(queue.halt_reason)
        elif queue.queued:
            limits[str(queue.halt_reason)] = None
    return Summary(
        job=record.name,
        round=record.round,
        state=record.state,
        started_at=record.started_at,
        active_at=record.active_at,
        counts=record.counts,
        outcomes=reader.outcomes(),
        stopped_hosts=stopped,
        limits_met=list(limits),
        cuts=reader.cuts(),
        copies=advice_on_copies(reader),
        robots_ignored=not record.options.get("obeys_robots", True),
        directives_ignored=not record.options.get("obeys_directives", True),
        resumed=resumed,
        render=record.identity.get("render"),
        fields=health.field_counts(reader),
        last_fields=record.options.get("last_fields"),
        listings=listing_tallies(reader),
        holds=health.holds_of(record),
        has_rules=bool(record.identity.get("rules")),
        no_items=None if record.counts.items else why_no_items(reader),
    )
