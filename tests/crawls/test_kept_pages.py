"""Kept pages give the job's items again, obey their sites, and spare them a download."""

import json
from contextlib import closing

import pytest

from crawlpolicy.store.location import connect
from crawlpolicy.store.reader import JobReader
from tests.harness import Response, page, prose, robots
from tests.harness.listing import Listing
from tests.harness.runner import path_of

RULES = {"price": ".price::text"}


def product(number, price="price", **options):
    body = f'<p class="{price}">{number}.50</p><p>{prose(str(number))}</p><img src="/{number}.png">'
    return page(body=body, etag=True, **options)


def shop(count):
    products = {f"/p/{n}": product(n) for n in range(count)}
    return {"/": page(*products, etag=True), **products}


def kept(state):
    with closing(connect(str(state), create=False)) as database:
        pages = JobReader.open(database).tables.copies.pages()
        return {path_of(each.document.url): each.document.body.decode() for each in pages}


def lines_of(run):
    return sorted(map(json.loads, run.stdout.splitlines()), key=lambda item: item["url"])


def by_url(items):
    return sorted(items, key=lambda item: item["url"])


@pytest.fixture(params=["folder", "postgresql"])
def state(request, crawl):
    return crawl.state if request.param == "folder" else request.getfixturevalue("postgresql")


def test_reextract_gives_the_jobs_items_and_tells_what_other_rules_change(serve, crawl):
    site = serve(shop(4))
    site.routes |= {
        "/p/0": product(0, headers={"X-Robots-Tag": "noimageindex", "Set-Cookie": "id=crumb7"}),
        "/p/1": product(1, robots="noarchive"),
        "/p/3": Response("Grüße".encode("cp1252"), content_type="text/plain; charset=cp1252"),
    }
    job = {"seeds": site.url(), "process_patterns": "/p/", "include": "markdown,links"}
    items = by_url(crawl(**job, rules=RULES).items)
    site.forget()

    same = crawl.command("reextract", "-O", "-:jsonl")
    assert lines_of(same) == [item for item in items if path_of(item["url"]) != "/p/1"]
    assert "No value is gained, lost or changed" in same.stderr
    assert "1 page with an item had no copy" in same.stderr

    rules = {"first": "p::text", "title": ".price::text"}
    shown = crawl.command("reextract", "-O", crawl.folder / "new.csv", rules=rules).stdout
    table = {name: figures for name, *figures in map(str.split, shown.splitlines()[3:6])}
    assert table["first"] == ["2", "2", "0", "0"]
    assert table["price"] == ["0", "0", "2", "0"]
    assert table["title"][1:] == ["0", "0", "2"]
    assert f'title changed: "{items[0]["title"]}" -> "0.50" at {site.url("/p/0")}' in shown

    records = lines_of(crawl.command("reextract", "-O", "-:jsonl", rows=".price", rules=""))
    assert [path_of(record["page_url"]) for record in records] == ["/p/0", "/p/2"]
    assert records[0]["directives"] == {"noimageindex": True}
    assert "reextract" in crawl.command("export", "-O", "-:jsonl", rules=RULES, code=2).stderr
    assert lines_of(crawl.command("export", "-O", "-:jsonl")) == items
    assert site.log == []

    listed = json.loads(crawl.command("jobs", "--json").stdout)
    assert listed["kept_pages"] == 3
    crawl.command("jobs", "--drop-pages", listed["name"])
    assert "no kept page" in crawl.command("reextract", code=1).stderr


