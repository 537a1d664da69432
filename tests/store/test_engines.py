"""What both engines must do alike."""

import random
import string
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest

from crawlpolicy.cluster.messages import HostReport
from crawlpolicy.ledger.messages import TaskDone
from crawlpolicy.policy.outcomes import Outcome, Verdict
from crawlpolicy.store import schema
from crawlpolicy.store.database import StoreError, StoreMissing
from crawlpolicy.store.jobs import delete_job, stored_size
from crawlpolicy.store.location import connect
from crawlpolicy.store.reader import JobReader
from tests.store.workers import HOME, HOST, fetched

SITE = {HOME: [f"{HOME}a", f"{HOME}B", f"{HOME}%41?x=1"]}
URLS = sorted([HOME, *SITE[HOME]])


def site(url):
    return SITE.get(url, ())


def count(database, table):
    return database.value(f"SELECT count(*) FROM {table}")


def test_looking_at_an_empty_state_creates_nothing(state):
    for _ in range(2):
        with pytest.raises(StoreMissing):
            connect(state, create=False)


def test_many_may_create_the_state_at_once(state):
    def count_jobs(_):
        with closing(connect(state, create=True)) as database:
            return count(database, "jobs")

    with ThreadPoolExecutor(6) as pool:
        assert list(pool.map(count_jobs, range(6))) == [0] * 6


def test_a_newer_format_is_refused(state, database):
    newer = "UPDATE format SET version = 99" if database.shared else "PRAGMA user_version = 99"
    database.execute(newer)
    with pytest.raises(StoreError, match="format 99, from a newer"):
        connect(state, create=True)


def test_a_transaction_that_fails_leaves_nothing(database):
    with pytest.raises(ZeroDivisionError), database.transaction():
        database.put("past", ("job", "url"), 2, [(1, HOME)], replace=False)
        assert 1 / (count(database, "past") - 1)
    assert count(database, "past") == 0


def test_rows_are_put_in_any_number(database):
    columns = ("job", "url", "denied")
    database.put("past", columns, 2, [(1, f"{n}", 1) for n in range(7777)])
    database.put("past", columns, 2, [(1, "0", 2), (1, "new", 2)])
    database.put("past", columns, 2, [(1, "1", 3), (1, "newer", 3)], replace=False)
    found = database.fetch("SELECT denied, count(*) FROM past GROUP BY denied ORDER BY denied")
    assert found == [(1, 7776), (2, 2), (3, 1)]


def test_rounds_follow_each_other_and_a_job_is_deleted_whole(state, database, join):
    first = join(state)
    assert first.finish(site) == URLS
    assert first.leave()

    second = join(state, only_new="true")
    assert second.finish(lambda url: [f"{HOME}a", f"{HOME}new"]) == [f"{HOME}new"]
    assert second.leave()
    reader = JobReader.open(database)
    counts = reader.record.counts
    assert (reader.record.round, counts.new, counts.unchanged, counts.vanished) == (2, 1, 2, 2)
    assert [entry.url for entry in reader.ledger()] == [HOME, f"{HOME}a", f"{HOME}new"]
    assert stored_size(database, reader.record.id) > 500

    delete_job(database, reader.record)
    tables = (*schema.ROUND_TABLES, *schema.MEMORY_TABLES, "jobs", "workers")
    assert [table for table in tables if count(database, table)] == []


def test_a_job_knows_the_pages_that_others_fetched(state, join):
    join(state).finish(site)
    tables = join(state, job_name="other").writer.reader().tables
    assert tables.remembered(HOME, 10) == URLS
    assert tables.remembered(f"{HOME}a", 10) == [f"{HOME}a"]


def test_a_raised_limit_goes_on_with_the_round(state, join):
    first = join(state, max_process="2")
    some = first.finish(site)
    assert (len(some), first.leave()) == (2, True)
    assert sorted(some + join(state, max_process="9").finish(site)) == URLS


def test_odd_text_from_a_site_is_stored(state, join):
    odd = "a\0b \ud83d 'c' \"d\" \\ %s ? {e} $1 日本 😀"
    # Random letters do not compress, so they take all their room in an index.
    longest = HOME + "".join(random.Random(0).choices(string.ascii_letters, k=2083 - len(HOME)))
    worker = join(state)
    [home] = worker.take()
    read, done = fetched(home, f"{HOME}odd", longest, text=odd)
    worker.commit(read._replace(links=read.links._replace(broken=[odd, odd * 500])), done)
    one, other = worker.take(2)
    worker.commit(TaskDone(task=one, verdict=Verdict(Outcome.HTTP_ERROR, odd)), *fetched(other))

    reader = worker.writer.reader()
    assert reader.outcomes() == {"OK": 2, "INVALID_URL": 2, "HTTP_ERROR": 1}
    assert reader.entry(one.url).reason.endswith("'c' \"d\" \\ %s ? {e} $1 日本 😀")
    assert {fields["url"]: fields["text"] for _, fields in reader.items()} == {
        HOME: odd,
        longest: None,
    }


def test_hosts_are_forgotten_long_after_their_last_rest(state, database, join):
    year = 365 * 86400
    first = join(state, seeds=f"{HOME} https://resting.example/")
    first.commit()
    paces = {HOST: {}, "resting.example": {"rest": 2 * year}}
    reports = {host: HostReport(pace, {}, {}) for host, pace in paces.items()}
    first.commit(reports=reports, released=list(paces), closing=True)
    first.close()
    database.execute("UPDATE hosts SET kept_until = kept_until - ?", [year])

    join(state, job_name="other")
    assert database.fetch("SELECT name FROM hosts") == [("resting.example",)]
