"""Every field that extraction gives for each page and file of the public sets."""

from base64 import b64decode
from collections.abc import Iterator
from datetime import UTC, datetime
from typing import Any

from crawlpolicy.document.fetched import Document
from crawlpolicy.extraction.extract import extract
from crawlpolicy.extraction.plan import Plan
from tests.data import rows

#: Each set of pages, and the value of `extract` that it is read with.
SETS = {
    "articles": "article",
    "products": "product",
    "forums": "discussion",
    "listings": "list",
    "pages": "auto",
    "passages": "auto",
    "languages": "auto",
    "recipes": "page",
}
_FETCHED_AT = datetime(2025, 6, 1, tzinfo=UTC)


def cases(every: int) -> Iterator[tuple[str, dict[str, Any]]]:
    for name, kind in SETS.items():
        for number, row in list(enumerate(rows(f"{name}.jsonl.xz")))[::every]:
            yield f"{name} {number} {row['url']}", _fields(row["url"], row["html"].encode(), kind)
    for site in rows("recorded.jsonl.xz"):
        pages = [each for each in site["responses"] if "html" in (each["content_type"] or "")]
        for page in pages[::every]:
            url = f"http://shop.test{page['path']}"
            yield f"{site['site']} {url}", _fields(url, page["body"].encode(), "auto")
    for row in rows("tables.jsonl.xz")[::every]:
        body = b64decode(row["pdf_b64"])
        yield row["name"], _fields("https://example.com/a.pdf", body, "auto", "application/pdf")


def _fields(url: str, body: bytes, kind: str, media_type: str = "text/html") -> dict[str, Any]:
    document = Document(
        url=url, body=body, encoding="utf-8", media_type=media_type, fetched_at=_FETCHED_AT
    )
    return extract(document, Plan(kind=kind, include=frozenset({"markdown"})))
