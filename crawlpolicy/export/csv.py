"""CSV that a spreadsheet can open safely."""

import codecs
import csv
import io
import logging
import re
from collections.abc import Iterable, Mapping
from typing import IO, TYPE_CHECKING, Any, Self

from itemadapter import ItemAdapter
from scrapy.exporters import BaseItemExporter
from scrapy.extensions.postprocessing import PostProcessingManager
from scrapy.utils.serialize import ScrapyJSONEncoder

from crawlpolicy.export.appending import earlier_content
from crawlpolicy.export.csv_header import Header, read_header
from crawlpolicy.export.feeds import FeedFile

if TYPE_CHECKING:
    from scrapy.crawler import Crawler

logger = logging.getLogger(__name__)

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
        encoding = self.encoding or "utf-8"
        self._encoder = codecs.getincrementalencoder(encoding)(errors or "replace")
        self._header_due = include_headers_line
        self._found: Header | None = None
        if _has_content(file):
            # Spends the byte order mark, if the encoding has one.
            self._encoder.encode("")
            self._header_due = False
        path = earlier_content(file)
        if path and include_headers_line and self.fields_to_export:
            self._found = read_header(path, encoding, self._labels(), options.get("delimiter"))
            self._header_due = self._found is None
        if self._found:
            self.fields_to_export = self._found.fields
            options |= {"delimiter": self._found.delimiter, "lineterminator": "\r\n"}
        self._writer = csv.writer(self._line, **options)

    @classmethod
    def from_crawler(cls, crawler: "Crawler", file: IO[bytes], **options: Any) -> Self:
        if not options.get("fields_to_export"):
            options["fields_to_export"] = crawler.settings.getlist("CRAWLPOLICY_COLUMNS") or None
        return cls(file, **options)

    def start_exporting(self) -> None:
        if self._header_due and self.fields_to_export:
            self._header_due = False
            self._write(self._labels().values())
        if self._found and self._found.is_last_line_open:
            self._file.write(self._encoder.encode(self._found.line_end))
        if self._found and self._found.lacking:
            message = "%s has no column for these fields, so they are left out: %s"
            logger.warning(message, self._file.name, ", ".join(self._found.lacking))

    def export_item(self, item: Any) -> None:
        if not self.fields_to_export:
            self.fields_to_export = list(ItemAdapter(item).field_names())
            self.start_exporting()
        self._write(value for _, value in self.get_serialized_fields(item, include_empty=True))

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
