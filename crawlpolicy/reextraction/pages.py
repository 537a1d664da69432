"""Which of a job's kept pages give items, and what the job knows of each."""

from collections.abc import Iterator
from datetime import UTC, datetime
from itertools import chain, islice
from typing import NamedTuple

from crawlpolicy.job import Job
from crawlpolicy.policy.outcomes import Outcome
from crawlpolicy.reextraction.seen import Seen
from crawlpolicy.store.copies import KeptPage
from crawlpolicy.store.items import Fields, provenance
from crawlpolicy.store.packing import from_json
from crawlpolicy.store.reader import JobReader
from crawlpolicy.store.records import Flag, Row, Source, StoredPage

_AT_ONCE = 100


class FoundPage(NamedTuple):
    """A kept page, with how and when the crawl last came by it."""

    copy: KeptPage
    provenance: Fields
    fetched_at: str | None


class KeptPages:
    """Reads them for a *job* that may extract otherwise than the stored one."""

    def __init__(self, reader: JobReader, job: Job) -> None:
        self._reader, self._tables, self._job = reader, reader.tables, job

    def in_crawl_order(self, met: Seen) -> Iterator[FoundPage | None]:
        """None for a copy that gives no item of its own. *met* gets each URL that has a copy."""
        tables = self._tables
        given = (item.url for items in tables.items.in_order() for item in items)
        urls = chain(given, tables.copies.urls())
        while some := list(dict.fromkeys(islice(urls, _AT_ONCE))):
            kept = tables.copies.kept_among(some)
            some = [url for url in some if url in kept and met.add(url)]
            remembered = tables.catalog.pages_with_items(some)
            rows = {row.url: row for row in tables.rows_of(some) if _was_taken(row)}
            for url in some:
                copy = self._allowed(url) if url in rows or url in remembered else None
                yield copy and self._found(copy, rows.get(url))

    def behind(self, link: str) -> KeptPage | None:
        return self._allowed(self._tables.redirect_end(link))

    def stored(self, url: str) -> StoredPage | None:
        return self._tables.pages([url]).get(url)

    def _allowed(self, url: str) -> KeptPage | None:
        """Its `unavailable_after` may have passed since the crawl."""
        copy = self._tables.copies.get(url)
        return copy if copy and copy.facts.directives.judge(datetime.now(UTC)).ok else None

    def _found(self, copy: KeptPage, row: Row | None) -> FoundPage:
        if row:
            return FoundPage(copy, self._provenance(row), row.fetched_at)
        url, moment = copy.document.url, copy.document.fetched_at
        fetched_at = moment.isoformat(timespec="seconds") if moment else None
        origin = self._provenance(Row(url, "", "", "", Source.LINK, 0, fetched_at=fetched_at))
        # This round has not read it, so only its remembered item tells how it was reached.
        entry = self._tables.catalog.first_of(url)
        earlier = from_json(entry.provenance) if entry else {}
        for name in origin.keys() - {"url", "status", "fetched_at"}:
            origin[name] = earlier.get(name)
        return FoundPage(copy, origin, fetched_at)

    def _provenance(self, row: Row) -> Fields:
        return provenance(row, self._reader.row, self._job.extract, self._job.include)


def _was_taken(row: Row) -> bool:
    """A listing may be read and have no records."""
    is_read = row.flags & Flag.PROCESS and row.outcome in (Outcome.OK, Outcome.UNCHANGED)
    return row.has_item or bool(is_read and not row.flags & Flag.JOINED)
