"""The HTTP(S) download handler.

Scrapy's own cannot check the address that it really connects to, nor stop at a body's first bytes,
and it sends a request again, without any gap, when a kept connection is cut.
"""

import asyncio
import socket
import ssl
from collections import OrderedDict
from contextvars import ContextVar
from dataclasses import dataclass
from functools import cached_property, partial
from time import monotonic
from typing import Any, Self

import aiohttp
from aiohttp.client_proto import ResponseHandler
from scrapy import Request, signals
from scrapy.crawler import Crawler
from scrapy.exceptions import (
    CannotResolveHostError,
    DownloadConnectionRefusedError,
    DownloadFailedError,
    DownloadTimeoutError,
    StopDownload,
)
from scrapy.http import Headers, HtmlResponse, Response
from scrapy.responsetypes import responsetypes
from twisted.python.failure import Failure
from yarl import URL

from crawlpolicy.network.protocol import LenientProtocol
from crawlpolicy.network.reading import media_type_of
from crawlpolicy.network.ticket import Allowance, Refused, Ticket, ticket_of
from crawlpolicy.policy.addresses import is_private
from crawlpolicy.policy.outcomes import Outcome, Verdict

_KEEP_ALIVE = 15
# Together with the requests under way, this stays below the usual limit of 1,024 open files.
_MOST_KEPT = 400
_LONGEST_HEADER = 64 * 1024
_UNPACKED = (b"gzip", b"deflate", b"br", b"zstd")


@dataclass(slots=True)
class _Guard:
    allows_private: bool
    refused: str | None = None


_guard: ContextVar[_Guard] = ContextVar("guard")


def _open_socket(candidate: aiohttp.AddrInfoType) -> socket.socket:
    """Judge the very address that is connected to, so that no second DNS answer can differ."""
    family, kind, protocol, _, address = candidate
    guard = _guard.get()
    if not guard.allows_private and is_private(str(address[0])):
        guard.refused = str(address[0])
        raise PermissionError("private address")
    return socket.socket(family, kind, protocol)


class Handler:
    lazy = True

    def __init__(self, crawler: Crawler) -> None:
        self._crawler = crawler
        self._timeout = crawler.settings.getfloat("DOWNLOAD_TIMEOUT")
        self._max_size = crawler.settings.getint("DOWNLOAD_MAXSIZE")
        self._kept: OrderedDict[str, float] = OrderedDict()
        bind = crawler.settings["DOWNLOAD_BIND_ADDRESS"]
        connector = aiohttp.TCPConnector(
            limit=0,
            ttl_dns_cache=300,
            keepalive_timeout=_KEEP_ALIVE,
            local_addr=(bind, 0) if isinstance(bind, str) else bind,
            socket_factory=_open_socket,
        )
        self._session = aiohttp.ClientSession(
            connector=connector,
            cookie_jar=aiohttp.DummyCookieJar(),
            timeout=aiohttp.ClientTimeout(),
            max_line_size=_LONGEST_HEADER,
            max_field_size=_LONGEST_HEADER,
            max_headers=1000,
        )
        # aiohttp has no public switch for either. A repeated request must wait for its turn.
        self._session._retry_connection = False
        protocol: type[ResponseHandler] = LenientProtocol
        connector._factory = partial(protocol, loop=asyncio.get_running_loop())

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        return cls(crawler)

    async def download_request(self, request: Request) -> Response:
        ticket = ticket_of(request)
        timeout = request.meta.get("download_timeout", self._timeout)
        # Behind a proxy, the only address connected to is the user's own choice.
        _guard.set(guard := _Guard(ticket.private or bool(request.meta.get("proxy"))))
        try:
            async with asyncio.timeout(timeout):
                return await self._download(request, ticket)
        except TimeoutError:
            raise DownloadTimeoutError(f"no complete answer within {timeout:g} s") from None
        except (aiohttp.ClientError, OSError, ValueError) as error:
            raise _translated(error, ticket, guard) from None

    async def close(self) -> None:
        await self._session.close()

    async def _download(self, request: Request, ticket: Ticket) -> Response:
        started = monotonic()
        options = self._options(request, ticket, started)
        url = URL(ticket.url, encoded=True)
        async with self._session.request(request.method, url, **options) as answer:
            request.meta["download_latency"] = monotonic() - started
            ticket.status = answer.status
            headers = _headers_of(answer)
            media_type = media_type_of(answer.headers.get("Content-Type"))
            usual = request.meta.get("download_maxsize", self._max_size) or 2**62
            allowance = ticket.allowance(answer.status, media_type, usual)
            stop = self._announce(request, headers, answer.content_length)
            body, whole = await _read(answer, Allowance(0, cut=True) if stop else allowance)

        kind: type[Response] = HtmlResponse
        if media_type != "text/html":
            kind = responsetypes.from_args(headers=headers, url=request.url, body=body)
        response = kind(request.url, answer.status, body=body, flags=[] if whole else ["truncated"])
        response.headers = headers
        if version := answer.version:
            response.protocol = f"HTTP/{version.major}.{version.minor}"
        if stop and stop.fail:
            stop.response = response
            raise stop
        return response

    def _options(self, request: Request, ticket: Ticket, now: float) -> dict[str, Any]:
        headers = [
            (name.decode(), value.decode("utf-8", "replace"))
            for name, values in dict.items(request.headers)
            for value in values
        ]
        if not self._keeps_connection(ticket.origin, now):
            headers.append(("Connection", "close"))
        options = {"headers": headers, "allow_redirects": False, "proxy": request.meta.get("proxy")}
        if ticket.origin.startswith("https:"):
            options["ssl"] = self._tls
            # Through a tunnel, every other header reaches the site.
            options["proxy_headers"] = [
                each for each in headers if each[0] == "Proxy-Authorization"
            ]
            options["headers"] = [each for each in headers if each[0] != "Proxy-Authorization"]
        return options

    @cached_property
    def _tls(self) -> ssl.SSLContext | bool:
        verify = self._crawler.settings.getbool("DOWNLOAD_VERIFY_CERTIFICATES")
        return verify and ssl.create_default_context()

    def _keeps_connection(self, origin: str, now: float) -> bool:
        kept = self._kept
        if kept.pop(origin, None) is None:
            while kept and next(iter(kept.values())) < now - 2 * _KEEP_ALIVE:
                kept.popitem(last=False)
            if len(kept) >= _MOST_KEPT:
                return False
        kept[origin] = now
        return True

    def _announce(
        self, request: Request, headers: Headers, size: int | None
    ) -> StopDownload | None:
        results = self._crawler.signals.send_catch_log(
            signals.headers_received,
            headers=headers,
            body_length=size,
            request=request,
            spider=self._crawler.spider,
        )
        errors = (result.value for _, result in results if isinstance(result, Failure))
        return next((error for error in errors if isinstance(error, StopDownload)), None)


