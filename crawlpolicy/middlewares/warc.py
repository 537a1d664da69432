"""Archives responses, except those that their site asks not to be kept."""

from collections.abc import Iterator, Mapping
from http.client import responses as phrases
from pathlib import Path
from typing import Self
from weakref import WeakKeyDictionary

from scrapy import Request, signals
from scrapy.crawler import Crawler
from scrapy.exceptions import NotConfigured
from scrapy.http import Response

from crawlpolicy import __version__
from crawlpolicy.document.urls import without_credentials, without_route
from crawlpolicy.export import output_failed
from crawlpolicy.job import ArgumentError
from crawlpolicy.job.values import is_secret_header
from crawlpolicy.network.extension import Network
from crawlpolicy.network.hosts import INTERRUPTED
from crawlpolicy.network.requests import Refused, RequestState, state_of
from crawlpolicy.rendering.documents import REUSED
from crawlpolicy.rendering.loader import Resource

_SECRET = {b"authorization", b"proxy-authorization", b"authentication-info"}
_SECRET |= {b"cookie", b"set-cookie", b"set-cookie2"}
_SHORTEST_SECRET = 3
# The body is kept whole and unpacked, so these no longer describe it.
_FRAMING = {b"content-length", b"transfer-encoding"}

_Record = tuple[str, str, list[tuple[str, str]], bytes, dict[str, str]]


class WarcMiddleware:
    """Writes responses and no requests, so that nothing the user sent can reach the file."""

    def __init__(self, crawler: Crawler, path: Path) -> None:
        from crawlpolicy.export.warc import Archive

        settings = crawler.settings
        info = {
            "software": f"crawlpolicy/{__version__}",
            "format": "WARC File Format 1.0",
            "robots": "obey" if settings.getbool("ROBOTSTXT_OBEY") else "ignore",
        }
        try:
            self._archive = Archive(path, info)
        except OSError as error:
            raise ArgumentError(f"warc: cannot write to {path}: {error.strerror}") from None
        #: What pages have loaded while they are rendered, since a script may yet add noarchive.
        self._loaded: WeakKeyDictionary[RequestState, list[_Record]] = WeakKeyDictionary()
        self._signals = crawler.signals
        self._trust = Network.of(crawler).trust
        crawler.signals.connect(self._archive.close, signals.engine_stopped)

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        if not (path := crawler.settings.get("CRAWLPOLICY_WARC")):
            raise NotConfigured
        return cls(crawler, Path(path))

    def process_response(self, request: Request, response: Response) -> Response:
        # A 304 has no body, and so does not show whether its page says noarchive.
        if {"internal", "sampled", "kept"} & {*response.flags} or response.status == 304:
            return response
        state = state_of(request)
        records = self._loaded.pop(state, [])
        if _is_barred(state):
            return response
        # Without its request, the answer to a POST would pass for that to a GET.
        if REUSED not in response.flags and not state.may_post:
            records.insert(0, self._record(state, response))
        if isinstance(state, Resource) and not state.loader.closed:
            self._loaded.setdefault(state.loader.page, []).extend(records)
            return response
        try:
            for record in records:
                self._archive.add_response(*record)
        except OSError as error:
            error.filename = str(self._archive.path)
            self._signals.send_catch_log(output_failed, error=error, has_lost_items=False)
            # The URL stays in the queue, so that the resumed run archives it.
            raise Refused(INTERRUPTED) from None
        return response

    def _record(self, state: RequestState, response: Response) -> _Record:
        facts = {"WARC-Truncated": "length"} if "truncated" in response.flags else {}
        if state.cached_at:
            facts["WARC-Date"] = f"{state.cached_at:%Y-%m-%dT%H:%M:%SZ}"
        return (
            without_route(without_credentials(response.url)),
            f"{response.status} {phrases.get(response.status, 'Unknown')}",
            list(_headers(response, self._trust.headers_for(state.origin) or {})),
            response.body,
            facts,
        )


def _is_barred(state: RequestState) -> bool:
    """What a page loads is part of that page."""
    if isinstance(state, Resource) and _is_barred(state.loader.page):
        return True
    return state.info is None or state.info.directives.noarchive


def _headers(response: Response, sent: Mapping[str, str]) -> Iterator[tuple[str, str]]:
    texts = [value for name, value in sent.items() if is_secret_header(name)]
    # Each cookie's value is a secret by itself.
    cookies = ";".join(value for name, value in sent.items() if name.lower() == "cookie")
    texts += [cookie.partition("=")[2].strip() for cookie in cookies.split(";")]
    secrets = [text.encode() for text in texts if len(text) >= _SHORTEST_SECRET]
    for name, values in response.headers.items():
        if name.lower() in _SECRET or name.lower() in _FRAMING:
            continue
        for value in values:
            # Some servers echo a key or a token that they were sent.
            for secret in secrets:
                value = value.replace(secret, b"***")
            yield name.decode("latin-1"), value.decode("utf-8", "replace")
    yield "Content-Length", str(len(response.body))
