"""An item for each record: following a listing, its changes, and items of several pages."""

import csv
import json
import signal

import pytest

from tests.harness import Response, page, prose, robots
from tests.harness.listing import Listing
from tests.harness.mirrors import changes_in, exported, in_folder, replayed

PAGES = ["/list", "/list?page=2", "/list?page=3"]
SKU = {"rules": {"sku": ".sku::text"}}


@pytest.fixture
def shop():
    return Listing(dict.fromkeys(range(10), 20))


@pytest.fixture
def site(serve, shop):
    return serve(shop)


@pytest.fixture
def job(site, tmp_path):
    return {"seeds": site.url("/list"), "rows": "auto", "changes": tmp_path / "changes.jsonl"}


def told(job, round_):
    lines = (line for line in changes_in(job["changes"]) if line["round"] == round_)
    return {int(line["url"].rpartition("/")[2]): line["change"] for line in lines}


def summary_of(crawl):
    return json.loads(crawl.command("report", "--json").stdout)


def test_a_listing_gives_a_row_for_each_card_and_limits_count_rows(site, crawl, job, tmp_path):
    assert len(crawl(**job, max_process=6).items) == 6
    table = tmp_path / "kettles.csv"
    run = crawl(**job, options=["-O", table], folder=tmp_path / "copy")

    assert site.pages() == PAGES
    assert [item["title"] for item in run.items] == [f"Kettle {n}" for n in range(10)]
    last = run.items[-1]
    assert (last["key"], last["url"]) == (site.url("/item/9"),) * 2
    assert (last["page_url"], last["price"], last["directives"]) == (
        site.url(PAGES[2]),
        "20.00",
        {},
    )
    assert run.outcomes["/about"] == "NOT_MATCHED"
    assert summary_of(crawl)["listings"] == [{"url": job["seeds"], "stated": 10, "found": 10}]
    with table.open(encoding="utf-8-sig") as file:
        assert [row["price"] for row in csv.DictReader(file)] == ["20.00"] * 10
    assert sorted(in_folder(tmp_path / "copy")) == [*map(site.url, PAGES)]

    site.forget()
    again = crawl(**job, folder=tmp_path / "copy")
    assert [each["key"] for each in again.items] == [each["key"] for each in run.items]


@pytest.mark.parametrize("engine", ["folder", "postgresql"])
def test_only_true_differences_of_a_listing_are_changes(shop, crawl, job, request, engine):
    state = crawl.state if engine == "folder" else request.getfixturevalue("postgresql")
    job |= {"state": state, "settings": {"RETRY_TIMES": 0}}
    crawl(**job)

    shop.prices = dict.fromkeys([10, 9, 8, 7, 6, 5, 4, 3, 2, 1], 20) | {5: 25}
    assert len(crawl(**job, only_new=True).items) == 2
    assert told(job, 2) == {10: "new", 5: "changed", 0: "deleted"}

    # The last record of the first page moves to the second, which is lost.
    shop.prices = {11: 20} | shop.prices
    shop.instead = {PAGES[1]: 404}
    crawl(**job)
    assert told(job, 3) == {11: "new"}

    del shop.prices[1]
    shop.instead, shop.surplus = {}, 1
    assert "says that it has 11 records, but 10 were found" in crawl(**job).stderr
    assert told(job, 4) == {}

    shop.surplus = 0
    crawl(**job)
    assert told(job, 5) == {1: "deleted"}
    assert replayed(job["changes"]) == exported(crawl, state=state)


def test_a_notice_in_a_listing_does_not_cut_off_the_pages_behind_it(shop, crawl, job):
    shop.prices, shop.surplus = dict.fromkeys(range(16), 20), None
    crawl(**job)
    for trouble in "<h1>Hetkinen</h1><p>Palaamme pian.", 500, 404:
        shop.instead = {PAGES[1]: trouble}
        crawl(**job, settings={"RETRY_TIMES": 0})
    assert len(replayed(job["changes"])) == 16


