import pytest

from crawlpolicy.policy.outcomes import Outcome
from crawlpolicy.policy.roles import Roles
from crawlpolicy.policy.scope import Scope

SHOP = {"crawl_patterns": ["/category/"], "process_patterns": ["/product/"]}


def roles(*, seed_links_leave=False, **rules):
    scope = Scope(seed_links_leave=seed_links_leave)
    scope.open("https://a.test/")
    return Roles(scope, **rules)


def summary(judgement):
    held = [role for role in ("crawl", "process") if getattr(judgement, role)]
    assert bool(held) == (judgement.outcome is Outcome.OK)
    return " ".join(held) or judgement.outcome


@pytest.mark.parametrize(
    ("rules", "path", "hop", "expected"),
    [
        ({}, "/x", 9, "crawl process"),
        (SHOP, "/category/a", 1, "crawl"),
        (SHOP, "/product/1", 1, "process"),
        (SHOP, "/category/a/product/1", 1, "crawl process"),
        (SHOP, "/about", 1, "NOT_MATCHED"),
        ({"crawl_patterns": ["/c/"]}, "/c/1", 1, "crawl process"),
        ({"crawl_patterns": ["/c/"]}, "/d/1", 1, "NOT_MATCHED"),
        ({"process_patterns": ["/p/"]}, "/x", 1, "crawl"),
        ({**SHOP, "crawl_regex": "/c/"}, "/category/a", 1, "NOT_MATCHED"),
        ({**SHOP, "process_regex": "/p/"}, "/p/1", 1, "process"),
        ({**SHOP, "pattern": ["a.test/*/1"]}, "/product/1", 1, "process"),
        ({**SHOP, "pattern": ["a.test/*/1"]}, "/product/2", 1, "NOT_MATCHED"),
        ({**SHOP, "pattern": ["a.test/*/1"]}, "/other/1", 1, "NOT_MATCHED"),
        ({"max_depth": 1}, "/x", 1, "crawl process"),
        ({"max_depth": 0}, "/x", 1, "LIMIT_REACHED"),
        ({**SHOP, "max_depth": 0}, "/product/1", 1, "process"),
        ({**SHOP, "max_depth": 0}, "/category/a", 1, "LIMIT_REACHED"),
        ({**SHOP, "max_depth": 0}, "/about", 1, "NOT_MATCHED"),
        ({**SHOP, "max_hops": 0}, "/product/1", 1, "LIMIT_REACHED"),
        ({**SHOP, "max_hops": 1}, "/product/1", 1, "process"),
        ({**SHOP, "skip": ["*/product/1"]}, "/product/1", 1, "NOT_MATCHED"),
        ({**SHOP, "only": ["*/category/a"]}, "/category/b", 1, "NOT_MATCHED"),
        ({**SHOP, "only": ["*/category/a"]}, "/product/1", 1, "process"),
        ({"only": ["*/docs/*"]}, "/blog/1", 1, "NOT_MATCHED"),
        ({"follow_links": False}, "/x", 0, "process"),
        ({"follow_links": False, "crawl_patterns": ["/c/"]}, "/x", 0, "NOT_MATCHED"),
        ({**SHOP, "follow_links": False}, "/category/a", 0, "NOT_MATCHED"),
    ],
)
def test_links(rules, path, hop, expected):
    assert summary(roles(**rules).judge(f"https://a.test{path}", hop)) == expected


@pytest.mark.parametrize(
    ("rules", "expected"),
    [
        ({}, "crawl process"),
        ({"max_depth": 0, "max_hops": 0, "follow_links": False}, "crawl process"),
        (SHOP, "crawl"),
        ({"crawl_patterns": ["/category/"]}, "crawl"),
        ({"crawl_patterns": ["!start"], "process_patterns": ["start"]}, "crawl process"),
        ({"skip": ["*/start"]}, "crawl"),
        ({"skip": ["*/start"], "typed_seeds": False}, "NOT_MATCHED"),
    ],
)
def test_seeds(rules, expected):
    assert summary(roles(**rules).judge("https://b.test/start", 0, seed=True)) == expected


@pytest.mark.parametrize(
    ("leave", "on_seed_page", "expected"),
    [(False, True, "OUT_OF_SCOPE"), (True, False, "OUT_OF_SCOPE"), (True, True, "process")],
)
def test_only_links_on_seed_pages_may_leave_the_scope(leave, on_seed_page, expected):
    rules = roles(seed_links_leave=leave, **SHOP)
    judgement = rules.judge("https://b.test/product/1", 1, on_seed_page=on_seed_page)
    assert summary(judgement) == expected
    assert judgement.in_scope is (expected == "process")


@pytest.mark.parametrize(
    ("rules", "reason"),
    [
        (SHOP, "matches no crawl pattern (/category/) and no process pattern (/product/)"),
        ({"crawl_patterns": ["!/x"]}, "is excluded by crawl pattern !/x"),
        ({"max_hops": 0}, "lies beyond max_hops=0"),
        ({"skip": ["*/x"]}, "matches url_priority.skip */x"),
        ({"process_regex": "/y"}, "is read for links but does not match the process regex (/y)"),
    ],
)
def test_reasons(rules, reason):
    assert roles(**rules).judge("https://a.test/x", 1).reason == reason


@pytest.mark.parametrize(
    ("rules", "flags"),
    [
        ({"crawl_patterns": ["/y"]}, (False, False, False)),
        ({"crawl_patterns": ["!/x"]}, (False, True, True)),
        ({"crawl_patterns": ["!/x"], "process_patterns": ["/y"]}, (False, True, False)),
        ({"process_patterns": ["!/x"], "pattern": ["*/y"]}, (False, False, True)),
        ({"crawl_patterns": ["!/x"], "crawl_regex": "/y"}, (False, False, False)),
        ({"skip": ["*/x"]}, (True, False, False)),
    ],
)
def test_exclusions(rules, flags):
    judgement = roles(**rules).judge("https://a.test/x", 1)
    assert (judgement.excluded, judgement.crawl_excluded, judgement.process_excluded) == flags


def test_priority():
    rules = roles(high=["*/new/*"], low=["*/tag/*"])
    urls = [f"https://a.test/{path}/1" for path in ("new", "tag", "other")]
    assert [rules.judge(url, 1).priority for url in urls] == [1, -1, 0]


def test_markup():
    rules = roles(html_patterns=["price"])
    assert rules.needs_markup
    assert not rules.has_process_rule
    assert rules.judge_markup("<b>price</b>").ok
    assert rules.judge_markup("<b>").outcome is Outcome.NOT_MATCHED
    assert roles().judge_markup("").ok


@pytest.mark.parametrize(
    ("rules", "hints"),
    [
        ({"crawl_patterns": ["/c/"]}, ()),
        ({"process_patterns": ["/p/", "!/old", ".html$"]}, ("/p/", ".html")),
        ({"pattern": ["https://a.test/*/commit/*"]}, ("/commit/",)),
        ({"process_regex": r"/item/(?!draft)\d+\.html$"}, ("/item/", ".html")),
    ],
)
def test_hints(rules, hints):
    assert roles(**rules).hints == hints
