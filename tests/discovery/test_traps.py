import pytest

from crawlpolicy.discovery.lanes import Lanes
from crawlpolicy.discovery.waste.families import Space
from crawlpolicy.discovery.waste.traps import Traps

SITE = "https://x.test"


@pytest.mark.parametrize(
    ("path", "cut"),
    [
        ("/a" * 5, False),
        ("/a" * 6, True),
        ("/a/b" * 6, True),
        ("/list?" + "&sort=up" * 6, True),
        ("/list?" + "&".join(f"f={n}" for n in range(9)), False),
        ("/0" * 15, False),
        ("/0" * 16, True),
    ],
)
def test_repeats(path, cut):
    assert bool(Traps().repeat_reason(SITE + path)) is cut
    assert Traps(repeats=0).repeat_reason(SITE + path) is None


@pytest.mark.parametrize(
    ("path", "links", "near_duplicate", "cut"),
    [
        ("/a/b/a/", ["a/", "b/", "new/", "page.html"], False, ["a/", "b/"]),
        ("/a/b/", ["a/", "b/"], False, []),
        ("/a/b/", ["a/", "b/", "c/"], True, ["a/", "b/", "c/"]),
        ("/junit/", ["junit/"], True, []),
        ("/x/admin/templates/", ["admin/"], True, []),
        ("/0/1/0/", ["0/", "1/"], True, []),
    ],
)
def test_relative_links_that_lead_ever_deeper(path, links, near_duplicate, cut):
    url = SITE + path
    assert Traps().nesting(url, [url + link for link in links], near_duplicate=near_duplicate) == [
        url + link for link in cut
    ]


def fetched_until_cut(urls, content_every=None):
    """Fetch the families of these URLs in turn."""
    host = Lanes()
    spaces = [Space(host, SITE + url) for url in urls]
    fetched = 0
    while spaces and fetched < 10_000:
        for space in spaces:
            fetched += 1
            near_duplicate = not content_every or fetched % content_every
            space.count(Traps().pages, near_duplicate=bool(near_duplicate))
        spaces = [space for space in spaces if not space.stats.cut_reason]
    return fetched


def test_any_run_of_dull_pages_is_cut_within_three_thousand():
    assert fetched_until_cut(["/calendar/2024-05"]) == 1000
    assert fetched_until_cut(["/n/17"]) == 2500
    assert 1500 <= fetched_until_cut([f"/{view}/2024-05" for view in "abcdefghij"]) < 2000


def test_a_little_content_keeps_a_family_going():
    assert fetched_until_cut(["/calendar/2024-05"], content_every=900) == 10_000
