"""CSV that a spreadsheet can open safely."""

import codecs
import csv
import io
import re
import sys
from collections.abc import Iterable, Mapping
from typing import IO, TYPE_CHECKING, Any, Self

from itemadapter import ItemAdapter
from scrapy.exporters import BaseItemExporter
from scrapy.utils.serialize import ScrapyJSONEncoder

if TYPE_CHECKING:
    from scrapy.crawler import Crawler

# Spreadsheets look past white space, and some take the full-width signs as well.
_FORMULA = re.compile(r"[\t\r\n]|[\s\x00\ufeff]*[=+\-@＝＋－＠]")
_NEGATIVE_NUMBER = re.compile(r"-(?:[0-9]+(?:[.,][0-9]+)*|\.[0-9]+)(?:[eE][-+]?[0-9]+)?")
_EXPORTER_OPTIONS = {"encoding", "fields_to_export", "export_empty_fields", "indent"}
_to_json = ScrapyJSONEncoder(ensure_ascii=False).encode


def cell(value: object) -> str:
    """A value as a cell's text. An apostrophe keeps what looks like a formula from running."""
    if value is None:
        return ""
    if isinstance(value, bool):
        return "true" if value else "false"
    if isinstance(value, int | float):
        return str(value)
    if isinstance(value, bytes):
        value = value.decode(errors="replace")
    if not isinstance(value, str) and isinstance(value, Iterable):
        return _to_json(value)
    text = str(value)
    return f"'{text}" if _FORMULA.match(text) and not _NEGATIVE_NUMBER.fullmatch(text) else text


class CsvExporter(BaseItemExporter):
    """Unlike Scrapy's, its columns do not depend on the first item, and nested values are JSON."""

    def __init__(
        self,
        file: IO[bytes],
        *,
        include_headers_line: bool = True,
        errors: str | None = None,
        **options: Any,
    ) -> None:
        options.pop("join_multivalued", None)
        super().__init__(**{name: options.pop(name) for name in _EXPORTER_OPTIONS & options.keys()})
        self._file = file
        self._line = io.StringIO()
        self._writer = csv.writer(self._line, **options)
        self._encoder = codecs.getincrementalencoder(self.encoding or "utf-8")(errors or "replace")
        appending = _has_content(file)
        self._header_due = include_headers_line and not appending
        if appending:
            # Spends the byte order mark, if the encoding has one.
            self._encoder.encode("")

    @classmethod
    def from_crawler(cls, crawler: "Crawler", file: IO[bytes], **options: Any) -> Self:
        if not options.get("fields_to_export"):
            options["fields_to_export"] = crawler.settings.getlist("CRAWLPOLICY_COLUMNS") or None
        return cls(file, **options)

    def start_exporting(self) -> None:
        if self._header_due and (fields := self.fields_to_export):
            self._header_due = False
            self._write(fields.values() if isinstance(fields, Mapping) else fields)

    def export_item(self, item: Any) -> None:
        if not self.fields_to_export:
            self.fields_to_export = list(ItemAdapter(item).field_names())
            self.start_exporting()
        self._write(value for _, value in self.get_serialized_fields(item, include_empty=True))

    def _write(self, values: Iterable[object]) -> None:
        self._line.seek(0)
        self._line.truncate()
        self._writer.writerow(map(cell, values))
        self._file.write(self._encoder.encode(self._line.getvalue()))


def _has_content(file: IO[bytes]) -> bool:
    # What precedes us on stdout is not our header: it may be the log, sent to the same file.
    if file is getattr(sys.stdout, "buffer", None):
        return False
    try:
        return file.tell() > 0
    except OSError:
        return False
