"""Selectors run on the tree of the scan, and give what a worker would."""

import pytest

from crawlpolicy.document.parsed import ParsedPage
from crawlpolicy.document.scan import scan
from crawlpolicy.extraction.extract import extract
from crawlpolicy.extraction.plan import Plan, ResponseFacts
from crawlpolicy.rules import Rules
from tests.extraction.pages import document
from tests.workers.test_pool import run

RULES = {"name": "h1::text", "cost": "//b[contains(., '€')]", "photos": ["img::attr(src)"]}
BODY = "<h1>Mug</h1><p class=ad><b>€1</b></p><iframe/><b>€9</b><img src=a.png>"


def plan_of(rules, kind="custom", **more):
    return Plan(kind=kind, rules=Rules.parse(rules), **more)


def tree_of(page, body=None):
    return scan(ParsedPage(page.body, page.url, page.encoding)).page.take_tree(body or page.body)


def test_no_worker_is_started():
    plan, page = plan_of({"prefilters": [".ad"], "rules": RULES}), document(BODY)

    async def scenario(pool):
        extraction = await pool.run(page, ResponseFacts(), tree_of(page))
        assert not pool._processes
        return extraction.fields

    fields = run(scenario, plan)
    assert fields == {"url": page.url} | extract(page, plan)
    assert fields["cost"] == "€9"


def test_a_tree_that_is_not_the_whole_of_the_body_is_not_used():
    assert tree_of(document(BODY), b"<h1>What a middleware made of it</h1>") is None
    assert tree_of(document(f"<frame src=a>{BODY}")) is None


@pytest.mark.parametrize(
    "plan",
    [
        plan_of(RULES, "page"),
        plan_of(RULES, include=frozenset({"markdown"})),
        plan_of(RULES, extractor="a.B"),
        plan_of({"a": "p:matches((a+)+b)"}),
        plan_of({"a": "//p[count(//p) > 1]"}),
        plan_of({"urlPattern": "(a+)+b", "rules": RULES}),
        plan_of(
            {
                "rules": [
                    {
                        "name": "a",
                        "selector": "p",
                        "filters": [{"type": "replace", "args": ["a", ""]}],
                    }
                ]
            }
        ),
    ],
)
def test_what_could_take_long_stays_in_the_workers(plan):
    assert not plan.is_light
