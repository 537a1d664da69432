"""The store's rows as Python values."""

from collections.abc import Sequence
from dataclasses import dataclass, field, fields, replace
from enum import StrEnum
from itertools import count
from typing import Any, Final, NamedTuple, Self

from crawlpolicy.policy.outcomes import Outcome
from crawlpolicy.store.database import Database
from crawlpolicy.store.packing import from_json

# States hold these bits, so a new flag goes last.
_bits = (1 << place for place in count())


class Flag:
    """The bits of `Row.flags`. They are plain integers, being tested for every link."""

    #: What the URL is to be used for.
    CRAWL: Final = next(_bits)
    PROCESS: Final = next(_bits)
    SITEMAP: Final = next(_bits)
    #: How it was met.
    START: Final = next(_bits)
    FOLLOWED: Final = next(_bits)
    ON_START_PAGE: Final = next(_bits)
    PLAIN_HTTP: Final = next(_bits)
    UPGRADED: Final = next(_bits)
    #: What happened.
    FETCHED: Final = next(_bits)
    CRAWLED: Final = next(_bits)
    PROCESSED: Final = next(_bits)
    #: It has had its turn, whatever came of it.
    VISITED: Final = next(_bits)
    #: A limit left no room for one of its items.
    SURPLUS: Final = next(_bits)
    #: It gave an item, even if `only_new` kept that from the feeds.
    HAS_ITEM: Final = next(_bits)
    #: What the answer was.
    CHALLENGE: Final = next(_bits)
    #: Any other stand-in, such as a sign-in form, or a redirect to one.
    STAND_IN: Final = next(_bits)
    SOFT_404: Final = next(_bits)
    SET_COOKIE: Final = next(_bits)
    NOARCHIVE: Final = next(_bits)
    NOINDEX: Final = next(_bits)
    #: It says nothing that its host had not said before.
    NEAR_DUPLICATE: Final = next(_bits)
    #: It showed a new wanted URL.
    FRUITFUL: Final = next(_bits)
    #: robots.txt takes long to apply to it, so that is left to its task.
    UNJUDGED: Final = next(_bits)
    #: It held more than was read.
    PARTIAL: Final = next(_bits)
    #: Its answer may be a stand-in, which the round's end will show.
    SUSPECT: Final = next(_bits)
    #: Another page or a sitemap names it, and not only a redirect.
    LINKED: Final = next(_bits)
    #: A role: it is a record's own page, and is read to complete that.
    DETAIL: Final = next(_bits)
    #: It is a later page of another's item.
    JOINED: Final = next(_bits)

    ROLES: Final = CRAWL | PROCESS | SITEMAP | DETAIL
    EXTRACTED: Final = PROCESS | DETAIL
    #: Even where only URLs are wanted, these give their items through a task.
    NOT_ON_SIGHT: Final = START | UNJUDGED


class Source(StrEnum):
    """What named a URL."""

    SEED = "seed"
    GUESS = "guess"
    SITEMAP = "sitemap"
    KNOWN = "known"
    LINK = "link"
    REDIRECT = "redirect"
    CANONICAL = "canonical"


class LinkOrigin(NamedTuple):
    """How a URL was reached."""

    source: Source
    hop: int
    parent: str | None
    seed: str | None
    flags: int
    #: As in `Row`.
    input: str | None = None


class RoundState(StrEnum):
    """How far a job's latest round has got."""

    #: Under way, or interrupted.
    OPEN = "unfinished"
    #: Only the queues of stopped hosts are left.
    STOPPED = "stopped"
    LIMITED = "limited"
    FINISHED = "finished"

    def with_losses(self, counts: "Counts") -> str:
        """As users are told it. A round that has ended is `held` if some of its losses are."""
        has_ended = self in (RoundState.LIMITED, RoundState.FINISHED)
        return "held" if has_ended and counts.held else self.value


@dataclass(slots=True, eq=False)
class Row:
    """One URL of a job's round: its place in the queue and its line in the ledger."""

    url: str
    host: str
    outcome: str
    reason: str
    source: str
    hop: int
    #: The page that linked to it, or the URL that redirected to it.
    parent: str | None = None
    seed: str | None = None
    flags: int = 0
    #: Set exactly while the URL is queued. A lane is taken in the order of `rank`.
    lane: str | None = None
    rank: int = 0
    #: Its hop, while its stored links have yet to learn of a shorter path or a new role.
    stale: int | None = None
    #: What its items wait for, such as its canonical URL.
    awaits: str | None = None
    lastmod: str | None = None
    status: int | None = None
    attempts: int = 0
    #: How often it went back into the queue because its host was stopped.
    returns: int = 0
    fetched_at: str | None = None
    redirected_to: str | None = None
    duplicate_of: str | None = None
    #: The digest of its body, once it has given its own item.
    digest: str | None = None
    #: JSON: the callback, with its arguments, of a request that a spider made for it.
    request: str | None = None
    #: The same for items whose URLs differ only in www., the scheme or tracking parameters.
    twin: str | None = None
    #: JSON: the other cells of its row in `seeds_file`, under `include=input`.
    input: str | None = None

    @property
    def has_item(self) -> bool:
        return bool(self.flags & Flag.HAS_ITEM)


ROW_COLUMNS = tuple(each.name for each in fields(Row))


class StoredPage(NamedTuple):
    """What a fetch left, so that a 304, a shorter path or a new role needs no other."""

    url: str
    digest: str | None
    #: A packed `CachedPage`.
    memory: bytes
    #: Its packed `PageItem`s or, for a sitemap, its body.
    item: bytes | None


