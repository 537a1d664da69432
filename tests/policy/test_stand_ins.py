import pytest

from crawlpolicy.document.appearance import appearance_of
from crawlpolicy.document.parsed import ParsedPage
from crawlpolicy.document.text import title_of
from crawlpolicy.policy.stand_ins import SHORT, PageText, Sign, carries_along, signs_of
from tests.harness import prose

MENU = ["/", "/a", "/b"]


def text(title, body, url="https://a.test/p/7"):
    tree = ParsedPage(f"<title>{title}</title><p>{body}".encode(), url).tree
    return PageText.of(appearance_of(tree, SHORT), title_of(tree), url)


@pytest.mark.parametrize(
    ("one", "other", "same"),
    [
        (("Oops", "At 10:41:07, ray 8f3a2b"), ("Oops", "At 10:41:09, ray 77c0d1"), True),
        (("Oops", "No /p/7 now"), ("Oops", "No / now", "https://a.test/"), True),
        (("Oops at /p/7", "Later"), ("Oops at /q", "Later", "https://a.test/q"), True),
        (("Shop", "Kettle 3. Call us."), ("Shop", "Kettle 4. Call us."), False),
        (("Order 10001", "Sent"), ("Order 10002", "Sent"), False),
        (("/p/7", "Edited"), ("/q", "Edited", "https://a.test/q"), False),
    ],
)
def test_what_counts_as_one_text(one, other, same):
    assert (text(*one).digest == text(*other).digest) is same


@pytest.mark.parametrize(
    ("now", "links", "collapsed"),
    [
        (("Hetkinen", "Palaamme pian."), [], True),
        (("Maintenance", "Until noon."), MENU, True),
        (("Kettles", "Fatal error: out of memory"), MENU, True),
        (("Hetkinen", "Palaamme pian."), MENU, False),
        (("Kettles", "We have none today."), [], False),
        (("Kettles", "Scheduled maintenance is tonight."), MENU, False),
        (("Pans", prose(1, 2)), [], False),
        (("Pans", prose(2, 8)), [], False),
    ],
)
def test_when_one_page_alone_is_doubted(now, links, collapsed):
    signs = signs_of(text(*now), text("Kettles", prose(1, 20)), links, MENU)
    assert (Sign.COLLAPSED in signs) is collapsed


@pytest.mark.parametrize(
    ("target", "asked", "carries"),
    [
        ("https://a.test/consent?back=%2Fnews%2F7", "/news/7", True),
        ("https://a.test/consent?back=/", "/", True),
        ("https://c.test/?continue=https%3A%2F%2Fa.test%2Fnews%2F7%3Fp%3D2", "/news/7?p=2", True),
        ("https://a.test/gate?to=%252Fn%25C3%25A4", "/n%C3%A4", True),
        ("https://a.test/en/news/7?from=/news/7", "/news/7", False),
        ("https://a.test/search?q=kettle", "/kettle", False),
        ("https://a.test/consent?back=/news/8", "/news/7", False),
    ],
)
def test_redirects_that_carry_the_asked_url_along(target, asked, carries):
    assert carries_along(target, f"https://a.test{asked}") is carries
