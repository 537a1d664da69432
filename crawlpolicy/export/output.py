"""Where a command's output goes, as `-O` names it: a file or `-`, and perhaps `:FORMAT`."""

import os
import re
import sys
from collections.abc import Collection, Iterator
from contextlib import contextmanager, suppress
from functools import lru_cache
from pathlib import Path
from typing import BinaryIO, NamedTuple, Self

from w3lib.url import file_uri_to_path

from crawlpolicy.export.terminal import for_terminal

_DRAFT = re.compile(r"\..+\.\d+\.part", re.DOTALL)


class Output(NamedTuple):
    """A destination with its format."""

    #: None is standard output.
    path: Path | None
    format: str

    @classmethod
    def parse(cls, text: str, formats: Collection[str]) -> Self:
        """Raises ValueError."""
        name, _, format_ = text.rpartition(":")
        if not name or format_ not in formats:
            name, format_ = text, Path(text).suffix.lower().removeprefix(".")
        if name.startswith("file://"):
            name = file_uri_to_path(name)
        elif "://" in name:
            raise ValueError("it must be a local file, or -:FORMAT for standard output")
        if format_ not in formats:
            known = ", ".join(sorted(formats))
            raise ValueError(f"the name must end in .FORMAT or :FORMAT, with one of {known}")
        return cls(None if name in ("-", "stdout:") else Path(name).expanduser(), format_)

    @contextmanager
    def open(self, *, append: bool = False) -> Iterator[BinaryIO]:
        """A failure leaves an older file as it was."""
        if self.path is None:
            with _standard_output() as file:
                yield file
            return
        try:
            self.path.parent.mkdir(parents=True, exist_ok=True)
            # A pipe or a device must stay what it is.
            if self.path.exists() and not self.path.is_file():
                with self.path.open("ab") as file:
                    yield for_terminal(file)
            elif append:
                with _appending(self.path) as file:
                    yield file
            else:
                with _replacing(self.path.resolve()) as file:
                    yield file
        except OSError as error:
            error.filename, error.filename2 = str(self.path), None
            raise


def write_if_different(path: Path, data: bytes) -> None:
    """The file is never seen half done."""
    if not (path.is_file() and path.stat().st_size == len(data) and path.read_bytes() == data):
        with Output(path, "").open() as file:
            file.write(data)


@contextmanager
def _standard_output() -> Iterator[BinaryIO]:
    if not sys.stdout:
        raise OSError("standard output is closed")
    try:
        yield for_terminal(sys.stdout.buffer)
        sys.stdout.flush()
    except OSError:
        # Python would try the buffered rest again as it exits, and complain.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        raise


@contextmanager
def _appending(path: Path) -> Iterator[BinaryIO]:
    file = path.open("ab")
    size = file.tell()
    try:
        with file:
            yield file
    except BaseException:
        os.truncate(path, size)
        raise


@contextmanager
def _replacing(path: Path) -> Iterator[BinaryIO]:
    _remove_drafts_once(path.parent)
    draft = path.with_name(f".{path.name[:50]}.{os.getpid()}.part")
    try:
        with _locked(draft), draft.open("wb") as file:
            if path.exists():
                draft.chmod(path.stat().st_mode)
            yield file
            file.close()
            draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


def remove_drafts(folder: Path) -> None:
    """Remove the half-written files that killed processes have left in a folder."""
    import fcntl  # Windows has none, and must get as far as being told so.

    for draft in folder.glob(".*.part"):
        if _DRAFT.fullmatch(draft.name) and draft.is_file():
            with suppress(OSError), draft.open("ab") as file:
                fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
                draft.unlink()


_remove_drafts_once = lru_cache(maxsize=1024)(remove_drafts)


@contextmanager
def _locked(draft: Path) -> Iterator[None]:
    """The lock shows that a draft's writer is alive."""
    import fcntl

    while True:
        with draft.open("ab") as file:
            # Where there are no locks, nobody can take one to remove the draft either.
            with suppress(OSError):
                fcntl.flock(file, fcntl.LOCK_EX)
            # It may have been removed just before it was locked.
            if os.fstat(file.fileno()).st_nlink:
                yield
                return
