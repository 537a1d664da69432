"""The posts of threads in the layouts that forums use, whatever their classes and language."""

import pytest

from tests.extraction.pages import PARAGRAPHS, busy, fields_of, framed
from tests.extraction.records.rows import SITE, column, fields, keys, several

AUTHORS = ["ann", "K17", "ann", "Bob Ray"]
TEXTS = [*PARAGRAPHS, "Thanks, that settles it."]
POSTS = [
    {"author": author, "date": f"2024-03-1{day}T09:30:00", "text": text}
    for day, (author, text) in enumerate(zip(AUTHORS, TEXTS, strict=True), 3)
]
LAYOUTS = {
    "no names": '<div class="a"><div class="b"><b>{author}</b> <i>{date}</i></div>'
    '<div class="c"><p>{text}</p></div><div class="d"><a href="#">Ответить</a></div></div>',
    "a profile with a date of its own": '<div class="x"><dl><dt><a href="/member/1">{author}</a>'
    "<dd>Stammgast<dd>Dabei seit: 01.02.2011</dl><div><h3>AW: Ice</h3><p>{date}</p>"
    '<div class="y">{text}</div><div class="signature">Fair winds, {author}</div></div></div>',
    "table rows": '<table><tr><td class="h"><div><a href="?u=1">{author}</a> {date}</div></tr>'
    '<tr><td class="t"><div>{text}</div></td></tr></table>',
    "rows in turn": '<tr><td><a href="/u/1">{author}</a><td>{date}</tr><tr><td>{text}</tr>',
    "the date in the text's cell": "<table><tr><td><b>{author}</b><br>Dabei seit: 01.02.2011"
    "<td><small>{date}</small><hr>{text}</table>",
    "a sentence for a header": "<h3>{author} schrieb am {date}:</h3><p>{text}</p><hr>",
    "flat": '<div class="h"><a href="/user/1">{author}</a> {date}</div><div class="t">{text}</div>',
    "header below": '<div class="a"><div class="t"><p>{text}</p></div>'
    '<div class="f"><p>{date}</p><p><a href="/users/1">{author}</a></p></div></div>',
    "in a quotation's tag": '<li class="m"><div><a class="username">{author}</a> {date}</div>'
    '<blockquote class="messageText">{text}</blockquote></li>',
    "a form in each": '<div class="a"><div class="b"><b>{author}</b> {date}</div><div class="c">'
    "<p>{text}</p><form><textarea/><p>Tick here to be told of every reply.</p></form></div></div>",
}


def written(layout, posts=POSTS):
    return "".join(
        layout.format(**post | {"date": f"{post['date'][8:10]}.03.2024 09:30"}) for post in posts
    )


@pytest.mark.parametrize("frame", [framed, busy])
@pytest.mark.parametrize("layout", LAYOUTS)
def test_layout(frame, layout):
    tag = "table" if LAYOUTS[layout].startswith("<tr>") else "div"
    page = frame(f"<h1>Ice</h1><{tag}>{written(LAYOUTS[layout])}</{tag}>")
    assert fields_of(page, "discussion")["posts"] == POSTS


def test_an_opening_post_with_a_markup_of_its_own():
    question = '<section><p><a href="/u/1">{author}</a> {date}</p><p>{text}</p></section>'
    main = f"<h1>Ice</h1>{written(question, POSTS[:1])}{written(LAYOUTS['no names'], POSTS[1:])}"
    assert fields_of(framed(main), "discussion")["posts"] == POSTS


def test_a_quoted_post_is_part_of_the_reply():
    quote = "<blockquote><cite>ann, 13.03.2024 09:30</cite><p>It froze.</p></blockquote>"
    layout = LAYOUTS["flat"]
    main = written(layout, POSTS[:3]) + written(
        layout.replace("{text}", quote + "{text}"), POSTS[3:]
    )
    posts = fields_of(framed(f"<h1>Ice</h1>{main}"), "discussion")["posts"]
    assert posts[:3] == POSTS[:3]
    assert posts[3:] == [POSTS[3] | {"text": f"ann, 13.03.2024 09:30\nIt froze.\n{TEXTS[3]}"}]


def test_a_self_closed_frame_does_not_swallow_the_thread():
    main = f'<noscript><iframe src="/count"/></noscript><h1>Ice</h1>{written(LAYOUTS["flat"])}'
    assert fields_of(framed(main), "discussion")["posts"] == POSTS


