import re
from base64 import b64decode

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from crawlpolicy.policy.outcomes import Outcome
from crawlpolicy.policy.robots import Robots
from tests.data import rows

SITE = "https://x.test"

# The rows of the public set, counted from 0, where it follows Google's parser and we do not.
DEPARTURES = {
    "Allow: /index.html does not allow its folder; that is Google's extension": [37],
    "2.2.2: URL and rule are compared with their percent-encoding normalised": [110, 112, 113],
    "2.2.1: a token holds no space, so the bot 'Foo Bar' is read as 'Foo'": [133],
    "2.2.2: /robots.txt is always allowed": [193, 199, 203, 344],
    "2.2.1: the whole token must match, and Google cuts AB42bot to AB": [200, 201, 202],
}


def parse(text, token="crawlpolicy"):
    return Robots.parse(text.encode(), token)


def allowed(text, path):
    return parse(text).judge(SITE + path).ok


def test_public_cases():
    differing = [
        number
        for number, row in enumerate(rows("robots.jsonl"))
        if Robots.parse(b64decode(row["robotstxt_b64"]), row["useragent"]).judge(row["url"]).ok
        != row["allowed"]
    ]
    assert differing == sorted(number for numbers in DEPARTURES.values() for number in numbers)


def test_an_empty_file_allows_everything():
    robots = parse("")
    assert robots.judge(f"{SITE}/a").ok
    assert (robots.crawl_delay, robots.sitemaps, robots.usage(SITE)) == (None, (), {})


def test_the_deciding_line_is_named():
    robots = parse(
        "\ufeffUser-agent: *\r\n\r\n# note\rDisallow: /private/ # why\nAllow: /private/a"
    )
    blocked = (Outcome.ROBOTS_BLOCKED, "robots.txt line 4: Disallow: /private/")
    assert robots.judge(f"{SITE}/private/b") == blocked
    assert robots.judge(f"{SITE}/private/a") == (Outcome.OK, "robots.txt line 5: Allow: /private/a")


@pytest.mark.parametrize(
    ("agent", "ours"),
    [
        ("CrawlPolicy", True),
        ("crawlpolicy/1.0", True),
        ("crawlpolicy (+https://x.test)", True),
        ("crawl", False),
        ("policy", False),
        ("crawlpolicy-news", False),
        ("crawlpolicy2", False),
    ],
)
def test_the_whole_token_names_the_group(agent, ours):
    assert allowed(f"User-agent: *\nDisallow: /\nUser-agent: {agent}\nDisallow:", "/a") is ours


@pytest.mark.parametrize(
    ("rules", "path", "expected"),
    [
        ("Allow: /*?a=&b\nDisallow: /shop/cart", "/shop/cart?a=&b", False),
        ("Disallow: /a\nAllow: /a", "/a", True),
        ("Disallow: /%61%62\nAllow: /abc", "/abc", True),
        ("Disallow: /a", "/A", True),
        ("Disallow: /é", "/%c3%a9", False),
        ("Disallow: /a b", "/a%20b", False),
        ("Disallow: /~a:b", "/%7Ea%3Ab", False),
        ("Disallow: /a%2Fb", "/a/b", True),
        ("Disallow: /a%2A", "/a*", False),
        ("Disallow: /a%2A", "/ab", True),
        ("Disallow: /a$b", "/a$b", False),
        ("Disallow: /a$", "/a$", True),
        ("Disallow: /*.pdf$", "/a.pdf.pdf", False),
        ("Disallow: /*.pdf$", "/a.pdf?x", True),
        ("Disallow: /a?", "/a?", False),
        ("Disallow: /" + "*a" * 200 + "b", "/" + "a" * 2000, True),
        ("Dissallow /a", "/a", False),
        ("Disallow: /a\nUser-agent: other\nDisallow: /\nUser-agent: *\nAllow: /a/b", "/a/b", True),
        ("Crawl-delay: 1\nSitemap: /s\nUser-agent: other\nDisallow: /a", "/a", False),
    ],
    ids=lambda value: str(value)[:30],
)
def test_rfc_9309_matching(rules, path, expected):
    assert allowed(f"User-agent: *\n{rules}", path) is expected


def test_bytes_that_are_not_utf_8():
    robots = Robots.parse(b"User-agent: *\nDisallow: /caf\xe9\nSitemap: /\xe9", "bot")
    assert robots.judge(f"{SITE}/caf%E9").reason == "robots.txt line 2: Disallow: /caf\ufffd"
    assert robots.sitemaps == ("/\ufffd",)


