import pytest

from crawlpolicy.discovery.waste.novelty import Novelty
from crawlpolicy.document.parsed import ParsedPage
from crawlpolicy.document.places import passages_of

TEMPLATE = "<h1>The corner shop</h1><p>{}</p><footer>Open every day</footer>"


def is_new(novelty, path, text, host="x.test"):
    return novelty.is_new(
        host,
        f"https://{host}{path}",
        passages_of(ParsedPage(TEMPLATE.format(text).encode(), path)),
        [],
    )


@pytest.mark.parametrize(
    ("first", "path", "second", "new"),
    [
        ("A copper kettle", "/2", "An iron skillet", True),
        ("铜水壶很好。价格很低", "/2", "铁锅很重。可以用很久", True),
        ("SKU 1041, 12.50, 310 g", "/2", "SKU 1042, 17.90, 480 g", True),
        ("No events on 2024-05-01", "/2", "No events on 2031-12-24", False),
        ("Served at 10:15:02 in 0.013 s", "/2", "Served at 10:15:09 in 0.027 s", False),
        ("Your session is a81f3c", "/2", "Your session is 77e0bd", False),
        ("You chose red, large", "/2?a=dark%20green&b=small", "You chose dark green, small", False),
        ("<script>one two three</script>", "/2", "<script>four five six</script>", False),
    ],
)
def test_what_counts_as_content(first, path, second, new):
    novelty = Novelty()
    assert is_new(novelty, "/1?a=red&b=large", first)
    # Reading stops at the first news, so the rest of a template is learnt from its next page.
    is_new(novelty, "/1?a=red&b=large", f"{first} .")
    assert is_new(novelty, path, second) is new


def test_each_host_has_its_own_say():
    novelty = Novelty()
    assert is_new(novelty, "/", "Welcome")
    assert not is_new(novelty, "/again", "Welcome")
    assert is_new(novelty, "/", "Welcome", host="y.test")
