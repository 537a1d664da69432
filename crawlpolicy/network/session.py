"""An aiohttp session that has the last word on where, and whether, a request is sent."""

import asyncio
import socket
from contextvars import ContextVar
from dataclasses import dataclass
from time import monotonic

import aiohttp
from aiohttp.connector import Connection

from crawlpolicy.network.deadline import LeaseDeadline
from crawlpolicy.network.internals import adapt_session
from crawlpolicy.policy.addresses import is_private

_KEEP_ALIVE = 15
_READ_BUFFER = 64 * 1024
_LONGEST_HEADER = 64 * 1024


class KeptConnections:
    """The connections that may stay open after their response, since each takes a file."""

    def __init__(self, most: int) -> None:
        self._most = most
        self._transports: set[asyncio.Transport] = set()
        self._swept_at = 0.0

    def keep(self, transport: asyncio.Transport) -> bool:
        if len(self._transports) >= self._most and monotonic() - self._swept_at > 0.2:
            self._swept_at = monotonic()
            self._transports = {each for each in self._transports if not each.is_closing()}
        if len(self._transports) < self._most:
            self._transports.add(transport)
        return transport in self._transports


@dataclass(slots=True)
class Guard:
    """What one request may connect to, and what it did."""

    allows_private: bool
    deadline: LeaseDeadline
    kept: KeptConnections
    #: The private address that was not connected to.
    refused: str | None = None
    #: The address that the request was sent to.
    peer: str | None = None
    #: The one that the server showed, in DER.
    certificate: bytes | None = None


#: The guard of the request that the current task is making.
current_guard: ContextVar[Guard] = ContextVar("guard")


def open_session(bind: str | tuple[str, int] | None) -> aiohttp.ClientSession:
    connector = aiohttp.TCPConnector(
        limit=0,
        ttl_dns_cache=300,
        keepalive_timeout=_KEEP_ALIVE,
        local_addr=(bind, 0) if isinstance(bind, str) else bind,
        socket_factory=_open_socket,
    )
    session = aiohttp.ClientSession(
        connector=connector,
        request_class=_GuardedRequest,
        cookie_jar=aiohttp.DummyCookieJar(),
        timeout=aiohttp.ClientTimeout(),
        read_bufsize=_READ_BUFFER,
        max_line_size=_LONGEST_HEADER,
        max_field_size=_LONGEST_HEADER,
        max_headers=1000,
    )
    adapt_session(session)
    return session


def _open_socket(candidate: aiohttp.AddrInfoType) -> socket.socket:
    """Judge the very address that is connected to, so that no second DNS answer can differ."""
    family, kind, protocol, _, address = candidate
    guard = current_guard.get()
    if not guard.allows_private and is_private(str(address[0])):
        guard.refused = str(address[0])
        raise PermissionError("private address")
    return socket.socket(family, kind, protocol)


class _GuardedRequest(aiohttp.ClientRequest):
    """Asks its guard at the last moment."""

    async def send(self, conn: Connection) -> aiohttp.ClientResponse:
        guard = current_guard.get()
        # A process that was frozen after the host's gate wakes up here, about to send.
        if guard.deadline.has_passed:
            raise ConnectionAbortedError("the lease has run out")
        if conn.transport and (peer := conn.transport.get_extra_info("peername")):
            guard.peer = peer[0]
        if conn.transport and (tls := conn.transport.get_extra_info("ssl_object")):
            guard.certificate = tls.getpeercert(binary_form=True)
        # A protocol is a queue too, and false while that is empty.
        if conn.transport and conn.protocol is not None and not guard.kept.keep(conn.transport):
            self.headers["Connection"] = "close"
            conn.protocol.force_close()
        return await super().send(conn)
