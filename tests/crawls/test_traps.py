"""Endless sites end, and big ones with content of their own are taken whole."""

import itertools
from datetime import date, timedelta
from urllib.parse import parse_qsl, urlencode, urlsplit

import pytest

from tests.harness import page, prose

#: A tenth of the usual patience, so a tenth of the 3,000 pages that a trap may cost.
QUICK = {"CRAWLPOLICY_TRAP_PAGES": 100}
TITLES = {"extract": "custom", "rules": {"title": "title::text"}}


def anchor(url, text):
    return f'<a href="{url}">{text}</a>'


def calendar(request):
    day = date.fromisoformat(request.path.rpartition("/")[2])
    near = [day + timedelta(days) for days in (-1, 1)]
    links = [anchor(f"/calendar/{each}", f"{each:%d %B}") for each in near]
    return page(*links, text=f"Nothing is planned for {day}. Made in {request.start:.4f} seconds.")


def facets(request):
    chosen = dict(parse_qsl(urlsplit(request.path).query))
    more = [
        anchor("/shop?" + urlencode(chosen | {key: value}), value)
        for key in ("colour", "size", "make", "cut", "cloth", "age", "fit")
        for value in ("one", "two", "three")
        if key not in chosen
    ]
    return page(*more, "/item/1", "/item/2", text=f"You chose {', '.join(chosen.values())}.")


def sessions(name):
    """Thirty real pages in a chain. Every answer hands out a new session id."""
    ids = itertools.count(0xA00000000)

    def answer(request):
        number, sid = int(urlsplit(request.path).path[1:] or 0), next(ids)
        links = [f"/{each}?{name}={sid:x}" for each in (0, 1, 2, min(number + 1, 29))]
        return page(*links, title=f"Room {number}", text=prose(number))

    return answer


def trapped(serve):
    return serve(
        {
            "calendar.test/": page("/calendar/2024-01-01", "/item/1"),
            "calendar.test/item/1": page(),
            "calendar.test/*": calendar,
            "facets.test/": page("/shop"),
            "facets.test/item/1": page(),
            "facets.test/item/2": page(),
            "facets.test/*": facets,
            "sessions.test/*": sessions("sid"),
            "tokens.test/*": sessions("k"),
            "loop.test/*": page("again/"),
            "fork.test/*": page("a/", "b/"),
            "forks.test/*": page("a/", "b/", "c/", text="The server ignores the path."),
            "/robots.txt": 404,
        }
    )


@pytest.mark.parametrize(
    "job",
    [{"process_patterns": "/item/"}, {"order": "breadth", "concurrency": 4}, {"order": "depth"}],
    ids=["learned", "breadth on PostgreSQL", "depth"],
)
def test_traps_are_cut_with_their_reason(serve, crawl, request, job):
    if "concurrency" in job:
        job = job | {"state": request.getfixturevalue("postgresql")}
    web = trapped(serve)
    most = dict.fromkeys(["calendar", "facets", "sessions", "tokens"], 300)
    most |= dict.fromkeys(["loop", "fork", "forks"], 30)
    seeds = [f"http://{name}.test/" for name in most]
    run = crawl(seeds=seeds, proxy=web, settings=QUICK, max_crawl=3000, **TITLES, **job)

    fetched = {name: len(web.pages(f"{name}.test")) for name in most}
    assert all(fetched[name] <= most[name] for name in most), fetched
    for name in most:
        rows = [row for url, row in run.ledger.items() if url.startswith(f"http://{name}.test/")]
        reasons = {row["reason"] for row in rows if row["outcome"] == "TRAP"}
        setting = "CRAWLPOLICY_TRAP_PAGES=100" if most[name] > 30 else "CRAWLPOLICY_TRAP_REPEATS=5"
        assert reasons, name
        assert all(setting in reason for reason in reasons)
    assert {url for url, outcome in run.outcomes.items() if outcome == "TRAP"}.isdisjoint(
        web.urls()
    )
    assert "PENDING" not in run.outcomes.values()
    for host in ("sessions.test", "tokens.test"):
        assert {urlsplit(path).path for path in web.pages(host)} >= {f"/{n}" for n in range(30)}
    assert {"http://calendar.test/item/1", "http://facets.test/item/2"} <= set(run.urls)


def test_the_settings_lift_the_cuts(serve, crawl):
    web = trapped(serve)
    run = crawl(
        seeds=["http://sessions.test/", "http://loop.test/"],
        proxy=web,
        settings={"CRAWLPOLICY_TRAP_PAGES": 0, "CRAWLPOLICY_TRAP_REPEATS": 0},
        max_crawl_per_host=60,
        **TITLES,
    )
    assert len(web.pages("loop.test")) == len(web.pages("sessions.test")) == 60
    assert "TRAP" not in run.outcomes.values()


def test_pages_with_content_of_their_own_are_never_cut(serve, crawl):
    """Each of these is longer than any run of dull pages may be."""
    size, start = 120, date(2024, 1, 1)
    routes = {"/robots.txt": 404}
    for n in range(size):
        onward = min(n + 1, size - 1)
        day, next_day = (start + timedelta(days) for days in (n, onward))
        routes |= {
            # A listing that says nothing, of products that differ in their number alone.
            f"shop.test/list?page={n}": page(f"/list?page={onward}", f"/item/{n}", text="All"),
            f"shop.test/item/{n}": page(f"/item/{n * 7 % size}", text=f"This is item {n}."),
            f"diary.test/calendar/{day}": page(f"/calendar/{next_day}"),
            f"rates.test/day/{day}": page(
                f"/day/{next_day}", text=f"Euro 1.{n:03}, pound 2.{n:03}, yen 90.{n:03}"
            ),
        }
    twice = ["/docs/docs/", "/a/b/a/b/", "/2001/01/01/01/01/01/01/", "/ann/ann/tree/main/ann/"]
    routes |= {f"names.test{path}": page() for path in twice} | {"names.test/": page(*twice)}
    web = serve(routes)
    seeds = ["shop.test/list?page=0", f"diary.test/calendar/{start}", f"rates.test/day/{start}"]
    crawl(
        seeds=[f"http://{seed}" for seed in [*seeds, "names.test/"]],
        proxy=web,
        settings={"CRAWLPOLICY_TRAP_PAGES": 30},
        **TITLES,
    )
    assert web.urls() == sorted(f"http://{key}" for key in routes if key != "/robots.txt")


def test_ever_new_canonical_urls_end(serve, crawl):
    ids = itertools.count()
    site = serve(lambda request: page(text="Welcome.", canonical=f"/?sid={next(ids)}"))
    run = crawl(seeds=site.url(), extract="url", max_crawl=50)

    assert len(site.pages()) == 11
    assert "TRAP" in run.outcomes.values()
