"""The records that a document gives for a value of `rows`."""

import copy
from collections.abc import Callable
from dataclasses import dataclass, replace
from decimal import Decimal
from typing import Any

from turbohtml import Document as Tree
from turbohtml import Element

from crawlpolicy.document.fetched import Document
from crawlpolicy.document.page_numbers import PagedUrl, following_slice
from crawlpolicy.document.pager import Pager, pager_of
from crawlpolicy.document.text import words
from crawlpolicy.extraction.automatic import chosen_content, settle_type
from crawlpolicy.extraction.content import selection
from crawlpolicy.extraction.content.learned.models import Models, packaged_models
from crawlpolicy.extraction.content.scored import ScoredPage
from crawlpolicy.extraction.files import read_file
from crawlpolicy.extraction.markdown.page import content_blocks
from crawlpolicy.extraction.markdown.writer import blocks_of, joined
from crawlpolicy.extraction.page.conventions import rewrite_conventions
from crawlpolicy.extraction.plan import Extraction, Plan, Record
from crawlpolicy.extraction.records import json_entries, listing, sections
from crawlpolicy.extraction.records.draft import Draft
from crawlpolicy.extraction.records.keys import are_positions, keys_of
from crawlpolicy.extraction.records.links import links_in
from crawlpolicy.extraction.records.main_list import box_loose_records
from crawlpolicy.extraction.records.names import distinct_names
from crawlpolicy.extraction.records.post_places import read_posts
from crawlpolicy.extraction.records.posts import Thread
from crawlpolicy.extraction.records.totals import stated_total
from crawlpolicy.extraction.types import discussion, product
from crawlpolicy.extraction.types.detection import page_type
from crawlpolicy.extraction.types.previews import picture_fields
from crawlpolicy.extraction.values.relative_dates import RelativeDates, take_relative_dates
from crawlpolicy.rules import Rules
from crawlpolicy.rules.selector import ROW_KINDS, compiled

_RESOURCE_PARAMETERS = words("action route rest_route method op cmd module type table resource")


@dataclass(frozen=True, slots=True)
class _Found:
    """A document's records before rules and keys, and its place in their listing."""

    drafts: list[Draft]
    pager: Pager
    total: int | None = None


def read_rows(document: Document, tree: Tree, plan: Plan, models: Models | None) -> Extraction:
    assert plan.rows is not None
    url, rules = document.url, plan.rules
    of_page = {}
    if rules:
        rules.prefilter(tree, url)
        if plan.rows in ("variants", "sections"):
            of_page = rules.apply(tree, url)
    page = ScoredPage(tree, document, models or packaged_models(), plan.kind)
    found = _find(document, page, plan)
    if found.pager.is_continuation and are_positions(found.drafts):
        found = replace(found, drafts=[replace(draft, id=None) for draft in found.drafts])
    customs = [_apply_rules(page, draft, rules, of_page) for draft in found.drafts]
    phrases_in = page.dates.relative_phrases
    keys = keys_of(found.drafts, url, found.pager.series, phrases_in)
    records = [
        _record(key, _fields(page, draft, plan, custom), draft, url, phrases_in)
        for key, draft, custom in zip(keys, found.drafts, customs, strict=True)
    ]
    matched = {name for custom in customs for name, value in custom.items() if value is not None}
    page.close()
    return Extraction(
        fields={},
        records=tuple(records),
        next_page=found.pager.next,
        stated_total=found.total,
        is_continuation=found.pager.is_continuation,
        matched=frozenset(matched),
        note=None if records else f"no records were found for rows={plan.rows}",
    )


def sources_of(tree: Tree, document: Document, rows: str) -> list[Element]:
    """The elements that rules start from."""
    page = ScoredPage(tree, document, packaged_models(), "auto")
    drafts = _find(document, page, Plan(kind="auto", rows=rows)).drafts
    return [draft.source for draft in drafts if isinstance(draft.source, Element)]


def _find(document: Document, page: ScoredPage, plan: Plan) -> _Found:
    rows = plan.rows or "auto"
    alone = Pager(None, False, page.url.partition("#")[0])
    if rows == "sections":
        return _Found(_sections(document, page, plan), alone)
    if (data := json_entries.json_in(document)) is not None:
        return _in_json(data, page.url, rows)
    if not document.is_html:
        return _Found([], alone)
    if rows == "variants":
        return _Found(_variants(page), alone)
    drafts = _posts(page) if rows == "posts" else _listed(page, rows)
    pager = pager_of(page.tree, page.url, is_listing=bool(drafts) and rows != "posts")
    is_whole = not (pager.next or pager.is_continuation)
    total = stated_total(page, drafts, is_whole=is_whole, counts_nouns=rows != "posts")
    return _Found(drafts, pager, total if drafts else None)


