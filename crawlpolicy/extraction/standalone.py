"""The item of a page that no crawl has fetched."""

from typing import Any

from crawlpolicy.document.fetched import Document
from crawlpolicy.document.scan import scan
from crawlpolicy.extraction.extract import extract
from crawlpolicy.extraction.plan import Plan
from crawlpolicy.policy.directives import Directives
from crawlpolicy.policy.restrictions import restrict


def item_of(document: Document, plan: Plan, bot: str) -> dict[str, Any]:
    """The fields that a crawl would give, but for those that tell how it found the page."""
    if plan.kind == "url":
        return {"url": document.url}
    fields = {"url": document.url} | extract(document, plan)
    page = scan(document.body if document.is_html else b"", document.url, document.encoding)
    if "links" in plan.include:
        fields.setdefault("links", [*page.links, *page.nofollow])
    if plan.kind != "custom":
        fields.setdefault("canonical_url", page.canonical)
    restrict(
        fields, Directives.parse(page.meta, (), bot), keep=plan.rules.names if plan.rules else ()
    )
    return fields
