"""anydoc's model of a document as a tree of HTML, from which its Markdown is written.

anydoc's own Markdown lets a tag through after a URL, and links to whatever the file names.
"""

from collections.abc import Iterable, Iterator
from string import ascii_lowercase

import anydoc
from turbohtml import Element, Node, Text

from crawlpolicy.extraction.markdown.writer import DEFINITION, REFERENCE, TASK
from crawlpolicy.extraction.page.conventions.formulas import formula_of

_STYLES = {"code": "code", "strike": "s", "italic": "i", "bold": "b"}


class OfficeTree:
    """Builds the tree. Footnotes are numbered in the order in which they are referred to."""

    def __init__(self, document: anydoc.Document) -> None:
        self._labels: dict[str | None, str] = {}
        self.root = _element("div", self._blocks(document.blocks))
        for note in document.notes:
            # GitHub hides a footnote that nothing refers to.
            label = self._labels.get(note.id)
            tag = DEFINITION if label else "div"
            self.root.append(_element(tag, self._blocks(note.blocks), label=label or ""))

    def _blocks(self, blocks: Iterable[anydoc.Block]) -> Iterator[Node]:
        for block in blocks:
            if block.list is not None:
                yield self._list(block.list)
            elif block.table is not None:
                yield self._table(block.table)
            elif block.blocks is not None:
                yield _element("blockquote", self._blocks(block.blocks))
            elif block.kind == "math":
                yield formula_of(block.text or "", is_displayed=True)
            elif block.kind == "code_block":
                yield _element("pre", [Text(block.text or "")], **{"data-lang": block.lang or ""})
            elif block.kind == "rule":
                yield Element("hr")
            else:
                tag = f"h{min(block.level, 6)}" if block.level else "p"
                yield _element(tag, self._inlines(block.content or ()))

    def _list(self, items: anydoc.List) -> Element:
        """Markdown counts only in digits, so any other label goes into its item's text."""
        has_labels = items.marker.endswith("alpha") or any(x.marker_label for x in items.items)
        tag = "ul" if has_labels or items.marker == "bullet" else "ol"
        element = Element(tag, {"start": str(items.start)})
        for number, item in enumerate(items.items, items.start):
            element.append(entry := _element("li", self._blocks(item.blocks)))
            if has_labels and items.marker != "bullet":
                label = item.marker_label or _label(items.marker, number)
                (entry.select_one("p") or entry).insert(0, Text(f"{label} "))
        return element

    def _table(self, table: anydoc.Table) -> Element:
        element = Element("div" if table.kind == "layout" else "table")
        for slots in table.grid:
            cells = (self._blocks(slot.cell.blocks if slot.cell else ()) for slot in slots)
            element.append(_element("tr", (_element("td", cell) for cell in cells)))
        return element

    def _inlines(self, inlines: Iterable[anydoc.Inline]) -> Iterator[Node]:
        for inline in inlines:
            if inline.kind == "link" and inline.target is not None:
                # A place in the file has no URL.
                href = {} if inline.target.kind == "anchor" else {"href": inline.target.value}
                yield _element("a" if href else "span", self._inlines(inline.content or ()), **href)
            elif inline.kind == "image" and inline.source and inline.source.url:
                yield Element("img", {"src": inline.source.url, "alt": inline.alt or ""})
            elif inline.kind == "note_ref":
                label = self._labels.setdefault(inline.note_id, str(len(self._labels) + 1))
                yield Element(REFERENCE, {"label": label})
            elif inline.kind == "line_break":
                yield Element("br")
            elif inline.kind == "math":
                yield formula_of(inline.text or "", is_displayed=False)
            elif inline.kind == "checkbox":
                yield Element(TASK, {"done": ""} if inline.checked else {})
            else:
                yield _styled(inline)


def _styled(inline: anydoc.Inline) -> Node:
    node: Node = Text(inline.text or inline.alt or "")
    style = inline.style
    for name, tag in _STYLES.items():
        if style is not None and getattr(style, name):
            node = _element(tag, [node])
    return node


def _label(marker: str, number: int) -> str:
    if not marker.endswith("alpha"):
        return f"{number}."
    letter = ascii_lowercase[(number - 1) % 26]
    return f"{letter.upper() if marker == 'upper_alpha' else letter}."


def _element(tag: str, children: Iterable[Node], **attributes: str) -> Element:
    element = Element(tag, attributes)
    element.extend(list(children))
    return element
