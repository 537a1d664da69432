"""What a page's scripts may send, judged by what the server saw."""

import json
from itertools import product
from random import Random
from urllib.parse import quote

import pytest

from tests.harness import gaps, need, prose, redirect, robots
from tests.rendering.sites import PATIENT, data, shell

_MUTATION = "mutation Buy { harm }"
_READS = [
    json.dumps({"query": "query { products { name } }"}),
    json.dumps({"query": '{ search(text: "} mutation {") }', "variables": {"q": "mutation"}}),
    "action=more&page=2",
]
_WRITES = [
    json.dumps({"query": _MUTATION}),
    json.dumps([{"query": "{ a }"}, {"query": f"# reads\n{_MUTATION}"}]),
    json.dumps({"query": f"query A {{ a }} {_MUTATION}", "operationName": "Buy"}),
    '{"query": "\\u006dutation{harm}", "query": "{ a }"}',
    json.dumps({"harm": 1, "extensions": {"persistedQuery": {"sha256Hash": "0a"}}}),
    _MUTATION,
    f"query={quote(_MUTATION)}",
    "_method=DELETE&harm=1",
]
_TARGETS = ["/api/ok", "/api/fails", "/api/private", "/other", "/api/../other"]
_TARGETS += [f"/api/{code}/{to}" for code in (302, 307, 308) for to in ("in", "out")]
_FORMS = """
show("<form method=post action=/api/form><input name=harm></form>");
const [form] = document.forms;
const post = (url, body) => fetch(url, {method: "POST", body}).catch(() => {});
post("/api/ok", new FormData(form));
post("/api/ok", new URLSearchParams(new FormData(form)));
post("/api/form", "harm=1");
fetch("/api/ok?query=mutation{harm}").catch(() => {});
navigator.sendBeacon("/api/ok", "harm");
form.onsubmit = () => { post("/api/ok", "harm=2") };
form.requestSubmit();
"""
_SENDS = """
for (const [method, url, body, byFetch] of ATTEMPTS) {
  if (byFetch) fetch(url, {method, body}).catch(() => {});
  else ((request) => (request.open(method, url), request.send(body)))(new XMLHttpRequest());
}
"""


@pytest.mark.parametrize("allow_post", [None, "/api/"])
def test_only_reading_posts_to_named_urls_leave_and_each_once(serve, crawl, allow_post):
    need("chromium")
    random = Random(0)
    methods = ["POST"] * 6 + ["PUT", "PATCH", "DELETE"]
    attempts = [("POST", url, _READS[0]) for url in _TARGETS] * 2
    attempts += [("POST", "/api/ok", body) for body in _READS + _WRITES]
    attempts += random.sample(list(product(methods, _TARGETS, _READS + _WRITES)), 40)
    code = _SENDS.replace(
        "ATTEMPTS", json.dumps([(*each, random.random() < 0.5) for each in attempts])
    )
    site = serve(
        {
            "/robots.txt": robots("User-agent: *", "Disallow: /api/private"),
            "/": shell(code + _FORMS + f"show('<p>{prose(1)}</p>')"),
            "/api/fails": 500,
            "*": data({}),
        }
        | {f"/api/{code}/in": redirect(f"/api/after-{code}", code) for code in (302, 307, 308)}
        | {f"/api/{code}/out": redirect(f"/after-{code}", code) for code in (302, 307, 308)}
    )
    crawl(seeds=site.url(), render="always", allow_post=allow_post, delay=0.02, settings=PATIENT)

    sent = [(each.path, each.body.decode()) for each in site.log if each.method != "GET"]
    assert {each.method for each in site.log} == ({"GET", "POST"} if allow_post else {"GET"})
    assert len(sent) == len(set(sent))
    assert all(path.startswith("/api/") and body in _READS for path, body in sent)
    assert not [path for path in site.paths() if "harm" in path or "private" in path]
    assert min(gaps(site.log)) >= 0.02
    if allow_post:
        assert {body for path, body in sent if path == "/api/ok"} == set(_READS)
        assert {"/api/fails", "/api/after-307", "/api/after-308"} < {path for path, _ in sent}
        assert {each.method for each in site.requests("/api/after-302")} == {"GET"}
