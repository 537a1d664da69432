"""A page gives up its item only to a canonical that really has the same content."""

from tests.harness import page, prose, robots


def version(topic, *links, **options):
    return page(*links, title=topic, text=prose(topic, 12), **options)


PAGES = {
    "/a?ref=mail": version("a", "/from-the-copy", canonical="/a"),
    "/b?ref=mail": version("b", canonical="/b"),
    "/b": version("b", canonical="/b", head="<!-- the original -->"),
    "/themed": version("themed", canonical="/"),
    "/to-broken": version("broken", canonical="/missing"),
    "/to-blocked": version("blocked", canonical="/private"),
    "/to-noindex": version("noindex", canonical="/noindex"),
    "/to-outside": version("outside", canonical="https://other.test/original"),
    "/circle/1": version("circle", canonical="/circle/2"),
    "/circle/2": version("circle", canonical="/circle/1"),
    "/twin/1": version("twin"),
    "/twin/2": version("twin"),
}
SITE = PAGES | {
    "/": page(*PAGES),
    "/a": version("a"),
    "/from-the-copy": page(),
    "/noindex": version("noindex", robots="noindex"),
    "/robots.txt": robots("User-agent: *", "Disallow: /private"),
}


def test_canonicals_and_identical_pages(serve, crawl):
    web = serve(SITE)
    run = crawl(seeds="http://a.test/", proxy=web, concurrency=4)

    for original in "/a", "/b":
        row = run.row(f"{original}?ref=mail")
        assert (row["outcome"], row["duplicate_of"]) == ("DUPLICATE", f"http://a.test{original}")
    assert (run.row("/a")["source"], run.row("/a")["hop"]) == ("canonical", 1)
    assert [path for path in run.paths if not path.startswith(("/twin", "/circle"))] == [
        *["/", "/a", "/b", "/from-the-copy", "/themed"],
        *["/to-blocked", "/to-broken", "/to-noindex", "/to-outside"],
    ]
    assert {"/circle/1", "/circle/2"} & {*run.paths}
    assert sorted([run.outcomes["/twin/1"], run.outcomes["/twin/2"]]) == ["DUPLICATE", "OK"]
    assert len({"/twin/1", "/twin/2"} & {*run.paths}) == 1
    assert run.item("/to-outside")["canonical_url"] == "https://other.test/original"
    assert {r.host for r in web.log} == {"a.test"}
    assert "/private" not in web.pages()


def test_canonicals_can_be_ignored(serve, crawl):
    web = serve(SITE)
    run = crawl(seeds="http://a.test/", proxy=web, use_canonical=False)

    assert {"/a?ref=mail", "/b?ref=mail", "/b"} <= {*run.paths}
    assert "/a" not in web.pages()


def test_an_item_held_for_its_canonical_is_given_when_a_limit_ends_the_round(serve, crawl):
    site = serve({"/copy": version("a", canonical="/original"), "/original": version("a")})
    run = crawl(seeds=site.url("/copy"), max_crawl=1)

    assert site.pages() == run.paths == ["/copy"]
