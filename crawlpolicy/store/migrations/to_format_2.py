"""Format 2 added the catalog, a spider's own items and requests, and twin URLs."""

from crawlpolicy.store.catalog import version_of
from crawlpolicy.store.database import Database
from crawlpolicy.store.items import NO_FIELDS, fingerprint_of, provenance
from crawlpolicy.store.migrations.old_rows import by_url, of_urls
from crawlpolicy.store.packing import from_json, to_json, unpack
from crawlpolicy.store.records import Row, Source
from crawlpolicy.store.schema import run_script

_TABLES = """
ALTER TABLE urls ADD COLUMN request TEXT;
CREATE TABLE extras (
    job BIGINT, url {key}, position BIGINT, serial BIGINT NOT NULL, worker BIGINT,
    item {blob} NOT NULL, PRIMARY KEY (job, url, position)
);
ALTER TABLE urls ADD COLUMN twin TEXT;
CREATE INDEX urls_twin ON urls (job, twin) WHERE twin IS NOT NULL;
ALTER TABLE past ADD COLUMN target TEXT;
CREATE TABLE catalog (
    job BIGINT, url {key}, fingerprint TEXT, version BIGINT NOT NULL, noarchive BIGINT NOT NULL,
    provenance TEXT NOT NULL, item {blob}, logged BIGINT, PRIMARY KEY (job, url)
);
ALTER TABLE workers ADD COLUMN added TEXT
"""
_CATALOG = ("job", "url", "fingerprint", "version", "noarchive", "provenance", "item")
_ROW = "source, hop, parent, seed, status, fetched_at"


def upgrade(database: Database) -> None:
    run_script(database, _TABLES)
    for job, options, round_, state in database.fetch("SELECT id, options, round, state FROM jobs"):
        _renew_fingerprints(database, job)
        extract = from_json(options).get("extract", "")
        # A finished round has counted the others as vanished.
        spared = " AND spared IS NOT NULL" if state == "finished" else ""
        for table, more in ("past", spared), ("urls", ""):
            for found in by_url(database, "parent", table, job, f"fingerprint IS NOT NULL{more}"):
                parents = {row[0]: row[1] for row in found}
                _fill_catalog(database, job, parents, extract, round_, is_given=table == "urls")


def _renew_fingerprints(database: Database, job: int) -> None:
    """Those of format 1 depend on the order of an item's fields."""
    with_item = "fingerprint IS NOT NULL AND item IS NOT NULL"
    for pages in by_url(database, "fingerprint, item", "pages", job, with_item):
        for url, fingerprint, item in pages:
            values = [fingerprint_of(unpack(item)), job, url, fingerprint]
            for table in ("pages", "urls", "past"):
                where = "job = ? AND url = ? AND fingerprint = ?"
                database.execute(f"UPDATE {table} SET fingerprint = ? WHERE {where}", values)


def _fill_catalog(
    database: Database,
    job: int,
    parents: dict[str, str | None],
    extract: str,
    round_: int,
    *,
    is_given: bool,
) -> None:
    def lookup(url: str) -> Row | None:
        for source, hop, parent, seed, status, at in of_urls(
            database, _ROW, "urls", job, [url]
        ).values():
            return Row(url, "", "", "", source, hop, parent, seed, status=status, fetched_at=at)
        return None

    pages, entries = of_urls(database, "fingerprint, item", "pages", job, list(parents)), []
    for url, parent in parents.items():
        row = lookup(url)
        if row is None or not is_given:
            row = Row(url, "", "", "", Source.LINK, row.hop if row else 0, parent)
        fingerprint, item = (NO_FIELDS, None) if extract == "url" else pages.get(url, (None, None))
        if fingerprint:
            noarchive = item is not None and "noarchive" in str(unpack(item).get("directives"))
            origin, version = to_json(provenance(row, lookup, extract)), version_of(round_, 0)
            entries.append((job, url, fingerprint, version, int(noarchive), origin, item))
    database.put("catalog", _CATALOG, 2, entries)
