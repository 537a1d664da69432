"""Handing committed items on, and knowing which have reached the feeds."""

import asyncio
from collections import defaultdict
from collections.abc import Awaitable, Callable, Iterable, Sequence
from contextvars import ContextVar
from functools import partial
from typing import Any, NamedTuple

from itemadapter import ItemAdapter
from scrapy.http import Response

from crawlpolicy.items import make_item
from crawlpolicy.ledger.messages import CommittedItem
from crawlpolicy.store.items import Fields, joined

#: The serial number of the item that a task is taking to the feeds; 0 for an earlier run's item.
current_serial = ContextVar("current_serial", default=0)

#: Takes an item, with its response if that is at hand, through the pipelines after the commit.
Send = Callable[[Any, Response | None], Awaitable[None]]
_Arrivals = list[asyncio.Future[None]]


class StagedItem(NamedTuple):
    """An item as the pipelines before the commit have returned it, and its provenance then."""

    item: Any
    provenance: Fields

    def as_committed(self, committed: CommittedItem) -> Any:
        """A shorter path to the page may have been found while it was fetched."""
        for name, value in committed.provenance.items():
            if value != self.provenance[name] and name not in committed.own_fields:
                adapter = ItemAdapter(self.item)
                if name in adapter:
                    adapter[name] = value
        return self.item


class _Staging(NamedTuple):
    """A page's items, while they wait for their commit."""

    response: Response
    items: Sequence[StagedItem]
    decided: asyncio.Future[_Arrivals]


class Delivery:
    """Sends each committed item on: the very object if its page is still here, else a copy."""

    def __init__(self, send: Send, on_room: Callable[[], None]):
        self._send = send
        self._on_room = on_room
        self._stagings: dict[str, _Staging] = {}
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

    def stage(
        self, url: str, response: Response, items: Sequence[StagedItem]
    ) -> asyncio.Future[_Arrivals]:
        """Keep a page's items for its commit. The result is the tasks of those that are given."""
        decided = asyncio.get_running_loop().create_future()
        self._stagings[url] = _Staging(response, items, decided)
        return decided

    def hand_out(self, given: Iterable[CommittedItem], decided: Iterable[str]) -> None:
        """*decided* are the URLs whose ends were committed."""
        stagings = {url: self._stagings.pop(url) for url in decided if url in self._stagings}
        arrivals = defaultdict[str, _Arrivals](list)
        for committed in given:
            arrival = asyncio.ensure_future(self._deliver(committed, stagings.get(committed.url)))
            self._under_way[committed.serial], self._latest = arrival, committed.serial
            arrival.add_done_callback(partial(self._arrived, committed.serial))
            arrivals[committed.url].append(arrival)
        for url, staging in stagings.items():
            staging.decided.set_result(arrivals[url])

    def abandon(self) -> None:
        self.hand_out((), list(self._stagings))

    async def _deliver(self, committed: CommittedItem, staging: _Staging | None) -> None:
        current_serial.set(committed.serial)
        if staging and committed.position is not None:
            item = staging.items[committed.position].as_committed(committed)
            await self._send(item, staging.response)
        else:
            await self._send(make_item(joined(committed.provenance, committed.own_fields)), None)

    def _arrived(self, serial: int, _: object) -> None:
        del self._under_way[serial]
        self._on_room()
