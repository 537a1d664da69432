"""A fetched file, as extraction and rules are given it."""

from dataclasses import dataclass
from datetime import datetime

from crawlpolicy.document.encoding import decode
from crawlpolicy.document.formats import has_signature


@dataclass(frozen=True, kw_only=True, slots=True)
class Document:
    """A fetched file. The body may be empty when it is not HTML, text or a PDF or office file."""

    url: str
    body: bytes
    encoding: str
    media_type: str
    #: The Content-Language header.
    language: str | None = None
    #: The type of its kind of page, which `auto` takes in place of detecting one.
    type: str | None = None
    #: It is over the size limit, so its body was not kept.
    truncated: bool = False
    #: What dates such as "3 days ago" are counted from. Without it they are not read.
    fetched_at: datetime | None = None

    @property
    def text(self) -> str:
        return decode(self.body, self.encoding)

    @property
    def is_html(self) -> bool:
        is_called_html = self.media_type in ("text/html", "application/xhtml+xml")
        return is_called_html and not has_signature(self.body)
