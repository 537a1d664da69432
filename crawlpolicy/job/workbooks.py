"""A workbook that is given as a seed file."""

from collections.abc import Iterator
from datetime import date
from itertools import islice
from pathlib import Path

from crawlpolicy.job.errors import ArgumentError, quoted
from crawlpolicy.job.urls import absolute_url

SUFFIXES = (".xlsx", ".xlsm", ".xls", ".ods")

_SAMPLED_ROWS = 200


def read_rows(path: Path) -> Iterator[tuple[int, str]]:
    """The numbered rows of the first visible sheet that holds a URL, with tabs between cells."""
    from python_calamine import CalamineError, CalamineWorkbook, SheetVisibleEnum

    try:
        with path.open("rb") as file:
            book = CalamineWorkbook.from_filelike(file)
        for about in book.sheets_metadata:
            if about.visible != SheetVisibleEnum.Visible:
                continue
            sheet = book.get_sheet_by_name(about.name, load_merged_cells=False)
            top = islice(sheet.iter_rows(), _SAMPLED_ROWS) if sheet.height else ()
            if any(type(cell) is str and absolute_url(cell.strip()) for row in top for cell in row):
                for number, row in enumerate(sheet.iter_rows(), 1):
                    yield number, "\t".join(map(_text, row))
                return
    except CalamineError as error:
        raise ArgumentError(
            f"seeds_file: {quoted(path)} cannot be read as a workbook ({error}); save it as CSV"
        ) from None


def _text(cell: object) -> str:
    if isinstance(cell, float):
        # As Excel shows it, with 15 digits at most.
        return str(int(cell)) if cell.is_integer() else f"{cell:.15g}"
    text = cell.isoformat() if isinstance(cell, date) else str(cell)
    if set(text).isdisjoint('\t\n\r"'):
        return text
    return '"' + text.replace('"', '""') + '"'
