"""Which of a page's items are given out: duplicates, `only_new` and limits decide."""

from collections.abc import Iterable, Sequence
from operator import methodcaller

from crawlpolicy.ledger.changes import ChangeTracker
from crawlpolicy.ledger.duplicates import Duplicates, Original
from crawlpolicy.ledger.limits import item_limit
from crawlpolicy.ledger.messages import CommittedItem
from crawlpolicy.ledger.unit_of_work import UnitOfWork
from crawlpolicy.policy.outcomes import Outcome
from crawlpolicy.store.catalog import CatalogEntry
from crawlpolicy.store.items import NO_FIELDS, ItemKind, PageItem, filled_of, joined, provenance
from crawlpolicy.store.packing import pack, to_json
from crawlpolicy.store.records import Flag, Row, StoredPage
from crawlpolicy.store.round_items import ItemState, RoundItem
from crawlpolicy.store.tables import Tables

#: No URL is this, so a row that awaits it stays until the round's end.
_ROUND_END = "the end of the round"
_WAITS = "; its item waits for "
_LIKE_CANONICAL = "its canonical URL gave the same item"
_MAY_GIVE = (Outcome.OK, Outcome.UNCHANGED, Outcome.PENDING, Outcome.LIMIT_REACHED)


class ItemGate:
    """Decides which items are given out, and numbers them."""

    def __init__(self, work: UnitOfWork) -> None:
        self.given: list[CommittedItem] = []
        self.duplicates = Duplicates(work)
        self.changes = ChangeTracker(work)
        self._work, self._config = work, work.config

    def expect(self, pages: Iterable[StoredPage]) -> None:
        """Look up, all at once, what these pages will be compared with."""
        pages = list(pages)
        self.duplicates.expect(pages)
        self.changes.expect(page.url for page in pages)

    def offer(self, row: Row, reason: str) -> None:
        """Give a fetched page's items, unless it must wait to be compared with other pages."""
        page = self._compared_page(row)
        if row.flags & Flag.SUSPECT:
            self._wait(row, _ROUND_END, reason)
            return
        canonical = self._canonical_of(row) if page else None
        if canonical and self.duplicates.is_like_canonical(row, canonical):
            self.give(row, reason, Original(canonical.url, _LIKE_CANONICAL))
        elif canonical and (circle := self._circle(row, canonical)):
            self.give(row, reason)
            for member in circle:
                self.give(member, _reason_before_waiting(member))
        elif canonical and _may_give_later(canonical):
            self._wait(row, canonical.url, reason)
        elif page and (twin := self._remembered_twin(row, page)):
            self._wait(row, twin, reason)
        else:
            self.give(row, reason)

    def review_waiting(self) -> None:
        """Decide on the items that waited for what has now been settled."""
        work = self._work
        while work.settled and work.counts.waiting:
            urls, work.settled = work.settled, []
            for row in work.find(methodcaller("waiting_rows", urls)):
                if work.is_full:
                    row.stale, work.counts.urgent = row.hop, True
                    work.touch(row)
                else:
                    self.reconsider(row)

    def reconsider(self, row: Row) -> None:
        if row.awaits:
            self.offer(row, _reason_before_waiting(row))

    def release_waiting(self) -> bool:
        """Give the items that wait, except for a stopped host. False if more remain."""
        work = self._work
        for row in work.find(Tables.waiting_rows):
            if work.is_full:
                return False
            awaited, queue = work.get(row.awaits or ""), work.queues.get(row.host)
            is_stopped = queue and queue.halt == Outcome.HOST_STOPPED
            if awaited is None or not (awaited.awaits or (is_stopped and awaited.host == row.host)):
                self.give(row, _reason_before_waiting(row))
        self.review_waiting()
        return not work.counts.urgent

    def give_url(self, row: Row, reason: str) -> None:
        if not row.has_item:
            self.give(row, reason)

    def give(self, row: Row, reason: str, original: Original | None = None) -> None:
        """Give what the row has not given yet. With an *original*, that has given its own item."""
        work, page = self._work, self._compared_page(row)
        work.release(row)
        row.flags &= ~Flag.SURPLUS
        if page and not (original or row.has_item):
            original = self.duplicates.original_of(row, page)
        limit = None
        for position, item in self._not_yet_given(row):
            if not (original and item.kind is ItemKind.PAGE):
                limit = self._give_one(row, position, item) or limit
        if limit:
            row.flags |= Flag.SURPLUS
            self._describe(row, Outcome.LIMIT_REACHED, limit)
        elif original:
            row.duplicate_of = original.url
            work.describe(row, Outcome.DUPLICATE, original.reason)
        elif row.flags & Flag.PROCESSED:
            self._describe(row, Outcome.OK, reason)
        else:
            self._describe(row, Outcome.UNCHANGED, "its item is as it was in the last round")
        if page and row.has_item and not original:
            self.duplicates.note_given(row, page)

    def _wait(self, row: Row, awaited: str, reason: str) -> None:
        self._work.wait(row, awaited, f"{reason}{_WAITS}{awaited}")

    def _not_yet_given(self, row: Row) -> Iterable[tuple[int, PageItem]]:
        items = self._items_of(row)
        # A page's own URL is the key of no other page's item.
        others = [item.key for item in items if item.key != row.url or row.has_item]
        taken = self._work.round_items(others)
        self.changes.expect(item.key for item in items)
        return ((position, item) for position, item in enumerate(items) if item.key not in taken)

    def _give_one(self, row: Row, position: int, item: PageItem) -> str | None:
        """Return the limit that leaves no room for it, if one does."""
        work, job, counts = self._work, self._config.job, self._work.counts
        origin = provenance(row, work.get, job.extract, item.kind)
        filled = filled_of(joined(origin, item.fields))
        packed = pack(item.fields) if item.fields else None
        entry = CatalogEntry(
            key=item.key,
            url=row.url,
            host=row.host,
            position=position,
            version=0,
            fingerprint=item.fingerprint,
            filled=filled,
            directives=item.directives,
            provenance=to_json(origin),
            item=packed,
        )
        comparison, queue = self.changes.compare(entry), work.queues.edit(row.host)
        is_quiet = job.only_new and not comparison.is_news
        if not is_quiet and (limit := item_limit(job, counts, queue)):
            return limit
        self.changes.record(comparison)
        row.flags |= Flag.HAS_ITEM
        counts.serial += 1
        state = ItemState.QUIET if is_quiet else ItemState.GIVEN
        work.put_item(
            RoundItem(
                item.key,
                item.kind,
                row.url,
                state,
                counts.serial,
                self._config.worker,
                filled,
                packed,
            )
        )
        if not is_quiet:
            row.flags |= Flag.PROCESSED
            queue.items += 1
            counts.items += 1
            self.given.append(CommittedItem(counts.serial, row.url, position, origin, item.fields))
        return None

    def _items_of(self, row: Row) -> Sequence[PageItem]:
        if self._config.items_on_sight:
            return [PageItem(row.url, ItemKind.PAGE, NO_FIELDS, {})]
        return self._work.items_of(row.url)

    def _compared_page(self, row: Row) -> StoredPage | None:
        """Its stored page, if that has an item of its own that another page might duplicate."""
        if self._config.job.extract == "url":
            return None
        has_own = any(item.kind is ItemKind.PAGE for item in self._work.items_of(row.url))
        return self._work.page(row.url) if has_own else None

    def _canonical_of(self, row: Row) -> Row | None:
        url = self._work.canonical_of(row.url) if self._config.job.use_canonical else None
        original = self._work.end_of_redirects(url, duplicates_too=True) if url else None
        return None if original is row else original

    def _remembered_twin(self, row: Row, page: StoredPage) -> str | None:
        if self._config.round == 1 or self.changes.known(row.url):
            return None
        return self.duplicates.remembered_twin(row, page)

    def _circle(self, row: Row, original: Row | None) -> list[Row]:
        """The waiting rows through which the canonical URLs lead back to this row, if they do."""
        members: list[Row] = []
        while original is not None and original.awaits and original not in members:
            members.append(original)
            original = self._work.end_of_redirects(original.awaits, duplicates_too=True)
            if original is row:
                return members
        return []

    def _describe(self, row: Row, outcome: Outcome, reason: str) -> None:
        # A URL item is given on sight, whatever becomes of a fetch that is made for links.
        is_settled = row.lane is None and (row.flags & Flag.FETCHED or not row.flags & Flag.VISITED)
        if is_settled and row.outcome in _MAY_GIVE:
            self._work.describe(row, outcome, reason)
        self._work.touch(row)


def _reason_before_waiting(row: Row) -> str:
    return row.reason.rpartition(_WAITS)[0] or "matches the process rule"


def _may_give_later(row: Row) -> bool:
    return bool(row.awaits or (row.lane is not None and row.flags & Flag.PROCESS))