def _in_json(data: object, url: str, rows: str) -> _Found:
    entries = json_entries.main_array(data) if rows == "auto" else []
    if rows not in ROW_KINDS:
        entries = [each for each in compiled(rows).records(data) if isinstance(each, dict)]
    total = json_entries.total_of(data, len(entries))
    following = json_entries.next_page_of(data, url)
    if total and not following:
        following = following_slice(url, len(entries), total)
    own = PagedUrl.parse(url)
    # Any parameter may be the one that counts pages, so only those that name a resource count.
    query = frozenset(each for each in own.query if each[0].lower() in _RESOURCE_PARAMETERS)
    pager = Pager(following, own.is_later, replace(own, query=query).series(None))
    return _Found(json_entries.read_entries(entries, url), pager, total)


def _listed(page: ScoredPage, rows: str) -> list[Draft]:
    page.kind = "list"
    if rows == "auto":
        box_loose_records(page.tree)
        return listing.listed_records(page)
    matches = compiled(rows).records(page.tree)
    elements = [each for each in matches if isinstance(each, Element)]
    entries = [each for each in matches if isinstance(each, dict)]
    return listing.read_elements(page, elements) + json_entries.read_entries(entries, page.url)


def _posts(page: ScoredPage) -> list[Draft]:
    rewrite_conventions(page.tree)
    if page.kind != "discussion":
        page.kind = "auto"
        kind = page_type(page)
        thread = page.view(Thread)
        if not (kind == "discussion" or thread.is_conversation()) or thread.are_threads():
            return []
        page.read_as("discussion")
    return read_posts(page, discussion.read(page)["posts"])


def _variants(page: ScoredPage) -> list[Draft]:
    rewrite_conventions(page.tree)
    if page.kind != "product":
        page.kind = "auto"
        if page_type(page) != "product":
            return []
        page.kind = "product"
    content = selection.automatic_content(page)
    fields, variants = product.read_with_variants(page)
    fields |= {"text": content.text, "images": picture_fields(page, content.pictures)["images"]}
    if not variants:
        return [Draft(fields={"name": None, "options": {}} | fields, link=page.url)]
    drafts = []
    for each in variants:
        is_reduced = each.price and Decimal(each.regular_price or 0) > Decimal(each.price)
        own = {
            "options": each.options,
            "price": each.price,
            "regular_price": each.regular_price if is_reduced else None,
            "availability": each.availability,
            "sku": each.sku,
            "gtin": each.gtin,
        }
        drafts.append(
            Draft(
                fields={"name": None, "options": {}} | copy.deepcopy(fields) | own,
                link=each.url if each.url != page.url or "?" in page.url else None,
                id=each.sku,
                values=tuple(f"{name}={value}" for name, value in sorted(each.options.items())),
            )
        )
    return drafts


def _sections(document: Document, page: ScoredPage, plan: Plan) -> list[Draft]:
    if not document.is_html:
        fields = read_file(document, "page", with_markdown=True).fields
        blocks = sections.blocks_in(fields["markdown"] or "")
        return sections.read_sections(blocks, fields["text"] or "", {}, page.url, plan.section_size)
    anchors = sections.anchors_of(page.tree)
    roots = selection.select_roots(page.tree, plan.content)
    rewrite_conventions(page.tree)
    page.kind = "auto" if plan.kind == "custom" else plan.kind
    settle_type(page)
    content = selection.illustrated(page, chosen_content(page, plan, roots))
    text = "\n".join(line.written for line in content.lines)
    blocks = content_blocks(page, content)
    return sections.read_sections(blocks, text, anchors, page.url, plan.section_size)


def _apply_rules(
    page: ScoredPage, draft: Draft, rules: Rules | None, of_page: dict[str, Any]
) -> dict[str, Any]:
    """The rules' fields. One for `url` also gives the draft its link."""
    if rules is None:
        return {}
    custom = dict.fromkeys(rules.names) | copy.deepcopy(of_page)
    if draft.source is not None:
        custom |= rules.apply(page.tree, page.url, draft.source)
    if isinstance(link := custom.get("url"), str):
        draft.link = page.absolute(link) or draft.link
    return custom


def _fields(page: ScoredPage, draft: Draft, plan: Plan, custom: dict[str, Any]) -> dict[str, Any]:
    fields = {} if plan.kind == "custom" else dict(draft.fields)
    custom = {name: value for name, value in custom.items() if name != "url"}
    for name, value in zip(distinct_names(custom), custom.values(), strict=True):
        if value is not None or name not in fields:
            fields[name] = value
    if isinstance(source := draft.source, Element):
        if "markdown" in plan.include:
            fields["markdown"] = joined(blocks_of(source, page.absolute))
        if "html" in plan.include:
            fields["html"] = source.html
        if "links" in plan.include:
            fields["links"] = list(links_in(page, source))
    return {"url": draft.link or page.url} | fields


def _record(
    key: str, fields: dict[str, Any], draft: Draft, url: str, phrases_in: Callable[[str], list[str]]
) -> Record:
    passing = take_relative_dates(fields, phrases_in) or RelativeDates(values=[], phrases=[])
    is_on_page = fields["url"].partition("#")[0] == url.partition("#")[0]
    for name in filter(None, (draft.counter, "url" if is_on_page else None)):
        if fields.get(name):
            passing["values"].append(([name], fields[name]))
    return Record(
        key=key,
        fields=fields,
        link=None if is_on_page else draft.link,
        relative_dates=passing if passing["values"] or passing["phrases"] else None,
    )
