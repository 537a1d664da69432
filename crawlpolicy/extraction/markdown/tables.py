"""Tables as grids. Markdown has no merged cells, so empty ones keep the columns in line."""

from collections.abc import Iterator

from turbohtml import Element

from crawlpolicy.extraction.page.conventions.listings import code_of

_WIDEST_SPAN = 50
_LONGEST_SPAN = 1000


def is_layout(table: Element) -> bool:
    """Whether it only sets blocks side by side, or holds what no pipe table can."""
    if table.select_one("table, h1"):
        return True
    if table.select_one("th + th"):
        return any("\n" in code_of(each) for each in table.select("pre"))
    if table.select_one("pre, h2"):
        return True
    if table.select_one(":is(td, th) + :is(td, th)"):
        return False
    return not (table.select_one("tr:first-child > th") and table.select_one("td"))


def grid_of(table: Element) -> Iterator[list[Element | None]]:
    """The rows as a browser lays them out. A merged cell stands at its top left place."""
    groups = [each for each in table if isinstance(each, Element)]
    if any(group.tag == "tr" for group in groups):
        groups = [table]
    for group in sorted(groups, key=lambda each: (each.tag == "tfoot", each.tag != "thead")):
        #: For each column, the first row that no cell above reaches into.
        free_from: dict[int, int] = {}
        for number, row in enumerate(group.select("tr")):
            places: list[Element | None] = []
            for cell in row:
                if not isinstance(cell, Element) or cell.tag not in ("td", "th"):
                    continue
                while free_from.get(len(places), 0) > number:
                    places.append(None)
                columns = _span(cell, "colspan", _WIDEST_SPAN) or 1
                rows = _span(cell, "rowspan", _LONGEST_SPAN) or _LONGEST_SPAN
                if len(places) >= _WIDEST_SPAN:  # Spans multiply, and no real table is so wide.
                    columns = rows = 1
                for column in range(len(places), len(places) + columns):
                    free_from[column] = max(free_from.get(column, 0), number + rows)
                places += [cell, *[None] * (columns - 1)]
            yield places


def _span(cell: Element, name: str, most: int) -> int:
    value = (cell.attr(name) or "").strip()[:5]
    return min(int(value), most) if value.isdecimal() else 1