@pytest.mark.parametrize("frame", [framed, busy])
def test_a_short_post_with_many_comments_is_an_article(frame):
    own = "The harbour is open again, and the first ferry leaves at nine tomorrow."
    comments = "".join(
        f'<li class="comment"><div class="comment-author"><b class="fn">user{n}</b></div>'
        f'<time datetime="2024-03-{n + 10}">March {n + 10}</time><div class="comment-content">'
        f'<p>{PARAGRAPHS[n % 3]} That was year {n}.</p></div><a href="#r">Reply</a></li>'
        for n in range(20)
    )
    main = (
        '<article><h1>Open again</h1><p class="byline">By Ann Lee, March 9, 2024</p>'
        f'<div class="entry-content"><p>{own}</p></div></article>'
        f'<div id="comments"><h2>20 comments</h2><ol>{comments}</ol></div>'
    )
    fields = fields_of(frame(main))
    assert (fields["type"], fields["text"], fields["authors"]) == ("article", own, ["Ann Lee"])


@pytest.mark.parametrize(
    ("path", "expected"),
    [("t/ice/12", "discussion"), ("viewtopic.php?t=12", "discussion"), ("t/ice", "page")],
)
def test_a_thread_that_scripts_would_fill_in(path, expected):
    fields = fields_of("<title>Ice</title><div id=app></div>", url=f"https://site.example/{path}")
    assert (fields["type"], fields.get("posts", [])) == (expected, [])


def test_a_blog_s_index_is_no_thread():
    layout = (
        '<div><h2><a href="/{date}">News of {date}</a></h2>'
        '<p>{date} by <a href="/author/1">{author}</a></p><div>{text}</div></div>'
    )
    assert fields_of(busy(written(layout)), url="https://site.example/tag/ice")["type"] == "list"


POST = (
    '<div class="post" id="p{number}"><div class="who"><a href="/member/{author}">{author}</a>'
    '<p>Posts: 12</p></div><div class="when">{date} <a href="#p{number}">#{place}</a></div>'
    '<div class="words">{text}</div><div class="signature">Fair winds!</div>'
    '<div><a href="/search?user={author}">Find</a> <a href="/reply?p={number}">Reply</a>'
    "</div></div>"
)
LOGIN = (
    '<div class="box"><p><a href="/member/login">Login</a></p><div>Lost your password?</div></div>'
)


def thread(posts, first=1):
    numbered = (post | {"number": 700 + n, "place": n} for n, post in enumerate(posts, first))
    return busy(f"{LOGIN}<h1>Ice</h1><div>{written(POST, numbered)}</div>")


@pytest.mark.parametrize("count", [1, 2, 4])
def test_posts_as_records(count):
    assert fields(thread(POSTS[:count]), "posts") == [
        {"url": f"{SITE}/list#p{701 + n}", **post, "thread": "Ice"}
        for n, post in enumerate(POSTS[:count])
    ]


def test_a_post_keeps_its_key_on_another_page_and_after_an_edit():
    edited = [POSTS[2] | {"text": "I take that back."}, POSTS[3]]
    moved = keys(thread(edited, 3), "posts", path="/list?page=2")
    assert moved == keys(thread(POSTS), "posts")[2:]
    assert set(moved).isdisjoint(keys(thread(POSTS), "posts", path="/other"))


def test_quotations_are_set_off():
    text = f"<blockquote><cite>ann wrote:</cite><p>{TEXTS[0]}</p></blockquote><p>{TEXTS[1]}</p>"
    found = column("text", thread([POSTS[0], POSTS[1] | {"text": text}, POSTS[2]]), "posts")
    assert found[1] == f"> ann wrote:\n> {TEXTS[0]}\n{TEXTS[1]}"


@pytest.mark.parametrize("count", [1, 5])
def test_a_list_of_threads_has_no_posts(count):
    teaser = (
        '<li><h3><a href="/t/{n}">Why did the harbour freeze in year {n}?</a></h3>'
        '<p><a href="/member/{n}">ann{n}</a> 1{n}.03.2024 09:30</p></li>'
    )
    assert fields(busy(f"<h1>Weather</h1><ul>{several(teaser, range(count))}</ul>"), "posts") == []


def test_a_header_that_is_a_linked_heading_and_a_date_that_only_a_tooltip_has():
    layout = (
        '<div class="change"><h3><a href="#comment:{place}">comment:{place}</a> by <span '
        'class="author">{author}</span>, <span class="date"><a href="/timeline?from={place}" '
        'title="{date}">3 months ago</a></span></h3><div class="comment"><p>{text}</p></div>'
        '<a href="/user/login?next={place}">Reply</a></div>'
    )
    posts = [post | {"place": n} for n, post in enumerate(POSTS, 1)]
    found = fields(framed(f"<h1>Ice</h1><div>{written(layout, posts)}</div>"), "posts")
    assert [{name: each[name] for name in POSTS[0]} for each in found] == POSTS
