import pytest

from crawlpolicy.document.parsed import ParsedPage
from crawlpolicy.document.scan import scan

SITE = "https://x.test"


def scanned(markup, encoding="utf-8"):
    return scan(ParsedPage(markup.encode(encoding), f"{SITE}/dir/page", encoding))


def paths(urls):
    return [url.removeprefix(SITE) for url in urls]


@pytest.mark.parametrize(
    ("markup", "expected"),
    [
        ("", []),
        ("<a href=b></a><A HREF='/a#x'></A><a href=b#y></a><a name=c></a>", ["/dir/b", "/a"]),
        ("<map><area href=/a></map><iframe src=/b></iframe><iframe src=''></iframe>", ["/a", "/b"]),
        ("<frameset><frame src=/a><frame src=/b></frameset><a href=/c>", ["/a", "/b", "/c"]),
        ("<p>text</p><FRAME src=/a><script>'<a href=/no>'</script>", ["/a"]),
        ("<link rel='NEXT' href=/a><link rel=prev href=/b><link rel=icon href=/c>", ["/a"]),
        ("<img src=/a><script src=/b></script><form action=/c></form>", []),
        ("<!-- <a href=/a> --><textarea><a href=/b></textarea>", []),
        ("<noscript><a href=/a></a></noscript>", ["/a"]),
        ("<a href='/a?b=1&amp;c=2&copy=3'>", ["/a?b=1&c=2&copy=3"]),
        ("<a href=mailto:a@x.test></a><a href=tel:1></a><a href=' JavaScript:x'></a>", []),
        ("<a href=a></a><base target=x><base href=/one/><base href=/two/>", ["/one/a"]),
        ("<base href='http://['><a href=a>", ["/dir/a"]),
        ("<base href='javascript:x'><a href=a>", ["/dir/a"]),
        ("<base href='ftp://x.test/'><a href=a></a><a href=https://x.test/b>", ["/b"]),
        ("<base href='https://ann:secret@x.test/'><a href=a>", ["/a"]),
        ("<meta http-equiv=Refresh content='0; URL=/a'>", ["/a"]),
        ("""<meta http-equiv=refresh content="5,url = '/a b' x">""", ["/a%20b"]),
        ("<meta http-equiv=refresh content='1.5 /a'>", ["/a"]),
        ("<meta http-equiv=refresh content=30><meta name=refresh content='0;url=/a'>", []),
    ],
)
def test_links(markup, expected):
    assert paths(scanned(markup).links) == expected


@pytest.mark.parametrize(
    ("encoding", "href", "expected"),
    [
        ("utf-8", "/é?q=é", "/%C3%A9?q=%C3%A9"),
        ("utf-16-le", "/é?q=é", "/%C3%A9?q=%C3%A9"),
        ("cp1252", "/é?q=é#é", "/%C3%A9?q=%E9"),
        ("cp1252", "/?q=&#12484;", "/?q=%26%2312484%3B"),
        ("cp932", "/?q=ツ", "/?q=%83c"),
    ],
)
def test_queries_are_in_the_encoding_of_the_page(encoding, href, expected):
    assert paths(scanned(f"<a href='{href}'>", encoding).links) == [expected]


def test_nofollow_holds_only_without_a_plain_link():
    page = scanned(
        "<a rel='ugc NoFollow' href=/a></a><a rel=nofollow href=/b></a><a href=/b></a>"
        "<a rel='sponsored ugc' href=/c></a><a rel='noopener,nofollow' href=/d></a>"
    )
    assert (paths(page.links), paths(page.nofollow)) == (["/b", "/c"], ["/a", "/d"])


def test_a_bad_link_costs_only_itself():
    page = scanned("<a href='http://ann:secret@[x/'></a><a href=/a></a><a href='http://'></a>")
    assert (paths(page.links), page.broken) == (["/a"], ["http://[x/", "http://"])


def test_canonical_is_the_first_usable_one_and_no_link():
    hrefs = ("http://", "c#x", "d")
    page = scanned("".join(f"<link rel=canonical href='{href}'>" for href in hrefs))
    assert (page.canonical, page.links) == (f"{SITE}/dir/c", [])


def test_meta_tags_come_from_head_and_body_only():
    page = scanned(
        "<meta charset=utf-8><META NAME=' Robots' CONTENT=NoIndex><!-- <meta name=a content=b> -->"
        "<script>'<meta name=c content=d>'</script><p>text<meta name=bot>"
    )
    assert page.meta == [("robots", "NoIndex"), ("bot", "")]


@pytest.mark.parametrize(
    "nesting",
    ["<div>" * 600, "<div>" * 50_000, "<span>" * 50_000 + "</x>" * 50_000, "<table><td>" * 20_000],
    ids=["deep", "very deep", "stray end tags", "tables"],
)
def test_nesting_loses_nothing(nesting):
    page = scanned(
        f"<a href=/a>one</a>{nesting}<meta name=robots content=none>1 &lt; 2"
        "<script>'<a href=/no>'</script><a href='/b?c&amp;amp;\"'>two</a>"
    )
    assert paths(page.links) == ["/a", "/b?c&amp;%22"]
    assert page.meta == [("robots", "none")]


