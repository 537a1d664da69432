"""Crawling a site of one's own: a cookie, and directives that are meant for others."""

import gzip
from pathlib import Path

from tests.harness import page


def test_a_cookie_is_sent_as_given_and_kept_secret(serve, crawl):
    home = page("/a", "/logout", "http://b.a.test/", headers={"Set-Cookie": "id=fresh"})
    web = serve({"a.test/": home, "/robots.txt": 404, "*": page()})
    run = crawl(
        seeds="http://a.test/",
        proxy=web,
        headers="Cookie: id=crumb7; theme=dark",
        warc=crawl.folder / "site.warc.gz",
        options=["-L", "DEBUG"],
        extract="page",
    )

    assert web.pages("a.test") == ["/", "/a"]
    assert {r.headers["Cookie"] for r in web.requests(host="a.test")} == {"id=crumb7; theme=dark"}
    assert {r.headers["Cookie"] for r in web.requests(host="b.a.test")} == {None}
    assert "sign" in run.row("/logout")["reason"]
    for file in filter(Path.is_file, crawl.folder.rglob("*")):
        content = file.read_bytes()
        assert b"crumb7" not in (gzip.decompress(content) if file.suffix == ".gz" else content)


def test_directives_can_be_switched_off_and_the_report_says_so(serve, crawl, tmp_path):
    routes = {
        "/": page('<a rel=nofollow href="/a">a</a>', robots="noindex, nofollow"),
        "/a": page(headers={"X-Robots-Tag": "none"}),
    }
    site, report = serve(routes), tmp_path / "report.html"
    run = crawl(seeds=site.url(), settings={"CRAWLPOLICY_OBEY_DIRECTIVES": False}, report=report)

    assert run.paths == ["/", "/a"]
    assert "CRAWLPOLICY_OBEY_DIRECTIVES" in run.stderr
    assert "CRAWLPOLICY_OBEY_DIRECTIVES" in report.read_text()
