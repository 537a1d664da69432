"""Word, PowerPoint, Excel and OpenDocument files, through anydoc."""

import re
import zlib
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import replace
from functools import partial
from html import unescape
from io import BytesIO
from urllib.parse import urlsplit
from zipfile import BadZipFile, ZipFile

import anydoc

from crawlpolicy.document.fetched import Document
from crawlpolicy.document.references import absolute
from crawlpolicy.document.text import squeeze
from crawlpolicy.extraction.files.office_exponents import with_marked_exponents
from crawlpolicy.extraction.files.office_tree import OfficeTree
from crawlpolicy.extraction.files.transcript import NO_TEXT, SCANNED, Transcript, heading_of, unread
from crawlpolicy.extraction.markdown.writer import blocks_of, joined

_PROPERTIES = ("docProps/core.xml", "meta.xml")
_TITLE = re.compile(r"<dc:title(?: [^>]*)?>([^<]*)</")
_LONGEST_PROPERTIES = 1 << 16
_SHEETS = ("xlsx", "ods", "csv")
# In bytes when unpacked.
_LARGE_WORKBOOK, _LARGEST_WORKBOOK = 2 << 20, 512 << 20
_LARGEST_REWRITTEN = 128 << 20
_TOO_LARGE = "too large when unpacked"


def read_office(document: Document, with_markdown: bool) -> Transcript:
    body = document.body
    # The name tells the format of a CSV file, which servers often call Excel, or an encrypted one.
    kind = anydoc.format_from_bytes(body) or anydoc.format_from_path(urlsplit(document.url).path)
    if kind in _SHEETS and (size := _unpacked_size(body)) > _LARGE_WORKBOOK:
        if size > _LARGEST_WORKBOOK:
            return unread(_TOO_LARGE)
        from crawlpolicy.extraction.files.workbooks import read_workbook

        return replace(read_workbook(document, kind, with_markdown), title=_title(body))
    try:
        parsed = anydoc.to_document(_prepared(body, kind), kind or "docx")
    except anydoc.EncryptedError:
        return unread("encrypted")
    except anydoc.ResourceLimitError:
        return unread(_TOO_LARGE)
    except anydoc.ConvertError:
        return unread("damaged")
    notes = [block for note in parsed.notes for block in note.blocks]
    text = "\n".join(filter(None, _lines([*parsed.blocks, *notes])))
    if not text:
        note = SCANNED if parsed.assets else NO_TEXT
        return Transcript(title=_title(body), note=note)
    markdown = None
    if with_markdown:
        markdown = joined(blocks_of(OfficeTree(parsed).root, partial(absolute, document.url)))
    return Transcript(
        title=_title(body),
        heading=None if kind in _SHEETS else heading_of(text),
        text=text,
        markdown=markdown,
    )


def _prepared(body: bytes, kind: str | None) -> bytes:
    """What cannot be unpacked here is left for anydoc to refuse."""
    with suppress(BadZipFile, zlib.error, RuntimeError):
        if kind not in _SHEETS and _unpacked_size(body, ending="") < _LARGEST_REWRITTEN:
            return with_marked_exponents(body)
    return body


def _unpacked_size(body: bytes, ending: str | tuple[str, ...] = (".xml", ".bin")) -> int:
    """Of the parts with that *ending*. A file that is no archive needs a quarter of the bytes."""
    try:
        with ZipFile(BytesIO(body)) as package:
            parts = package.infolist()
            return sum(part.file_size for part in parts if part.filename.endswith(ending))
    except BadZipFile:
        return len(body) * 4


def _lines(blocks: Iterable[anydoc.Block]) -> Iterator[str]:
    for block in blocks:
        if block.list is not None:
            for item in block.list.items:
                yield from _lines(item.blocks)
        elif block.table is not None:
            for row in block.table.grid:
                cells = [slot.cell for slot in row if slot.cell is not None]
                yield squeeze(" ".join([line for cell in cells for line in _lines(cell.blocks)]))
        elif block.blocks is not None:
            yield from _lines(block.blocks)
        elif block.kind == "math":
            yield f"$${block.text}$$"
        else:
            yield block.text or _text(block.content or ()).strip()


def _text(inlines: Iterable[anydoc.Inline]) -> str:
    pieces = []
    for inline in inlines:
        if inline.kind == "line_break":
            pieces.append("\n")
        elif inline.kind == "math":
            pieces.append(f"${inline.text}$")
        else:
            pieces.append(inline.text or _text(inline.content or ()))
    return "".join(pieces)


def _title(body: bytes) -> str | None:
    """From the properties of the zipped formats, which anydoc does not give."""
    try:
        with ZipFile(BytesIO(body)) as package:
            for name in set(package.namelist()).intersection(_PROPERTIES):
                with package.open(name) as part:
                    title = _TITLE.search(part.read(_LONGEST_PROPERTIES).decode(errors="replace"))
                if title:
                    return squeeze(unescape(title[1]))
    except (BadZipFile, zlib.error):
        pass
    return None
