"""A job as reports and exports see it. Nothing here blocks a crawl that is running."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NamedTuple, Self

from crawlpolicy.policy.outcomes import Outcome
from crawlpolicy.store.database import Database, StoreError
from crawlpolicy.store.items import Fields, ItemKind, joined, provenance, provenance_of
from crawlpolicy.store.records import Flag, JobRecord, Queue, Row, Source
from crawlpolicy.store.round_items import ItemState
from crawlpolicy.store.tables import Tables

_ROWS_AT_ONCE = 2000


class LedgerEntry(NamedTuple):
    """A URL's row as users see it."""

    url: str
    outcome: str
    reason: str
    crawled: bool
    processed: bool
    hop: int
    parent_url: str | None
    source: str
    status: int | None
    attempts: int
    redirected_to: str | None
    duplicate_of: str | None
    fetched_at: str | None


class Cut(NamedTuple):
    """The URLs of a host that were given up for one reason, which names their family."""

    urls: int
    example: str
    reason: str


class Receipt(NamedTuple):
    """An item's number, and the worker that gave it. One that `only_new` kept quiet has neither."""

    serial: int | None
    worker: int | None


class JobReader:
    """The queries of reports, exports and `explain`."""

    def __init__(self, database: Database, record: JobRecord) -> None:
        self.database = database
        self.record = record
        self.tables = Tables(database, record.id)
        self._halted = {queue.host: queue for queue in self.tables.queues("halt IS NOT NULL")}

    @classmethod
    def open(cls, database: Database, name: str | None = None) -> Self:
        """The job of that name, or else the latest."""
        jobs = JobRecord.find(database, "name = ?", [name]) if name else JobRecord.find(database)
        if not jobs:
            named = f" named {name!r}" if name else ""
            raise StoreError(f"The state in {database.label} holds no job{named}.")
        return cls(database, jobs[0])

    def outcomes(self) -> dict[str, int]:
        """The ledger's rows by outcome, commonest first."""
        counts = Counter(self.record.counts.outcomes)
        for queue in self._halted.values():
            counts[Outcome.PENDING] -= queue.queued
            counts[str(queue.halt)] += queue.queued
        return {str(outcome): count for outcome, count in counts.most_common() if count > 0}

    def queues(self) -> Iterator[Queue]:
        last = ""
        while queues := self.tables.queues(f"host > ? ORDER BY host LIMIT {_ROWS_AT_ONCE}", last):
            yield from queues
            last = queues[-1].host

    def halted_queues(self) -> list[Queue]:
        return [self._halted[host] for host in sorted(self._halted)]

    def entry(self, url: str) -> LedgerEntry | None:
        row = self.row(url)
        return self.as_entry(row) if row else None

    def ledger(self, outcome: Outcome | None = None) -> Iterator[LedgerEntry]:
        """Every row, or those stored with one outcome, in the order of their URLs."""
        rows = (
            self.tables.scan("outcome = ?", str(outcome)) if outcome else self.tables.scan("TRUE")
        )
        for some in rows:
            yield from map(self.as_entry, some)

    def items(self, after: Mapping[int, int] | None = None) -> Iterator[tuple[Receipt, Fields]]:
        """The round's items, or only those that each worker gave *after* a serial number."""
        extract, stored = self.record.options["extract"], self.tables.items
        include = self.record.identity["include"]
        # Records keep the order of their listings.
        is_by_key = after is None and not self.record.options.get("has_records")
        for items in stored.by_key() if is_by_key else stored.in_order(after):
            rows = {row.url: row for row in self.tables.rows_of({item.url for item in items})}
            for item in items:
                row = rows[item.url]
                of_page = provenance(row, self.row, extract, include)
                origin = provenance_of(ItemKind(item.kind), item.key, of_page, row.fetched_at)
                is_given = item.state == ItemState.GIVEN
                receipt = Receipt(item.serial, item.worker) if is_given else Receipt(None, None)
                yield receipt, joined(origin, item.own_fields())

    def wanted_rows(self, count: int) -> list[Row]:
        return self.tables.rows(f"flags & {Flag.PROCESS} <> 0 LIMIT ?", count)

    def start_rows(self, count: int) -> list[Row]:
        return self.tables.rows("hop = 0 AND outcome <> 'REDIRECTED' LIMIT ?", count)

    def link_rows(self, count: int) -> list[Row]:
        """Valid URLs in scope that are no starts."""
        return self.tables.rows(
            "source NOT IN ('seed', 'guess') AND NOT (hop = 0 AND source = 'redirect') "
            "AND outcome NOT IN ('OUT_OF_SCOPE', 'INVALID_URL') LIMIT ?",
            count,
        )

    def rows_with(self, outcome: Outcome, count: int) -> list[Row]:
        return self.tables.rows("outcome = ? LIMIT ?", str(outcome), count)

    def cuts(self) -> list[Cut]:
        """The URLs that were given up as traps, the biggest group first."""
        if not self.record.counts.outcomes.get(Outcome.TRAP):
            return []
        sql = """SELECT CAST(count(*) AS INTEGER), min(url), reason FROM urls
            WHERE job = ? AND outcome = 'TRAP' GROUP BY host, reason ORDER BY 1 DESC, 2"""
        return [Cut(*each) for each in self.database.fetch(sql, [self.record.id])]

    def seeds(self) -> list[str]:
        rest = "FROM urls WHERE job = ? AND source = ? AND url LIKE ?"
        found = self.database.select("url", rest, [self.record.id, str(Source.SEED), "http%"])
        return [url for (url,) in found]

    def progress(self, most: int) -> list[Sequence[Any]]:
        """The time, pages, items and queued URLs at even steps through the round."""
        job = self.record.id
        step = self.database.value("SELECT COUNT(*) FROM samples WHERE job = ?", [job]) // most + 1
        numbered = "SELECT *, ROW_NUMBER() OVER (ORDER BY at) AS n FROM samples WHERE job = ?"
        sql = f"SELECT at, pages, items, queued FROM ({numbered}) s WHERE n / ? * ? = n ORDER BY at"
        return self.database.fetch(sql, [job, step, step])

    def row(self, url: str) -> Row | None:
        return next(iter(self.tables.rows("url = ?", url)), None)

    def as_entry(self, row: Row) -> LedgerEntry:
        outcome, reason = row.outcome, row.reason
        # A queue is halted as a whole, so that a million URLs are not rewritten at every stop.
        if row.lane is not None and (queue := self._halted.get(row.host)):
            outcome, reason = str(queue.halt), str(queue.halt_reason)
        return LedgerEntry(
            url=row.url,
            outcome=outcome,
            reason=reason,
            crawled=bool(row.flags & Flag.CRAWLED),
            processed=bool(row.flags & Flag.PROCESSED),
            hop=row.hop,
            parent_url=row.parent,
            source=row.source,
            status=row.status,
            attempts=row.attempts,
            redirected_to=row.redirected_to,
            duplicate_of=row.duplicate_of,
            fetched_at=row.fetched_at,
        )
