import io
from datetime import UTC, date, datetime
from decimal import Decimal

import openpyxl
import pyarrow.parquet
import pytest

from crawlpolicy.export import spool
from crawlpolicy.export.tables import xlsx
from crawlpolicy.export.tables.parquet import ParquetExporter
from crawlpolicy.export.tables.xlsx import XlsxExporter


def export(kind, items, **options):
    exporter = kind(file := io.BytesIO(), **options)
    exporter.start_exporting()
    for item in items:
        exporter.export_item(item)
    exporter.finish_exporting()
    return file


def parquet_of(items, **options):
    return pyarrow.parquet.read_table(export(ParquetExporter, items, **options)).to_pydict()


def workbook_of(items, **options):
    return openpyxl.load_workbook(export(XlsxExporter, items, **options))


def sheet_of(items, **options):
    columns = zip(*workbook_of(items, **options).active.values, strict=True)
    return {name: cells for name, *cells in columns}


TEXT = None
COLUMNS = [
    ("price", ["19.99", "5", None], [19.99, 5.0, None]),
    ("n", ["12", " -3 ", "", 7], [12, -3, None, 7]),
    ("n", ["1,234", "12.5"], [1234.0, 12.5]),
    ("n", ["1,234", "1,234,567"], [1234, 1234567]),
    ("n", ["1.234", "−12,5"], [1234.0, -12.5]),
    ("n", ["1.234", "0.125"], [1.234, 0.125]),
    ("n", [Decimal("1.234"), 2.5], [1.234, 2.5]),
    ("n", ["1.234", "2.500", "7"], TEXT),
    ("n", ["1,234", "12"], TEXT),
    ("n", ["1.5", "2,5"], TEXT),
    ("n", ["41", "0042"], TEXT),
    ("n", ["41", "4006381333931"], TEXT),
    ("n", ["41", "n/a"], TEXT),
    ("n", ["1e5", "+49", "٣", "1_0", "NaN"], TEXT),
    ("n", ["0.12345678901234567"], TEXT),
    ("n", [1, 2**70], ["1", str(2**70)]),
    ("n", [1.5, float("inf")], ["1.5", "inf"]),
    ("n", [True, 1], ["true", "1"]),
    ("sku", ["41", 42], ["41", "42"]),
    ("Postal code", ["10115"], TEXT),
    ("price", ["5", "on request"], TEXT),
    ("ok", [True, None, False], [True, None, False]),
    ("day", ["2024-02-29", date(2024, 3, 1)], [date(2024, 2, 29), date(2024, 3, 1)]),
    ("day", ["01/02/2024", "13/02/2024"], [date(2024, 2, 1), date(2024, 2, 13)]),
    ("day", ["01/02/2024", "02/13/2024"], [date(2024, 1, 2), date(2024, 2, 13)]),
    ("day", ["01/02/2024", "03/04/2024"], TEXT),
    ("day", ["2023-02-29"], TEXT),
    ("at", ["2024-03-01T23:30:00-05:00"], [datetime(2024, 3, 2, 4, 30, tzinfo=UTC)]),
    ("at", ["2024-03-01 08:15", "2024-03-02"], [datetime(2024, 3, 1, 8, 15), datetime(2024, 3, 2)]),
    ("nested", [{}, {"a": ["é"]}, []], ["{}", '{"a": ["é"]}', "[]"]),
    ("odd", ["a\ud800b"], ["a?b"]),
]


@pytest.mark.parametrize(("name", "given", "expected"), COLUMNS)
def test_a_columns_type_follows_from_all_of_its_values(name, given, expected):
    items, expected = [{name: value, "url": "u"} for value in given], expected or given
    found = parquet_of(items)[name]
    assert [(type(each), each) for each in found] == [(type(each), each) for each in expected]

    def as_in_excel(value):
        if isinstance(value, date):
            return datetime(*value.timetuple()[:6])
        return value

    assert sheet_of(items)[name] == list(map(as_in_excel, expected))


def test_what_only_one_format_can_hold():
    items = [{"at": "2024-03-01", "old": "1815-12-10"}, {"at": "2024-03-01T10:00:00Z", "old": None}]
    assert parquet_of(items) == {
        "at": ["2024-03-01", "2024-03-01T10:00:00Z"],
        "old": [date(1815, 12, 10), None],
    }
    assert sheet_of(items) == {
        "at": [datetime(2024, 3, 1), datetime(2024, 3, 1, 10)],
        "old": ["1815-12-10", None],
    }


@pytest.mark.parametrize("read", [parquet_of, sheet_of])
def test_every_field_is_a_column_unless_they_are_chosen(read, monkeypatch):
    monkeypatch.setattr(spool, "_BATCH_SIZE", 200)
    items = [{"url": f"u{n}", "b": n} for n in range(5)] + [{"late": "x", "url": "u5"}]
    table = read(items, columns=["unused", "*", "url"])
    assert list(table) == ["unused", "b", "late", "url"]
    assert table["late"] == [None] * 5 + ["x"]
    assert table["b"] == [*range(5), None]
    assert read(items[:1], fields_to_export={"url": "Link"}) == {"Link": ["u0"]}
    assert read([], columns=["url"]) == {"url": []}


def test_a_sites_text_is_never_a_formula_a_link_or_markup():
    texts = ["=1+1", "{=A1}", "@A1", "-2+3", "https://a.test/", "<r><t>a</t></r>", "<r>&</r>"]
    [header, *rows] = workbook_of([{"=A2": text} for text in texts]).active.rows
    cells = [row[0] for row in (header, *rows)]
    assert [cell.value for cell in cells] == ["=A2", *texts]
    assert {(cell.data_type, cell.hyperlink) for cell in cells} == {("s", None)}


def test_what_passes_excels_limits_is_told(monkeypatch, caplog):
    monkeypatch.setattr(xlsx, "MOST_ROWS", 2)
    monkeypatch.setattr(xlsx, "MOST_COLUMNS", 2)
    texts = ["a" * 32_767, "a" * 32_768, "😀" * 20_000]
    book = workbook_of([{"n": n, "text": text, "extra": 1} for n, text in enumerate(texts)])

    (header, whole, cut), (again, emoji) = (list(sheet.values) for sheet in book)
    assert header == again == ("n", "text")
    assert whole == (0, texts[0])
    assert cut == (1, "a" * 32_761 + " [cut]")
    assert emoji == (2, "😀" * 16_380 + " [cut]")
    for told in "on 2 sheets", "2 of text", "lacks 1, from extra on":
        assert told in caplog.text
