"""A paragraph's runs of styled text as Markdown.

GitHub shows the asterisks of `**Note:**text`, because emphasis may not end between punctuation and
a letter. So emphasis shrinks to where its marks are read as marks: `**Note**:text`.
"""

import re
import unicodedata
from collections.abc import Iterable, Iterator
from enum import Enum, auto
from functools import reduce
from itertools import groupby
from operator import and_, attrgetter
from string import punctuation
from typing import NamedTuple

from crawlpolicy.document.text import squeeze
from crawlpolicy.extraction.markdown import syntax

BOLD, ITALIC, STRUCK = 1, 2, 4
_DELIMITERS = {BOLD: "**", ITALIC: "*", STRUCK: "~~"}
_TOKEN = re.compile(r"[^\W_]+|.", re.DOTALL)


class Kind(Enum):
    """What a run's text is."""

    TEXT = auto()
    CODE = auto()
    #: Markdown that is ready, such as an image or a formula.
    MARKUP = auto()
    BREAK = auto()


class Run(NamedTuple):
    """Text in one style. One with no text ends the style of the white space next to it."""

    text: str = ""
    kind: Kind = Kind.TEXT
    marks: int = 0
    url: str | None = None
    #: What a link holds, while the link is one run.
    parts: tuple["Run", ...] = ()


def inline(runs: Iterable[Run], *, is_block: bool = True) -> str:
    """The Markdown of a paragraph or, unless *is_block*, of a heading's or a cell's text."""
    tokens: list[Run] = []
    for url, group in groupby(_merged(_spaced(runs)), attrgetter("url")):
        if url is None:
            tokens += group
        else:
            parts = tuple(group)
            marks = reduce(and_, [part.marks for part in parts])
            tokens.append(Run("[]", Kind.MARKUP, marks, url, parts))
    return syntax.finished(_written(tokens, in_link=False), is_block=is_block)


def _spaced(runs: Iterable[Run]) -> Iterator[Run]:
    """White space collapses as in a browser, and has only the style common to both its sides."""
    gap, around = "", None
    for run in runs:
        text = syntax.printable(run.text)
        if run.kind is Kind.BREAK:
            gap = "\n"
        elif text[:1].isspace():
            gap = gap or " "
        if around is not None:
            around = _common(around, run)
        if core := squeeze(text):
            if gap and around is not None:
                yield Run(gap, *around[1:])
            around = Run(core, *run[1:])
            yield around
            gap = " " if text[-1].isspace() else ""


def _common(one: Run, other: Run) -> Run:
    url = one.url if one.url == other.url else None
    is_code = one.kind is other.kind is Kind.CODE and one.url == other.url
    return Run("", Kind.CODE if is_code else Kind.TEXT, one.marks & other.marks, url)


def _merged(runs: Iterable[Run]) -> Iterator[Run]:
    """Code spans that touch would read as one with backticks in it."""
    for (kind, url), group in groupby(runs, attrgetter("kind", "url")):
        if kind is Kind.CODE:
            parts = list(group)
            marks = reduce(and_, [part.marks for part in parts])
            yield Run("".join([part.text for part in parts]), kind, marks, url)
        else:
            yield from group


def _written(runs: list[Run], *, in_link: bool) -> str:
    if any(run.marks for run in runs):
        runs = _Emphasis(runs).runs()
    pieces = [""]
    for kind, group in groupby(runs, attrgetter("kind")):
        if kind is Kind.TEXT:
            text = syntax.escaped("".join([run.text for run in group]), in_link=in_link)
            is_target = text[0] == "(" and pieces[-1].endswith("]")
            pieces.append(f"\\{text}" if is_target else text)
            continue
        for run in group:
            markup = _markup(run)
            if markup[0] == "[" and pieces[-1].endswith("!"):
                pieces[-1] = pieces[-1][:-1] + "\\!"
            pieces.append(markup)
    return "".join(pieces)


def _markup(run: Run) -> str:
    if run.parts:
        # `marks` are by now those that stand around the link.
        parts = [part._replace(marks=part.marks & ~run.marks) for part in run.parts]
        # At a paragraph's start, "[`a]: b" would define a link.
        parts = [part._replace(kind=Kind.TEXT) if "]:" in part.text else part for part in parts]
        return f"[{_written(parts, in_link=True)}]({syntax.destination(run.url or '')})"
    if run.kind is Kind.CODE:
        return syntax.code_span(run.text)
    return syntax.formula(run.text) if run.text[0] == "$" else run.text


