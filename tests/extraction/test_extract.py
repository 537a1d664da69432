import json
import re
import struct

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from crawlpolicy.document.fetched import Document
from crawlpolicy.extraction.extract import extract
from crawlpolicy.extraction.plan import Plan
from crawlpolicy.items import columns
from tests.extraction.pages import PARAGRAPHS, PROSE, URL, fields_of, framed, json_ld, subset

KINDS = (
    "auto",
    "page",
    "article",
    "product",
    "image",
    "video",
    "discussion",
    "list",
    "event",
    "job",
)
GUIDE = """<h1>Guide</h1><p>Read <a href="../faq (new)">the FAQ</a> first.</p><h2>Steps</h2>
<ol><li>Boil</li><li>Pour</li></ol><pre><code>if hot:\n    pour()</code></pre>
<table><tr><th>Tea</th><th>Minutes</th></tr><tr><td>Green</td><td><p><img src="g.png"></td></tr>
</table><p><img src="/a b(1).png" alt="A [big]\npot" title="x"></p>"""


def test_common_fields():
    head = '<title>Harbour - Site</title><base href="/media/">'
    main = f'{PROSE}<img data-src="a.jpg" src="data:,"><img src="dot.gif" width="1" height="1">'
    fields = fields_of(framed(main, head, lang="en_gb"), "page")
    snippet = fields.pop("snippet")
    assert " ".join(PARAGRAPHS).startswith(f"{snippet} ")
    assert 280 < len(snippet) <= 300
    assert fields == {
        "type": "page",
        "title": "Harbour",
        "text": "\n".join(PARAGRAPHS),
        "language": "en-GB",
        "images": ["https://site.example/media/a.jpg"],
        "preview_image": "https://site.example/media/a.jpg",
        "thumbnail": "https://site.example/media/a.jpg",
    }


def og_image(name, width):
    return (
        f'<meta property="og:image" content="/{name}">'
        f'<meta property="og:image:width" content="{width}">'
    )


@pytest.mark.parametrize(
    ("head", "main"),
    [
        (og_image("medium", 600) + og_image("large", 1600) + og_image("small", 200), ""),
        (json_ld({"@type": "Article", "image": "/large", "thumbnailUrl": "/small"}), ""),
        ("", '<img src="/medium" srcset="/small 200w, /large 1600w,/medium 600w">'),
    ],
)
def test_previews(head, main):
    fields = fields_of(framed(PROSE + main, head))
    assert fields["preview_image"] == "https://site.example/large"
    assert fields["thumbnail"] == "https://site.example/small"


@pytest.mark.parametrize(
    ("head", "rules"),
    [
        ("", None),
        ('<meta name="description" content="Open. The secret recipe is salt.">', None),
        ("", {"snippet": "main"}),
        ("", {"snippet": ["main ::text"]}),
        ("", {"snippet": "string(//main)"}),
        ("", {"snippet": "b::text"}),
        ("", {"rules": [{"name": "snippet", "selector": "main p"}]}),
    ],
)
def test_marked_text_never_enters_the_snippet(head, rules):
    main = "<p>Open. <span data-nosnippet>The <b>secret</b> recipe is salt.</span></p>"
    fields = fields_of(framed(main, head), rules=rules)
    assert fields["snippet"] == "Open."
    assert "secret" in fields["text"]


def test_markdown_keeps_structure_and_drops_the_frame():
    markdown = fields_of(framed(GUIDE), include=["markdown"])["markdown"]
    assert markdown.split("\n\n") == [
        "# Guide",
        "Read [the FAQ](https://site.example/faq%20%28new%29) first.",
        "## Steps",
        "1. Boil\n2. Pour",
        "```\nif hot:\n    pour()\n```",
        "| Tea | Minutes |\n| --- | --- |\n| Green | ![](https://site.example/section/g.png) |",
        "![A big pot](https://site.example/a%20b%281%29.png)",
    ]
    assert ".png" not in re.sub(r"!\[[^\]]*\]\([^)\s]*\)", "", markdown)


