"""Boxes that repeat, as the posts of a thread and the entries of a list do."""

import re
from collections.abc import Iterator

from crawlpolicy.extraction.page.outline import Box, Outline

_NUMBERS = re.compile(r"\d+")


def repeated_boxes(outline: Outline, least: int) -> Iterator[list[Box]]:
    """Groups of at least *least* boxes that share a tag and a class, or a tag and a parent."""
    groups: dict[tuple[str, str | int], list[Box]] = {}
    for box in outline.boxes[1:]:
        groups.setdefault((box.tag, box.parent), []).append(box)
        if box.names:
            for name in dict.fromkeys(_NUMBERS.sub("", box.names).split()[:3]):
                groups.setdefault((box.tag, name), []).append(box)
    seen = set()
    for group in groups.values():
        spans = tuple([(box.start, box.end) for box in group]) if len(group) >= least else ()
        if spans and spans not in seen:
            seen.add(spans)
            yield group
