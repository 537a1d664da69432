"""The records of a listing: its cards, its table's rows, or what it declares."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import replace
from itertools import groupby
from typing import Any

from turbohtml import Element

from crawlpolicy.extraction.content.scored import ScoredPage
from crawlpolicy.extraction.page.outline import Box, Zone
from crawlpolicy.extraction.page.repeats import first_name
from crawlpolicy.extraction.records.cards import boxes_by_element, read_cards
from crawlpolicy.extraction.records.declared import embedded_entries, listed_things
from crawlpolicy.extraction.records.draft import Draft
from crawlpolicy.extraction.records.links import links_in, shape_of
from crawlpolicy.extraction.records.main_list import Ranking, lead_stories, whole_cards
from crawlpolicy.extraction.records.tables import ROWS, TABLES, Table

# A table with a head is as surely made of records as the best of cards are.
_TABLE_FIT = 2.5
_SHELL_LENGTH = 1000


def read(page: ScoredPage) -> dict[str, Any]:
    drafts = page.view(listed_records)
    used = {name for draft in drafts for name, value in draft.fields.items() if value is not None}
    items = [
        _outline_of(draft) | {name: value for name, value in draft.fields.items() if name in used}
        for draft in drafts
    ]
    return {"items": items}


def listed_records(page: ScoredPage) -> list[Draft]:
    shown = _shown(page)
    declared = listed_things(page)
    by_link = {draft.link: draft for draft in shown if draft.link}
    if any(draft.link in by_link for draft in declared):
        return _merged(shown, declared)
    if len(declared) * 2 >= len(shown) and any(draft.fields["title"] for draft in declared):
        return declared
    if not shown and len(page.text) < _SHELL_LENGTH:
        return embedded_entries(page) or declared
    return shown or declared


def read_elements(page: ScoredPage, elements: Sequence[Element]) -> list[Draft]:
    """Rows by their table's columns, and anything else as cards."""
    drafts = []
    for table, run in groupby(elements, key=lambda e: e.matches(ROWS) and e.closest(TABLES)):
        members = list(run)
        drafts += (
            _read_rows(page, Table(page, table), members) if table else read_cards(page, members)
        )
    return drafts


def is_entry(page: ScoredPage, box: Box) -> bool:
    """Whether the box leads somewhere by its title, unlike a paragraph with a link in it."""
    lines = page.outline.lines[box.start : box.end]
    leads = any(line.link_length * (4 if box.tag == "p" else 10) > len(line.text) for line in lines)
    is_brief = sum(len(line.text) for line in lines) < 1000
    return (
        leads and is_brief and not lines[0].zones & Zone.CODE and bool(links_in(page, box.element))
    )


def _shown(page: ScoredPage) -> list[Draft]:
    boxes, score = page.view(Ranking).best
    tables, table_score = _main_tables(page)
    rows = {row for table in tables if table.has_head for row in table.rows}
    is_inside = boxes and boxes[len(boxes) // 2].element.closest(ROWS) in rows
    if table_score and (table_score >= score or is_inside):
        return [draft for table in tables for draft in _read_rows(page, table, table.rows)]
    if not boxes:
        return []
    elements = whole_cards(page, boxes)
    drafts = _without_strays(read_elements(page, elements))
    urls = [draft.link for draft in drafts if draft.link]
    if leads := lead_stories(page, boxes[0], urls):
        drafts = read_cards(page, leads) + drafts
    return drafts


def _main_tables(page: ScoredPage) -> tuple[list[Table], float]:
    """Tables with the same head are parts of one, as where each month has its own."""
    boxes = page.view(boxes_by_element)
    parts: dict[tuple[str, ...], list[Table]] = defaultdict(list)
    above = None
    for element in filter(boxes.__contains__, page.tree.select(TABLES)):
        table = Table(page, element)
        if not table.has_head and above and above.width == table.width > 2:
            table.continues(above)
        elif not table.has_head and (table.width < 3 or element.select_one("table")):
            continue
        parts[tuple(table.names.values())].append(table)
        above = table

    def score(tables: list[Table]) -> float:
        rows = [boxes[row] for table in tables for row in table.rows if row in boxes]
        ranking = page.view(Ranking)
        if not tables or tables[0].has_head or len(rows) < 2:
            return ranking.weight(rows) * _TABLE_FIT * any(table.has_head for table in tables)
        return ranking.weight(rows) * ranking.fit(rows)

    best = max(parts.values(), key=score, default=[])
    return best, score(best)


def _read_rows(page: ScoredPage, table: Table, rows: list[Element]) -> list[Draft]:
    drafts = table.drafts(rows)
    if table.has_head:
        return drafts
    # A table without a head may only lay cards out.
    cards = read_cards(page, [each.source for each in drafts if isinstance(each.source, Element)])
    return [
        replace(draft, fields=card.fields | draft.fields)
        for draft, card in zip(drafts, cards, strict=True)
    ]


def _outline_of(draft: Draft) -> dict[str, Any]:
    """What every entry of a list has. A row's title is its first line that is all but words."""
    texts = (each for each in draft.fields.values() if isinstance(each, str))
    lines = [] if "title" in draft.fields else [e for text in texts for e in text.split("\n")]
    worded = (line for line in lines if sum(map(str.isalpha, line)) > len(line) * 0.65 > 2)
    title = next(worded, next(iter(lines), None))
    return {"title": title, "url": draft.link, "summary": None, "image": None}


def _without_strays(drafts: list[Draft]) -> list[Draft]:
    """Less adverts amid the cards, and a card that is shown a second time."""
    shapes = Counter(shape_of(draft.link) for draft in drafts if draft.link)
    if shapes.total() * 2 <= len(drafts):
        return drafts
    are_priced = sum(bool(draft.fields.get("price")) for draft in drafts) > len(drafts) * 0.7
    kinds = Counter(map(_kind_of, drafts))
    distinct: dict[tuple[object, ...], Draft] = {}
    for number, draft in enumerate(drafts):
        is_rare = not draft.link or shapes[shape_of(draft.link)] * 5 < len(drafts)
        is_unlike = kinds[_kind_of(draft)] * 5 < len(drafts) or not draft.fields.get("image")
        is_stray = is_rare and (not draft.link or (are_priced and is_unlike))
        if not is_stray or draft.fields.get("price") or draft.fields.get("availability"):
            same = draft.link or number, draft.fields.get("title"), draft.fields.get("price")
            distinct.setdefault(same, draft)
    return list(distinct.values())


def _kind_of(draft: Draft) -> str:
    names = draft.source.attr("class") if isinstance(draft.source, Element) else None
    return first_name(names)


def _merged(shown: list[Draft], declared: list[Draft]) -> list[Draft]:
    """The cards, filled in from what is declared of them, and those that are only declared."""
    by_link = {draft.link: draft for draft in declared if draft.link}
    for draft in shown:
        twin = by_link.pop(draft.link, None) if draft.link else None
        if twin and "summary" in draft.fields:
            for name, value in twin.fields.items():
                if value and (name == "title" or not draft.fields[name]):
                    draft.fields[name] = value
    titles = {draft.fields.get("title") for draft in shown}
    return shown + [draft for draft in by_link.values() if draft.fields["title"] not in titles]
