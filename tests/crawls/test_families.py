"""Families of URLs that never pay go last and are cut, and no others are."""

import re
import shlex
from urllib.parse import parse_qsl, urlsplit

import pytest

from tests.harness import page, prose

TITLES = {"extract": "custom", "rules": {"title": "title::text"}}
NAMES = [
    f"{first}{second}" for first in ("Red", "Green", "Blue", "Grey") for second in "ABCDEFGHIJ"
]
SPELLINGS = {
    "query.test": ("/w.php?title={}", "/w.php?title={}&action={}"),
    "mixed.test": ("/wiki/{}", "/w.php?title={}&action={}"),
    "path.test": ("/wiki/{}", "/wiki/{}/{}"),
}


def wiki(host):
    """Each article links to the next, and its history to old versions that nothing else shows."""
    article, view = SPELLINGS[host]
    routes = {"/": page(article.format(NAMES[0]))}
    for name, following in zip(NAMES, [*NAMES[1:], NAMES[0]], strict=True):
        views = [view.format(name, action) for action in ("edit", "history", "info")]
        old = [f"/old.php?title={name}&rev={number}" for number in range(3)]
        routes[article.format(name)] = page(*views, article.format(following), title=name)
        routes |= dict.fromkeys(views + old, page(article.format(name), robots="noindex"))
        routes[views[1]] = page(*old, robots="noindex")
    return {host + path: markup for path, markup in routes.items()}


def wikis(serve):
    return serve({path: markup for host in SPELLINGS for path, markup in wiki(host).items()})


@pytest.mark.parametrize(
    "job",
    [{}, {"process_regex": r"[/=][A-Z]\w+$"}, {"order": "breadth", "concurrency": 4}],
    ids=["defaults", "a process rule", "breadth on PostgreSQL"],
)
def test_a_wiki_gives_its_articles_first_and_ends_soon(serve, crawl, request, job):
    if "concurrency" in job:
        job = job | {"state": request.getfixturevalue("postgresql")}
    web = wikis(serve)
    run = crawl(seeds=[f"http://{host}/" for host in SPELLINGS], proxy=web, **TITLES, **job)
    for host, (article, _) in SPELLINGS.items():
        paths, articles = web.paths(host), [article.format(name) for name in NAMES]
        assert {f"http://{host}{path}" for path in articles} <= set(run.urls)
        assert len(paths) <= 4 * len(NAMES), host
        if "order" not in job:
            assert max(map(paths.index, articles)) < 1.5 * len(NAMES), host
    cut = {url: row["reason"] for url, row in run.ledger.items() if row["outcome"] == "TRAP"}
    assert cut.keys().isdisjoint(web.urls())
    assert all("never pays" in reason and "were noindex" in reason for reason in cut.values())
    assert any("(/w.php?action=edit&title)" in reason for reason in cut.values())
    assert "PENDING" not in run.outcomes.values()
    warned = re.findall(r"Cut (\d+) URLs?, such as (\S+), which (.*)\.", run.stderr)
    assert sum(int(count) for count, _, _ in set(warned)) == len(cut)
    assert all(cut[example] == reason for _, example, reason in warned)


def test_the_setting_lifts_the_cut(serve, crawl):
    web = serve(wiki("mixed.test"))
    crawl(seeds="http://mixed.test/", proxy=web, settings={"CRAWLPOLICY_TRAP_PAGES": 0}, **TITLES)
    assert len(web.pages()) == len(web.routes)