@pytest.mark.parametrize("move", ["to the top", "off the first page"])
def test_a_record_that_slips_past_while_the_listing_moves_stays(serve, shop, crawl, job, move):
    def answer(request):
        if is_moving and request.path == PAGES[1]:
            shop.prices = {9: 20} | shop.prices if move == "to the top" else later
        return shop(request)

    later, is_moving = dict.fromkeys(range(1, 10), 20), False
    shop.surplus = None if move == "to the top" else 0
    job["seeds"] = serve(answer).url("/list")
    crawl(**job)
    is_moving = True
    assert len(crawl(**job).items) == 9
    assert told(job, 2) == {}

    shop.prices, is_moving = later, False
    crawl(**job)
    assert told(job, 3) == {0: "deleted"}


def test_a_changed_card_gives_the_price_while_its_page_fails(shop, crawl, job):
    job |= {"details": True, "extract": "product", "settings": {"RETRY_TIMES": 0}}
    shop.instead = {"/item/1": page(body="<p class=price>$20.00</p><p>SKU: K-1</p>")}
    crawl(**job)
    shop.prices[1], shop.instead = 5, {"/item/1": 500}
    item = crawl(**job).item("/item/1")
    assert (item["price"], item["sku"]) == ("5.00", "K-1")


def test_a_misspelt_column_or_setting_is_named(crawl, job):
    settings = {"FEED_EXPORT_FIELDS": "title,prise,summary", "CRAWLPOLICY_OBEY_DIRECTIVE": False}
    log = crawl(**job, settings=settings).stderr
    assert log.count("A column is empty") == 1
    assert "'prise'; did you mean price?" in log
    assert "did you mean CRAWLPOLICY_OBEY_DIRECTIVES?" in log


def test_a_json_answer_leads_on_until_it_repeats_itself(serve, crawl):
    def answer(request):
        number = int(request.path.rpartition("=")[2])
        entries = [{"id": 100 + 2 * min(number, 2) + n, "key": "theirs"} for n in range(2)]
        link = {"Link": f'</api?p={number + 1}>; rel="next"'}
        return Response(json.dumps(entries), content_type="application/json", headers=link)

    site = serve({"*": answer, "/robots.txt": 404})
    run = crawl(seeds=site.url("/api?p=1"), rows="auto")

    assert site.pages() == ["/api?p=1", "/api?p=2", "/api?p=3"]
    assert [(item["id"], item["key_2"]) for item in run.items] == [
        (n, "theirs") for n in range(102, 106)
    ]


def test_a_json_record_is_completed_from_its_own_answer(serve, crawl):
    def answer(data):
        return Response(json.dumps(data), content_type="application/json")

    entries = [{"id": n, "url": f"/api/{n}", "name": f"Tea {n}"} for n in (1, 2)]
    own = {f"/api/{n}": answer({"data": {"id": n, "origin": f"Garden {n}"}}) for n in (1, 2)}
    site = serve({"/api": answer({"results": entries})} | own)
    run = crawl(seeds=site.url("/api"), rows="auto", details=True)

    found = sorted((item["name"], item["origin"]) for item in run.items)
    assert found == [("Tea 1", "Garden 1"), ("Tea 2", "Garden 2")]


def test_records_that_differ_and_share_a_key_are_told(serve, crawl):
    def answer(name, following):
        data = {"results": [{"id": 1, "name": name}, {"id": name}], "next": following}
        return Response(json.dumps(data), content_type="application/json")

    site = serve({"/api": answer("Assam", "/api?page=2"), "/api?page=2": answer("Sencha", None)})
    run = crawl(seeds=site.url("/api"), rows="auto")

    assert len(run.items) == 3
    assert "Left out 1 item with the key of another" in run.stderr


def test_details_complete_each_record_and_only_changed_cards_cost_a_request(shop, site, crawl, job):
    job |= SKU | {"details": "changed", "settings": {"RETRY_TIMES": 0}}
    shop.instead = {"/item/0": 500}
    run = crawl(**job)
    assert {item["title"]: (item["price"], item["sku"]) for item in run.items} == {
        f"Kettle {n}": ("20.00", f"K-{n}" if n else None) for n in range(10)
    }
    assert site.pages() == sorted([*PAGES, *(f"/item/{n}" for n in range(10))])

    shop.prices |= {1: 21, 2: 22}
    shop.instead = {"/item/2": 500, "/robots.txt": robots("User-agent: *", "Disallow: /item/3")}
    site.forget()
    run = crawl(**job)

    assert site.pages() == ["/item/0", "/item/1", "/item/2", *PAGES]
    assert told(job, 2) == dict.fromkeys(range(4), "changed")
    assert [(run.item(f"/item/{n}")["price"], run.item(f"/item/{n}")["sku"]) for n in range(5)] == [
        *[("20.00", "K-0"), ("21.00", "K-1"), ("22.00", "K-2")],
        *[("20.00", None), ("20.00", "K-4")],
    ]


