"""The entry point: a document and a plan give an item's content fields.

The models and the code around them are imported late, because `extract=custom` needs neither.
"""

from __future__ import annotations

import copy
from dataclasses import replace
from typing import TYPE_CHECKING, Any

from turbohtml import Document as Tree

from crawlpolicy.document.fetched import Document
from crawlpolicy.document.tree import parse_html
from crawlpolicy.extraction.page import snippet
from crawlpolicy.extraction.plan import Extraction, Plan
from crawlpolicy.extraction.plugin import load_extractor, run_extractor

if TYPE_CHECKING:
    from crawlpolicy.extraction.content.learned.models import Models

_BLANK = Document(
    url="https://example.com/", body=b"<p>.", encoding="utf-8", media_type="text/html"
)


def prepare(plan: Plan) -> None:
    """Load what *plan* needs, so that the first page's time limit does not pay for it."""
    extract(_BLANK, Plan(kind=plan.kind, include=plan.include, rows=plan.rows))
    if plan.extractor:
        load_extractor(plan.extractor)


def extract(document: Document, plan: Plan, models: Models | None = None) -> dict[str, Any]:
    """The JSON-safe fields that come from the content. *models* replace the packaged ones."""
    return run(document, plan, models).fields


def run(
    document: Document, plan: Plan, models: Models | None = None, tree: Tree | None = None
) -> Extraction:
    """The fields, with what the ledger and the summary should know of how they were found."""
    if plan.kind == "auto" and document.type and document.is_html:
        plan = replace(plan, kind=document.type)
    if tree is None:
        tree = parse_html(document.text if document.is_html else "")
    if plan.rows:
        from crawlpolicy.extraction.rows import read_rows

        return read_rows(document, tree, plan, models)
    may_set_snippet = plan.extractor or (plan.rules and "snippet" in plan.rules.names)
    barred = snippet.marked_passages(tree) if may_set_snippet else []
    custom = _custom_fields(tree, document.url, plan)
    automatic = Extraction(fields={})
    if plan.kind != "custom" or "markdown" in plan.include:
        if document.is_html:
            from crawlpolicy.extraction.automatic import read_page

            automatic = read_page(document, tree, plan, models)
        else:
            automatic = _read_file(document, plan)
    fields = automatic.fields
    if "html" in plan.include and document.is_html:
        fields["html"] = document.text
    added = run_extractor(plan.extractor, document, fields) if plan.extractor else {}
    own = {name for name, value in added.items() if value != fields.get(name)}
    fields |= added
    for name, value in custom.items():
        if value is not None or name not in fields:
            fields[name] = value
    if may_set_snippet and (value := fields.get("snippet")) is not None:
        text = " ".join(map(str, value)) if isinstance(value, list) else str(value)
        fields["snippet"] = snippet.without(barred, text)
    matched = (
        automatic.matched | own | {name for name, value in custom.items() if value is not None}
    )
    return replace(automatic, fields=fields, matched=matched)


def _custom_fields(tree: Tree, url: str, plan: Plan) -> dict[str, Any]:
    if plan.rules is None:
        return {}
    plan.rules.prefilter(tree, url)
    fields = plan.rules.apply(tree, url)
    if "snippet" in fields and tree.select_one(snippet.MARKED):
        allowed = copy.deepcopy(tree)
        for element in allowed.select(snippet.MARKED):
            element.clear()  # It stays in place, so that selectors which count siblings still hold.
        fields["snippet"] = plan.rules.apply(allowed, url)["snippet"]
    return fields


def _read_file(document: Document, plan: Plan) -> Extraction:
    from crawlpolicy.extraction.files import read_file

    file = read_file(document, plan.kind, with_markdown="markdown" in plan.include)
    if plan.kind == "custom":
        return replace(file, fields={"markdown": file.fields["markdown"]})
    return file
