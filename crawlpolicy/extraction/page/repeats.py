"""Boxes that repeat, as the posts of a thread and the cards or rows of a listing do."""

import re
from collections import defaultdict
from functools import lru_cache

from crawlpolicy.extraction.page.outline import Box, Outline

_NUMBERS = re.compile(r"\d+")


def repeated_boxes(outline: Outline) -> list[list[Box]]:
    """Groups of boxes with a tag in common, and a name, a parent or a place in a kind of parent."""
    groups: dict[tuple[str | int, ...], list[Box]] = defaultdict(list)
    kinds = [""]
    for box in outline.boxes[1:]:
        tag, names, around = box.tag, unnumbered(box.names), kinds[box.parent]
        kinds.append(f"{tag}.{names[0]}" if names else f"{around[-60:]}>{tag}")
        for name in dict.fromkeys(names[:4] + names[-1:]) if len(names) > 1 else names:
            groups[tag, name].append(box)
        groups[around, kinds[-1], ""].append(box)
        place = len(groups.get((box.parent, tag), ()))
        groups[around, tag, place].append(box)
        groups[box.parent, tag].append(box)
    distinct: dict[tuple[tuple[int, int], ...], list[Box]] = {}
    for key, group in groups.items():
        # Any two siblings may have no more than their tag in common.
        if len(group) > 2 or (len(group) == 2 and isinstance(key[0], str)):
            distinct.setdefault(tuple([(box.start, box.end) for box in group]), group)
    return list(distinct.values())


@lru_cache(maxsize=4096)
def unnumbered(names: str) -> list[str]:
    """A box's names, without the numbers that tell it from others of its kind."""
    return _NUMBERS.sub("", names).split()


def first_name(names: str | None) -> str:
    """The one that mostly says what kind of thing it is, or nothing."""
    return next(iter(unnumbered(names or "")), "")
