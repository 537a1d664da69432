"""What the Excel and Parquet exporters share."""

import shutil
from abc import abstractmethod
from collections.abc import Iterator, Mapping
from tempfile import TemporaryFile
from typing import IO, TYPE_CHECKING, Any, Self

from scrapy.exporters import BaseItemExporter

from crawlpolicy.export.feeds import reporting_errors
from crawlpolicy.export.spool import OTHERS, RowSpool, with_others
from crawlpolicy.export.tables.columns import Column, plain

if TYPE_CHECKING:
    from scrapy.crawler import Crawler

#: Rows, some at a time.
Batches = Iterator[list[list[Any]]]


class TableExporter(BaseItemExporter):
    """Writes its file at the end, when it knows every column and its type."""

    def __init__(
        self,
        file: IO[bytes],
        *,
        columns: list[str] | None = None,
        folder: str | None = None,
        **options: Any,
    ) -> None:
        """*columns* are there even if no item has them. *folder* is for temporary files."""
        super().__init__(**options)
        self._file, self._folder = file, folder
        self._declared = list(columns or ())
        if OTHERS not in self._declared:
            self._declared.append(OTHERS)
        self._spool = RowSpool(folder)
        self._columns: dict[str, Column] = {}

    @classmethod
    def from_crawler(cls, crawler: "Crawler", file: IO[bytes], **options: Any) -> Self:
        columns = crawler.settings.getlist("CRAWLPOLICY_COLUMNS")
        return cls(file, columns=columns, folder=crawler.settings["FEED_TEMPDIR"], **options)

    def export_item(self, item: Any) -> None:
        fields = {str(name): plain(value) for name, value in self.get_serialized_fields(item)}
        for name, value in fields.items():
            self._column(name).add(value)
        self._spool.add(fields)

    def finish_exporting(self) -> None:
        chosen = self.fields_to_export or with_others(self._declared, self._spool.names)
        names = list(chosen.values() if isinstance(chosen, Mapping) else chosen)
        columns = {name: self._column(name) for name in names}
        # Both formats go back in their file, which a pipe or a compressor does not allow.
        with reporting_errors(self._file), TemporaryFile(dir=self._folder) as table:
            self.write(table, columns, self._spool.batches(list(columns)))
            table.seek(0)
            shutil.copyfileobj(table, self._file)

    @abstractmethod
    def write(self, file: IO[bytes], columns: dict[str, Column], batches: Batches) -> None: ...

    def _column(self, name: str) -> Column:
        if name not in self._columns:
            self._columns[name] = Column(name)
        return self._columns[name]
