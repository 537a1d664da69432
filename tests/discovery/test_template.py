import pytest

from crawlpolicy.discovery.urls.links import adds_filter
from crawlpolicy.discovery.urls.template import UrlTemplate

SITE = "https://x.test"


@pytest.mark.parametrize(
    ("one", "other", "same"),
    [
        ("/cal/2024/05", "/cal/1999/12", True),
        ("/shop?a=1&b=2", "/shop?c=3&b=1&d=9", True),
        ("/3f9a0c77b2e14d56/page", "/77b2e14d563f9a0c/other", True),
        ("/shop?page=2", "/shop?colour=red", False),
        ("/shop?colour=red", "/shop?colour=red&page=2", False),
        ("/w?action=view&a=1", "/w?action=history&a=1", False),
        ("/tag/a", "/user/a", False),
    ],
)
def test_spaces(one, other, same):
    assert (UrlTemplate.of(SITE + one).space == UrlTemplate.of(SITE + other).space) is same


@pytest.mark.parametrize(
    ("path", "plain"),
    [
        ("/", True),
        ("/shop/kettle-12", True),
        ("/item/123456", True),
        ("/docs/v1/api/part2/call_3.html", True),
        ("/shop/home/kitchen/kettle-12", True),
        ("/shop/home/kitchen/page/12", False),
        ("/show.php?id=7", True),
        ("/show.php?sid=7", False),
        ("/list?page=7", False),
        ("/calendar/7", False),
        ("/on/2024-05", False),
        ("/shop/red+large", False),
        ("/shop/colour/red/size/large", False),
        ("/3f9a0c77b2e14d56/page", False),
    ],
)
def test_plain_urls(path, plain):
    assert UrlTemplate.of(SITE + path).is_plain is plain


@pytest.mark.parametrize(
    ("path", "parent", "variant"),
    [
        ("/shop?colour=red&size=m", "/shop?colour=red&size=s", True),
        ("/?product=5&shop=1", "/", False),
        ("/?product=5&shop=1", "/?category=3", False),
        ("/shop?colour=red&size=m", "/shop?colour=red&page=2", True),
        ("/shop?colour=red&page=3", "/shop?colour=red&page=2", False),
        ("/shop/a/page/3", "/shop/a/page/2", False),
        ("/item?id=3&shop=1", "/shop", False),
    ],
)
def test_variants(path, parent, variant):
    assert adds_filter(SITE + path, SITE + parent) is variant
