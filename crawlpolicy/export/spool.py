"""Rows that wait on disk until the last has come, since any of them may add a column."""

import pickle
from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property
from tempfile import TemporaryFile
from typing import IO, Any

#: Among a job's columns, it stands for every other field that its items turn out to have.
OTHERS = "*"

_BATCH_SIZE = 16 * 2**20
_CELL_SIZE = 80


def with_others(columns: Sequence[str], met: Sequence[str]) -> list[str]:
    """The columns, with the other fields that were *met* in place of `OTHERS`."""
    known, at = set(columns), columns.index(OTHERS)
    others = [name for name in met if name not in known or name == OTHERS]
    return [*columns[:at], *others, *columns[at + 1 :]]


class RowSpool:
    """Takes rows one by one, and gives them back in batches that fit into memory."""

    def __init__(self, folder: str | None = None) -> None:
        self._folder = folder
        self._places: dict[str, int] = {}
        self._batch: list[list[Any]] = []
        self._size = self._stored = 0

    @property
    def names(self) -> list[str]:
        """The fields, in the order in which they were first met."""
        return list(self._places)

    def add(self, fields: Mapping[str, object]) -> None:
        places = self._places
        if not fields.keys() <= places.keys():
            for name in fields:
                places.setdefault(name, len(places))
        row = list(map(fields.get, places))
        self._batch.append(row)
        self._size += _CELL_SIZE * len(row) + sum(len(each) for each in row if type(each) is str)
        if self._size > _BATCH_SIZE:
            self._store()

    def batches(self, names: Sequence[str]) -> Iterator[list[list[Any]]]:
        """The rows, each with the values of these fields. They can be read only once."""
        self._store()
        width = len(self._places)
        places = [self._places.get(name, width) for name in names]
        with self._file as file:
            file.seek(0)
            for _ in range(self._stored):
                rows = (row + [None] * (width + 1 - len(row)) for row in pickle.load(file))
                yield [[row[place] for place in places] for row in rows]

    @cached_property
    def _file(self) -> IO[bytes]:
        return TemporaryFile(dir=self._folder)

    def _store(self) -> None:
        if self._batch:
            pickle.dump(self._batch, self._file)
            self._batch, self._size, self._stored = [], 0, self._stored + 1
