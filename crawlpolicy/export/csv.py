"""CSV that a spreadsheet can open safely."""

import codecs
import csv
import io
import logging
import re
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import IO, TYPE_CHECKING, Any, Self

from itemadapter import ItemAdapter
from scrapy.exporters import BaseItemExporter
from scrapy.extensions.postprocessing import PostProcessingManager

from crawlpolicy.export.appending import earlier_content
from crawlpolicy.export.csv_header import Header, read_header
from crawlpolicy.export.feeds import FeedFile, reporting_errors
from crawlpolicy.export.spool import OTHERS, RowSpool, with_others
from crawlpolicy.export.text import text_of

if TYPE_CHECKING:
    from scrapy.crawler import Crawler

logger = logging.getLogger(__name__)

# Spreadsheets look past white space, and some take the full-width signs as well.
_FORMULA = re.compile(r"[\t\r\n]|[\s\x00\ufeff]*[=+\-@＝＋－＠]")
_NEGATIVE_NUMBER = re.compile(r"-(?:[0-9]+(?:[.,][0-9]+)*|\.[0-9]+)(?:[eE][-+]?[0-9]+)?")
_EXPORTER_OPTIONS = {"encoding", "fields_to_export", "export_empty_fields", "indent"}


def cell(value: object) -> str:
    """A value as a cell's text. An apostrophe keeps what looks like a formula from running."""
    text = text_of(value)
    return f"'{text}" if _FORMULA.match(text) and not _NEGATIVE_NUMBER.fullmatch(text) else text


class CsvExporter(BaseItemExporter):
    """Unlike Scrapy's, its columns do not depend on the first item, and nested values are JSON."""

    def __init__(
        self,
        file: IO[bytes],
        *,
        include_headers_line: bool = True,
        errors: str | None = None,
        folder: str | None = None,
        **options: Any,
    ) -> None:
        """With `OTHERS` among its fields, rows may wait in a temporary file in *folder*."""
        options.pop("join_multivalued", None)
        super().__init__(**{name: options.pop(name) for name in _EXPORTER_OPTIONS & options.keys()})
        self._file = file
        self._line = io.StringIO()
        encoding = self.encoding or "utf-8"
        self._encoder = codecs.getincrementalencoder(encoding)(errors or "replace")
        self._header_due = include_headers_line
        self._found: Header | None = None
        #: The columns as they were given, if `OTHERS` is among them.
        self._open_columns: list[str] = []
        if OTHERS in (self.fields_to_export or ()):
            self._open_columns = list(self.fields_to_export or ())
            self.fields_to_export = with_others(self._open_columns, [])
        self._spool = RowSpool(folder) if self._open_columns and _is_replaced(file) else None
        self._lacking: dict[str, None] = {}
        self._has_columns = bool(self.fields_to_export) and not self._open_columns
        if _has_content(file):
            # Spends the byte order mark, if the encoding has one.
            self._encoder.encode("")
            self._header_due = False
        path = earlier_content(file)
        if path and include_headers_line and self.fields_to_export:
            self._found = read_header(path, encoding, self._labels(), options.get("delimiter"))
            self._header_due = self._found is None
        if self._found:
            self.fields_to_export, self._has_columns = self._found.fields, True
            options |= {"delimiter": self._found.delimiter, "lineterminator": "\r\n"}
        self._writer = csv.writer(self._line, **options)

    @classmethod
    def from_crawler(cls, crawler: "Crawler", file: IO[bytes], **options: Any) -> Self:
        if not options.get("fields_to_export"):
            options["fields_to_export"] = crawler.settings.getlist("CRAWLPOLICY_COLUMNS") or None
        return cls(file, folder=crawler.settings["FEED_TEMPDIR"], **options)

    def start_exporting(self) -> None:
        if self._header_due and self._has_columns:
            self._header_due = False
            self._write(self._labels().values())
        if self._found and self._found.is_last_line_open:
            self._file.write(self._encoder.encode(self._found.line_end))
        if self._found and self._found.lacking:
            self._warn_of(self._found.lacking)

    def export_item(self, item: Any) -> None:
        adapter = ItemAdapter(item)
        if self._spool:
            self._spool.add({name: self._text(adapter, name) for name in adapter})
            return
        if not self._has_columns:
            self._fix_columns(list(adapter) if self._open_columns else list(adapter.field_names()))
        if self._open_columns:
            for name in adapter.keys() - set(self.fields_to_export or ()):
                if adapter[name] is not None:
                    self._lacking[name] = None
        self._write(value for _, value in self.get_serialized_fields(item, include_empty=True))

    def finish_exporting(self) -> None:
        # With no item, a header that stands would lack every field of the next run's.
        if self._spool:
            self._fix_columns(self._spool.names)
            with reporting_errors(self._file):
                for rows in self._spool.batches(list(self._labels())):
                    for row in rows:
                        self._write(row)
        if lacking := self._lacking.keys() - set(self._found.lacking if self._found else ()):
            self._warn_of(sorted(lacking))

    def _fix_columns(self, met: list[str]) -> None:
        self.fields_to_export = with_others(self._open_columns or [OTHERS], met)
        self._has_columns = True
        self.start_exporting()

    def _text(self, item: ItemAdapter, name: str) -> str:
        return text_of(self.serialize_field(item.get_field_meta(name), name, item[name]))

    def _warn_of(self, lacking: list[str]) -> None:
        name = getattr(self._file, "name", None)
        logger.warning(
            "%s has no column for these fields, so they are left out: %s. "
            "A file that is written with -O has every column.",
            name if isinstance(name, str | Path) and name != "<stdout>" else "The CSV",
            ", ".join(lacking),
        )

    def _labels(self) -> Mapping[str, str]:
        if isinstance(self.fields_to_export, Mapping):
            return self.fields_to_export
        return {name: name for name in self.fields_to_export or ()}

    def _write(self, values: Iterable[object]) -> None:
        self._line.seek(0)
        self._line.truncate()
        self._writer.writerow(map(cell, values))
        line = self._line.getvalue()
        if self._found:
            # Given a shorter line end, the writer would not quote every kind of line break.
            line = line.removesuffix("\r\n") + self._found.line_end
        self._file.write(self._encoder.encode(line))


def _is_replaced(file: IO[bytes]) -> bool:
    """Whether it is a file of `-O`, which nobody reads as it grows and no later run adds to."""
    if isinstance(file, PostProcessingManager):
        return _is_replaced(file.file)
    return getattr(file, "name", 1) not in (1, "<stdout>") and "a" not in file.mode


def _has_content(file: IO[bytes]) -> bool:
    # What precedes us on stdout is not our header: it may be the log, sent to the same file.
    if getattr(file, "name", None) in (1, "<stdout>"):
        return False
    # A compressor has written its own header by now.
    if isinstance(file, PostProcessingManager):
        return isinstance(file.file, FeedFile) and file.file.name != 1 and file.file.start > 0
    try:
        return file.tell() > 0
    except OSError:
        return False
