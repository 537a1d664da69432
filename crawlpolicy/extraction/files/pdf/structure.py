"""A PDF has only lines. Their sizes and places show its headings, paragraphs, lists and code."""

import re
from collections import Counter
from dataclasses import dataclass
from itertools import pairwise
from statistics import median

from crawlpolicy.document.text import squeeze
from crawlpolicy.extraction.files.pdf.hyphens import Joiner
from crawlpolicy.extraction.files.pdf.lines import LEADER, MARKER, Line
from crawlpolicy.extraction.files.pdf.margins import running_lines
from crawlpolicy.extraction.files.pdf.model import MONOSPACED, Table
from crawlpolicy.extraction.markdown import syntax
from crawlpolicy.extraction.markdown.inline import BOLD, Run, inline

_WORD = re.compile(r"[^\W\d_]+")
_ITEM = re.compile(rf"(?:{MARKER.pattern}) +(?=\S)")
_SECTION_NUMBER = re.compile(r"\d+(?:\.\d+)+\.? +\w|\d\.? +[A-Z]")
_SENTENCE_ENDS = (".", "!", "?", ":", "。")
# A column that is narrower than this many times its type holds labels, and no running text.
_NARROWEST = 10
_LONGEST_HEADING = 150


@dataclass(slots=True)
class _Paragraph:
    """Lines that run on into one another: a paragraph, an item, a heading or a listing."""

    lines: list[Line]
    #: The level that the document's outline gives it.
    level: int = 0


def letters(text: str) -> str:
    return "".join(_WORD.findall(text.lower()))


