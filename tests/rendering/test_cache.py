"""What is kept for later pages."""

import pytest

from crawlpolicy.rendering.cache import Answer, Cache, Failures
from crawlpolicy.rendering.resources import ResourceRequest


@pytest.mark.parametrize(
    ("status", "headers", "for_data", "for_code"),
    [
        (200, {}, 3600, 3600),
        (404, {}, 3600, 3600),
        (200, {"cache-control": "public, max-age=60"}, 60, 3600),
        (200, {"cache-control": "No-Store"}, 0, 3600),
        (200, {"cache-control": "no-cache"}, 0, 3600),
        (200, {"vary": "Accept, Referer"}, 0, 3600),
        (429, {}, 0, 0),
        (500, {}, 0, 0),
    ],
)
def test_lifetimes(status, headers, for_data, for_code):
    answer = Answer(status, headers, b"")

    assert (answer.lifetime(is_code=False), answer.lifetime(is_code=True)) == (for_data, for_code)


def test_data_is_told_apart_by_a_scripts_headers_but_not_by_its_page():
    def key(**headers):
        return ResourceRequest("https://a.test/api", is_code=False, headers=headers).key

    assert key(referer="/1") == key(referer="/2")
    assert key(product="1") != key(product="2")


def test_the_least_used_and_the_expired_go():
    cache, answer = Cache(250_000), Answer(200, {}, bytes(100_000))
    cache.put("a", answer, expiry=10)
    cache.put("b", answer, expiry=10)
    cache.get("a", now=0)
    cache.put("c", answer, expiry=5)
    cache.put("huge", Answer(200, {}, bytes(300_000)), expiry=10)

    assert [key for key in ("a", "b", "c", "huge") if cache.get(key, now=0)] == ["a", "c"]
    assert cache.get("c", now=5) is None


def test_what_fails_twice_in_a_row_is_left_alone_for_a_while():
    failures = Failures()
    failures.add("a", "HTTP 500", now=0)
    failures.forget("a")
    failures.add("a", "HTTP 500", now=0)
    assert failures.standing("a", now=1) is None

    failures.add("a", "HTTP 502", now=10)
    assert [failures.standing("a", now) for now in (309, 310)] == ["HTTP 502", None]
