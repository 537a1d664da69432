"""Large workbooks, row by row. anydoc keeps the formats of numbers, but takes 2 kB a cell."""

import csv
from collections.abc import Iterable, Iterator
from io import BytesIO, StringIO

from python_calamine import CalamineError, CalamineWorkbook, PasswordError, SheetVisibleEnum

from crawlpolicy.document.fetched import Document
from crawlpolicy.document.text import squeeze
from crawlpolicy.extraction.files.transcript import Transcript, unread
from crawlpolicy.extraction.markdown import syntax

#: A sheet's name, if it is worth a heading, and its rows.
Sheet = tuple[str, Iterable[Iterable[object]]]


def read_workbook(document: Document, kind: str, with_markdown: bool) -> Transcript:
    lines, blocks = [], []
    try:
        for name, values in _csv(document.text) if kind == "csv" else _sheets(document.body):
            rows = [row for each in values if any(row := list(map(_text, each)))]
            if rows and name:
                lines.append(name)
                blocks.append(syntax.heading(2, syntax.cell(name)))
            lines += [" ".join(filter(None, row)) for row in rows]
            if rows and with_markdown:
                for row in rows:
                    row[:] = [each if each.isalnum() else syntax.cell(each) for each in row]
                blocks.append(syntax.pipe_table(rows))
    except PasswordError:
        return unread("encrypted")
    except (CalamineError, csv.Error):
        return unread("damaged")
    return Transcript(text="\n".join(lines), markdown="\n\n".join(blocks))


def _sheets(body: bytes) -> Iterator[Sheet]:
    with CalamineWorkbook.from_filelike(BytesIO(body)) as workbook:
        shown = [x.name for x in workbook.sheets_metadata if x.visible == SheetVisibleEnum.Visible]
        for name in shown:
            sheet = workbook.get_sheet_by_name(name, load_merged_cells=False)
            yield name if len(shown) > 1 else "", sheet.iter_rows() if sheet.height else ()


def _csv(text: str) -> Iterator[Sheet]:
    delimiter = max(",;\t", key=text.partition("\n")[0].count)
    yield "", csv.reader(StringIO(text, newline=""), delimiter=delimiter)


def _text(value: object) -> str:
    if isinstance(value, bool):
        return str(value).upper()
    # Excel shows no more digits than these.
    return f"{value:.15g}" if isinstance(value, float) else squeeze(str(value))
