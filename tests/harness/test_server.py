"""The other tests believe the server's log, so it is checked against a plain client."""

import ssl
import time
from http.client import HTTPConnection, HTTPSConnection, IncompleteRead

import pytest

from tests.harness import Response, gaps, most_at_once, need, page
from tests.harness.certificates import AUTHORITY


def get(connection, target, **headers):
    connection.request("GET", target, headers=headers)
    response = connection.getresponse()
    return response.status, response.read(), response.headers


def trusting():
    context = ssl.create_default_context()
    AUTHORITY.configure_trust(context)
    return context


def test_answers_come_in_turn_on_one_connection(serve):
    site = serve({"/": [500, "fine"], "/tagged": page(etag=True)})
    client = HTTPConnection(site.host)
    assert [get(client, path)[0] for path in ["/", "/", "/", "/x"]] == [500, 200, 200, 404]
    tag = get(client, "/tagged")[2]["ETag"]
    assert get(client, "/tagged", **{"If-None-Match": tag})[:2] == (304, b"")
    assert site.connections == 1
    assert most_at_once(site.log) == 1


def test_a_gap_runs_from_the_last_byte(serve):
    site = serve({"/": Response("x" * 40, delay=0.05, drip=0.05), "/cut": Response("xyz", cut=1)})
    client = HTTPConnection(site.host)
    assert get(client, "/")[1] == b"x" * 40
    time.sleep(0.05)
    with pytest.raises(IncompleteRead):
        get(client, "/cut")
    assert site.log[0].end - site.log[0].start >= 0.15
    assert gaps(site.log)[0] >= 0.05


def test_it_is_the_proxy_to_any_name(serve):
    site = serve({"a.test/": "a", "https://b.test/": "b"}, certificates={"c.test": "expired"})

    def tunnel(name):
        client = HTTPSConnection(site.host, context=trusting())
        client.set_tunnel(name, 443)
        return get(client, "/")[1]

    assert get(HTTPConnection(site.host), "http://a.test/")[1] == b"a"
    assert tunnel("b.test") == b"b"
    with pytest.raises(ssl.SSLCertVerificationError):
        tunnel("c.test")
    assert site.urls() == ["http://a.test/", "https://b.test/"]


def test_one_port_speaks_both_schemes(serve):
    site = serve({"/": lambda request: request.scheme}, tls=True)
    assert get(HTTPConnection(site.host), "/")[1] == b"http"
    assert get(HTTPSConnection(site.host, context=trusting()), "/")[1] == b"https"


def test_a_missing_tool_skips_except_in_ci(monkeypatch):
    monkeypatch.delenv("CI", raising=False)
    with pytest.raises(pytest.skip.Exception):
        need("no-such-program")
    monkeypatch.setenv("CI", "true")
    with pytest.raises(pytest.fail.Exception):
        need("no-such-program")