def listing(number, state):
    return scanned(
        f"<nav><div><div><ul><li class='item {state}'><a href=/c/{number}>Shoes</a></ul>"
        f"</nav><div id=post-{number}><a href=/p/{number}><img alt='Red  shoe'></a></div>"
        f"<p class=pager><a href=?p={number}>2</a><a rel=next href=?p={number}>More\n»</a>"
    )


def test_contexts_are_stable_across_a_template():
    first, second = listing(1, "is-active"), listing(22, "")
    assert first.contexts(first.links) == [
        ("nav div div ul li.item a", "Shoes"),
        ("div.post a", "Red shoe"),
        ("p.pager a[next]", "More »"),
    ]
    assert second.contexts(second.links) == first.contexts(first.links)
    assert first.contexts(["https://other.test/"]) == [("", "")]


def test_the_title_is_the_pages_own():
    assert scanned("<svg><title>Icon</title></svg><title> A\n b </title>").title == "A b"
    assert scanned("<p>None").title == ""


@pytest.mark.parametrize(
    ("markup", "is_redirect"),
    [
        ("<meta http-equiv=Refresh content='0;URL=/x'>", True),
        ("<meta http-equiv=refresh content='0.5, \"/x#y\"'>", True),
        ("<meta http-equiv=refresh content='5; url=/x'>", False),
        ("<noscript><meta http-equiv=refresh content='0; url=/x'></noscript>", False),
    ],
)
def test_an_immediate_refresh(markup, is_redirect):
    page = scanned(markup)
    assert (page.refresh, paths(page.links)) == (f"{SITE}/x" if is_redirect else None, ["/x"])


def test_a_refresh_of_the_page_itself_leads_nowhere():
    assert scanned("<meta http-equiv=refresh content='0; url=#top'>").refresh is None


def test_a_long_base_is_not_held_for_each_link():
    links = "".join(f"<a href={number}></a>" for number in range(1000))
    page = scanned(f"<base href='/{'x' * 50_000}/'>{links}<a href=/a></a>")
    assert paths(page.links) == ["/a"]
    assert [len(each) < 2083 for each in page.broken] == [True]


def test_a_huge_base_is_not_repeated_in_every_link():
    links = "".join(f"<a href={n}>x</a>" for n in range(10_000))
    markup = f"<base href=/{'a' * 50_000}/>{links}<a href=/short>x</a>"
    found = scan(ParsedPage(markup.encode(), "https://a.test/", "utf-8"))

    assert found.links == ["https://a.test/short"]
    assert 0 < sum(map(len, found.broken)) < 10_000


def test_routes_are_links_but_their_headings_are_not():
    def links(markup, **options):
        markup += "<a href='#/b?id=usage'></a><a href='#!/c#top'></a><a href='#top'></a>"
        return scan(ParsedPage(markup.encode(), "https://a.test/#/a", "utf-8"), **options).links

    heading = "<h2 id=setup><a href='#/a?id=setup'>Setup</a></h2>"
    paths = [url.removeprefix("https://a.test/") for url in links(heading, routes=True)]
    assert paths == ["#/a", "#/b", "#!/c", ""]
    assert "https://a.test/#/b?id=usage" in links("", routes=True)
    assert links(heading) == ["https://a.test/"]


def test_a_page_with_too_many_links_is_cut_but_for_its_meta_tags():
    links = "".join(f"<a href={n}></a>" for n in range(20_000))
    markup = f"<base href=/{'x' * 2000}/>{links}<meta name=robots content=noindex>"
    page = scan(ParsedPage(markup.encode(), "https://x.test/", "utf-8"))

    assert page.is_cut
    assert 15_000 < len(page.links) < 20_000
    assert page.meta == [("robots", "noindex")]


@pytest.mark.parametrize(
    ("base", "links"),
    [
        (f"/d/{'x' * 50_000}/", ["/d/up", "/root"]),
        (f"/d/{'x' * 50_000}", ["/d/near", "/up", "/root"]),
        (f"/d/?{'x/' * 25_000}", ["/d/near", "/up", "/root"]),
        ("/x" * 25_000, ["/root"]),
    ],
    ids=["folder", "file", "query", "many folders"],
)
def test_an_overlong_base_costs_only_the_links_that_repeat_it(base, links):
    markup = f"<base href={base}><a href=near></a><a href=../up></a><a href=/root></a><a href=''>"
    page = scan(ParsedPage(markup.encode(), "https://x.test/", "utf-8"))

    assert page.links == [f"https://x.test{path}" for path in links]
    assert page.broken == [f"https://x.test{base}"[:2000] + "…"]
