"""Links are found and resolved as a browser would, and fetched as they were written."""

from tests.harness import Response, page, robots


def test_links_of_every_kind(serve, crawl):
    legacy = '<meta charset="windows-1252"><a href="/é?q=é">x</a>'.encode("cp1252")
    home = page(
        *["/Case", "/case", "/dir", "/dir/", "/q?b=2&a=1", "/q?a=1&b=2", "/q?a", "/x%2Fy|z"],
        *["/part#one", "/part#two", "#top", " /spa\nced ", "\\back\\slash", "/a/../dots"],
        *["mailto:a@b.test", "javascript:void(0)", "tel:123", "http://[bad", "/after-the-bad"],
        *["/based", "/legacy", "/frames", "/refresh"],
        '<map><area href="/area"></map><iframe src="/iframe"></iframe>',
        '<img src="/no.png"><script src="/no.js"></script><!-- <a href="/no-comment"> -->',
        '<form action="/no-form" method="post"><button>Send</button></form>',
        "<div>" * 600 + '<a href="/nested">x</a>',
        head='<link rel="next" href="/next"><link rel="stylesheet" href="/no.css">',
    )
    site = serve(
        {
            "/": home,
            "/based": page("leaf", head='<base href="/elsewhere/">'),
            "/legacy": Response(legacy, content_type="text/html"),
            "/frames": '<html><frameset><frame src="/frame"></frameset></html>',
            "/refresh": page(head='<meta http-equiv="Refresh" content="0; URL=\'/fresh\'">'),
            "/robots.txt": 404,
            "*": page(),
        }
    )
    run = crawl(seeds=site.url(), concurrency=4)

    expected = """
        / /Case /case /dir /dir/ /q?b=2&a=1 /q?a=1&b=2 /q?a /x%2Fy|z /part /spaced /back/slash
        /dots /after-the-bad /based /elsewhere/leaf /legacy /%C3%A9?q=%E9 /frames /frame
        /refresh /fresh /area /iframe /nested /next
    """
    assert site.pages() == sorted(expected.split())
    assert {r.method for r in site.log} == {"GET"}
    others = {url: outcome for url, outcome in run.outcomes.items() if url not in site.urls()}
    assert others in ({}, {"http://[bad": "INVALID_URL"})


def test_a_body_that_no_role_can_use_is_not_downloaded(serve, crawl):
    def large(content_type):
        return Response(b"\0" * 400_000, content_type=content_type, drip=0.1, piece=1000)

    site = serve(
        {
            "/": page("/download", "/watch", "/after"),
            "/seed": large("application/x-zip-compressed"),
            "/download": large("application/zip"),
            "/watch": large("video/mp4"),
            "/after": page(),
        }
    )
    run = crawl(seeds=[site.url(), site.url("/seed")], extract="page")

    assert run.paths == ["/", "/after", "/download", "/seed", "/watch"]
    for path in "/download", "/seed", "/watch":
        [request] = site.requests(path)
        assert request.sent < 400_000
        assert (run.item(path)["status"], run.item(path)["text"]) == (200, None)


def test_odd_links_cost_only_themselves(serve, crawl):
    nameless = ["https://www..a.test/", f"https://{'x' * 70}.a.test/"]
    template = '<template><base href="/no/"></template>'
    routes = {"/": page(*nameless, "/q?", "near", head=template), "*": page()}
    web = serve(routes | {"/robots.txt": robots("User-agent: *", "Disallow: /q$")})
    run = crawl(seeds="http://a.test/", proxy=web, extract="url")

    assert web.pages() == ["/", "/near", "/q?"]
    assert {run.outcomes[url] for url in nameless} == {"INVALID_URL"}


def test_every_link_of_a_very_long_page_has_a_row(serve, crawl):
    site = serve({"/": page(*(f"/n/{n}" for n in range(12_000)), "/last"), "/last": page()})
    run = crawl(seeds=site.url(), extract="page", crawl_patterns="/last", process_patterns="/last")

    assert run.paths == ["/last"]
    assert sum("/n/" in url for url in run.ledger) == 12_000


def test_links_in_markdown(serve, crawl):
    index = """# Docs
- [Guide](guide.md): how to, and [more][ref] at {0}/bare. ![A plan](/no.png)

```
[code](/no-code)
```
<meta name="robots" content="nofollow">

`[code](/no-code)` <a href="/raw">raw</a> <a href="/no-follow" rel="nofollow">no</a>

[ref]: /reference "Title"
"""
    site = serve(
        {
            "/llms.txt": Response(lambda r: index.format(r.origin), content_type="text/plain"),
            "/guide.md": Response("[On](/läst) [off](/closed)", content_type="text/markdown"),
            "/closed": Response("[No](/no)", 200, {"X-Robots-Tag": "nofollow"}, "text/markdown"),
            "/reference": Response("[Plain text](/no-text)", content_type="text/plain"),
            "/robots.txt": 404,
            "*": page(),
        }
    )
    run = crawl(seeds=site.url("/llms.txt"), process_patterns="/läst")
    paths = "/bare /closed /guide.md /l%C3%A4st /llms.txt /raw /reference"
    assert site.pages() == paths.split()
    assert run.paths == ["/l%C3%A4st"]


def test_an_hreflang_alternate_is_a_link_only_if_the_process_rule_names_it(serve, crawl):
    def alternates(tag, origin, name):
        return "".join(
            f'<{tag} rel="alternate" hreflang="{code}" href="{origin}/{code}/{name}"/>'
            for code in ("de", "fr")
        )

    def sitemap(request):
        others = alternates("xhtml:link", request.origin, "b")
        return f"<urlset><url>{others}<loc>{request.origin}/b</loc></url></urlset>"

    home = page(head=alternates("link", "", "a"), etag=True)
    site = serve({"/a": home, "/map.xml": Response(sitemap, content_type="text/xml"), "*": page()})
    seeds = [site.url("/a"), site.url("/map.xml")]
    for _ in range(2):
        assert crawl(seeds=seeds, process_patterns="/de/").paths == ["/de/a", "/de/b"]
    assert crawl(seeds=seeds, process_patterns="!/fr/").paths == ["/a", "/b"]
    assert not [path for path in site.pages() if "/fr/" in path]