class _Emphasis:
    """Sets delimiters among runs, and only where GitHub's parser pairs them as they are meant."""

    def __init__(self, runs: list[Run]) -> None:
        self._tokens: list[Run] = []
        for run in runs:
            if run.marks and run.kind is Kind.TEXT:
                self._tokens += [Run(text, *run[1:]) for text in _TOKEN.findall(run.text)]
            else:
                self._tokens.append(run)
        self._output: list[Run] = []
        #: How many asterisks the output ends with.
        self._stars = 0
        #: Whether three have stood together since the outermost open emphasis began.
        self._has_triple = False

    def runs(self) -> list[Run]:
        self._add(0, len(self._tokens), 0)
        return self._output

    def _add(self, index: int, end: int, opened: int) -> None:
        while index < end:
            mark, stop = self._span_at(index, end, opened)
            if not mark:
                self._output.append(self._tokens[index]._replace(marks=opened))
                self._stars = 0
                index += 1
                continue
            if not any(map(_has_word, self._tokens[index:stop])):
                self._output += [each._replace(marks=opened) for each in self._tokens[index:stop]]
                self._stars = 0
            else:
                self._has_triple &= bool(opened)
                self._delimit(mark)
                self._add(index, stop, opened | mark)
                self._delimit(mark)
            index = stop

    def _delimit(self, mark: int) -> None:
        self._output.append(Run(_DELIMITERS[mark], Kind.MARKUP))
        self._stars = 0 if mark == STRUCK else self._stars + len(_DELIMITERS[mark])
        self._has_triple |= self._stars == 3

    def _span_at(self, index: int, end: int, opened: int) -> tuple[int, int]:
        """The mark to open here and the index at which it closes. The longest goes outermost."""
        wanted = self._tokens[index].marks & ~opened
        if not wanted or not _is_flanking(self._edge(index, 0), self._edge(index - 1, -1)):
            return 0, index
        spans = [
            (self._stop(index, end, mark), mark)
            for mark in (ITALIC, BOLD)
            if wanted & mark and self._can_open(index, mark, opened)
        ]
        stop, mark = max(spans, default=(index, 0), key=lambda span: span[0])
        if stop == index and wanted & STRUCK and not self._follows_tildes():
            # Tildes go innermost, where the asterisks around them are read as if they were not.
            stop, mark = self._stop(index, end, STRUCK), STRUCK
        return (mark, stop) if stop > index else (0, index)

    def _can_open(self, index: int, mark: int, opened: int) -> bool:
        if opened & STRUCK or self._stars + len(_DELIMITERS[mark]) > 3:
            return False
        # Inside a word, the parser would close the outer emphasis with it.
        return not (opened and self._has_triple and not self._edge(index - 1, -1).isspace())

    def _follows_tildes(self) -> bool:
        return bool(self._output) and self._output[-1] == Run("~~", Kind.MARKUP)

    def _stop(self, index: int, end: int, mark: int) -> int:
        tokens = self._tokens
        stop = index
        while stop < end and tokens[stop].marks & mark:
            if mark == STRUCK and tokens[stop].marks != tokens[index].marks:
                break
            stop += 1
        while stop > index and not _is_flanking(self._edge(stop - 1, -1), self._edge(stop, 0)):
            stop -= 1
        return stop

    def _edge(self, index: int, side: int) -> str:
        """The first or last character that a token is written with."""
        if not 0 <= index < len(self._tokens):
            return " "
        token = self._tokens[index]
        return token.text[side] if token.kind is Kind.TEXT else "`"


def _is_flanking(inside: str, outside: str) -> bool:
    """Whether a delimiter counts between these. Parsers differ on symbols, so those never help."""
    if inside.isspace():
        return False
    if unicodedata.category(inside)[0] not in "PS":
        return True
    return outside.isspace() or outside in punctuation or unicodedata.category(outside)[0] == "P"


def _has_word(token: Run) -> bool:
    return token.kind is not Kind.TEXT or token.text.isalnum()
