"""The records of a small page."""

from dataclasses import replace
from datetime import UTC, datetime

from crawlpolicy.extraction.extract import run
from crawlpolicy.extraction.plan import Plan
from crawlpolicy.rules import Rules
from tests.extraction.pages import document

SITE = "https://site.example"
TODAY = datetime(2025, 6, 10, tzinfo=UTC)


def read(markup, rows="auto", *, path="/list", rules=None, media_type="text/html", **plan):
    page = replace(document(markup, SITE + path), media_type=media_type, fetched_at=TODAY)
    return run(page, Plan(**{"kind": "auto"} | plan, rows=rows, rules=rules and Rules.parse(rules)))


def fields(markup, rows="auto", **options):
    return [record.fields for record in read(markup, rows, **options).records]


def column(name, markup, rows="auto", **options):
    return [each[name] for each in fields(markup, rows, **options)]


def keys(markup, rows="auto", **options):
    return [record.key for record in read(markup, rows, **options).records]


def several(template, numbers=range(1, 6)):
    return "".join(template.format(n=n) for n in numbers)
