"""When a job's workers may commit side by side.

Most batches change only the rows of their own worker's hosts. Such a batch runs on a snapshot, and
the database refuses it if another has changed one of its rows meanwhile. Whatever depends on rows
that a batch does not change is done with the whole job locked.
"""

from crawlpolicy.job import Job
from crawlpolicy.ledger.duplicates import twin_key
from crawlpolicy.ledger.messages import Batch, TaskDone
from crawlpolicy.store.database import StoreConflict
from crawlpolicy.store.records import Counts, Flag
from crawlpolicy.store.roster import Roster

_LONGEST_PAUSE = 32


class NeedsJobLock(StoreConflict):
    """A batch has met work that only one worker at a time may do."""


class Contention:
    """Keeps a worker from trying side by side, for some batches, after that has failed."""

    def __init__(self) -> None:
        self._pause = self._left = 0

    def sits_out(self) -> bool:
        self._left -= 1
        return self._left >= 0

    def failed(self) -> None:
        self._left = self._pause
        self._pause = min(2 * self._pause + 1, _LONGEST_PAUSE)

    def succeeded(self) -> None:
        self._pause //= 2


def may_widen_scope(batch: Batch) -> bool:
    done = (event for event in batch.events if type(event) is TaskDone)
    return any(each.location and each.task.flags & Flag.START for each in done)


def duplicate_keys(batch: Batch) -> set[str]:
    """Two batches that share one of these may hold the same item, so they must not overlap."""
    keys = set()
    for event in batch.events:
        if type(event) is TaskDone and event.page and event.page.digest:
            keys |= {event.page.digest, twin_key(event.page.url)}
    return keys


def is_routine(job: Job, roster: Roster) -> bool:
    """Whether the round needs nothing that concerns the whole job."""
    counts = roster.counts()
    if counts.urgent or not counts.seeded or counts.openings != roster.base.openings:
        return False
    return _is_within_shares(job, roster)


def _is_within_shares(job: Job, roster: Roster) -> bool:
    """Whether each worker keeps to an equal share of what the limits had left at the last lock.

    While that holds, no limit is reached, whatever the others are about to commit.
    """
    base, workers = roster.base, roster.workers.values()
    for worker in workers:
        added = worker.added or Counts()
        pages, items = (worker.pages, worker.items) if worker.alive else (0, 0)
        for limit, before, since in (
            (job.max_crawl, base.pages, added.pages + pages),
            (job.max_process, base.items, added.items + items),
        ):
            if limit is not None and before + since * len(workers) >= limit:
                return False
    return True
