"""Each host's pace. Of very many hosts, those that were stopped, slowed down or busiest."""

import heapq
from collections.abc import Iterator
from typing import NamedTuple

from crawlpolicy.policy.outcomes import Outcome
from crawlpolicy.store.packing import from_json
from crawlpolicy.store.reader import JobReader
from crawlpolicy.store.records import Queue

_SHOWN = 100


class Host(NamedTuple):
    """A row of the table of hosts."""

    queue: Queue
    requests: int
    back_offs: int
    gap: float | None
    latency: float | None


def notable_hosts(reader: JobReader) -> list[Host]:
    def interest(host: Host) -> tuple[bool, bool, int]:
        return host.queue.halt == Outcome.HOST_STOPPED, host.back_offs > 0, host.queue.pages

    return heapq.nlargest(_SHOWN, _hosts(reader), key=interest)


def _hosts(reader: JobReader) -> Iterator[Host]:
    for queue in reader.queues():
        notes = from_json(queue.notes)
        requests, back_offs = notes.get("requests", 0), notes.get("back_offs", 0)
        yield Host(queue, requests, back_offs, notes.get("gap"), notes.get("latency"))
