import csv
import json
from xml.etree import ElementTree

from tests.harness import page


def test_feeds_are_safe_and_their_columns_follow_from_the_arguments(serve, crawl, tmp_path):
    later = page(title="=HYPERLINK(1)", body='<b class="cost">-3.50</b>')
    site = serve({"/": page("/later"), "/later": later})
    table, document = tmp_path / "items.csv", tmp_path / "items.xml"
    arguments = {"seeds": site.url(), "extract": "page", "rules": {"net cost": ".cost::text"}}
    crawl(**arguments, feed=None, options=["-o", table, "-o", document])
    cost = ElementTree.parse(document).find("item/net_cost[.='-3.50']")
    assert cost.get("name") == "net cost"

    crawl(**arguments, feed=None, options=["-o", table])
    with table.open(newline="", encoding="utf-8") as file:
        rows = list(csv.DictReader(file))
    assert [row["url"] for row in rows] == [site.url(), site.url("/later")] * 2
    assert (rows[1]["title"], rows[1]["net cost"]) == ("'=HYPERLINK(1)", "-3.50")
    assert isinstance(json.loads(rows[1]["directives"]), dict)


def test_a_crawl_with_no_item_still_has_the_users_header(serve, crawl):
    run = crawl(
        seeds=serve({"/": page()}).url(),
        process_patterns="/nothing/",
        feed=None,
        options=["-O", "-:csv"],
        settings={"FEED_EXPORT_FIELDS": "title,url"},
    )
    assert run.stdout.splitlines() == ["title,url"]
