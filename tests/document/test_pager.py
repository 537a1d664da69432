"""The next page from numbers, arrows, rel, cursors and offsets, and what only looks like one."""

import pytest

from crawlpolicy.document.pager import pager_of
from crawlpolicy.document.tree import parse_html

SITE = "https://site.example"


def pager(path, markup, **options):
    return pager_of(parse_html(markup), SITE + path, **options)


def link(href, label, attributes=""):
    return f'<a href="{href}" {attributes}>{label}</a> '


# The page's path, its markup, and the path of its next page.
ANY_PAGE = {
    "numbers": ("/t/12", "<p><b>1</b>" + link("/t/12/2", 2) + link("/t/12/3", 3), "/t/12/2"),
    "numbers in other digits": ("/t", "<p><b>١</b>" + link("/t-2", "٢"), "/t-2"),
    "the current one is a link": (
        "/t?o=20",
        f"<ul><li>{link('/t', 1)}<li class=active>{link('#', 2)}<li>{link('/t?o=40', 3)}</ul>",
        "/t?o=40",
    ),
    "counted from zero": ("/t", "<p>1 " + link("?page=1", 2) + link("?page=2", 3), "/t?page=1"),
    "counted from zero, by words": (
        "/t",
        link("?page=1", "Next") + link("?page=2", "Last"),
        "/t?page=1",
    ),
    "an unknown word": (
        "/t?page=4",
        link("?page=3", "Eelmine") + link("?page=5", "Xx"),
        "/t?page=5",
    ),
    "rel": ("/t/page/2/", '<link rel="next" href="/t/page/3/">', "/t/page/3/"),
    "the nearer of two arrows": (
        "/t?start=20",
        link("?start=900", "»") + link("?start=40", "›"),
        "/t?start=40",
    ),
    "arrows from right to left": (
        "/t?page=2",
        link("?page=1", "»") + link("?page=3", "«"),
        "/t?page=3",
    ),
    "an offset, from right to left": (
        "/t?offset=20",
        link("?offset=0", "›") + link("?offset=40", "‹ التالي"),
        "/t?offset=40",
    ),
    "a cursor": (
        "/t?after=a1",
        link("?before=b2", "Previous") + link("?after=c3", "次へ"),
        "/t?after=c3",
    ),
    "an icon": ("/t", link("?offset=25", "<svg></svg>", 'aria-label="Next page"'), "/t?offset=25"),
    "load more": ("/t", link("?cursor=x9", "Load more"), "/t?cursor=x9"),
    "older posts": (
        "/page/3/",
        link("/page/4/", "Older posts") + link("/page/2/", "Newer posts", "class=next"),
        "/page/4/",
    ),
    "a story's third page": (
        "/the-harbour-froze/2/",
        link("/the-harbour-froze/3/", "Weiter"),
        "/the-harbour-froze/3/",
    ),
    "an arrow and a count": ("/t2.html", "<p>Page 2 / 3 " + link("t3.html", "⟩"), "/t3.html"),
    "the last page": (
        "/t?page=3",
        "<p>" + link("?page=1", 1) + link("?page=2", 2) + "<b>3</b>",
        None,
    ),
    "a dead arrow": ("/t?page=3", link("?page=3", "Next") + link("#", "›"), None),
    "a disabled arrow": (
        "/t?page=3",
        f"<li class='page-item disabled'>{link('?page=4', 'Next')}",
        None,
    ),
    "an arrow back to the start": ("/t?page=3", link("?page=1", "Next"), None),
    "the next post": ("/ice/", link("/thaw/", "Next: The thaw", "rel=next"), None),
    "the next post by number": ("/?p=12", link("?p=13", "Next post", "rel=next"), None),
    "the next post in a folder": ("/posts/12", link("/posts/13", "Next"), None),
    "the next chapter": ("/doc/intro.html", link("usage.html", "Next page", "rel=next"), None),
    "the next numbered chapter": ("/the-long-book/chapter-2", link("chapter-3", "Next page"), None),
    "the next page of comments": ("/ice/", link("/ice/comment-page-2/", "Next"), None),
    "the forum's pager": (
        "/thread.php?tid=15",
        "<div class=pagination><b>1</b>" + link("/forum.php?fid=2&page=2", 2),
        None,
    ),
    "another site": ("/t", link("https://other.example/t?page=2", "Next"), None),
}
LISTINGS = {
    "letters": ("/names/a", link("/names/b", "Next"), "/names/b"),
    "numbered files": ("/list-1.html", link("list-2.html", "Suivant"), "/list-2.html"),
    "counted down": ("/index-8.html", link("index-7.html", "Older", "rel=next"), "/index-7.html"),
    "the forum's pager above posts": (
        "/thread.php?tid=15",
        "<div class=pagination><b>1</b>" + link("/forum.php?fid=2&page=2", "Next"),
        None,
    ),
    "an unknown parameter": ("/t", link("?k=Zm9v", "Next page"), "/t?k=Zm9v"),
    "a manual's contents": ("/doc/", link("a.html", "next", 'title="Install" accesskey=N'), None),
    "another list's pages": (
        "/forum/2",
        "<li>A thread " + link("/thread/9?page=1", 1) + link("/thread/9?page=2", 2),
        None,
    ),
    "a choice of sizes": ("/t", "<p>Show 12 " + link("?n=24", 24) + link("?n=48", 48), None),
    "a calendar": (
        "/blog/",
        "<table><tr><td>1<td>" + link("/2024/05/02/", 2) + "<tr><td>8<tr><td>15</table>",
        None,
    ),
    "a table's last row": (
        "/t?_next=8",
        "<table><tr><th>id<th>size<tr><td>" + link("/t/9", 9) + "<td>8</table>",
        None,
    ),
    "more of another kind": ("/news", link("/sport", "More sport"), None),
}


