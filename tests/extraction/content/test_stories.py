"""An article apart from what stands beside it, on new pages and on old ones in other languages."""

import pytest

from tests.extraction.pages import PARAGRAPHS, PROSE, busy, fields_of, framed

OTHER = [text.replace("e ", "e other ") for text in PARAGRAPHS]
CHINESE = [
    "本报讯，一月第二个星期，港口全面结冰，所有渡轮都停在码头，直到市议会从北边的海岸调来一艘破冰船，航道才重新开通。",
    "渔民们原以为冬天很短，如今只能在旧海关大楼里修补渔网，并且争论鳕鱼会不会在春天之前回来，谁也说服不了谁。",
    "到了三月，冰消失得和来时一样快，留下一座损坏的栈桥、一大笔账单，以及镇上每个孩子都会讲的一个故事。",
]
RUSSIAN = [
    "Гавань замёрзла на второй неделе января, и паромы стояли у причала, пока городской совет не "
    "вызвал ледокол из соседнего порта на севере.",
    "Рыбаки, которые ждали короткой зимы, чинили сети в старой таможне и спорили о том, вернётся "
    "ли треска до начала весны или уйдёт совсем.",
    "К марту лёд сошёл так же быстро, как и появился, оставив сломанный пирс, большой счёт и "
    "историю, которую теперь знает каждый ребёнок.",
]


def crowded(main, head=""):
    """With too many lines to be taken for a hand-written page, all of which is content."""
    links = "".join(f'<div class="more"><a href="/{n}">Page {n}</a></div>' for n in range(90))
    return busy(main, head) + f'<div class="bottom">{links}</div>'


def story(tag, title, day, paragraphs):
    body = "".join(f"<p>{text}</p>" for text in paragraphs)
    return (
        f'<{tag} class="story"><h1>{title}</h1><p class="date">March {day}, 2024</p>'
        f'<div class="story-body">{body}</div></{tag}>'
    )


@pytest.mark.parametrize("frame", [framed, busy])
@pytest.mark.parametrize("tag", ["article", "div"])
@pytest.mark.parametrize("kind", ["auto", "article"])
def test_the_next_story_is_left_out(frame, tag, kind):
    main = story(tag, "The frozen harbour", 9, PARAGRAPHS) + story(tag, "Spring fair", 2, OTHER * 2)
    head = '<title>The frozen harbour</title><meta property="og:type" content="article">'
    fields = fields_of(frame(main, head), kind, include=["markdown"])
    for name in ("text", "markdown"):
        assert all(text in fields[name] for text in PARAGRAPHS)
        assert "other" not in fields[name]
    assert fields["date_published"] == "2024-03-09"


@pytest.mark.parametrize("frame", [framed, busy])
@pytest.mark.parametrize("label", ["Comments", "12 Kommentare", "12 thoughts on “Ice”", "评论"])
def test_comments_under_a_short_post_are_left_out(frame, label):
    comments = "".join(
        f"<div><b>Reader {n}</b> <span>{n + 10} May 2020</span><p>{n}: {OTHER[n % 3]}</p></div>"
        for n in range(12)
    )
    main = f"<h1>Ice</h1><p>By Ann Lee, 4 May 2020</p>{PROSE}<div><h2>{label}</h2>{comments}</div>"
    fields = fields_of(frame(main, "<title>Ice</title>"))
    assert fields["type"] == "article"
    assert fields["text"].endswith("\n".join(PARAGRAPHS))


@pytest.mark.parametrize(
    "extra",
    [
        '<p>Sign up for our <a href="/letter">newsletter</a> to get the week in your inbox.</p>',
        "<p>Foto: Jan Roth</p>",
        "<div>Last updated at 9:11 on 11 January 2012</div>",
        '<h3>More on this</h3><ul><li><a href="/ice">Why the harbour freezes each winter</a></ul>',
    ],
)
def test_what_follows_a_story_is_left_out(extra):
    main = f'<article><h1>Ice</h1><div class="story-body">{PROSE}{extra}</div></article>'
    page = crowded(main, '<meta property="og:type" content="article">')
    assert fields_of(page, "article")["text"] == "\n".join(PARAGRAPHS)


