"""What is extracted, from what, and with what result."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from crawlpolicy.document.fetched import Document
from crawlpolicy.document.formats import has_signature, is_document, is_vague

if TYPE_CHECKING:
    from crawlpolicy.extraction.values.relative_dates import RelativeDates
    from crawlpolicy.rules import Rules


@dataclass(frozen=True, kw_only=True, slots=True)
class Plan:
    """The part of a job that decides an item's fields."""

    #: `page`, `auto`, `custom` or a page type.
    kind: str
    include: frozenset[str] = frozenset()
    rules: Rules | None = None
    #: The dotted path of a user's `Extractor` class.
    extractor: str | None = None
    #: Where `text` and `markdown` come from: `auto`, `all`, or a CSS or XPath selector.
    content: str = "auto"

    @property
    def is_light(self) -> bool:
        """Whether it only applies selectors, whose time no page can make explode."""
        if self.kind != "custom" or self.extractor or "markdown" in self.include:
            return False
        return self.rules is not None and self.rules.are_light


def is_pdf_or_office(document: Document) -> bool:
    """Also where only the body shows it, because the file's name came in a header."""
    if is_document(document.media_type, document.url):
        return True
    return is_vague(document.media_type) and (document.truncated or has_signature(document.body))


def time_limit(document: Document, page_limit: float) -> float:
    """A PDF or office file may be a whole book, so it is allowed the time of six pages."""
    return page_limit * 6 if is_pdf_or_office(document) else page_limit


def check_content(content: str) -> None:
    """Raise ValueError, naming the cause, unless *content* is a value for `Plan.content`."""
    if content not in ("auto", "all"):
        from crawlpolicy.rules.selector import compiled  # It loads the HTML parser.

        compiled(content)


@dataclass(frozen=True, kw_only=True, slots=True)
class Extraction:
    """What a document gave."""

    fields: dict[str, Any]
    #: A phrase for the document's row in the ledger, such as why it has no text.
    note: str | None = None
    #: It is a document that is empty, cut short, damaged, encrypted or too large, so the fields
    #: say nothing of its content. A scanned one was read, and has no text.
    is_unread: bool = False
    #: The rules that found something here, and `content` if its selector did.
    matched: frozenset[str] = frozenset()
    #: What `without_relative_dates` leaves out, so that it does not count as a change.
    relative_dates: RelativeDates | None = None


def reason_of(error: Exception) -> str:
    """A failure as a line for the ledger."""
    return " ".join(f"{type(error).__name__}: {error}".split())[:300]