def test_whole_records_pass_a_pipeline_once_and_outlast_a_kill(shop, site, crawl, job, tmp_path):
    (tmp_path / "mine.py").write_text(
        "class Label:\n    def process_item(self, item):\n"
        "        return {**item, 'label': f\"{item['sku']} {item['price']}\"}"
    )
    pipelines = {"mine.Label": 1, "crawlpolicy.pipelines.commit.CommitPipeline": 2}
    job |= SKU | {"details": True, "key": "sku", "env": {"PYTHONPATH": str(tmp_path)}}
    job["settings"] = {"ITEM_PIPELINES": pipelines}
    shop.instead = {"/item/5": Response(delay=60)}
    crawl.start(**job).until(lambda: site.requests("/item/5")).signal(signal.SIGKILL).wait()
    shop.instead = {}
    run = crawl(**job)

    assert sorted((item["key"], item["label"]) for item in run.items) == [
        (f"{site.host}#sku=K-{n}", f"K-{n} 20.00") for n in range(10)
    ]


def test_an_item_with_a_key_may_move_and_has_no_copies(serve, crawl, tmp_path):
    def kettle(sku):
        return page(body=f"<p class=sku>{sku}</p>")

    routes = {"/p/a": kettle("A"), "/p/b": kettle("B"), "/p/copy": kettle("A"), "/p/none": page()}
    site, changes = serve(routes | {"/": page(*routes)}), tmp_path / "changes.jsonl"
    job = SKU | {"seeds": site.url(), "process_patterns": "/p/", "extract": "custom"}
    job |= {"key": "sku", "changes": changes, "order": "breadth"}
    assert crawl(**job).paths == ["/p/a", "/p/b", "/p/none"]
    assert summary_of(crawl)["same_key"] == 1

    site.routes |= {"/": page("/p/copy", "/p/a", "/p/moved", "/p/none"), "/p/moved": kettle("B")}
    run = crawl(**job)

    assert run.row("/p/copy")["duplicate_of"] == site.url("/p/a")
    [moved] = changes_in(changes)[3:]
    assert (moved["change"], moved["url"]) == ("changed", site.url("/p/moved"))
    assert moved["previous"] == {"url": site.url("/p/b")}


def test_the_pages_of_an_article_are_joined_unless_one_fails(serve, crawl):
    def part(number, **options):
        pager = " ".join(
            f"<a href='/story{f'?page={n}' * (n > 1)}'>{n}</a>" if n != number else f"<b>{n}</b>"
            for n in (1, 2, 3)
        )
        more = f"<div class=pagination>{pager}</div>"
        return page(title="Story", text=prose(number, 12), body=more, **options)

    paths = ["/story", "/story?page=2", "/story?page=3"]
    site = serve({path: part(n) for n, path in enumerate(paths, 1)} | {"/": page(*paths[::-1])})
    site.routes[paths[1]] = part(2, robots="nosnippet")
    job = {"seeds": site.url(), "process_patterns": "/story", "extract": "article", "join": True}
    job |= {"order": "breadth", "settings": {"RETRY_TIMES": 0}}
    [item] = crawl(**job).items

    assert (item["url"], item["pages"]) == (site.url("/story"), [*map(site.url, paths)])
    assert all(prose(n, 12) in item["text"] for n in (1, 2, 3))
    assert item["directives"] == {"nosnippet": True}
    assert site.pages() == ["/", *paths]

    good = exported(crawl)
    for failing in paths[:2]:
        routes = dict(site.routes)
        site.routes[failing] = 500
        assert crawl(**job).items == []
        site.routes = routes
    assert exported(crawl) == good


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"rows": "div["}, "rows:"),
        ({"rows": "post"}, "did you mean posts?"),
        ({"options": ["rows=auto"]}, "write -a before the argument 'rows'"),
        ({"details": True}, "needs rows"),
        ({"rows": "auto", "join": True}, "cannot go with rows"),
    ],
)
def test_arguments_that_cannot_work_are_refused(crawl, arguments, message):
    assert message in crawl(seeds="a.test", code=2, **arguments).stderr
