"""Every use of another package's private parts. Each fails loudly if that part has changed."""

import asyncio
from functools import partial
from typing import Any

import aiohttp
from aiohttp.client_proto import ResponseHandler
from scrapy.core.engine import ExecutionEngine

from crawlpolicy.network.protocol import HEAD_END, tidied


def is_closing(engine: ExecutionEngine) -> bool:
    """Scrapy has no signal for a shutdown until every request under way has ended."""
    slot = _part(engine, "_slot")
    return slot is None or _part(slot, "closing") is not None


def adapt_session(session: aiohttp.ClientSession) -> None:
    """Read HTTP leniently, and never repeat a request, since that must wait for its host."""
    _part(session, "_retry_connection")
    _part(session.connector, "_factory")
    _part(ResponseHandler, "set_response_params")
    session._retry_connection = False
    connector: Any = session.connector
    connector._factory = partial(_LenientProtocol, loop=asyncio.get_running_loop())


class _LenientProtocol(ResponseHandler):
    """Tidies each response's head before aiohttp's strict parser sees it."""

    _begun = False

    def set_response_params(self, **parameters: Any) -> None:
        self._begun = False
        super().set_response_params(**parameters)

    def data_received(self, data: bytes) -> None:
        if not self._begun and (end := HEAD_END.search(data)):
            # Fed alone, the head is not thrown away with any bytes beyond the announced length.
            super().data_received(tidied(data[: end.end()]))
            data = data[end.end() :]
        self._begun = True
        super().data_received(data)


def _part(owner: object, name: str) -> Any:
    if not hasattr(owner, name):
        raise RuntimeError(
            f"crawlpolicy needs the private {name} of {owner!r}, which this version lacks. "
            "Upgrade crawlpolicy, or go back to an earlier Scrapy and aiohttp."
        )
    return getattr(owner, name)
