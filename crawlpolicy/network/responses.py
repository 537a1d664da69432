"""What a response says about its own use."""

import re
from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from string import punctuation
from typing import NamedTuple, Self
from urllib.parse import quote_from_bytes
from weakref import WeakKeyDictionary, ref

from scrapy.http import Headers, HtmlResponse, Response, TextResponse

from crawlpolicy.document.encoding import encoding_of
from crawlpolicy.document.fetched import Document
from crawlpolicy.document.formats import has_signature, is_document
from crawlpolicy.document.parsed import ParsedPage
from crawlpolicy.document.scan import Scan, read_refresh
from crawlpolicy.document.urls import resolve, without_route
from crawlpolicy.network.internals import was_given_encoding
from crawlpolicy.policy.directives import Directives
from crawlpolicy.policy.outcomes import Verdict
from crawlpolicy.policy.responses import REDIRECTS
from crawlpolicy.policy.usage import Usage, judge_usage, usage_of

_HEADERS = (b"X-Robots-Tag", b"Content-Usage", b"Content-Signal", b"Tdm-Reservation")
_SELF_CLOSED = re.compile(rb"<(script|style|title|iframe|textarea)(\s[^<>]*)?/>")
_PACKING = re.compile(r"gzip|deflate|compress|zstd|\bbr\b", re.IGNORECASE)
_PARSED: WeakKeyDictionary[Response, ParsedPage] = WeakKeyDictionary()
_TYPE_END = re.compile(r"[;,\s]")
_HTML_START = re.compile(
    rb"(?:\xef\xbb\xbf|\s|<\?.*?>|<!--.*?-->)*+<(?:!doctype\s+html|html|head|body|meta|title)\b",
    re.IGNORECASE | re.DOTALL,
)


# `Headers` is a dict of lists under names in title case. Its own methods convert and check every
# name and value, which would be a twentieth of a light crawl's work.
def headers_of(pairs: Iterable[tuple[bytes, bytes]]) -> Headers:
    headers = Headers()
    for name, value in pairs:
        dict.setdefault(headers, name.title(), []).append(value)
    return headers


def header_values(response: Response, name: bytes) -> list[str]:
    return [value.decode("latin-1") for value in dict.get(response.headers, name.title(), ())]


def header(response: Response, name: bytes) -> str | None:
    return last_value(response.headers, name)


def last_value(headers: Headers, name: bytes) -> str | None:
    values: list[bytes] | None = dict.get(headers, name.title())
    return values[-1].decode("latin-1") if values else None


def redirect_target(response: Response, *, routes: bool = False) -> str | None:
    """Where a redirect leads, if that is an http(s) URL. Raise ValueError if it is malformed."""
    location = response.headers.get(b"Location") if response.status in REDIRECTS else None
    if not location:
        return None
    target = quote_from_bytes(location, safe=punctuation + " ")
    # A browser takes the fragment along, unless the target has its own.
    if routes and "#" not in target:
        target += "#" + response.url.partition("#")[2]
    return resolve(target, response.url, routes)


def refresh_target(response: Response, page: Scan | None, url: str) -> str | None:
    """Where a Refresh header or a meta refresh leads at once, if that is another URL."""
    if b"Refresh" in response.headers.keys():  # noqa: SIM118 (the keys are quicker to ask)
        value = quote_from_bytes(response.headers[b"Refresh"] or b"", safe=punctuation + " ")
        target, is_immediate = read_refresh(value)
        own = without_route(url)
        with suppress(ValueError):
            if target and is_immediate and (target := resolve(target, url)) not in (own, None):
                return target
    return page.refresh if page else None


def with_encoding(response: Response, url: str) -> Response:
    """The response as a browser takes it, so that links, items and spiders share one decoding."""
    if was_given_encoding(response):
        return response
    if encoding := page_encoding(response.headers, response.body, url):
        return response.replace(cls=HtmlResponse, encoding=encoding)
    if not isinstance(response, TextResponse) or names_packing(response.headers):
        return response
    content_type = header(response, b"Content-Type")
    return response.replace(encoding=encoding_of(content_type, response.body, url))


def names_packing(headers: Headers) -> bool:
    """Some servers put a charset or other nonsense into Content-Encoding, which browsers ignore."""
    return bool(_PACKING.search(last_value(headers, b"Content-Encoding") or ""))


def page_encoding(headers: Headers, body: bytes, url: str) -> str | None:
    """None unless a browser would show a page. Scrapy goes by the URL's ending, and misses some."""
    content_type = last_value(headers, b"Content-Type")
    if not names_packing(headers) and is_html(media_type_of(content_type), body):
        return encoding_of(content_type, body, url)
    return None


