"""A round that would take much away is held, and says so."""

import csv
import json

import pytest

from tests.harness import Response, fan, page, robots
from tests.harness.mirrors import changes_in, exported, in_folder, replayed

RULES = {"name": "h1::text", "price": ".price::text", "stock": ".stock::text"}


def product(price="10", stock="in", css="price", **options):
    return page(body=f"<b class={css}>{price}</b><i class=stock>{stock}</i>", **options)


def shop(numbers, **options):
    paths = [f"/p/{n}" for n in numbers]
    return {"/": page(*paths)} | dict.fromkeys(paths, product(**options))


@pytest.fixture
def job(tmp_path):
    job = {"process_patterns": "/p/", "extract": "custom", "rules": RULES}
    return job | {"changes": tmp_path / "changes.jsonl"}


def told(job, round_):
    return [line for line in changes_in(job["changes"]) if line["round"] == round_]


@pytest.mark.parametrize("engine", ["folder", "postgresql"])
def test_a_redesign_is_held_until_it_is_mended_or_accepted(serve, crawl, job, request, engine):
    site, hook = serve(shop(range(12))), serve({"/": 200})
    state = crawl.state if engine == "folder" else request.getfixturevalue("postgresql")
    job |= {"seeds": site.url(), "alert": hook.url(), "only_new": True, "state": state}
    crawl(**job)

    site.routes = shop(range(12), css="amount") | {"/p/0": product("11")}
    run = crawl(**job, code=4)
    assert [item["price"] for item in run.items] == ["11", *[None] * 11]
    assert [(line["item"]["price"], line["previous"]) for line in told(job, 2)] == [
        ("11", {"price": "10"})
    ]
    assert "values of price would fall from 12 to 1" in run.stderr
    assert "price 1 (last round 12)" in run.stderr
    assert (run.stats["finish_reason"], run.stats["crawlpolicy/items/held"]) == ("held", 11)
    [alert] = [json.loads(each.body) for each in hook.log]
    assert (alert["state"], alert["exit_code"], alert["fields"]["price"]) == ("held", 4, 1)
    assert "redesigned" in alert["reason"]
    listed = json.loads(crawl.command("jobs", "--json", state=state).stdout)
    assert (listed["state"], listed["held"], listed["changed"]) == ("held", 11, 1)

    site.routes = shop(range(12)) | {"/p/0": product("11")}
    assert [item["price"] for item in crawl(**job).items] == ["10"] * 11
    assert (told(job, 3), len(hook.log)) == ([], 1)

    site.routes = shop(range(12), css="amount")
    crawl(**job | {"max_loss": 1})
    assert [line["item"]["price"] for line in told(job, 4)] == [None] * 12
    assert replayed(job["changes"]) == exported(crawl, state=state)


def test_deletions_are_held_for_a_time_but_a_sites_wishes_are_not(serve, crawl, job):
    site = serve(shop(range(12)))
    job |= {"seeds": site.url()}
    crawl(**job)

    site.routes = shop(range(3)) | {"/p/0": product(robots="noindex")}
    site.routes["/robots.txt"] = robots("User-agent: *", "Disallow: /p/11")
    assert "items would fall from 10 to 2" in crawl(**job, code=4).stderr
    assert [line["url"] for line in told(job, 2)] == [site.url("/p/0"), site.url("/p/11")]
    crawl(**job, code=4)

    crawl(**job, settings={"CRAWLPOLICY_HOLD_HOURS": 0})
    assert [line["change"] for line in told(job, 4)] == ["deleted"] * 8

    site.routes["/robots.txt"] = robots("User-agent: *", "Disallow: /")
    crawl(**job, code=1)
    assert replayed(job["changes"]) == {}


def test_churn_the_end_of_a_sale_and_new_rules_are_not_held(serve, crawl, job):
    site = serve(shop(range(8)))
    job |= {"seeds": site.url(), "job_name": "shop", "rules": {"regular_price": ".price::text"}}
    crawl(**job)
    site.routes = shop(range(6, 14), css="amount")
    crawl(**job)
    changes = [line["change"] for line in told(job, 2)]
    assert sorted(changes) == ["changed"] * 2 + ["deleted"] * 6 + ["new"] * 6

    run = crawl(**job | {"process_patterns": "/p/6"}, restart=True)
    assert "0 new, 0 changed, 1 unchanged, 7 vanished" in run.stderr
    assert list(replayed(job["changes"])) == [site.url("/p/6")]


