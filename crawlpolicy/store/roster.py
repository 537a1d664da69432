"""A job's round, its totals and its workers, as a transaction finds them."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import NamedTuple, Self

from crawlpolicy.store.database import Database
from crawlpolicy.store.packing import from_json
from crawlpolicy.store.records import Counts, RoundState

_ROSTER = """
SELECT round, state, counts, workers.id, expires, batch, pages, items, exported, added
FROM jobs LEFT JOIN workers ON workers.job = jobs.id WHERE jobs.id = ?
"""


class WorkerRecord(NamedTuple):
    """One run of a job."""

    alive: bool = False
    #: The number of its last committed batch.
    batch: int = 0
    #: What it has reserved of the limits.
    pages: int = 0
    items: int = 0
    #: The number up to which its items have reached its feeds.
    exported: int = 0
    #: What it has added to the totals since the job was last locked.
    added: Counts | None = None


@dataclass(frozen=True, slots=True, kw_only=True)
class Roster:
    """One query gives all of it, since a round trip to the database may be long."""

    #: The round that is under way, if one is.
    open_round: int | None
    #: The totals as they were when the job was last locked.
    base: Counts
    workers: Mapping[int, WorkerRecord]

    @classmethod
    def read(cls, database: Database, job: int) -> Self:
        rows = database.fetch(_ROSTER, [job])
        round_, state, counts = rows[0][:3] if rows else (None, None, "{}")
        workers = {}
        for _, _, _, id_, expires, *numbers, added in rows:
            if id_ is not None:
                worker = WorkerRecord(expires is not None, *numbers)
                if added:
                    worker = worker._replace(added=Counts(**from_json(added)[1]))
                workers[id_] = worker
        return cls(
            open_round=round_ if state == RoundState.OPEN else None,
            base=Counts(**from_json(counts)),
            workers=workers,
        )

    def counts(self, without: int | None = None) -> Counts:
        """The round's totals, or what they are without one worker's additions."""
        counts = self.base.plus(Counts())
        for id_, worker in self.workers.items():
            if worker.added and id_ != without:
                counts = counts.plus(worker.added)
        return counts

    def record_of(self, worker: int) -> WorkerRecord:
        return self.workers.get(worker, WorkerRecord())

    def peers(self, worker: int) -> dict[int, WorkerRecord]:
        """The live workers other than this one."""
        return {id_: each for id_, each in self.workers.items() if each.alive and id_ != worker}
