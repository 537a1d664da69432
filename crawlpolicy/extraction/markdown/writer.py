"""A tree of HTML as GitHub's Markdown. No tag or attribute is ever copied, and all text escaped."""

import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import NamedTuple

from turbohtml import Element, Node, Text

from crawlpolicy.document.text import BLOCKS, squeeze, word_gap, words
from crawlpolicy.extraction.markdown import syntax
from crawlpolicy.extraction.markdown.inline import BOLD, ITALIC, STRUCK, Kind, Run, inline
from crawlpolicy.extraction.markdown.tables import grid_of, is_layout
from crawlpolicy.extraction.page.conventions.formulas import TEX
from crawlpolicy.extraction.page.conventions.listings import code_of, language_of
from crawlpolicy.extraction.page.outline import is_exponent, raised

#: The elements that stand for `[^1]` and for `[^1]: …`. Each has a `label`.
REFERENCE, DEFINITION = "noteref", "notedef"
#: The element that stands for `[ ]` or, if it is `done`, `[x]`.
TASK = "task"
# What has no text for a reader.
_NOISE = words(
    """script style template svg iframe object embed select textarea canvas video audio head title
    input noframes noembed datalist rp rt"""
)

_MARKS = dict.fromkeys(("b", "strong"), BOLD) | dict.fromkeys(("i", "em"), ITALIC)
_MARKS |= dict.fromkeys(("s", "del", "strike"), STRUCK)
_CODE = words("code kbd samp tt")
_HEADINGS = words("h1 h2 h3 h4 h5 h6")
_BOXES = BLOCKS | {"td", "th", "noscript", DEFINITION}
_STRUCK = re.compile(r"text-decoration(?:-line)?\s*:[^;]*line-through|(?<!\S)line-through(?!\S)")
_LABEL = re.compile(r"[^\W_]+(?:-[^\W_]+)*")
# Lists and quotes nest no deeper, which bounds the recursion and the indentation.
_DEEPEST = 16


@dataclass(slots=True, eq=False)
class _List:
    """A list that is being written: the number of its next item, if it has numbers."""

    number: int | None = None
    #: After a number. Two lists in a row are one to the parser, unless they differ in this.
    delimiter: str = "."


class Block(NamedTuple):
    """A paragraph, heading, listing, table, quote or list item."""

    markdown: str
    #: The heading that it was made from.
    heading: Element | None = None
    #: The list that it is an item of.
    among: _List | None = None


def blocks_of(root: Element, absolute: Callable[[str | None], str | None]) -> list[Block]:
    """*absolute* gives a reference's URL, or None where there should be no link or image."""
    return _Writer(absolute).write(root)


def joined(blocks: Iterable[Block], *, in_item: bool = False) -> str:
    pieces, before = [], None
    for block in blocks:
        if before is not None:
            is_tight = block.among is not None and block.among is before.among
            # Only these can start a list right under a paragraph.
            if in_item and block.among and not before.among and before.markdown[0] not in "|>":
                is_tight = block.markdown.startswith(("- ", "1. "))
            pieces.append("\n" if is_tight else "\n\n")
        pieces.append(block.markdown)
        before = block
    return "".join(pieces)


