"""`get` prints what a crawl would give, keeps a crawl's rules and pace, and stores no job."""

import json

import pytest

from tests.extraction.files.test_documents import PICTURE, pdf, text_page
from tests.harness import Response, fan, gaps, page, redirect, robots


def test_pages_and_documents_as_markdown_and_the_reasons_for_the_rest(serve, crawl):
    routes = {
        "/robots.txt": robots("User-agent: *", "Disallow: /private"),
        "/tea": "<h1>Tea</h1><p>Boil <b>water</b>\x1b[2J\x9b.",
        "/ice.pdf": Response(pdf(text_page("The ice is thin.")), content_type="application/pdf"),
        "/scan.pdf": Response(pdf(PICTURE), content_type="application/pdf"),
        "/hidden": page(robots="noindex"),
        "/challenge": Response("<title>Just a moment...</title>", status=403),
        "/members": redirect("/login?next=/members", 302),
        "/login?next=/members": "<title>Sign in</title><form><input type=password></form>",
        "/blank": Response(b""),
    }
    site = serve(routes)
    paths = ["/tea", "/private", "/ice.pdf", "/scan.pdf", "/hidden", "/challenge", "/members"]
    paths += ["/blank", "/gone"]
    run = crawl.command("get", *map(site.url, paths), delay=0, code=1, settings={"RETRY_TIMES": 0})

    assert run.stdout == (
        f"Source: {site.url('/tea')}\n\n# Tea\n\nBoil **water**\\[2J\\x9b.\n\n"
        f"Source: {site.url('/ice.pdf')}\n\nThe ice is thin.\n\n"
    )
    errors = [line for line in run.stderr.splitlines() if line.startswith("error: ")]
    causes = ["Disallow", "scanned", "noindex", "challenge", "sign-in", "empty", "404"]
    assert len(errors) == len(causes)
    assert all(cause in line for cause, line in zip(causes, errors, strict=True))
    assert "/private" not in site.paths()
    assert crawl.command("jobs", "--json").stdout == ""


def test_its_item_is_that_of_a_crawl(serve, crawl):
    other = serve({"/new": page(text="Moved here.")})
    site = serve({"/": redirect(other.url("/new"))})
    arguments = {"headers": "X-Key: 1", "include": "links", "delay": 0}
    run = crawl.command("get", site.url(), "--json", **arguments)

    assert run.stderr == ""
    assert site.requests("/")[0].headers["X-Key"] == "1"
    assert "X-Key" not in other.requests("/new")[0].headers
    [crawled] = crawl(seeds=site.url(), **arguments).items
    assert json.loads(run.stdout) | {"fetched_at": ""} == crawled | {"fetched_at": ""}


def test_with_rows_it_prints_each_record(serve, crawl):
    site = serve({"/": "<table><tr><th>Tea<th>Price<tr><td>Green<td>3<tr><td>Black<td>2</table>"})
    lines = crawl.command("get", site.url(), "--json", rows="auto", delay=0).stdout.splitlines()
    crawled = crawl(seeds=site.url(), rows="auto").items

    undated = [item | {"fetched_at": ""} for item in (*map(json.loads, lines), *crawled)]
    assert len(lines) == 2
    assert undated[:2] == undated[2:]


@pytest.mark.parametrize("engine", ["folder", "postgresql"])
def test_it_takes_turns_with_a_crawl_and_with_itself(serve, crawl, engine, request):
    site = serve(fan(5) | {"/a": page(text="A."), "/b": page(text="B.")})
    state = crawl.state if engine == "folder" else request.getfixturevalue("postgresql")
    crawler = crawl.start(seeds=site.url(), delay=0.4, state=state, extract="url")
    crawler.until(lambda: site.log)
    gets = [crawl.spawn("get", site.url(path), delay=0.4, state=state) for path in ("/a", "/b")]

    assert [each.wait().code for each in (*gets, crawler)] == [0, 0, 0]
    assert min(gaps(site.log)) >= 0.4


def test_a_rest_that_one_is_asked_for_holds_for_the_next(serve, crawl):
    site = serve({"/": Response("", status=429, headers={"Retry-After": "86400"})})
    crawl.command("get", site.url(), delay=0, code=1)
    site.forget()

    assert "Retry-After" in crawl.command("get", site.url(), delay=0, code=1).stderr
    assert not site.log


def test_mistakes_get_one_line(crawl):
    assert crawl.command("get", code=2).stderr == "error: name a URL to get\n"
    assert "max_hops" in crawl.command("get", "http://127.0.0.1:9/", max_hops=2, code=2).stderr
