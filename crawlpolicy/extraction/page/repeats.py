"""Boxes that repeat, as the posts of a thread and the cards or rows of a listing do."""

import re
from collections import Counter, defaultdict
from functools import lru_cache

from crawlpolicy.extraction.page.outline import Box, Outline

_NUMBERS = re.compile(r"\d+")


def repeated_boxes(outline: Outline) -> list[list[Box]]:
    """Groups of boxes with a tag in common, and a name, a parent or a place in a kind of parent."""
    groups: dict[tuple[str | int, ...], list[Box]] = defaultdict(list)
    kinds = [""]
    places: Counter[tuple[int, str]] = Counter()
    for box in outline.boxes[1:]:
        names, around = unnumbered(box.names), kinds[box.parent]
        kinds.append(f"{box.tag}.{names[0]}" if names else f"{around[-60:]}>{box.tag}")
        places[box.parent, box.tag] += 1
        for name in dict.fromkeys(names[:4] + names[-1:]) if names[1:] else names:
            groups[box.tag, name].append(box)
        groups[around, kinds[-1], ""].append(box)
        groups[around, box.tag, places[box.parent, box.tag]].append(box)
        groups[box.parent, box.tag].append(box)
    distinct: dict[tuple[tuple[int, int], ...], list[Box]] = {}
    for key, group in groups.items():
        # Any two siblings may have no more than their tag in common.
        if len(group) > 1 + isinstance(key[0], int):
            distinct.setdefault(tuple([(box.start, box.end) for box in group]), group)
    return list(distinct.values())


@lru_cache(maxsize=4096)
def unnumbered(names: str) -> list[str]:
    """A box's names, without the numbers that tell it from others of its kind."""
    return _NUMBERS.sub("", names).split()
