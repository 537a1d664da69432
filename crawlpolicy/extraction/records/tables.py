"""The rows of a table, each with a field for every column, be it HTML's or one of ARIA's roles."""

import copy
import re
from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import takewhile

from turbohtml import Element

from crawlpolicy.document.text import squeeze
from crawlpolicy.extraction.page.outline import Outline, Zone
from crawlpolicy.extraction.page.outlined import OutlinedPage
from crawlpolicy.extraction.records.draft import Draft
from crawlpolicy.extraction.records.keys import ids_of
from crawlpolicy.extraction.records.links import is_grouping, links_in
from crawlpolicy.extraction.records.names import ID_NAME, distinct_names

TABLES = "table, [role=table], [role=grid], [role=treegrid]"
ROWS = "tr, [role=row]"
_CELLS = "td, th, [role=cell], [role=gridcell], [role=columnheader], [role=rowheader]"
_HEADING_CELLS = "th, [role=columnheader], thead td"
_HIDDEN = '[hidden], [style*="display:none"], [style*="display: none"]'
_LABELLED = "img[alt], [aria-label], [title], input[type=text][value], .sr-only, .visually-hidden"
_SORT_MARKS = re.compile(r" ?\[(?:asc|desc)\]|[\s▲▼△▽▴▾↑↓⇅⇵↕⬆⬇\ufe0f\ue000-\uf8ff]+")
_COUNTER = re.compile(
    r"\W*|column_1|n[or°º]?\.?|№|(?:s|sr|sl|lfd)\.? ?n[or]\.?|lp\.?|№ п/п|stt|rank|pos\.?|position"
    r"|row|index|platz|rang|序号|順位|번호|순위",
    re.IGNORECASE,
)
_WIDEST = 200

#: A row's cells by column. One that spans several columns or rows stands in each.
Cells = dict[int, Element]


class Table:
    """A table as a browser lays it out."""

    def __init__(self, page: OutlinedPage, element: Element) -> None:
        self._page = page
        self._texts: dict[Element, str] = {}
        grid = dict(_grid(element))
        width = max((len(set(cells.values())) for cells in grid.values()), default=0)
        # One cell across the table is a title, a group's name or a pager.
        rows = [row for row, cells in grid.items() if len(set(cells.values())) > (width > 1)]
        while (
            rows[2:]
            and len(set(grid[rows[0]].values())) * 2 <= width
            and not _is_heading(grid[rows[0]])
        ):
            del rows[0]
        self._grid = grid
        self._head = list(takewhile(lambda row: _is_heading(grid[row]), rows))
        if not self._head and self._opens_with_labels(rows):
            self._head = rows[:1]
        self.rows = [row for row in rows[len(self._head) :] if self._is_data(row)]
        self.width = width
        self.has_head = bool(self._head) and len(self.rows) > 0

    @cached_property
    def names(self) -> dict[int, str]:
        """By column. One with neither a heading nor any text is left out."""
        names = {}
        for column in sorted({column for cells in self._grid.values() for column in cells}):
            cells = dict.fromkeys(self._grid[row].get(column) for row in self._head)
            headings = (self._heading(cell) for cell in cells if cell)
            heading = " ".join(dict.fromkeys(filter(None, headings)))
            if heading or any(self._value(row, column, "") for row in self.rows):
                names[column] = heading or f"column_{column + 1}"
        return dict(zip(names, distinct_names(names.values()), strict=True))

    def continues(self, other: "Table") -> None:
        """Take the names of the columns from the table above."""
        self.names, self.has_head = other.names, other.has_head

    def drafts(self, rows: Sequence[Element]) -> list[Draft]:
        """Those of the *rows* that have a value, and are not of the head."""
        records = {
            row: {name: self._value(row, column, name) for column, name in self.names.items()}
            for row in rows
            if row in self._grid and row not in self._head and not _is_heading(self._grid[row])
        }
        records = {row: fields for row, fields in records.items() if any(fields.values())}
        counter = self._counter(list(records.values()))
        id_name = next(filter(ID_NAME.fullmatch, self.names.values()), "")
        return [
            Draft(
                fields=fields,
                link=link,
                id=f"{id_name}={fields[id_name]}" if fields.get(id_name) else id,
                source=row,
                counter=counter,
            )
            for (row, fields), link, id in zip(
                records.items(), self._links(list(records)), ids_of(list(records)), strict=True
            )
        ]

    def _links(self, rows: list[Element]) -> list[str | None]:
        """From the first column whose links differ from row to row, as a category's do not."""
        columns = []
        for column in sorted({column for row in rows for column in self._grid[row]}):
            links = [self._link(self._grid[row].get(column)) for row in rows]
            found = list(filter(None, links))
            if found and len(set(found)) >= len(found) * 0.7:
                is_own = len(set(found)) > len(rows) * 0.9
                columns.append((sum(map(is_grouping, found)) * 2 > len(found), not is_own, links))
        ranked = [links for *_, links in sorted(columns, key=lambda each: each[:2])]
        ranked.append([None if row.select_one("a[href]") else self._link(row) for row in rows])
        return [next(filter(None, links), None) for links in zip(*ranked, strict=True)]

    def _link(self, cell: Element | None) -> str | None:
        links = links_in(self._page, cell) if cell else {}
        return max(
            links, key=lambda url: (not is_grouping(url), len(links[url][0].text)), default=None
        )

    def _counter(self, records: list[dict[str, str | None]]) -> str | None:
        name = next(iter(self.names.values()), "")
        numbers = [(fields[name] or "").strip("#.)") for fields in records]
        if not _COUNTER.fullmatch(name) or not all(n.isdecimal() and len(n) < 7 for n in numbers):
            return None
        is_running = all(int(each) == int(numbers[0]) + i for i, each in enumerate(numbers))
        return name if is_running else None

    def _opens_with_labels(self, rows: list[Element]) -> bool:
        """Whether the first row is a head in all but its tags: words, over numbers or links."""
        if len(rows) < 2 or rows[0].select_one("table"):
            return False
        first, second = (
            [self._text(cell) for cell in self._grid[row].values()] for row in rows[:2]
        )
        words = list(filter(None, first))
        if len(words) < 2 or any(len(text) > 50 or re.search(r"\d", text) for text in words):
            return False
        marks = [(row.attr("class"), len(row.select("b, strong, th")) > 1) for row in rows[:3]]
        is_set_off = marks[0] not in marks[1:] and any(marks[0])
        if rows[0].select_one("a[href]"):
            return is_set_off
        return is_set_off or (
            all(re.search(r"\d", row.text) or row.select_one("a[href]") for row in rows[1:4])
            and any(second)
        )

    def _is_data(self, row: Element) -> bool:
        if row.closest("tfoot") or _is_heading(self._grid[row]):
            return False
        return not any(row.text.split() == each.text.split() for each in self._head)

    def _value(self, row: Element, column: int, name: str) -> str | None:
        cell = self._grid[row].get(column)
        if cell is None:
            return None
        text = self._text(cell)
        # For narrow screens, each cell may repeat its heading.
        label = cell.select_one("span, b, strong, div, label") if text.startswith(name) else None
        if name and label and squeeze(label.text).rstrip(":") == name:
            text = text.removeprefix(name).lstrip(": \n") or text
        return text or None

    def _heading(self, cell: Element) -> str:
        """Less the marks and the number that say how its column is sorted."""
        bare = copy.deepcopy(cell).remove('[aria-hidden="true"]')
        return _SORT_MARKS.sub(" ", self._shown(bare) or self._text(cell)).strip()

    def _text(self, cell: Element) -> str:
        if cell not in self._texts:
            self._texts[cell] = self._shown(cell)
        return self._texts[cell]

    def _shown(self, cell: Element) -> str:
        if not cell.select_one("*"):
            return squeeze(cell.text)
        lines = Outline(self._page.tree, [cell], skip_hidden=True).lines
        shown = [line for line in lines if not line.zones & Zone.NOSCRIPT]
        if text := "\n".join(line.written for line in shown):
            return text
        # One that cannot be changed shows a value, and any other chooses the row or filters them.
        if box := cell.select_one("input[type=checkbox][disabled]"):
            return "true" if box.checked or box.closest('[class*="checked"]') else "false"
        icon = cell.select_one(_LABELLED)
        if icon is None or cell.select_one("input:not([type=text][value]), button, select"):
            return ""
        labels = (*map(icon.attr, ("alt", "aria-label", "value", "title")), icon.text)
        return squeeze(next(filter(None, labels), ""))


