"""A job's starts, added a few thousand at a time so that a long seed file is never held."""

from itertools import islice

from crawlpolicy.document.urls import host_of, resolve_page
from crawlpolicy.job import Job, SeedLine
from crawlpolicy.ledger.admission import Admission
from crawlpolicy.ledger.unit_of_work import UnitOfWork
from crawlpolicy.store.packing import to_json
from crawlpolicy.store.records import Flag, LinkOrigin, Source

_AT_ONCE = 5000


class SeedLoader:
    """Feeds the starts into the ledger, from wherever another run or worker left off."""

    def __init__(self, job: Job) -> None:
        self._source = Source.SEED if job.explicit else Source.GUESS
        self._lines = job.starts()
        self._position = 0
        self._chunk: list[SeedLine] = []

    def add_some(self, work: UnitOfWork, admission: Admission) -> None:
        counts = work.counts
        chunk = self._chunk_at(counts.starts)
        urls = [line.url and resolve_page(line.url, routes=True) for line in chunk]
        work.load(url for url in urls if url)
        work.queues.load(host_of(url) for url in urls if url)
        for line, url in zip(chunk, urls, strict=True):
            way = LinkOrigin(self._source, 0, None, url, Flag.START | Flag.FOLLOWED)
            if url:
                admission.meet(url, way._replace(input=to_json(line.input) if line.input else None))
            else:
                admission.reject(line.text, way, f"line {line.number} of seeds_file is not a URL")
        counts.starts += len(chunk)
        counts.seeded = len(chunk) < _AT_ONCE

    def _chunk_at(self, offset: int) -> list[SeedLine]:
        # A transaction that failed asks for the same lines again; other workers move the offset on.
        if offset >= self._position:
            skipped = offset - self._position
            self._chunk = list(islice(self._lines, skipped, skipped + _AT_ONCE))
            self._position = offset + len(self._chunk)
        return self._chunk
