"""A site's wishes hold however its answers are labelled and packed."""

import gzip

from tests.harness import Response, page

FORBIDDING = """<?xml version="1.0"?><!DOCTYPE html PUBLIC "-//W3C//DTD XHTML 1.0 Strict//EN" "">
<html xmlns="http://www.w3.org/1999/xhtml"><head>{}<meta name="robots" content="noindex"/></head>
<body><a href="?next">on</a></body></html>"""


def packed(text, coding, times=1):
    body = text.encode()
    for _ in range(times):
        body = gzip.compress(body)
    return Response(body, headers={"Content-Encoding": coding})


def test_a_page_is_read_as_a_browser_would(serve, crawl):
    plain, scripted = FORBIDDING.format(""), FORBIDDING.format('<script src="a.js"/>')
    routes = {
        "/untyped": Response(plain, content_type=None),
        "/typed-twice": Response(plain, content_type="text/html, text/html"),
        "/no-semicolon": Response(plain, content_type="text/html charset=utf-8"),
        "/xml": Response(scripted, content_type="application/xml"),
        "/xhtml": Response(scripted, content_type="application/xhtml+xml"),
        "/x-gzip": packed(plain, "x-gzip"),
        "/identity": packed(plain, "gzip, identity"),
        "/no-coding": Response(plain, headers={"Content-Encoding": "UTF-8"}),
    }
    followed = {f"{path}?next": page() for path in routes}
    site = serve(routes | followed | {"/": page(*routes)})
    run = crawl(seeds=site.url(), extract="page")

    assert {run.outcomes[path] for path in routes} == {"META_BLOCKED"}
    assert run.paths == sorted(["/", *followed])


def test_what_cannot_be_unpacked_allows_nothing(serve, crawl):
    rules = "User-agent: *\nDisallow: /private"
    web = serve(
        {
            "old.test/robots.txt": packed(rules, "x-gzip"),
            "odd.test/robots.txt": packed(rules, "gzip, gzip", times=2),
            "/": page("/private", "/twice"),
            "/twice": packed(FORBIDDING, "gzip, gzip", times=2),
        }
    )
    seeds = ["http://old.test/", "http://odd.test/"]
    run = crawl(seeds=seeds, proxy=web, extract="page", settings={"RETRY_TIMES": 0}, code=3)

    assert web.urls() == ["http://old.test/", "http://old.test/twice"]
    assert run.urls == ["http://old.test/"]
