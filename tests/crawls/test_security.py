"""Secure connections, private addresses, secrets, and bodies without end."""

import gzip
import os
from base64 import b64encode
from pathlib import Path

import brotli
import pytest

from tests.harness import Response, fan, page, redirect

MIB = 1024 * 1024


def test_a_bad_certificate_gets_no_request_and_no_second_try(serve, crawl):
    kinds = {f"{kind}.a.test": kind for kind in ("untrusted", "expired", "wrong-name")}
    links = [f"https://{host}/x" for host in kinds]
    web = serve({"/": page(*links, "https://good.a.test/x"), "/x": page()}, certificates=kinds)
    direct = serve(fan(1), tls=True)
    forged = serve(fan(1), tls=True, certificates={"127.0.0.1": "untrusted"})
    seeds = ["a.test", direct.url(), forged.url()]
    run = crawl(seeds=seeds, proxy=web, env={"no_proxy": "127.0.0.1"})

    assert web.urls() == ["https://a.test/", "https://good.a.test/x"]
    assert direct.pages() == ["/", "/p/0"]
    assert (forged.log, forged.connections) == ([], 1)
    for url in [*links, forged.url()]:
        assert run.outcomes[url] == "INSECURE"
        assert "certificate" in run.row(url)["reason"]
    assert all(web.tunnels.count(f"{host}:443") == 1 for host in kinds)


def test_http_is_upgraded_unless_the_user_typed_it(serve, crawl):
    strict = {"Strict-Transport-Security": "max-age=3600"}
    web = serve(
        {
            "a.test/": page("http://a.test/link", "/down", "http://old.a.test/no-https"),
            "/down": redirect("http://a.test/redirected"),
            "typed.test/": page("/plain", "http://sub.typed.test/plain"),
            "hsts.test/": page("https://hsts.test/secure"),
            "https://hsts.test/secure": page("http://hsts.test/afterwards", headers=strict),
            "/robots.txt": 404,
            "*": page(),
        },
        certificates={"old.a.test": "none"},
    )
    seeds = ["a.test", "http://typed.test/", "http://hsts.test/"]
    run = crawl(seeds=seeds, proxy=web, settings={"RETRY_TIMES": 0})

    assert run.urls == [
        *["http://hsts.test/", "http://sub.typed.test/plain"],
        *["http://typed.test/", "http://typed.test/plain"],
        *["https://a.test/", "https://a.test/link", "https://a.test/redirected"],
        *["https://hsts.test/afterwards", "https://hsts.test/secure"],
    ]
    assert not [r.url for r in web.log if r.scheme == "http" and r.host.endswith("a.test")]
    assert "http://hsts.test/afterwards" not in web.urls()
    assert run.row("http://a.test/link")["redirected_to"] == "https://a.test/link"
    assert "INSECURE" in [code for url, code in run.outcomes.items() if "old.a.test" in url]


def test_https_only_overrules_a_typed_http(serve, crawl):
    web = serve(fan(1))
    run = crawl(seeds="http://a.test/", proxy=web, settings={"CRAWLPOLICY_HTTPS_ONLY": True})

    assert run.urls == ["https://a.test/", "https://a.test/p/0"]
    assert {r.scheme for r in web.log} == {"https"}


@pytest.mark.parametrize("mode", [None, "always"])
def test_a_private_address_is_open_only_where_the_user_typed_it(serve, crawl, mode):
    inner = serve({"/robots.txt": 404, "*": page()}, address="127.0.0.2", tls=True)
    site = serve(tls=True)
    spellings = {"/decimal": "2130706434", "/hex": "0x7f.2"}
    site.routes = {
        "/": page(
            inner.url("/link"),
            "/bounce",
            *(f"https://{host}:{inner.port}{path}" for path, host in spellings.items()),
        ),
        "/bounce": redirect(inner.url("/redirect")),
    }
    run = crawl(seeds=site.url(), scope="any", settings={"CRAWLPOLICY_PRIVATE_ADDRESSES": mode})

    paths = ["/decimal", "/hex", "/link", "/redirect"]
    if mode == "always":
        assert inner.pages() == paths
    else:
        assert inner.connections == 0
        assert [run.outcomes[path] for path in paths] == ["INSECURE"] * 4


def test_private_addresses_can_be_closed_to_seeds_too(serve, crawl):
    site = serve(fan(1))
    run = crawl(seeds=site.url(), settings={"CRAWLPOLICY_PRIVATE_ADDRESSES": "never"}, code=1)

    assert site.connections == 0
    assert run.outcomes == {site.url(): "INSECURE"}


