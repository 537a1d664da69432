"""Sections for a search index, and pages joined into one item."""

import pytest

from crawlpolicy.extraction.records.joining import joined
from tests.extraction.pages import PARAGRAPHS, PROSE, fields_of, framed
from tests.extraction.records.rows import SITE, column, fields, keys

MANUAL = framed(
    f'<h1>Ice</h1>{PROSE}<section id="how"><h2>How it forms</h2>{PROSE * 3}'
    "<pre><code># no heading\n\nfreeze()</code></pre>"
    f'<h3 id="at sea">At <code>sea</code></h3><ul><li>Salt<li>Wind</ul></section>'
    f'<a name="melt"></a><h2>Melting</h2>{PROSE}<h2>Notes</h2>{PROSE}<h2>Notes</h2>{PROSE}'
)


def test_headings_and_real_anchors():
    assert [
        (each["headings"], each["url"][len(SITE) :]) for each in fields(MANUAL, "sections")
    ] == [
        (["Ice"], "/list"),
        (["Ice", "How it forms"], "/list#how"),
        (["Ice", "How it forms", "At sea"], "/list#at%20sea"),
        (["Ice", "Melting"], "/list#melt"),
        (["Ice", "Notes"], "/list"),
        (["Ice", "Notes"], "/list"),
    ]


@pytest.mark.parametrize("size", [200, 500, 2000])
def test_sections_are_cut_between_blocks_and_lose_nothing(size):
    found = fields(MANUAL, "sections", section_size=size)
    page = fields_of(MANUAL, include=["markdown"])
    assert "\n\n".join(each["markdown"] for each in found) == page["markdown"]
    assert "\n".join(each["text"] for each in found).endswith(page["text"])
    for each in found:
        assert len(each["markdown"]) <= size
        assert each["markdown"].count("```") in (0, 2)
        assert [each["text"].count(p) for p in PARAGRAPHS] == [
            each["markdown"].count(p) for p in PARAGRAPHS
        ]


def test_a_key_outlasts_an_edit_elsewhere():
    edited = MANUAL.replace("<h1>Ice</h1>", f"<h1>Sea ice</h1>{PROSE}<h2>New</h2>")
    before, after = keys(MANUAL, "sections"), keys(edited, "sections")
    assert len(set(before)) == len(before)
    assert after[:1] + after[2:] == before


def test_a_markdown_file():
    text = "# Ice\n\nCold.\n\n```\n# code\n\nmore\n```\n\n## Thaw\nWet."
    options = {"media_type": "text/markdown", "path": "/ice.md"}
    assert column("headings", text, "sections", **options) == [["Ice"], ["Ice", "Thaw"]]


def test_joined_pages_repeat_neither_title_nor_opening_post():
    def page(number, title="Ice"):
        words = ["Who saw it?", f"Reply {number}", "Thanks!"]
        return {
            "title": title,
            "text": "\n".join([title, *words]),
            "markdown": "\n\n".join([f"# {title}", *words]),
            "posts": [{"text": words[0]}, {"text": words[1]}],
            "participants": ["ann", f"user{number}"],
            "images": ["/logo.png", f"/{number}.png"],
            "next_page": f"/ice/{number + 1}",
        }

    words = ["Who saw it?", "Reply 1", "Thanks!", "Reply 2", "Thanks!"]
    assert joined(page(1), page(2, "Ice - Page 2")) == {
        "title": "Ice",
        "text": "\n".join(["Ice", *words]),
        "markdown": "\n\n".join(["# Ice", *words]),
        "posts": [{"text": text} for text in ("Who saw it?", "Reply 1", "Reply 2")],
        "participants": ["ann", "user1", "user2"],
        "images": ["/logo.png", "/1.png", "/2.png"],
        "next_page": "/ice/3",
    }
