"""The HTTP(S) download handler.

Scrapy's own cannot check the address that it really connects to, and it sends a request again,
without any gap, when a kept connection is cut.
"""

import asyncio
import logging
import ssl
import zlib
from collections.abc import AsyncGenerator
from contextlib import aclosing, closing
from functools import cached_property, lru_cache
from ipaddress import ip_address
from time import monotonic
from typing import Any, NamedTuple, Self

import aiohttp
from scrapy import Request, signals
from scrapy.crawler import Crawler
from scrapy.exceptions import DownloadFailedError, DownloadTimeoutError, StopDownload
from scrapy.http import Headers, HtmlResponse, Response
from scrapy.responsetypes import responsetypes
from twisted.python.failure import Failure
from yarl import URL

from crawlpolicy.document.formats import has_signature
from crawlpolicy.network.body import GZIP_MAGIC, Body, Inflater
from crawlpolicy.network.budget import LARGE
from crawlpolicy.network.deadline import LeaseDeadline
from crawlpolicy.network.errors import check_proxy, translated
from crawlpolicy.network.extension import Network
from crawlpolicy.network.hosts import INTERRUPTED
from crawlpolicy.network.internals import unread_bytes
from crawlpolicy.network.protocol import PACKED_DEFLATE, PACKED_GZIP
from crawlpolicy.network.requests import BodyLimit, Refused, RequestState, state_of
from crawlpolicy.network.responses import headers_of, last_value, names_packing, page_encoding
from crawlpolicy.network.session import Guard, KeptConnections, current_guard, open_session
from crawlpolicy.network.tls import client_context
from crawlpolicy.policy.responses import REDIRECTS, too_large

logger = logging.getLogger(__name__)

# A browser does not wait for a redirect's body at all. An archive likes to have it.
_REDIRECT_BODY_TIMEOUT = 1.0
_UNPACKED = (PACKED_GZIP, PACKED_DEFLATE, b"br", b"zstd")
_address = lru_cache(maxsize=1024)(ip_address)


class _Head(NamedTuple):
    """All of a finished download but its body."""

    status: int
    version: aiohttp.HttpVersion | None
    headers: Headers
    flags: list[str]
    #: How much of the body is wanted.
    most: int
    stop: StopDownload | None


