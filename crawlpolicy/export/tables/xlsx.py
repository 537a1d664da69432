"""Excel feeds, in which a site's text is only ever text."""

import logging
from collections import Counter
from datetime import date, datetime
from functools import cache
from itertools import chain, islice
from tempfile import TemporaryDirectory
from typing import IO, Any

from crawlpolicy.export.tables.columns import Column, ColumnType
from crawlpolicy.export.tables.exporter import Batches, TableExporter

logger = logging.getLogger(__name__)

# Excel's limits. It counts a text in UTF-16 units, and a sheet's header as a row.
MOST_ROWS, MOST_COLUMNS, LONGEST_CELL = 1_048_575, 16_384, 32_767
# Its calendar is wrong before this day.
_FIRST_DAY = date(1900, 3, 1).toordinal()
_CUT_MARK = " [cut]"
_NARROWEST, _WIDEST = 10, 50


class XlsxExporter(TableExporter):
    """Rows that one sheet cannot hold go on in the next."""

    def write(self, file: IO[bytes], columns: dict[str, Column], batches: Batches) -> None:
        from xlsxwriter import Workbook
        from xlsxwriter.exceptions import FileCreateError

        if left_out := list(columns)[MOST_COLUMNS:]:
            logger.warning(
                "A sheet holds %d columns, so the workbook lacks %d, from %s on. JSON Lines and "
                "Parquet have no such limit.",
                *(MOST_COLUMNS, len(left_out), left_out[0]),
            )
        with TemporaryDirectory(dir=self._folder) as folder:
            book = Workbook(file, {"constant_memory": True, "tmpdir": folder, "use_zip64": True})
            sheets = _Sheets(book, dict(islice(columns.items(), MOST_COLUMNS)))
            for row in chain.from_iterable(batches):
                sheets.add(row)
            sheets.finish()
            try:
                book.close()
            except FileCreateError as error:
                raise error.args[0] from None


class _Sheets:
    """Fills a workbook's sheets row by row, and tells what did not fit."""

    def __init__(self, book: Any, columns: dict[str, Column]) -> None:
        self._book, self._columns = book, columns
        self._names = list(columns)
        self._readers = [each.reader(each.type) for each in columns.values()]
        self._style = cache(lambda **properties: book.add_format(properties))
        # The prefix keeps a cell text even when someone edits it.
        self._text_style = self._style(quote_prefix=True)
        self._number_styles = [
            self._style(num_format=_number_format(each)) for each in columns.values()
        ]
        self._cut: Counter[str] = Counter()
        self._begin_sheet()

    def add(self, row: list[Any]) -> None:
        if self._row == MOST_ROWS:
            self._end_sheet()
            self._begin_sheet()
        self._row += 1
        for place, (read, cell) in enumerate(zip(self._readers, row, strict=False)):
            value = read(cell)
            if type(value) is str:
                self._write_text(place, value, self._text_style)
            elif type(value) is bool:
                self._sheet.write_boolean(self._row, place, value)
            elif isinstance(value, date):
                self._write_date(place, value, cell)
            elif value is not None:
                self._sheet.write_number(self._row, place, value, self._number_styles[place])

    def finish(self) -> None:
        self._end_sheet()
        if (count := len(self._book.worksheets())) > 1:
            message = "A sheet holds %d rows, so the workbook's items are on %d sheets."
            logger.warning(message, MOST_ROWS, count)
        if self._cut:
            logger.warning(
                "A cell holds %d characters, so longer texts in the workbook are cut, and end "
                "in%s: %s. JSON Lines, CSV and Parquet hold them whole.",
                LONGEST_CELL,
                _CUT_MARK,
                ", ".join(f"{count} of {name}" for name, count in self._cut.items()),
            )

    def _begin_sheet(self) -> None:
        number = len(self._book.worksheets()) + 1
        self._sheet = self._book.add_worksheet("Items" if number == 1 else f"Items {number}")
        self._sheet.freeze_panes(1, 0)
        self._row = 0
        for place, (name, column) in enumerate(self._columns.items()):
            width = min(max(_NARROWEST, len(name) + 2, column.width) + 2, _WIDEST)
            self._sheet.set_column(place, place, width)
            self._write_text(place, name, self._style(quote_prefix=True, bold=True))

    def _end_sheet(self) -> None:
        if self._columns:
            self._sheet.autofilter(0, 0, self._row, len(self._columns) - 1)

    def _write_text(self, place: int, text: str, style: Any) -> None:
        if len(text) > LONGEST_CELL // 2 and len(text.encode("utf-16-le")) > 2 * LONGEST_CELL:
            kept = text.encode("utf-16-le")[: 2 * (LONGEST_CELL - len(_CUT_MARK))]
            text = kept.decode("utf-16-le", "ignore") + _CUT_MARK
            self._cut[self._names[place]] += 1
        if text.startswith("<r>") and text.endswith("</r>"):
            # XlsxWriter would put this into the sheet as markup.
            self._sheet.write_rich_string(self._row, place, text[0], text[1], text[2:], style)
        elif text:
            self._sheet.write_string(self._row, place, text, style)

    def _write_date(self, place: int, value: date, text: str) -> None:
        if value.toordinal() < _FIRST_DAY:
            self._write_text(place, text, self._text_style)
            return
        shown = "yyyy-mm-dd"
        if isinstance(value, datetime):
            shown += ' hh:mm:ss "UTC"' if value.tzinfo else " hh:mm:ss"
            value = value.replace(tzinfo=None)
        self._sheet.write_datetime(self._row, place, value, self._style(num_format=shown))


def _number_format(column: Column) -> str:
    if column.type is ColumnType.INTEGER:
        return "0"
    if column.type is ColumnType.NUMBER and column.decimals:
        return "0." + "0" * column.decimals
    return "General"