def test_many_wildcard_rules():
    robots = parse("User-agent: *\n" + "".join(f"Disallow: /*/p{n}/*.x\n" for n in range(20_000)))
    assert robots.judge(f"{SITE}/a/p19999/b.x").reason.startswith("robots.txt line 20001:")
    assert robots.judge(f"{SITE}/a/p20000/b.x").ok


def test_a_quick_verdict_is_the_same_or_none():
    indexed = parse("User-agent: *\n" + "".join(f"Disallow: /shop/{n}/\n" for n in range(5000)))
    for path in "/shop/77/a", "/shop/77", "/":
        assert indexed.judge_quickly(SITE + path) == indexed.judge(SITE + path)
    # Each has its letters only in pieces that are too short for the index.
    for count, stars in (5000, 1), (20, 5000):
        rules = "".join(f"Disallow: /{'*a' * stars}*{'*'.join(str(n))}\n" for n in range(count))
        assert parse(f"User-agent: *\n{rules}").judge_quickly(f"{SITE}/b") is None


@settings(derandomize=True, deadline=None)
@given(
    st.lists(st.tuples(st.booleans(), st.text("ab*", max_size=7), st.booleans()), min_size=40),
    st.text("ab", max_size=9),
)
def test_the_index_agrees_with_trying_every_rule(choices, tail):
    rules = [(allows, f"/{text}{'$' * anchored}") for allows, text, anchored in choices]
    text = "".join(f"{'Allow' if allows else 'Disallow'}: {rule}\n" for allows, rule in rules)
    matching = [
        (len(rule), allows)
        for allows, rule in rules
        if re.match(rule.replace("*", ".*"), f"/{tail}")
    ]
    assert allowed(f"User-agent: *\n{text}", f"/{tail}") == max(matching, default=(0, True))[1]


@pytest.mark.parametrize(
    ("lines", "expected"),
    [
        ("Crawl-delay: 0.5", 0.5),
        ("Crawl-delay: 1e9", 1e9),
        ("Crawl-delay: nan\nCrawl-delay: -1\nCrawl-delay: soon\nCrawl-delay:", None),
        ("Crawl-delay: 5\nCrawl-delay: 2", 5),
        ("Crawl-delay: 1\nUser-agent: other\nCrawl-delay: 30", 1),
        ("User-agent: other\nDisallow: /a\nCrawl-delay: 30", 30),
        ("Crawl-delay: 9\nDisallow: /a\nUser-agent: crawlpolicy\nDisallow: /b", None),
    ],
)
def test_crawl_delay(lines, expected):
    assert parse(f"User-agent: *\n{lines}").crawl_delay == expected


def test_sitemaps_belong_to_no_group():
    robots = parse(f"Sitemap: {SITE}/A.xml\nUser-agent: other\nsitemap:/b.xml\nSitemap:")
    assert robots.sitemaps == (f"{SITE}/A.xml", "/b.xml")


@pytest.mark.parametrize(
    ("lines", "expected"),
    [
        ("Content-Signal: search=yes, ai-train=no", {"search": True, "ai-train": False}),
        ("Content-Usage: train-ai=n\nContent-Usage: /blog/ train-ai=y", {"ai-train": True}),
        ("Content-Usage: train-ai=n\nContent-Usage: /shop/ train-ai=y", {"ai-train": False}),
        ("Content-Usage: /b search=n\nContent-Usage: /b search=y", {"search": False}),
        ("Content-Signal: ai-train=no\nContent-Usage: /blog/ train-ai=y", {"ai-train": False}),
        ("Allow: /\nUser-agent: other\nContent-Signal: search=no", {}),
    ],
)
def test_usage(lines, expected):
    assert parse(f"User-agent: *\n{lines}").usage(f"{SITE}/blog/a") == expected


@pytest.mark.parametrize(
    ("lines", "gap"),
    [
        ("Request-rate: 1/5", 5),
        ("Request-rate: 30/1m\nCrawl-delay: 1", 2),
        ("Request-rate: 10/1s\nCrawl-delay: 3", 3),
        ("Request-rate: 1/10s 0600-0845", 10),
        ("Request-rate: 0/5", None),
        ("Request-rate: often", None),
        ("Disallow:\nUser-agent: other\nRequest-rate: 1/60", None),
    ],
)
def test_a_request_rate_is_a_gap(lines, gap):
    assert Robots.parse(f"User-agent: *\n{lines}".encode(), "crawlpolicy").crawl_delay == gap
