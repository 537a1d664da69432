"""What a response says about its own use."""

import re
from dataclasses import dataclass
from datetime import UTC, datetime
from string import punctuation
from typing import NamedTuple, Self
from urllib.parse import quote_from_bytes

from scrapy.http import HtmlResponse, Response, TextResponse

from crawlpolicy.document.scan import Scan
from crawlpolicy.document.urls import resolve
from crawlpolicy.extraction.plan import Document
from crawlpolicy.policy.directives import Directives
from crawlpolicy.policy.outcomes import Verdict
from crawlpolicy.policy.responses import REDIRECTS
from crawlpolicy.policy.usage import judge_usage, usage_of

_HEADERS = (b"X-Robots-Tag", b"Content-Usage", b"Content-Signal", b"Tdm-Reservation")
_SELF_CLOSED = re.compile(rb"<(script|style|title|iframe|textarea)(\s[^<>]*)?/>")
_TYPE_END = re.compile(r"[;,\s]")
_HTML_START = re.compile(
    rb"(?:\xef\xbb\xbf|\s|<\?.*?>|<!--.*?-->)*+<(?:!doctype\s+html|html|head|body|meta|title)\b",
    re.IGNORECASE | re.DOTALL,
)


def header_values(response: Response, name: bytes) -> list[str]:
    return [value.decode("latin-1") for value in response.headers.getlist(name)]


def header(response: Response, name: bytes) -> str | None:
    values = response.headers.getlist(name)
    return values[-1].decode("latin-1") if values else None


def redirect_target(response: Response) -> str | None:
    """Where a redirect leads, if that is an http(s) URL. Raise ValueError if it is malformed."""
    location = response.headers.get(b"Location") if response.status in REDIRECTS else None
    return (
        resolve(quote_from_bytes(location, safe=punctuation + " "), response.url)
        if location
        else None
    )


def media_type_of(content_type: str | None) -> str:
    return _TYPE_END.split((content_type or "").strip(), 1)[0].lower()


def is_html(media_type: str, body: bytes) -> bool:
    """Whether a browser would show a page, whose meta tags must then be obeyed."""
    if media_type in ("", "text/xml", "application/xml"):
        return bool(_HTML_START.match(body, 0, 2048))
    return media_type in ("text/html", "application/xhtml+xml")


def markup_of(response: Response) -> bytes:
    """A page's body, fit for an HTML parser. To one, XHTML's `<script/>` would never end."""
    if media_type_of(header(response, b"Content-Type")).endswith("xml"):
        return _SELF_CLOSED.sub(rb"<\1\2></\1>", response.body)
    return response.body


def document_of(response: Response, url: str) -> Document:
    """A response as extraction takes it."""
    is_page = isinstance(response, HtmlResponse) and bool(response.body)
    return Document(
        url=url,
        body=markup_of(response) if is_page else response.body,
        encoding=response.encoding if isinstance(response, TextResponse) else "utf-8",
        media_type="text/html" if is_page else media_type_of(header(response, b"Content-Type")),
        language=header(response, b"Content-Language"),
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

    def directives(self, bot: str) -> Directives:
        return Directives.parse(self.meta, self.headers.get("X-Robots-Tag", ()), bot)

    def usage(self, robots: dict[str, bool], tdmrep: bool | None, noai: bool) -> dict[str, bool]:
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
    usage: dict[str, bool]

    def __reduce__(self) -> tuple[type[None], tuple[()]]:
        # Spiders copy `meta` into new requests, which JOBDIR pickles. Those do not need this.
        return type(None), ()

    def judge(self, purpose: str | None) -> Verdict:
        """Whether the page may give an item now."""
        verdict = self.directives.judge(datetime.now(UTC))
        return judge_usage(self.usage, purpose) if verdict.ok else verdict
