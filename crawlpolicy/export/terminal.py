"""Feeds on a terminal, which must show a site's escape codes and not act on them."""

import io
import re
from typing import Any, BinaryIO, cast

_ACTED_ON = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069]|\r(?!\n)")


def as_text(data: bytes) -> bytes:
    """Codes are spelt as JSON spells them, so that JSON stays valid."""
    text = str(data, "utf-8", "backslashreplace")
    return _ACTED_ON.sub(lambda found: f"\\u{ord(found[0]):04x}", text).encode()


def for_terminal(file: BinaryIO) -> BinaryIO:
    """*file* itself, unless it is a terminal."""
    if file.isatty():
        return cast("BinaryIO", _Terminal(file))
    return file


class _Terminal(io.RawIOBase):
    """Passes on what is written, as text."""

    def __init__(self, file: BinaryIO) -> None:
        self._file = file

    def writable(self) -> bool:
        return True

    def write(self, data: Any) -> int:
        self._file.write(as_text(data))
        return len(data)
