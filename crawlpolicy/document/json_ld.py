"""The JSON that pages hold in scripts, read as forgivingly as search engines do."""

import json
import re
from collections.abc import Iterable
from html import unescape
from typing import Any

from turbohtml import Element

# Numbers stay text: a price must keep its digits, and a product code its length.
_DECODER = json.JSONDecoder(strict=False, parse_float=str, parse_int=str, parse_constant=str)
_FLAWS = re.compile(
    r"""("(?:[^"\\]|\\.)*+")|/\*.*?(?:\*/|\Z)|//[^\n]*|<!--|-->|<!\[CDATA\[|\]\]>|,(?=\s*[}\]])""",
    re.DOTALL,
)
_ESCAPE = re.compile(r'(\\["\\/bfnrtu])|\\')
_ESCAPED_QUOTE = re.compile(r"&(?:amp;)?(?:quot|#0*34|#x0*22);")
_SINGLE_QUOTED = re.compile(r"'((?:[^'\\]|\\.)*+)'")
_START = re.compile(r"[{\[]")


def json_ld_in(scripts: Iterable[Element]) -> list[Any]:
    """The values of those *scripts* that hold JSON-LD."""
    own = (each for each in scripts if "ld+json" in (each.attr("type") or "").lower())
    return [value for script in own for value in read_json(script.text)]


def objects_of(data: object) -> list[tuple[str, dict[str, Any]]]:
    """Every object at any depth, in document order, and the key under which it lies."""
    pending, found = [("", data)], []
    while pending:
        key, value = pending.pop()
        if isinstance(value, list):
            pending += [(key, each) for each in reversed(value)]
        elif isinstance(value, dict):
            found.append((key, value))
            pending += reversed(value.items())
    return found


def entries_of(value: object) -> list[Any]:
    """JSON-LD may give a list wherever one value could stand."""
    if isinstance(value, list):
        return value
    return [value]


def read_json(text: str) -> list[Any]:
    """The values in a script, despite comments, trailing commas and bad escapes."""
    try:
        whole = _DECODER.decode(text)
    except (ValueError, RecursionError):
        text = _FLAWS.sub(r"\1", _ESCAPE.sub(r"\1", _with_plain_quotes(text)))
    else:
        # A template may have encoded what was JSON already.
        return read_json(whole) if isinstance(whole, str) and "{" in whole else [whole]
    values: list[Any] = []
    position = 0
    while start := _START.search(text, position):
        try:
            value, position = _DECODER.raw_decode(text, start.start())
        except (ValueError, RecursionError):
            break
        values.append(value)
    return values


def _with_plain_quotes(text: str) -> str:
    """Undo a template's escaping of a whole script, as if it were text or a string."""
    for _ in range(2):
        if text.count('"') < len(_ESCAPED_QUOTE.findall(text)):
            text = unescape(text)
    if '\\"@type\\"' in text and '"@type"' not in text:
        return re.sub(r'\\(["\\])', r"\1", text)
    if "'@type'" in text and '"@type"' not in text:
        return _SINGLE_QUOTED.sub(r'"\1"', text.replace('"', '\\"')).replace("\\'", "'")
    return text
