"""The rows that one transaction works on, with the totals that follow from them."""

from collections.abc import Callable, Collection, Iterable

from crawlpolicy.ledger.config import RunConfig
from crawlpolicy.ledger.messages import CachedPage
from crawlpolicy.ledger.queues import LaneCache, Queues
from crawlpolicy.ledger.states import UrlState, check_move
from crawlpolicy.policy.outcomes import Outcome
from crawlpolicy.store.catalog import CatalogEntry
from crawlpolicy.store.copies import KeptPage
from crawlpolicy.store.items import MOST_REDIRECTS, PageItem, items_of
from crawlpolicy.store.losses import Loss
from crawlpolicy.store.records import Counts, Flag, Row, StoredPage
from crawlpolicy.store.round_items import RoundItem
from crawlpolicy.store.suspects import Suspect
from crawlpolicy.store.tables import Tables

# In packed bytes.
_MOST_UNPACKED = 2 * 2**20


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
        #: To be written, with the keys of the losses that have not come true.
        self.catalog_entries: dict[str, CatalogEntry] = {}
        self.losses: list[Loss] = []
        self.mended: list[str] = []
        self.suspects: list[Suspect] = []
        self.copies: list[tuple[str, KeptPage]] = []
        self.confirmed_copies: list[tuple[str, str]] = []
        self._rows: dict[str, Row | None] = {}
        self._changed: dict[str, Row] = {}
        self._pages: dict[str, StoredPage] = {}
        self._new_pages: dict[str, StoredPage] = {}
        self._canonicals: dict[str, str | None] = {}
        self._page_items: dict[str, list[PageItem]] = {}
        self._new_items: dict[str, RoundItem] = {}
        self._removed_items: set[str] = set()
        self._unpacked = 0

    @property
    def is_full(self) -> bool:
        """Whether it has unpacked enough items, so that what can wait should."""
        return self._unpacked > _MOST_UNPACKED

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

    def end_of_redirects(self, url: str, *, duplicates_too: bool = False) -> Row | None:
        """The row that stands for a URL."""
        for _ in range(MOST_REDIRECTS):
            row = self.get(url)
            onward = row and (row.redirected_to or (duplicates_too and row.duplicate_of))
            if not onward:
                return row
            url = onward
        return None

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

    def wait(self, row: Row, awaited: str, reason: str) -> None:
        # Written too, so that a worker that is settling it meanwhile cannot miss this row.
        if other := self.get(awaited):
            self.touch(other)
        check_move(row, UrlState.WAITING)
        self.counts.waiting += row.awaits is None
        row.awaits = awaited
        self.describe(row, Outcome.PENDING, reason)

    def release(self, row: Row) -> None:
        if row.awaits is not None:
            check_move(row, UrlState.DONE)
            row.awaits = None
            self.counts.waiting -= 1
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

    def keep(self, page: StoredPage, canonical: str | None = None, *, changed: bool) -> None:
        self._pages[page.url], self._canonicals[page.url] = page, canonical
        self._page_items.pop(page.url, None)
        if changed:
            self._new_pages[page.url] = page

    def canonical_of(self, url: str) -> str | None:
        if url not in self._canonicals and (page := self.page(url)):
            self._canonicals[url] = CachedPage.of(page).canonical
        return self._canonicals.get(url)

    def items_of(self, url: str) -> list[PageItem]:
        if url not in self._page_items:
            page = self.page(url)
            self._page_items[url] = items_of(page)
            self._unpacked += len(page.item or b"") if page else 0
        return self._page_items[url]

    def round_items(self, keys: Collection[str]) -> dict[str, RoundItem]:
        """The items that the round already has under these keys."""
        found = {key: self._new_items[key] for key in keys if key in self._new_items}
        if rest := [key for key in keys if key not in found and key not in self._removed_items]:
            found.update((item.key, item) for item in self.tables.items.of_keys(rest))
        return found

    def put_item(self, item: RoundItem) -> None:
        self._new_items[item.key] = item

    def remove_item(self, key: str) -> None:
        self._new_items.pop(key, None)
        self._removed_items.add(key)

    def flush(self) -> None:
        tables = self.tables
        tables.put_rows(self._changed.values())
        tables.put_pages(self._new_pages.values())
        tables.items.remove(self._removed_items - self._new_items.keys())
        self._removed_items.clear()
        tables.items.put(self._new_items.values())
        tables.suspects.put(self.suspects)
        tables.copies.put(self.copies)
        tables.copies.confirm(self.confirmed_copies)
        self.copies, self.confirmed_copies = [], []
        tables.catalog.put(self.catalog_entries.values())
        tables.losses.put(self.losses)
        tables.losses.remove(self.mended)
        for written in (self._changed, self._new_pages, self._new_items, self.catalog_entries):
            written.clear()
        self.suspects, self.losses, self.mended = [], [], []
