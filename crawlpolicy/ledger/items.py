"""Whether an extracted page gives an item: canonicals, duplicates, `only_new` and limits."""

from collections.abc import Iterable
from operator import methodcaller
from typing import Any

from crawlpolicy.ledger.limits import item_limit
from crawlpolicy.ledger.messages import CommittedItem, ExtraItem
from crawlpolicy.ledger.unit_of_work import UnitOfWork
from crawlpolicy.policy.duplicates import nearly_same, plain_url, same_fields
from crawlpolicy.policy.outcomes import Outcome
from crawlpolicy.store.catalog import CatalogEntry, version_of
from crawlpolicy.store.items import MOST_REDIRECTS, NO_FIELDS, Fields, joined, provenance
from crawlpolicy.store.packing import decompress, from_json, to_json
from crawlpolicy.store.packing import digest as digest_of
from crawlpolicy.store.records import Flag, Row, StoredPage
from crawlpolicy.store.tables import Tables

_MOST_TWINS = 5
_MOST_UNPACKED = 8 * 2**20
_LATE = "matches the process rule"


class ItemGate:
    """Decides which items are given out, and numbers them."""

    def __init__(self, work: UnitOfWork) -> None:
        self.given: list[CommittedItem] = []
        #: The digests and twin keys that this batch's items are the first to have.
        self.keys: set[str] = set()
        self._config = work.config
        self._work = work
        self._in_pipeline: set[str] = set()
        self._first_with: dict[str, str | None] = {}
        self._twins: dict[str, list[str]] = {}
        self._past: dict[str, str | None] = {}
        self._catalog: dict[str, tuple[str | None, int]] = {}
        self._unpacked = 0

    @property
    def is_full(self) -> bool:
        """Whether this batch has unpacked enough items, so that the rest wait for the next."""
        return self._unpacked > _MOST_UNPACKED

    def expect(self, pages: Iterable[StoredPage]) -> None:
        """Look up, all at once, what these pages will be compared with."""
        pages = list(pages)
        self._in_pipeline = {page.url for page in pages}
        self._load_digests([page.digest for page in pages if page.digest])
        self._load_twins([twin_key(page.url) for page in pages])
        self.load_past(list(self._in_pipeline))

    def load_past(self, urls: list[str]) -> None:
        if urls and self._config.round > 1:
            self._past.update(dict.fromkeys(urls), **self._work.tables.past_fingerprints(urls))
            self._catalog.update(self._work.tables.catalog.summaries(urls))

    def offer(self, row: Row, canonical: str | None, reason: str) -> None:
        """Give a fetched page's item, unless its canonical URL has given it or yet may."""
        job = self._config.job
        compared = canonical and job.use_canonical and job.extract != "url"
        original = self._follow(canonical) if canonical and compared else None
        if original is None or original is row:
            self.give(row, reason)
        elif original.fingerprint and nearly_same(self._fields(row), self._fields(original)):
            self._duplicate(row, original.url, "its canonical URL gave nearly the same item")
        elif circle := self._circle(row, original):
            self.give(row, reason)
            for member in circle:
                self.give(member, _LATE)
        elif original.awaits or (original.lane is not None and original.flags & Flag.PROCESS):
            self._work.hold(row, original)
        else:
            self.give(row, reason)

    def review_held(self) -> None:
        """Decide on the items that waited for what has now been settled."""
        work = self._work
        while work.settled and work.counts.held:
            urls, work.settled = work.settled, []
            for row in work.find(methodcaller("held_rows", urls)):
                if self.is_full:
                    row.stale, work.counts.urgent = row.hop, True
                    work.touch(row)
                else:
                    self.reconsider(row)

    def reconsider(self, row: Row) -> None:
        if row.awaits:
            self.offer(row, row.awaits, _LATE)

    def release_held(self) -> bool:
        """Release the held items, except those that await a stopped host. False if more remain."""
        work = self._work
        for row in work.find(Tables.held_rows):
            if self.is_full:
                return False
            original, queue = work.get(row.awaits or ""), work.queues.get(row.host)
            stopped = queue and queue.halt == Outcome.HOST_STOPPED
            if (
                original
                and original.lane is not None
                and not (stopped and original.host == row.host)
            ):
                self.give(row, _LATE)
        self.review_held()
        return not work.counts.urgent

    def give_url(self, row: Row, reason: str) -> None:
        if row.fingerprint is None:
            self.give(row, reason)

    def give(self, row: Row, reason: str) -> None:
        work, job = self._work, self._config.job
        self._work.release(row)
        page = None if self._config.items_on_sight else work.page(row.url)
        digest = page.digest if page and job.extract != "url" else None
        fingerprint = page.fingerprint if page else NO_FIELDS
        if digest and (first := self._first(digest)):
            self._duplicate(row, first, "its bytes are those of a page that gave an item")
            return
        twin = twin_key(row.url) if digest else None
        if twin and (first := self._equal_twin(row, twin)):
            self._duplicate(
                row, first, "the same page, but for www., the scheme or tracking, gave it"
            )
            return
        if row.url not in self._past:
            self.load_past([row.url])
        before = self._past.get(row.url)
        quiet = job.only_new and before == fingerprint
        queue = work.queues.edit(row.host)
        if not quiet and (limit := item_limit(job, work.counts, queue)):
            row.flags |= Flag.SURPLUS
            self._describe(row, Outcome.LIMIT_REACHED, limit)
            return

        row.flags &= ~Flag.SURPLUS
        row.digest, row.fingerprint, row.twin = digest, fingerprint, twin
        if digest and twin:
            self.keys |= {digest, twin}
            self._first_with[digest] = row.url
            self._twins[twin].append(row.url)
        fields = provenance(row, work.get, job.extract)
        self._remember(row, fields, page)
        counts = work.counts
        counts.new += before is None
        counts.unchanged += before == fingerprint
        counts.changed += before not in (None, fingerprint)
        if quiet:
            self._describe(row, Outcome.UNCHANGED, "its item is as it was in the last round")
            return
        row.serial, row.worker = self._count(row), self._config.worker
        self._describe(row, Outcome.OK, reason)
        if page and row.url not in self._in_pipeline:
            fields = joined(fields, self._fields(row))
        self.given.append(CommittedItem(counts.serial, row.url, fields))

    def give_extra(self, row: Row, extra: ExtraItem) -> None:
        """A page that is fetched again does not give the same extra items twice."""
        work = self._work
        if work.tables.has_extra(row.url, extra.position):
            return
        if item_limit(self._config.job, work.counts, work.queues.edit(row.host)):
            row.flags |= Flag.CUT_SHORT
        else:
            serial = self._count(row)
            work.tables.put_extra(row.url, extra.position, serial, self._config.worker, extra.item)
            self.given.append(CommittedItem(serial, row.url, {}, extra.position))
        work.touch(row)

    def _remember(self, row: Row, origin: Fields, page: StoredPage | None) -> None:
        """Put an item into the catalog, unless it is there as it is."""
        noarchive, work = int(bool(row.flags & Flag.NOARCHIVE)), self._work
        if self._catalog.get(row.url) != (row.fingerprint, noarchive):
            work.counts.serial += 1
            version, item = (
                version_of(self._config.round, work.counts.serial),
                page.item if page else None,
            )
            entry = CatalogEntry(
                row.url, row.fingerprint, version, noarchive, to_json(origin), item
            )
            work.catalog_entries[row.url] = entry

    def _count(self, row: Row) -> int:
        """Count one more item of this row, and return its serial number."""
        counts = self._work.counts
        row.flags |= Flag.PROCESSED
        self._work.queues.edit(row.host).items += 1
        counts.items += 1
        counts.serial += 1
        return counts.serial

    def _describe(self, row: Row, outcome: Outcome, reason: str) -> None:
        # A URL item is given on sight, whatever becomes of a fetch that is made for links.
        if row.lane is None and (row.flags & Flag.FETCHED or not row.flags & Flag.VISITED):
            self._work.describe(row, outcome, reason)
        self._work.touch(row)

    def _duplicate(self, row: Row, original: str, reason: str) -> None:
        self._work.release(row)
        row.flags &= ~Flag.SURPLUS
        row.duplicate_of = original
        self._work.describe(row, Outcome.DUPLICATE, reason)

    def _follow(self, url: str) -> Row | None:
        """The row that stands for a URL, past its redirects and duplicates."""
        for _ in range(MOST_REDIRECTS):
            row = self._work.get(url)
            if row is None or not (onward := row.redirected_to or row.duplicate_of):
                return row
            url = onward
        return None

    def _circle(self, row: Row, original: Row | None) -> list[Row]:
        """The held rows through which the canonical URLs lead back to this row, if they do."""
        members: list[Row] = []
        while original is not None and original.awaits and original not in members:
            members.append(original)
            if (original := self._follow(original.awaits)) is row:
                return members
        return []

    def _fields(self, row: Row) -> dict[str, Any]:
        page = self._work.page(row.url)
        text = decompress(page.item) if page and page.item else b"{}"
        self._unpacked += len(text)
        return dict(from_json(text))

    def _equal_twin(self, row: Row, twin: str) -> str | None:
        if twin not in self._twins:
            self._load_twins([twin])
        for other in filter(None, map(self._work.get, self._twins[twin][:_MOST_TWINS])):
            if same_fields(self._fields(row), self._fields(other)):
                return other.url
        return None

    def _load_twins(self, twins: list[str]) -> None:
        if twins:
            self._twins.update((twin, []) for twin in twins)
            for row in self._work.tables.rows_with_twin(twins):
                self._twins[str(row.twin)].append(row.url)

    def _first(self, digest: str) -> str | None:
        if digest not in self._first_with:
            self._load_digests([digest])
        return self._first_with[digest]

    def _load_digests(self, digests: list[str]) -> None:
        if digests:
            self._first_with.update(dict.fromkeys(digests))
            for row in self._work.tables.rows_with_digest(digests):
                self._first_with[str(row.digest)] = row.url


def twin_key(url: str) -> str:
    return digest_of(plain_url(url).encode())[:16]