@pytest.mark.parametrize(
    ("markup", "expected"),
    [
        ("<h2><b>A&nbsp;b </b></h2><p>&nbsp;</p><p>c<br><br></p>", "## A b\n\nc"),
        ('<p>a</p><div class="menu"><a href="/1">b</a> <a href="/2">c</a></div><p>d', "a\n\nd"),
        (
            "<p>A <b>note: </b>it is <i>so</i>, <b>x</b><b> y</b>.",
            "A **note:** it is *so*, **x** **y**.",
        ),
        ("<pre><b>if</b> a:\n<span>  </span>b</pre>", "```\nif a:\n  b\n```"),
        ("<table><tr><td><h2>A</h2><td><p>b</table>", "## A\n\nb"),
        (
            "<table><tr><th colspan=2>A<th>B<tr><td rowspan=2>1<td>2<td>3<tr><td>4<td>5</table>",
            "| A |  | B |\n| --- | --- | --- |\n| 1 | 2 | 3 |\n|  | 4 | 5 |",
        ),
    ],
)
def test_markdown_holds_no_markup_and_no_menu(markup, expected):
    assert fields_of(markup, include=["markdown"])["markdown"] == expected


def test_a_busy_page_is_left_to_the_models():
    links = "".join(f'<li class="item"><a href="/{n}">Topic {n}</a></li>' for n in range(60))
    markup = f"""<title>The frozen harbour</title><div class="top"><ul>{links}</ul></div>
    <div class="cookie-notice"><p>We use cookies to improve your experience. Accept them?</p></div>
    <div class="post"><h1>The frozen harbour</h1><div class="entry-content">{PROSE}</div>
    <div class="share"><a href="/s">Share this</a></div></div>
    <div class="sidebar"><h3>Related posts</h3><ul>{links}</ul></div>
    <div class="bottom">© 2024 Courier. All rights reserved.</div>"""
    fields = fields_of(markup, "article", include=["markdown"])
    assert fields["text"].removeprefix("The frozen harbour\n") == "\n".join(PARAGRAPHS)
    assert fields["markdown"] == "\n\n".join(["# The frozen harbour", *PARAGRAPHS])


def test_a_forced_article_leaves_out_what_stands_around_its_text():
    markup = framed('<h1>Ice</h1><p>It froze.</p><p class="comment">So it did.</p>')
    assert fields_of(markup, "article")["text"] == "It froze."


def test_a_shell_gives_its_declared_text():
    body = "\n".join(PARAGRAPHS)
    assert fields_of(json_ld({"@type": "Article", "articleBody": body}))["text"] == body


def test_html_is_there_only_when_included():
    markup = framed(PROSE)
    assert fields_of(markup, include=["html"])["html"] == markup
    assert not {"html", "markdown"} & fields_of(markup).keys()


@pytest.mark.parametrize(
    "body",
    [
        b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR" + struct.pack(">II", 640, 480),
        b"GIF89a" + struct.pack("<HH", 640, 480),
        b"\xff\xd8\xff\xe0\0\4..\xff\xc0\0\x11\x08" + struct.pack(">HH", 480, 640),
        b"RIFF....WEBPVP8X........" + (639).to_bytes(3, "little") + (479).to_bytes(3, "little"),
        b"RIFF....WEBPVP8L....." + struct.pack("<I", 479 << 14 | 639),
        b"RIFF....WEBPVP8 .........." + struct.pack("<HH", 640, 480),
    ],
)
def test_an_image_file(body):
    image = Document(url=URL, body=body, encoding="utf-8", media_type="image/png")
    expected = {"type": "image", "image_url": URL, "width": 640, "height": 480, "text": None}
    assert subset(extract(image, Plan(kind="auto")), expected) == expected


@pytest.mark.parametrize(("media_type", "text"), [("text/plain", "Ça"), ("application/pdf", None)])
def test_other_files(media_type, text):
    file = Document(url=URL, body=b"\xc7a", encoding="cp1252", media_type=media_type, language="fr")
    expected = {"type": "page", "text": text, "snippet": text, "language": "fr", "images": []}
    assert subset(extract(file, Plan(kind="auto")), expected) == expected