@dataclass(slots=True, eq=False)
class Queue:
    """One host's part in a round."""

    host: str
    queued: int = 0
    pages: int = 0
    items: int = 0
    #: The outcome and reason that its queued URLs show while they may not be fetched.
    halt: str | None = None
    halt_reason: str | None = None
    #: Rises with each change to its lanes, which tells a worker that its copy is old.
    version: int = 0
    #: JSON: `answered` origins, and `requests`, `back_offs`, `gap` and `latency` for reports.
    notes: str = "{}"


QUEUE_COLUMNS = tuple(each.name for each in fields(Queue))


@dataclass(slots=True)
class Counts:
    """A round's totals, kept in step with its rows so that none needs a scan."""

    #: Rows by stored outcome, where every queued URL is PENDING.
    outcomes: dict[str, int] = field(default_factory=dict)
    pages: int = 0
    sitemaps: int = 0
    hosts: int = 0
    items: int = 0
    #: Rows whose items wait for something.
    waiting: int = 0
    #: Items that wait for another page, and records that were given without their own.
    assembling: int = 0
    undetailed: int = 0
    #: Items that were left out, since another had the same values of `key`.
    same_key: int = 0
    stand_ins: int = 0
    #: Items compared with the round before.
    new: int = 0
    changed: int = 0
    unchanged: int = 0
    vanished: int = 0
    #: Deletions and emptied items that are held back.
    held: int = 0
    #: Pages that held more than was read, in all and by the name of the cause.
    partial: int = 0
    partial_causes: dict[str, int] = field(default_factory=dict)
    #: Starts that are stored so far, and whether that is all of them.
    starts: int = 0
    seeded: bool = False
    openings: int = 0
    #: Some row may be stale in a way that decides roles.
    urgent: bool = False
    #: The last number given to a queued URL or an item.
    serial: int = 0
    sampled_at: float = 0.0
    #: Some redirect may lead to a stand-in.
    saw_stand_in: bool = False
    has_suspects: bool = False
    #: The serial number at which the round's losses were last applied or held.
    settled_at: int = -1
    #: The round's last transaction is done, and only its report and webhook may be left.
    concluded: bool = False

    @property
    def pending(self) -> int:
        return self.outcomes.get(Outcome.PENDING, 0)

    @property
    def has_read_anything(self) -> bool:
        shells = self.outcomes.get(Outcome.NEEDS_BROWSER, 0)
        if shells and shells == self.pages:
            return bool(self.unchanged or self.items)
        return bool(self.pages or self.sitemaps or self.unchanged or self.items)

    def changes(self) -> dict[str, int]:
        """What the round has done to the items that the job remembers."""
        return {
            "new": self.new,
            "changed": self.changed,
            "deleted": self.vanished,
            "held": self.held,
        }

    def plus(self, other: Self) -> Self:
        """With what a worker has added. Of a value that is no total, the higher is the later."""
        higher = {name: max(getattr(self, name), getattr(other, name)) for name in _NOT_TOTALS}
        return replace(self._summed(other, 1), **higher)

    def minus(self, other: Self) -> Self:
        return self._summed(other, -1)

    def _summed(self, other: Self, sign: int) -> Self:
        sums = {name: getattr(self, name) + sign * getattr(other, name) for name in _TOTALS}
        for name in _TALLIES:
            tally = sums[name] = dict(getattr(self, name))
            for key, number in getattr(other, name).items():
                tally[key] = tally.get(key, 0) + sign * number
        return replace(self, **sums)


_TOTALS = (
    *("pages", "sitemaps", "hosts", "items", "waiting", "stand_ins", "partial"),
    *("new", "changed", "unchanged", "vanished", "assembling", "undetailed", "same_key"),
)
_TALLIES = ("outcomes", "partial_causes")
_NOT_TOTALS = tuple(each.name for each in fields(Counts) if each.name not in _TALLIES + _TOTALS)


@dataclass(slots=True)
class JobRecord:
    """A job, and where its latest round stands."""

    id: int
    name: str
    identity: dict[str, Any]
    #: The latest run's `limits`, feed `columns`, `delay`, `bot_name`, `obeys_robots` and more.
    options: dict[str, Any]
    round: int
    state: RoundState
    started_at: float
    active_at: float
    counts: Counts

    @classmethod
    def find(
        cls, database: Database, where: str = "TRUE", parameters: Sequence[object] = ()
    ) -> list[Self]:
        """The matching jobs, latest first."""
        concat = database.dialect["concat"]
        added = f"SELECT {concat}(added, ',') FROM workers WHERE workers.job = jobs.id"
        columns = "id, name, identity, options, round, state, started_at, active_at, counts"
        records = []
        for row in database.fetch(
            f"SELECT {columns}, ({added}) FROM jobs WHERE {where}", parameters
        ):
            id_, name, identity, options, round_, state, started_at, active_at, counts, more = row
            record = cls(
                id_, name, from_json(identity), from_json(options), round_, RoundState(state),
                started_at, active_at, Counts(**from_json(counts)),
            )  # fmt: skip
            # What workers have added side by side is kept apart until one of them locks the job.
            for at, counts in from_json(f"[{more or ''}]"):
                record.active_at = max(record.active_at, at)
                record.counts = record.counts.plus(Counts(**counts))
            records.append(record)
        return sorted(records, key=lambda record: -record.active_at)
