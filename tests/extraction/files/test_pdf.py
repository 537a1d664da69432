"""The layout of PDF pages, drawn here word by word."""

from base64 import b64decode
from statistics import fmean
from textwrap import wrap

import pytest

import crawlpolicy
from benchmarks.pdf_tables import by_us, is_unseen, table_f1
from crawlpolicy.extraction.extract import run
from crawlpolicy.extraction.files.pdf.direction import as_read
from crawlpolicy.extraction.files.pdf.hyphens import Joiner
from crawlpolicy.extraction.files.pdf.model import Word
from tests.data import rows
from tests.extraction.files.test_documents import PLAN, file, pdf, text_page
from tests.extraction.pages import PARAGRAPHS

CELLS = [("Tea", "Price", "Stock"), ("Green tea", "3.00", "12"), ("Black", "2.50", "7")]
TABLE = (
    "| Tea | Price | Stock |\n| --- | --- | --- |\n| Green tea | 3.00 | 12 |\n| Black | 2.50 | 7 |"
)


def at(x, y, text, font="F", size=10):
    return f"BT /{font} {size} Tf {x} {y} Td ({text}) Tj ET "


def column(x, y, text, width=48):
    return [at(x, y - 12 * n, line) for n, line in enumerate(wrap(text, width))]


def table(y):
    cells = ((n, m, text) for n, row in enumerate(CELLS) for m, text in enumerate(row))
    return "".join(at(55 + 100 * m, y - 20 * n, text) for n, m, text in cells)


def test_columns_are_read_one_after_the_other_though_drawn_line_by_line():
    left, right = column(50, 660, PARAGRAPHS[0]), column(320, 660, PARAGRAPHS[1])
    drawn = "".join(a + b for a, b in zip(left, right, strict=True))
    page = at(50, 700, "Winter", size=18) + drawn + "".join(column(50, 590, PARAGRAPHS[2], 110))
    fields = run(file(pdf(page)), PLAN).fields
    assert fields["text"].split("\n") == ["Winter", *PARAGRAPHS]
    assert fields["markdown"].split("\n\n") == ["# Winter", *PARAGRAPHS]


GRID = "".join(f"50 {615 - 20 * n} m 350 {615 - 20 * n} l S " for n in range(4))
GRID += "".join(f"{50 + 100 * n} 615 m {50 + 100 * n} 555 l S " for n in range(4))


@pytest.mark.parametrize("lines", ["", GRID])
@pytest.mark.parametrize("turn", ["", "0 1 -1 0 750 0 cm "])
def test_a_table_with_or_without_lines_on_an_upright_or_a_turned_page(lines, turn):
    page = turn + at(50, 640, "Our teas:") + lines + table(600) + at(50, 500, "No more.")
    assert by_us(pdf(page)) == f"Our teas:\n\n{TABLE}\n\nNo more."


def test_a_ruled_cell_may_hold_several_lines():
    page = GRID + table(606) + at(55, 577, "from Japan")
    assert by_us(pdf(page)) == TABLE.replace("Green tea", "Green tea from Japan")


def test_lists_code_emphasis_and_exponents():
    page = at(50, 600, "- One") + at(50, 588, "- Two <b>") + at(50, 560, "if a:", "M")
    page += at(62, 548, "b", "M") + at(50, 520, "Mind", "B") + at(77, 520, "10")
    page += at(88.2, 524, "6", size=7)
    assert by_us(pdf(page)) == "- One\n- Two \\<b>\n\n```\nif a:\n  b\n```\n\n**Mind** 10^6"


def test_running_headers_are_only_in_text_and_part_no_paragraph():
    lines = column(50, 600, " ".join(PARAGRAPHS).lower(), 80)
    pages = [
        at(50, 760, "Harbour news")
        + "".join(lines[2 * n : 2 * n + 2])
        + at(300, 30, f"Page {n + 1}")
        for n in range(3)
    ]
    fields = run(file(pdf(*pages)), PLAN).fields
    assert fields["markdown"] == " ".join(PARAGRAPHS).lower()
    assert fields["text"].count("Harbour news") == 3


def test_a_heading_or_a_total_near_the_edge_is_no_running_header():
    pages = [
        at(50, 740, f"Part {n}", size=12) + at(50, 700, "The tea is ready.") + at(50, 40, total)
        for n, total in ((1, "150"), (2, "95"))
    ]
    assert by_us(pdf(*pages)).split("\n\n")[2:4] == ["150", "# Part 2"]


def test_a_filled_form():
    page = at(50, 600, "Name:") + at(70, 560, "Member") + at(50, 520, "PIN:")
    fields = [
        "/FT /Tx /T (name) /V (Ada Byron) /Rect [90 595 300 612]",
        "/FT /Btn /T (member) /V /Yes /AS /Yes /AP << /N << /Yes 3 0 R >> >> /Rect [50 558 62 570]",
        "/FT /Tx /Ff 8192 /T (pin) /V (1234) /Rect [90 515 300 532]",
    ]
    assert by_us(pdf(page, fields=fields)) == "Name: Ada Byron\n\n☒ Member\n\nPIN:"


def test_a_damaged_page_costs_only_itself():
    body = pdf(text_page("Winter"), text_page("Spring")).replace(b"6 0 R]", b"9 0 R]")
    result = run(file(body), PLAN)
    assert (result.fields["text"], result.is_unread) == ("Winter", False)
    assert result.note == "1 of the document's 2 pages are damaged, and give no text"


def test_a_pdf_is_read_from_python_too():
    assert crawlpolicy.extract(pdf(text_page("Winter")), "https://a.example/")["text"] == "Winter"


@pytest.mark.parametrize(
    ("lines", "text"),
    [
        (["a well-", "known inter-", "national"], "a well-known international"),
        (["co-op, co-", "op"], "co-op, co-op"),
        (["nonstop, non-", "stop"], "nonstop, nonstop"),
        (
            ["state-of-", "the-art Anglo-", "Saxon 3-", "fold"],
            "state-of-the-art Anglo-Saxon 3-fold",
        ),
        (["pre-", "and post\xad", "war"], "pre- and postwar"),
        (["港が", "凍った"], "港が凍った"),
    ],
)
def test_line_ends(lines, text):
    assert Joiner(lines).joined(lines) == text


@pytest.mark.parametrize(
    ("from_left", "read"),
    [
        ([".12", "רפסמ", "ןחבמ"], "מבחן מספר 12."),
        (["ءانيملا", "(Sea", "Line)", "دمجت"], "تجمد (Sea Line) الميناء"),
        (["The", "word", "םלוע", "םולש", "means"], "The word שלום עולם means"),
    ],
)
def test_right_to_left(from_left, read):
    words = [Word(text, n * 50, n * 50 + 40, 0, 10) for n, text in enumerate(from_left)]
    assert " ".join(word.text for word in as_read(words)) == read


def test_real_tables():
    studied = [row for row in rows("tables.jsonl.xz", 3) if not is_unseen(row["name"])]
    assert fmean(table_f1(by_us(b64decode(row["pdf_b64"])), row) for row in studied) > 0.8
