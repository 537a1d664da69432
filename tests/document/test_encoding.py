import pytest

from crawlpolicy.document.encoding import encoding_of
from crawlpolicy.document.fetched import Document
from crawlpolicy.document.parsed import ParsedPage
from crawlpolicy.document.scan import scan

FRENCH = "Crème brûlée à la française, très appréciée des élèves"
URL = "https://site.example/"


@pytest.mark.parametrize(
    ("header", "title", "text"),
    [
        ("text/html; charset=EUC-JP", b"\xad\xa1", "①"),
        ("text/html", FRENCH.encode("cp1252"), FRENCH),
        (None, FRENCH.encode(), FRENCH),
        ("text/html; charset=iso-8859-1", b"\x80", "€"),
        ("text/html; charset=nonsense", "é".encode(), "é"),
    ],
)
def test_links_and_items_read_what_a_browser_does(header, title, text):
    body = b"<title>" + title + b"</title>"
    encoding = encoding_of(header, body)
    document = Document(url=URL, body=body, encoding=encoding, media_type="text/html")
    assert (scan(ParsedPage(body, URL, encoding)).title, document.text) == (
        text,
        f"<title>{text}</title>",
    )


@pytest.mark.parametrize("codec", ["utf-8", "utf-16-le", "utf-16-be"])
def test_a_byte_order_mark_beats_the_header(codec):
    body = "\ufeffé".encode(codec)
    encoding = encoding_of("text/html; charset=cp1251", body)
    assert Document(url=URL, body=body, encoding=encoding, media_type="text/html").text == "é"
