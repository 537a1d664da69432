"""One day's runs of a job, and what the job then remembers."""

import random
import signal
import time
from contextlib import closing
from pathlib import Path

from crawlpolicy.store.location import connect
from crawlpolicy.store.reader import JobReader
from tests.harness import Runner, Server
from tests.harness.mirrors import replayed

SETTINGS = {
    "RETRY_TIMES": 0,
    "CRAWLPOLICY_STALE_ROUND_HOURS": 0,
    "CRAWLPOLICY_OUTAGE_WAIT": 0,
    "CRAWLPOLICY_EXTRACT_WORKERS": 1,
}


def kill_some(
    runner: Runner, job: dict, server: Server, hook: Server, chance: random.Random
) -> int:
    """Kill runs after some request, while they write their files, or during their webhook."""
    kills = 0
    while chance.random() < 0.3:
        server.forget()
        hook.forget()
        requests, pause = chance.randint(1, 20), chance.uniform(0, 0.3) ** 2
        process = runner.start(**job)
        while process.running and not hook.log and len(server.log) < requests:
            time.sleep(0.005)
        time.sleep(pause)
        if process.running:
            process.signal(signal.SIGKILL)
        kills += process.wait().code == -signal.SIGKILL
    return kills


def remembered(state: object, changes: Path) -> dict[str, dict]:
    """What `export --all` gives, by key. The change file must give the same."""
    with closing(connect(str(state), create=False)) as database:
        entries = JobReader.open(database).tables.catalog.entries()
        items = {entry.key: entry.fields() for entry in entries}
    assert replayed(changes) == items, "the change file differs from the export"
    return items
