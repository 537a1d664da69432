"""Pages in a real browser: what they give, and all that the browser may not do."""

import gzip
import json
import socket

import pytest

from tests.harness import Response, gaps, need, page, redirect, robots
from tests.rendering.sites import (
    PATIENT,
    bundled_apps,
    bundled_site,
    data,
    script,
    scripted_shop,
    shell,
    static_shop,
)


@pytest.fixture(autouse=True)
def _browser():
    need("chromium")


def test_a_scripted_shop_gives_the_items_of_its_static_twin(serve, crawl):
    web = serve(
        {f"static.test{path}": each for path, each in static_shop(3).items()}
        | {f"app.test{path}": each for path, each in scripted_shop(3).items()}
    )
    seeds = ["http://static.test/", "http://app.test/"]
    run = crawl(seeds=seeds, render="auto", include="markdown", proxy=web, settings=PATIENT)

    def items(host):
        mine = [each | {"fetched_at": 0} for each in run.items if host in each["url"]]
        return sorted(json.dumps(each, sort_keys=True).replace(host, "") for each in mine)

    assert len(items("static.test")) == 4
    assert items("app.test") == items("static.test")
    assert run.item("http://app.test/product/2")["price"] == "22.50"
    # No page is fetched twice, the script serves them all, and no picture is loaded.
    assert web.pages("app.test") == sorted(scripted_shop(3))
    assert run.stats["crawlpolicy/render/pages"] == 4


_EVERYTHING = """
const attempt = (action) => { try { action()?.catch?.(() => {}) } catch {} };
const read = (url, options) => fetch(url, options).then((each) => each.text()).then(show);
document.cookie = "mine=1";
[
  () => read("/open/fetch", {credentials: "include", headers: {"X-Key": "k"}}),
  () => read("/private/fetch"),
  () => read("/open/hop"),
  () => read("/open/hop-to-private"),
  () => read("/open/post", {method: "POST", body: "x"}),
  () => read("/open/put", {method: "PUT", body: "x"}),
  () => read("OTHER/private/address"),
  () => read("INSIDE/guarded"),
  () => read("INSIDE/shared"),
  () => navigator.sendBeacon("/open/beacon", "x"),
  () => window.open("/private/popup"),
  () => window.open("/private/alone", "_blank", "noopener"),
  () => window.open("").fetch("/private/from-popup"),
  () => new WebSocket(`ws://${location.host}/private/socket`),
  () => new EventSource("/private/events"),
  () => new Worker("/open/worker.js").onmessage = (event) => show(event.data),
  () => new SharedWorker("/private/shared.js"),
  () => new SharedWorker(URL.createObjectURL(new Blob([`fetch("${origin}/private/shared")`]))),
  () => navigator.serviceWorker.register("/private/service.js"),
  () => new WebTransport("https://127.0.0.1:UDP/"),
  () => {
    const peer = new RTCPeerConnection({iceServers: [{urls: "stun:127.0.0.1:UDP"}]});
    peer.createDataChannel("x");
    return peer.setLocalDescription();
  },
  () => addEventListener("pagehide", () => fetch("/private/leaving", {keepalive: true})),
  () => {
    show("<form action='/open/form'><input name='q' value='1'></form>");
    document.forms[0].submit();
  },
].forEach(attempt);
"""
_MARKUP = """
<link rel="prefetch" href="/open/prefetch"><link rel="prerender" href="/private/prerender">
<link rel="preload" as="font" href="/open/font.woff2" crossorigin>
<link rel="preconnect" href="OTHER"><link rel="icon" href="/open/icon.png">
<link rel="stylesheet" href="/open/style.css"><link rel="manifest" href="/open/manifest">
<script type="speculationrules">
{"prefetch": [{"urls": ["/private/speculation"]}], "prerender": [{"urls": ["/private/ahead"]}]}
</script>
<iframe src="/private/frame"></iframe><iframe src="/open/moved-frame"></iframe>
<object data="/private/object"></object><video src="/open/film.mp4" autoplay></video>
"""
_WORKER = """
new WebSocket(`ws://${location.host}/private/worker-socket`);
fetch("/private/worker").catch(() => fetch("/open/from-worker"))
  .then((each) => each.text()).then(postMessage);
"""


