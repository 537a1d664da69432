"""`crawlpolicy.extract`: the fields of a page that the caller has already."""

from collections.abc import Mapping, Sequence
from os import PathLike
from typing import Any

from crawlpolicy.document.encoding import encoding_of
from crawlpolicy.document.fetched import Document
from crawlpolicy.document.parsed import ParsedPage
from crawlpolicy.document.scan import scan
from crawlpolicy.extraction.item import extract_item
from crawlpolicy.extraction.plan import ResponseFacts
from crawlpolicy.job import ArgumentError, parse_job
from crawlpolicy.job.errors import quoted
from crawlpolicy.job.urls import absolute_url


def extract(
    html: str | bytes,
    url: str,
    *,
    extract: str = "auto",
    include: str | Sequence[str] = (),
    content: str = "auto",
    rules: str | PathLike[str] | Mapping[str, Any] | Sequence[Mapping[str, Any]] | None = None,
) -> dict[str, Any]:
    """Return the item of the page *html*, whose links are relative to *url*. Nothing is fetched.

    The other arguments are those of a crawl. A wrong one raises `ArgumentError`.
    """
    job, _ = parse_job(
        {"extract": extract, "include": include, "content": content, "rules": rules},
        require_starts=False,
    )
    address = absolute_url(url)
    if address is None:
        raise ArgumentError(f"url: {quoted(url)} is not an http or https URL")
    if isinstance(html, str):
        body, encoding = html.encode(errors="replace"), "utf-8"
    else:
        body, encoding = html, encoding_of(None, html, address)
    document = Document(url=address, body=body, encoding=encoding, media_type="text/html")
    page = ParsedPage(body, address, encoding)
    facts = ResponseFacts.of_markup(scan(page), job.bot_name)
    return extract_item(document, facts, job.plan(), page.take_tree(body)).fields
