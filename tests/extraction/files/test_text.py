"""Text and Markdown files give Markdown in which nothing is live."""

import pytest

from crawlpolicy.extraction.extract import extract
from tests.extraction.files.test_documents import PLAN, file
from tests.extraction.markdown.oracle import is_inert
from tests.extraction.markdown.test_oracle import Generator

PLAIN = "# Tea\n\n* Use `<b>`, [here](https://b.example/).[^1]\n\n[^1]: Or not."


def fields_of(text, media_type="text/plain", name="a.md"):
    return extract(file(text.encode(), media_type, name), PLAN)


@pytest.mark.parametrize(
    ("name", "text", "title", "markdown"),
    [
        ("a.txt", "# A <script>\nb\n\nc    d", None, "\\# A \\<script>  \nb\n\n```\nc    d\n```"),
        ("a.md", PLAIN, "Tea", PLAIN),
        ("a.md", '---\ntitle: "Pots"\n---\n# Tea', "Pots", "# Tea"),
        ("llms.txt", "# Tea\n\n- [A](a.md)", "Tea", "# Tea\n\n- [A](https://a.example/a.md)"),
        (
            "a.md",
            "<h1 onclick=x()>Tea</h1>\n\n<script>x()</script>\n\n$a_1$ [b](javascript:x())[^1]\n\n"
            "- [x] c\n\n[^1]: Hot.",
            "Tea",
            "# Tea\n\n$a_1$ b[^1]\n\n- [x] c\n\n[^1]: Hot.",
        ),
        ("a.md", "a\n\n[^unused]: <script>x()</script>", None, "a"),
    ],
)
def test_text_files(name, text, title, markdown):
    fields = fields_of(text, name=name)
    assert (fields["title"], fields["text"], fields["markdown"]) == (title, text, markdown)


def test_data_is_fenced():
    assert fields_of('["<b>"]', "application/json", "a")["markdown"] == '```json\n["<b>"]\n```'


def test_no_markdown_file_gives_live_markup():
    for seed in range(300):
        generator = Generator(seed)
        text = generator.some(generator.piece, most=15)
        assert is_inert(fields_of(text)["markdown"]), text