def test_the_browser_has_no_network_of_its_own(serve, crawl):
    other = serve(address="127.0.0.2")
    shared = Response("<p>shared</p>", headers={"Access-Control-Allow-Origin": "*"})
    inside = serve({"/": data({}), "/guarded": "<p>guarded</p>", "/shared": shared})
    with socket.socket(type=socket.SOCK_DGRAM) as udp:
        udp.bind(("127.0.0.1", 0))
        udp.setblocking(False)

        def here(text):
            text = text.replace("OTHER", other.url("")).replace("INSIDE", inside.url(""))
            return text.replace("UDP", str(udp.getsockname()[1]))

        cookie = {"Set-Cookie": "theirs=1"}
        site = serve(
            {
                "/robots.txt": robots("User-agent: *", "Disallow: /private/"),
                "/": shell(here(_EVERYTHING), head=here(_MARKUP), headers=cookie),
                "/open/fetch": Response("<p>fetched</p>", headers=cookie),
                "/open/hop": redirect("/open/landing"),
                "/open/landing": "<p>landed</p>",
                "/open/hop-to-private": redirect("/private/landing"),
                "/open/worker.js": script(_WORKER),
                "/open/from-worker": "<p>worked</p>",
                "/open/moved-frame": redirect("/private/moved-frame"),
                "/open/style.css": Response(
                    "body {background: url(/open/back.png)}", content_type="text/css"
                ),
            }
        )
        run = crawl(
            seeds=[site.url(), inside.url()],
            render="always",
            delay=0.15,
            max_hops=0,
            include="html",
            bot_name="examplebot",
            settings=PATIENT,
        )
        with pytest.raises(BlockingIOError):
            udp.recv(1)

    allowed = ["fetch", "from-worker", "hop", "hop-to-private", "landing", "moved-frame"]
    allowed += ["style.css", "worker.js"]
    assert site.pages() == ["/", *(f"/open/{name}" for name in allowed)]
    assert other.connections == 0
    assert min(gaps(site.log + inside.log)) >= 0.15
    for request in site.log:
        assert request.method == "GET"
        assert request.headers["User-Agent"].startswith("examplebot/")
        assert "Cookie" not in request.headers
    assert site.requests("/open/fetch")[0].headers["X-Key"] == "k"
    for word in "fetched", "landed", "worked", "shared":
        assert f"<p>{word}</p>" in run.item(site.url())["html"]
    assert "<p>guarded</p>" not in run.item(site.url())["html"]
    assert "; rendered, without http" in run.row(site.url())["reason"]


def test_what_scripts_say_and_do(serve, crawl, tmp_path):
    def meta(content):
        return f'<meta name="robots" content="{content}">'

    busy = """
        setTimeout(() => show("<p>late</p>"), 700);
        setInterval(() => document.title = Date.now(), 50);
        setInterval(() => fetch("/poll?" + Math.random()), 100);
        const host = document.body.appendChild(document.createElement("div"));
        host.attachShadow({mode: "open"}).innerHTML = "<a href='/from-shadow'>on</a>";
        let rows = 0;
        onscroll = () => show(`<p style="height:2000px">row ${++rows}</p>`);
    """
    lifts = "document.querySelector('[name=robots]').remove(); show('<iframe src=/unseen>');"
    adds = f"""fetch("/private.json").then((each) => each.json()).then((text) => {{
        document.head.innerHTML += '{meta("noindex, noarchive")}';
        show(text);
    }});"""
    site = serve(
        {
            "/lifts": shell(lifts, head=meta("none")),
            "/adds": shell(adds),
            "/moves": shell("location.replace('/target')"),
            "/target": Response("arrived", content_type="text/plain"),
            "/busy": shell(busy),
            "/private.json": data("secret"),
            "*": data("polled"),
        }
    )
    run = crawl(
        seeds=[site.url(path) for path in ("/lifts", "/adds", "/moves", "/busy")],
        render="always",
        include="html",
        warc=tmp_path / "site.warc.gz",
        settings=PATIENT | {"CRAWLPOLICY_RENDER_SCROLLS": 2},
    )

    for path in "/lifts", "/unseen", "/adds":
        assert run.outcomes[path] == "META_BLOCKED"
    assert "/unseen" not in site.paths()
    assert run.row("/moves")["redirected_to"] == site.url("/target")
    assert run.row("/moves")["reason"] == "a script redirects"
    assert site.paths().count("/target") == 1
    assert run.item("/target")["requested_url"] == site.url("/moves")
    assert "<p>late</p>" in run.item("/busy")["html"]
    assert run.outcomes["/from-shadow"] == "OK"
    assert "rendered, still growing after 2 scrolls; it is partial" in run.row("/busy")["reason"]
    assert 1 <= sum(path.startswith("/poll") for path in site.paths()) <= 2
    archive = gzip.decompress((tmp_path / "site.warc.gz").read_bytes()).decode()
    assert "/private.json" in site.paths()
    assert "secret" not in archive
    assert "/private.json" not in archive
    assert "polled" in archive
    assert site.routes["/busy"].body in archive


