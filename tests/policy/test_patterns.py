import re

import pytest
from ada_url import normalize_url
from hypothesis import given, settings
from hypothesis import strategies as st

from crawlpolicy.policy.patterns import HtmlPatterns, Patterns, Regex, Wildcard, Wildcards


@pytest.mark.parametrize(
    ("patterns", "url", "admits"),
    [
        (["/product/"], "https://a.test/product/1", True),
        (["/product/"], "https://a.test/Product/1", False),
        (["page=2"], "https://a.test/?page=2", True),
        (["/a", "/b"], "https://x.test/b", True),
        (["a.c"], "https://x.test/abc", False),
        (["/p/*"], "https://x.test/p/1", False),
        (["^https://a.test/p"], "https://a.test/p/1", True),
        (["^https://a.test/p"], "https://b.test/?to=https://a.test/p", False),
        ([".html$"], "https://a.test/x.html", True),
        ([".html$"], "https://a.test/x.html?print", False),
        (["^https://a.test/$"], "https://a.test/", True),
        (["^https://a.test/$"], "https://a.test/x", False),
        (["a$b"], "https://x.test/a$b", True),
        (["/p/", "!/p/old"], "https://a.test/p/old/1", False),
        (["!/cart"], "https://a.test/about", True),
        (["!.pdf$"], "https://a.test/x.pdf", False),
        (["/red shoes"], "https://a.test/red%20shoes", True),
        (["/red shoes"], "https://a.test/red+shoes", False),
        (["q=red shoes"], "https://a.test/?q=red+shoes", True),
        (["/café/"], "https://a.test/caf%C3%A9/", True),
        (["/café/"], "https://a.test/caf%c3%a9/", True),
        (["/café/"], "https://a.test/CAF%C3%A9/", False),
        (["!/商品"], normalize_url("https://a.test/商品"), False),
        (["^https://münchen.test/ö"], normalize_url("https://münchen.test/ö"), True),
    ],
)
def test_substrings(patterns, url, admits):
    assert Patterns(patterns).check(url).admits is admits


def test_an_exclusion_differs_from_a_miss():
    patterns = Patterns(["/p/", "!/old"], "crawl pattern")
    excluded, missed = patterns.check("https://a.test/p/old"), patterns.check("https://a.test/")
    assert (excluded.excluded, excluded.reason) == (True, "is excluded by crawl pattern !/old")
    assert (missed.excluded, missed.reason) == (False, "matches no crawl pattern (/p/)")


@pytest.mark.parametrize(
    ("patterns", "admits"),
    [
        (['class="price"'], True),
        (["PRICE"], False),
        (["price", "!sold out"], False),
        (["!draft"], True),
        (["5$"], True),
        (["^<p"], False),
    ],
)
def test_html_patterns(patterns, admits):
    assert HtmlPatterns(patterns).check('<p class="price">5$, sold out</p>').admits is admits


@pytest.mark.parametrize(
    ("text", "admits"),
    [(r"/p/\d+", True), (r"^/p/", False), (r"/p/(?!12)", False), (r"(?<=/p/)12$", True)],
)
def test_regexes_are_searched(text, admits):
    assert Regex(text).check("https://a.test/p/12").admits is admits


def test_a_regex_that_times_out_does_not_match(caplog):
    match = Regex(r"/(a|aa)+$", timeout=0.01).check(f"https://x.test/{'a' * 200}!")
    assert not match.admits
    assert "time out" in match.reason
    assert "timed out" in caplog.text


