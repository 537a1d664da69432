"""Exact limits. A task reserves its page, and its item, when it is taken from the queue.

One that has to wait long gives its reservation up, and needs a new one before it is sent.
"""

from crawlpolicy.job import Job
from crawlpolicy.ledger.messages import RefillRequest
from crawlpolicy.store.records import Counts, Flag, Queue

_PLENTY = 2**62
# A host takes at most this fraction of its share at once, so that the others get their turns.
_TURNS = 4


def page_limit(job: Job, counts: Counts, queue: Queue | None = None) -> str | None:
    """The reason why no more pages may be fetched, anywhere or from this host."""
    return _met("max_crawl", job.max_crawl, counts.pages) or (
        _met("max_crawl_per_host", job.max_crawl_per_host, queue.pages) if queue else None
    )


def item_limit(job: Job, counts: Counts, queue: Queue | None = None) -> str | None:
    return _met("max_process", job.max_process, counts.items) or (
        _met("max_process_per_host", job.max_process_per_host, queue.items) if queue else None
    )


def raised(old: dict[str, int | None], new: dict[str, int | None]) -> bool:
    return any(_left(new[name], 0) > _left(old.get(name), 0) for name in new)


class Budget:
    """What is left of the limits, once the tasks under way have had theirs."""

    def __init__(self, job: Job, counts: Counts, pages: int, items: int) -> None:
        self._job = job
        self._hosts = max(1, counts.hosts)
        self._pages = _left(job.max_crawl, counts.pages + pages)
        self._items = _left(job.max_process, counts.items + items)

    @property
    def is_spent(self) -> bool:
        return min(self._pages, self._items) <= 0

    def allowed(self, refill: RefillRequest, queue: Queue) -> int:
        job = self._job
        items = sum(1 for task in refill.busy if task.flags & Flag.EXTRACTED)
        shared = min(self._pages, self._items)
        return min(
            refill.most,
            shared,
            max(1, shared // (_TURNS * self._hosts)),
            _left(job.max_crawl_per_host, queue.pages + len(refill.busy)),
            _left(job.max_process_per_host, queue.items + items),
        )

    def reserve(self, pages: int, items: int) -> None:
        self._pages -= pages
        self._items -= items


def _met(name: str, limit: int | None, used: int) -> str | None:
    return f"{name}={limit} was reached" if limit is not None and used >= limit else None


def _left(limit: int | None, used: int) -> int:
    return _PLENTY if limit is None else limit - used