def test_auto_renders_only_the_kinds_of_page_that_gain_by_it(serve, crawl):
    counter = """
        <script async src="https://www.googletagmanager.test/gtag/js?id=1"></script>
        <script src="/count.js"></script><script src="/theme.js"></script>
    """
    lists = """<ul id="more"></ul><script>
        fetch("/api" + location.pathname).then((each) => each.json()).then((paths) => {
          document.getElementById("more").innerHTML = paths.map((to) => `<a href=${to}>on</a>`);
        });
    </script>"""
    texts = [f"/text/{n}" for n in range(20)]
    hidden = [f"/text/hidden-{n}" for n in range(2)]
    web = serve(
        {
            "/count.js": script("new Image().src = '/hit?' + location.pathname"),
            "/theme.js": script("onclick = (event) => event.target.innerHTML = 'Copied'"),
            "/": page(*texts, "/list/0", "/list/1", head=counter, etag=True),
            "*": page(head=counter, etag=True),
        }
        | {f"/list/{n}": page(head=counter, body=lists, etag=True) for n in range(2)}
        | {f"/api/list/{n}": data([hidden[n]]) for n in range(2)}
    )
    arguments = {"seeds": "http://mixed.test/", "render": "auto", "proxy": web, "settings": PATIENT}
    run = crawl(**arguments)

    assert set(hidden) < set(run.paths)
    rendered = {url for url, row in run.ledger.items() if "rendered" in row["reason"]}
    assert rendered == {f"http://mixed.test{path}" for path in ("/", "/list/0", "/list/1")}

    web.forget()
    web.routes["/api/list/1"] = data(["/text/new"])
    assert "/text/new" in crawl(**arguments).paths
    statuses = {request.path: request.status for request in web.log}
    assert {statuses[path] for path in texts} == {304}
    assert {statuses[f"/list/{n}"] for n in range(2)} == {200}


def test_auto_reads_a_sample_of_the_scripts_that_only_one_page_has(serve, crawl):
    static, apps = bundled_site(120), bundled_apps(6)
    drawn = [path for path in apps if not path.endswith(".js")]
    last = list(static)[-2]
    site = serve(static | apps | {last: page(*drawn)})
    run = crawl(seeds=site.url(), render="auto", order="breadth", settings=PATIENT)

    assert len(run.items) == 127
    assert all("Drawn: " in run.item(path)["text"] for path in drawn)
    assert sum(path.startswith("/assets/page") for path in site.paths()) <= 12


def test_explain_renders_too(serve, crawl):
    site = serve({"/": shell("document.title = 'Drawn'; show('<p>Some text</p>')")})
    run = crawl.command(
        "explain", site.url(), "--fetch", "--json", render="always", settings=PATIENT
    )

    answer = json.loads(run.stdout)
    assert answer["item"]["title"] == "Drawn"
    assert answer["reason"].endswith("; rendered")
