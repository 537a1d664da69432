"""What is extracted, and from what."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from crawlpolicy.extraction.rules import Rules


@dataclass(frozen=True, kw_only=True, slots=True)
class Document:
    """A fetched file. The body may be empty when it is neither HTML nor text."""

    url: str
    body: bytes
    encoding: str
    media_type: str
    #: The Content-Language header.
    language: str | None = None

    @property
    def text(self) -> str:
        return self.body.decode(self.encoding, "replace").removeprefix("\ufeff")

    @property
    def is_html(self) -> bool:
        return self.media_type in ("text/html", "application/xhtml+xml")


@dataclass(frozen=True, kw_only=True, slots=True)
class Plan:
    """The part of a job that decides an item's fields."""

    #: `page`, `auto`, `custom` or a page type.
    kind: str
    include: frozenset[str] = frozenset()
    rules: Rules | None = None
    #: The dotted path of a user's `Extractor` class.
    extractor: str | None = None
