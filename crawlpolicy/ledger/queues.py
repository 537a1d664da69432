"""Each host's queue, and the lanes in it."""

from collections import Counter
from collections.abc import Iterable, Iterator

from crawlpolicy.discovery.lanes import Lane, Lanes
from crawlpolicy.discovery.order.ordering import Order, Room
from crawlpolicy.discovery.order.set_aside import spread
from crawlpolicy.ledger.messages import RefillRequest
from crawlpolicy.store.packing import from_json, to_json
from crawlpolicy.store.records import Counts, Queue, Row
from crawlpolicy.store.tables import Tables

_CACHED_HOSTS = 2000

#: Hosts' lanes from earlier transactions, with the queue's version at the time.
LaneCache = dict[str, tuple[int, Lanes]]


class Queues:
    """The hosts' queues as one transaction sees them: read once, and written together."""

    def __init__(self, tables: Tables, order: Order, counts: Counts, cache: LaneCache) -> None:
        self.order = order
        #: The queues that this transaction has looked at.
        self.seen: dict[str, Queue] = {}
        self._tables = tables
        self._counts = counts
        self._cache = cache
        self._absent: set[str] = set()
        self._lanes: dict[str, Lanes] = {}
        self._edited: dict[str, Queue] = {}
        if len(cache) > _CACHED_HOSTS:
            cache.clear()

    def load(self, hosts: Iterable[str]) -> None:
        if missing := set(hosts) - self.seen.keys() - self._absent:
            found = {each.host: each for each in self._tables.queues_of(missing)}
            self.seen.update(found)
            self._absent |= missing - found.keys()

    def get(self, host: str) -> Queue | None:
        if host not in self.seen:
            self.load((host,))
        return self.seen.get(host)

    def edit(self, host: str) -> Queue:
        if (queue := self._edited.get(host)) is None:
            if (queue := self.get(host)) is None:
                queue = self.seen[host] = Queue(host)
                self._lanes[host] = Lanes()
                self._counts.hosts += 1
            self._edited[host] = queue
        return queue

    def halt(self, host: str, outcome: str, reason: str) -> None:
        """Fetch no more from a host. Its queued URLs show this outcome meanwhile."""
        queue = self.edit(host)
        queue.halt, queue.halt_reason = outcome, reason

    def open_hosts(self) -> Iterator[str]:
        return (host for host, queue in self.seen.items() if queue.queued and not queue.halt)

    def sizes(self, also: list[str]) -> dict[str, int]:
        """How many URLs may be fetched from each host that was looked at, and from these."""
        self.load(also)
        return {host: 0 if queue.halt else queue.queued for host, queue in self.seen.items()}

    def lanes(self, host: str) -> Lanes:
        if host not in self._lanes:
            if self.get(host) is None:
                self.edit(host)
            self.load_lanes((host,))
        return self._lanes[host]

    def load_lanes(self, hosts: Iterable[str]) -> None:
        missing = []
        for host in hosts:
            if host in self._lanes or host not in self.seen:
                continue
            version, lanes = self._cache.get(host) or (None, Lanes())
            if version != self.seen[host].version:
                lanes = Lanes()
                missing.append(host)
            self._lanes[host] = lanes
        for host, name, queued, notes in self._tables.lanes(missing) if missing else ():
            self._lanes[host][name] = Lane(queued, from_json(notes))

    def add(self, row: Row, lane: str, serial: int) -> None:
        if row.lane is not None:
            self.remove(row)
        row.lane, row.rank = lane, self.order.rank(row.hop, serial)
        self.edit(row.host).queued += 1
        self.lanes(row.host).edit(lane).queued += 1

    def remove(self, row: Row) -> None:
        assert row.lane is not None
        self.edit(row.host).queued -= 1
        self.lanes(row.host).edit(row.lane).queued -= 1
        row.lane, row.rank = None, 0

    def choose(self, refill: RefillRequest, most: int) -> dict[str, int]:
        """How many URLs the host should fetch next from which of its lanes."""
        busy = Counter(task.lane for task in refill.busy)
        unread = Counter(task.lane for task in refill.unread)
        room = Room(most, refill.capacity, self.seen[refill.host].pages)
        return self.order.choose(self.lanes(refill.host), busy, unread, room)

    def heads(self, choices: Iterable[tuple[RefillRequest, str, int]]) -> dict[str, list[str]]:
        """So many untaken URLs from each of these lanes, by host. The rows must be flushed."""
        choices = list(choices)
        reaches = [count + spread(self.lanes(each.host), lane) for each, lane, count in choices]
        heads = self._tables.lane_heads(
            (refill.host, lane, reach + sum(task.lane == lane for task in refill.busy))
            for (refill, lane, _), reach in zip(choices, reaches, strict=True)
        )
        urls: dict[str, list[str]] = {}
        for (refill, _, count), reach, head in zip(choices, reaches, heads, strict=True):
            taken = {task.url for task in refill.busy}
            if free := [url for url in head if url not in taken][:reach][-count:]:
                urls.setdefault(refill.host, []).extend(free)
        return urls

    def flush(self) -> None:
        changed = []
        for host, lanes in self._lanes.items():
            if lanes.edited:
                self.edit(host).version += 1
                changed += [
                    (host, name, lanes[name].queued, to_json(lanes[name].as_json()))
                    for name in lanes.edited
                ]
                lanes.edited.clear()
            self._cache[host] = (self.seen[host].version, lanes)
        self._tables.put_lanes(changed)
        self._tables.put_queues(self._edited.values())
        self._edited.clear()
