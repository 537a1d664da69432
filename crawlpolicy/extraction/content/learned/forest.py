"""Boosted oblivious trees, evaluated for all of a page's lines at once and without numpy.

A feature is a column with one byte per line. Read as one big integer, such a column lets a single
shift or `|` work on every line. An oblivious tree asks the same questions of each line, so its
answers stack up into a byte per line, the number of a leaf, which `bytes.translate` looks up.
"""

from collections.abc import Mapping, Sequence
from math import exp
from typing import Any
from zlib import adler32

Columns = Mapping[str, bytes]

_ABOVE = [int.from_bytes(bytes(border + 1).ljust(256, b"\1")) for border in range(256)]


class Forest:
    """One trained ensemble of trees."""

    def __init__(self, data: Mapping[str, Any]) -> None:
        borders: dict[str, list[tuple[int, int]]] = {}
        for number, (name, border) in enumerate(data["questions"]):
            borders.setdefault(name, []).append((border, number))
        #: A column, a table that answers up to eight of its questions, and the bit of each.
        self._batches: list[tuple[str, bytes, range]] = []
        place: dict[int, int] = {}
        for name, asked in borders.items():
            for start in range(0, len(asked), 8):
                batch = asked[start : start + 8]
                table = sum(_ABOVE[border] << bit for bit, (border, _) in enumerate(batch))
                self._batches.append((name, table.to_bytes(256), range(len(batch))))
                place |= {number: len(place) + bit for bit, (_, number) in enumerate(batch)}
        #: Each tree's questions, the highest bit first, and the value of each leaf as a byte.
        self._trees: Sequence[tuple[list[int], bytes]] = [
            ([place[each] for each in questions], bytes.fromhex(leaves).ljust(256))
            for questions, leaves in data["trees"]
        ]
        if len(self._trees) > 256:
            raise ValueError("a forest has at most 256 trees")
        self._scale: float = data["scale"]
        self._bias: float = data["bias"]

    def predict(self, columns: Columns) -> list[float]:
        """The probability of each row."""
        rows = len(next(iter(columns.values())))
        ones = int.from_bytes(b"\1" * rows)
        answers = []
        for name, tests, bits in self._batches:
            packed = int.from_bytes(columns[name].translate(tests))
            for bit in bits:
                answers.append(packed >> bit & ones)
        votes = []
        for questions, leaves in self._trees:
            leaf = 0
            for question in questions:
                leaf = leaf << 1 | answers[question]
            votes.append(leaf.to_bytes(rows).translate(leaves))
        table = b"".join(votes)
        scale, bias = self._scale, self._bias
        # The low half of an Adler checksum is the sum of the bytes, exactly so for up to 256 trees.
        sums = [adler32(table[row::rows], 0) & 0xFFFF for row in range(rows)]
        return [1 / (1 + exp(-bias - scale * each)) for each in sums]
