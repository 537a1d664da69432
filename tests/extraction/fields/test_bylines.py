"""Authors, tags and the language, on pages that offer something else in their place."""

import pytest

from tests.extraction.pages import PROSE, busy, fields_of, framed, json_ld


def article(byline="", head="", below="", frame=framed, lang="en"):
    main = f"<h1>The frozen harbour</h1>{byline}{PROSE}{below}"
    return fields_of(frame(main, head, lang), "article")


@pytest.mark.parametrize("frame", [framed, busy])
@pytest.mark.parametrize(
    ("lang", "byline", "expected"),
    [
        ("en", '<div class="date-author">May 6, 2021 · The Release Team</div>', "The Release Team"),
        ("en", '<div class="date-author">Dec. 19, 2025 · Ann Lee on behalf of us</div>', "Ann Lee"),
        ("en", '<div class="author">May 6, 2021</div>', ""),
        ("en", '<div class="author">Thursday, May 6</div>', ""),
        ("en", '<div class="author">3 days ago</div>', ""),
        ("en", '<div class="byline">Monday 4 May 2020, 10:15 GMT</div>', ""),
        ("ru", '<div class="author">6 мая 2021 г. · Иван Петров</div>', "Иван Петров"),
        ("en", '<div class="byline">By May Chen | April 2, 2021</div>', "May Chen"),
        ("de", '<div class="autor">6. März 2021 – Jan Roth</div>', "Jan Roth"),
        ("de", "<p>Veröffentlicht am 13. März 2019 von Jan Roth</p>", "Jan Roth"),
        ("de", "<p>Text: Jan Roth und Eva von Berg</p>", "Jan Roth; Eva von Berg"),
        ("es", "<p>Por Ana Ruiz y Luis Gil</p>", "Ana Ruiz; Luis Gil"),
        ("ru", "<p>Автор: Иван Петров, 5 марта 2024</p>", "Иван Петров"),
        ("zh", "<p>2012年01月11日 作者：李明 来源：晚报</p>", "李明"),
        ("en", "<p>By Ann Lee, MD, Senior Editor, Harbour Times</p>", "Ann Lee"),
        ("en", "<p>By Ann Lee, Bob Ray and Cy Young</p>", "Ann Lee; Bob Ray; Cy Young"),
        ("en", '<p>By <a href="/staff/1">Ann Lee</a> View Print Edition</p>', "Ann Lee"),
        ("en", "<p>11.12.2019 - Ann Lee</p>", "Ann Lee"),
        ("en", '<p><a href="/people/ann">Ann Lee</a></p>', "Ann Lee"),
        ("en", '<p><a href="/category/sea">Coastal Living</a> May 6, 2021</p>', ""),
        ("de", "<p>Von Mat\xadthi\xadas Roth</p>", "Matthias Roth"),
        ("en", '<p class="author"><b>Ann Lee</b> <b>Ann Lee</b></p>', "Ann Lee"),
        ("en", '<p><a href="/author/ann">Read Ann Lee’s articles</a></p>', ""),
        ("en", "<p>Photo by Ann Lee</p>", ""),
        (
            "en",
            "<p>By the time the ice had gone, the jetty was in pieces all over the bay.</p>",
            "",
        ),
        (
            "en",
            '<p class="byline">By Ann Lee Reviewed by <a href="/author/b">Bob Ray</a>',
            "Ann Lee",
        ),
        ("en", '<p class="author"><a href="/about">About the author</a></p>', ""),
    ],
)
def test_shown_authors(frame, lang, byline, expected):
    assert "; ".join(article(byline, frame=frame, lang=lang)["authors"]) == expected


@pytest.mark.parametrize(
    ("declared", "byline", "expected"),
    [
        ("https://social.example/ann", "", []),
        ("Webworks GmbH", "", []),
        ("September", "", []),
        ("editor", "", ["editor"]),
        ("Lee, Ann", "", ["Lee, Ann"]),
        ("harbourtimes - Ann Lee", "", ["Ann Lee"]),
        ("Site", "<p>By Ann Lee</p>", ["Ann Lee"]),
        ("admin", "<p>By Ann Lee</p>", ["Ann Lee"]),
        ("Ann Lee", "<p>By Ann Lee and Bob Ray</p>", ["Ann Lee", "Bob Ray"]),
    ],
)
def test_declared_authors(declared, byline, expected):
    assert article(byline, f'<meta name="author" content="{declared}">')["authors"] == expected


def test_a_commenter_is_not_the_author():
    below = '<div id="comments"><p class="comment-author">Bob Ray</p><p>Well told.</p></div>'
    assert article(below=below)["authors"] == []


def test_the_author_is_that_of_the_page_s_own_article():
    other = {"@type": "Article", "headline": "Ten spring recipes", "author": "Bob Ray"}
    own = {"@type": "Article", "headline": "The frozen harbour", "author": "Ann Lee"}
    assert article(head=json_ld(other, own))["authors"] == ["Ann Lee"]


def test_the_authors_of_teasers_are_not_the_page_s():
    titles = ("Ten spring recipes", "A new bridge", "Tax rises again")
    others = ({"@type": "Article", "headline": each, "author": "Bob Ray"} for each in titles)
    assert article(head=json_ld(*others))["authors"] == []


def with_microdata(markup):
    main = f'<article itemscope itemtype="https://schema.org/BlogPosting"><h1>Ice</h1>{markup}'
    return fields_of(framed(f"{main}{PROSE}</article>"), "article")


@pytest.mark.parametrize(
    "tag",
    [
        '<li><a rel="tag" href="/t">{}</a></li>',
        "<li>{}</li>",
        "<span>{}</span> ",
        "{}; ",
        "{}、",
        "#{} ",
    ],
)
def test_keywords_that_are_a_list(tag):
    tags = ["sea ice", "C#", "winter"]
    markup = f'<ul itemprop="keywords">{"".join(map(tag.format, tags))}</ul>'
    assert with_microdata(markup)["tags"] == tags


def test_authors_in_one_property():
    markup = '<p itemprop="author"><a href="/1">Ann Lee</a> <a href="/2">Bob Ray</a></p>'
    assert with_microdata(markup)["authors"] == ["Ann Lee", "Bob Ray"]


@pytest.mark.parametrize(
    ("quote", "around"),
    [("&quot;", ""), ("&#34;", ""), ("&amp;quot;", ""), ("'", ""), ('\\"', ""), ('\\"', '"')],
)
def test_json_ld_with_escaped_quotes(quote, around):
    script = '{"@type": "Article", "author": {"name": "Ann Lee"}}'.replace('"', quote)
    head = f'<script type="application/ld+json">{around}{script}{around}</script>'
    assert article(head=head)["authors"] == ["Ann Lee"]


@pytest.mark.parametrize(
    ("attribute", "text", "expected"),
    [
        ("", "The harbour froze in the second week of January, and the ferries stayed.", "en"),
        ("", "Der Hafen ist in der zweiten Januarwoche zugefroren, und die Fähren blieben.", "de"),
        ("", "Гавань замёрзла на второй неделе января, и паромы остались у причала.", "ru"),
        ("", "港口在一月的第二个星期结冰了，渡轮都停在码头。", "zh"),
        ("", "港は一月の第二週に凍り、フェリーは岸壁にとどまった。", "ja"),
        ("", "Kettle 24.00", None),
        ("", "Brass screw. A fine screw.", None),
        ('lang="de-AT"', "The harbour froze in the second week of January.", "de-AT"),
    ],
)
def test_language(attribute, text, expected):
    assert fields_of(f"<html {attribute}><p>{text}</p>", "page")["language"] == expected
