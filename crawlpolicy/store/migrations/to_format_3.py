"""Format 3 gave items keys of their own, and added what stand-ins and held losses need."""

from typing import Any
from uuid import uuid4

from crawlpolicy.document.urls import host_of, without_session
from crawlpolicy.policy.stand_ins import PageText
from crawlpolicy.store import schema
from crawlpolicy.store.catalog import Catalog, CatalogEntry
from crawlpolicy.store.database import Database
from crawlpolicy.store.items import Fields, ItemKind, PageItem, filled_of, joined, spider_key
from crawlpolicy.store.migrations.old_rows import by_url, of_urls
from crawlpolicy.store.packing import from_json, pack, to_json, unpack
from crawlpolicy.store.records import Flag
from crawlpolicy.store.round_items import ItemState, RoundItem, RoundItems

_KEPT_TABLES = (
    *("jobs", "urls", "queues", "lanes", "openings", "samples", "robots"),
    *("pages", "past", "workers", "hosts"),
)
# Columns that are no longer used stay, since not every SQLite can drop one.
_BEFORE = """
ALTER TABLE catalog RENAME TO old_catalog;
ALTER TABLE jobs ADD COLUMN outbox {blob};
ALTER TABLE urls ADD COLUMN input TEXT;
CREATE INDEX pages_digest ON pages (job, digest) WHERE digest IS NOT NULL
"""
# HAS_ITEM takes the bit of a flag that is gone, and UNJUDGED had that of NOINDEX.
_AFTER = f"""
UPDATE urls SET flags = flags - {Flag.HAS_ITEM} WHERE flags & {Flag.HAS_ITEM} <> 0;
UPDATE urls SET flags = flags + {Flag.HAS_ITEM} WHERE fingerprint IS NOT NULL;
UPDATE urls SET flags = flags - {Flag.NOINDEX} + {Flag.UNJUDGED}
WHERE flags & {Flag.NOINDEX | Flag.FETCHED} = {Flag.NOINDEX};
DROP TABLE old_catalog;
DROP TABLE extras
"""
_RENAMED_COUNTS = {"held": "waiting", "walled": "saw_stand_in"}
#: In a `CachedPage`: where `is_sitemap` is, and the defaults from there up to `text`.
_IS_SITEMAP, _DEFAULTS = 9, (False, None, None, False, "", False, None, (), ())


def upgrade(database: Database) -> None:
    schema.run_script(database, _BEFORE)
    schema.create(database, but=_KEPT_TABLES)
    for job, options, counts in database.fetch("SELECT id, options, counts FROM jobs"):
        _key_catalog(database, job)
        _gather_items(database, job)
        _gather_spider_items(database, job)
        _rewrite_pages(database, job)
        options = to_json(from_json(options) | {"token": uuid4().hex})
        sql = "UPDATE jobs SET options = ?, counts = ? WHERE id = ?"
        database.execute(sql, [options, to_json(_renamed(from_json(counts))), job])
    for worker, added in database.fetch("SELECT id, added FROM workers WHERE added IS NOT NULL"):
        at, counts = from_json(added)
        sql = "UPDATE workers SET added = ? WHERE id = ?"
        database.execute(sql, [to_json([at, _renamed(counts)]), worker])
    schema.run_script(database, _AFTER)


def _renamed(counts: dict[str, Any]) -> dict[str, Any]:
    return {_RENAMED_COUNTS.get(name, name): value for name, value in counts.items()}


def _key_catalog(database: Database, job: int) -> None:
    catalog = Catalog(database, job)
    columns = "fingerprint, version, noarchive, provenance, item, logged"
    for rows in by_url(database, columns, "old_catalog", job):
        last = of_urls(database, "fingerprint", "past", job, [row[0] for row in rows])
        entries: dict[str, CatalogEntry] = {}
        for url, fingerprint, version, noarchive, origin, item, logged in rows:
            fields = joined(from_json(origin), unpack(item) if item else {})
            filled = filled_of(fields) if fingerprint else None
            directives = fields.get("directives") or ({"noarchive": True} if noarchive else {})
            key = _key_of(url, entries, database, job) if fingerprint else url
            [last_fingerprint] = last.get(url, [None])
            # One more copy of a page is to be deleted, and that is no loss.
            last_filled = filled if last_fingerprint and key == without_session(url) else None
            host = host_of(url).rstrip(".")
            entries[key] = CatalogEntry(
                *(
                    key,
                    key,
                    host,
                    0,
                    version,
                    fingerprint,
                    filled,
                    to_json(directives),
                    origin,
                    item,
                ),
                *(last_fingerprint, last_filled, logged),
            )
        catalog.put(entries.values())


def _key_of(url: str, batch: dict[str, CatalogEntry], database: Database, job: int) -> str:
    """The first of the URLs that differ only in a session id stands for their page."""
    page = without_session(url)
    if page == url or page in batch or Catalog(database, job).of_keys([page]):
        return url
    return url if of_urls(database, "version", "old_catalog", job, [page]) else page


def _gather_items(database: Database, job: int) -> None:
    for rows in by_url(database, "serial, worker, flags", "urls", job, "fingerprint IS NOT NULL"):
        fetched = [url for url, _, _, flags in rows if flags & Flag.FETCHED]
        pages = of_urls(database, "item", "pages", job, fetched)
        origins = of_urls(database, "provenance", "old_catalog", job, [row[0] for row in rows])
        items = []
        for url, serial, worker, _ in rows:
            [packed], [origin] = pages.get(url, [None]), origins.get(url, ["{}"])
            filled = filled_of(joined(from_json(origin), unpack(packed) if packed else {}))
            state = ItemState.QUIET if serial is None else ItemState.GIVEN
            items.append(
                RoundItem(url, ItemKind.PAGE, url, state, serial or 0, worker or 0, filled, packed)
            )
        RoundItems(database, job).put(items)


def _gather_spider_items(database: Database, job: int) -> None:
    where = "job = ? AND (url, position) > (?, ?) ORDER BY url, position LIMIT 100"
    sql = f"SELECT url, position, serial, worker, item FROM extras WHERE {where}"
    kind, given, last = ItemKind.SPIDER, ItemState.GIVEN, ["", 0]
    while rows := database.fetch(sql, [job, *last]):
        last = list(rows[-1][:2])
        RoundItems(database, job).put(
            RoundItem(
                spider_key(url, place + 1),
                kind,
                url,
                given,
                serial,
                worker,
                filled_of(unpack(item)),
                item,
            )
            for url, place, serial, worker, item in rows
        )


def _rewrite_pages(database: Database, job: int) -> None:
    """A page had one item, and nothing of its text but what that item holds."""
    with_item = "fingerprint IS NOT NULL AND item IS NOT NULL"
    for rows in by_url(database, "fingerprint, memory, item", "pages", job, with_item):
        pages = []
        for url, fingerprint, memory, item in rows:
            fields, cached = unpack(item), unpack(memory)
            cached += [*_DEFAULTS[len(cached) - _IS_SITEMAP :], _text_of(fields, fingerprint)]
            directives = to_json(fields.get("directives") or {})
            items = [PageItem(url, ItemKind.PAGE, fingerprint, fields, directives)]
            pages.append((job, url, pack(cached), pack(items)))
        database.put("pages", ("job", "url", "memory", "item"), 2, pages)


def _text_of(fields: Fields, fingerprint: str) -> PageText | None:
    text, title = fields.get("text"), fields.get("title")
    if not (text and isinstance(text, str) and "type" in fields):
        return None
    return PageText.of_extracted(str(title or ""), " ".join(text.split()), fingerprint)
