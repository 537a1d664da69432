"""What is extracted, from what, and with what result."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, Literal, Self

from crawlpolicy.document.fetched import Document
from crawlpolicy.document.formats import has_signature, is_document, is_vague
from crawlpolicy.policy.directives import Directives
from crawlpolicy.policy.outcomes import Verdict
from crawlpolicy.policy.usage import usage_of

if TYPE_CHECKING:
    from crawlpolicy.document.scan import Scan
    from crawlpolicy.extraction.values.relative_dates import RelativeDates
    from crawlpolicy.rules import Rules

#: The keys of `types.table.PAGE_TYPES`, for a process that loads no reader.
TypeName = Literal[
    "article", "product", "image", "video", "discussion", "list", "event", "job", "page"
]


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
    #: What a page gives a record for, in place of one item: one of `ROW_KINDS`, or a selector.
    rows: str | None = None
    #: A section with more characters of Markdown is cut between its blocks.
    section_size: int = 2000
    #: The documents are records' own pages, so one in JSON holds a record's fields.
    is_of_record: bool = False

    @property
    def is_light(self) -> bool:
        """Whether it only applies selectors, whose time no page can make explode."""
        if self.kind != "custom" or self.extractor or self.rows or "markdown" in self.include:
            return False
        return self.rules is not None and self.rules.are_light


@dataclass(frozen=True, kw_only=True, slots=True)
class ResponseFacts:
    """What an item takes from the response and its site, and not from the content."""

    directives: Directives = field(default_factory=Directives)
    usage: dict[str, bool | str] = field(default_factory=dict)
    canonical_url: str | None = None
    #: Needed only if the plan includes `links`.
    links: tuple[str, ...] = ()

    @classmethod
    def of_markup(cls, scan: Scan, bot: str) -> Self:
        """For a page that came with no headers and no robots.txt."""
        directives = Directives.parse(scan.meta, (), bot)
        usage = usage_of(
            robots={},
            content_usage=(),
            content_signal=(),
            tdm_header=None,
            meta=scan.meta,
            tdmrep=None,
            noai=directives.noai,
        )
        links = (*scan.links, *scan.nofollow)
        return cls(directives=directives, usage=usage, canonical_url=scan.canonical, links=links)


def is_pdf_or_office(document: Document) -> bool:
    """Also where only the body shows it, whatever type the server named."""
    if is_document(document.media_type, document.url) or has_signature(document.body):
        return True
    return is_vague(document.media_type) and document.truncated


def time_limit(document: Document, page_limit: float) -> float:
    """A PDF or office file may be a whole book, so it is allowed the time of six pages."""
    return page_limit * 6 if is_pdf_or_office(document) else page_limit


def check_content(content: str) -> None:
    """Raise ValueError, naming the cause, unless *content* is a value for `Plan.content`."""
    if content not in ("auto", "all"):
        from crawlpolicy.rules.selector import compiled  # It loads the HTML parser.

        compiled(content)


@dataclass(frozen=True, kw_only=True, slots=True)
class Record:
    """One of the cards, rows, posts, variants or sections of a page."""

    key: str
    #: `url`, which is its own link or else its page's, and its own fields.
    fields: dict[str, Any]
    #: Its own page, if it has one.
    link: str | None = None
    #: What moves with the day or with its place in the listing, and so is no change.
    relative_dates: RelativeDates | None = None


@dataclass(frozen=True, kw_only=True, slots=True)
class Extraction:
    """What a document gave."""

    #: Empty under `rows`, where the page itself gives no item.
    fields: dict[str, Any]
    records: tuple[Record, ...] = ()
    next_page: str | None = None
    #: How many records the listing says that it has, on all of its pages.
    stated_total: int | None = None
    #: It is the second or a later page of a listing, article or thread.
    is_continuation: bool = False
    #: A phrase for the document's row in the ledger, such as why it has no text.
    note: str | None = None
    #: It is a document that is empty, cut short, damaged, encrypted or too large, so the fields
    #: say nothing of its content. A scanned one was read, and has no text.
    is_unread: bool = False
    #: The rules that found something here, and `content` if its selector did.
    matched: frozenset[str] = frozenset()
    #: What `without_relative_dates` leaves out, so that it does not count as a change.
    relative_dates: RelativeDates | None = None
    #: Why the page's directives forbid this item altogether.
    refusal: Verdict | None = None


class ExtractionError(Exception):
    """One page could not be extracted. The message is a line for the ledger."""


def reason_of(error: Exception) -> str:
    """A failure as a line for the ledger."""
    if isinstance(error, ExtractionError):
        return str(error)
    return " ".join(f"{type(error).__name__}: {error}".split())[:300]