class _Writer:
    """Walks a tree once. The style that text has at a place is held as a run without text."""

    def __init__(self, absolute: Callable[[str | None], str | None]) -> None:
        self._absolute = absolute
        self._blocks: list[Block] = []
        self._runs: list[Run] = []
        self._list = _List()
        self._depth = 0
        #: In a heading or a cell, where everything must go on one line.
        self._is_flat = False
        #: Footnotes that stood where Markdown cannot define one.
        self._late_notes: list[Element] = []

    def write(self, root: Element) -> list[Block]:
        self._read([root], Run())
        self._end_paragraph()
        for note in self._late_notes:
            self._footnote(note, Run())
        return self._blocks

    def _read(self, nodes: Iterable[Node], style: Run) -> None:
        """One frame a level, so that the parser's 512 levels stay within the recursion limit."""
        last_of_element = ""
        for node in nodes:
            if type(node) is Text:
                self._runs.append(Run(node.data, *style[1:]))
                last_of_element = ""
            elif type(node) is Element and (tag := node.tag) not in _NOISE:
                inner = self._style_in(node, style)
                if tag in _BOXES:
                    self._end_paragraph()
                    if not self._add_block(node, inner):
                        self._read(node, inner)
                    self._end_paragraph()
                    continue
                start = len(self._runs)
                runs = self._runs
                if not self._add_inline(node, inner):
                    self._read(node, inner)
                if runs is self._runs and style.kind is Kind.TEXT:
                    last_of_element = self._set_apart(start, last_of_element)
                if inner != style:
                    self._runs.append(style)

    def _style_in(self, element: Element, style: Run) -> Run:
        tag = element.tag
        marks = style.marks | _MARKS.get(tag, 0)
        styles = f"{element.attr('style') or ''}; {element.attr('class') or ''}"
        if "line-through" in styles and _STRUCK.search(styles):
            marks |= STRUCK
        if tag in _HEADINGS and self._is_flat:
            marks |= BOLD
        url = style.url
        if tag == "a":
            url = self._absolute(element.attr("href")) or url
        return Run("", Kind.CODE if tag in _CODE else style.kind, marks, url)

    def _set_apart(self, start: int, before: str) -> str:
        """Put a space before an element that starts a new word, as `text` has. Return its end."""
        runs = self._runs
        filled = range(start, len(runs))
        first = next((index for index in filled if runs[index].text), None)
        if first is None:
            return before
        if runs[first].kind is not Kind.MARKUP and word_gap(before, runs[first].text):
            runs[first] = runs[first]._replace(text=f" {runs[first].text}")
        return next(runs[index].text for index in reversed(filled) if runs[index].text)

    def _add_inline(self, element: Element, style: Run) -> bool:
        """Whether it is one whose Markdown is not just that of its children."""
        tag = element.tag
        markup = style._replace(kind=Kind.MARKUP)
        if tag == "br":
            self._break_line(style)
        elif tag == "img":
            if url := self._absolute(element.attr("src")):
                alt = squeeze(re.sub(r"[\[\]\\|]", " ", element.attr("alt") or ""))
                image = f"![{syntax.escaped(alt, in_link=True)}]({syntax.destination(url)})"
                self._runs.append(markup._replace(text=image))
        elif tag == TEX and (tex := squeeze(element.text)).startswith("$") and tex.endswith("$"):
            self._runs.append(markup._replace(text=tex, url=None))
        elif tag == REFERENCE and _LABEL.fullmatch(label := element.attr("label") or ""):
            self._runs.append(markup._replace(text=f"[^{label}]", url=None))
        elif tag == TASK:
            self._runs.append(Run("[x] " if "done" in element.attrs else "[ ] ", Kind.MARKUP))
        elif tag == "sup" and is_exponent(element) and not element.select_one(REFERENCE):
            self._enclose(element, style, *_around_exponent(element.text))
        elif tag == "q" and len(element):
            self._enclose(element, style, '"', '"')
        else:
            return False
        return True

    def _enclose(self, element: Element, style: Run, opening: str, closing: str) -> None:
        if element.select_one("q, sup"):  # Nesting would cost three frames a level.
            element.strip_tags("q, sup")
        self._runs.append(style._replace(text=opening))
        self._read(element, style)
        self._runs.append(style._replace(text=closing))

    def _break_line(self, style: Run) -> None:
        if self._is_flat:
            self._runs.append(style._replace(text=" "))
            return
        earlier = (
            run for run in reversed(self._runs) if run.text.strip() or run.kind is Kind.BREAK
        )
        if next(earlier, Run(kind=Kind.BREAK)).kind is Kind.BREAK:
            self._end_paragraph()
        else:
            self._runs.append(style._replace(kind=Kind.BREAK))

    def _end_paragraph(self) -> None:
        if self._is_flat:
            self._runs.append(Run(" "))
        elif self._runs:
            has_text = any(run.text.strip() for run in self._runs)
            if has_text and (paragraph := inline(self._runs)):
                self._blocks.append(Block(paragraph))
            self._runs = []

    def _add_block(self, element: Element, style: Run) -> bool:
        """Whether it is one whose Markdown is not just that of its children."""
        tag = element.tag
        if tag == DEFINITION and (self._is_flat or self._depth):
            self._late_notes.append(element)
        elif tag == "pre":
            self._listing(element, style)
        elif self._is_flat or self._depth >= _DEEPEST:
            return False
        elif tag in _HEADINGS and not element.select_one("pre, table, li, p + p"):
            if line := self._line(element, style):
                self._blocks.append(Block(syntax.heading(int(tag[1]), line), element))
        elif tag == "table" and not is_layout(element):
            self._table(element, style)
        elif tag in ("ul", "ol", "menu", "dir"):
            self._items(element, style)
        elif tag == "li":
            self._item(element, style)
        elif tag == "blockquote":
            if quoted := joined(self._inside(element, style)):
                lines = [f"> {line}" if line else ">" for line in quoted.split("\n")]
                self._blocks.append(Block("\n".join(lines)))
        elif tag == DEFINITION:
            self._footnote(element, style)
        elif tag == "hr":
            if self._blocks and self._blocks[-1].markdown != "---":
                self._blocks.append(Block("---"))
        else:
            return False
        return True

    def _inside(self, element: Element, style: Run) -> list[Block]:
        outer, self._blocks = self._blocks, []
        self._depth += 1
        self._read(element, style)
        self._end_paragraph()
        self._depth -= 1
        inner, self._blocks = self._blocks, outer
        return inner

    def _line(self, element: Element, style: Run) -> str:
        self._is_flat = True
        self._read(element, style)
        runs, self._runs, self._is_flat = self._runs, [], False
        return inline(runs, is_block=False)

    def _listing(self, element: Element, style: Run) -> None:
        code = code_of(element)
        if self._is_flat:
            self._runs.append(style._replace(text=code, kind=Kind.CODE))
        elif code:
            self._blocks.append(Block(syntax.fence(code, language_of(element) or "")))

    def _table(self, table: Element, style: Run) -> None:
        for caption in table.select("caption"):
            self._read([caption], style)
        rows: list[list[str]] = []
        for places in grid_of(table):
            cells = [self._cell(cell, style) for cell in places]
            is_header = not rows and any(cell is not None and cell.tag == "th" for cell in places)
            while places and places[-1] is None:
                del places[-1], cells[-1]
            if any(cells) or is_header:
                rows.append(cells)
        if any(map(any, rows)):
            self._blocks.append(Block(syntax.pipe_table(rows)))

    def _cell(self, cell: Element | None, style: Run) -> str:
        if cell is None:
            return ""
        row = cell.parent
        if isinstance(row, Element):
            style = self._style_in(row, style)
        return self._line(cell, self._style_in(cell, style))

    def _items(self, element: Element, style: Run) -> None:
        outer, self._list = self._list, _List()
        if element.tag == "ol":
            self._list.number = _number(element.attr("start"), 1)
            before = self._blocks[-1].among if self._blocks else None
            if before and before.number is not None and before.delimiter == ".":
                self._list.delimiter = ")"
        for block in self._inside(element, style):
            before = self._blocks[-1].among if self._blocks else None
            if block.among not in (None, self._list) and before is self._list:
                # A list that stands between items belongs to the one above it.
                item = self._blocks.pop().markdown
                gap = "\n" if block.markdown.startswith("- ") else "\n\n"
                nested = _indented(block.markdown, item.index(" ") + 1)
                block = Block(item + gap + nested, among=self._list)
            self._blocks.append(block)
        self._list = outer

    def _item(self, element: Element, style: Run) -> None:
        among = self._list
        marker = "- "
        if among.number is not None:
            number = _number(element.attr("value"), among.number)
            marker, among.number = f"{number}{among.delimiter} ", number + 1
        if item := joined(self._inside(element, style), in_item=True):
            self._blocks.append(Block(marker + _indented(item, len(marker)).lstrip(), among=among))

    def _footnote(self, element: Element, style: Run) -> None:
        note = _indented(joined(self._inside(element, style)), 4).lstrip()
        label = element.attr("label") or ""
        if _LABEL.fullmatch(label):
            self._blocks.append(Block(f"[^{label}]: {note}".rstrip()))


def _around_exponent(text: str) -> tuple[str, str]:
    return ("^(", ")") if raised(text).startswith("^(") and text.strip()[0] != "(" else ("^", "")


def _indented(markdown: str, width: int) -> str:
    return "\n".join([" " * width + line if line else "" for line in markdown.split("\n")])


def _number(value: str | None, default: int) -> int:
    value = (value or "").strip()
    return int(value) if value.isdecimal() and len(value) < 9 else default
