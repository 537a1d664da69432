import pytest

from crawlpolicy.document.formats import is_document


@pytest.mark.parametrize(
    ("media_type", "path", "disposition", "expected"),
    [
        ("Application/PDF; qs=1", "get", "", True),
        ("application/vnd.openxmlformats-officedocument.spreadsheetml.sheet", "get", "", True),
        ("application/octet-stream", "a%20b.DOCX?v=2", "", True),
        ("", "get?file=a.pdf&v=2", "", True),
        ("application/octet-stream", "get", 'attachment; filename="a.odt"', True),
        ("application/octet-stream", "a.iso", "", False),
        ("application/zip", "a.zip", "", False),
        ("text/html", "a.pdf", "", False),
    ],
)
def test_is_document(media_type, path, disposition, expected):
    assert is_document(media_type, f"https://site.example/{path}", disposition) == expected
