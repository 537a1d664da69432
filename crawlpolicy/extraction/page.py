"""The entry point: a document and a plan give an item's content fields."""

from typing import Any

from turbohtml import parse

from crawlpolicy.extraction.plan import Document, Plan
from crawlpolicy.extraction.plugin import load_extractor, run_extractor
from crawlpolicy.extraction.text import squeeze, text_of


def prepare(plan: Plan) -> None:
    """Load what *plan* needs, so that the first page's time limit does not pay for it."""
    if plan.extractor:
        load_extractor(plan.extractor)


def extract(document: Document, plan: Plan) -> dict[str, Any]:
    """The JSON-safe fields that come from the document's content."""
    tree = parse(document.text if document.is_html else "", positions=False)
    fields: dict[str, Any] = {}
    if plan.rules:
        plan.rules.prefilter(tree, document.url)
    custom = plan.rules.apply(tree, document.url) if plan.rules else {}
    body = tree.select_one("body") or tree
    if plan.kind != "custom":
        title = tree.select_one("title")
        fields["type"] = "page" if plan.kind == "auto" else plan.kind
        fields["title"] = title and squeeze(title.text)
        fields["text"] = text_of(body)
        fields["snippet"] = squeeze(text_of(body.remove("[data-nosnippet]")))[:300]
    if "markdown" in plan.include:
        fields["markdown"] = body.to_markdown()
    if "html" in plan.include:
        fields["html"] = document.text
    if plan.extractor:
        fields |= run_extractor(plan.extractor, document, fields)
    return fields | {k: v for k, v in custom.items() if v is not None or k not in fields}