def test_links_amid_an_undated_text_stay():
    links = '<h2>Kinds</h2><ul><li><a href="/wiki/Pancake_ice">Pancake ice and its making</a></ul>'
    rest = "".join(f"<p>{text}</p>" for text in OTHER)
    page = crowded(f"<div><h1>Ice</h1><div>{PROSE}{links}<h2>Thaw</h2>{rest}</div></div>")
    assert "Kinds\nPancake ice and its making\nThaw" in fields_of(page, "article")["text"]


def test_a_summary_is_part_of_the_story():
    main = f'<header><h1>Ice</h1><div class="lead">{OTHER[0]}</div></header><div>{PROSE * 2}</div>'
    assert fields_of(crowded(f"<article>{main}</article>"), "article")["text"].startswith(OTHER[0])


def test_a_brief_story_above_long_teasers():
    teasers = "".join(
        f'<div><a href="/{n}.html"><b>The council meets again, for day {n}</b></a><br>'
        f"{n}: {OTHER[n % 3]} {OTHER[n % 2]}</div>"
        for n in range(10)
    )
    story = f"<h1>The harbour is frozen over</h1><div>11.01.2012</div><div>{PROSE}</div>"
    page = crowded(
        f"<div>{story}</div><div>{teasers}</div>", "<title>The harbour is frozen over</title>"
    )
    fields = fields_of(page)
    assert (fields["type"], fields["text"]) == ("article", "\n".join(PARAGRAPHS))


def test_one_signed_paragraph_is_an_article():
    main = f"<h1>Ice</h1><p>By Ann Lee, 4 May 2020</p><p>{PARAGRAPHS[0][:120]}.</p>"
    assert fields_of(framed(main))["type"] == "article"


def test_a_section_on_comments_stays():
    main = f"<h1>Syntax</h1>{PROSE}<h2>Comments</h2><p>{OTHER[0]}</p><pre># Note</pre>"
    assert OTHER[0] in fields_of(framed(main), "article")["text"]


def test_dated_chapters_are_one_text():
    chapters = "".join(
        f"<section><h1>Version {n}</h1><p>March {n}, 2024</p><p>{text}</p></section>"
        for n, text in enumerate(PARAGRAPHS, 1)
    )
    found = fields_of(framed(chapters), "article")["text"]
    assert all(text in found for text in PARAGRAPHS)


@pytest.mark.parametrize("frame", [framed, busy])
def test_a_gallery_s_words_are_left_out(frame):
    slides = "".join(
        f'<div><img src="/{n}.jpg"><p>{text}</p></div>' for n, text in enumerate(OTHER)
    )
    main = f'<article><h1>Ice</h1>{PROSE}<div class="photo-gallery">{slides}</div></article>'
    assert fields_of(frame(main), "article")["text"] == "\n".join(PARAGRAPHS)


@pytest.mark.parametrize(
    ("title", "stamp", "paragraphs", "link", "language"),
    [
        (
            "港口结冰两个月 渡轮全部停航",
            "2012年01月11日 10:16",
            CHINESE,
            "市议会讨论新的渡轮航线",
            "zh",
        ),
        ("Гавань замёрзла на два месяца", "11.01.2012 10:16", RUSSIAN, "Совет обсудил паром", "ru"),
    ],
)
def test_an_old_news_page_amid_links(title, stamp, paragraphs, link, language):
    def links(start):
        items = (f'<li><a href="/{n}.html">{link} {n}</a></li>' for n in range(start, start + 60))
        return f"<ul>{''.join(items)}</ul>"

    body = "".join(f"<p>{text}</p>" for text in paragraphs)
    page = (
        f"<title>{title}</title><table><tr><td>{links(0)}<td><div><b>{title}</b></div>"
        f"<div>{stamp}</div><div>{body}</div>{links(60)}<td>{links(120)}</table>"
    )
    fields = fields_of(page, url="http://news.example/2012/7.html")
    assert (fields["type"], fields["language"]) == ("article", language)
    assert fields["date_published"] == "2012-01-11T10:16:00"
    assert fields["text"].removeprefix(f"{stamp}\n") == "\n".join(paragraphs)
