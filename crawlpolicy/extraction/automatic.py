"""The fields that need no rules: the common ones, and those of the page's type."""

from dataclasses import replace
from typing import Any

from turbohtml import Document as Tree
from turbohtml import Element, Text

from crawlpolicy.document.fetched import Document
from crawlpolicy.document.pager import pager_of
from crawlpolicy.extraction.content import selection
from crawlpolicy.extraction.content.learned.models import Models, packaged_models
from crawlpolicy.extraction.content.scored import ScoredPage
from crawlpolicy.extraction.content.selection import Content
from crawlpolicy.extraction.page import snippet
from crawlpolicy.extraction.page.conventions import rewrite_conventions
from crawlpolicy.extraction.plan import Extraction, Plan
from crawlpolicy.extraction.records.main_list import box_loose_records
from crawlpolicy.extraction.types.detection import page_type
from crawlpolicy.extraction.types.previews import picture_fields
from crawlpolicy.extraction.types.table import PAGE_TYPES
from crawlpolicy.extraction.values.relative_dates import take_relative_dates

_PAGED = ("list", "article", "discussion")
_UNMATCHED = "the content selector matched nothing, so the content was found automatically"


def read_page(document: Document, tree: Tree, plan: Plan, models: Models | None) -> Extraction:
    # The user wrote the selector for the page as it was sent.
    roots = selection.select_roots(tree, plan.content)
    rewrite_conventions(tree)
    if plan.kind == "list":
        box_loose_records(tree)
    page = ScoredPage(tree, document, models or packaged_models(), plan.kind)
    settle_type(page)
    content = chosen_content(page, plan, roots)
    fields = {} if plan.kind == "custom" else _fields(page, content)
    result = Extraction(fields=fields)
    if page.kind in _PAGED:
        pager = pager_of(tree, page.url, is_listing=bool(fields.get("items")))
        fields["next_page"] = pager.next
        result = replace(result, next_page=pager.next, is_continuation=pager.is_continuation)
    if "markdown" in plan.include:
        from crawlpolicy.extraction.markdown.page import to_markdown

        fields["markdown"] = to_markdown(page, selection.illustrated(page, content))
    if document.fetched_at:
        relative = take_relative_dates(fields, page.dates.relative_phrases)
        result = replace(result, relative_dates=relative)
    page.close()
    if roots:
        return replace(result, matched=frozenset({"content"}))
    if plan.content not in ("auto", "all"):
        return replace(result, note=_UNMATCHED)
    return result


def chosen_content(page: ScoredPage, plan: Plan, roots: list[Element]) -> Content:
    if roots:
        return selection.selected_content(page, roots)
    if plan.content == "all":
        return selection.visible_content(page)
    return selection.automatic_content(page)


def settle_type(page: ScoredPage) -> None:
    """Detect the type where that is asked for, and choose the content anew if it has to be."""
    kind = page_type(page) if page.kind == "auto" else page.kind
    foreign = PAGE_TYPES[kind].foreign_lines(page) if kind in PAGE_TYPES else ()
    is_detected = page.kind == "auto" and kind in ("article", "discussion")
    if foreign or (is_detected and page.prediction.types.get(kind, 0) <= 0.5):
        page.read_as(kind, foreign)
    page.kind = kind


def _fields(page: ScoredPage, content: Content) -> dict[str, Any]:
    return {
        "type": page.kind,
        "title": page.title,
        "text": content.text,
        "language": page.language,
        "snippet": _snippet(page, content),
        **picture_fields(page, content.pictures),
        **PAGE_TYPES[page.kind].read(page),
    }


def _snippet(page: ScoredPage, content: Content) -> str | None:
    description = page.meta("description", "og:description", "twitter:description")
    marked = page.elements("data-nosnippet")
    if not marked:
        return description or snippet.shortened(content.text)
    passages = snippet.marked_passages(page.tree)
    if description and (allowed := snippet.without(passages, description)):
        return allowed
    barred = {node for each in marked for node in each.descendants if type(node) is Text}
    texts = (
        line.written
        if barred.isdisjoint(line.nodes)
        else " ".join(node.data for node in line.nodes if node not in barred)
        for line in content.lines
    )
    return snippet.shortened(snippet.without(passages, " ".join(texts)) or "")
