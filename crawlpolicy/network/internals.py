"""Every use of another package's private parts. Each fails loudly if that part has changed."""

import asyncio
import re
from functools import partial
from typing import Any

import aiohttp
from aiohttp.client_proto import ResponseHandler
from aiohttp.http import HttpProcessingError
from scrapy.core.engine import ExecutionEngine
from scrapy.http import Response, TextResponse

from crawlpolicy.network.protocol import HEAD_END, HTTP2_START, tidied
from crawlpolicy.network.tls import HTTP2_ONLY

_INTERIM = re.compile(rb"HTTP/\S+ 10[023]")
_LONGEST_HEAD = 256 * 1024


def is_closing(engine: ExecutionEngine) -> bool:
    """Scrapy has no signal for a shutdown until every request under way has ended."""
    slot = _part(engine, "_slot")
    return slot is None or _part(slot, "closing") is not None


def was_given_encoding(response: Response) -> bool:
    """Asking a response for its encoding would make it guess one."""
    return isinstance(response, TextResponse) and bool(_part(response, "_encoding"))


def adapt_session(session: aiohttp.ClientSession) -> None:
    """Read HTTP leniently, and never repeat a request, since that must wait for its host."""
    _part(session, "_retry_connection")
    _part(session.connector, "_factory")
    _part(ResponseHandler, "set_response_params")
    session._retry_connection = False
    connector: Any = session.connector
    connector._factory = partial(_LenientProtocol, loop=asyncio.get_running_loop())


def unread_bytes(content: aiohttp.StreamReader) -> bytes:
    """What had arrived before the stream failed, which aiohttp no longer gives out."""
    return b"".join(_part(content, "_buffer"))


class _LenientProtocol(ResponseHandler):
    """Tidies each response's head before aiohttp's strict parser sees it."""

    #: As much of the head as has arrived, or None once it is passed on.
    _head: bytes | None = b""
    #: The bytes that are left for it, after any interim responses.
    _room = _LONGEST_HEAD

    def set_response_params(self, **parameters: Any) -> None:
        self._head, self._room = b"", _LONGEST_HEAD
        super().set_response_params(**parameters)

    def data_received(self, data: bytes) -> None:
        while self._head is not None:
            # A stray line break may be left of the response before.
            known, data, self._head = len(self._head), (self._head + data).lstrip(), None
            if end := HEAD_END.search(data, max(0, known - 2), self._room):
                head, data = data[: end.end()], data[end.end() :]
                # Fed alone, the head is not thrown away with any bytes beyond the announced length.
                super().data_received(tidied(head))
                if _INTERIM.match(head):
                    self._head, self._room = b"", self._room - len(head)
            elif HTTP2_START.match(data):
                self._give_up(HTTP2_ONLY)
                return
            elif len(data) >= self._room:
                self._give_up("Too many headers received")
                return
            elif b"HTTP/".startswith(data[:5].upper()):
                self._head = data
                return
        super().data_received(data)
        body = self._payload
        if self.exception() and body is not None and not (body.is_eof() or body.exception()):
            # After a malformed chunk, aiohttp would leave the reader waiting until its time-out.
            body.set_exception(aiohttp.ClientPayloadError())

    def _give_up(self, message: str) -> None:
        self.set_exception(HttpProcessingError(message=message))
        if self.transport:
            self.transport.close()


def _part(owner: object, name: str) -> Any:
    if not hasattr(owner, name):
        raise RuntimeError(
            f"crawlpolicy needs the private {name} of {owner!r}, which this version lacks. "
            "Upgrade crawlpolicy, or go back to an earlier Scrapy and aiohttp."
        )
    return getattr(owner, name)
