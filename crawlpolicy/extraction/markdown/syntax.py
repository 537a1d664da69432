"""The pieces of GitHub's Markdown, each made so that the text in it stays text."""

import re
from collections.abc import Sequence
from textwrap import dedent

_ENTITY = r"&(?=#?\w+;)"
_SPECIAL = re.compile(rf"[\\`*\[\]~]|<(?! )|{_ENTITY}|(?<![^\W_])_|_(?![^\W_])")
_CONTROLS = re.compile(r"[\x00-\x08\x0e-\x1f\x7f\ud800-\udfff]")
# GitHub makes a link of a bare URL, and takes backslashes and backticks for a part of it. So each
# is marked with a NUL, which `finished` turns into a backslash if any markup would be swallowed.
_URL_START = re.compile(r"(?<=[A-Za-z])(?=://)|(?<=www)(?=\.)")
_HARMLESS_URL = re.compile(r"\0(?=[^\s\\`\[<*~|]{0,2000}+[*~]*+[.,:;!?]*+(?:\s|$))")
_BLOCK_START = re.compile(
    r"^(?:(?=[>|]|#{1,6}(?: |$)|\+(?: |$)|-(?:[ |:-]|$)|=+$|:-)"
    r"|\d{1,9}(?=[.)](?: |$))|\[\^[^\]]+\](?=:))",
    re.MULTILINE,
)
_UNSAFE_IN_URL = re.compile(r"[\s()<>\\|`]")
# Where TeX would read as a tag or a link. To TeX, a space there means nothing.
_LIVE_IN_TEX = re.compile(r"<(?=[A-Za-z/!?])(?![\w<=+^{}\\()-]{1,99}\$+$)|\](?=\()")
_BACKTICKS = re.compile(r"`+")
_BLANK_LINES = re.compile(r"\n\s*\n")
_LAID_OUT = re.compile(r"\S(?: {3}|\t)|\n[ \t]")
# GitHub fills up short rows itself, and a wide row among many would cost their product.
_WIDEST_FILLED = 100


def escaped(text: str, *, in_link: bool = False) -> str:
    """*text* as a part of a line, for `finished`."""
    text = _SPECIAL.sub(r"\\\g<0>", printable(text))
    return text if in_link else _with_urls_marked(text)


def finished(text: str, *, is_block: bool = True) -> str:
    """Text from its escaped parts. Where it *is_block*, no line of it starts another block."""
    if "\0" in text:
        text = _HARMLESS_URL.sub("", text).replace("\0", "\\")
    if not is_block:
        return text
    return _BLOCK_START.sub(r"\g<0>\\", text).replace("\n", "  \n")


def printable(text: str) -> str:
    return _CONTROLS.sub("", text)


def formula(tex: str) -> str:
    """TeX between its dollar signs, where a backslash cannot escape anything."""
    return _with_urls_marked(_LIVE_IN_TEX.sub(r"\g<0> ", tex).replace("`", "‘"))


def destination(url: str) -> str:
    url = _UNSAFE_IN_URL.sub(lambda match: f"%{ord(match[0]):02X}", url)
    return re.sub(_ENTITY, "&amp;", url)


def code_span(code: str) -> str:
    mark = _longer_than_any(code, 1)
    return f"{mark} {code} {mark}" if "`" in (code[0], code[-1]) else f"{mark}{code}{mark}"


def fence(code: str, language: str = "") -> str:
    code = "\n".join(printable(code).replace("\r\n", "\n").split("\r"))
    mark = _longer_than_any(code, 3)
    return f"{mark}{language}\n{code}\n{mark}"


def heading(level: int, line: str) -> str:
    return "#" * level + re.sub(r"(?<= )(?=#+$)", r"\\", f" {line}")


def cell(text: str) -> str:
    """A table's cell of plain text."""
    return finished(escaped(" ".join(text.split())), is_block=False)


def pipe_table(rows: Sequence[Sequence[str]]) -> str:
    """A table of finished cells. Markdown has none without a header, so the first row is that."""
    width = max(map(len, rows))
    filled = min(width, _WIDEST_FILLED)
    lines = [_row(rows[0], width), _row(["---"] * width, width)]
    lines += [_row(row, filled) for row in rows[1:]]
    return "\n".join(lines)


def from_plain_text(text: str) -> str:
    """Markdown that shows *text* line for line. What is laid out with spaces goes in a fence."""
    blocks = []
    for paragraph in _BLANK_LINES.split("\n".join(printable(text).splitlines())):
        paragraph = dedent(paragraph).strip("\n").rstrip()
        if _LAID_OUT.search(paragraph):
            blocks.append(fence(paragraph))
        elif paragraph:
            lines = [line.strip() for line in paragraph.split("\n")]
            blocks.append(finished(escaped("\n".join(lines))))
    return "\n\n".join(blocks)


def _with_urls_marked(text: str) -> str:
    return _URL_START.sub("\0", text) if "://" in text or "www." in text else text


def _longer_than_any(code: str, least: int) -> str:
    return "`" * max([least, *(len(run) + 1 for run in _BACKTICKS.findall(code))])


def _row(cells: Sequence[str], width: int) -> str:
    # In a table a bar ends the cell even inside code, unless it is escaped.
    cells = [cell.replace("|", "\\|") for cell in cells] + [""] * (width - len(cells))
    return f"| {' | '.join(cells)} |"
