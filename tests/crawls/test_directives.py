"""Meta tags, X-Robots-Tag and opt-outs have their effect on items and links."""

import json

import pytest

from tests.harness import Response, page, prose, robots


def tag(content, name="robots"):
    return f'<meta name="{name}" content="{content}">'


def header(*values):
    return {"headers": {"X-Robots-Tag": list(values)}}


#: A page's markup or headers, whether it gives an item, and whether its links are followed.
CASES = {
    "plain": ({}, True, True),
    "noindex": ({"robots": "noindex"}, False, True),
    "nofollow": ({"robots": "nofollow"}, True, False),
    "none": ({"head": tag("NONE", "ROBOTS")}, False, False),
    "spaces": ({"robots": "noindex nofollow"}, False, False),
    "in-body": ({"body": tag("noindex")}, False, True),
    "in-comment": ({"head": f"<!-- {tag('none')} -->"}, True, True),
    "ours": ({"head": tag("noindex", "CrawlPolicy")}, False, True),
    "theirs": ({"head": tag("none", "otherbot"), **header("otherbot: none")}, True, True),
    "override": ({"head": tag("none") + tag("index", "crawlpolicy")}, True, False),
    "override-all": ({"robots": "none", **header("crawlpolicy: all")}, True, True),
    "strictest": ({"robots": "index, follow", **header("noindex")}, False, True),
    "headers": (header("noindex", "crawlpolicy: nofollow", "noarchive"), False, False),
    "expired": (header("unavailable_after: Fri, 25 Jun 2010 15:00:00 PST, nofollow"), False, False),
    "expired-iso": ({"robots": "unavailable_after: 2020-09-21"}, False, True),
    "expiring": ({"robots": "unavailable_after: 2999-01-01T00:00:00Z"}, True, True),
    "unreadable": ({"robots": "unavailable_after: soon"}, True, True),
}


def test_what_is_indexed_and_followed(serve, crawl):
    routes = {f"/{name}": page(f"/after/{name}", **case[0]) for name, case in CASES.items()}
    rels = ["nofollow", "noopener NOFOLLOW", "sponsored", "ugc"]
    links = [f'<a rel="{rel}" href="/rel/{n}">x</a>' for n, rel in enumerate(rels)]
    routes["/rel"] = page(*links, '<a rel="nofollow" href="/rel/plain-too">x</a>', "/rel/later")
    routes["/text"] = Response(prose(1), content_type="text/plain", **header("noindex"))
    site = serve(routes | {"/": page(*routes), "/rel/later": page("/rel/plain-too"), "*": page()})
    site.routes["/robots.txt"] = 404
    run = crawl(seeds=site.url(), concurrency=4)

    for name, (_, indexed, followed) in CASES.items():
        assert (f"/{name}" in run.paths) == indexed, name
        assert run.outcomes[f"/{name}"] == ("OK" if indexed else "META_BLOCKED"), name
        assert (f"/after/{name}" in site.pages()) == followed, name
        assert run.outcomes[f"/after/{name}"] == ("OK" if followed else "META_BLOCKED"), name
    assert "noindex" in run.row("/noindex")["reason"]
    assert run.item("/expiring")["directives"]["unavailable_after"].startswith("2999-01-01")
    assert "/text" not in run.paths
    through_rel = [path for path in site.pages() if path.startswith("/rel/")]
    assert through_rel == ["/rel/2", "/rel/3", "/rel/later", "/rel/plain-too"]
    assert run.outcomes["/rel/0"] == run.outcomes["/rel/1"] == "META_BLOCKED"


def test_what_an_item_may_hold(serve, crawl):
    description = "A description that is a good deal longer than twenty characters."
    head = (
        f'<meta name="description" content="{description}"><!-- kept-in-markup-only -->'
        '<meta property="og:image" content="/large.jpg">'
        '<meta name="thumbnail" content="/small.jpg">'
    )
    body = f'<p><img src="/photo.jpg" alt="A photo" width="800" height="600"> {prose(0)}</p>'
    directives = ["all", "nosnippet", "max-snippet:20", "max-snippet:0", "max-snippet:-1"]
    directives += ["noimageindex", "max-image-preview:none", "max-image-preview:standard"]
    routes = {f"/{d}": page(robots=d, head=head, body=body) for d in [*directives, "notranslate"]}
    routes["/noarchive"] = page(robots="noarchive", head="<!-- never-to-be-kept -->")
    routes["/marked"] = page(text=f"<span data-nosnippet>Members only.</span> {prose(1)}")
    site = serve(routes | {"/": page(*routes)})
    run = crawl(seeds=site.url(), include="html,markdown,links", extract="page")

    free = run.item("/all")
    assert free["snippet"] == run.item("/max-snippet:-1")["snippet"] == description
    assert free["preview_image"] == site.url("/large.jpg")
    assert "photo.jpg" in json.dumps(free["images"])
    assert "photo.jpg" in free["markdown"]
    assert "kept-in-markup-only" in free["html"]
    assert free["translatable"] is True

    assert not run.item("/nosnippet").get("snippet")
    assert not run.item("/max-snippet:0").get("snippet")
    assert 0 < len(run.item("/max-snippet:20")["snippet"]) <= 20
    assert "Members" not in run.item("/marked")["snippet"]
    assert ".jpg" not in json.dumps(run.item("/noimageindex") | {"html": None})
    assert not run.item("/max-image-preview:none").get("preview_image")
    assert run.item("/max-image-preview:standard")["preview_image"] == site.url("/small.jpg")
    assert run.item("/notranslate")["translatable"] is False
    assert run.item("/noarchive")["text"]
    assert "never-to-be-kept" not in crawl.feed.read_text()
    assert run.item("/noarchive")["directives"] != free["directives"]


@pytest.mark.parametrize(
    ("purpose", "reserved"),
    [
        (None, []),
        (
            "ai-train",
            ["/noai", "/signal/train", "/tdm-file/a", "/tdm-header", "/tdm-tag", "/usage"],
        ),
        ("search", ["/signal/search"]),
    ],
)
def test_opt_outs_bind_the_purpose_they_name(serve, crawl, purpose, reserved):
    routes = {
        "/noai": page("/behind", robots="noai"),
        "/tdm-tag": page(head=tag(1, "tdm-reservation")),
        "/tdm-header": page(headers={"TDM-Reservation": "1"}),
        "/tdm-file/a": page(),
        "/usage": page(headers={"Content-Usage": "train-ai=n, search=y"}),
        "/signal/train": page(),
        "/signal/search": page(),
    }
    site = serve(routes | {"/": page(*routes), "/behind": page()})
    site.routes["/robots.txt"] = robots(
        "User-agent: *",
        "Content-Signal: /signal/train search=yes, ai-train=no",
        "Content-Signal: /signal/search search=no",
    )
    site.routes["/.well-known/tdmrep.json"] = Response(
        json.dumps([{"location": "/tdm-file/", "tdm-reservation": 1}]),
        content_type="application/json",
    )
    run = crawl(seeds=site.url(), purpose=purpose)

    assert run.paths == sorted({"/", "/behind", *routes} - {*reserved})
    assert all(run.outcomes[path] == "USAGE_RESERVED" for path in reserved)
    if purpose is None:
        assert "/.well-known/tdmrep.json" not in site.pages()
        assert run.item("/noai")["usage"] != run.item("/").get("usage")
