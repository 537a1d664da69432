"""PostgreSQL must use the indexes whatever its statistics say, and they are often out of date."""

from contextlib import closing

from benchmarks.database import KNOWN_LINKS, Crawl
from crawlpolicy.store import history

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

        job = new.worker.beginning.record.id
        remember = "INSERT INTO past SELECT job, url, 'x', NULL, parent FROM urls WHERE job = ?"
        database.execute(remember, [job])
        before = new.totals().rows
        history.spare_unknown(database, job)
        assert history.count_vanished(database, job) == 0
        assert new.totals().rows - before < 12 * URLS
