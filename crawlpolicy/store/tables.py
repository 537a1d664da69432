"""Reading and writing one job's rows, many at a time."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import asdict
from operator import attrgetter
from typing import Any

from crawlpolicy.store.catalog import Catalog
from crawlpolicy.store.copies import Copies
from crawlpolicy.store.database import Database
from crawlpolicy.store.details import Details
from crawlpolicy.store.items import MOST_REDIRECTS
from crawlpolicy.store.listings import Listings
from crawlpolicy.store.losses import Losses
from crawlpolicy.store.packing import to_json
from crawlpolicy.store.records import (
    QUEUE_COLUMNS,
    ROW_COLUMNS,
    Counts,
    Flag,
    Queue,
    Row,
    StoredPage,
)
from crawlpolicy.store.roster import Roster
from crawlpolicy.store.round_items import RoundItems
from crawlpolicy.store.suspects import Suspects

_ROW = ",".join(ROW_COLUMNS)
_QUEUE = ",".join(QUEUE_COLUMNS)
_PAGE = ",".join(StoredPage._fields)
_row_values = attrgetter(*ROW_COLUMNS)
_queue_values = attrgetter(*QUEUE_COLUMNS)


class Tables:
    """The queries on one job's tables."""

    def __init__(self, database: Database, job: int) -> None:
        self.database = database
        self.job = job
        self.items = RoundItems(database, job)
        self.suspects = Suspects(database, job)
        self.catalog = Catalog(database, job)
        self.losses = Losses(database, job)
        self.copies = Copies(database, job)
        self.listings = Listings(database, job)
        self.details = Details(database, job)

    def rows(self, where: str, *parameters: object, index: str | None = None) -> list[Row]:
        """Rows by a condition. SQLite, having no statistics, must be told of a partial index."""
        hint = f"INDEXED BY {index}" if index and not self.database.shared else ""
        rest = f"FROM urls {hint} WHERE job = ? AND {where}"
        return [Row(*each) for each in self.database.select(_ROW, rest, [self.job, *parameters])]

    def rows_of(self, urls: Collection[str]) -> list[Row]:
        return self.rows("url = ANY(?)", list(urls))

    def redirect_end(self, url: str) -> str:
        """Where a URL has led in this round."""
        for _ in range(MOST_REDIRECTS):
            if not (
                onward := [row.redirected_to for row in self.rows_of([url]) if row.redirected_to]
            ):
                break
            [url] = onward
        return url

    def rows_with_digest(self, digests: list[str]) -> list[Row]:
        return self.rows("digest = ANY(?)", digests, index="urls_digest")

    def rows_with_twin(self, twins: list[str]) -> list[Row]:
        return self.rows("twin = ANY(?)", twins, index="urls_twin")

    def unread_rows(self) -> Iterator[list[Row]]:
        """The URLs that had a role and were not read whole as pages, some at a time."""
        unread = f"flags & {Flag.FETCHED} = 0 AND flags & {Flag.ROLES} <> 0"
        cut = f"flags & {Flag.PARTIAL} <> 0 OR outcome IN ('LIMIT_REACHED', 'NEEDS_BROWSER')"
        return self.scan(f"({unread} OR {cut})")

    def rows_redirected_to_walls(self) -> list[Row]:
        return self.rows(f"""outcome = 'REDIRECTED' AND EXISTS (
            SELECT 1 FROM urls AS target
            WHERE target.job = urls.job AND target.url = urls.redirected_to
            AND target.flags & {Flag.STAND_IN | Flag.CHALLENGE} <> 0 LIMIT 1 OFFSET 0
        ) LIMIT 2000""")

    def challenged_rows(self) -> Iterator[list[Row]]:
        return self.scan(f"flags & {Flag.CHALLENGE} <> 0 AND lane IS NULL")

    def scan(self, where: str, *parameters: object, size: int = 2000) -> Iterator[list[Row]]:
        query = f"url > ? AND {where} ORDER BY url LIMIT {size}"
        last = ""
        while rows := self.rows(query, last, *parameters):
            yield rows
            last = rows[-1].url

    def stale_rows(self, below: int, count: int) -> list[Row]:
        return self.rows("stale < ? ORDER BY stale LIMIT ?", below, count, index="urls_stale")

    def waiting_rows(self, awaiting: list[str] | None = None) -> list[Row]:
        if awaiting is None:
            return self.rows("awaits IS NOT NULL", index="urls_held")
        return self.rows("awaits = ANY(?)", awaiting, index="urls_held")

    def rows_out_of_scope(self, prefix: str) -> list[Row]:
        where = "url >= ? AND url < ? AND outcome = 'OUT_OF_SCOPE'"
        return self.rows(where, prefix, prefix + "\x7f")

    def fetched_rows(self, prefix: str, count: int) -> list[Row]:
        where = f"url >= ? AND url < ? AND flags & {Flag.FETCHED} <> 0 LIMIT ?"
        return self.rows(where, prefix, prefix + "\x7f", count)

    def has_surplus(self) -> bool:
        return bool(self.rows(f"flags & {Flag.SURPLUS} <> 0 LIMIT 1"))

    def put_rows(self, rows: Iterable[Row]) -> None:
        self._put("urls", ROW_COLUMNS, 1, map(_row_values, rows))

    def lane_heads(self, wanted: Iterable[tuple[str, str, int]]) -> list[list[str]]:
        """The first URLs of some lanes, each given as its host, its name and how many."""
        rest = "FROM urls WHERE job = ? AND host = ? AND lane = ? ORDER BY rank LIMIT ?"
        return self.database.select_each("url", rest, [(self.job, *each) for each in wanted])

    def queues(self, where: str = "TRUE", *parameters: object) -> list[Queue]:
        rest = f"FROM queues WHERE job = ? AND {where}"
        found = self.database.select(_QUEUE, rest, [self.job, *parameters])
        return [Queue(*each) for each in found]

    def queues_of(self, hosts: Collection[str]) -> list[Queue]:
        return self.queues("host = ANY(?)", list(hosts))

    def halts(self) -> set[str]:
        """The outcomes for which URLs are left in the queue."""
        sql = "SELECT DISTINCT halt FROM queues WHERE job = ? AND queued > 0"
        return {halt for (halt,) in self.database.fetch(sql, [self.job])}

    def put_queues(self, queues: Iterable[Queue]) -> None:
        self._put("queues", QUEUE_COLUMNS, 1, map(_queue_values, queues))

    def has_open_queue(self) -> bool:
        sql = "SELECT 1 FROM queues WHERE job = ? AND queued > 0 AND halt IS NULL LIMIT 1"
        return bool(self.database.value(sql, [self.job]))

    def halt_all(self, outcome: str, reason: str) -> None:
        sql = "UPDATE queues SET halt = ?, halt_reason = ? WHERE job = ? AND halt IS NULL"
        self.database.execute(sql, [str(outcome), reason, self.job])

    def lanes(self, hosts: Collection[str]) -> list[Sequence[Any]]:
        """The `host`, `name`, `queued` and JSON `notes` of these hosts' lanes."""
        rest = "FROM lanes WHERE job = ? AND host = ANY(?) ORDER BY host, name"
        return self.database.select("host, name, queued, notes", rest, [self.job, list(hosts)])

    def put_lanes(self, lanes: Iterable[tuple[str, str, int, str]]) -> None:
        self._put("lanes", ("host", "name", "queued", "notes"), 2, lanes)

    def pages(self, urls: Collection[str]) -> dict[str, StoredPage]:
        if not urls:
            return {}
        sql = f"SELECT {_PAGE} FROM pages WHERE job = ? AND url = ANY(?)"
        found = self.database.fetch(sql, [self.job, list(urls)])
        return {each[0]: StoredPage(*each) for each in found}

    def pages_with_digest(self, digest: str) -> list[str]:
        """Some URLs whose bodies were last these bytes."""
        hint = "" if self.database.shared else "INDEXED BY pages_digest"
        rest = f"FROM pages {hint} WHERE job = ? AND digest = ? LIMIT 100"
        return [url for (url,) in self.database.select("url", rest, [self.job, digest])]

    def put_pages(self, pages: Iterable[StoredPage]) -> None:
        self._put("pages", StoredPage._fields, 1, pages)

    def delete_pages(self, urls: list[str]) -> None:
        self.database.execute("DELETE FROM pages WHERE job = ? AND url = ANY(?)", [self.job, urls])

    def remembered(self, prefix: str, count: int) -> list[str]:
        """URLs under a prefix that other jobs fetched, the latest job's first."""
        jobs = "SELECT id FROM jobs WHERE id <> ? ORDER BY active_at DESC LIMIT 50"
        rest = "FROM pages WHERE job = ? AND url >= ? AND url < ? ORDER BY url LIMIT ?"
        found: dict[str, None] = {}
        for (job,) in self.database.fetch(jobs, [self.job]):
            bounds = [job, prefix, prefix + "\x7f", count - len(found)]
            found.update((url, None) for (url,) in self.database.select("url", rest, bounds))
        return list(found)

    def openings(self, after: int) -> list[Sequence[str]]:
        """The redirects of seeds that widened the scope."""
        rest = "FROM openings WHERE job = ? AND number > ? ORDER BY number"
        return self.database.select("seed, target", rest, [self.job, after])

    def put_opening(self, number: int, seed: str, target: str) -> None:
        self._put("openings", ("number", "seed", "target"), 1, [(number, seed, target)])

    def put_progress(self, now: float, counts: Counts) -> None:
        sample = (now, counts.pages, counts.items, counts.pending)
        self._put("samples", ("at", "pages", "items", "queued"), 1, [sample])

    def roster(self) -> Roster:
        return Roster.read(self.database, self.job)

    def put_counts(self, counts: Counts, now: float) -> None:
        """Store totals that hold what every worker has added. The job must be locked."""
        sql = "UPDATE jobs SET counts = ?, active_at = ? WHERE id = ?"
        self.database.write(sql, [to_json(asdict(counts)), now, self.job])
        sql = "UPDATE workers SET added = NULL WHERE job = ? AND added IS NOT NULL"
        self.database.write(sql, [self.job])

    def put_added(self, worker: int, added: Counts, now: float) -> None:
        sql = "UPDATE workers SET added = ? WHERE id = ?"
        self.database.write(sql, [to_json([now, asdict(added)]), worker])

    def _put(
        self, table: str, columns: Sequence[str], keys: int, rows: Iterable[Sequence[object]]
    ) -> None:
        job = self.job
        self.database.put(table, ("job", *columns), keys + 1, ((job, *row) for row in rows))
