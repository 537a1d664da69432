"""Bringing an older state up to today's format. It takes one transaction, so a kill is harmless."""

from crawlpolicy.store import schema
from crawlpolicy.store.database import Database
from crawlpolicy.store.items import fingerprint_of
from crawlpolicy.store.packing import unpack
from crawlpolicy.store.records import JobRecord
from crawlpolicy.store.tables import Tables


def upgrade(database: Database, version: int) -> None:
    schema.create(database, after=version)
    if version < 2:
        for record in JobRecord.find(database):
            _renew_fingerprints(Tables(database, record.id))


def _renew_fingerprints(tables: Tables) -> None:
    """Those of format 1 depend on the order of an item's fields."""
    for page in tables.all_pages():
        if page.fingerprint and page.item:
            values = [fingerprint_of(unpack(page.item)), tables.job, page.url, page.fingerprint]
            for table in ("pages", "urls", "past"):
                where = "job = ? AND url = ? AND fingerprint = ?"
                tables.database.execute(f"UPDATE {table} SET fingerprint = ? WHERE {where}", values)
