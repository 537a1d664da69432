"""Which hosts and folders a seed opens."""

from tests.harness import page, redirect


def web_of(serve, routes):
    return serve({"/robots.txt": 404, "*": page()} | routes)


def check(run, web, inside, outside):
    """The pages inside were fetched; those outside have a row, and no request of any kind."""
    assert web.urls() == sorted(inside)
    assert {url for url, outcome in run.outcomes.items() if outcome == "OUT_OF_SCOPE"} == {*outside}
    assert {r.host for r in web.log} == {url.split("/")[2] for url in inside}


def test_a_seed_opens_its_domain_or_its_subdomain(serve, crawl):
    seeds = ["https://www.shop.test/", "https://docs.tool.test/", "https://ann.github.io/"]
    inside = [
        "https://shop.test/a",
        "https://blog.shop.test/a",
        "https://v2.docs.tool.test/a",
        "https://ann.github.io/a",
        "https://cdn.friend.test/a",
    ]
    outside = [
        "https://tool.test/a",
        "https://www.tool.test/a",
        "https://bob.github.io/a",
        "https://notshop.test/a",
        "https://shop.test.other.test/a",
        "http://other.test/a?next=shop.test",
    ]
    web = web_of(serve, {"www.shop.test/": page(*inside, *outside)})
    run = crawl(
        seeds=["www.shop.test", *seeds[1:]],
        allowed_domains="friend.test",
        process_patterns="/a$||other.test",
        proxy=web,
    )

    check(run, web, seeds + inside, outside)
    assert run.urls == sorted(inside)


def test_an_address_is_that_host_and_port_only(serve, crawl):
    neighbour = serve({"*": page()})
    site = serve({"/": page("/a", neighbour.url("/b"), "/out"), "/a": page()})
    site.routes["/out"] = redirect(neighbour.url("/c"))
    run = crawl(seeds=site.url())

    assert run.paths == ["/", "/a"]
    assert run.outcomes["/b"] == run.outcomes["/c"] == "OUT_OF_SCOPE"
    assert neighbour.connections == 0


def test_subtree_stays_below_the_folder_of_the_seed(serve, crawl):
    inside = ["https://a.test/docs/b", "https://a.test/docs/deep/c"]
    outside = ["https://a.test/", "https://a.test/docs-old/b", "https://sub.a.test/docs/b"]
    web = web_of(serve, {"/docs/index.html": page(*inside, *outside, "../docs/deep/../b")})
    run = crawl(seeds="a.test/docs/index.html", scope="subtree", proxy=web)

    check(run, web, ["https://a.test/docs/index.html", *inside], outside)


def test_an_unrestricted_domain_is_left_by_one_hop_from_the_seed(serve, crawl):
    routes = {
        "a.test/": page("/inner", "https://b.test/near"),
        "/inner": page("https://c.test/from-inner"),
        "/near": page("/far"),
    }
    web = web_of(serve, routes)
    run = crawl(seeds="a.test", restrictDomain=0, proxy=web)

    assert web.urls() == ["https://a.test/", "https://a.test/inner", "https://b.test/near"]
    assert run.urls == web.urls()


def test_a_seed_that_redirects_moves_the_scope(serve, crawl):
    routes = {
        "old.a.test/": redirect("https://new.a.test/start", 301),
        "new.a.test/start": page("/next"),
        "b.test/": redirect("https://pages.test/b/home"),
        "pages.test/b/home": page("/b/more", "/somebody-else/"),
    }
    web = web_of(serve, routes)
    run = crawl(seeds=["old.a.test", "b.test"], proxy=web)

    assert run.paths == ["/b/home", "/b/more", "/next", "/start"]
    assert run.outcomes["/somebody-else/"] == "OUT_OF_SCOPE"
    assert "/somebody-else/" not in web.paths()
    assert any("WARNING" in line and "pages.test" in line for line in run.stderr.splitlines())


def test_redirects_do_not_widen_a_subtree(serve, crawl):
    routes = {"/a/b/": redirect("/a/b"), "/a/b": page("/a/b/1", "/a/other")}
    web = web_of(serve, routes | {"/": redirect("/home"), "/home": page("/blog")})
    job = {"scope": "subtree", "proxy": web, "sitemaps": False}

    assert crawl(seeds="http://a.test/a/b/", **job).outcomes["/a/other"] == "OUT_OF_SCOPE"
    assert crawl(pattern="http://a.test/docs/*", **job).outcomes["/blog"] == "OUT_OF_SCOPE"
