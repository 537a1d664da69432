"""The rows that one transaction works on, with the totals that follow from them."""

from collections.abc import Iterable

from crawlpolicy.ledger.queues import Queues
from crawlpolicy.policy.outcomes import Outcome
from crawlpolicy.store.records import Counts, Row, StoredPage
from crawlpolicy.store.tables import Tables


class UnitOfWork:
    """Reads each row once and writes the changed ones together."""

    def __init__(self, tables: Tables, queues: Queues, counts: Counts) -> None:
        self.tables = tables
        self.queues = queues
        self.counts = counts
        #: URLs that have left the queue or stopped waiting, which others may be waiting for.
        self.settled: list[str] = []
        self.warnings: list[str] = []
        self._rows: dict[str, Row | None] = {}
        self._changed: dict[str, Row] = {}
        self._pages: dict[str, StoredPage] = {}
        self._new_pages: dict[str, StoredPage] = {}

    def load(self, urls: Iterable[str]) -> None:
        rows = self._rows
        if missing := dict.fromkeys(url for url in urls if url not in rows):
            rows.update(missing)
            for row in self.tables.rows("url = ANY(?)", list(missing)):
                rows[row.url] = row

    def get(self, url: str) -> Row | None:
        if url not in self._rows:
            self.load((url,))
        return self._rows[url]

    def find(self, where: str, *parameters: object, index: str | None = None) -> list[Row]:
        self.flush()
        return [self.adopt(row) for row in self.tables.rows(where, *parameters, index=index)]

    def adopt(self, row: Row) -> Row:
        """This transaction's one copy of a row that was read from the tables."""
        own = self._rows[row.url] = self._rows.get(row.url) or row
        return own

    def add(self, row: Row) -> Row:
        self._rows[row.url] = self._changed[row.url] = row
        self.counts.outcomes[row.outcome] = self.counts.outcomes.get(row.outcome, 0) + 1
        return row

    def touch(self, row: Row) -> None:
        self._changed[row.url] = row

    def describe(self, row: Row, outcome: str, reason: str) -> None:
        if outcome != row.outcome:
            outcomes = self.counts.outcomes
            outcomes[row.outcome] -= 1
            outcomes[outcome] = outcomes.get(outcome, 0) + 1
            row.outcome = outcome
        row.reason = reason
        self._changed[row.url] = row

    def settle(self, row: Row, outcome: str, reason: str) -> None:
        """Give a row its outcome, taking it out of the queue."""
        if row.lane is not None:
            self.queues.remove(row)
            self.settled.append(row.url)
        self.describe(row, outcome, reason)

    def enqueue(self, row: Row, lane: str, reason: str) -> None:
        self.counts.serial += 1
        self.queues.add(row, lane, self.counts.serial)
        self.describe(row, Outcome.PENDING, reason)

    def page(self, url: str) -> StoredPage | None:
        if url not in self._pages:
            self._pages.update(self.tables.pages((url,)))
        return self._pages.get(url)

    def keep(self, page: StoredPage, *, changed: bool) -> None:
        self._pages[page.url] = page
        if changed:
            self._new_pages[page.url] = page

    def flush(self) -> None:
        self.tables.put_rows(self._changed.values())
        self.tables.put_pages(self._new_pages.values())
        self._changed.clear()
        self._new_pages.clear()