@pytest.mark.parametrize("tag", ["<div>", "<b>", "<ul><li>", "<div itemscope itemprop=a>"])
def test_deep_nesting(tag):
    fields = fields_of(f"{tag * 5000}At the bottom.", include=["markdown"])
    assert fields["text"] == "At the bottom."
    assert "At the bottom." in fields["markdown"]


@pytest.mark.parametrize(
    ("script", "price"),
    [
        ('{"@type": "Product", "offers": {"price": 5.10,},}', "5.10"),
        ('//<![CDATA[\n{"@type": "Product", "url": "//a", "offers": {"price": 5}};//]]>', "5"),
        ('{"@type": "Product", "name": "It\\\'s\nnew", "offers": [[{"price": "5"}]]}', "5"),
        ('{"@type": "WebSite"} {"@type": "schema:Product", "offers": {"price": "5"}}', "5"),
        ('{"@type": "Product", "offers": {"price": ', None),
        pytest.param("[" * 100_000, None, id="deep"),
    ],
)
def test_broken_json_ld(script, price):
    head = f'<script type="application/ld+json">{script}</script>'
    assert fields_of(framed("<h1>Hat</h1>", head), "product")["price"] == price


NAMES = st.sampled_from(
    "@id name url item image offers price author duration location address baseSalary value text "  # noqa: SIM905
    "comment hasVariant itemListElement datePublished startDate width aggregateRating".split()
)
VALUES = st.recursive(
    st.sampled_from([None, True, 0, -1.5, 1e300, "", "x", "//[", "²", "\ud800", "9" * 5000]),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(NAMES, inner, max_size=4),
    max_leaves=8,
)
SCHEMA_TYPES = ["Product", "Article", "Event", "JobPosting", "VideoObject", "ItemList", "Question"]
PIECES = re.split(
    r"\n?\|",
    """<h1>|</h1>|<p>|<div class=post>|</div>|<a href=/x>|<a href=//[>|</a>|<table><tr><td>|<br>
|<pre>|<dt>|<span class=price>|<b class=author>|<img srcset=,>|<time datetime=x>|<nav>|<main>|$|19
|,99|Date: 31.02.2024|By |SKU: |\u200b|\xa0|<frameset>|<svg>|<p data-nosnippet>|<li>|word""",
)


@settings(max_examples=100, derandomize=True, deadline=None, database=None)
@given(
    st.lists(st.sampled_from(PIECES), max_size=40),
    st.sampled_from(SCHEMA_TYPES),
    st.dictionaries(NAMES, VALUES, max_size=6),
)
def test_any_markup_gives_declared_json_fields(pieces, schema_type, data):
    markup = json_ld({"@type": schema_type, **data}) + "".join(pieces)
    for kind in KINDS:
        fields = fields_of(markup, kind, include=["markdown"])
        assert json.loads(json.dumps(fields, ensure_ascii=False).encode()) == fields
        assert fields.keys() <= {*columns(fields["type"], ["markdown"]), "thumbnail"}


def test_no_list_is_cut_short():
    def each(template, count):
        return "".join(template.format(n) for n in range(count))

    photos = each('<img src="/{}.jpg" class="preview">', 1200)
    assert len(fields_of(framed(f"<h1>Ice</h1>{PROSE}{photos}"))["images"]) == 1200
    tags = each('<a rel="tag" href="/t">Tag {}</a>', 70)
    assert len(fields_of(framed(f"<h1>Ice</h1>{PROSE}{tags}"), "article")["tags"]) == 70
    comments = [{"@type": "Comment", "text": f"Reply {n}"} for n in range(6000)]
    thread = json_ld({"@type": "DiscussionForumPosting", "text": "Why?", "comment": comments})
    assert len(fields_of(thread, "discussion")["posts"]) == 6001
    kettle = json_ld({"@type": "Product", "image": [f"/{n}.jpg" for n in range(300)]})
    rows = each("<tr><th>Part {}<td>steel", 700)
    product = fields_of(framed(f"<h1>Kettle</h1><table>{rows}</table>", kettle), "product")
    assert (len(product["images"]), len(product["specs"])) == (300, 700)
