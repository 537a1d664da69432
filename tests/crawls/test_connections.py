"""A connection works as it does in Chromium, or its cause is named."""

from tests.harness import Response, fan, page

ACCEPTED = ["ECDHE-RSA-AES128-SHA", "AES128-GCM-SHA256", "AES256-SHA"]
REFUSED = ["ECDHE-RSA-AES128-SHA256", "AES128-SHA256"]
SETTINGS_FRAME = b"\0\0\x06\x04\0\0\0\0\0\0\x03\0\0\0\x64"


def test_old_ciphers_work_and_what_does_not_is_named(serve, crawl):
    kinds = {f"{kind.lower()}.test": kind for kind in (*ACCEPTED, *REFUSED, "no-intermediate")}
    routes = {"/": page(), "frames.test/robots.txt": Response(SETTINGS_FRAME, raw=True)}
    web = serve(routes | {"upgrade.test/": 426}, certificates=kinds)
    run = crawl(seeds=[*kinds, "frames.test", "upgrade.test"], extract="page", proxy=web)

    assert run.urls == sorted(f"https://{name.lower()}.test/" for name in ACCEPTED)
    causes = dict.fromkeys(REFUSED, "ciphers") | {"no-intermediate": "an intermediate certificate"}
    for name, cause in (causes | {"frames": "HTTP/2", "upgrade": "HTTP/2"}).items():
        assert cause in run.row(f"https://{name.lower()}.test/")["reason"]


def test_a_socks_proxy_is_named_and_costs_no_url(serve, crawl):
    site, proxy = serve(fan(2)), serve()
    job = {"seeds": site.url(), "extract": "page"}
    run = crawl(**job, env={"http_proxy": f"socks5://ann:hunter2@{proxy.host}"}, code=3)
    assert "socks5:// proxy is not supported" in run.stderr
    assert "robots.txt" not in run.stderr
    assert "hunter2" not in run.output
    assert site.connections == proxy.connections == 0

    assert crawl(**job).paths == ["/", "/p/0", "/p/1"]