def test_items_of_several_pages_are_put_together_again(serve, crawl):
    def part(number):
        more = f"<div class=pagination><a rel=next href='/story?page={number + 1}'>Next</a></div>"
        return page(title="Story", text=prose(number, 12), body=more if number == 1 else "")

    site = serve({"*": Listing({n: 10 + n for n in range(11)})})
    site.routes |= {"/story": part(1), "/story?page=2": part(2)}
    job = {"seeds": site.url("/list"), "rows": "auto", "details": "changed", "key": "sku"}
    job["rules"] = {"sku": ".sku::text"}
    crawl(**job)
    records = crawl(**job).items
    again = crawl.command("reextract", "-O", "-:jsonl")
    assert [*map(json.loads, again.stdout.splitlines())] == records
    assert [record["sku"] for record in records] == [f"K-{n}" for n in range(11)]

    [item] = crawl(seeds=site.url("/story"), extract="article", join=True).items
    assert len(item["pages"]) == 2
    assert lines_of(crawl.command("reextract", "-O", "-:jsonl")) == [item]


def test_copies_follow_the_site_and_its_wishes(serve, crawl, state):
    site = serve(shop(12))
    job = {"seeds": site.url(), "process_patterns": "/p/", "extract": "custom", "rules": RULES}
    job |= {"state": state, "max_loss": 1}
    crawl(**job)
    before = kept(state)
    assert len(before) == 12

    notice = Response("<title>Back soon</title><p>We'll be back soon!")
    site.routes |= {
        "/robots.txt": robots("User-agent: *", "Disallow: /p/0"),
        "/p/1": product(1, robots="noindex"),
        "/p/2": product(2, headers={"X-Robots-Tag": "noarchive"}),
        "/p/3": 404,
        "/p/4": 500,
        "/p/5": product(5, price="redesigned"),
        **dict.fromkeys(["/p/6", "/p/7", "/p/8"], notice),
    }
    crawl(**job, settings={"RETRY_TIMES": 0})
    after = kept(state)
    assert "redesigned" in after.pop("/p/5")
    assert after == {f"/p/{n}": before[f"/p/{n}"] for n in (4, 6, 7, 8, 9, 10, 11)}

    crawl(**job, headers="Authorization: Bearer x", settings={"RETRY_TIMES": 0})
    assert kept(state) == {}
    crawl(**job, settings={"RETRY_TIMES": 0})
    assert kept(state).keys() == {"/p/5", "/p/9", "/p/10", "/p/11"}


def test_a_page_that_must_be_extracted_again_costs_only_a_304(serve, crawl):
    site = serve(shop(3) | {"/p/0": product(0, robots="max-snippet:4")})
    job = {"seeds": site.url(), "process_patterns": "/p/", "job_name": "shop", "extract": "page"}
    crawl(**job)
    site.routes["/p/2"] = product(22)
    site.forget()

    run = crawl(**job, rules=RULES, restart=True, warc=crawl.folder / "a.warc.gz")
    statuses = {request.path: request.status for request in site.log if "/p/" in request.path}
    assert statuses == {"/p/0": 304, "/p/1": 304, "/p/2": 200}
    assert [item["price"] for item in by_url(run.items)] == ["0.50", "1.50", "22.50"]
    assert run.item("/p/0")["directives"] == {"max-snippet": 4}
    assert "kept copy" in run.row("/p/1")["reason"]

    # Like another release, a folder changes what is made of a page, and no value but `markdown`.
    site.forget()
    run = crawl(**job, rules=RULES, folder=crawl.folder / "copy", watch="price", only_new=True)
    assert {request.status for request in site.log if "/p/" in request.path} == {304}
    assert run.items == []


def test_a_copy_that_cannot_be_read_is_downloaded_again(serve, crawl):
    site = serve(shop(2))
    job = {"seeds": site.url(), "process_patterns": "/p/", "job_name": "shop", "extract": "custom"}
    crawl(**job, rules={"name": "h1::text"})
    with closing(connect(str(crawl.state), create=False)) as database:
        database.execute("UPDATE copies SET packed = ? WHERE url LIKE '%/1'", [b"damaged"])
    site.forget()

    run = crawl(**job, rules=RULES, restart=True)
    assert [request.status for request in site.requests("/p/1")] == [304, 200]
    assert [item["price"] for item in by_url(run.items)] == ["0.50", "1.50"]