@pytest.mark.parametrize("case", ANY_PAGE | LISTINGS)
def test_next_page(case):
    path, markup, expected = (ANY_PAGE | LISTINGS)[case]
    found = pager(path, markup, is_listing=case in LISTINGS).next
    assert found == (expected and SITE + expected)


@pytest.mark.parametrize(
    "paths",
    [
        ["/t", "/t?page=2", "/t?page=3"],
        ["/t?cat=7", "/t?cat=7&start=20&sort=name", "/t?cat=7&start=40&sort=name"],
        ["/t/", "/t/page/2/", "/t/page/3/"],
        ["/t/12", "/t/12/2", "/t/12/3"],
        ["/t/index.html", "/t/index2.html", "/t/index3.html"],
        ["/t/list_1.html", "/t/list_2.html", "/t/list_3.html"],
        ["/t?id=4", "/t?id=4&p=2", "/t?id=4&p=3"],
    ],
)
def test_all_pages_of_a_series_have_one_name(paths):
    pagers = []
    for own in paths:
        numbers = (
            f"<b>{n}</b>" if path == own else link(path, n) for n, path in enumerate(paths, 1)
        )
        pagers.append(pager(own, f"<p>{' '.join(numbers)}</p>"))
    assert [each.next for each in pagers] == [SITE + paths[1], SITE + paths[2], None]
    assert [each.is_continuation for each in pagers] == [False, True, True]
    assert {each.series for each in pagers} == {pager(paths[0], "").series}


def test_other_series_have_other_names():
    paths = ["/t/12", "/t/13", "/t?id=4", "/t?id=5", "/u", "/t?border=1", "/t?from=Oslo"]
    assert len({pager(path, "").series for path in paths}) == len(paths)


def test_a_post_after_another_is_no_continuation():
    assert not pager("/posts/13", link("/posts/12", "Previous", "rel=prev")).is_continuation
    assert not pager("/2024/05/ice", link("/2024/05/", "« May")).is_continuation
    assert not pager("/ice?from=newsletter", "").is_continuation


def test_the_first_thread_keeps_its_id_on_a_page_with_no_pager():
    pagers = [pager("/thread/1", link("?page=2", "Next")), pager("/thread/1?page=2", "")]
    assert {each.series for each in [*pagers, pager("/thread/1", "")]} == {"site.example/thread/1"}
