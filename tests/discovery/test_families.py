import pytest

from crawlpolicy.discovery.urls.links import is_pagination, view_of
from crawlpolicy.discovery.urls.template import UrlTemplate, family_of
from crawlpolicy.discovery.waste.sprawl import find_sprawl

SITE = "https://x.test"


@pytest.mark.parametrize(
    ("path", "family"),
    [
        ("/", "/"),
        ("/tag/tea/", "/tag/*"),
        ("/2021/05/a-post/", "/#/#/*"),
        ("/wiki/Tea/edit", "/wiki/*/edit"),
        ("/wiki/Talk:Tea", "/wiki/Talk:*"),
        ("/wiki/Special:WhatLinksHere/Talk:Tea", "/wiki/Special:WhatLinksHere/*"),
        ("/w/index.php?title=Talk:Tea&action=edit", "/w/index.php?action=edit&title"),
        ("/w/index.php?title=Special:Log", "/w/index.php?title=Special:*"),
        ("/doku.php?id=garden:roses", "/doku.php?id"),
        ("/api/index.html?org/x/Y.html", "/api/*?*"),
        ("/edit.php?id=7", "/edit.php?id"),
        ("/a-post/?replytocom=5", "/*?replytocom"),
        ("/git/tool/tree/src/a/b.c?id=9f2", "/git/tool/tree/**/*?id"),
    ],
)
def test_families(path, family):
    assert UrlTemplate.of(SITE + path).family(["edit"]) == family


@pytest.mark.parametrize(
    ("one", "other", "same"),
    [
        ("/product/red-kettle", "/product/7/", True),
        ("/2024/05/a", "/2025/11/b", True),
        ("/list?page=2&by=name", "/list?by=price&page=9", True),
        ("/product/7", "/category/7", False),
        ("/en/tag/tea", "/en/post/tea", False),
        ("/", "/about", False),
        ("/view?item=1", "/view?list=1", False),
    ],
)
def test_urls_of_one_template_are_one_family(one, other, same):
    assert (family_of(SITE + one) == family_of(SITE + other)) is same


@pytest.mark.parametrize(
    ("link", "page", "view"),
    [
        ("/w?title=Green_tea&action=edit", "/wiki/Green_tea", "w title * action edit"),
        ("/in?returnto=Green+tea", "/w?title=Green%20tea", "in returnto *"),
        ("/wiki/Tea?oldid=71", "/wiki/Tea", "wiki * oldid #"),
        ("/print/tea.html", "/posts/tea.html", "print * html"),
        ("/wiki/Teapot", "/wiki/Tea", None),
        ("/about", "/", None),
    ],
)
def test_views(link, page, view):
    assert view_of(SITE + link, SITE + page) == view


@pytest.mark.parametrize(
    ("link", "page", "expected"),
    [
        ("/list?cat=3&page=2", "/", True),
        ("/tag/tea/page/2/", "/tag/tea/", True),
        ("/tag/tea/2/", "/tag/tea/", True),
        ("/tag/tea2.html", "/tag/tea.html", True),
        ("/list.php?o=20", "/list.php", True),
        ("/list.php?cat=3&blatt=2", "/list.php?cat=3", True),
        ("/a-post/?replytocom=5", "/a-post/", False),
        ("/list?max=abc", "/list?max=xyz", True),
        ("/list-3.html", "/list-2.html", True),
        ("/w?title=Tea&action=edit", "/w?title=Tea&action=history", False),
        ("/w?title=Tea&oldid=3", "/w?title=Tea", False),
        ("/wiki/Tea/edit", "/wiki/Tea", False),
    ],
)
def test_pagination(link, page, expected):
    assert is_pagination(SITE + link, SITE + page) is expected


def test_a_pattern_for_sprawl_spares_the_useful_pages():
    def urls(view, numbers):
        return [f"{SITE}/git/{view}/?id={number}" for number in numbers]

    fetched = dict.fromkeys(urls("commit", range(10)), True)
    fetched |= dict.fromkeys(urls("diff", range(200)) + urls("tree", range(9)), False)
    fetched |= dict.fromkeys(urls("blame", range(3)), False)
    queued = urls("diff", range(200, 400)) + urls("tree", range(9, 500)) + urls("blame", range(900))
    found = find_sprawl(queued, fetched, 0.2)
    assert [(each.text, each.queued) for each in found] == [("/tree/", 491), ("/diff/", 200)]
