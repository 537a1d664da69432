"""Measures of an outline that both passes over its lines use, and their encoding as bytes."""

import re
from collections.abc import Hashable, Iterable, Sequence
from itertools import accumulate
from math import floor, log2
from typing import TypeVar

from crawlpolicy.extraction.page.outline import Outline

Number = TypeVar("Number", int, float)

_LOG = bytes([round(log2(value) * 12) for value in range(1, 4097)])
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
    return bytes([floor(value * 100) for value in values])


def shares_of(whole: float, parts: Iterable[float]) -> bytes:
    return bytes([floor(part / whole * 100) for part in parts])


def ratios(parts: Iterable[float], wholes: Iterable[float]) -> bytes:
    return bytes([floor(part / whole * 100) for part, whole in zip(parts, wholes, strict=True)])


def scores(values: Iterable[float]) -> bytes:
    """Log odds."""
    return bytes([floor(128 + v * 12) if -10 < v < 10 else 255 if v > 0 else 0 for v in values])


def spread(column: bytes, indexes: Sequence[int]) -> bytes:
    """Give each line the value of the box or group that *indexes* names for it."""
    if isinstance(indexes, bytes) and len(column) <= 256:
        return indexes.translate(column.ljust(256))
    return bytes([column[index] for index in indexes])


def packed(indexes: list[int]) -> Sequence[int]:
    """As bytes where they fit, for `spread` to be quick."""
    return bytes(indexes) if max(indexes) < 256 else indexes


def _numbered(keys: Iterable[Hashable]) -> Sequence[int]:
    numbers: dict[Hashable, int] = {}
    return packed([numbers.setdefault(key, len(numbers)) for key in keys])


def shifted(column: bytes, by: int) -> bytes:
    """Give each line the value of the one *by* lines later, or earlier if negative."""
    padding = bytes(abs(by))
    return (column + padding)[by:] if by > 0 else (padding + column)[: len(column)]


class Layout:
    """A *region* is a box with several lines; wrappers around the same lines count once."""

    def __init__(self, outline: Outline) -> None:
        boxes, lines = outline.boxes, outline.lines
        self.lengths = [line.size for line in lines]
        self.links = [
            line.link_length and min(line.link_length * line.size // len(line.text), line.size)
            for line in lines
        ]
        #: Characters of running text: not links, and beyond the length of a label.
        self.prose = [
            min(length - link - 40, 1500) if length - link > 40 else 0
            for length, link in zip(self.lengths, self.links, strict=True)
        ]
        #: Whether each line is short and shows a year or a time, and whether it shows a price.
        self.stamps, self.prices = bytearray(len(lines)), bytearray(len(lines))
        for index, line in enumerate(lines):
            # Most lines have no digit, which is quicker to see than that they have neither.
            if len(text := line.text) < 70 and (_DIGIT.search(text) or " ago" in text):
                self.stamps[index] = has_date(text)
                self.prices[index] = _PRICE.search(text) is not None
        #: The box of each line.
        self.boxes = [boxes[line.box] for line in lines]
        #: Each region's lines, and the region around it. The first is the whole page.
        self.spans = [(0, len(lines))]
        self.outer = [0]
        region_of, paths = [0], [0]
        for box in boxes[1:]:
            region = region_of[box.parent]
            if box.end - box.start > 1 and (box.start, box.end) != self.spans[region]:
                self.spans.append((box.start, box.end))
                self.outer.append(region)
                region = len(self.outer) - 1
            region_of.append(region)
            paths.append(hash((paths[box.parent], box.tag)))
        near = [region_of[line.box] for line in lines]
        kinds = [
            (box.tag, box.names.partition(" ")[0], boxes[box.parent].names.partition(" ")[0])
            for box in self.boxes
        ]
        middle = [self.outer[region] for region in near]
        far = [self.outer[region] for region in middle]
        #: For each line, the regions around it, from the inside out.
        self.rings = {"near": packed(near), "middle": packed(middle), "far": packed(far)}
        #: For each line, the group of lines with the same tag path, or the same classes.
        self.groups = {
            "path": _numbered([paths[line.box] for line in lines]),
            "kind": _numbered(kinds),
        }
        self._group_counts = {name: max(members) + 1 for name, members in self.groups.items()}
        self.region_lengths = self.region_sums(self.lengths)
        self.group_lengths = {name: self.group_sums(name, self.lengths) for name in self.groups}

    def region_sums(self, values: Sequence[Number]) -> list[Number]:
        running = list(accumulate(values, initial=0))
        return [running[end] - running[start] for start, end in self.spans]

    def group_sums(self, group: str, values: Sequence[Number]) -> list[Number]:
        members = self.groups[group]
        sums: list[Number] = [0] * self._group_counts[group]
        for member, value in zip(members, values, strict=True):
            sums[member] += value
        return sums

    def holder(self, sums: Sequence[float], share: float) -> int:
        """The innermost region that has *share*, which is over a half, of the page's sum."""
        least = sums[0] * share
        return max([region for region, value in enumerate(sums) if value > least], default=0)

    def sides(self, region: int) -> bytes:
        """For each line: 0 before the region, 1 inside it, 2 after it."""
        start, end = self.spans[region]
        return b"\0" * start + b"\1" * (end - start) + b"\2" * (len(self.lengths) - end)
