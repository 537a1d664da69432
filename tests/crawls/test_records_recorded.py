"""Records from what real software answered, against what its database held."""

from collections import Counter

from tests.harness import recorded
from tests.harness.recorded import ORIGIN


def test_datasette_s_rows(serve, crawl):
    site = serve(recorded.routes("datasette"))
    run = crawl(seeds=f"{ORIGIN}/reg/packages", rows="auto", proxy=site)

    truth = recorded.truth("datasette")
    assert [{name: item[name] for name in truth[0]} for item in run.items] == [
        row | {"id": str(row["id"])} for row in truth
    ]
    assert len(site.pages()) == 5


def test_mybb_s_posts(serve, crawl):
    site = serve(recorded.routes("mybb"))
    run = crawl(like=f"{ORIGIN}/showthread.php?tid=1", rows="posts", proxy=site)

    posts = recorded.truth("mybb")
    found = Counter(
        (post["mark"], item["author"])
        for item in run.items
        for post in posts
        if f"({post['mark']})" in item["text"]
    )
    assert found == Counter((post["mark"], post["author"]) for post in posts)
    assert len(run.items) == len(posts)


def test_woocommerce_s_things_that_can_be_bought(serve, crawl):
    site = serve(recorded.routes("woocommerce"))
    run = crawl(seeds=f"{ORIGIN}/shop/", process_patterns="/product/", rows="variants", proxy=site)

    def offers(things):
        return sorted((each["sku"], float(each["price"]), each["availability"]) for each in things)

    assert offers(run.items) == offers(recorded.truth("woocommerce"))
