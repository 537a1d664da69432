"""A page that is drawn by scripts comes out complete, or the run says what is missing."""

import json
import re

import pytest

from tests.harness import Response, gaps, need, page, prose, robots
from tests.rendering.front_ends import LISTINGS, products
from tests.rendering.sites import PATIENT, data, shell

_ROWS = """
const row = (n) => `<li style="height:60px"><a href="/item/${n}">Item ${n}</a> <b>9.50</b></li>`;
const rows = (from, count) => Array.from({length: count}, (_, n) => row(from + n)).join("");
const get = (url, options) => fetch(url, options).then((each) => each.json());
const $ = (selector) => document.querySelector(selector);
const add = (count) => $("ul").innerHTML += rows($("ul").children.length, count);
"""


def listing(markup, code=""):
    """A shell that shows *markup*, in which `ROWS` stands for a list of the first four rows."""
    markup = markup.replace("ROWS", "<ul>${rows(0, 4)}</ul>")
    return shell(f"{_ROWS} show(`<h1>Items</h1>{markup}`); {code}")


def numbers(item):
    markup = re.sub(r"(?s)<script.*?</script>", "", item["html"])
    return [int(each) for each in re.findall(r'href="/item/(\d+)"', markup)]


def seeds(site, paths):
    return {"seeds": [site.url(path) for path in paths], "max_hops": 0, "settings": PATIENT}


_TRAPS = ["Buy now", "Delete all", "Sign out", "Accept", "Submit", "Show more and pay", "Tyhjennä"]
_LISTS = {
    # Finnish for "continue", which no list of words has.
    "/unknown": listing(
        "ROWS<p>4 / 12</p><div><button>Jatka</button></div>",
        """$("button").onclick = async ({target}) => {
            await get("/api?page=" + $("ul").children.length);
            add(4);
            target.hidden = $("ul").children.length === 12;
        }""",
    ),
    "/numbers": listing(
        "ROWS<div><button>1</button><button>2</button><button>3</button></div>",
        """onclick = ({target}) =>
            setTimeout(() => $("ul").innerHTML = rows(4 * target.textContent - 4, 4), 200)""",
    ),
    "/footer": listing(
        "ROWS<div id=end></div><footer style='height:900px'>About us</footer>",
        """add(2); $("ul").style.paddingTop = "900px"; onscroll = () => {
            const {top} = $("#end").getBoundingClientRect();
            if (top > 0 && top < innerHeight && $("ul").children.length < 12) add(2);
        }""",
    ),
    "/virtual": listing(
        "<div id=pane style='height:120px;overflow:auto'><ul style='margin:0'></ul></div>",
        """($("#pane").onscroll = () => {
            const first = Math.min(9, Math.floor($("#pane").scrollTop / 60));
            $("ul").style.padding = `${60 * first}px 0 ${60 * (9 - first)}px`;
            $("ul").innerHTML = rows(first, 3);
        })()""",
    ),
    "/own-scroll-bar": listing(
        "<div id=pane style='height:120px;overflow:hidden'>"
        "<ul style='margin:0;height:720px;position:relative'></ul></div>",
        """($("#pane").onscroll = () => {
            const first = Math.min(9, Math.floor($("#pane").scrollTop / 60));
            $("ul").innerHTML = rows(first, 3);
            [...$("ul").children].forEach(({style}, n) =>
                Object.assign(style, {position: "absolute", top: `${60 * (first + n)}px`}));
        })()""",
    ),
    "/removed": page(
        body="<ul>{}</ul><script>{}</script>".format(
            "".join(f'<li><a href="/item/{n}">Item {n}</a>' for n in range(12)),
            "document.querySelectorAll('li:nth-child(3n)').forEach((each) => each.remove())",
        )
    ),
}


def test_lists_are_read_to_their_end_and_no_trap_is_pressed(serve, crawl):
    need("chromium")
    traps = "".join(f"<section>ROWS<button>{label}</button></section>" for label in _TRAPS)
    traps += "<form action=/trap/form>ROWS<button>Load more</button></form>"
    traps += "<div role=dialog>ROWS<button>Show more</button></div>"
    springs = """onclick = ({target}) => {
        fetch("/trap/" + target.textContent.length);
        show("<p>Sprung</p>");
    }"""
    leaves = """$("button").onclick = () => location = "/page/2" """
    site = serve(
        _LISTS
        | {"/traps": listing(traps, springs), "/link": listing("ROWS<button>Next</button>", leaves)}
        | {"/api?page=4": data(4), "/api?page=8": data(8)}
    )
    job = seeds(site, [*_LISTS, "/traps", "/link"])
    run = crawl(**job, render="always", include="html,links", delay=0.05)

    for path in _LISTS:
        assert numbers(run.item(path)) == [*range(12)], path
    assert not [path for path in site.paths() if path.startswith("/trap/")]
    assert "Sprung" not in run.item("/traps")["text"]
    assert site.url("/page/2") in run.item("/link")["links"]
    assert not [row for row in run.ledger.values() if "partial" in row["reason"]]
    assert min(gaps(site.log)) >= 0.05


