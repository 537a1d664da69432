"""Regexes that take a value out of a longer text."""

import re
from collections.abc import Iterator

from crawlpolicy.rules.induction.values import NUMBER
from crawlpolicy.rules.replacement import Replacement

SQUEEZE = Replacement(r"\s+", " ")
_TOKEN = re.compile(rf"{NUMBER}|[^\W\d_]+|\S")
# Possessive, as are words, so that a row of them cannot backtrack for minutes on a long text.
_PLAIN_NUMBER = r"\d++(?:[.,]\d+)*+"
_SIGN = r"[^\w\s]"


def keep_group(pattern: str) -> Replacement:
    """Keep the group of the first match. A text with no match gives nothing, and not itself."""
    return Replacement(f"(?ms).*?{pattern}.*|.+", "$1")


def substring_filters(before: str, value: str, after: str) -> Iterator[tuple[Replacement, float]]:
    """Each way to get *value* from between *before* and *after*, with its cost."""
    anything = r"[^\n]+?"
    if "\n" in value:
        anything = ".+?"
    text = before + value + after
    options = [
        (f"{left}({anything}){right}", left_cost + right_cost)
        for left, left_cost in _left_edges(before)
        for right, right_cost in _right_edges(after, is_multiline="\n" in value)
    ]
    for form, cost in _forms(value):
        options += [(f"{left}({form})", cost + more) for left, more in _left_edges(before)]
        if re.search(r"\d", value):
            options += [
                (f"({form}){right}", cost + 0.2 + more) for right, more in _right_edges(after)
            ]
            options.append((f"({form})", cost + 0.7))
    for pattern, cost in options:
        cut = keep_group(pattern)
        if cut.apply(text).strip() == value:
            yield cut, cost


def _left_edges(before: str) -> Iterator[tuple[str, float]]:
    line = before.rpartition("\n")[2]
    if not line.strip():
        yield "^", 0.1 + 0.5 * bool(before.strip())
    for edge, cost in _edges(before[-200:], backwards=True):
        yield rf"{edge}\s*", cost
    sign = line.rstrip()[-1:]
    if re.fullmatch(_SIGN, sign) and line.count(sign) > 1:
        separator = re.escape(sign)
        yield rf"^(?:[^\n{separator}]*{separator}){{{line.count(sign)}}}\s*", 0.9
        yield rf"^(?:[^\n{separator}]*{separator})++\s*", 0.8
    elif line.strip() and not re.fullmatch(_SIGN, sign):
        yield rf"^(?:\S+\s+){{{len(line.split())}}}", 1.8


def _right_edges(after: str, *, is_multiline: bool = False) -> Iterator[tuple[str, float]]:
    if is_multiline and not after.strip():
        yield r"\Z", 0.0
    elif not after.partition("\n")[0].strip():
        yield "$", 0.0
        return
    for edge, cost in _edges(after[:200], backwards=False):
        yield rf"\s*{edge}", cost
        # The rest may be an extra that only some pages have, such as "(reduced)".
        yield rf"\s*(?:{edge}|$)", cost + 0.25


def _edges(context: str, *, backwards: bool) -> Iterator[tuple[str, float]]:
    """Patterns for the one, two and three tokens of *context* that are next to the value."""
    tokens = list(_TOKEN.finditer(context))
    for count in range(1, min(len(tokens), 3) + 1):
        taken = tokens[-count:] if backwards else tokens[:count]
        text = context[taken[0].start() : taken[-1].end()]
        pattern = _generalised(text)
        if re.fullmatch(r"[-/.']", text) and re.search(rf"\s{re.escape(text)}\s", context):
            pattern = rf"\s{pattern}\s"  # A dash between words, and not one inside a word.
        if text[0].isascii() and text[0].isalpha() and backwards:
            pattern = rf"\b{pattern}"
        if text[-1].isascii() and text[-1].isalpha():
            pattern += r"(?![a-z])"
        words = sum(token[0].isalpha() for token in taken)
        if backwards and words and text.endswith((":", "：")):
            yield pattern, 0.05 * count
        elif re.search(_SIGN, text) and not words:
            yield pattern, 0.25 + 0.05 * count
        else:
            yield pattern, 0.35 + 0.15 * count


def _forms(value: str) -> Iterator[tuple[str, float]]:
    """Patterns for values that are written as this one is."""
    tokens = _TOKEN.findall(value)
    if re.search(r"\d", value) and len(tokens) <= 12:
        words = sum(token.isalpha() for token in tokens)
        yield _generalised(value), 0.1 + 0.5 * words
        if words:
            yield _generalised(value, word=r"\p{L}++"), 0.5
    if len(value.split()) == 1:
        yield r"\S+", 1.8  # It would cut a longer value short.


def _generalised(text: str, word: str = "") -> str:
    """A pattern for *text* with any numbers and any white space, and any *word* if given."""
    parts = []
    for token in re.findall(rf"{NUMBER}|[^\W\d_]+|\s+|.", text):
        if token.isspace():
            parts.append(r"\s*")
        elif token[0].isdecimal():
            parts.append(_PLAIN_NUMBER if re.fullmatch(_PLAIN_NUMBER, token) else f"(?>{NUMBER})")
        elif token.isalpha() and word:
            parts.append(word)
        else:
            parts.append(re.escape(token))
    return "".join(parts)
