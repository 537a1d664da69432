import pytest

from crawlpolicy.policy.outcomes import Outcome
from crawlpolicy.policy.patterns import Wildcard
from crawlpolicy.policy.scope import Scope, pattern_site, registrable_domain


def opened(*seeds, mode="auto", allowed=(), **options):
    scope = Scope(mode, allowed, **options)
    for seed in seeds:
        scope.open(seed)
    return scope


@pytest.mark.parametrize(
    ("host", "domain"),
    [
        ("www.example.co.uk", "example.co.uk"),
        ("x.a.github.io", "a.github.io"),
        ("a.b.shop.test", "shop.test"),
        ("Example.com.", "example.com"),
        ("co.uk", "co.uk"),
        ("localhost", "localhost"),
        ("10.1.2.3", "10.1.2.3"),
        ("[::1]", "[::1]"),
    ],
)
def test_registrable_domain(host, domain):
    assert registrable_domain(host) == domain


@pytest.mark.parametrize(
    ("mode", "seed", "inside", "outside"),
    [
        ("auto", "a.test/x/y", "a.test/ www.a.test/ x.y.a.test:81/ a.test./", "ba.test/ a.test.b/"),
        ("auto", "www.a.test/", "a.test/ blog.a.test/", "b.test/"),
        ("auto", "blog.a.test/", "blog.a.test/ x.blog.a.test/", "a.test/ www.a.test/"),
        ("auto", "www.blog.a.test/", "www.blog.a.test/", "blog.a.test/ a.test/"),
        ("auto", "a.github.io/", "x.a.github.io/", "b.github.io/ github.io/"),
        ("auto", "github.io/", "github.io/", "a.github.io/"),
        ("auto", "www.gov.uk/", "www.gov.uk/x", "other.gov.uk/"),
        ("auto", "amazonaws.com/", "www.amazonaws.com/", "bucket.s3.amazonaws.com/"),
        ("auto", "127.0.0.1:81/", "127.0.0.1:81/x", "127.0.0.1:82/ 127.0.0.1/ localhost:81/"),
        ("auto", "localhost/", "localhost/x", "localhost:81/ a.localhost/"),
        ("auto", "[::1]:81/", "[::1]:81/x", "[::1]:82/"),
        ("auto", "ann:secret@a.test/", "a.test/", "b.test/"),
        ("host", "www.a.test/", "www.a.test/x", "a.test/ x.www.a.test/"),
        ("domain", "blog.a.test/", "a.test/ shop.a.test/", "b.test/"),
        ("domain", "127.0.0.1:81/", "127.0.0.1:81/x", "127.0.0.1:82/"),
        ("subtree", "a.test/d/", "a.test/d/x/y a.test/d", "a.test/ a.test/d2/ x.a.test/d/"),
        ("subtree", "a.test/d/e/i.html?x=/y/", "a.test/d/e/z", "a.test/d/ a.test/?/d/e/"),
        ("subtree", "a.test/d/intro", "a.test/d/other", "a.test/other"),
        ("subtree", "a.test/docs", "a.test/docs a.test/docs/x", "a.test/blog"),
        ("subtree", "a.test/index.html", "a.test/blog", "b.test/"),
        ("any", "a.test/", "b.test/ 10.0.0.1/", ""),
    ],
)
def test_what_a_seed_opens(mode, seed, inside, outside):
    scope = opened(f"https://{seed}", mode=mode)
    for url in inside.split():
        assert scope.judge(f"https://{url}").ok, url
    for url in outside.split():
        assert scope.judge(f"https://{url}").outcome is Outcome.OUT_OF_SCOPE, url


def test_a_later_seed_changes_an_earlier_answer():
    scope = opened("https://a.test/")
    assert not scope.judge("https://x.b.test/").ok
    scope.open("https://b.test/")
    assert scope.judge("https://x.b.test/").ok


