"""A job as reports and exports see it. Nothing here blocks a crawl that is running."""

from collections import Counter
from collections.abc import Iterator
from typing import Any, NamedTuple, Self

from crawlpolicy.policy.outcomes import Outcome
from crawlpolicy.store.database import Database, StoreError
from crawlpolicy.store.packing import unpack
from crawlpolicy.store.provenance import provenance
from crawlpolicy.store.records import Flag, JobRecord, Queue, Row
from crawlpolicy.store.tables import Tables

_ROWS_AT_ONCE = 2000
_ITEMS_AT_ONCE = 100


class LedgerEntry(NamedTuple):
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


class JobReader:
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

    def queues(self) -> list[Queue]:
        return self.tables.queues()

    def entry(self, url: str) -> LedgerEntry | None:
        row = self._row(url)
        return self.as_entry(row) if row else None

    def ledger(self, outcome: Outcome | None = None) -> Iterator[LedgerEntry]:
        """Every row, or those stored with one outcome, in the order of their URLs."""
        rows = self._scan("outcome = ?", str(outcome)) if outcome else self._scan("TRUE")
        for some in rows:
            yield from map(self.as_entry, some)

    def items(self, where: str = "TRUE") -> Iterator[tuple[Row, dict[str, Any]]]:
        """The round's items with their rows, those that `only_new` kept quiet included."""
        extract = self.record.options["extract"]
        for rows in self._scan(f"fingerprint IS NOT NULL AND {where}", size=_ITEMS_AT_ONCE):
            pages = {} if extract == "url" else self.tables.pages([row.url for row in rows])
            for row in rows:
                fields = provenance(row, self._row, extract)
                if (page := pages.get(row.url)) and page.item:
                    fields.update(unpack(page.item))
                yield row, fields

    def _row(self, url: str) -> Row | None:
        return next(iter(self.tables.rows("url = ?", url)), None)

    def _scan(
        self, where: str, *parameters: object, size: int = _ROWS_AT_ONCE
    ) -> Iterator[list[Row]]:
        query = f"url > ? AND {where} ORDER BY url LIMIT {size}"
        last = ""
        while rows := self.tables.rows(query, last, *parameters):
            yield rows
            last = rows[-1].url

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
