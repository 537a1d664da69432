"""A job's starts, added a few thousand at a time so that a long seed file is never held."""

from collections.abc import Iterator
from itertools import islice

from crawlpolicy.discovery.starts import guesses
from crawlpolicy.document.urls import host_of, resolve
from crawlpolicy.job import Job, SeedLine, read_seeds
from crawlpolicy.ledger.admission import Admission
from crawlpolicy.ledger.unit_of_work import UnitOfWork
from crawlpolicy.network.trust import Trust
from crawlpolicy.policy.patterns import Wildcard
from crawlpolicy.store.records import Flag, LinkOrigin, Source

_AT_ONCE = 5000


def starts_of(job: Job) -> Iterator[SeedLine]:
    yield from (SeedLine(url, url, 0) for url in job.seeds)
    if job.seeds_file:
        yield from read_seeds(job.seeds_file)
    for pattern in () if job.explicit else job.pattern:
        urls = guesses(Wildcard(pattern))
        yield from (SeedLine(url, url, 0) for url in urls[: 1 if job.sitemaps == "only" else None])


def open_starts(job: Job, trust: Trust) -> None:
    """Give the starts' origins the user's headers and passwords."""
    trust.headers = job.headers
    for url in job.sites() if job.explicit else (line.text for line in starts_of(job)):
        trust.add_seed(url)


class SeedLoader:
    def __init__(self, job: Job) -> None:
        self._source = Source.SEED if job.explicit else Source.GUESS
        self._lines = starts_of(job)
        self._position = 0
        self._chunk: list[SeedLine] = []

    def add_some(self, work: UnitOfWork, admission: Admission) -> None:
        counts = work.counts
        chunk = self._chunk_at(counts.starts)
        urls = [line.url and (resolve(line.url) if "@" in line.url else line.url) for line in chunk]
        work.load(url for url in urls if url)
        work.queues.load(host_of(url) for url in urls if url)
        for line, url in zip(chunk, urls, strict=True):
            way = LinkOrigin(self._source, 0, None, url, Flag.START | Flag.FOLLOWED)
            if url:
                admission.meet(url, way)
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
