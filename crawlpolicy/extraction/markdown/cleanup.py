"""Changes to a tree that let it come out as plain Markdown, with no raw HTML and no gaps."""

import re
from itertools import islice

from turbohtml import Element, Text

from crawlpolicy.document.text import BLOCKS

_CELLS = ("td", "th")
_ODD_SPACE = re.compile(r"[^\S \t\n]")
_SPACES = re.compile(r"\s+")
_WIDEST_SPAN = 50
_EMPHASIS = ":is(b, strong, i, em)"


def prune(element: Element, wanted: set[Text]) -> bool:
    """Leave only the *wanted* text, the images and what holds them. Return whether any is left."""
    holds = False
    empty = []
    for child in list(element):
        if type(child) is Text:
            if child in wanted:
                holds = True
            elif not child.data.isspace():
                child.data = ""
            if not child.data.isascii():
                child.data = _ODD_SPACE.sub(" ", child.data)
        elif type(child) is Element:
            if child.tag == "img" or prune(child, wanted):
                holds = True
            elif child.tag not in (*_CELLS, "br", "hr", "task"):
                empty.append(child)
    for child in empty if holds or element.tag in _CELLS else ():
        # Highlighted code keeps its indentation in elements of their own.
        if child.tag in BLOCKS:
            child.extract()
        else:
            child.replace_with(Text(child.text))
    return holds


def simplify(root: Element) -> None:
    for table in reversed(root.select("table")):
        if table.select_one("table, pre, h1, h2") or table.select_one("td + *, th + *") is None:
            dissolve(table)
    for cell in root.select("[colspan], [rowspan]"):
        if cell.tag in _CELLS:
            _fill_span(cell)
    for each in root.select(
        f":is(h1, h2, h3, h4, h5, h6) {_EMPHASIS}, :is(b, strong) :is(b, strong)"
    ):
        each.unwrap()
    for code in root.select("code, kbd, samp, tt"):
        _tidy_code(code)
    for each in root.select("br"):
        if each.closest(f"{_EMPHASIS}, a") and not each.closest("pre"):
            each.replace_with(Text(" "))
        elif not each.closest("pre") and not (_has_words(each, -1) and _has_words(each, 1)):
            each.extract()


def _tidy_code(code: Element) -> None:
    """White space collapses as in a browser, and code spans that touch become one."""
    if code.closest("pre") or code.select_one("a, img, br"):
        return
    text = _SPACES.sub(" ", code.text)
    before = code.previous_sibling
    if isinstance(before, Element) and before.tag == code.tag and not before.select_one("*"):
        text = before.extract().text + text
    code.set_text(text)


def _has_words(line_break: Element, side: int) -> bool:
    """Whether anything stands between a `br` and the next one, or the block's edge."""
    for node in line_break.next_siblings if side > 0 else line_break.previous_siblings:
        if isinstance(node, Element) and (node.tag in BLOCKS or (node.tag == "br" and side > 0)):
            return False
        if isinstance(node, Element) or node.text.strip():
            return True
    parent = line_break.parent
    return isinstance(parent, Element) and parent.tag not in BLOCKS


def dissolve(table: Element) -> None:
    """A table that only lays a page out becomes its cells, one after another."""
    cells = [each for each in table.select("caption, td, th") if each.closest("table") == table]
    blocks = Element("div")
    for cell in cells:
        block = Element("div")
        block.extend([child.extract() for child in list(cell)])
        blocks.append(block)
    table.replace_with(blocks)


def _fill_span(cell: Element) -> None:
    """Markdown has no merged cells, so empty ones keep the columns in line."""
    columns, rows = (_span(cell, name) for name in ("colspan", "rowspan"))
    cell.attrs.clear()
    for _ in range(columns - 1):
        cell.insert_after(Element(cell.tag))
    column = sum(isinstance(each, Element) for each in cell.previous_siblings)
    below = (
        (each for each in cell.parent.next_siblings if isinstance(each, Element))
        if cell.parent
        else ()
    )
    for row in islice(below, rows - 1):
        others = [each for each in row if isinstance(each, Element)]
        for _ in range(columns):
            if column < len(others):
                others[column].insert_before(Element("td"))


def _span(cell: Element, name: str) -> int:
    value = (cell.attr(name) or "").strip()[:3]
    return min(max(int(value), 1), _WIDEST_SPAN) if value.isdecimal() else 1
