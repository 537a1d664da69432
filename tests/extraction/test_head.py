"""Reading the head alone gives what reading the whole page would, or nothing."""

import pytest

from crawlpolicy.extraction.head import head_reader
from crawlpolicy.extraction.page import extract
from crawlpolicy.extraction.plan import Plan
from crawlpolicy.extraction.rules import Rules
from tests.extraction.pages import document

TITLE = {"title": "title::text"}


def plan_of(rules, kind="custom", **more):
    return Plan(kind=kind, rules=Rules.parse(rules), **more)


@pytest.mark.parametrize("selector", ["title::text", "head > title", "//title/text()"])
@pytest.mark.parametrize(
    ("markup", "is_answered"),
    [
        ("\ufeff<!doctype html><head><title> Café &amp; bar </title></HEAD><title>2</title>", True),
        ("<title>A</title><body class=a><svg><title>B</title></svg>", True),
        ("<title>On </head> and <body> tags</title></head>", False),
        ("<script>'</head>'</script><title>A</title></head>", False),
        ("<!-- <title>Old</title></head> --><title>A</title></head>", False),
        ("<head></head><body><title>Late</title>", False),
        ("<title>No end</title><p>", False),
        pytest.param(f"<title>A</title><style>{' ' * 20_000}</style></head>", False, id="long"),
    ],
)
def test_the_head_agrees_with_the_page(selector, markup, is_answered):
    plan, page = plan_of({"title": selector}), document(markup)
    assert head_reader(plan)(page) == (extract(page, plan) if is_answered else None)


def test_meta_tags():
    plan = plan_of({"about": "meta[name=description]::attr(content)"})
    page = document('<meta name="description" content="Hats"></head>')
    assert head_reader(plan)(page) == {"about": "Hats"}


@pytest.mark.parametrize(
    "plan",
    [
        plan_of(TITLE, "page"),
        plan_of(TITLE, include=frozenset({"html"})),
        plan_of(TITLE, extractor="a.B"),
        plan_of(TITLE | {"heading": "h1"}),
        plan_of({"titles": ["title::text"]}),
        plan_of({"title": "title:last-of-type"}),
        plan_of({"snippet": "title"}),
        plan_of([TITLE, {"title": "meta[name=title]::attr(content)"}]),
        plan_of({"prefilters": ["title"], "rules": TITLE}),
    ],
)
def test_other_plans_need_the_whole_page(plan):
    assert head_reader(plan) is None