def media_type_of(content_type: str | None) -> str:
    return _TYPE_END.split((content_type or "").strip(), 1)[0].lower()


def is_html(media_type: str, body: bytes) -> bool:
    """Whether a browser would show a page, whose meta tags must then be obeyed."""
    if media_type in ("", "text/xml", "application/xml"):
        return bool(_HTML_START.match(body, 0, 2048))
    return media_type in ("text/html", "application/xhtml+xml") and not has_signature(body)


def markup_of(response: Response) -> bytes:
    """A page's body, fit for an HTML parser. To one, XHTML's `<script/>` would never end."""
    if media_type_of(header(response, b"Content-Type")).endswith("xml"):
        return _SELF_CLOSED.sub(rb"<\1\2></\1>", response.body)
    return response.body


def parsed_page(response: TextResponse, url: str) -> ParsedPage:
    """The same one for all who ask about this response, which came from *url*."""
    page = _PARSED.get(response)
    if page is None or page.url != url:
        page = _PARSED[response] = ParsedPage(markup_of(response), url, response.encoding)
    return page


def is_pdf_or_office(response: Response, url: str) -> bool:
    content_type = header(response, b"Content-Type") or ""
    if is_document(content_type, url, header(response, b"Content-Disposition") or ""):
        return True
    return has_signature(response.body)


def document_of(response: Response, url: str, fetched_at: str | None = None) -> Document:
    """A response as extraction takes it. Without *fetched_at*, it has just arrived."""
    is_page = isinstance(response, HtmlResponse) and bool(response.body)
    media_type = media_type_of(header(response, b"Content-Type"))
    is_cut = "truncated" in response.flags and is_pdf_or_office(response, url)
    body = markup_of(response) if is_page else response.body
    return Document(
        url=url,
        body=b"" if is_cut else body,
        truncated=is_cut,
        encoding=response.encoding if isinstance(response, TextResponse) else "utf-8",
        media_type="text/html" if is_page else media_type,
        language=header(response, b"Content-Language"),
        fetched_at=datetime.fromisoformat(fetched_at) if fetched_at else datetime.now(UTC),
    )


class RobotsTags(NamedTuple):
    """The meta tags and headers that may address the bot, as they were written."""

    meta: list[tuple[str, str]]
    headers: dict[str, list[str]]

    @classmethod
    def of(cls, response: Response, scan: Scan | None, bot: str) -> Self:
        names = ("robots", bot.lower(), "tdm-reservation")
        present = response.headers.keys()
        return cls(
            [tag for tag in scan.meta if tag[0] in names] if scan else [],
            {name.decode(): header_values(response, name) for name in _HEADERS if name in present},
        )

    def without_directives(self) -> Self:
        """Only what reserves uses, for a crawl of one's own site."""
        meta = [tag for tag in self.meta if tag[0] == "tdm-reservation"]
        headers = {name: said for name, said in self.headers.items() if name != "X-Robots-Tag"}
        return type(self)(meta, headers)

    def directives(self, bot: str) -> Directives:
        return Directives.parse(self.meta, self.headers.get("X-Robots-Tag", ()), bot)

    def usage(self, robots: Usage, tdmrep: bool | None, noai: bool) -> Usage:
        return usage_of(
            robots=robots,
            content_usage=self.headers.get("Content-Usage", ()),
            content_signal=self.headers.get("Content-Signal", ()),
            tdm_header=",".join(self.headers.get("Tdm-Reservation", ())),
            meta=self.meta,
            tdmrep=tdmrep,
            noai=noai,
        )


@dataclass(frozen=True, slots=True, kw_only=True)
class ResponseInfo:
    """A response's links, directives and opt-outs."""

    #: The one scan of an HTML body, which serves both directives and links.
    scan: Scan | None
    tags: RobotsTags
    directives: Directives
    usage: Usage
    #: Where it sends a browser at once, with a Refresh header or tag.
    refresh: str | None = None
    #: The response that was scanned, and how.
    source: ref[Response] | None = None
    scanner: Callable[[HtmlResponse, str], Scan] | None = None

    def __reduce__(self) -> tuple[type[None], tuple[()]]:
        # Spiders copy `meta` into new requests, which JOBDIR pickles. Those do not need this.
        return type(None), ()

    def with_links_of(self, response: Response, url: str) -> Self:
        """A user's middleware may have replaced the page, which changes only its links."""
        is_replaced = self.source is not None and self.source() is not response
        if is_replaced and self.scanner and isinstance(response, HtmlResponse):
            return replace(self, scan=self.scanner(response, url))
        return self

    def judge(self, purpose: str | None) -> Verdict:
        """Whether the page may give an item now."""
        verdict = self.directives.judge(datetime.now(UTC))
        return judge_usage(self.usage, purpose) if verdict.ok else verdict
