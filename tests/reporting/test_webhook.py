import asyncio
import json
import logging
from concurrent.futures import ThreadPoolExecutor

import pytest

from crawlpolicy.reporting.webhook import notify
from tests.harness import Response, redirect

HOOK = "/hook/s3cret?sig=a%2Fb%3D"


@pytest.fixture(autouse=True)
def no_proxy_and_no_secret(monkeypatch, caplog):
    for name in ("http_proxy", "https_proxy", "no_proxy"):
        monkeypatch.delenv(name, raising=False)
        monkeypatch.delenv(name.upper(), raising=False)
    caplog.set_level(logging.DEBUG)
    yield
    assert not [each for each in caplog.get_records("call") if "s3cret" in each.getMessage()]


def send(url):
    # In a thread, to leave this one's event loop to Twisted.
    with ThreadPoolExecutor() as threads:
        threads.submit(asyncio.run, notify(url, {"job": "é"}, pauses=[0, 0, 0])).result()


def test_it_is_sent_until_it_is_taken(serve):
    hook = serve({HOOK: [500, Response(cut=-1), 429, 200]})
    send(hook.url(HOOK))
    assert [(r.method, json.loads(r.body)) for r in hook.log] == [("POST", {"job": "é"})] * 4
    assert hook.log[0].headers["Content-Type"] == "application/json"


@pytest.mark.parametrize(("answer", "tries"), [(503, 4), (404, 1), (redirect("/moved"), 1)])
def test_a_failure_is_a_warning(serve, caplog, answer, tries):
    hook = serve({HOOK: answer})
    send(hook.url(HOOK))
    assert hook.paths() == [HOOK] * tries
    assert f"The webhook at {hook.host} did not take the summary: HTTP" in caplog.text


def test_a_password_in_the_url_is_sent_and_not_logged(serve):
    hook = serve({HOOK: 200})
    send(f"http://ann:s3cret@{hook.host}{HOOK}")
    assert hook.log[0].headers["Authorization"] == "Basic YW5uOnMzY3JldA=="


def test_it_goes_through_the_proxy(serve, monkeypatch):
    proxy = serve({HOOK: 200})
    monkeypatch.setenv("http_proxy", proxy.url(""))
    send(f"http://hooks.test{HOOK}")
    assert proxy.urls() == [f"http://hooks.test{HOOK}"]