class Structure:
    """A document's blocks. *bookmarks* has, for each page, the levels of titles by `letters`."""

    def __init__(
        self, pages: list[list[Line | Table]], bookmarks: dict[int, dict[str, int]]
    ) -> None:
        lines = [[each for each in page if isinstance(each, Line)] for page in pages]
        self._joiner = Joiner(line.text for page in lines for line in page)
        sizes: Counter[float] = Counter()
        for line in (line for page in lines for line in page if not line.style & MONOSPACED):
            sizes[round(line.size, 1)] += len(line.text)
        self._size = max(sizes, key=sizes.__getitem__, default=10)
        self._leading = _usual_leading(lines)
        self._running = running_lines(lines, self._size)
        self._blocks: list[_Paragraph | Table] = []
        self._open: _Paragraph | None = None
        for number, page in enumerate(pages):
            for each in page:
                self._add(each, bookmarks.get(number, {}))

    def text(self) -> str:
        return "\n".join(filter(None, map(self._text_of, self._blocks)))

    def heading(self) -> str:
        """The largest type near the start or, failing that, the first line."""
        first = [each for each in self._body()[:8] if isinstance(each, _Paragraph)]
        large = [each for each in first if self._is_large(each)]
        if large:
            return self._text_of(max(large, key=lambda each: round(each.lines[0].size)))
        return first[0].lines[0].text if first else ""

    def markdown(self) -> str:
        blocks = self._body()
        large = [each for each in blocks if isinstance(each, _Paragraph) and self._is_large(each)]
        sizes = sorted({round(each.lines[0].size) for each in large}, reverse=True)
        pieces: list[str] = []
        was_item = False
        for block in blocks:
            if isinstance(block, Table):
                markdown = self._pipe_table(block)
            else:
                markdown = self._markdown_of(block, sizes)
            is_item = isinstance(block, _Paragraph) and bool(_ITEM.match(markdown))
            pieces += "\n" if is_item and was_item else "\n\n", markdown
            was_item = is_item
        return "".join(pieces).strip()

    def _body(self) -> list[_Paragraph | Table]:
        running = self._running
        return [x for x in self._blocks if isinstance(x, Table) or x.lines[0] not in running]

    def _add(self, each: Line | Table, titles: dict[str, int]) -> None:
        if isinstance(each, Table):
            self._blocks.append(each)
            self._open = None
        elif each in self._running:
            self._blocks.append(_Paragraph([each]))
        else:
            level = titles.pop(letters(each.text), 0) if titles else 0
            if self._open and not level and self._runs_on(self._open, each):
                self._open.lines.append(each)
            else:
                self._open = _Paragraph([each], level)
                self._blocks.append(self._open)

    def _runs_on(self, paragraph: _Paragraph, line: Line) -> bool:
        last = paragraph.lines[-1]
        step = (line.middle - last.middle) / line.size
        if paragraph.level or abs(line.size - last.size) > 0.6:
            return False
        if paragraph.lines[0].style & MONOSPACED:
            return bool(line.style & MONOSPACED) and step < self._leading * 2.6
        if step > self._leading * 1.2 or LEADER.search(last.text) or _ITEM.match(line.text):
            return False
        if self._is_large(paragraph):
            return step > 0 and not _SECTION_NUMBER.match(line.text)
        # The line is full if the next one's first word had no room on it.
        is_full = last.room < min(line.first_word + line.size * 2, last.measure * 0.3)
        is_wide = last.measure > last.size * _NARROWEST
        if line.text[:1].islower():
            return last.text.endswith("-") or (is_wide and last.room < last.measure * 0.3)
        if not (is_full and is_wide):
            return False
        if last.text.endswith(_SENTENCE_ENDS):
            is_indented = line.indent > last.indent + line.size * 0.7
            return step > 0 and (not is_indented or bool(_ITEM.match(last.text)))
        return not last.style & BOLD & ~line.style and not line.style & MONOSPACED and step > 0

    def _is_large(self, paragraph: _Paragraph) -> bool:
        first = paragraph.lines[0]
        if first.size < self._size * 1.14 or len(paragraph.lines) > 3 or LEADER.search(first.text):
            return False
        return len(first.text) < _LONGEST_HEADING and len(letters(first.text)) > 1

    def _text_of(self, block: _Paragraph | Table) -> str:
        if isinstance(block, Table):
            rows = ([self._cell(cell) for cell in row if cell] for row in block.rows)
            return "\n".join(filter(None, map(" ".join, rows)))
        if block.lines[0].style & MONOSPACED:
            return _listing(block.lines, self._leading)
        return self._joiner.joined(line.text for line in block.lines)

    def _markdown_of(self, paragraph: _Paragraph, sizes: list[int]) -> str:
        first = paragraph.lines[0]
        if level := paragraph.level or self._level_of(paragraph, sizes):
            return syntax.heading(level, inline([Run(self._text_of(paragraph))], is_block=False))
        if first.style & MONOSPACED:
            return syntax.fence(self._text_of(paragraph))
        runs = list(first.runs)
        for line in paragraph.lines[1:]:
            end, gap = self._joiner.seam(runs[-1].text, line.text)
            runs[-1] = runs[-1]._replace(text=end + gap)
            runs += line.runs
        item = _ITEM.match(first.text)
        if item is None:
            return inline(runs)
        runs[0] = runs[0]._replace(text=runs[0].text[len(item[0].rstrip()) :])
        return f"{item[1]}. {inline(runs)}" if item[1] else f"- {inline(runs)}"

    def _level_of(self, paragraph: _Paragraph, sizes: list[int]) -> int:
        first = paragraph.lines[0]
        if self._is_large(paragraph):
            return min(sizes.index(round(first.size)) + 1, 6)
        is_alone = len(paragraph.lines) == 1 and first.room > first.size and first.style & BOLD
        if is_alone and _SECTION_NUMBER.match(first.text) and not first.text.endswith("."):
            return min(len(sizes) + 1, 6)
        return 0

    def _cell(self, lines: list[str]) -> str:
        return squeeze(LEADER.sub(" ", self._joiner.joined(lines)))

    def _pipe_table(self, table: Table) -> str:
        return syntax.pipe_table(
            [[syntax.cell(self._cell(cell)) for cell in row] for row in table.rows]
        )


def _usual_leading(pages: list[list[Line]]) -> float:
    """The distance from one full line to the next, in times their size."""
    steps = [
        (line.middle - last.middle) / line.size
        for page in pages
        for last, line in pairwise(page)
        if last.room < last.measure * 0.15 and line.text[:1].islower() and line.middle > last.middle
    ]
    return min(max(median(steps), 1.15), 2.5) if steps else 1.4


def _listing(lines: list[Line], leading: float) -> str:
    least = min(line.indent for line in lines)
    pieces = []
    for last, line in zip(lines[:1] + lines, lines, strict=False):
        pitch = max(line.first_word / len(line.text.partition(" ")[0] or " "), 1)
        gap = "\n" * (line.middle - last.middle > line.size * leading * 1.5)
        pieces.append(gap + " " * min(round((line.indent - least) / pitch), 80) + line.text)
    return "\n".join(pieces)
