"""Which of a page's items are given out: duplicates, `only_new` and limits decide."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from operator import methodcaller
from typing import NamedTuple

from crawlpolicy.ledger.changes import ChangeTracker
from crawlpolicy.ledger.duplicates import Duplicates, Original
from crawlpolicy.ledger.limits import item_limit
from crawlpolicy.ledger.messages import CommittedItem
from crawlpolicy.ledger.unit_of_work import UnitOfWork
from crawlpolicy.policy.outcomes import Outcome
from crawlpolicy.store import history
from crawlpolicy.store.catalog import CatalogEntry
from crawlpolicy.store.items import (
    NO_FIELDS,
    Fields,
    ItemKind,
    PageItem,
    filled_of,
    joined,
    provenance,
    provenance_of,
)
from crawlpolicy.store.packing import pack, to_json
from crawlpolicy.store.records import Flag, Row, StoredPage
from crawlpolicy.store.round_items import ItemState, RoundItem
from crawlpolicy.store.tables import Tables

#: No URL is this, so a row that awaits it stays until the round's end.
_ROUND_END = "the end of the round"
_WAITS = "; its item waits for "
_LIKE_CANONICAL = "its canonical URL gave the same item"
_UNCHANGED = "its item is as it was in the last round"
_MAY_GIVE = (Outcome.OK, Outcome.UNCHANGED, Outcome.PENDING, Outcome.LIMIT_REACHED)


class Parked(NamedTuple):
    """An item that may need other pages, with its own page and its place there."""

    row: Row
    position: int
    item: PageItem
    #: The key that it waits under, which is the one that it came with.
    slot: str


class ItemGate:
    """Decides which items are given out, and numbers them."""

    def __init__(self, work: UnitOfWork) -> None:
        self.given: list[CommittedItem] = []
        self.parked: list[Parked] = []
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
        own = self._own_item(row)
        if row.flags & Flag.JOINED and not row.flags & Flag.SUSPECT:
            self.give(row, reason)
            return
        if row.flags & Flag.SUSPECT or (own and own.is_continuation):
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
        elif twin := self._remembered_twin(row, page):
            self._wait(row, twin, reason)
        else:
            self.give(row, reason)

    def review_waiting(self, settled: list[str]) -> None:
        """Decide on the items that waited for these URLs."""
        work = self._work
        for row in work.find(methodcaller("waiting_rows", settled)) if work.counts.waiting else ():
            if work.is_full:
                row.stale, work.counts.urgent = row.hop, True
                work.touch(row)
            else:
                self.reconsider(row)

    def reconsider(self, row: Row) -> None:
        if row.awaits:
            self.offer(row, _reason_before_waiting(row))

    def release_some(self, *, later_pages: bool) -> bool:
        """Give the items that wait, except for a stopped host. False if none is left to give.

        The *later_pages* of `join` go last, when no earlier page can take them in any more.
        """
        work, has_given = self._work, False
        for row in work.find(Tables.waiting_rows) if work.counts.waiting else ():
            if work.is_full:
                break
            if (
                row.awaits
                and (row.awaits == _ROUND_END) == later_pages
                and not self._must_wait(row)
            ):
                self.give(row, _reason_before_waiting(row), self._first_page_of(row))
                has_given = True
        return has_given

    def join(self, row: Row, first: str) -> None:
        """A later page has become part of the item of its *first* page."""
        self._work.release(row)
        row.flags |= Flag.JOINED
        row.duplicate_of = first
        self._work.describe(row, Outcome.OK, f"is joined to the item of {first}")

    def give_assembled(self, parked: Parked) -> None:
        row, position, item, _ = parked
        if self._is_taken(row, item, self._work.round_items([item.key])):
            return
        if limit := self._give_one(row, position, item, is_assembled=True):
            row.flags |= Flag.SURPLUS
            self._describe(row, Outcome.LIMIT_REACHED, limit)
        elif item.kind is ItemKind.PAGE and not row.flags & Flag.PROCESSED:
            self._describe(row, Outcome.UNCHANGED, _UNCHANGED)

    def provenance(self, row: Row, item: PageItem) -> Fields:
        job = self._config.job
        of_page = provenance(row, self._work.get, job.extract, job.include)
        return provenance_of(item.kind, item.key, of_page, row.fetched_at)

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
        for position, item in self._not_yet_given(
            row, with_own=not (original or row.flags & Flag.JOINED)
        ):
            if self._config.job.assembles and item.kind is not ItemKind.SPIDER:
                self._park(Parked(row, position, item, item.key))
            else:
                limit = self._give_one(row, position, item) or limit
        if limit:
            row.flags |= Flag.SURPLUS
            self._describe(row, Outcome.LIMIT_REACHED, limit)
        elif original:
            row.duplicate_of = original.url
            work.describe(row, Outcome.DUPLICATE, original.reason)
        elif row.has_item and not row.flags & Flag.PROCESSED:
            self._describe(row, Outcome.UNCHANGED, _UNCHANGED)
        else:
            self._describe(row, Outcome.OK, reason)
        if page and row.has_item and not original:
            self.duplicates.note_given(row, page)

    def _wait(self, row: Row, awaited: str, reason: str) -> None:
        self._work.wait(row, awaited, f"{reason}{_WAITS}{awaited}")

    def _must_wait(self, row: Row) -> bool:
        """For a page that waits itself, or for one of its own host, which is stopped."""
        awaited, queue = self._work.get(row.awaits or ""), self._work.queues.get(row.host)
        is_stopped = bool(queue and queue.halt == Outcome.HOST_STOPPED)
        if row.awaits == _ROUND_END:
            return is_stopped
        return awaited is not None and bool(
            awaited.awaits or (is_stopped and awaited.host == row.host)
        )

    def _first_page_of(self, row: Row) -> Original | None:
        """For a later page that none has taken in: its first, if that only failed in this round."""
        tables = self._work.tables
        past = history.remembered(tables.database, tables.job, [row.url]).get(row.url)
        if row.awaits != _ROUND_END or not (past and past.target):
            return None
        first = self._work.get(past.target)
        is_gone = first and (first.has_item or first.status in (404, 410))
        if is_gone or not tables.catalog.pages_with_items([past.target]):
            return None
        return Original(past.target, "is part of the earlier item of its first page")

    def _park(self, parked: Parked) -> None:
        self.parked.append(parked)
        row, position, item, key = parked
        self._work.put_item(RoundItem.waiting(key, row.url, row.url, position, item))

    def _not_yet_given(self, row: Row, *, with_own: bool) -> Iterator[tuple[int, PageItem]]:
        items = self._items_of(row)
        # A page's own URL is the key of no other page's item.
        is_plain = not (row.has_item or self._config.job.assembles)
        taken = self._work.round_items(
            [
                i.key
                for i in items
                if not (is_plain and i.key == row.url and i.kind is ItemKind.PAGE)
            ]
        )
        self.changes.expect(item.key for item in items)
        keys: set[str] = set()
        for position, item in enumerate(items):
            if item.kind is ItemKind.PART or (item.kind is ItemKind.PAGE and not with_own):
                continue
            if item.key in keys:
                self._work.counts.same_key += 1
            elif not self._is_taken(row, item, taken):
                yield position, item
            keys.add(item.key)

    def _is_taken(self, row: Row, item: PageItem, taken: Mapping[str, RoundItem]) -> bool:
        """Whether the round has an item of this key. That of another page makes this one a copy."""
        if (first := taken.get(item.key)) is None:
            return False
        if first.url != row.url:
            job = self._config.job
            # A record that two listings show alike is not worth a word.
            differs = not job.assembles and first.own_fields() != item.fields
            self._work.counts.same_key += bool(job.key) or differs
            if item.kind is ItemKind.PAGE:
                row.duplicate_of = first.url
                self._work.describe(row, Outcome.DUPLICATE, f"another page gave the key {item.key}")
        return True

    def _give_one(
        self, row: Row, position: int, item: PageItem, *, is_assembled: bool = False
    ) -> str | None:
        """Return the limit that leaves no room for it, if one does."""
        work, job, counts = self._work, self._config.job, self._work.counts
        origin = self.provenance(row, item)
        if item.kind is ItemKind.RECORD:
            # It stays when the item is deleted, for the change file.
            origin["url"] = item.fields.get("url", row.url)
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
        comparison, queue = (
            self.changes.compare(entry, obeys_wish=item.obeys_wish),
            work.queues.edit(row.host),
        )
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
            place = None if is_assembled else position
            self.given.append(CommittedItem(counts.serial, row.url, place, origin, item.fields))
        return None

    def _items_of(self, row: Row) -> Sequence[PageItem]:
        if self._config.items_on_sight:
            return [PageItem(row.url, ItemKind.PAGE, NO_FIELDS, {})]
        return self._work.items_of(row.url)

    def _compared_page(self, row: Row) -> StoredPage | None:
        """Its stored page, if that has an item of its own that another page might duplicate."""
        if self._config.job.extract == "url":
            return None
        return self._work.page(row.url) if self._own_item(row) else None

    def _own_item(self, row: Row) -> PageItem | None:
        return next((item for item in self._items_of(row) if item.kind is ItemKind.PAGE), None)

    def _canonical_of(self, row: Row) -> Row | None:
        url = self._work.canonical_of(row.url) if self._config.job.use_canonical else None
        original = self._work.end_of_redirects(url, duplicates_too=True) if url else None
        return None if original is row else original

    def _remembered_twin(self, row: Row, page: StoredPage | None) -> str | None:
        """A page that is still due and gave this one's item last round, and so wins again."""
        config, own = self._config, self._own_item(row)
        if config.round == 1:
            return None
        if own and own.key == row.url:
            is_new = page and not self.changes.known(row.url)
            return self.duplicates.remembered_twin(row, page) if page and is_new else None
        # A listing is read in its order. And items that wait do not count towards a limit.
        if config.job.follows_next or (config.limits_items and not own):
            return None
        items = self._items_of(row)
        self.changes.expect(item.key for item in items)
        for item in items:
            known = self.changes.known(item.key)
            if known and known.url != row.url and known.fingerprint != item.fingerprint:
                other = self._work.get(known.url)
                if other is None or other.lane is not None:
                    return known.url
        return None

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