def _is_heading(cells: Cells) -> bool:
    filled = [cell for cell in cells.values() if cell.text.strip()] or list(cells.values())
    is_row_title = len(filled) == 1 and len(cells) > 2 and not filled[0].closest("thead")
    return not is_row_title and all(cell.matches(_HEADING_CELLS) for cell in filled)


def _grid(table: Element) -> Iterator[tuple[Element, Cells]]:
    #: By row's number, the cells that reach into it from above.
    pending: dict[int, Cells] = {}
    rows = _rows(table)
    for number, (row, cells) in enumerate(rows):
        placed = pending.pop(number, {})
        column = 0
        for cell in cells:
            column = _count(cell, "aria-colindex", column + 1) - 1
            while column in placed and not cell.attr("aria-colindex"):
                column += 1
            width = _count(cell, "colspan", _count(cell, "aria-colspan", 1))
            spanned = dict.fromkeys(range(column, min(column + width, _WIDEST)), cell)
            placed |= spanned
            height = _count(cell, "rowspan", _count(cell, "aria-rowspan", 1))
            for below in range(number + 1, min(number + height, len(rows))):
                if rows[below][0].parent != row.parent:
                    break
                pending.setdefault(below, {}).update(spanned)
            column += width
        yield row, dict(sorted(placed.items()))


def _rows(table: Element) -> list[tuple[Element, list[Element]]]:
    """A virtual grid has its rows in any order, and each in several parts if columns are pinned."""
    rows: dict[int, tuple[Element, list[Element]]] = {}
    own = [row for row in table.select(ROWS) if row.closest(TABLES) == table]
    is_indexed = all(row.attr("aria-rowindex") for row in own if row.text.strip())
    for number, row in enumerate(own):
        cells = [cell for cell in row.select(_CELLS) if cell.closest(ROWS) == row]
        if cells and not row.matches(_HIDDEN):
            place = _count(row, "aria-rowindex", number) if is_indexed else number
            shown = [cell for cell in cells if not cell.matches(_HIDDEN)]
            rows.setdefault(place, (row, []))[1].extend(shown)
    ordered = [rows[place] for place in sorted(rows)]
    # Some draw their head last, so that it lies on top.
    if ordered[1:] and all(cell.attr("role") == "columnheader" for cell in ordered[-1][1]):
        ordered.insert(0, ordered.pop())
    return ordered


def _count(element: Element, name: str, default: int) -> int:
    value = (element.attr(name) or "").strip()
    return int(value) or default if value.isdecimal() and len(value) < 10 else default
