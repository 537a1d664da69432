"""The HTTP(S) download handler.

Scrapy's own cannot check the address that it really connects to, nor stop at a body's first bytes,
and it sends a request again, without any gap, when a kept connection is cut.
"""

import asyncio
import re
import ssl
from collections import OrderedDict
from functools import cached_property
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
    StopDownload,
)
from scrapy.http import Headers, HtmlResponse, Response
from scrapy.responsetypes import responsetypes
from twisted.python.failure import Failure
from yarl import URL

from crawlpolicy.network.deadline import LeaseDeadline
from crawlpolicy.network.extension import Network
from crawlpolicy.network.hosts import INTERRUPTED
from crawlpolicy.network.requests import BodyLimit, Refused, RequestState, state_of
from crawlpolicy.network.responses import is_html, media_type_of
from crawlpolicy.network.session import KEEP_ALIVE, Guard, current_guard, open_session
from crawlpolicy.policy.outcomes import Outcome, Verdict

# Together with the requests under way, this stays below the usual limit of 1,024 open files.
_MOST_KEPT = 400
_UNPACKED = (b"gzip", b"deflate", b"br", b"zstd")
_STILL_PACKED = re.compile(rb"gzip|deflate|compress|zstd|\bbr\b", re.IGNORECASE)


class Handler:
    lazy = True

    def __init__(self, crawler: Crawler) -> None:
        self._crawler = crawler
        self._deadline = LeaseDeadline(Network.of(crawler).hosts)
        self._timeout = crawler.settings.getfloat("DOWNLOAD_TIMEOUT")
        self._max_size = crawler.settings.getint("DOWNLOAD_MAXSIZE")
        self._kept: OrderedDict[str, float] = OrderedDict()
        self._session = open_session(crawler.settings["DOWNLOAD_BIND_ADDRESS"])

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
                    return await self._download(request, state)
        except (aiohttp.ClientError, OSError, ValueError) as error:
            if self._deadline.has_passed:
                raise Refused(INTERRUPTED) from None
            if isinstance(error, TimeoutError):
                raise DownloadTimeoutError(f"no complete answer within {timeout:g} s") from None
            raise _translated(error, state, guard) from None

    async def close(self) -> None:
        await self._session.close()

    async def _download(self, request: Request, state: RequestState) -> Response:
        started = monotonic()
        options = self._options(request, state, started)
        url = URL(state.url, encoded=True)
        if state.url.endswith("?") and not url.raw_query_string:
            # yarl drops an empty query, which would request another URL than robots.txt allowed.
            url = url.with_path(f"{url.raw_path}?", encoded=True)
        async with self._session.request(request.method, url, **options) as answer:
            request.meta["download_latency"] = monotonic() - started
            state.status = answer.status
            headers = _headers_of(answer)
            media_type = media_type_of(answer.headers.get("Content-Type"))
            usual = request.meta.get("download_maxsize", self._max_size) or 2**62
            body_limit = state.body_limit(answer.status, media_type, usual)
            stop = self._announce(request, headers, answer.content_length)
            body, whole = await _read(answer, BodyLimit(0, cut=True) if stop else body_limit)

        if body and answer.ok and _STILL_PACKED.search(headers.get(b"Content-Encoding") or b""):
            raise DownloadFailedError("the body has a Content-Encoding that cannot be unpacked")
        kind: type[Response] = HtmlResponse
        if not is_html(media_type, body):
            kind = responsetypes.from_args(headers=headers, url=request.url, body=body)
        response = kind(request.url, answer.status, body=body, flags=[] if whole else ["truncated"])
        response.headers = headers
        if version := answer.version:
            response.protocol = f"HTTP/{version.major}.{version.minor}"
        if stop and stop.fail:
            stop.response = response
            raise stop
        return response

    def _options(self, request: Request, state: RequestState, now: float) -> dict[str, Any]:
        headers = [
            (name.decode(), value.decode("utf-8", "replace"))
            for name, values in dict.items(request.headers)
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
    def _tls(self) -> ssl.SSLContext | bool:
        verify = self._crawler.settings.getbool("DOWNLOAD_VERIFY_CERTIFICATES")
        return verify and ssl.create_default_context()

    def _keeps_connection(self, origin: str, now: float) -> bool:
        kept = self._kept
        if kept.pop(origin, None) is None:
            while kept and next(iter(kept.values())) < now - 2 * KEEP_ALIVE:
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


async def _read(answer: aiohttp.ClientResponse, body_limit: BodyLimit) -> tuple[bytes, bool]:
    """The body, as far as it is allowed, and whether that is all of it."""
    limit, cut = body_limit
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
        case ValueError():
            return Refused(Verdict(Outcome.INVALID_URL, "the URL cannot be requested"))
    return DownloadFailedError(f"the answer was cut off or garbled ({type(error).__name__})")
