"""The order changes when a page is fetched, never whether."""

import re
import shlex
from itertools import pairwise

from tests.harness import page, redirect

TITLES = {"extract": "custom", "rules": {"title": "title::text"}}
PRODUCTS = [f"/product/{n}" for n in range(100)]


def links(name, paths):
    anchors = "".join(f'<a href="{path}">{path.rpartition("/")[2]}</a>' for path in paths)
    return f'<div class="{name}">{anchors}</div>'


def shop():
    """The products are three hops down, behind a redirect and 300 pages that lead nowhere.

    Nothing in the names gives the way away, and the last product hides among the rest.
    """
    noise = {kind: [f"/{kind}/{n}" for n in range(100)] for kind in ("x", "y", "z")}
    halls = [f"/hall/{n}" for n in range(5)]
    body = "".join(links(kind, paths) for kind, paths in noise.items()) + links("halls", halls)
    routes = {"/": page(body=body), "/y/99": page(PRODUCTS[-1]), "/robots.txt": 404, "*": page()}
    for n, hall in enumerate(halls):
        shelves = range(2 * n, 2 * n + 2)
        routes[hall] = page(body=links("shelves", [f"/shelf/{each}" for each in shelves]))
        for each in shelves:
            routes[f"/shelf/{each}"] = redirect(f"/shelf/{each}/")
            routes[f"/shelf/{each}/"] = page(*PRODUCTS[:-1][10 * each : 10 * each + 10])
    return routes


def waste(paths):
    """The unwanted requests before the ninetieth product."""
    return [n for n, path in enumerate(paths) if path in PRODUCTS][89] - 89


def test_every_order_gives_the_same_items_and_the_learned_one_soonest(serve, crawl, tmp_path):
    site = serve(shop())
    job = {"seeds": site.url(), "process_patterns": "/product/", **TITLES}
    asked = {}
    for name, more in {
        "learned": {},
        "at once": {"concurrency": 8},
        "breadth": {"order": "breadth"},
        "depth": {"order": "depth"},
    }.items():
        site.forget()
        run = crawl(**job, **more, state=tmp_path / name)
        assert run.paths == sorted(PRODUCTS), name
        asked[name] = site.paths()
        assert sorted(asked[name]) == sorted(asked["learned"]), name

    assert waste(asked["breadth"]) > 320
    # The shortest way takes 25 requests.
    assert waste(asked["learned"]) < 40
    assert waste(asked["at once"]) < 80

    # Stopped half way and resumed, the crawl takes the very same path: nothing was forgotten.
    site.forget()
    crawl.forks = None  # They share one hash seed, on which the order must not depend.
    crawl(**job, max_process=30)
    crawl(**job, max_process=90)
    resumed = [path for path in site.paths() if path != "/robots.txt"]
    assert len(resumed) > 110
    assert resumed == asked["learned"][1 : len(resumed) + 1]


def test_listings_come_before_pages_that_are_items_already(serve, crawl):
    """As on a code host, where each commit links to its parent and to many views of itself."""
    commits = [f"/tool/commit/{n * 7919:07x}f" for n in range(60)]
    routes = {"/": page("/tool"), "/tool": page(commits[0], "/tool/log")}
    for commit, parent in pairwise(commits):
        views = [commit + end for end in (".diff", "?style=split", "?space=all&style=one")]
        routes |= dict.fromkeys([commit, *views], page(parent, *views))
    for n in range(6):
        onward = f'<a rel="next" href="/tool/log?page={n + 2}">Weiter</a>'
        routes[f"/tool/log?page={n + 1}" if n else "/tool/log"] = page(
            *commits[10 * n : 10 * n + 10], onward
        )
    job = {"pattern": serve(routes).url("/tool/commit/:*"), "extract": "url"}
    assert set(commits) <= set(crawl(**job, max_crawl=10).paths)
    advice = re.search(r"look like copies.* out: (.*)", crawl(**job, max_crawl=20).stderr)[1]
    assert crawl(**job, max_crawl=20, options=shlex.split(advice)).paths == sorted(commits)
