"""Measures of an outline that both passes over its lines use, and their encoding as bytes."""

import re
from collections.abc import Iterable, Sequence
from itertools import accumulate
from math import log2

from crawlpolicy.document.text import size_of
from crawlpolicy.extraction.page.outline import Outline

_LOG = bytes(round(log2(1 + value) * 12) for value in range(4096))
_DIGIT = re.compile("[0-9]")
_PRICE = re.compile(r"[$€£¥₹]\s?\d|\d\s?(?:€|kr|zł|руб|USD|EUR)")
_DATE = re.compile(r"\d(?:(?<=2)0[012]\d(?!\d)|\d[./]\d\d[./]\d\d|:\d\d)", re.ASCII)


def has_date(text: str) -> bool:
    """A rough look, which is quick and knows no names of months."""
    return " ago" in text or _DATE.search(text) is not None


def counts(values: Iterable[int]) -> bytes:
    """Whole numbers from zero up, on a logarithmic scale."""
    return bytes([_LOG[value] if value < 4096 else 145 for value in values])


def shares(values: Iterable[float]) -> bytes:
    """Numbers from 0 to 1."""
    return bytes([int(value * 100) for value in values])


def scores(values: Iterable[float]) -> bytes:
    """Log odds."""
    return bytes([int(128 + v * 12) if -10 < v < 10 else 255 if v > 0 else 0 for v in values])


def spread(column: bytes, indexes: Sequence[int]) -> bytes:
    """Give each line the value of the box or group that *indexes* names for it."""
    if isinstance(indexes, bytes) and len(column) <= 256:
        return indexes.translate(column.ljust(256))
    return bytes([column[index] for index in indexes])


def _packed(indexes: list[int]) -> Sequence[int]:
    """As bytes where they fit, for `spread` to be quick."""
    return bytes(indexes) if max(indexes) < 256 else indexes


def shifted(column: bytes, by: int) -> bytes:
    """Give each line the value of the one *by* lines later, or earlier if negative."""
    padding = bytes(abs(by))
    return (column + padding)[by:] if by > 0 else (padding + column)[: len(column)]


class Layout:
    """A *region* is a box with several lines; wrappers around the same lines count once."""

    def __init__(self, outline: Outline) -> None:
        boxes, lines = outline.boxes, outline.lines
        self.lengths = [size_of(line.text) for line in lines]
        self.links = [
            min(line.link_length * length // len(line.text), length)
            for line, length in zip(lines, self.lengths, strict=True)
        ]
        #: Characters of running text: not links, and beyond the length of a label.
        self.prose = [
            min(length - link - 40, 1500) if length - link > 40 else 0
            for length, link in zip(self.lengths, self.links, strict=True)
        ]
        # Most lines have no digit, which is quicker to see than that they have no date or price.
        short = [line.text if len(line.text) < 70 else "" for line in lines]
        short = [text if _DIGIT.search(text) or " ago" in text else "" for text in short]
        #: Whether each line is short and shows a year or a time, and whether it shows a price.
        self.stamps = [bool(text and has_date(text)) for text in short]
        self.prices = [bool(text and _PRICE.search(text)) for text in short]
        self.boxes = _packed([line.box for line in lines])
        #: Each region's lines, and the region around it. The first is the whole page.
        self.spans = [(0, len(lines))]
        self.outer = [0]
        region_of = [0]
        paths: dict[tuple[int, str], int] = {}
        kinds: dict[tuple[str, str, str], int] = {}
        path_of, kind_of = [0], [0]
        first_names = [box.names.partition(" ")[0] for box in boxes]
        for box, name in zip(boxes[1:], first_names[1:], strict=True):
            region = region_of[box.parent]
            if box.end - box.start > 1 and (box.start, box.end) != self.spans[region]:
                self.spans.append((box.start, box.end))
                self.outer.append(region)
                region = len(self.outer) - 1
            region_of.append(region)
            path_of.append(paths.setdefault((path_of[box.parent], box.tag), len(paths) + 1))
            kind = box.tag, name, first_names[box.parent]
            kind_of.append(kinds.setdefault(kind, len(kinds) + 1))
        near = [region_of[box] for box in self.boxes]
        middle = [self.outer[region] for region in near]
        far = [self.outer[region] for region in middle]
        #: For each line, the regions around it, from the inside out.
        self.rings = {"near": _packed(near), "middle": _packed(middle), "far": _packed(far)}
        #: For each line, the group of lines with the same tag path, or the same classes.
        self.groups = {
            "path": _packed([path_of[box] for box in self.boxes]),
            "kind": _packed([kind_of[box] for box in self.boxes]),
        }
        self.region_lengths = self.region_sums(self.lengths)
        self.group_lengths = {name: self.group_sums(name, self.lengths) for name in self.groups}

    def region_sums(self, values: Sequence[float]) -> list[float]:
        running = list(accumulate(values, initial=0))
        return [running[end] - running[start] for start, end in self.spans]

    def group_sums(self, group: str, values: Sequence[float]) -> list[float]:
        members = self.groups[group]
        sums = [0.0] * (max(members) + 1)
        for member, value in zip(members, values, strict=True):
            sums[member] += value
        return sums

    def holder(self, sums: Sequence[float], share: float) -> int:
        """The innermost region that has *share*, which is over a half, of the page's sum."""
        least = sums[0] * share
        return max((region for region, value in enumerate(sums) if value > least), default=0)

    def sides(self, region: int) -> bytes:
        """For each line: 0 before the region, 1 inside it, 2 after it."""
        start, end = self.spans[region]
        return b"\0" * start + b"\1" * (end - start) + b"\2" * (len(self.lengths) - end)
