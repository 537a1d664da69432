"""Both engines must use the indexes, with statistics that are out of date or absent."""

import time
from contextlib import closing

from benchmarks.database import KNOWN_LINKS, Crawl
from crawlpolicy.store import history
from crawlpolicy.store.catalog import Catalog
from tests.store.workers import HOME, Worker, fetched

URLS = 5000


def test_a_page_costs_a_few_rows_however_many_there_are(postgresql):
    with closing(Crawl(postgresql, 10)) as old:
        database = old.database
        database.execute("ALTER TABLE urls SET (autovacuum_enabled = off)")
        old.fill(URLS)
        assert old.measure(20, 5)["rows read"] < 3 * KNOWN_LINKS
        database.execute("ANALYZE")
        old.worker.leave()

    with closing(Crawl(postgresql, 10, "new")) as new:
        database = new.database
        new.fill(URLS)
        assert new.measure(20, 5)["rows read"] < 3 * KNOWN_LINKS

        job = new.worker.start.record.id
        remember = "INSERT INTO past SELECT job, url, NULL, parent FROM urls WHERE job = ?"
        database.execute(remember, [job])
        before = new.totals().rows
        history.spare_unknown(database, job)
        assert list(Catalog(database, job).unconfirmed()) == []
        assert new.totals().rows - before < 12 * URLS


def test_sqlite_does_no_more_for_a_late_page_than_for_an_early_one(tmp_path):
    def steps_for_a_batch():
        steps = []
        worker.database._connection.set_progress_handler(lambda: steps.append(1), 10)
        finish(10)
        worker.database._connection.set_progress_handler(None, 0)
        return len(steps)

    def finish(pages):
        tasks = worker.take(pages)
        assert len(tasks) == pages
        worker.commit(*(event for task in tasks for event in fetched(task)))

    with closing(Worker(str(tmp_path), time.monotonic())) as worker:
        worker.commit(*fetched(*worker.take(), *(f"{HOME}{n}" for n in range(URLS))))
        early = steps_for_a_batch()
        finish(URLS - 100)
        assert steps_for_a_batch() < 1.5 * early
