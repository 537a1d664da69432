"""PDF and office files, built here from their smallest valid parts."""

from dataclasses import replace
from io import BytesIO
from zipfile import ZipFile

import pytest
from xlsxwriter import Workbook

from crawlpolicy.document.fetched import Document
from crawlpolicy.extraction.extract import run
from crawlpolicy.extraction.files import office
from crawlpolicy.extraction.plan import Plan
from tests.extraction.markdown.oracle import is_inert, rendered
from tests.extraction.pages import PARAGRAPHS, subset

PLAN = Plan(kind="auto", include=frozenset({"markdown"}))
DOCX = "application/vnd.openxmlformats-officedocument.wordprocessingml.document"
OFFICE = "http://schemas.openxmlformats.org"
PICTURE = "q 500 0 0 700 0 0 cm BI /W 1 /H 1 /BPC 8 /CS /G ID x EI Q"


def text_page(*lines):
    return "BT /F 10 Tf 12 TL 50 700 Td " + " ".join(f"({line}) Tj T*" for line in lines) + " ET"


def pdf(*pages, trailer="/Info << /Title (Ice report) >>", fields=()):
    """Its fonts are /F, /B for bold and /M for monospaced. *fields* stand on every page."""
    names = {"F": "Helvetica", "B": "Helvetica-Bold", "M": "Courier"}
    fonts = (f"/{key} << /Type /Font /Subtype /Type1 /BaseFont /{names[key]} >>" for key in names)
    font = f"<< /Font << {' '.join(fonts)} >> >>"
    widgets = " ".join(f"{4 + 2 * len(pages) + n} 0 R" for n in range(len(fields)))
    kids = " ".join(f"{4 + 2 * n} 0 R" for n in range(len(pages)))
    name, _, value = trailer.partition(" ")
    objects = [f"<< /Type /Catalog /Pages 2 0 R /AcroForm << /Fields [{widgets}] >> >>"]
    objects += [f"<< /Type /Pages /Kids [{kids}] /Count {len(pages)} >>", value]
    for page in pages:
        objects.append(
            f"<< /Type /Page /Parent 2 0 R /MediaBox [0 0 612 792] /Resources {font} "
            f"/Annots [{widgets}] /Contents {len(objects) + 2} 0 R >>"
        )
        objects.append(f"<< /Length {len(page)} >>\nstream\n{page}\nendstream")
    objects += [f"<< /Type /Annot /Subtype /Widget {field} >>" for field in fields]
    body, table = "%PDF-1.4\n", "0000000000 65535 f \n"
    for number, each in enumerate(objects, 1):
        table += f"{len(body):010} 00000 n \n"
        body += f"{number} 0 obj\n{each}\nendobj\n"
    size = len(objects) + 1
    end = f"trailer\n<< /Size {size} /Root 1 0 R {name} 3 0 R >>\nstartxref\n{len(body)}\n%%EOF"
    return f"{body}xref\n0 {size}\n{table}{end}".encode()


def zipped(parts):
    buffer = BytesIO()
    with ZipFile(buffer, "w") as package:
        for name, text in parts.items():
            package.writestr(name, text)
    return buffer.getvalue()


def docx(title):
    cells = "".join(f"<w:tc><w:p><w:r><w:t>{each}</w:t></w:r></w:p></w:tc>" for each in "AB")
    return zipped(
        {
            "[Content_Types].xml": f'<Types xmlns="{OFFICE}/package/2006/content-types">'
            f'<Override PartName="/word/document.xml" ContentType="{DOCX}.main+xml"/></Types>',
            "docProps/core.xml": f'<p xmlns:dc="dc"><dc:title>{title}</dc:title></p>',
            "word/document.xml": f'<w:document xmlns:w="{OFFICE}/wordprocessingml/2006/main">'
            "<w:body><w:p><w:r><w:rPr><w:b/></w:rPr><w:t>Winter</w:t></w:r></w:p>"
            f"<w:tbl><w:tr>{cells}</w:tr></w:tbl></w:body></w:document>",
        }
    )


def file(body, media_type="application/pdf", name="file"):
    return Document(
        url=f"https://a.example/{name}", body=body, encoding="utf-8", media_type=media_type
    )


@pytest.mark.parametrize("media_type", ["application/pdf", "application/octet-stream", "text/html"])
def test_a_pdf_gives_its_paragraphs(media_type):
    first = PARAGRAPHS[0]
    cut = first.index(" until")
    result = run(file(pdf(text_page("Winter", first[:cut], first[cut + 1 :])), media_type), PLAN)
    expected = {"type": "page", "title": "Ice report", "text": f"Winter\n{first}"}
    assert (subset(result.fields, expected), result.note) == (expected, None)
    assert first in result.fields["markdown"]


def test_a_scanned_page_costs_only_itself():
    result = run(file(pdf(text_page("A *cold* winter"), PICTURE, trailer="/Info << >>")), PLAN)
    assert result.fields["text"] == result.fields["title"] == "A *cold* winter"
    assert "cold" in result.fields["markdown"]
    assert result.note == "1 of the document's 2 pages are scanned, and give no text"


@pytest.mark.parametrize(("declared", "title"), [("Ice &amp; snow", "Ice & snow"), ("", "Winter")])
def test_a_word_file(declared, title):
    fields = run(file(docx(declared), DOCX), PLAN).fields
    assert (fields["title"], fields["text"]) == (title, "Winter\nA B")
    assert fields["markdown"].startswith("**Winter**\n\n|")


def test_nothing_in_an_office_file_is_live():
    text = "http://a.test/&lt;img src=x onerror=y&gt;"
    with ZipFile(BytesIO(docx(""))) as package:
        parts = {name: package.read(name).decode() for name in package.namelist()}
    body = zipped({name: part.replace(">A<", f">{text}<") for name, part in parts.items()})
    markdown = run(file(body, DOCX), PLAN).fields["markdown"]
    assert is_inert(markdown)
    assert rendered(markdown).select_one("th").text == "http://a.test/<img src=x onerror=y>"