@pytest.mark.parametrize(
    ("text", "url", "matches"),
    [
        ("https://git.test/*/commit/*", "https://git.test/ann/tool/commit/9f2", True),
        ("https://git.test/:*/commit/*", "https://git.test/ann/tool/commit/9f2", False),
        ("https://git.test/:*/:*/commit/:*", "https://git.test/ann/tool/commit/9f2", True),
        ("https://a.test/**/x", "https://a.test/1/2/x", True),
        ("https://a.test/a/b", "https://a.test/a/b/", True),
        ("https://a.test/a/b", "https://a.test/a/bc", False),
        ("https://a.test/a/b", "https://a.test/a/b?x", False),
        ("https://a.test/a/b/*", "https://a.test/a/b", False),
        ("https://a.test/a/b/*", "https://a.test/a/b/c?d=/e", True),
        ("https://a.test/*.html", "https://a.test/a.html/b.html", True),
        ("https://a.test/p?id=*", "https://a.test/p?id=1", True),
        ("https://a.test/p?id=*", "https://a.test/pxid=1", False),
        ("https://a.test/[x]+(y)", "https://a.test/[x]+(y)", True),
        ("https://*.a.test/*", "https://x.y.a.test/", True),
        ("https://*.a.test/*", "https://a.test/", False),
        ("https://*.a.test/*", "https://b.test/x.a.test/", False),
        ("https://a.test/*", "https://a.test:8443/", False),
        ("https://a.test:443/*", "https://a.test/x", True),
        ("http://127.0.0.1:*/x", "http://127.0.0.1:81/x", True),
        ("http://127.0.0.1:*/x", "http://127.0.0.10/x", False),
        ("http://[::1]:81/*", "http://[::1]:81/x", True),
        ("https://a.test/*", "http://a.test/x", False),
        ("a.test/*", "http://a.test/x", True),
        ("a.test/*", "https://a.test/x", True),
        ("a.test/*", "https://not-a.test/x", False),
        ("a.test/go?to=http://*", "https://a.test/go?to=http://b", True),
        ("HTTPS://A.test", "https://a.test/", True),
        ("a.test/X", "https://a.test/x", False),
        ("*.bücher.test/é *", normalize_url("https://x.bücher.test/é 1"), True),
        ("/cart/*", "https://a.test/cart/1", True),
        ("*/cart/*", "https://a.test/en/cart/1", False),
        ("*", "https://a.test/x/y", True),
    ],
)
def test_wildcards(text, url, matches):
    assert Wildcard(text).matches(url) is matches
    assert Wildcards(["other.test/", text]).check(url).admits is matches


@pytest.mark.parametrize(
    ("text", "parts"),
    [
        ("https://X.test/a/b/*", ("https", "x.test", "/a/b/")),
        ("*.x.test:81/a/item-:*/c", (None, "*.x.test:81", "/a/item-")),
        ("http://bücher.test/p?id=*", ("http", "xn--bcher-kva.test", "/p")),
        ("x.test", (None, "x.test", "/")),
    ],
)
def test_wildcard_parts(text, parts):
    pattern = Wildcard(text)
    assert (pattern.scheme, pattern.host, pattern.literal_path) == parts


@settings(derandomize=True, max_examples=500, deadline=None)
@given(
    st.lists(st.sampled_from(["a", "b", "/", "*", ":*"]), max_size=7),
    st.lists(st.text("ab/", max_size=9), min_size=5, max_size=5),
)
def test_wildcards_agree_with_a_backtracking_translation(tokens, paths):
    naive = "".join({"*": ".*", ":*": "[^/]*"}.get(token, token) for token in tokens)
    if tokens and tokens[-1] in "ab":
        naive += "/?"
    pattern = Wildcard("https://x.test/" + "".join(tokens))
    for path in paths:
        assert pattern.matches(f"https://x.test/{path}") is bool(re.fullmatch(naive, path))


@pytest.mark.parametrize("wildcard", ["*", ":*"])
def test_many_wildcards_do_not_backtrack(wildcard):
    pattern = Wildcard("x.test/" + f"{wildcard}a" * 40 + "b")
    assert not pattern.matches("https://x.test/" + "a" * 2000)


@pytest.mark.parametrize(
    ("pattern", "url", "matches"),
    [
        ("a.test/#/guide/*", "https://a.test/#/guide/one", True),
        ("a.test/#/guide/*", "https://a.test/", False),
        ("a.test#!/p/:*", "https://a.test/#!/p/7", True),
        ("a.test/docs/#/*", "https://a.test/docs/", True),
        ("a.test/docs/#/*", "https://a.test/docs/other", False),
        ("a.test/docs/#/", "https://a.test/docs/", True),
        ("a.test/p/*#reviews", "https://a.test/p/7", True),
    ],
)
def test_a_wildcard_keeps_no_fragment_but_a_route(pattern, url, matches):
    assert Wildcard(pattern).matches(url) is matches