def test_robots_txt_cannot_redirect_to_a_private_address(serve, crawl):
    inner = serve(address="127.0.0.2", tls=True)
    site = serve(fan(1) | {"/robots.txt": redirect(inner.url("/robots.txt"))}, tls=True)
    crawl(seeds=site.url(), settings={"RETRY_TIMES": 0}, code=None)

    assert site.paths()[0] == "/robots.txt"
    assert inner.connections == 0


def test_credentials_go_to_the_seeds_origins_and_are_kept_nowhere(serve, crawl):
    elsewhere = ["https://sub.a.test/x", "https://a.test:8443/x", "https://other.test/x"]
    web = serve(
        {
            "a.test/": page("/x", "/bounce", *elsewhere, headers={"Set-Cookie": "id=crumb7"}),
            "/bounce": redirect("https://other.test/landing"),
            "basic.test/": page("/x", "/broken"),
            "/broken": 500,
            "/robots.txt": 404,
            "*": page(),
        }
    )
    proxy = web.url("").replace("//", "//pat:proxyword3@")
    run = crawl(
        seeds=["a.test", "https://ann:seedword2@basic.test/"],
        headers="X-Api-Key: keyword1",
        scope="any",
        settings={"LOG_LEVEL": "DEBUG", "RETRY_TIMES": 0},
        env={"https_proxy": proxy, "http_proxy": proxy},
    )

    assert {*elsewhere, "https://other.test/landing", "https://basic.test/x"} <= {*web.urls()}
    for request in web.log:
        own = request.origin in ("https://a.test", "https://basic.test")
        if request.path != "/robots.txt" or not own:
            assert request.headers["X-Api-Key"] == ("keyword1" if own else None), request.url
        if request.host != "basic.test":
            assert request.headers["Authorization"] is None
        if request.host == "other.test":
            assert request.headers["Referer"] is None
        assert request.headers["Cookie"] is request.headers["Proxy-Authorization"] is None
    basic = b64encode(b"ann:seedword2").decode()
    assert web.requests("/", "basic.test")[0].headers["Authorization"] == f"Basic {basic}"

    assert run.items
    for file in filter(Path.is_file, crawl.folder.rglob("*")):
        for secret in "keyword1", "seedword2", "proxyword3", "crumb7", basic:
            assert secret.encode() not in file.read_bytes(), f"{secret} is in {file.name}"


def test_bodies_are_bounded_in_size_and_time(serve, crawl, tmp_path):
    packed = {"Content-Encoding": "gzip"}
    large = b"<html><body>" + b" " * (10 * MIB)
    (tmp_path / "local.html").write_text("<title>A local file</title>")
    answers = {
        "declared": Response(large),
        "undeclared": Response(large, sized=False),
        "bomb": Response(gzip.compress(large * 4, 1), headers=packed),
        "br-bomb": Response(
            brotli.compress(large * 4, quality=1), headers={"Content-Encoding": "br"}
        ),
        "packed": Response(gzip.compress(b"<title>Packed</title><p>Small"), headers=packed),
        "corrupt": Response(b"\x1f\x8b not gzip at all", headers=packed),
        "drips": Response(b"x" * 10_000, drip=0.2, piece=1),
        "schemes": page((tmp_path / "local.html").as_uri(), "data:text/html,<title>Data</title>"),
    }
    web = serve({f"{name}.test/": answer for name, answer in answers.items()})
    run = crawl(
        seeds=[f"http://{name}.test/" for name in answers],
        scope="any",
        settings={"DOWNLOAD_TIMEOUT": 6, "RETRY_TIMES": 0},
        proxy=web,
    )

    for name in "declared", "undeclared", "bomb", "br-bomb":
        assert run.outcomes[f"http://{name}.test/"] == "TOO_LARGE"
    assert run.outcomes["http://drips.test/"] == "INVALID_URL"
    assert run.outcomes["http://corrupt.test/"] != "PENDING"
    assert run.urls == ["http://packed.test/", "http://schemes.test/"]
    assert run.item("http://packed.test/")["title"] == "Packed"
    assert "Traceback" not in run.stderr


@pytest.mark.skipif(not Path("/proc/net/tcp").exists(), reason="needs Linux's /proc")
def test_no_port_is_opened(serve, crawl):
    site = serve({"/": page(delay=200)})
    process = crawl.start(seeds=site.url()).until(site.pages)

    def sockets(pid, state):
        held = {os.path.realpath(fd).rpartition("/")[2] for fd in Path(f"/proc/{pid}/fd").iterdir()}
        tables = Path("/proc/net").glob("tcp*")
        rows = [line.split() for table in tables for line in table.read_text().splitlines()[1:]]
        return [row[1] for row in rows if row[3] == state and f"socket:[{row[9]}]" in held]

    listening, connected = "0A", "01"
    assert sockets(process.pid, connected)
    assert sockets(process.pid, listening) == []
