"""Where a crawl begins, with a pattern alone and with seeds."""

from tests.harness import page, robots, sitemap


def test_a_fetchfox_request_fetches_only_its_start_pages(serve, crawl):
    commits = ["/ann/tool/commit/1", "/ann/tool/commit/2", "/bob/kit/commit/3"]
    web = serve(
        {
            "/ann/tool/commits": page(*commits[:2], "/ann/tool/commits?page=2", "/ann"),
            "/bob/kit/commits": page(*commits[1:], "/bob/kit/issues"),
            "/robots.txt": robots("Sitemap: https://git.test/sitemap.xml"),
            "*": page(),
        }
    )
    starts = ["https://git.test/ann/tool/commits", "https://git.test/bob/kit/commits"]
    body = {"pattern": "https://git.test/*/commit/*", "start_urls": starts, "max_depth": 0}
    run = crawl(job=body, extract="url", proxy=web)

    assert web.urls() == starts
    assert run.paths == commits
    assert {item["parent_url"] for item in run.items} == set(starts)


def test_a_pattern_starts_four_ways_and_seeds_in_one(serve, crawl):
    site = serve(
        {
            "/": page("/a/b/from-root"),
            "/a": page("/a/b/from-guess"),
            "/a/b": 404,
            "/sitemap.xml": sitemap(["/unwanted", "/a/b/from-sitemap"]),
            "/hidden": page("/a/b/remembered"),
            "/lone": page(),
            "/robots.txt": 404,
            "*": page(),
        }
    )
    pattern = site.url("/a/b/*")
    crawl(seeds=site.url("/hidden"))
    site.routes["/hidden"] = page()
    site.forget()

    run = crawl(pattern=pattern)
    sources = {
        "/": "guess",
        "/a": "guess",
        "/a/b": "guess",
        "/a/b/from-root": "link",
        "/a/b/from-guess": "link",
        "/a/b/from-sitemap": "sitemap",
        "/a/b/remembered": "known",
    }
    assert {path: run.row(path)["source"] for path in sources} == sources
    assert run.paths == sorted(path for path in sources if path.startswith("/a/b/"))
    assert sorted(site.paths()[-2:]) == ["/hidden", "/unwanted"]

    site.forget()
    crawl(pattern=pattern, seeds=site.url("/lone"))
    assert site.pages() == ["/lone"]
