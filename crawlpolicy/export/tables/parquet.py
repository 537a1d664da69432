"""Parquet feeds."""

from datetime import date, datetime, time
from importlib.util import find_spec
from typing import IO, Any

from crawlpolicy.export.tables.columns import Column, ColumnType
from crawlpolicy.export.tables.exporter import Batches, TableExporter
from crawlpolicy.job import ArgumentError


class ParquetExporter(TableExporter):
    """Writes a row group for each batch, so that only one is ever in memory."""

    def __init__(self, file: IO[bytes], **options: Any) -> None:
        if not find_spec("pyarrow"):
            raise ArgumentError(
                "Parquet needs the package pyarrow; run pip install pyarrow, or use .xlsx or .csv"
            )
        super().__init__(file, **options)

    def write(self, file: IO[bytes], columns: dict[str, Column], batches: Batches) -> None:
        import pyarrow
        from pyarrow.parquet import ParquetWriter

        arrow_types = {
            ColumnType.TEXT: pyarrow.string(),
            ColumnType.BOOLEAN: pyarrow.bool_(),
            ColumnType.INTEGER: pyarrow.int64(),
            ColumnType.NUMBER: pyarrow.float64(),
            ColumnType.DATE: pyarrow.date32(),
            ColumnType.LOCAL_TIME: pyarrow.timestamp("us"),
            ColumnType.UTC_TIME: pyarrow.timestamp("us", "UTC"),
        }
        types = [
            each.type if each.type in arrow_types else ColumnType.TEXT for each in columns.values()
        ]
        schema = pyarrow.schema(zip(columns, map(arrow_types.get, types), strict=True))
        with ParquetWriter(file, schema, compression="zstd") as writer:
            for rows in batches:
                cells = map(_typed, columns.values(), types, zip(*rows, strict=True))
                writer.write_batch(pyarrow.record_batch(list(cells), schema=schema))


def _typed(column: Column, type_: ColumnType, cells: tuple[Any, ...]) -> list[Any]:
    values = list(map(column.reader(type_), cells))
    if type_ is ColumnType.LOCAL_TIME:
        return [datetime.combine(each, time()) if type(each) is date else each for each in values]
    return values
