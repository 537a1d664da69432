"""Facts that a page states as a label and a value: in table rows, `dl` lists or `Label: value`."""

import re
from collections.abc import Iterator

from turbohtml import Element

from crawlpolicy.document.text import line_of
from crawlpolicy.extraction.content.scored import ScoredPage
from crawlpolicy.extraction.page.outline import Zone

_LABELLED = re.compile(r"([^:：]{2,40}?) ?[:：] ?(?!//)(.*)")
_LONGEST_LINE = 300


class Labels:
    """Reads from just above the headline on, since what precedes it is the site's own."""

    def __init__(self, page: ScoredPage) -> None:
        #: Label, value, and whether the markup itself pairs them.
        self.pairs = list(_pairs(page))

    def get(self, label: re.Pattern[str]) -> str | None:
        return next((value for name, value, _ in self.pairs if label.fullmatch(name.lower())), None)


def named_text(page: ScoredPage, selector: str, longest: int = 200) -> str | None:
    """The first short text among the matches that are not part of the site's frame."""
    for element in page.tree.select(selector)[:20]:
        if not element.closest("nav, footer") and 0 < len(text := line_of(element)) <= longest:
            labelled = _LABELLED.fullmatch(text)
            return labelled[2] or None if labelled and not labelled[1][-1].isdigit() else text
    return None


def _pairs(page: ScoredPage) -> Iterator[tuple[str, str, bool]]:
    lines, boxes = page.outline.lines, page.outline.boxes
    start = max(0, (page.headline or 0) - 3)
    for index in range(start, len(lines)):
        line = lines[index]
        box = boxes[line.box]
        if len(line.text) > _LONGEST_LINE or index == page.headline or index in page.foreign:
            continue
        following = lines[index + 1].text if index + 1 < len(lines) else ""
        parent = boxes[box.parent]
        is_first_of_two = parent.start == index and parent.end == index + 2
        if box.tag == "tr":
            cells = [cell for cell in box.element if isinstance(cell, Element)]
            if len(cells) == 2 and (cells[0].tag, cells[1].tag) != ("th", "th"):
                yield from _pair(line_of(cells[0]), line_of(cells[1]), True)
                continue
            is_first_of_two &= len(cells) == 1
        if box.tag == "dt" or (is_first_of_two and line.zones & Zone.TABLE):
            yield from _pair(line.text, following, True)
        elif labelled := _LABELLED.fullmatch(line.text):
            yield from _pair(labelled[1], labelled[2] or following, False)
        elif is_first_of_two and not line.zones & Zone.LINK:
            yield from _pair(line.text, following, False)


def _pair(label: str, value: str, is_marked: bool) -> Iterator[tuple[str, str, bool]]:
    label, value = label.strip(":： \u200e\u200f"), value.strip(" \u200e\u200f")
    if 0 < len(label) <= 60 and 0 < len(value) <= _LONGEST_LINE:
        yield label, value, is_marked