def test_allowed_domains():
    scope = opened("https://a.test/d/", mode="subtree", allowed=["gov.uk", "10.0.0.1", "[::1]:81"])
    for url in ("https://x.y.gov.uk/z", "https://10.0.0.1:5/", "https://[::1]:81/"):
        assert scope.judge(url).ok
    for url in ("https://notgov.uk/", "https://[::1]:82/", "https://a.test/"):
        assert not scope.judge(url).ok


@pytest.mark.parametrize(
    ("mode", "text", "inside", "outside"),
    [
        ("auto", "www.a.test/p/*", "blog.a.test/", "b.test/"),
        ("auto", "*.a.test/p/*", "a.test/", "b.test/"),
        ("host", "*.a.test/p/*", "x.a.test/", "b.test/"),
        ("auto", "*.github.io/*", "a.github.io/", "github.com/"),
        ("auto", "*/p/*", "seed.test/", "a.test/p/1"),
        ("subtree", "a.test/é/item-*", "a.test/%C3%A9/list", "a.test/other"),
        ("subtree", "a.test/item-*", "a.test/item-1", "b.test/item-1"),
        ("subtree", "*.a.test/p/*", "x.a.test/p/1", "x.a.test/q/1"),
    ],
)
def test_what_a_pattern_opens(mode, text, inside, outside):
    scope = opened("https://seed.test/", mode=mode)
    scope.open_pattern(Wildcard(text))
    assert scope.judge(f"https://{inside}").ok
    assert not scope.judge(f"https://{outside}").ok


@pytest.mark.parametrize(
    ("text", "site"),
    [("a.test:81/*", "a.test:81"), ("s-*.a.test/", "a.test"), ("*.co.uk/", None), ("a.*/", None)],
)
def test_pattern_site(text, site):
    assert pattern_site(Wildcard(text)) == site


def test_a_seed_that_redirects_within_its_domain_moves():
    scope = opened("https://old.a.test/")
    assert scope.open_redirect("https://old.a.test/", "https://new.a.test/en/") is None
    assert scope.judge("https://new.a.test/de/").ok
    assert not scope.judge("https://a.test/").ok


def test_a_seed_that_redirects_elsewhere_opens_a_subtree():
    scope = opened("https://a.test/")
    warning = scope.open_redirect("https://ann:secret@a.test/", "https://b.test/shops/a/home")
    assert "b.test/shops/a/" in warning
    assert "secret" not in warning
    assert scope.judge("https://b.test/shops/a/1").ok
    assert not scope.judge("https://b.test/shops/z/1").ok
    assert not scope.typed("b.test")


def test_http_is_allowed_only_where_an_http_seed_reaches():
    scope = opened("https://secure.test/", allowed=["cdn.test"])
    assert not scope.allows_http("http://cdn.test/")
    scope.open("http://plain.test/")
    scope.open_redirect("http://plain.test/", "http://moved.test/x/")
    scope.open_redirect("https://secure.test/", "http://www.secure.test/")
    for url in ("http://www.plain.test/", "http://cdn.test/", "http://moved.test/x/1"):
        assert scope.allows_http(url)
    for url in ("http://www.secure.test/", "http://moved.test/", "http://other.test/"):
        assert not scope.allows_http(url)


def test_http_beyond_the_seeds_site():
    assert opened("http://a.test/", mode="any").allows_http("http://b.test/")
    assert opened("http://a.test/", seed_links_leave=True).allows_http("http://b.test/")
    assert not opened("https://a.test/", mode="any").allows_http("http://b.test/")


@pytest.mark.parametrize(("text", "allowed"), [("http://a.test/*", True), ("a.test/*", False)])
def test_http_by_pattern(text, allowed):
    scope = Scope()
    scope.open_pattern(Wildcard(text))
    assert scope.allows_http("http://a.test/") is allowed


def test_typed_hosts():
    scope = opened("http://127.0.0.1:81/", "http://[::1]/", "https://a.test/", allowed=["b.test"])
    assert all(map(scope.typed, ["127.0.0.1", "::1", "[::1]", "A.test", "b.test"]))
    assert not any(map(scope.typed, ["localhost", "x.a.test", "x.b.test"]))
