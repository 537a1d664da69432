"""Whether a page's own item is another page's too, and which of the two gives it."""

from collections.abc import Iterable
from typing import NamedTuple

from crawlpolicy.ledger.unit_of_work import UnitOfWork
from crawlpolicy.policy.duplicates import plain_url, same_fields, same_thing, spellings_of
from crawlpolicy.store import history
from crawlpolicy.store.items import Fields, ItemKind
from crawlpolicy.store.packing import digest
from crawlpolicy.store.records import Row, StoredPage

_MOST_TWINS = 5


class Original(NamedTuple):
    """The page that gave an item first, and how that shows."""

    url: str
    reason: str


class Duplicates:
    """Compares a page with those of its round that have given an item, or yet may."""

    def __init__(self, work: UnitOfWork) -> None:
        #: The digests and twin keys that this batch's items are the first to have.
        self.keys: set[str] = set()
        self._work, self._config = work, work.config
        self._first_with: dict[str, str | None] = {}
        self._twins: dict[str, list[str]] = {}

    def expect(self, pages: Iterable[StoredPage]) -> None:
        """Look up, all at once, what these pages will be compared with."""
        pages = list(pages)
        self._load_digests([page.digest for page in pages if page.digest])
        self._load_twins([twin_key(page.url) for page in pages])

    def original_of(self, row: Row, page: StoredPage) -> Original | None:
        if not page.digest:
            return None
        if page.digest not in self._first_with:
            self._load_digests([page.digest])
        if first := self._first_with[page.digest]:
            return Original(first, "its bytes are those of a page that gave an item")
        if (twin := twin_key(row.url)) not in self._twins:
            self._load_twins([twin])
        for other in self._twins[twin][:_MOST_TWINS]:
            if same_fields(self._fields(row.url), self._fields(other)):
                reason = "the same page, but for www., the scheme or tracking, gave it"
                return Original(other, reason)
        return None

    def is_like_canonical(self, row: Row, canonical: Row) -> bool:
        if not canonical.has_item:
            return False
        custom = self._config.job.rules.names if self._config.job.rules else ()
        ours, theirs = self._fields(row.url), self._fields(canonical.url)
        return same_thing(ours, theirs, self._config.automatic_fields.difference(custom))

    def remembered_twin(self, row: Row, page: StoredPage) -> str | None:
        """For a page with no item so far: one that may be the same, has an item and is still due.

        If that page is met in this round too, it wins again.
        """
        tables, url = self._work.tables, row.url
        past = history.remembered(tables.database, tables.job, [url]).get(url)
        candidates = [past.target] if past and past.target else []
        candidates += tables.pages_with_digest(page.digest) if page.digest else ()
        candidates += spellings_of(url)
        with_items = tables.catalog.pages_with_items(set(candidates) - {url})
        for twin in sorted(with_items, key=candidates.index):
            other = self._work.get(twin)
            if other is None or other.lane is not None:
                return twin
        return None

    def note_given(self, row: Row, page: StoredPage) -> None:
        if page.digest:
            # Under `follow=next` it has one already, of what it holds.
            row.digest, row.twin = row.digest or page.digest, twin_key(row.url)
            self.keys |= {page.digest, row.twin}
            self._first_with[page.digest] = row.url
            self._twins.setdefault(row.twin, []).append(row.url)

    def _fields(self, url: str) -> Fields:
        own = (item for item in self._work.items_of(url) if item.kind is ItemKind.PAGE)
        return next((item.fields for item in own), {})

    def _load_twins(self, twins: list[str]) -> None:
        if twins:
            self._twins.update((twin, []) for twin in twins)
            for row in self._work.tables.rows_with_twin(twins):
                self._twins[str(row.twin)].append(row.url)

    def _load_digests(self, digests: list[str]) -> None:
        if digests:
            self._first_with.update(dict.fromkeys(digests))
            for row in self._work.tables.rows_with_digest(digests):
                self._first_with[str(row.digest)] = row.url


def twin_key(url: str) -> str:
    return digest(plain_url(url).encode())[:16]