def _headers_of(answer: aiohttp.ClientResponse) -> Headers:
    headers = Headers()
    for name, value in answer.raw_headers:
        dict.setdefault(headers, name.title(), []).append(value)
    if dict.get(headers, b"Content-Encoding", [b""])[0].lower() in _UNPACKED:
        # aiohttp unpacks the body as it arrives, so these no longer describe it.
        del headers[b"Content-Encoding"]
        headers.pop(b"Content-Length", None)
    return headers


async def _read(answer: aiohttp.ClientResponse, allowance: Allowance) -> tuple[bytes, bool]:
    """The body, as far as it is allowed, and whether that is all of it."""
    limit, cut = allowance
    if not cut and answer.method != "HEAD" and (answer.content_length or 0) > limit:
        raise _too_large(limit)
    if not limit:
        return b"", answer.content_length == 0
    chunks, size = [], 0
    content = answer.content
    while not content.at_eof():
        chunks.append(chunk := await content.readany())
        size += len(chunk)
        if size > limit or (not cut and content.total_raw_bytes > limit):
            if cut:
                return b"".join(chunks)[:limit], False
            raise _too_large(limit)
    if error := content.exception():
        raise error
    return b"".join(chunks), True


def _too_large(limit: int) -> Refused:
    return Refused(Verdict(Outcome.TOO_LARGE, f"the body is larger than {limit / 2**20:.3g} MiB"))


def _translated(error: Exception, ticket: Ticket, guard: _Guard) -> Exception:
    """Scrapy's exception for what may pass, and a refusal for what will not."""
    match error:
        case aiohttp.ClientConnectorCertificateError(certificate_error=cause):
            reason = getattr(cause, "verify_message", None) or cause
            return Refused(Verdict(Outcome.INSECURE, f"the certificate is not valid: {reason}"))
        case aiohttp.ClientSSLError(os_error=cause):
            reason = getattr(cause, "reason", None) or cause
            return Refused(Verdict(Outcome.INSECURE, f"the TLS handshake failed: {reason}"))
        case aiohttp.ClientConnectorError() if guard.refused:
            reason = f"{ticket.host} leads to the private address {guard.refused}"
            return Refused(Verdict(Outcome.INSECURE, reason))
        case aiohttp.ClientConnectorDNSError():
            return CannotResolveHostError(f"no such host: {error.host}")
        case aiohttp.ClientHttpProxyError():
            return DownloadConnectionRefusedError(f"the proxy answered {error.status}")
        case aiohttp.ClientConnectorError():
            cause = error.os_error
            why = (
                "was refused"
                if isinstance(cause, ConnectionRefusedError)
                else f"failed ({cause!r})"
            )
            return DownloadConnectionRefusedError(f"the connection to {error.host} {why}")
        case aiohttp.ClientResponseError():
            return DownloadFailedError("the answer is not valid HTTP")
        case ValueError():
            return Refused(Verdict(Outcome.INVALID_URL, "the URL cannot be requested"))
    return DownloadFailedError(f"the answer was cut off or garbled ({type(error).__name__})")
