"""Small pages for the tests, inside a site's usual frame."""

import json

from crawlpolicy.document.fetched import Document
from crawlpolicy.extraction.extract import extract
from crawlpolicy.extraction.plan import Plan
from crawlpolicy.rules import Rules

URL = "https://site.example/section/one"
PARAGRAPHS = [
    "The harbour froze in the second week of January, and the ferries stayed at the quay until "
    "the council sent for an icebreaker from further up the coast.",
    "Fishermen, who had expected a short winter, mended nets in the old customs house and argued "
    "about whether the cod would come back before Easter.",
    "By March the ice had gone as quickly as it came, leaving a broken jetty, a large bill and a "
    "story that every child in the town can now tell.",
]
PROSE = "".join(f"<p>{paragraph}</p>" for paragraph in PARAGRAPHS)


def framed(main, head="", lang="en"):
    return f"""<!doctype html><html lang="{lang}"><head><meta charset="utf-8">{head}</head><body>
    <header><a href="/"><img src="/logo.png" alt="">Site</a>
    <nav><a href="/">Home</a> <a href="/about">About us</a></nav></header>
    <main>{main}</main>
    <aside><h3>Most read</h3><ul><li><a href="/a">Another story</a></li></ul></aside>
    <footer><p>Copyright 2024 Site. All rights reserved.</p></footer></body></html>"""


def json_ld(*things):
    graph = {"@context": "https://schema.org", "@graph": things}
    return f'<script type="application/ld+json">{json.dumps(graph)}</script>'


def document(markup, url=URL):
    return Document(url=url, body=markup.encode(), encoding="utf-8", media_type="text/html")


def fields_of(markup, kind="auto", *, url=URL, rules=None, include=()):
    plan = Plan(kind=kind, include=frozenset(include), rules=rules and Rules.parse(rules))
    return extract(document(markup, url), plan)


def subset(fields, expected):
    return {name: fields.get(name, "absent") for name in expected}


def busy(main, head="", lang="en"):
    """The frame of a large site: no semantic tags, and more words than many a page's content."""
    links = "".join(
        f'<li class="item"><a href="/topics/{n}"><span>Topic {n}</span></a></li>' for n in range(45)
    )
    return f"""<!doctype html><html lang="{lang}"><head><meta charset="utf-8">{head}</head><body>
    <div class="masthead"><a class="logo" href="/">Site</a><ul class="links">{links}</ul></div>
    <div class="cookie-bar"><p>We use cookies on this site.</p><button>Accept</button></div>
    <div class="container"><div class="row"><div class="col-8">{main}</div>
    <div class="col-4 sidebar"><h3>Popular</h3><ul>{links}</ul></div></div></div>
    <div class="site-footer"><p>© 2024 Site Ltd, 4 High Street. All rights reserved.</p></div>"""
