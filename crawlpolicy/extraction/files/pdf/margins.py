"""Running headers, footers and page numbers."""

import re
from collections import Counter
from collections.abc import Hashable, Iterator

from crawlpolicy.extraction.files.pdf.lines import Line

_NUMBER = re.compile(r"\d{1,6}")
_PAGE_NUMBER = re.compile(r"(?i:page )?[-– ]*(?:\d{1,4}|[ivx]{1,6})(?: ?(?:/|of) ?\d+)?[-– ]*")


def running_lines(pages: list[list[Line]], body_size: float) -> set[Line]:
    """The lines in the margins that recur from page to page, or that count the pages."""
    traits = {
        line: set(_traits(line, number))
        for number, lines in enumerate(pages)
        for line in lines
        if line.is_in_margin
    }
    counts = Counter(trait for each in traits.values() for trait in each)
    texts = Counter(line.text for line in traits)
    least = 2 if len(pages) < 5 else 3
    running, titles = set(), set()
    for line, own in traits.items():
        if line.size < body_size * 1.1:
            recurs = any(counts[each] >= least for each in own)
            if recurs or _is_page_number(line.text, len(pages)):
                running.add(line)
        elif line.text in titles and texts[line.text] > len(pages) / 2:
            running.add(line)  # Large type is a heading where it first stands.
        titles.add(line.text)
    # The title of a short chapter stands too seldom to recur, but where the others do.
    places = Counter(map(_place, traits))
    taken = Counter(map(_place, running))
    usual = {place for place, count in taken.items() if count >= max(places[place] * 0.6, 3)}
    return running | {line for line in traits if _place(line) in usual}


def _is_page_number(text: str, pages: int) -> bool:
    """A larger number that stands alone may be a year or a total."""
    return bool(_PAGE_NUMBER.fullmatch(text)) and not (text.isdecimal() and int(text) > pages)


def _place(line: Line) -> tuple[int, int]:
    return round(line.middle / 4), round(line.size)


def _traits(line: Line, page: int) -> Iterator[Hashable]:
    """What it would share with the same header on another page."""
    text, place = line.text, _place(line)
    yield place, text
    for number in _NUMBER.finditer(text):
        offset = int(number[0]) - page
        yield place, offset, text[: number.start()], text[number.end() :]
        # The rest may be the title of a chapter. A footnote's number starts a line too.
        if number.end() == len(text) or (number.start() == 0 and line.middle < 200):
            yield place, offset
