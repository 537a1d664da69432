"""Each hop of a redirect is a URL of its own, under all the rules."""

from tests.harness import page, redirect, robots


def test_every_hop_is_checked_and_a_page_gives_one_item(serve, crawl):
    codes = [301, 302, 303, 307, 308]
    routes = {f"/{code}": redirect("/target#part", code) for code in codes} | {
        "/forbidden": redirect("/private"),
        "/abroad": redirect("https://b.a.test/private-there"),
        "/outside": redirect("https://other.test/landing"),
        "/loop/1": redirect("/loop/2"),
        "/self": redirect("/self"),
        "/nowhere": 302,
        "/file": redirect("file:///no/such/file"),
        "/far": redirect("far/1"),
        "/endless": redirect("/endless/1"),
    }
    web = serve(
        routes
        | {
            "/": page(*routes, "/target"),
            "/loop/2": redirect("/loop/1"),
            "/far/1": redirect("2"),
            "/far/2": page("3"),
            "/far/3": page(),
            "/target": page(),
            "a.test/robots.txt": robots("User-agent: *", "Disallow: /private$"),
            "b.a.test/robots.txt": robots("User-agent: *", "Disallow: /private-there"),
            "*": lambda request: redirect(str(int(request.path.split("/")[-1]) + 1)),
        }
    )
    run = crawl(seeds="a.test", proxy=web, concurrency=4)

    assert run.paths == ["/", "/far/2", "/far/3", "/target"]
    assert len(web.urls()) == len(set(web.urls()))
    assert web.paths("b.a.test") == ["/robots.txt"]
    assert web.paths("other.test") == web.requests("/private") == []
    assert run.outcomes["/private"] == run.outcomes["/private-there"] == "ROBOTS_BLOCKED"
    assert run.outcomes["/landing"] == "OUT_OF_SCOPE"
    assert "PENDING" not in run.outcomes.values()
    assert run.outcomes["/nowhere"] != "OK"
    for code in codes:
        row = run.row(f"/{code}")
        assert (row["outcome"], row["status"]) == ("REDIRECTED", code)
        assert row["redirected_to"] == "https://a.test/target"
    assert (run.row("/far/2")["source"], run.row("/far/2")["hop"]) == ("redirect", 1)
    assert run.item("/far/2")["requested_url"] == "https://a.test/far"


def test_the_target_has_the_roles_of_the_link_and_its_own(serve, crawl):
    site = serve(
        {
            "/": page("/product/1", "/product/2", "/product/3", "/category/a", "/category/b"),
            "/product/1": redirect("/item-1"),
            "/item-1": page("/product/unseen"),
            "/product/2": redirect("/login"),
            "/product/3": redirect("/category/c"),
            "/category/c": page("/product/from-c"),
            "/category/a": redirect("/shelf"),
            # Met and passed over before a redirect gives it a role.
            "/shelf": page("/product/from-shelf", "/plain", "/product/to-plain"),
            "/product/to-plain": redirect("/plain"),
            "/category/b": redirect("/product/only-one-left"),
            "/robots.txt": 404,
            "*": page(),
        }
    )
    run = crawl(seeds=site.url(), crawl_patterns="/category/", process_patterns="/product/||!login")

    assert run.paths == [
        "/category/c",
        "/item-1",
        "/plain",
        "/product/from-c",
        "/product/from-shelf",
        "/product/only-one-left",
    ]
    assert not {"/login", "/product/unseen"} & {*site.pages()}
    assert run.outcomes["/login"] == "NOT_MATCHED"
