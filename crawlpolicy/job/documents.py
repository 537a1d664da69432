"""Structured values: inline JSON, a Python literal, or a JSON or TOML file."""

import ast
import json
import os
import re
import warnings
from collections.abc import Iterator
from pathlib import Path

from crawlpolicy.document.encoding import encoding_of
from crawlpolicy.job.errors import quoted

# No JSON string spans lines, so such a line is never data.
_COMMENT_LINE = re.compile(r"^[ \t]*(?:#|//).*", re.MULTILINE)


def decode(text: str) -> object:
    """Read JSON, or the repr that Scrapy Cloud makes of a list or a dict."""
    try:
        return _json(text)
    except ValueError as error:
        if "'" not in text:
            raise
        try:
            with warnings.catch_warnings(action="ignore"):
                return ast.literal_eval(text.strip())
        except (ValueError, SyntaxError, TypeError, RecursionError, MemoryError):
            raise error from None


def is_inline(value: object) -> bool:
    return isinstance(value, str) and value.lstrip().startswith(("{", "["))


def load(value: object) -> object:
    """The data that `value` holds, spells out or names the file of."""
    if not isinstance(value, str | os.PathLike):
        return value
    if is_inline(value):
        return decode(str(value))
    path = Path(os.path.expanduser(value))  # noqa: PTH111 (never raises)
    try:
        text = "".join(read_lines(path))
    except (OSError, UnicodeError) as error:
        if set(str(value)) & set("{=\n"):
            # Mistyped inline data, which may hold a token.
            raise ValueError("it is neither a readable file nor inline JSON") from None
        raise ValueError(unreadable(path, error)) from None
    suffix = path.suffix.lower()
    uncommented = _COMMENT_LINE.sub("", text)
    try:
        if suffix == ".json" or (suffix != ".toml" and is_inline(uncommented)):
            return _json(uncommented)
        return _toml(text)
    except ValueError as error:
        raise ValueError(f"{quoted(path)} is {error}") from None


def read_lines(path: Path) -> Iterator[str]:
    """A user's text file, in whichever encoding it was saved."""
    # The domain only tips a doubtful case, and this one tips it to windows-1252.
    encoding = encoding_of(None, path.read_bytes(), "https://example.fr/")
    with path.open(encoding=encoding) as file:
        yield file.readline().removeprefix("\ufeff")
        yield from file


def unreadable(path: Path, error: OSError | UnicodeError) -> str:
    if isinstance(error, OSError):
        return f"cannot read {quoted(path)}: {error.strerror}"
    return f"{quoted(path)} is not UTF-8 text; save it as UTF-8"


def _json(text: str) -> object:
    try:
        return json.loads(text, object_pairs_hook=_object)
    except json.JSONDecodeError as error:
        place = f"line {error.lineno}, column {error.colno}"
        cause = error.msg.removesuffix(" at")
        if text[: error.pos].rstrip().endswith(",") and text[error.pos :].startswith(("}", "]")):
            cause = "a comma before the closing bracket"
        raise ValueError(f"not valid JSON: {cause} at {place}") from None
    except RecursionError:
        raise ValueError("not valid JSON: it is nested too deeply") from None


def _object(pairs: list[tuple[str, object]]) -> dict[str, object]:
    found: dict[str, object] = {}
    for key, value in pairs:
        if key in found and found[key] != value:
            raise ValueError(f"ambiguous JSON: the key {quoted(key)} has two values")
        found[key] = value
    return found


def _toml(text: str) -> object:
    import tomllib

    try:
        return tomllib.loads(text)
    except tomllib.TOMLDecodeError as error:
        raise ValueError(f"not valid TOML: {error}") from None
