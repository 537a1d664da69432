"""Whether a round's data is sound: how full its fields are, and which losses are held."""

import shlex
from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

from crawlpolicy.policy.changes import Drop, Hold, LossCause
from crawlpolicy.reporting.wording import counted, program, timestamp
from crawlpolicy.store.reader import JobReader
from crawlpolicy.store.records import JobRecord

# Every item has these, or they say nothing of how well its page was read.
_ROUTINE = frozenset(
    {"type", "url", "requested_url", "canonical_url", "seed", "parent_url", "hop", "status"}
    | {"fetched_at", "translatable", "directives", "usage", "key", "page_url", "next_page"}
    | {"language", "snippet", "preview_image", "site_name", "breadcrumbs", "html", "links"}
)
_MOST_SHOWN = 12
_MOST_DROPS = 4


class FieldHealth(NamedTuple):
    """How many items have a value in a field, in this round and in the last."""

    name: str
    now: int
    last: int | None

    def __str__(self) -> str:
        last = "" if self.last is None else f" (last round {self.last:,})"
        return f"{self.name} {self.now:,}{last}"

    @property
    def has_fallen(self) -> bool:
        return self.now < 0.9 * (self.last or 0)


def field_counts(reader: JobReader) -> dict[str, int]:
    """For each of the job's fields, how many of the round's items have a value."""
    options = reader.record.options
    known = [*options.get("columns", ()), *(options.get("last_fields") or ())]
    return dict.fromkeys(known, 0) | reader.tables.items.census().values


def notable_fields(now: Mapping[str, int], last: Mapping[str, int] | None) -> list[FieldHealth]:
    """Those that have fallen, and then those that say most about the items."""
    fields = [
        FieldHealth(name, count, None if last is None else last.get(name, 0))
        for name, count in now.items()
        if name not in _ROUTINE
    ]
    used = [field for field in fields if field.now or field.last]
    shown = sorted(used, key=lambda field: (not field.has_fallen, -field.now))[:_MOST_SHOWN]
    return [field for field in used if field in shown]


def holds_of(record: JobRecord) -> list[Hold]:
    stored = record.options.get("holds", ()) if record.counts.held else ()
    return [Hold(host, [Drop(*each) for each in drops], *rest) for host, drops, *rest in stored]


def hold_as_dict(hold: Hold) -> dict[str, Any]:
    return {
        "host": hold.host,
        "drops": [drop._asdict() for drop in hold.drops],
        "likely_cause": _main_cause(hold).likely,
        "until": timestamp(hold.until),
    }


def hold_warning(hold: Hold) -> str:
    drops = ", ".join(map(_described, hold.drops[:_MOST_DROPS]))
    symptoms = " and ".join(
        f"{counted(count, 'item')} {LossCause[name].symptom}" for name, count in hold.causes.items()
    )
    return f"Held for {hold.host}: {drops}. {symptoms}; most likely {_main_cause(hold).likely}."


def advice_on_holds(holds: list[Hold], job: str, *, has_rules: bool) -> Iterator[str]:
    until = timestamp(min(hold.until for hold in holds))
    yield (
        "export --all, the change file and the folder keep those items as they were. If the loss "
        f"is real, run once with -a max_loss=1, or let rounds go on seeing it until {until}."
    )
    is_redesign = (_main_cause(hold) in (LossCause.EMPTIED, LossCause.NO_ITEM) for hold in holds)
    if has_rules and any(is_redesign):
        command = f"{program()} repair -a job_name={shlex.quote(job)} -O rules.json"
        yield f"To mend the rules for the pages as they now are, with the same state: {command}"


def _main_cause(hold: Hold) -> LossCause:
    return LossCause[next(iter(hold.causes))]


def _described(drop: Drop) -> str:
    what = f"values of {drop.field}" if drop.field else "items"
    return f"{what} would fall from {drop.had:,} to {drop.left:,}"
