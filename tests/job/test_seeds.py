import random
from datetime import date

import openpyxl
import pytest

from crawlpolicy.job import ArgumentError, SeedLine, parse_job, read_seeds
from crawlpolicy.job.urls import absolute_url, are_normal

A, B = "https://a.test/x", "https://b.test/y"


@pytest.fixture
def read(tmp_path):
    def read(text, name="seeds.txt"):
        (tmp_path / name).write_bytes(text.encode())
        return list(read_seeds(tmp_path / name))

    return read


@pytest.mark.parametrize("name", ["seeds.txt", "seeds.csv"])
@pytest.mark.parametrize(
    "text",
    [
        f"{A}\n{B}",
        f"\ufeff{A}\r\n\r\n{B}\r\n",
        f"{A}\r{B}\r",
        f"# Ann's 7\" list, with {A}\n  {A}  # first\n\t{B}\xa0\n",
        f"My seeds, March\n\nurl\n{A}\n{B}\n",
        f"\"{A}\"\n'{B}'\n",
        f"{A},\n{B};\n,,\n",
        f"{A} {B}\n",
        "a.test/x\nb.test/y#top\n",
        f"name,url\nA,{A}\nB,{B}\n",
        f"url,id\n{A},1\n{B},2\n",
        f"Adresse;Nr\n{A};1\n{B};2\n",
        f"sep=;\nExport;;\n;;\nName;Seite;Preis\nA;{A};1,5\nB;{B};2,5\n",
        f"id\tpage\n1\t {A} \n2\t{B}\n",
        f'name, link\n"A, Inc.", "{A}"\n"B ""b""",{B}\n',
        f'note,url\n"two\n# lines",{A}\n"",{B}\n',
        f"1,{A}\n2,{B}\n",
        f"{A},Shop A\n{B}\n",
        f"{A}\n{B},Shop B\n",
        f"```\n{A}\n{B}\n```\n",
        f"image_url,url\nhttps://c.test/1.png,{A}\nhttps://c.test/2.png,{B}\n",
        "mail,site\nann@a.test,a.test/x\nnone,\nbo@b.test,b.test/y\n",
        f"name,url\nA,{A}\nname,url\n{B}\n",
        f"url,note\n{A}\n{B},x\n",
    ],
)
def test_files_as_people_save_them(read, text, name):
    assert [line.url for line in read(text, name)] == [A, B]


@pytest.mark.parametrize(
    ("name", "text", "urls"),
    [
        ("s.txt", f"{A},1\n{B},2\n", [f"{A},1", f"{B},2"]),
        ("s.txt", f"{A};v=1\n{B}\n", [f"{A};v=1", B]),
        ("s.txt", f"{A}?to=1,{B}\n{B}\n", [f"{A}?to=1,{B}", B]),
        ("s.txt", f"{A},1\n{B} z\n", [f"{A},1", f"{B}%20z"]),
        ("s.csv", f"{A},1\n{B},2\n", [A, B]),
        ("s.csv", f"{A},1\n{B}\n", [f"{A},1", B]),
        ("s.csv", f"url\n{A},1\n{B},2\n", [f"{A},1", f"{B},2"]),
        ("s.csv", f'"{A},1"\n{B}\n', [f"{A},1", B]),
        ("s.csv", f"id,url\n1,{A},1\n2,{B}\n", [f"{A},1", B]),
    ],
)
def test_delimiters_inside_urls(read, name, text, urls):
    assert [line.url for line in read(text, name)] == urls


def test_bad_lines_are_reported_without_passwords(read):
    assert read(f"htp://x\n{A}\n\nnot a url\nftp://ann:pw@c.test/\n42\nhttp://ann:pw@c.test") == [
        SeedLine("htp://x", None, 1),
        SeedLine(A, A, 2),
        SeedLine("not a url", None, 4),
        SeedLine("ftp://***@c.test/", None, 5),
        SeedLine("42", None, 6),
        SeedLine("http://***@c.test", "http://ann:pw@c.test/", 7),
    ]


def test_a_bad_first_row_is_not_taken_for_the_header(read):
    assert read(f"name,url\nA,soon\nB,{B}\n") == [SeedLine("soon", None, 2), SeedLine(B, B, 3)]


def test_a_stray_quote_costs_only_its_own_row(read):
    lines = read(f'name,url\n"A,{A}\nB,{B}\n"C",{A}\n')
    assert [line.url for line in lines] == [None, B, A]


