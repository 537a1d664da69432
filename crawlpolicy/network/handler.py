"""The HTTP(S) download handler.

Scrapy's own cannot check the address that it really connects to, nor stop at a body's first bytes,
and it sends a request again, without any gap, when a kept connection is cut.
"""

import asyncio
import re
import ssl
from collections import OrderedDict
from functools import cached_property
from ipaddress import ip_address
from time import monotonic
from typing import Any, Self

import aiohttp
from scrapy import Request, signals
from scrapy.crawler import Crawler
from scrapy.exceptions import (
    CannotResolveHostError,
    DownloadConnectionRefusedError,
    DownloadFailedError,
    DownloadTimeoutError,
    ResponseDataLossError,
    StopDownload,
)
from scrapy.http import Headers, Response
from scrapy.responsetypes import responsetypes
from twisted.python.failure import Failure
from yarl import URL

from crawlpolicy.network.deadline import LeaseDeadline
from crawlpolicy.network.extension import Network
from crawlpolicy.network.hosts import INTERRUPTED
from crawlpolicy.network.requests import BodyLimit, Refused, RequestState, state_of
from crawlpolicy.network.session import KEEP_ALIVE, Guard, current_guard, open_session
from crawlpolicy.policy.outcomes import Outcome, Verdict

# Together with the requests under way, this stays below the usual limit of 1,024 open files.
_MOST_KEPT = 400
_TLS_VERSIONS = {"TLSv1.0": ssl.TLSVersion.TLSv1} | {
    name.replace("_", "."): version for name, version in ssl.TLSVersion.__members__.items()
}
_UNPACKED = (b"gzip", b"deflate", b"br", b"zstd")
_STILL_PACKED = re.compile(rb"gzip|deflate|compress|zstd|\bbr\b", re.IGNORECASE)


