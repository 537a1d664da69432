"""Which pages `render=auto` shows to a browser, given what earlier ones gained."""

import random

import pytest

from crawlpolicy.rendering.auto.budget import TrialBudget
from crawlpolicy.rendering.auto.groups import PageGroups
from crawlpolicy.rendering.auto.signature import ScriptSignature


def signature(script=0, *, gap=False, shell=False):
    gaps = frozenset(["list"] if gap else ())
    return ScriptSignature(frozenset([script]), gaps, gaps, shell)


def rendered(pages, *, loads_data=False):
    """Each page is its signature, its URL's shape and what a render adds. Return their places."""
    budget = TrialBudget()
    groups, found = PageGroups(budget), []
    for place, (its_signature, shape, added) in enumerate(pages):
        budget.pages += 1
        if groups.wants(group := groups.of(its_signature), shape):
            found.append(place)
            group.loads_data = loads_data
            groups.learn(group, shape, gained=groups.is_news(frozenset(added)))
    return found


@pytest.mark.parametrize("added", [[], ["cookies"]])
@pytest.mark.parametrize(("count", "scripts"), [(100, 1), (200, 3), (1000, 200)])
def test_at_most_a_twentieth_of_a_static_site_is_rendered(count, scripts, added):
    pick = random.Random(count).randrange
    pages = [(signature(pick(scripts)), f"{pick(30)}/*", added) for _ in range(count)]

    assert 1 <= len(rendered(pages)) <= count / 20


@pytest.mark.parametrize("seed", range(20))
def test_every_page_of_a_kind_that_gains_is_rendered_on_a_mixed_site(seed):
    pages = [(signature(), f"{n % 9}/*", []) for n in range(200)]
    pages += [(signature(1, shell=True), f"app{n}/*", [f"view {n % 3}"]) for n in range(20)]
    pages += [(signature(2, gap=True), "list/*", [f"/item/{n}"]) for n in range(20)]
    pages += [(signature(3), f"more{n}/*", [f"/more/{n}"]) for n in range(20)]
    random.Random(seed).shuffle(pages)

    assert {n for n, each in enumerate(pages) if each[2]} <= set(rendered(pages))


def test_a_list_that_loads_data_is_not_judged_by_its_first_empty_pages():
    pages = [(signature(gap=True), "list/*", [f"/item/{n}"] if n > 2 else []) for n in range(12)]

    assert rendered(pages, loads_data=True) == list(range(12))
    assert rendered(pages) == [0]


def test_a_kind_that_gained_nothing_is_tried_again_later():
    pages = [(signature(), "*", [f"/item/{n}"] if n > 50 else []) for n in range(300)]

    assert set(range(250, 300)) < set(rendered(pages))
