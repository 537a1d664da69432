"""The list of the files that a job has written into its folder."""

import json
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import NamedTuple, TextIO

from crawlpolicy.export.output import write_if_different


class Listed(NamedTuple):
    """A page's files: its Markdown, and its document if it is one."""

    names: list[str]
    #: That of the job, in its state, which last had the page. Another state knows nothing of it.
    token: str | None = None


class Manifest(dict[str, Listed]):
    """By URL. It lies in the folder, so that it outlasts a state that is lost."""

    def __init__(self, path: Path) -> None:
        super().__init__()
        self._path = path
        self._journal: TextIO | None = None
        with suppress(FileNotFoundError), path.open("rb") as lines:
            for line in lines:
                with suppress(ValueError):  # A kill may have torn it.
                    url, *listed = json.loads(line)
                    self[url] = Listed(*listed)

    @contextmanager
    def editing(self) -> Iterator[None]:
        with self._path.open("a", encoding="ascii") as self._journal:
            yield
        write_if_different(self._path, "".join(map(self._line, self)).encode())

    def add(self, url: str, listed: Listed) -> None:
        """Call before its files are written, so that no kill can leave one that is nobody's."""
        self[url] = listed
        print("\n" + self._line(url), file=self._journal, end="", flush=True)

    def _line(self, url: str) -> str:
        return json.dumps([url, *self[url]]) + "\n"
