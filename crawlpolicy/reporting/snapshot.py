"""How a run stands, for the progress display and the log."""

from typing import NamedTuple

from crawlpolicy.store.records import Counts


class HostWait(NamedTuple):
    """A host that has a queue and is not due yet."""

    host: str
    seconds: float
    why: str


class Snapshot(NamedTuple):
    """How a run stands at one moment."""

    counts: Counts
    fetching: int
    waits: list[HostWait]
    #: How many more pages are expected, as far as the queue shows.
    pages_left: float = 0


def pages_left(counts: Counts, max_crawl: int | None, max_process: int | None) -> float:
    pages: float = counts.pending
    if max_crawl is not None:
        pages = min(pages, max_crawl - counts.pages)
    if max_process is not None and counts.items:
        pages = min(pages, (max_process - counts.items) * counts.pages / counts.items)
    return pages
