"""The rows that one transaction works on, with the totals that follow from them."""

from collections.abc import Callable, Iterable

from crawlpolicy.ledger.config import RunConfig
from crawlpolicy.ledger.queues import LaneCache, Queues
from crawlpolicy.ledger.states import UrlState, check_move
from crawlpolicy.policy.outcomes import Outcome
from crawlpolicy.store.catalog import CatalogEntry
from crawlpolicy.store.records import Counts, Flag, Row, StoredPage
from crawlpolicy.store.tables import Tables


class UnitOfWork:
    """Reads each row once, moves it between the states of a URL, and writes changes together."""

    def __init__(self, config: RunConfig, tables: Tables, counts: Counts, lanes: LaneCache) -> None:
        self.config = config
        self.tables = tables
        self.counts = counts
        self.queues = Queues(tables, config.order, self.counts, lanes)
        #: URLs that have left the queue or stopped waiting, which others may be waiting for.
        self.settled: list[str] = []
        self.warnings: list[str] = []
        self.catalog_entries: dict[str, CatalogEntry] = {}
        self._rows: dict[str, Row | None] = {}
        self._changed: dict[str, Row] = {}
        self._pages: dict[str, StoredPage] = {}
        self._new_pages: dict[str, StoredPage] = {}

    def load(self, urls: Iterable[str]) -> None:
        rows = self._rows
        if missing := dict.fromkeys(url for url in urls if url not in rows):
            rows.update(missing)
            for row in self.tables.rows_of(missing):
                rows[row.url] = row

    def get(self, url: str) -> Row | None:
        if url not in self._rows:
            self.load((url,))
        return self._rows[url]

    def find(self, query: Callable[[Tables], list[Row]]) -> list[Row]:
        self.flush()
        return [self.adopt(row) for row in query(self.tables)]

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

    def enqueue(self, row: Row, lane: str, reason: str) -> None:
        check_move(row, UrlState.QUEUED)
        row.flags &= ~Flag.VISITED
        self.counts.serial += 1
        self.queues.add(row, lane, self.counts.serial)
        self.describe(row, Outcome.PENDING, reason)

    def skip(self, row: Row, outcome: str, reason: str) -> None:
        check_move(row, UrlState.SKIPPED)
        self._settle(row, outcome, reason)

    def finish(self, row: Row, outcome: str, reason: str) -> None:
        check_move(row, UrlState.DONE)
        row.flags |= Flag.VISITED
        self._settle(row, outcome, reason)

    def hold(self, row: Row, original: Row) -> None:
        # Written too, so that a worker that is settling it meanwhile cannot miss this row.
        self.touch(original)
        check_move(row, UrlState.HELD)
        self.counts.held += row.awaits is None
        row.awaits = original.url
        self.describe(row, Outcome.PENDING, "its item waits for its canonical URL")

    def release(self, row: Row) -> None:
        if row.awaits is not None:
            check_move(row, UrlState.DONE)
            row.awaits = None
            self.counts.held -= 1
            self.settled.append(row.url)

    def _settle(self, row: Row, outcome: str, reason: str) -> None:
        if row.lane is not None:
            self.queues.remove(row)
            self.settled.append(row.url)
        self.describe(row, outcome, reason)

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
        self.tables.catalog.put(self.catalog_entries.values())
        self.catalog_entries.clear()
        self._changed.clear()
        self._new_pages.clear()
