"""Comparing a round's items with the catalog, and putting what has changed into it."""

from collections.abc import Collection, Iterable
from enum import Enum, auto
from typing import NamedTuple

from crawlpolicy.ledger.unit_of_work import UnitOfWork
from crawlpolicy.policy.changes import WISHES, LossCause, emptied_fields, previous_values
from crawlpolicy.policy.restrictions import RESTRICTED_FIELDS
from crawlpolicy.store.catalog import CatalogEntry, version_of
from crawlpolicy.store.items import Fields, filled_of, fingerprint_of, joined
from crawlpolicy.store.losses import Loss
from crawlpolicy.store.packing import from_json, pack


class Difference(Enum):
    """How an item differs from what the catalog has under its key."""

    NONE = auto()
    #: It is new, or has other values.
    CHANGE = auto()
    #: It lacks a value that it had, so it enters the catalog only when the round ends.
    LOSS = auto()


class Comparison(NamedTuple):
    """An item as the catalog would have it, beside what the job knows of its key."""

    entry: CatalogEntry
    known: CatalogEntry | None
    loss: Loss | None
    difference: Difference

    @property
    def fingerprint(self) -> str | None:
        """That of the values that count, which under `watch` may be older ones."""
        if self.known and self.difference is Difference.NONE:
            return self.known.fingerprint
        return self.entry.fingerprint

    @property
    def last_fingerprint(self) -> str | None:
        return self.known.last_fingerprint if self.known else None

    @property
    def is_news(self) -> bool:
        """Whether the feeds have last had something else, as after a loss that was held."""
        fed = self.loss.fingerprint if self.loss else None
        return self.fingerprint != (fed or self.last_fingerprint)


class ChangeTracker:
    """Keeps the catalog in step with a round's items, but for losses, which it sets aside."""

    def __init__(self, work: UnitOfWork) -> None:
        self._work, self._config = work, work.config
        self._known: dict[str, CatalogEntry | None] = {}
        self._losses: dict[str, Loss] = {}

    def expect(self, keys: Iterable[str]) -> None:
        """Look these keys up all at once."""
        tables = self._work.tables
        if self._config.round > 1 and (keys := [key for key in keys if key not in self._known]):
            self._known.update(dict.fromkeys(keys))
            self._known.update((entry.key, entry) for entry in tables.catalog.of_keys(keys))
            self._losses.update((loss.key, loss) for loss in tables.losses.of_keys(keys))

    def known(self, key: str) -> CatalogEntry | None:
        """The item that the job remembers under a key."""
        self.expect([key])
        entry = self._known.get(key)
        return entry if entry and entry.fingerprint else None

    def compare(self, entry: CatalogEntry, *, obeys_wish: bool = False) -> Comparison:
        """What an item lacks because it *obeys_wish* is no loss."""
        known = self.known(entry.key)
        if known and obeys_wish:
            known = known._replace(last_filled=known.last_filled and entry.filled)
            return Comparison(entry, known, self._losses.get(entry.key), Difference.CHANGE)
        difference = self._difference(known, entry) if known else Difference.CHANGE
        return Comparison(
            entry, self._known.get(entry.key), self._losses.get(entry.key), difference
        )

    def record(self, comparison: Comparison) -> None:
        entry, known, loss, difference = comparison
        work = self._work
        if known and difference is Difference.LOSS:
            self._set_aside(entry, known, loss)
            return
        if loss:
            work.mended.append(entry.key)
        if known and difference is Difference.NONE:
            self._update_place(known, entry)
        else:
            self._put(entry, known)
        last = comparison.last_fingerprint
        if last is None and known and known.last_filled is not None:
            last = known.fingerprint  # New rules have made it new only to the feeds.
        if last is None:
            work.counts.new += 1
        elif last == comparison.fingerprint:
            work.counts.unchanged += 1
        else:
            work.counts.changed += 1

    def remove_forbidden(self, urls: Collection[str]) -> None:
        """What a site's wishes remove goes at once, and is no loss."""
        work = self._work
        if self._config.round > 1 and urls:
            work.flush()
            work.tables.losses.remove_of_pages(urls)
            work.tables.copies.remove(urls)
            work.counts.vanished += work.tables.catalog.delete_pages(urls, self._next_version())
            self._known.clear()

    def _difference(self, known: CatalogEntry, entry: CatalogEntry) -> Difference:
        if known.fingerprint == entry.fingerprint:
            return Difference.NONE
        old, new = known.values(), entry.values()
        differing = set(previous_values(old, new))
        if watch := self._config.job.watch:
            counted = WISHES.union(watch)
            if known.directives != entry.directives:
                counted |= RESTRICTED_FIELDS
            differing &= counted
        if not differing:
            return Difference.NONE
        emptied = set(emptied_fields(old, new))
        if known.directives != entry.directives:
            emptied -= RESTRICTED_FIELDS
        return Difference.LOSS if emptied else Difference.CHANGE

    def _set_aside(self, entry: CatalogEntry, known: CatalogEntry, loss: Loss | None) -> None:
        if known.directives == entry.directives and not _wishes_differ(known, entry):
            known = self._update_place(known, entry)
        else:
            known = self._put(_with_lost_values(entry, known), known)
        assert known.filled is not None
        self._work.losses.append(
            Loss(
                key=entry.key,
                host=entry.host,
                round=self._config.round,
                since=loss.since if loss else None,
                cause=LossCause.EMPTIED.name,
                was_filled=known.filled,
                filled=entry.filled,
                fingerprint=entry.fingerprint,
                provenance=entry.provenance,
                item=entry.item,
            )
        )

    def _update_place(self, known: CatalogEntry, entry: CatalogEntry) -> CatalogEntry:
        """Where an item lies is no change, but deletions and the folder go by it."""
        placed = known._replace(
            url=entry.url, host=entry.host, position=entry.position, directives=entry.directives
        )
        if placed != known:
            self._work.catalog_entries[placed.key] = placed
        return placed

    def _put(self, entry: CatalogEntry, known: CatalogEntry | None) -> CatalogEntry:
        entry = entry._replace(version=self._next_version())
        if known:
            entry = known.succeeded_by(entry)
            if known.fingerprint and known.directives != entry.directives:
                entry = entry._replace(last_filled=known.last_filled and entry.filled)
        self._work.catalog_entries[entry.key] = entry
        return entry

    def _next_version(self) -> int:
        self._work.counts.serial += 1
        return version_of(self._config.round, self._work.counts.serial)


def _wishes_differ(known: CatalogEntry, entry: CatalogEntry) -> bool:
    return not WISHES.isdisjoint(previous_values(known.values(), entry.values()))


def _with_lost_values(entry: CatalogEntry, known: CatalogEntry) -> CatalogEntry:
    """The new item, which obeys the page's new wishes, with what else it has lost put back."""
    old, fields = known.own_fields(), entry.own_fields()
    lost: Fields = {name: old[name] for name in emptied_fields(old, fields)}
    fields |= {name: value for name, value in lost.items() if name not in RESTRICTED_FIELDS}
    filled = filled_of(joined(from_json(entry.provenance), fields))
    return entry._replace(fingerprint=fingerprint_of(fields), filled=filled, item=pack(fields))