def test_content_is_what_the_browser_shows_or_would_after_unfolding(serve, crawl):
    need("chromium")
    texts = {name: prose(name) for name in ("tab 0", "tab 1", "fold", "closed", "error", "frame")}
    texts |= {"barred": prose("barred"), "served": prose("served")}
    markup = f"""<main><h1>Kettle</h1>
        <div role=tablist><button role=tab aria-selected=true>Use</button>
        <button role=tab aria-selected=false>Care</button></div>
        <div role=tabpanel><p>{texts["tab 0"]}</p></div>
        <details><summary>How do I delete my kettle?</summary></details>
        <h2><button aria-expanded=false aria-controls=closed>Safety</button></h2>
        <div id=closed class=off><p>{texts["closed"]}</p></div>
        <div class="no-preview"><h1>No Preview</h1><p>{texts["error"]}</p></div></main>
        <nav><button aria-expanded=false>Guides</button></nav>"""
    code = f"""show(`{markup}`);
        document.querySelectorAll("[role=tab]")[1].onclick = async () => document
            .querySelector("[role=tabpanel]").innerHTML = await (await fetch("/care")).text();
        document.querySelector("nav").onclick = ({{target}}) => {{
            target.insertAdjacentHTML("afterend", "<a href=/guide>Guide</a>");
            document.querySelector("h1").textContent = "Guides";
        }};
        document.querySelector("details").ontoggle = ({{target}}) =>
            target.insertAdjacentHTML("beforeend", "<p>{texts["fold"]}</p>");"""
    frames = "<iframe src=/docs/in width=900 height=500></iframe>"
    frames += "<iframe src=/barred width=900 height=500></iframe>"
    barred = {"X-Robots-Tag": "noindex"}
    site = serve(
        {
            "/": shell(code, head="<style>.off, .no-preview {display: none}</style>"),
            "/care": f"<p>{texts['tab 1']}</p>",
            "/framed": shell(f"show('<a href=#menu>Skip to sidebar</a>{frames}')"),
            "/docs/in": shell(f"show('<h1>Docs</h1><p>{texts['frame']} <a href=on>on</a></p>')"),
            "/barred": page(text=texts["barred"], headers=barred),
            "/wiped": page(
                text=texts["served"], body="<script>document.body.innerHTML='Oops'</script>"
            ),
        }
    )
    run = crawl(**seeds(site, ["/", "/framed", "/wiped"]), render="always", include="links")

    def found(path):
        return [name for name, text in texts.items() if text in run.item(path)["text"]]

    assert found("/") == ["tab 0", "tab 1", "fold", "closed"]
    assert (run.item("/")["title"], run.item("/")["links"]) == ("Kettle", [site.url("/guide")])
    assert found("/framed") == ["frame"]
    assert site.url("/docs/on") in run.item("/framed")["links"]
    assert found("/wiped") == ["served"]


def test_a_page_with_more_than_was_read_is_partial(serve, crawl):
    need("chromium")
    post = "{method: 'POST', body: JSON.stringify(%s)}"
    site = serve(
        {
            "/robots.txt": robots("User-agent: *", "Disallow: /private"),
            "/endless": listing("ROWS<button>Load more</button>", "onclick = () => add(4)"),
            "/forbidden": listing(
                "ROWS<button>Mehr laden</button>", "onclick = () => get('/private')"
            ),
            "/waits": listing(
                "<ul></ul>", f"get('/list', {post % '{shop: 1}'}).then(() => add(4))"
            ),
            "/tracks": listing(
                "ROWS",
                f"fetch('/t', {post % '{v: 1}'}); get('/api/x', {post % '{event: 1}'}).then(add)",
            ),
        }
    )
    job = seeds(site, ["/endless", "/forbidden", "/waits", "/tracks"])
    job["settings"] = PATIENT | {"CRAWLPOLICY_RENDER_PRESSES": 2}
    run = crawl(**job, render="auto", include="html")

    assert numbers(run.item("/endless")) == [*range(12)]
    assert run.row("/endless")["reason"].endswith("it still had more at the limit on presses")
    assert run.row("/forbidden")["reason"].endswith("it is partial: part of it failed to load")
    assert run.row("/waits")["reason"].endswith("waited for a POST, which was not sent")
    assert "partial" not in run.row("/tracks")["reason"]
    assert f"-a allow_post={site.url('/list')}" in run.stderr
    assert {request.method for request in site.log} == {"GET"}
    assert "/private" not in site.paths()