@pytest.mark.parametrize("large", [0, 2**20])
def test_a_workbook_reads_the_same_when_it_counts_as_large(large, monkeypatch):
    monkeypatch.setattr(office, "_LARGE_WORKBOOK", large)
    buffer = BytesIO()
    with Workbook(buffer) as workbook:
        sheet = workbook.add_worksheet("Teas")
        for row in range(3):
            sheet.write_row(row, 0, [row, "a|<b>", 1.5, True])
        workbook.add_worksheet("Pots").write_row(0, 0, ["x", "y"])
    result = run(file(buffer.getvalue(), "application/vnd.ms-excel"), PLAN)
    assert result.fields["text"].endswith("\n2 a|<b> 1.5 TRUE\nPots\nx y")
    assert result.fields["markdown"].startswith("## Teas\n\n| 0 | a\\|\\<b> | 1.5 | TRUE |\n| ---")
    assert run(file(buffer.getvalue()[:-100], "application/vnd.ms-excel"), PLAN).is_unread


def odt(body):
    kind = "application/vnd.oasis.opendocument.text"
    names = " ".join(
        f'xmlns:{name}="urn:oasis:names:tc:opendocument:xmlns:{name}:1.0"'
        for name in ("office", "text")
    )
    content = (
        f'<office:document-content {names} xmlns:xlink="http://www.w3.org/1999/xlink">'
        f"<office:body><office:text>{body}</office:text></office:body></office:document-content>"
    )
    return file(zipped({"mimetype": kind, "content.xml": content}), kind)


def test_an_opendocument_file():
    body = '<text:h text:outline-level="1">Winter</text:h><text:p>Cold.</text:p>'
    fields = run(odt(body), PLAN).fields
    assert (fields["title"], fields["markdown"]) == ("Winter", "# Winter\n\nCold.")


def test_an_office_files_lists_links_and_notes():
    body = (
        '<text:list><text:list-item><text:p><text:a xlink:href="https://b.example/">Tea</text:a>'
        '<text:note text:id="n" text:note-class="footnote"><text:note-body><text:p>Hot.</text:p>'
        "</text:note-body></text:note></text:p></text:list-item><text:list-item><text:p>"
        '<text:a xlink:href="javascript:x()">Pot</text:a></text:p></text:list-item></text:list>'
    )
    markdown = run(odt(body), PLAN).fields["markdown"]
    assert markdown == "- [Tea](https://b.example/)[^1]\n- Pot\n\n[^1]: Hot."


LOCK = f"/Encrypt << /Filter /Standard /V 1 /R 2 /P -4 /O ({'o' * 32}) /U ({'u' * 32}) >>"


@pytest.mark.parametrize(
    ("document", "cause"),
    [
        (file(pdf(PICTURE)), "scanned"),
        (file(pdf(text_page("Secret"), trailer=LOCK)), "encrypted"),
        (file(pdf(text_page("Cut"))[:60]), "damaged"),
        (file(pdf(text_page("One"), text_page("Two")).partition(b"xref")[0]), "cut short"),
        (file(pdf(text_page("Revised")) + b"\n9 0 obj\n<< /Len"), "cut short"),
        (file(rb"{\rtf1 {\b One} two {\i three}", "application/rtf"), "cut short"),
        (file(docx("Cut")[:-30], DOCX), "damaged"),
        (file(b"", "application/vnd.ms-excel", "a.csv"), "empty"),
        (file(b"<p>Not found", name="a.pdf"), "damaged"),
        (file(b""), "damaged"),
        (file(pdf()), "damaged"),
        (file(docx("Cut")[:200], DOCX), "damaged"),
        (replace(file(b""), truncated=True), "too large"),
    ],
)
def test_an_unreadable_document_gives_its_item_and_the_cause(document, cause):
    result = run(document, PLAN)
    expected = {"type": "page", "text": None, "markdown": None}
    assert subset(result.fields, expected) == expected
    assert cause in result.note
    assert result.is_unread == (cause != "scanned")
    assert run(document, replace(PLAN, kind="custom")).is_unread == result.is_unread


def test_what_a_server_adds_after_a_pdf_does_no_harm():
    result = run(file(pdf(text_page("Winter")) + b"\n<!-- cached -->" + bytes(5000)), PLAN)
    assert (result.fields["text"], result.is_unread) == ("Winter", False)


def test_an_exponent_in_a_word_file_stays_apart_from_its_base():
    raised = '<w:r><w:rPr><w:vertAlign w:val="superscript"/></w:rPr><w:t>{}</w:t></w:r>'
    runs = f"10</w:t></w:r>{raised.format(6)}<w:r><w:t>/2</w:t></w:r>{raised.format('nd')}"
    with ZipFile(BytesIO(docx(""))) as package:
        parts = {name: package.read(name).decode() for name in package.namelist()}
    body = zipped({name: part.replace("Winter</w:t></w:r>", runs) for name, part in parts.items()})
    assert run(file(body, DOCX), PLAN).fields["text"].startswith("10^6/2nd\n")


def test_an_exponent_in_rich_text_stays_apart_from_its_base():
    document = file(rb"{\rtf1 About 10{\super 6} cells\par}", "application/rtf")
    assert run(document, PLAN).fields["text"] == "About 10^6 cells"


def test_the_ligatures_of_texs_fonts_are_spelt_out():
    document = file(pdf(text_page(r"The \034rst e\033ect of the \035ood")))
    assert run(document, PLAN).fields["text"] == "The first effect of the flood"
