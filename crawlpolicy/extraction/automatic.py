"""The fields that need no rules: the common ones, and those of the page's type."""

from collections.abc import Callable
from importlib import import_module
from typing import Any

from turbohtml import Text

from crawlpolicy.extraction.content.scored import ScoredPage
from crawlpolicy.extraction.content.selection import Content
from crawlpolicy.extraction.page import snippet
from crawlpolicy.extraction.types.previews import picture_fields


def typed(page: ScoredPage) -> ScoredPage:
    """The page with its type settled, and its content chosen for that type."""
    if page.kind not in ("auto", "article"):
        return page
    from crawlpolicy.extraction.types.article_end import article_end
    from crawlpolicy.extraction.types.detection import page_type

    kind = page.kind
    if kind == "auto":
        kind = page_type(page)
    end = None
    if kind == "article":
        end = article_end(page)
    is_surprise = kind in ("article", "discussion") and page.prediction.types.get(kind, 0) <= 0.5
    if end is not None or (is_surprise and page.kind == "auto"):
        return page.as_kind(kind, end)
    page.kind = kind
    return page


def automatic_fields(page: ScoredPage, content: Content) -> dict[str, Any]:
    kind = page.kind
    fields = {
        "type": kind,
        "title": page.title,
        "text": content.text,
        "language": page.language,
        "snippet": _snippet(page, content),
        **picture_fields(page, content.pictures),
    }
    return fields if kind == "page" else fields | reader_of(kind)(page)


def reader_of(kind: str) -> Callable[[ScoredPage], dict[str, Any]]:
    """Imported on demand, so that a job pays only for the types it meets."""
    name = "records.listing" if kind == "list" else f"types.{kind}"
    module = import_module(f"crawlpolicy.extraction.{name}")
    reader: Callable[[ScoredPage], dict[str, Any]] = module.read
    return reader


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