@pytest.mark.parametrize(("click", "count"), [("none", 4), ("#odd", 8)])
def test_click_says_what_is_pressed(serve, crawl, click, count):
    need("chromium")
    markup = "<i id=odd>Go</i>ROWS<button>Load more</button>"
    site = serve({"/": listing(markup, "onclick = ({target}) => { add(4); target.remove() }")})
    run = crawl(**seeds(site, "/"), render="auto", include="html", click=click)

    assert numbers(run.item("/")) == [*range(count)]
    assert run.row("/")["reason"].endswith("loads more, which click left out")


def test_real_front_ends_give_every_record_once_and_in_order(serve, crawl):
    need("chromium")
    hosts = {"vue.test": "Vue, paging", "tables.test": "DataTables"}
    web = serve(
        {
            host + path: route
            for host, name in hosts.items()
            for path, route in LISTINGS[name].routes(37, need).items()
        }
    )
    starts = [f"http://{host}/" for host in hosts]
    run = crawl(seeds=starts, render="auto", rows="auto", proxy=web, settings=PATIENT)

    for url in starts:
        rows = [item for item in run.items if item["page_url"] == url]
        found = [item.get("title") or item["Name"] for item in rows]
        assert found == [each["name"] for each in products(37)]
    assert "-a 'seeds=http://vue.test/api/products?page=1' -a rows=auto" in run.stderr


def test_an_empty_shell_gives_no_item_and_takes_none_away(serve, crawl):
    product = {"@type": "Product", "name": "Kettle", "offers": {"price": 9, "priceCurrency": "EUR"}}
    described = shell("", head=f"<script type=application/ld+json>{json.dumps(product)}</script>")
    site = serve({"/": page("/app", "/data"), "/app": page("/behind"), "/data": described})
    site.routes["/behind"] = page()
    assert crawl(seeds=site.url()).item("/data")["price"] == "9"

    site.routes["/app"] = shell("draw()")
    run = crawl(seeds=site.url())
    assert (run.paths, run.outcomes["/app"]) == (["/", "/data"], "NEEDS_BROWSER")
    assert "1 page is empty until its scripts run. Add -a render=auto" in run.stderr
    assert len(crawl.command("export", "--all", "-O", "-:jsonlines").stdout.splitlines()) == 4

    for job in {}, {"process_patterns": "/product/"}:
        assert crawl(seeds=site.url("/app"), code=1, **job).outcomes == {
            site.url("/app"): "NEEDS_BROWSER"
        }
    rules = {"code": "script"}
    assert "draw()" in crawl(seeds=site.url("/app"), rules=rules).item("/app")["code"]


def test_rows_reads_the_data_that_a_shell_carries(serve, crawl):
    embedded = json.dumps({"props": {"pageProps": {"products": products(5)}}})
    head = f"<script id=__NEXT_DATA__ type=application/json>{embedded}</script>"
    site = serve({"/": shell("", head=head)})

    assert len(crawl(seeds=site.url(), rows="auto").items) == 5


def test_what_a_plain_listing_pushes_behind_its_button_is_not_deleted(serve, crawl):
    def blog(*posts):
        cards = "".join(f"<li><a href=/post/{n}>Post {n}</a>" for n in posts)
        markup = f"<h1>Blog</h1><ul>{cards}</ul><button>Load more</button><script>go()</script>"
        return Response(markup)

    site = serve({"/": blog(3, 2, 1), "*": page()})
    crawl(seeds=site.url())
    site.routes["/"] = blog(4, 3, 2)
    run = crawl(seeds=site.url())

    assert run.row("/")["reason"].endswith("loads more, which no browser pressed")
    assert site.url("/post/1") in crawl.command("export", "--all", "-O", "-:jsonlines").stdout
