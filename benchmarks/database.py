"""What one page costs PostgreSQL, as the job grows. Ten million URLs take 8 GB of disk.

python -m benchmarks.database [--urls 1000000 10000000] [--pages 1000] [--batch 50]
"""

import argparse
import os
import random
import sys
import time
from contextlib import closing
from itertools import cycle, islice, product
from math import inf
from pathlib import Path
from typing import NamedTuple

from crawlpolicy.ledger.messages import RefillRequest
from tests.harness import prose
from tests.harness.postgresql import Cluster
from tests.store.workers import Worker, fetched

KNOWN_LINKS, NEW_LINKS = 45, 5

# Each host has one queued row, whose place in the queue is copied. Every other URL is done.
_FILL = """
INSERT INTO urls (
    job, url, host, outcome, reason, source, hop, parent, seed, flags, lane, rank, attempts,
    returns, digest
)
SELECT job, url, host, CASE WHEN done THEN 'OK' ELSE outcome END, reason, source, hop, parent,
    seed, flags | CASE WHEN done THEN 12032 ELSE 0 END, CASE WHEN NOT done THEN lane END, rank + n,
    done::int, 0, CASE WHEN done THEN md5(url) END
FROM (
    SELECT job, host, outcome, reason, source, hop, parent, seed, flags, lane, rank, n,
        seed || 'catalogue/product/' || lpad(n::text, 8, '0') AS url, n % 2 = 0 AS done
    FROM urls, generate_series(?, ?) AS n WHERE job = ? AND url = ?
) AS made
"""
_DIGESTS = "SELECT indexname, indexdef FROM pg_indexes WHERE indexname = 'urls_digest'"
_TOTALS = """
SELECT pg_current_wal_insert_lsn() - '0/0',
    (SELECT sum(seq_tup_read) FROM pg_stat_user_tables)
    + (SELECT sum(idx_tup_read) FROM pg_stat_user_indexes)
"""


class Totals(NamedTuple):
    """The database's work so far: seconds of processor time, bytes of log, and rows read."""

    seconds: float
    log: float
    rows: float


