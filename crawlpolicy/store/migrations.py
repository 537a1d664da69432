"""Bringing an older state up to today's format. It takes one transaction, so a kill is harmless."""

from crawlpolicy.store import schema
from crawlpolicy.store.catalog import CatalogEntry, version_of
from crawlpolicy.store.database import Database
from crawlpolicy.store.items import NO_FIELDS, fingerprint_of, provenance
from crawlpolicy.store.packing import to_json, unpack
from crawlpolicy.store.records import JobRecord, Row, Source
from crawlpolicy.store.tables import Tables

# The URLs that have an item: from this round, or from an earlier one and not known to be gone.
_WITH_ITEMS = """
SELECT url, parent FROM (
    SELECT url, parent FROM urls WHERE job = ? AND url > ? AND fingerprint IS NOT NULL
    ORDER BY url LIMIT 100
) AS given UNION ALL SELECT url, parent FROM (
    SELECT url, parent FROM past WHERE job = ? AND url > ? AND fingerprint IS NOT NULL {}
    ORDER BY url LIMIT 100
) AS kept ORDER BY url LIMIT 100
"""


def upgrade(database: Database, version: int) -> None:
    schema.create(database, after=version)
    if version < 2:
        for record in JobRecord.find(database):
            tables = Tables(database, record.id)
            _renew_fingerprints(tables)
            _fill_catalog(tables, record)


def _renew_fingerprints(tables: Tables) -> None:
    """Those of format 1 depend on the order of an item's fields."""
    for page in tables.all_pages():
        if page.fingerprint and page.item:
            values = [fingerprint_of(unpack(page.item)), tables.job, page.url, page.fingerprint]
            for table in ("pages", "urls", "past"):
                where = "job = ? AND url = ? AND fingerprint = ?"
                tables.database.execute(f"UPDATE {table} SET fingerprint = ? WHERE {where}", values)


def _fill_catalog(tables: Tables, record: JobRecord) -> None:
    def lookup(url: str) -> Row | None:
        return next(iter(tables.rows_of([url])), None)

    extract, last = record.options.get("extract", ""), ""
    # A finished round has counted the others as vanished.
    sql = _WITH_ITEMS.format("AND spared IS NOT NULL" if record.state == "finished" else "")
    while parents := {row[0]: row[1] for row in tables.database.fetch(sql, [tables.job, last] * 2)}:
        last = list(parents)[-1]
        pages, entries = tables.pages(parents), []
        for url, parent in parents.items():
            row = lookup(url)
            if row is None or row.fingerprint is None:
                row = Row(url, "", "", "", Source.LINK, row.hop if row else 0, parent)
            page = None if extract == "url" else pages.get(url)
            if page and page.item and page.fingerprint:
                fingerprint, item = page.fingerprint, page.item
            elif extract == "url":
                fingerprint, item = NO_FIELDS, None
            else:
                continue
            noarchive = item is not None and "noarchive" in str(unpack(item).get("directives"))
            origin, version = to_json(provenance(row, lookup, extract)), version_of(record.round, 0)
            entries.append(CatalogEntry(url, fingerprint, version, int(noarchive), origin, item))
        tables.catalog.put(entries)