class Handler:
    """Downloads with aiohttp, and honours the settings, meta keys and signals of Scrapy's own."""

    lazy = True

    def __init__(self, crawler: Crawler) -> None:
        self._crawler = crawler
        self._network = network = Network.of(crawler)
        self._deadline = LeaseDeadline(network.hosts)
        self._timeout = crawler.settings.getfloat("DOWNLOAD_TIMEOUT")
        self._max_size = crawler.settings.getint("DOWNLOAD_MAXSIZE")
        self._warn_size = crawler.settings.getint("DOWNLOAD_WARNSIZE")
        self._kept = KeptConnections(network.connections.kept)
        self._sessions: dict[Any, aiohttp.ClientSession] = {}

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        return cls(crawler)

    async def download_request(self, request: Request) -> Response:
        state = state_of(request)
        timeout = request.meta.get("download_timeout", self._timeout)
        is_proxied = bool(request.meta.get("proxy"))
        if is_proxied:
            check_proxy(request.meta["proxy"])
        # Behind a proxy, the only address connected to is the user's own choice.
        guard = Guard(state.private or is_proxied, self._deadline, self._kept)
        current_guard.set(guard)
        with closing(Body()) as body:
            try:
                async with asyncio.timeout(timeout) as limit:
                    with self._deadline.watching(limit):
                        head = await self._download(request, state, body)
            except (aiohttp.ClientError, OSError, ValueError) as error:
                if self._deadline.has_passed:
                    raise Refused(INTERRUPTED) from None
                if isinstance(error, TimeoutError):
                    raise DownloadTimeoutError(f"no complete answer within {timeout:g} s") from None
                failure, state.fault = translated(error, state.host, guard, is_proxied=is_proxied)
                raise failure from None
            if 0 < request.meta.get("download_warnsize", self._warn_size) < body.size:
                logger.warning("Received %d bytes, over the warn size, for %s", body.size, request)
            if body.size > LARGE and state.is_scheduled:
                await self._wait_for_memory(state, body.size)
            return _response_of(request, head, body.read(head.most), guard)

    async def close(self) -> None:
        for session in self._sessions.values():
            await session.close()

    async def _download(self, request: Request, state: RequestState, body: Body) -> _Head:
        started = monotonic()
        options = self._options(request, state)
        url = URL(state.sent_url, encoded=True)
        if state.sent_url.endswith("?") and not url.raw_query_string:
            # yarl drops an empty query, which would request another URL than robots.txt allowed.
            url = url.with_path(f"{url.raw_path}?", encoded=True)
        async with self._session(request).request(request.method, url, **options) as answer:
            if answer.status == 407 and options["proxy"] and url.scheme == "http":
                raise aiohttp.ClientHttpProxyError(answer.request_info, (), status=407)
            request.meta["download_latency"] = monotonic() - started
            state.status = answer.status
            headers = headers_of(answer.raw_headers)
            encodings = len(answer.headers.getall("Content-Encoding", ()))
            inflater = _take_encoding(headers)
            usual = request.meta.get("download_maxsize", self._max_size) or 2**62
            limit = state.body_limit(answer.status, answer.headers, usual)
            stop = None
            try:
                size = answer.content_length
                self._announce(signals.headers_received, request, headers=headers, body_length=size)
                flags = await self._read(request, answer, limit, body, inflater)
            except StopDownload as error:
                stop, flags = error, ["download_stopped"]
        if body.size and answer.ok and _is_packed(headers, body, encodings):
            raise DownloadFailedError("the body has a Content-Encoding that cannot be unpacked")
        return _Head(answer.status, answer.version, headers, flags, limit.size, stop)

    async def _read(
        self,
        request: Request,
        answer: aiohttp.ClientResponse,
        limit: BodyLimit,
        body: Body,
        inflater: Inflater | None,
    ) -> list[str]:
        """Fill *body*, as far as it is allowed. Return the response's flags."""
        most, cut = limit
        if not cut and answer.method != "HEAD" and (answer.content_length or 0) > most:
            raise Refused(too_large(most))
        if not most:
            return [] if answer.content_length == 0 else ["truncated"]
        try:
            async with aclosing(_pieces(answer, inflater)) as pieces:
                async for piece, packed_size in pieces:
                    if piece:
                        body.add(piece)
                        self._announce(signals.bytes_received, request, data=piece)
                    if max(body.size, packed_size) > most:
                        if cut:
                            return ["truncated"]
                        raise Refused(too_large(most))
        except aiohttp.ClientPayloadError:
            # Some servers announce the length of a body before they pack it.
            if body.size and body.size == answer.content_length and not inflater:
                return []
            fails = self._crawler.settings.getbool("DOWNLOAD_FAIL_ON_DATALOSS")
            # Of a redirect or an error, the head says all that matters.
            if answer.status < 300 and request.meta.get("download_fail_on_dataloss", fails):
                raise
            return ["dataloss"]
        return []

    async def _wait_for_memory(self, state: RequestState, size: int) -> None:
        hosts = self._network.hosts
        if hosts.closed:
            raise Refused(INTERRUPTED)
        began = hosts.clock.now()
        await self._network.bodies.reserve(state, size)
        if state.sent_at is not None:
            # The wait is no part of the host's response time.
            state.sent_at += hosts.clock.now() - began

    def _session(self, request: Request) -> aiohttp.ClientSession:
        bind = request.meta.get("bindaddress") or self._crawler.settings["DOWNLOAD_BIND_ADDRESS"]
        bind = tuple(bind) if isinstance(bind, list) else bind
        if bind not in self._sessions:
            self._sessions[bind] = open_session(bind)
        return self._sessions[bind]

    def _options(self, request: Request, state: RequestState) -> dict[str, Any]:
        headers = [
            (name.decode(), value.decode("utf-8", "replace"))
            for name, values in request.headers.items()
            for value in values
        ]
        options = {"headers": headers, "allow_redirects": False, "proxy": request.meta.get("proxy")}
        if state.may_post:
            options["data"] = request.body
        if state.origin.startswith("https:"):
            options["ssl"] = self._tls
            # Through a tunnel, every other header reaches the site.
            options["proxy_headers"] = [
                each for each in headers if each[0] == "Proxy-Authorization"
            ]
            options["headers"] = [each for each in headers if each[0] != "Proxy-Authorization"]
        return options

    @cached_property
    def _tls(self) -> ssl.SSLContext:
        return client_context(self._crawler.settings)

    def _announce(self, signal: object, request: Request, **arguments: object) -> None:
        """Send a signal, whose handlers may raise `StopDownload`."""
        send, spider = self._crawler.signals.send_catch_log, self._crawler.spider
        for _, result in send(signal, request=request, spider=spider, **arguments):
            if isinstance(result, Failure) and isinstance(result.value, StopDownload):
                raise result.value


