"""Nothing inside a page's content is left out, and what is positively something else is."""

import random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from crawlpolicy.extraction.extract import run
from crawlpolicy.extraction.plan import Plan, check_content
from crawlpolicy.rules import Rules
from tests.extraction.pages import PARAGRAPHS, PROSE, busy, document, fields_of, framed

NEWS = (
    '<title>The frozen harbour - Courier</title><meta property="og:type" content="article">'
    '<meta property="og:image" content="/ice.jpg">'
)
TITLE = "<h1>The frozen harbour</h1>"
LINKS = "".join(f'<li><a href="/{n}">Another page, number {n}</a></li>' for n in range(12))
SITES = {
    "plain": lambda text: framed(TITLE + text),
    "news": lambda text: busy(
        f'<article>{TITLE}<div class="entry-content">{text}</div></article>', NEWS
    ),
    "news in main": lambda text: busy(f"<main>{TITLE}{text}</main>", NEWS),
    "no landmarks": lambda text: busy(f'<div class="page">{TITLE}{text}</div>', NEWS),
    "sphinx": lambda text: (
        '<title>The frozen harbour — Acme docs</title><link rel="index" href="genindex.html">'
        '<div id="hd"><h1><a href="../index.html">Acme docs</a></h1></div><div id="bd">'
        f'<div class="body"><div class="section" id="top">{TITLE}{text}</div></div>'
        f'<div class="sidebar"><h3>Contents</h3><ul>{LINKS}</ul></div></div>'
    ),
    "beside the first section": lambda text: (
        f'<div class="body"><div><section>{TITLE}<pre>ice</pre>{PROSE * 9}</section></div>'
        f"{text}</div>"
    ),
    "docbook": lambda text: (
        '<title>The frozen harbour</title><div class="navheader"><a accesskey="n" href="b">Next</a>'
        f'</div><div class="refentry">{TITLE}{text}</div>'
    ),
}
SECTIONS = (
    '<section id="{id}"><h2>{heading}</h2>{body}</section>',
    '<section class="{id}"><h2>{heading}</h2>{body}</section>',
    '<div class="section" id="{id}"><h2>{heading}</h2>{body}</div>',
    '<div id="{id}"><h3>{heading}</h3>{body}</div>',
    '<div class="{id}"><h2>{heading}</h2>{body}</div>',
    '<h2 id="{id}">{heading}</h2>{body}',
)
BLOCKS = ("<p>{}</p>", "<pre>{}</pre>", "<ul><li>{}</li></ul>", "<dl><dd>{}</dd></dl>")
IDS = (
    "related-objects comments sidebar footer navigation menu cookies share social ads newsletter "  # noqa: SIM905
    "subscribe popular author tags modal breadcrumbs reviews pagination feedback usage".split()
)
WORDS = (" ".join(PARAGRAPHS) + " cookie subscribe privacy copyright share login").split()


@settings(max_examples=120, derandomize=True, deadline=None, database=None)
@given(
    st.sampled_from(sorted(SITES)),
    st.sampled_from(["auto", "page", "article"]),
    st.sampled_from(SECTIONS),
    st.lists(
        st.tuples(st.sampled_from(IDS), st.sampled_from([1, 2, 5, 40])), min_size=1, max_size=30
    ),
    st.integers(0, 3),
    st.integers(0, 1000),
)
def test_added_sections_all_come_out(site, kind, section, added, position, seed):
    chance = random.Random(seed)
    expected, sections = list(PARAGRAPHS), ""
    for number, (name, count) in enumerate(added):
        heading = f"{name.replace('-', ' ').title()} {number}"
        texts = [
            f"{' '.join(chance.choices(WORDS, k=chance.choice([1, 6, 60])))} n{number}x{each}."
            for each in range(count)
        ]
        body = "".join(chance.choice(BLOCKS).format(text) for text in texts)
        sections += section.format(id=name, heading=heading, body=body)
        expected += [heading, *texts]
    blocks = [f"<p>{paragraph}</p>" for paragraph in PARAGRAPHS]
    blocks.insert(position, sections)
    fields = fields_of(SITES[site]("".join(blocks)), kind, include=["markdown"])
    for name in "text", "markdown":
        assert [text for text in expected if text not in fields[name]] == []
        assert not any(other in fields[name] for other in ("Another page", "Topic 1", "Site Ltd"))


