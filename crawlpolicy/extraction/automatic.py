"""The fields that need no rules: the common ones, and those of the page's type."""

from dataclasses import replace
from typing import Any

from turbohtml import Document as Tree
from turbohtml import Text

from crawlpolicy.document.fetched import Document
from crawlpolicy.extraction.content import selection
from crawlpolicy.extraction.content.learned.models import Models, packaged_models
from crawlpolicy.extraction.content.scored import ScoredPage
from crawlpolicy.extraction.content.selection import Content
from crawlpolicy.extraction.markdown.page import to_markdown
from crawlpolicy.extraction.page import snippet
from crawlpolicy.extraction.page.conventions import rewrite_conventions
from crawlpolicy.extraction.plan import Extraction, Plan
from crawlpolicy.extraction.types.article_end import article_end
from crawlpolicy.extraction.types.detection import page_type
from crawlpolicy.extraction.types.previews import picture_fields
from crawlpolicy.extraction.types.table import PAGE_TYPES
from crawlpolicy.extraction.values.relative_dates import take_relative_dates

_UNMATCHED = "the content selector matched nothing, so the content was found automatically"


def read_page(document: Document, tree: Tree, plan: Plan, models: Models | None) -> Extraction:
    # The user wrote the selector for the page as it was sent.
    has_selector = plan.content not in ("auto", "all")
    roots = selection.select_roots(tree, plan.content) if has_selector else []
    rewrite_conventions(tree)
    page = ScoredPage(tree, document, models or packaged_models(), plan.kind)
    _settle_type(page)
    if roots:
        content = selection.selected_content(page, roots)
    elif plan.content == "all":
        content = selection.visible_content(page)
    else:
        content = selection.automatic_content(page)
    fields = {} if plan.kind == "custom" else _fields(page, content)
    if "markdown" in plan.include:
        if not roots and plan.content != "all":
            content = selection.illustrated(page, content)
        fields["markdown"] = to_markdown(page, content)
    result = Extraction(fields=fields)
    if document.fetched_at:
        relative = take_relative_dates(fields, page.dates.relative_phrases)
        result = replace(result, relative_dates=relative)
    page.close()
    if roots:
        return replace(result, matched=frozenset({"content"}))
    if has_selector:
        return replace(result, note=_UNMATCHED)
    return result


def _settle_type(page: ScoredPage) -> None:
    """Detect the type where that is asked for, and choose the content anew if it has to be."""
    kind = page_type(page) if page.kind == "auto" else page.kind
    end = article_end(page) if kind == "article" else None
    is_detected = page.kind == "auto" and kind in ("article", "discussion")
    if end is not None or (is_detected and page.prediction.types.get(kind, 0) <= 0.5):
        page.read_as(kind, end)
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
    marked = page.tree.select(snippet.MARKED)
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
