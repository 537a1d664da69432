from collections import Counter

import pytest

from crawlpolicy.reporting.html.chart import Chart, Point
from crawlpolicy.reporting.html.rules import RuleTally
from crawlpolicy.reporting.html.sample import Sample
from crawlpolicy.reporting.html.tree import PathTree
from crawlpolicy.store.reader import LedgerEntry

BLANK = LedgerEntry("", "OK", "", False, False, 1, None, "link", None, 0, None, None, None)


def entry(path, **fields):
    return BLANK._replace(url=f"https://a.test{path}", **fields)


def grow(entries):
    tree = PathTree(len(entries))
    for each in sorted(entries):
        tree.add(each)
    return tree.finish()


def nodes(node):
    return 1 + sum(map(nodes, node.children))


def test_the_tree_counts_what_lies_under_each_path():
    (site,) = grow(
        [
            entry("/", crawled=True),
            entry("/en/p/1", processed=True, crawled=True),
            entry("/en/p/2", outcome="HTTP_ERROR"),
            entry("/en-route", outcome="NOT_MATCHED"),
            entry("/find?q=a/b", outcome="ROBOTS_BLOCKED"),
            entry(".other/", outcome="OUT_OF_SCOPE"),
            BLANK._replace(url="not a URL", outcome="INVALID_URL"),
        ]
    ).children
    assert (site.urls, site.crawled, site.fates["processed"], site.skipped) == (5, 2, 1, 3)
    assert [(each.name, each.urls) for each in site.children] == [
        ("en/p/", 2),
        ("en-route", 1),
        ("find?", 1),
    ]
    assert site.children[0].prefix == "https://a.test/en/p/"


def test_a_wide_tree_keeps_its_largest_branches_and_its_totals():
    small = [entry(f"/a{n}/{n % 3}/x") for n in range(5000)]
    (site,) = grow(small + [entry(f"/z/{n}") for n in range(50)]).children
    assert (site.children[0].name, site.children[0].urls) == ("z/", 50)
    assert sum(each.urls for each in [*site.children, site.rest]) == site.urls == 5050
    assert nodes(site) < 50


def test_a_sample_has_all_of_the_rare_outcomes_and_a_spread_of_the_others():
    outcomes = {"OK": 5000, "NOT_MATCHED": 700, "TRAP": 4}
    sample = Sample(outcomes, most=100)
    for outcome, count in outcomes.items():
        for n in range(count):
            sample.add(entry(f"/{n}", outcome=outcome, hop=n))
    kept = Counter(each.outcome for each in sample.entries)
    assert kept == {"OK": 48, "NOT_MATCHED": 48, "TRAP": 4}
    assert max(each.hop for each in sample.entries) > 4800
    assert not sample.complete


def test_rows_that_came_after_the_counts_are_kept():
    sample = Sample({"OK": 1})
    for outcome in ("OK", "OK", "TRAP"):
        sample.add(entry("/", outcome=outcome))
    assert (len(sample.entries), sample.complete) == (3, True)


def test_each_rule_is_counted_by_itself():
    tally = RuleTally(
        {
            "crawl_regex": r"/\d$",
            "process_patterns": ["/p/", "/p/1", "!2$", "/item/"],
            "pattern": ["https://a.test/c/*"],
        }
    )
    for each in [*map(entry, ["/p/1", "/p/2", "/c/x"]), entry("/p/3", outcome="OUT_OF_SCOPE")]:
        tally.add(each)
    assert {rule.text: rule.matched for rule in tally.counts} == {
        r"/\d$": 2,
        "/p/": 2,
        "/p/1": 1,
        "!2$": 1,
        "/item/": 0,
        "https://a.test/c/*": 1,
    }


@pytest.mark.parametrize(("seconds", "pages"), [(0, 0), (0.7, 3), (4000, 31), (4e7, 9_999_999)])
def test_the_chart_fits_any_crawl(seconds, pages):
    chart = Chart([Point(0, 0, 0, 0), Point(seconds, pages, 0, 0)])
    assert 2 <= len(chart.count_ticks()) <= 6
    assert 2 <= len(chart.time_ticks()) <= 7
    assert all(0 <= float(n) <= 100 for n in chart.line("pages").replace(",", " ").split())
