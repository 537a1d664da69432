"""What a page says with an icon is said in words, as a screen reader would say it."""

import re
from itertools import islice

from turbohtml import Element, Node, Text

from crawlpolicy.document.text import squeeze

#: The class of the words that stand for an icon.
LABEL = "icon-label"

_LABELLED = (
    ':is(svg, i, [role="img"])[aria-label], :is(i, span):is([aria-label], [title]):empty, '
    "svg > title, td img[alt]"
)
_SPOKEN = (
    'span:is([class*="sr-only"], [class*="visually"], [class*="screen-reader"], '
    '[class*="screenreader"])'
)
ICONS = f"{_LABELLED}, {_SPOKEN}"
_DRAWN = 'svg, img, i:empty, span:empty, [aria-hidden="true"]'
# Here an icon says what a click does, or is the site's own.
_SILENT = 'a, button, label, summary, h1, nav, header, footer, pre, code, [role="button"]'
_UNSAID = f'{_SILENT}, [aria-hidden="true"]'
_SMALL = re.compile(r"[1-4]?\d(?:px)?")
_SIGN = re.compile(r"[\w!-~]")
# The name of the drawing, such as "chevron-down", which says nothing.
_OWN_NAME = re.compile(r"^[a-z]+(?:[-_][a-z]+)+$|\b(?i:icon|logo)\b|^\W+$")
_LONGEST_LABEL = 60


def rewrite_icons(icons: list[Element]) -> None:
    for element in icons:
        cell = element.closest("td, th")
        if cell is None and element.closest(_SILENT):
            continue
        if element.tag == "span" and element.text.strip() and element.matches(_SPOKEN):
            _show(element, cell)
        else:
            _label(element, cell)


def _show(spoken: Element, cell: Element | None) -> None:
    """Text for screen readers stays out of sight, unless it stands for an icon or a whole cell."""
    parent = spoken.parent
    if cell is not None and _has_no_words(cell, but=spoken):
        spoken.attrs["class"] = LABEL
    elif isinstance(parent, Element) and not spoken.closest(_SILENT):
        icon = parent.select_one(f":scope > :is({_DRAWN})")
        if icon is not None and (icon.tag == "svg" or not _SIGN.search(icon.text)):
            spoken.attrs["class"] = LABEL
            spoken.insert_before(Text(" "))
            spoken.insert_after(Text(" "))


def _label(icon: Element, cell: Element | None) -> None:
    is_whole_cell = cell is not None and _has_no_words(cell)
    label = _label_of(icon, is_whole_cell)
    if not label or len(label) > _LONGEST_LABEL:
        return
    icon = icon.closest("svg") or icon
    if not is_whole_cell and (
        _OWN_NAME.search(label) or icon.closest(_UNSAID) or _says_already(icon, label)
    ):
        return
    words = Element("span", {"class": LABEL})
    words.append(Text(f" {label} "))
    icon.insert_after(words)


def _label_of(icon: Element, is_whole_cell: bool) -> str | None:
    if icon.tag == "title":
        # A drawing program leaves a layer's name here, so it counts only where it is meant.
        is_meant = is_whole_cell or icon.closest('svg[role="img"]:not([aria-label])')
        return squeeze(icon.text) if is_meant else None
    if icon.tag == "img":
        return squeeze(icon.attr("alt")) if is_whole_cell and _is_tick(icon) else None
    if is_whole_cell:
        return squeeze(icon.attr("aria-label") or icon.attr("title"))
    # Elsewhere a `title` is mostly a hint at what a click does.
    return None if icon.tag != "svg" and icon.text.strip() else squeeze(icon.attr("aria-label"))


def _is_tick(image: Element) -> bool:
    """Whether it is an icon in a table of data, and no photo or part of a layout."""
    table = image.closest("table")
    size = image.attr("width") or image.attr("height")
    if table is None or (size and not _SMALL.fullmatch(size)):
        return False
    return bool(table.select_one("th") or (size and not table.select_one("table, div, p")))


def _says_already(icon: Element, label: str) -> bool:
    beside = [*islice(icon.previous_siblings, 2), *islice(icon.next_siblings, 2)]
    return any(label.lower() in each.text.lower() or _is_spoken(each) for each in beside)


def _is_spoken(node: Node) -> bool:
    return isinstance(node, Element) and node.matches(_SPOKEN)


def _has_no_words(element: Element, but: Element | None = None) -> bool:
    """A drawing's own title and styles are no words."""
    for node in element.descendants:
        if type(node) is Text and any(map(str.isalnum, node.data)):
            parent = node.parent
            is_shown = isinstance(parent, Element) and not parent.closest("svg, style, script")
            if is_shown and (but is None or but not in node.ancestors):
                return False
    return True
