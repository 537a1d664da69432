"""Boxes that ARIA's roles make a table become one."""

from turbohtml import Element, Text

from crawlpolicy.extraction.page.snippet import MARKED, carry_mark

GRIDS = '[role]:is([role="table"], [role="grid"], [role="treegrid"]):not(table)'
_CELL_TAGS = {"cell": "td", "gridcell": "td", "columnheader": "th", "rowheader": "th"}
_CELLS = ", ".join(f'[role="{role}"]' for role in _CELL_TAGS)
_ROW = '[role="row"]:not(tr)'


def rewrite_grids(grids: list[Element]) -> None:
    for grid in reversed(grids):
        # A grid with fixed columns holds each row in parts, and in any order.
        rows: dict[int, list[Element]] = {}
        parts = grid.select(_ROW)
        for position, part in enumerate(parts):
            cells = rows.setdefault(_index(part, "aria-rowindex", position + 1), [])
            cells += [cell for cell in part.select(_CELLS) if cell.closest(_ROW) == part]
        if any(len(cells) > 1 for cells in rows.values()):
            table = _table([rows[index] for index in sorted(rows)])
            place = parts[0]
            while place.parent != grid and isinstance(place.parent, Element):
                place = place.parent
            place.insert_before(table)


def _table(rows: list[list[Element]]) -> Element:
    table, body = Element("table"), Element("tbody")
    table.append(body)
    for cells in rows:
        body.append(row := Element("tr"))
        for cell in sorted(cells, key=lambda each: _index(each, "aria-colindex", 0)):
            cell.tag = _CELL_TAGS.get(cell.attr("role") or "", "td")
            for name in "colspan", "rowspan":
                if span := cell.attr(f"aria-{name}"):
                    cell.attrs[name] = span
            for box in cell.select("div"):
                box.tag = "span"
                box.insert_after(Text(" "))
            if cell.closest(MARKED):
                carry_mark(cell, cell)
            row.append(cell.extract())
    return table


def _index(element: Element, name: str, default: int) -> int:
    value = (element.attr(name) or "")[:9]
    return int(value) if value.isdecimal() else default