async def _pieces(
    answer: aiohttp.ClientResponse, inflater: Inflater | None
) -> AsyncGenerator[tuple[bytes, int]]:
    """The unpacked body, with the bytes received so far. Raise unless the body is whole."""
    content, size, error = answer.content, 0, None
    while error is None and not content.at_eof():
        try:
            if answer.status in REDIRECTS:
                chunk = await asyncio.wait_for(content.readany(), _REDIRECT_BODY_TIMEOUT)
            else:
                chunk = await content.readany()
        except (aiohttp.ClientError, TimeoutError) as cause:
            chunk, error = unread_bytes(content), cause
        try:
            for piece in inflater.feed(chunk) if inflater else (chunk,):
                size += len(piece)
                yield piece, content.total_raw_bytes
        except zlib.error:
            raise aiohttp.ClientPayloadError from None
        if inflater:
            # Bytes that unpack to nothing count against the limit too.
            yield b"", content.total_raw_bytes
            if inflater.has_ended and (error or size == answer.content_length):
                return
    is_delimited = answer.content_length is not None or "Transfer-Encoding" in answer.headers
    is_cut = inflater and not inflater.is_whole(is_delimited=is_delimited)
    if is_cut or error or content.exception():
        raise aiohttp.ClientPayloadError


def _take_encoding(headers: Headers) -> Inflater | None:
    """Remove the headers that describe a packed body. aiohttp unpacks Brotli and zstd itself."""
    encoding = (last_value(headers, b"Content-Encoding") or "").strip().lower().encode()
    if encoding in _UNPACKED:
        del headers[b"Content-Encoding"]
        headers.pop(b"Content-Length", None)
    if encoding in (PACKED_GZIP, PACKED_DEFLATE):
        return Inflater(is_gzip=encoding == PACKED_GZIP)
    return None


def _is_packed(headers: Headers, body: Body, encodings: int) -> bool:
    # A server that names gzip twice has mostly applied it once.
    if encodings > 1 and body.read(len(GZIP_MAGIC)) == GZIP_MAGIC:
        return True
    return names_packing(headers)


def _response_of(request: Request, head: _Head, body: bytes, guard: Guard) -> Response:
    url, status, flags = request.url, head.status, head.flags
    response: Response
    if encoding := page_encoding(head.headers, body, url):
        response = HtmlResponse(url, status, body=body, flags=flags, encoding=encoding)
    elif has_signature(body):
        response = Response(url, status, body=body, flags=flags)
    else:
        kind = responsetypes.from_args(headers=head.headers, url=url, body=body)
        response = kind(url, status, body=body, flags=flags)
    response.headers = head.headers
    response.ip_address = _address(guard.peer) if guard.peer else None
    response.certificate = guard.certificate
    if head.version:
        response.protocol = f"HTTP/{head.version.major}.{head.version.minor}"
    if head.stop and head.stop.fail:
        head.stop.response = response
        raise head.stop
    return response