def test_the_file_is_streamed(tmp_path):
    path = tmp_path / "seeds.txt"
    path.write_bytes(f"{A}\n".encode() * 20_000)
    lines = read_seeds(path)
    assert next(lines).url == A
    with path.open("ab") as file:
        file.write(b"\xff")
    with pytest.raises(ArgumentError, match="UTF-8"):
        list(lines)


@pytest.mark.parametrize("encoding", ["cp1252", "utf-16", "utf-8-sig", "utf-8"])
@pytest.mark.parametrize(("word", "escaped"), [("café", "caf%C3%A9"), ("ø", "%C3%B8")])
def test_excels_encodings(tmp_path, encoding, word, escaped):
    path = tmp_path / "seeds.csv"
    path.write_bytes(f"URL\tName\r\n{A}\tA\r\n{B}/{word}\tB\r\n".encode(encoding))
    assert [line.url for line in read_seeds(path)] == [A, f"{B}/{escaped}"]


@pytest.mark.parametrize(
    ("content", "cause"),
    [(b"", "no URL"), (b"name,id\nAnn,1.5\n", "no URL"), (A.encode("utf-16")[:-1], "UTF-8")],
)
def test_a_useless_file_stops_the_job(tmp_path, content, cause):
    (tmp_path / "seeds.csv").write_bytes(content)
    with pytest.raises(ArgumentError, match=f"seeds_file: .*{cause}"):
        parse_job({"seeds_file": tmp_path / "seeds.csv"})


def test_a_line_that_skips_parsing_is_what_parsing_would_give():
    chance = random.Random(0)
    roots = ["https://a.test", "http://a.test:80", "http://127.1", "https://A.test", "http://a:81"]
    pieces = [*"///aZ0._-~%?=&+#, é\\", "..", "%2e", "%2E", "\n"]
    lines = [
        f"{chance.choice(roots)}/{''.join(chance.choices(pieces, k=chance.randrange(7)))}"
        for _ in range(20_000)
    ]
    plain = [line for line in lines if are_normal([line])]
    assert len(plain) > 1000
    assert plain == list(map(absolute_url, plain))
    assert are_normal(plain)
    assert not are_normal([*plain, "https://a.test/a/../b"])


def test_a_long_file_is_the_same_job_with_a_remark_on_one_line(tmp_path):
    lines = [f"https://h{n % 7}.test/{n}" for n in range(3000)]
    path, jobs = tmp_path / "seeds.txt", []
    for some in lines, [f"{lines[-1]} # the last", *lines[:-1]], lines[1:]:
        path.write_text("\n".join(some))
        jobs.append(parse_job({"seeds_file": path})[0])
    assert jobs[0].name == jobs[1].name != jobs[2].name
    assert jobs[0].roles().scope.judge("https://h6.test/other").ok


def test_a_json_list_is_refused_rather_than_misread(read):
    with pytest.raises(ArgumentError, match="is JSON"):
        read(f'["{A}", "{B}"]')


def test_a_rows_other_cells_are_its_input(tmp_path):
    path = tmp_path / "seeds.csv"
    path.write_text(f"Mine\nid;url;note;note;\n0042;{A};\"'a';\nb\";;x\n7;{B}\n")
    assert [line.input for line in read_seeds(path, with_input=True)] == [
        {"id": "0042", "note": "'a';\nb", "note 4": None, "column 5": "x"},
        {"id": "7", "note": None, "note 4": None},
    ]


def test_a_workbook_is_read_from_its_first_sheet_with_a_url(tmp_path):
    book, path = openpyxl.Workbook(), tmp_path / "seeds.XLSX"
    book.active.append(["Read me first"])
    book.create_sheet("Empty")
    book.create_sheet("Hidden").append(["https://hidden.test/"])
    book["Hidden"].sheet_state = "hidden"
    sheet = book.create_sheet("Shops")
    for row in (
        [],
        [None, "Our shops"],
        [None, "Name", "Link", "No.", "Since"],
        [None, 'A, "the"\nfirst', f"{A},1", 4006381333931, date(2024, 3, 1)],
        [],
        [None, "B", "b.test/y", 0.1 + 0.2],
        [None, "C", "soon"],
    ):
        sheet.append(row)
    book.save(path)

    first, second, bad = read_seeds(path, with_input=True)
    assert (first.url, second.url, bad.url, bad.number) == (f"{A},1", B, None, 7)
    assert first.input == {"Name": 'A, "the"\nfirst', "No.": "4006381333931", "Since": "2024-03-01"}
    assert second.input == {"Name": "B", "No.": "0.3", "Since": None}

    path.write_bytes(path.read_bytes()[:500])
    with pytest.raises(ArgumentError, match="cannot be read as a workbook"):
        parse_job({"seeds_file": path})
