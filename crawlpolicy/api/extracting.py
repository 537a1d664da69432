"""`crawlpolicy.extract`: the fields of a page that the caller has already."""

from collections.abc import Mapping, Sequence
from copy import deepcopy
from os import PathLike
from typing import Any, TypedDict, Unpack, overload

from crawlpolicy.document.encoding import encoding_of
from crawlpolicy.document.fetched import Document
from crawlpolicy.document.parsed import ParsedPage
from crawlpolicy.document.scan import scan
from crawlpolicy.extraction.item import extract_item
from crawlpolicy.extraction.plan import ResponseFacts
from crawlpolicy.job import ArgumentError, parse_job
from crawlpolicy.job.errors import quoted
from crawlpolicy.job.urls import absolute_url

Item = dict[str, Any]
_Rules = str | PathLike[str] | Mapping[str, Any] | Sequence[Mapping[str, Any]] | None


class _Arguments(TypedDict, total=False):
    """The keywords that `extract()` takes."""

    extract: str
    include: str | Sequence[str]
    content: str
    rules: _Rules


@overload
def extract(
    html: str | bytes, url: str, *, rows: str, **arguments: Unpack[_Arguments]
) -> list[Item]: ...
@overload
def extract(html: str | bytes, url: str, **arguments: Unpack[_Arguments]) -> Item: ...
def extract(
    html: str | bytes,
    url: str,
    *,
    extract: str = "auto",
    include: str | Sequence[str] = (),
    content: str = "auto",
    rules: _Rules = None,
    rows: str | None = None,
) -> Item | list[Item]:
    """Return the item of the page *html*, whose links are relative to *url*. Nothing is fetched.

    With *rows*, or rules that have their own, return the list of its records. The other arguments
    are those of a crawl too. A wrong one raises `ArgumentError`.
    """
    given = {"extract": extract, "include": include, "content": content, "rules": rules}
    job, _ = parse_job(given | {"rows": rows}, require_starts=False)
    plan = job.plan()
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
    found = extract_item(document, facts, plan, page.take_tree(body))
    if not plan.rows:
        return found.fields
    common = {"page_url": address, "directives": facts.directives.as_dict(), "usage": facts.usage}
    return [{"key": each.key, **each.fields, **deepcopy(common)} for each in found.records]
