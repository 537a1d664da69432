import pytest

from crawlpolicy.discovery.starts import guesses, remembered_sample, sitemaps_of
from crawlpolicy.policy.patterns import Wildcard

SITE = "https://x.test"


@pytest.mark.parametrize(
    ("pattern", "paths"),
    [
        (f"{SITE}/a/b/*", ["/", "/a/b", "/a"]),
        ("x.test/a/item-*", ["/", "/a"]),
        (f"{SITE}/*/commit/*", ["/"]),
        ("/a/*", []),
    ],
)
def test_guesses(pattern, paths):
    assert guesses(Wildcard(pattern)) == [SITE + path for path in paths]


def test_the_usual_sitemap_is_tried_only_if_none_is_named():
    assert sitemaps_of(SITE, ["/map.xml", "http://["]) == [f"{SITE}/map.xml"]
    assert sitemaps_of(SITE, []) == [f"{SITE}/sitemap.xml"]


def test_the_remembered_sample_is_bounded_with_matches_first():
    urls = [f"{SITE}/{kind}/{n}" for n in range(5000) for kind in ("other", "item")]
    sample = remembered_sample(urls, lambda url: "/item/" in url)
    assert ["/item/" in url for url in sample] == [True] * 1000 + [False] * 100
