"""Handing committed items on, and knowing which have reached the feeds."""

import asyncio
from collections.abc import Awaitable, Callable, Iterable
from functools import partial

from crawlpolicy.ledger.messages import CommittedItem
from crawlpolicy.store.items import Fields

#: An item's URL and, if it is an extra one, its position.
ItemKey = tuple[str, int | None]


class Delivery:
    """Lets a waiting pipeline go on with its committed item, and sends those that none holds."""

    def __init__(self, send: Callable[[Fields], Awaitable[None]], on_room: Callable[[], None]):
        """*send* takes an item through the pipelines after the commit, and into the feeds."""
        self._send = send
        self._on_room = on_room
        self._waiting: dict[
            ItemKey, tuple[asyncio.Future[Fields | None], asyncio.Future[None]]
        ] = {}
        #: The items on their way, by serial number and in its order.
        self._under_way: dict[int, asyncio.Future[None]] = {}
        self._latest = 0
        #: A feed could not be written, so nothing after that counts as delivered.
        self.broken = False

    def __len__(self) -> int:
        return 0 if self.broken else len(self._under_way)

    @property
    def is_idle(self) -> bool:
        return all(arrival.done() for arrival in self._under_way.values())

    @property
    def delivered(self) -> int:
        """The serial number up to which every item has been through the feeds."""
        return next(iter(self._under_way), self._latest + 1) - 1

    def wait_for(self, key: ItemKey) -> asyncio.Future[Fields | None]:
        """An item's provenance once it is committed, or None if it is not given out now."""
        # Scrapy's task for this item ends when the feeds have had it.
        arrival = asyncio.current_task()
        assert arrival is not None
        committed = asyncio.get_running_loop().create_future()
        self._waiting[key] = (committed, arrival)
        return committed

    def hand_out(self, given: Iterable[CommittedItem], decided: Iterable[ItemKey]) -> None:
        waiting = {key: self._waiting.pop(key) for key in decided if key in self._waiting}
        for serial, url, fields, position in given:
            if (url, position) in waiting:
                committed, arrival = waiting.pop((url, position))
                committed.set_result(fields)
            else:
                arrival = asyncio.ensure_future(self._send(fields))
            self._under_way[serial], self._latest = arrival, serial
            arrival.add_done_callback(partial(self._arrived, serial))
        for committed, _ in waiting.values():
            committed.set_result(None)

    def abandon(self) -> None:
        self.hand_out((), list(self._waiting))

    def _arrived(self, serial: int, _: object) -> None:
        if not self.broken:
            del self._under_way[serial]
        self._on_room()