class Crawl:
    """A worker on made-up sites, which takes one page from each of a batch's hosts."""

    def __init__(self, state: str, hosts: int, name: str = "shop") -> None:
        self.hosts = [f"shop{n:04}.example" for n in range(hosts)]
        seeds = " ".join(f"https://{host}/" for host in self.hosts)
        self.worker = Worker(state, time.monotonic(), seeds=seeds, job_name=name, lease=3600)
        self.database = self.worker.database
        self._assigner = self.worker.writer.assigner
        self._chance = random.Random(0)
        self._per_host = 0
        self.worker.commit()
        homes = self._take([], self.hosts)
        self._take([e for home in homes for e in fetched(home, f"{home.url}first")], [])

    def fill(self, urls: int) -> None:
        database, job = self.database, self.worker.start.record.id
        first, self._per_host = self._per_host, urls // len(self.hosts)
        # Building an index afresh is far quicker than adding to it.
        name, index = database.fetch(_DIGESTS)[0]
        database.execute(f"DROP INDEX {name}")
        for host in self.hosts:
            database.execute(_FILL, [first, self._per_host - 1, job, f"https://{host}/first"])
        database.execute(index)
        queued = (self._per_host - first) // 2
        more = "SET queued = queued + ?"
        database.execute(
            f"UPDATE queues {more}, version = version + 1 WHERE job = ?", [queued, job]
        )
        database.execute(f"UPDATE lanes {more} WHERE job = ? AND queued > 0", [queued, job])

    def measure(self, pages: int, batch: int) -> dict[str, float]:
        """The costs of one page."""
        # Reviews come by the clock, so a slow machine would add more of them to each page.
        self._assigner.review_at = inf
        hosts = cycle(self.hosts)
        tasks = self._take([], list(islice(hosts, batch)))
        before, locked, done = self.totals(), 0.0, 0
        while done < pages:
            assert len(tasks) == batch
            done += batch
            events = [event for task in tasks for event in self._fetched(task)]
            locked -= time.thread_time()
            tasks = self._take(events, list(islice(hosts, batch)))
            locked += time.thread_time()
        cpu, log, rows = ((b - a) / done for a, b in zip(before, self.totals(), strict=True))
        return {
            "database ms": 1000 * cpu,
            "worker ms": 1000 * locked / done,
            "log kB": log / 1000,
            "rows read": rows,
        }

    def measure_review(self, times: int = 20) -> float:
        """The milliseconds, of database and worker together, that it takes to share out hosts."""
        before = self.totals().seconds + time.thread_time()
        for _ in range(times):
            self._assigner.review_at = 0
            self.worker.commit()
        return 1000 * (self.totals().seconds + time.thread_time() - before) / times

    def close(self) -> None:
        self.worker.close()

    def _take(self, events, hosts):
        result = self.worker.commit(
            *events, refills=[RefillRequest(host, 1, 1, []) for host in hosts]
        )
        return [task for tasks in result.tasks.values() for task in tasks]

    def _fetched(self, task):
        chance, folder = self._chance, f"https://{task.host}/catalogue/product/"
        links = [f"{folder}{n:08}" for n in chance.sample(range(self._per_host), KNOWN_LINKS)]
        links += [f"{url}-{chance.getrandbits(32)}" for url in links[:NEW_LINKS]]
        return fetched(task, *links, text=prose(task.url, 100))

    def totals(self) -> Totals:
        backend = self.database.value("SELECT pg_backend_pid(), pg_stat_force_next_flush()")
        nanoseconds = Path(f"/proc/{backend}/schedstat").read_text().split()[0]
        log, rows = self.database.fetch(_TOTALS)[0]
        return Totals(int(nanoseconds) / 1e9, float(log), float(rows))


def set_file_cache(database, *, is_warm: bool) -> None:
    """Put the database's files into the system's memory, or out of it. Its own buffers stay."""
    for path in Path(database.value("SHOW data_directory")).glob("base/*/*"):
        with path.open("rb") as file:
            os.fsync(file)
            if not is_warm:
                os.posix_fadvise(file.fileno(), 0, 0, os.POSIX_FADV_DONTNEED)
            while is_warm and file.read(2**24):
                pass


def main() -> int:
    parser = argparse.ArgumentParser(description="Measure the database's work for a page.")
    parser.add_argument("--urls", type=int, nargs="+", default=[1_000_000, 10_000_000])
    parser.add_argument("--hosts", type=int, default=1000)
    parser.add_argument("--pages", type=int, default=1000)
    parser.add_argument("--batch", type=int, nargs="+", default=[50])
    options = parser.parse_args()

    with (
        Cluster(shared_buffers="1GB", max_wal_size="2GB", autovacuum="off") as cluster,
        closing(Crawl(cluster.create_database(), options.hosts)) as crawl,
    ):
        for urls in sorted(options.urls):
            crawl.fill(urls)
            crawl.database.execute("ANALYZE")
            crawl.database.execute("CHECKPOINT")
            size = crawl.database.value("SELECT pg_total_relation_size('urls')")
            print(f"{urls:,} URLs, {size / urls:.0f} bytes each. For each page:")
            for is_warm, batch in product([False, True], options.batch):
                set_file_cache(crawl.database, is_warm=is_warm)
                costs = crawl.measure(options.pages, batch)
                figures = ", ".join(f"{value:.2f} {name}" for name, value in costs.items())
                place = "in memory" if is_warm else "on disk"
                print(f"  files {place}, in batches of {batch}: {figures}", flush=True)
            print(
                f"A review of {options.hosts:,} hosts: {crawl.measure_review():.0f} ms", flush=True
            )
    return 0


if __name__ == "__main__":
    sys.exit(main())
