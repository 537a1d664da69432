"""The one way in which a page becomes an item, in a crawl or outside one."""

from dataclasses import replace
from typing import Any

from turbohtml import Document as Tree

from crawlpolicy.document.fetched import Document
from crawlpolicy.extraction.extract import run
from crawlpolicy.extraction.plan import Extraction, Plan, ResponseFacts
from crawlpolicy.policy.restrictions import judge_item, restrict, restrict_record


def extract_item(
    document: Document, facts: ResponseFacts, plan: Plan, tree: Tree | None = None
) -> Extraction:
    """Every field but those that tell how a crawl found the page, as its directives allow them.

    *tree* is the document's, if the caller has parsed it and has no more use for it.
    """
    if plan.kind == "url":
        return Extraction(fields={"url": document.url})
    if plan.is_of_record and plan.kind != "custom" and (entry := _json_entry(document)):
        restrict_record(entry, facts.directives, plan.include)
        wishes = {"directives": facts.directives.as_dict(), "usage": facts.usage}
        return Extraction(fields={"url": document.url} | entry | wishes)
    found = run(document, plan, tree=tree)
    if plan.rows:
        for record in found.records:
            restrict_record(record.fields, facts.directives, plan.include)
        return found
    fields = {"url": document.url} | found.fields
    if "links" in plan.include:
        fields.setdefault("links", list(facts.links))
    if plan.kind != "custom":
        fields.setdefault("canonical_url", facts.canonical_url)
    verdict = judge_item(fields, facts.directives)
    restrict(fields, facts.directives, keep=plan.rules.names if plan.rules else ())
    if plan.kind != "custom":
        fields["usage"] = facts.usage
    return replace(found, fields=fields, refusal=None if verdict.ok else verdict)


def _json_entry(document: Document) -> dict[str, Any] | None:
    from crawlpolicy.extraction.records.json_entries import json_in, read_entries, sole_entry

    entry = sole_entry(json_in(document))
    return entry and read_entries([entry], document.url)[0].fields
