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

_ABOVE = [bytes(value > border for value in range(256)) for border in range(256)]


class Forest:
    """One trained ensemble of trees."""

    def __init__(self, data: Mapping[str, Any]) -> None:
        self._questions = [(name, _ABOVE[border]) for name, border in data["questions"]]
        #: Each tree's questions, the highest bit first, and the value of each leaf as a byte.
        self._trees: Sequence[tuple[list[int], bytes]] = [
            (questions, bytes.fromhex(leaves).ljust(256)) for questions, leaves in data["trees"]
        ]
        if len(self._trees) > 256:
            raise ValueError("a forest has at most 256 trees")
        self._scale: float = data["scale"]
        self._bias: float = data["bias"]

    def predict(self, columns: Columns) -> list[float]:
        """The probability of each row."""
        rows = len(next(iter(columns.values())))
        answers = [int.from_bytes(columns[name].translate(test)) for name, test in self._questions]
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
