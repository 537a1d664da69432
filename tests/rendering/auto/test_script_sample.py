"""Whose scripts `auto` reads, on sites where each page has one of its own."""

from random import Random
from string import ascii_lowercase

import pytest

from crawlpolicy.document.parsed import ParsedPage
from crawlpolicy.rendering.auto.budget import TrialBudget
from crawlpolicy.rendering.auto.script_sample import ScriptSample
from crawlpolicy.rendering.auto.signature import ServedPage
from tests.harness import prose

# Each is a page's path, its script's and its markup.
STATIC = {
    "one template": ("/p/{n}", "/js/{n}.js", "<div class=toast></div>"),
    "a folder for each page": ("/{word}/", "/{word}/main.js", "<p class=lead>Hello"),
    "many sections": ("/{section}/{word}", "/app.js?page={word}", "<p class=lead>Hello"),
    "empty anchors": ("/{section}/{word}", "/js/{word}.js", "<span id={word}></span>"),
}
PRICED = ("/shop/{n}", "/js/{n}.js", "<p class=price>Price:")


def crawl(pages):
    """Which of the pages have their scripts read. Each is a template, and whether it gains."""
    budget = TrialBudget()
    sample, random, read = ScriptSample(budget), Random(0), []
    for n, (template, gains) in enumerate(pages, 1):
        word = "".join(random.choices(ascii_lowercase, k=8))
        path, script, markup = (each.format(n=n, word=word, section=word[0]) for each in template)
        url = f"https://a.test{path}"
        served = ServedPage.of(
            ParsedPage(f"<p>{prose(n)}</p>{markup}<script src='{script}'></script>".encode(), url)
        )
        budget.pages = n
        own = sample.own_scripts(served.linked)
        traits = sample.traits(url, served, own)
        read.append(sample.wants(traits, own))
        if read[-1]:
            sample.learn(traits, own, gained=gains)
    return read


@pytest.mark.parametrize("site", STATIC)
@pytest.mark.parametrize("size", [60, 500])
def test_pages_with_other_markup_are_found_for_a_tenth_more_requests(site, size):
    static = [(STATIC[site], False)] * (size // 2)
    read = crawl([*static, *[(PRICED, True)] * 20, *static])

    assert all(read[len(static) :][:20])
    assert sum(read) - 20 <= size / 10


@pytest.mark.parametrize(("tag", "missed"), [("div", 0), ("span", 1)])
def test_an_empty_element_stands_out_from_anchors_by_its_tag_or_by_coming_again(tag, missed):
    path, script, _ = anchors = STATIC["empty anchors"]
    reviews = path, script, f"<{tag} id=reviews></{tag}>"
    assert crawl([(anchors, False)] * 50 + [(reviews, True)] * 20)[50:].count(False) == missed


def test_look_alikes_are_all_read_once_the_sample_shows_that_many_gain():
    template = STATIC["one template"]
    read = crawl([(template, False)] * 20 + [(template, n % 3 > 0) for n in range(400)])
    assert all(read[200:])
