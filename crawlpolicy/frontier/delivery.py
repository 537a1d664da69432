"""Handing committed items on, and knowing which have reached the feeds."""

import asyncio
from collections.abc import Awaitable, Callable, Iterable
from contextvars import ContextVar
from functools import partial

from crawlpolicy.ledger.messages import CommittedItem
from crawlpolicy.store.items import Fields

#: An item's URL and, if it is an extra one, its position.
ItemKey = tuple[str, int | None]

#: The serial number of the item that a task is taking to the feeds; 0 for an earlier run's item.
current_serial = ContextVar("current_serial", default=0)

_Committed = asyncio.Future[CommittedItem | None]


class Delivery:
    """Lets a waiting pipeline go on with its committed item, and sends those that none holds."""

    def __init__(self, send: Callable[[Fields], Awaitable[None]], on_room: Callable[[], None]):
        """*send* takes an item through the pipelines after the commit, and into the feeds."""
        self._send = send
        self._on_room = on_room
        self._waiting: dict[ItemKey, tuple[_Committed, asyncio.Future[None]]] = {}
        #: The items on their way, by serial number and in its order.
        self._under_way: dict[int, asyncio.Future[None]] = {}
        self._latest = 0
        self._first_refused: int | None = None

    def __len__(self) -> int:
        return len(self._under_way)

    @property
    def broken(self) -> bool:
        return self._first_refused is not None

    @property
    def is_idle(self) -> bool:
        return all(arrival.done() for arrival in self._under_way.values())

    @property
    def delivered(self) -> int | None:
        """The serial number up to which the feeds have every item. None if they lack old ones."""
        if self._first_refused == 0:
            return None
        first_missing = next(iter(self._under_way), self._latest + 1)
        return min(first_missing, self._first_refused or first_missing) - 1

    def refuse(self) -> None:
        """The current item was not taken, so neither it nor a later one counts as delivered.

        Outside an item's task, nothing that this run has given out does.
        """
        serial = current_serial.get()
        if self._first_refused is None or serial < self._first_refused:
            self._first_refused = serial

    def wait_for(self, key: ItemKey) -> Awaitable[Fields | None]:
        """An item's provenance once it is committed, or None if it is not given out now."""
        # Scrapy's task for this item ends when the feeds have had it.
        arrival = asyncio.current_task()
        assert arrival is not None
        committed = asyncio.get_running_loop().create_future()
        self._waiting[key] = (committed, arrival)
        return self._receive(committed)

    def hand_out(self, given: Iterable[CommittedItem], decided: Iterable[ItemKey]) -> None:
        waiting = {key: self._waiting.pop(key) for key in decided if key in self._waiting}
        for item in given:
            serial, url, fields, position = item
            if (url, position) in waiting:
                committed, arrival = waiting.pop((url, position))
                committed.set_result(item)
            else:
                arrival = asyncio.ensure_future(self._send_numbered(serial, fields))
            self._under_way[serial], self._latest = arrival, serial
            arrival.add_done_callback(partial(self._arrived, serial))
        for committed, _ in waiting.values():
            committed.set_result(None)

    def abandon(self) -> None:
        self.hand_out((), list(self._waiting))

    async def _receive(self, committed: _Committed) -> Fields | None:
        item = await committed
        if item is None:
            return None
        current_serial.set(item.serial)
        return item.fields

    async def _send_numbered(self, serial: int, fields: Fields) -> None:
        current_serial.set(serial)
        await self._send(fields)

    def _arrived(self, serial: int, _: object) -> None:
        del self._under_way[serial]
        self._on_room()