def test_watched_fields_reach_a_csv_file(serve, crawl, job, tmp_path):
    site = serve(shop(range(3)))
    job |= {"seeds": site.url(), "watch": "price", "changes": tmp_path / "changes.csv"}
    crawl(**job)
    site.routes = shop(range(2), stock="out") | {"/p/1": product("=9", stock="low")}
    run = crawl(**job, only_new=True)

    with job["changes"].open(encoding="utf-8-sig", newline="") as file:
        rows = list(csv.reader(file))
    one, two = site.url("/p/1"), site.url("/p/2")
    assert rows[0] == ["round", "change", "key", "url", "field", "old", "new"]
    assert rows[3:] == [
        ["1", "new", two, two, "price", "", "10"],
        ["2", "changed", one, one, "price", "10", "'=9"],
        ["2", "deleted", two, two, "", "", ""],
    ]
    assert run.paths == ["/p/1"]
    assert [item["stock"] for item in exported(crawl).values()] == ["in", "low"]
    assert "did you mean price" in crawl(**job | {"watch": "prise"}, code=2).stderr.lower()


def test_a_new_state_removes_no_file_and_a_moved_page_keeps_its_name(serve, crawl, tmp_path):
    site, folder = serve(fan(4) | {"/install.html": page()}), tmp_path / "copy"
    site.routes["/"] = page("/install.html", *(f"/p/{n}" for n in range(4)))
    job = {"seeds": site.url(), "folder": folder, "extract": "page", "order": "breadth"}
    crawl(**job)
    job["state"] = tmp_path / "new"
    crawl(**job, max_crawl=2)
    assert len(in_folder(folder)) == 6

    site.routes |= {"/": page("/install", "/p/0", "/p/1"), "/install": page()}
    site.routes["/p/0"] = page(robots="noindex")
    crawl(**job, restart=True)
    names = sorted(path.name for path in folder.rglob("*.md"))
    assert names == ["1.md", "2.md", "3.md", "index.md", "install.md"]
    assert site.url("/install") in in_folder(folder)


def test_the_same_twin_wins_each_round(serve, crawl, job):
    twin = Response("<h1>Kettle</h1><b class=price>10</b>")
    site = serve({"/": page("/p/a", "/p/b"), "*": twin, "/robots.txt": 404})
    job |= {"seeds": site.url(), "order": "breadth"}
    assert crawl(**job).paths == ["/p/a"]

    site.routes["/"] = page("/p/c", "/p/b", "/p/a")
    assert crawl(**job).paths == ["/p/a"]
    assert told(job, 2) == []


def test_an_alert_tells_of_a_stopped_host_and_of_a_state_that_cannot_be_used(
    serve, crawl, tmp_path
):
    hook, broken = serve({"/": 200}), tmp_path / "broken"
    broken.mkdir()
    (broken / "crawlpolicy.sqlite3").write_text("no database" * 100)
    job = {"seeds": serve({"/": 503}).url(), "alert": hook.url()}
    assert crawl(**job, code=3).stats["finish_reason"] == "host_stopped"
    crawl(**job, state=broken, code=1)

    stopped, failed = (json.loads(each.body) for each in hook.log)
    assert (stopped["exit_code"], failed["exit_code"]) == (3, 1)
    assert "503" in stopped["reason"]
    assert "damaged" in failed["reason"]


@pytest.mark.parametrize(("name", "cause"), [("a.csv", "other columns"), ("a.xlsx", ".jsonl")])
def test_a_file_that_changes_would_spoil_is_refused(serve, crawl, tmp_path, name, cause):
    site, file = serve(fan(1)), tmp_path / name
    file.write_text("url,price\n")
    assert cause in crawl(seeds=site.url(), changes=file, code=2).stderr
    assert (file.read_text(), site.log) == ("url,price\n", [])