@pytest.mark.parametrize("site", SITES)
@pytest.mark.parametrize(
    "other",
    [
        '<div class="ad"><span>Advertisement</span><a href="//x.example">Unwanted socks</a></div>',
        '<div class="share"><a href="/t">Unwanted tweet</a> <a href="/m">Mail</a></div>',
        '<div class="newsletter"><h3>News</h3><form><p>Unwanted mail</p><input></form></div>',
        f'<aside class="related"><h3>Unwanted stories</h3><ul>{LINKS}</ul></aside>',
        '<section id="comments"><h2>2 comments</h2>'
        + '<div class="comment"><b>Ann</b><p>Unwanted, but I liked it.</p></div>' * 2
        + "</section>",
        "<p hidden>Unwanted secret</p>",
    ],
    ids=["advert", "share bar", "form", "related", "thread", "hidden"],
)
def test_what_is_something_else_stays_out(site, other):
    fields = fields_of(SITES[site](PROSE * 2 + other), "article", include=["markdown"])
    for name in "text", "markdown":
        assert PARAGRAPHS[2] in fields[name]
        assert "Unwanted" not in fields[name]


@pytest.mark.parametrize(
    "head", ["", "<title>Acme docs</title>", "<title>Settings — Acme docs</title>"]
)
def test_a_logo_is_not_the_title(head):
    fields = fields_of(
        f"{head}<div id=hd><h1><a href=/>Acme docs</a></h1></div><main><h1>Settings</h1>{PROSE}"
        '<section id="related-objects"><h2>Related objects</h2><p>See these.</p></section></main>'
    )
    assert fields["title"] == "Settings"
    assert fields["text"].endswith("Related objects\nSee these.")
    assert "Acme" not in fields["text"]


def test_a_manual_whose_only_h1_is_its_name():
    fields = fields_of(
        f"<title>Timers | Acme docs</title><header><h1>Acme docs</h1><ul>{LINKS}</ul></header>"
        f"<div><h2>Timers</h2>{PROSE}<pre>wait()</pre></div>",
        "page",
    )
    assert fields["title"] == "Timers"
    assert "Another page" not in fields["text"]


def test_links_that_lead_around_a_manual_stay_out():
    pager = '<p>Next: <a rel="next" href="b">Beta</a>, Up: <a rel="up" href="c">Gamma</a></p>'
    jump = '<a class="mw-jump-link" href="#mw-head">Jump to navigation</a>'
    heading = '<h2>Ice<a class="anchor" href="#ice"> ¶</a></h2>'
    text = fields_of(f"<div>{pager}{heading}{jump}{PROSE}</div>", "page")["text"]
    assert text == "\n".join(["Ice", *PARAGRAPHS])


PAGE = framed(
    '<h1>Ice</h1><p class="a">One <b class="a">two</b></p>'
    '<nav class="a"><a href="/3">Three</a></nav>'
    "<p hidden>Four</p><table><tr><td>5<td>6<tr><td>7<td>8</table>"
)


def extraction(content, kind="page", **more):
    return run(
        document(PAGE), Plan(kind=kind, content=content, include=frozenset({"markdown"}), **more)
    )


def test_all_takes_the_visible_body():
    result = extraction("all")
    assert result.fields["text"].split("\n") == [
        *("Site", "Home About us", "Ice", "One two", "Three", "5 6", "7 8", "Most read"),
        *("Another story", "Copyright 2024 Site. All rights reserved."),
    ]
    assert "[About us](https://site.example/about)\n\n# Ice" in result.fields["markdown"]
    assert "Four" not in result.fields["markdown"]
    assert (result.note, result.matched) == (None, frozenset())


@pytest.mark.parametrize(
    ("selector", "text", "markdown"),
    [
        (".a", "One two\nThree", "One **two**\n\n[Three](https://site.example/3)"),
        ("//h1 | //aside/h3", "Ice\nMost read", "# Ice\n\n### Most read"),
        ("b::text", "two", "two"),
        ("tr", "5 6\n7 8", "| 5 | 6 |\n| --- | --- |\n| 7 | 8 |"),
    ],
)
def test_a_selector_takes_its_matches_whole(selector, text, markdown):
    result = extraction(selector)
    assert (result.fields["text"], result.fields["markdown"]) == (text, markdown)
    assert (result.note, result.matched) == (None, {"content"})


def test_a_selector_that_matches_nothing_is_reported():
    result = extraction("#missing")
    assert result.fields == extraction("auto").fields
    assert "matched nothing" in result.note
    assert result.matched == frozenset()


def test_the_rules_that_matched_are_named():
    rules = Rules.parse({"name": "h1", "title": "h6", "price": ".price"})
    assert extraction("h1", rules=rules).matched == {"name", "content"}


@pytest.mark.parametrize("content", ["", "div[", "//p[", "p::nothing"])
def test_a_bad_content_value_names_its_cause(content):
    with pytest.raises(ValueError, match="selector"):
        check_content(content)