class Handler:
    """Downloads with aiohttp, and honours the settings, meta keys and signals of Scrapy's own."""

    lazy = True

    def __init__(self, crawler: Crawler) -> None:
        self._crawler = crawler
        self._deadline = LeaseDeadline(Network.of(crawler).hosts)
        self._timeout = crawler.settings.getfloat("DOWNLOAD_TIMEOUT")
        self._max_size = crawler.settings.getint("DOWNLOAD_MAXSIZE")
        self._kept: OrderedDict[str, float] = OrderedDict()
        self._sessions: dict[Any, aiohttp.ClientSession] = {}

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        return cls(crawler)

    async def download_request(self, request: Request) -> Response:
        state = state_of(request)
        timeout = request.meta.get("download_timeout", self._timeout)
        # Behind a proxy, the only address connected to is the user's own choice.
        guard = Guard(state.private or bool(request.meta.get("proxy")), self._deadline)
        current_guard.set(guard)
        try:
            async with asyncio.timeout(timeout) as limit:
                with self._deadline.watching(limit):
                    return await self._download(request, state, guard)
        except (aiohttp.ClientError, OSError, ValueError) as error:
            if self._deadline.has_passed:
                raise Refused(INTERRUPTED) from None
            if isinstance(error, TimeoutError):
                raise DownloadTimeoutError(f"no complete answer within {timeout:g} s") from None
            raise _translated(error, state, guard) from None

    async def close(self) -> None:
        for session in self._sessions.values():
            await session.close()

    async def _download(self, request: Request, state: RequestState, guard: Guard) -> Response:
        started = monotonic()
        options = self._options(request, state, started)
        url = URL(state.url, encoded=True)
        if state.url.endswith("?") and not url.raw_query_string:
            # yarl drops an empty query, which would request another URL than robots.txt allowed.
            url = url.with_path(f"{url.raw_path}?", encoded=True)
        async with self._session(request).request(request.method, url, **options) as answer:
            request.meta["download_latency"] = monotonic() - started
            state.status = answer.status
            headers = _headers_of(answer)
            usual = request.meta.get("download_maxsize", self._max_size) or 2**62
            limit = state.body_limit(answer.status, answer.headers, usual)
            chunks: list[bytes] = []
            stop = None
            try:
                size = answer.content_length
                self._announce(signals.headers_received, request, headers=headers, body_length=size)
                flags = await self._read(request, answer, limit, chunks)
            except StopDownload as error:
                stop, flags = error, ["download_stopped"]

        body = b"".join(chunks)[: limit.size]
        if body and answer.ok and _STILL_PACKED.search(headers.get(b"Content-Encoding") or b""):
            raise DownloadFailedError("the body has a Content-Encoding that cannot be unpacked")
        kind = responsetypes.from_args(headers=headers, url=request.url, body=body)
        response = kind(request.url, answer.status, body=body, flags=flags)
        response.headers = headers
        response.ip_address = ip_address(guard.peer) if guard.peer else None
        if version := answer.version:
            response.protocol = f"HTTP/{version.major}.{version.minor}"
        if stop and stop.fail:
            stop.response = response
            raise stop
        return response

    async def _read(
        self,
        request: Request,
        answer: aiohttp.ClientResponse,
        limit: BodyLimit,
        chunks: list[bytes],
    ) -> list[str]:
        """Add the body to *chunks*, as far as it is allowed. Return the response's flags."""
        most, cut = limit
        if not cut and answer.method != "HEAD" and (answer.content_length or 0) > most:
            raise _too_large(most)
        if not most:
            return [] if answer.content_length == 0 else ["truncated"]
        content, size = answer.content, 0
        try:
            while not content.at_eof():
                chunks.append(chunk := await content.readany())
                size += len(chunk)
                if chunk:
                    self._announce(signals.bytes_received, request, data=chunk)
                if cut and size > most:
                    return ["truncated"]
                if not cut and max(size, content.total_raw_bytes) > most:
                    raise _too_large(most)
            if error := content.exception():
                raise error
        except aiohttp.ClientPayloadError:
            fails = self._crawler.settings.getbool("DOWNLOAD_FAIL_ON_DATALOSS")
            if request.meta.get("download_fail_on_dataloss", fails):
                raise
            return ["dataloss"]
        return []

    def _session(self, request: Request) -> aiohttp.ClientSession:
        bind = request.meta.get("bindaddress") or self._crawler.settings["DOWNLOAD_BIND_ADDRESS"]
        bind = tuple(bind) if isinstance(bind, list) else bind
        if bind not in self._sessions:
            self._sessions[bind] = open_session(bind)
        return self._sessions[bind]

    def _options(self, request: Request, state: RequestState, now: float) -> dict[str, Any]:
        headers = [
            (name.decode(), value.decode("utf-8", "replace"))
            for name, values in request.headers.items()
            for value in values
        ]
        if not self._keeps_connection(state.origin, now):
            headers.append(("Connection", "close"))
        options = {"headers": headers, "allow_redirects": False, "proxy": request.meta.get("proxy")}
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
        settings, context = self._crawler.settings, ssl.create_default_context()
        if not settings.getbool("DOWNLOAD_VERIFY_CERTIFICATES"):
            context.check_hostname, context.verify_mode = False, ssl.CERT_NONE
        if settings.getpriority("DOWNLOADER_CLIENT_TLS_CIPHERS"):
            context.set_ciphers(settings["DOWNLOADER_CLIENT_TLS_CIPHERS"] or "DEFAULT")
        if lowest := settings["DOWNLOAD_TLS_MIN_VERSION"]:
            context.minimum_version = _TLS_VERSIONS[lowest]
        if highest := settings["DOWNLOAD_TLS_MAX_VERSION"]:
            context.maximum_version = _TLS_VERSIONS[highest]
        return context

    def _keeps_connection(self, origin: str, now: float) -> bool:
        kept = self._kept
        if kept.pop(origin, None) is None:
            while kept and next(iter(kept.values())) < now - 2 * KEEP_ALIVE:
                kept.popitem(last=False)
            if len(kept) >= _MOST_KEPT:
                return False
        kept[origin] = now
        return True

    def _announce(self, signal: object, request: Request, **arguments: object) -> None:
        """Send a signal, whose handlers may raise `StopDownload`."""
        send, spider = self._crawler.signals.send_catch_log, self._crawler.spider
        for _, result in send(signal, request=request, spider=spider, **arguments):
            if isinstance(result, Failure) and isinstance(result.value, StopDownload):
                raise result.value


def _headers_of(answer: aiohttp.ClientResponse) -> Headers:
    headers = Headers(answer.raw_headers)
    if (headers.get(b"Content-Encoding") or b"").lower() in _UNPACKED:
        # aiohttp unpacks the body as it arrives, so these no longer describe it.
        del headers[b"Content-Encoding"]
        headers.pop(b"Content-Length", None)
    return headers


def _too_large(limit: int) -> Refused:
    return Refused(Verdict(Outcome.TOO_LARGE, f"the body is larger than {limit / 2**20:.3g} MiB"))


def _translated(error: Exception, state: RequestState, guard: Guard) -> Exception:
    """Scrapy's exception for what may pass, and a refusal for what will not."""
    match error:
        case aiohttp.ClientConnectorCertificateError(certificate_error=cause):
            reason = getattr(cause, "verify_message", None) or cause
            return Refused(Verdict(Outcome.INSECURE, f"the certificate is not valid: {reason}"))
        case aiohttp.ClientSSLError(os_error=cause):
            reason = getattr(cause, "reason", None) or cause
            return Refused(Verdict(Outcome.INSECURE, f"the TLS handshake failed: {reason}"))
        case aiohttp.ClientConnectorError() if guard.refused:
            reason = f"{state.host} leads to the private address {guard.refused}"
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
        case aiohttp.ClientPayloadError():
            return ResponseDataLossError("the answer was cut off or garbled")
        case ValueError():
            return Refused(Verdict(Outcome.INVALID_URL, "the URL cannot be requested"))
    return DownloadFailedError(f"the answer was cut off or garbled ({type(error).__name__})")
