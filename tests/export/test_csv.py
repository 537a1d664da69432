import csv
import io
import json

import pytest

from crawlpolicy.export.csv import CsvExporter, cell


class Recorder(io.BytesIO):
    writes = 0

    def write(self, data):
        self.writes += 1
        return super().write(data)


class Pipe(io.BytesIO):
    def tell(self):
        raise OSError("Illegal seek")


def export(items, file=None, **options):
    file = io.BytesIO() if file is None else file
    exporter = CsvExporter(file, **options)
    exporter.start_exporting()
    for item in items:
        exporter.export_item(item)
    exporter.finish_exporting()
    text = file.getvalue().decode(options.get("encoding", "utf-8"))
    return list(csv.reader(io.StringIO(text, newline="")))


@pytest.mark.parametrize(
    "text",
    [
        "=1+1",
        "+49 30 123",
        "-2+3",
        "@SUM(A1)",
        "\t=1",
        "\r=1",
        "  =1",
        "＝1",
        "-",
        "-1-cmd|' /C x'!A0",
    ],
)
def test_what_a_spreadsheet_would_run_stays_text(text):
    assert cell(text) == f"'{text}"


@pytest.mark.parametrize("value", [-3, -0.5, "-12.50", "-1e5", "-1,234.5", "a=b", "", "3-4"])
def test_numbers_and_plain_text_are_left_alone(value):
    assert cell(value) == str(value)


def test_nested_values_are_json():
    item = {"tags": ["a,b", "é"], "specs": {"=x": None}, "ok": True, "none": None}
    _, (tags, specs, ok, none) = export([item])
    assert (json.loads(tags), json.loads(specs)) == (item["tags"], item["specs"])
    assert (ok, none) == ("true", "")


def test_columns_do_not_depend_on_the_first_item():
    rows = export([{"url": "a"}, {"price": "1", "url": "b"}], fields_to_export=["url", "price"])
    assert rows == [["url", "price"], ["a", ""], ["b", "1"]]


def test_columns_can_be_renamed_and_a_name_is_text_too():
    assert export([{"url": "a"}], fields_to_export={"url": "=Link"}) == [["'=Link"], ["a"]]


@pytest.mark.parametrize("kind", [io.BytesIO, Pipe])
def test_the_header_is_written_with_no_item(kind):
    assert export([], kind(), fields_to_export=["url"]) == [["url"]]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_appending_repeats_neither_header_nor_byte_order_mark(encoding):
    file = io.BytesIO()
    export([{"url": "a"}], file, encoding=encoding)
    assert export([{"url": "b"}], file, encoding=encoding) == [["url"], ["a"], ["b"]]


def test_each_row_is_one_write():
    file, text = Recorder(), 'line\n"quoted"\r\n' * 5000
    assert export([{"text": text, "n": 1}], file) == [["text", "n"], [text, "1"]]
    assert file.writes == 2


def test_half_a_surrogate_pair_does_not_lose_the_row():
    assert export([{"text": "a\ud800b"}]) == [["text"], ["a?b"]]


def test_the_options_of_scrapys_exporter_work():
    options = {"delimiter": ";", "include_headers_line": False, "join_multivalued": "|"}
    assert export([{"a": 1, "b": 2}], **options) == [["1;2"]]


def add_row(path, earlier, **options):
    path.write_bytes(earlier.encode())
    with path.open("ab") as file:
        exporter = CsvExporter(file, fields_to_export=["url", "page_type", "price"], **options)
        exporter.start_exporting()
        exporter.export_item({"url": "b", "page_type": "x;y", "price": 2})
    return path.read_bytes().decode().removeprefix(earlier)


@pytest.mark.parametrize(
    ("earlier", "added"),
    [
        ("price,notes,url\r\n1,mine,a\r\n", "2,,b\r\n"),
        ("\ufeffURL;Page Type\na;x", '\nb;"x;y"\n'),
        ('My list\r\n\r\n"url"\t price \r\n', "b\t2\r\n"),
        ("\n", "url,page_type,price\r\nb,x;y,2\r\n"),
    ],
)
def test_rows_follow_the_header_that_a_file_has(tmp_path, earlier, added):
    assert add_row(tmp_path / "items.csv", earlier) == added


def test_fields_with_no_column_are_named(tmp_path, caplog):
    add_row(tmp_path / "items.csv", "url\r\n")
    assert "page_type, price" in caplog.text


RECORDS = [{"url": "a", "URL": "theirs", "=n": 1}, {"url": "b", "late": "=x", "never": None}]


def write_records(path, mode, records=RECORDS):
    with path.open(mode) as file:
        exporter = CsvExporter(file, fields_to_export=["*", "url"])
        exporter.start_exporting()
        for record in records:
            exporter.export_item(record)
        exporter.finish_exporting()
    return path.read_text().splitlines()


def test_a_file_that_is_replaced_has_a_column_for_every_field(tmp_path, caplog):
    lines = write_records(tmp_path / "a.csv", "wb")
    assert lines == ["URL,'=n,late,never,url", "theirs,1,,,a", ",,'=x,,b"]
    assert caplog.text == ""
    assert write_records(tmp_path / "a.csv", "wb", []) == ["url"]


def test_in_a_file_that_is_added_to_the_first_header_stands(tmp_path, caplog):
    rows = ["theirs,1,a", ",,b"]
    assert write_records(tmp_path / "a.csv", "ab", []) == []
    assert write_records(tmp_path / "a.csv", "ab") == ["URL,'=n,url", *rows]
    assert write_records(tmp_path / "a.csv", "ab") == ["URL,'=n,url", *rows, *rows]
    assert caplog.text.count("left out: late.") == 2