def test_what_may_yet_pay_is_never_cut(serve, crawl):
    """With this setting, five pages in a row are enough for a cut."""
    size, routes = 30, {}
    numbers, hidden = range(size), {"robots": "noindex"}
    homes = {
        "paged": ["/list?page=0"],
        "cursor": ["/list?seen=0x"],
        "leading": [f"/tag?name={n}x" for n in numbers],
        "indirect": [f"/tag?name={n}x" for n in numbers],
        "mixed": [f"/thing?name={n}x" for n in numbers],
        "real": [f"/thing?name={n}x" for n in numbers],
        "copies": [f"/{language}/mod/m{n}x.html" for language in ("en", "de") for n in numbers],
        "denied": [path for n in numbers for path in (f"/item/{n}", f"/edit?name={n}x")],
    }
    for n in numbers:
        for host, form in ("paged", "/list?page={}"), ("cursor", "/list?seen={}x"):
            onward = form.format(n + 1) if n + 1 < size else "/item/1"
            routes[f"{host}.test{form.format(n)}"] = page(onward, **hidden)
            routes[f"{host}.test/item/1"] = page()
        routes |= {
            f"leading.test/tag?name={n}x": page(f"/item/{n}", **hidden),
            f"leading.test/item/{n}": page(),
            f"indirect.test/tag?name={n}x": page(f"/go?to={n}x", **hidden),
            f"indirect.test/go?to={n}x": page(f"/item/{n}", **hidden),
            f"indirect.test/item/{n}": page(),
            f"mixed.test/thing?name={n}x": page(**hidden) if n < 8 else page(),
            f"real.test/thing?name={n}x": page(text=f"Unwanted. {prose(n)}"),
            f"copies.test/en/mod/m{n}x.html": page(title="A module", text=prose(n)),
            f"copies.test/de/mod/m{n}x.html": page(title="A module", text=prose(n)),
            f"denied.test/item/{n}": page(),
            f"denied.test/edit?name={n}x": 403,
        }
    routes |= {f"{host}.test/": page(*links) for host, links in homes.items()}
    web = serve(routes)
    crawl(
        seeds=[f"http://{host}.test/" for host in homes],
        proxy=web,
        html_patterns="!Unwanted",
        settings={"CRAWLPOLICY_TRAP_PAGES": 100},
        **TITLES,
    )
    assert web.urls() == sorted(f"http://{key}" for key in routes)


def adverts(form, robots, live=range(70, 80)):
    paths = [form.format(n) for n in range(80)]
    expired = {path: page(robots=robots) for n, path in enumerate(paths) if n not in live}
    return {"/": page(*paths)} | dict.fromkeys(paths, page()) | expired


@pytest.mark.parametrize(
    ("form", "robots", "rule"),
    [("/job?ref={}x", "none", "/job"), ("/job/{}", "noindex", None)],
    ids=["named by the process rule", "a plain path that lets its links be followed"],
)
def test_live_adverts_are_found_after_many_expired_ones(serve, crawl, form, robots, rule):
    site = serve(adverts(form, robots))
    run = crawl(seeds=site.url(), process_patterns=rule, order="breadth", **TITLES)
    assert set(run.paths) - {"/"} == {form.format(n) for n in range(70, 80)}
    assert "TRAP" not in run.outcomes.values()


def test_pages_that_held_items_are_read_although_their_family_is_cut(serve, crawl):
    site = serve(adverts("/job?ref={}x", "none", live=range(60)))
    crawl(seeds=site.url(), **TITLES)
    site.routes = adverts("/job?ref={}x", "none", live=())
    run = crawl(seeds=site.url(), **TITLES)
    assert {run.outcomes[f"/job?ref={n}x"] for n in range(60)} == {"META_BLOCKED"}
    assert "TRAP" in run.outcomes.values()
    assert len(crawl.command("export", "--all", "-O", "-:jsonl").stdout.splitlines()) == 1


def test_the_next_round_knows_that_unchanged_pages_pay(serve, crawl):
    paths = [f"/thing?name={name}" for name in NAMES]
    site = serve({"/": page(*paths)} | {path: page(title=path) for path in paths})
    arguments = {"only_new": True, "settings": {"CRAWLPOLICY_TRAP_PAGES": 20}, **TITLES}
    crawl(seeds=site.url(), **arguments)
    assert set(crawl(seeds=site.url(), **arguments).outcomes.values()) == {"UNCHANGED"}


@pytest.mark.parametrize("rule", [{}, {"crawl_regex": "/git/"}], ids=["patterns", "regex"])
def test_the_log_names_what_outgrows_the_content_and_its_pattern_works(serve, crawl, rule):
    def answer(request):
        url = urlsplit(request.path)
        commit = dict(parse_qsl(url.query)).get("id")
        if url.path != "/git/commit/":
            return page(text="The same file as ever.")
        files = [f"/git/tree/file{number}.c?id={commit}" for number in range(40)]
        following = [f"/git/commit/?id=c{number}" for number in range(12)]
        return page(*following, *files, text=prose(commit))

    site = serve({"*": answer, "/robots.txt": 404})
    arguments = {"seeds": site.url("/git/commit/?id=c0"), "scope": "host", **TITLES, **rule}
    run = crawl(max_crawl=100, **arguments)
    [advice] = re.findall(
        r"WARNING: The queue is outgrowing .* hold /tree/.* out: (.*)", run.stderr
    )
    assert len(crawl(options=shlex.split(advice), **arguments).items) == 12
