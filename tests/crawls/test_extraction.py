"""Pages come out of a real crawl as typed items, and one bad page costs only itself."""

import csv
import json
import struct

import pytest

from tests.extraction.files.test_documents import pdf, text_page
from tests.extraction.pages import PARAGRAPHS, framed, subset
from tests.extraction.types.test_types import CASES
from tests.harness import ROOT, Response, page

TYPES = ("article", "product", "image", "video", "discussion", "list", "event", "job")
PNG = b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR" + struct.pack(">II", 640, 480) + bytes(20)
HAT = """<title>Hat</title><h1>Hat</h1><div class="ad"><p class="price">$1</p></div>
<p class="price">Only $19.90</p><span id="sku">H-1</span><img class="main" src="hat.jpg">
<div class="review"><b class="who">Ann</b></div><div class="review"><b class="who">Bob</b></div>"""


def test_each_kind_of_page_and_file(serve, crawl):
    routes = {f"/{name}": framed(*CASES[f"{name}, declared"][:2]) for name in TYPES}
    routes |= {
        "/photo.png": Response(PNG, content_type="image/png"),
        "/notes.txt": Response("Ça va".encode("cp1252"), content_type="text/plain; charset=cp1252"),
        "/paper.pdf": Response(b"%PDF-1.7", content_type="application/pdf"),
        "/broken": framed("<p>Still here.</p>", '<script type="application/ld+json">{"a</script>'),
        "/deep": "<div>" * 2000 + "At the bottom.",
    }
    site = serve({"/": page(*routes), **routes})
    run = crawl(seeds=site.url(), max_hops=1, include="markdown")

    assert run.paths == sorted(["/", *routes])
    for name in TYPES:
        expected = json.dumps({"type": name, **CASES[f"{name}, declared"][2]})
        if name != "list":  # Its entries are declared with absolute URLs.
            expected = expected.replace("https://site.example/", site.url())
        assert subset(run.item(f"/{name}"), json.loads(expected)) == json.loads(expected)
    common = {
        "url": site.url("/article"),
        "parent_url": site.url(),
        "hop": 1,
        "status": 200,
        "language": "en",
        "markdown": "\n\n".join(["# The frozen harbour", *PARAGRAPHS]),
        "thumbnail": "absent",
    }
    assert subset(run.item("/article"), common) == common
    assert run.item("/video")["preview_seconds"] == 90
    photo = {"type": "image", "image_url": site.url("/photo.png"), "width": 640, "height": 480}
    assert subset(run.item("/photo.png"), photo) == photo
    texts = [run.item(path)["text"] for path in ("/notes.txt", "/paper.pdf", "/broken", "/deep")]
    assert texts == ["Ça va", None, "Still here.", "At the bottom."]


def test_a_file_of_rule_sets_adds_to_the_automatic_fields(serve, crawl, tmp_path):
    digits = {"type": "replace", "args": [r".*\$([\d.]+)", "$1"]}
    rules = [
        {"name": "cost", "selector": ".price", "filters": [digits]},
        {"name": "photo", "selector": ".main", "filters": [{"type": "attribute", "args": ["src"]}]},
        {"name": "reviews", "selector": ".review", "rules": [{"name": "by", "selector": ".who"}]},
        {"name": "name", "selector": "#sku"},
        {"name": "title", "selector": ".missing"},
        {"name": "shop", "value": "Nord"},
    ]
    file = tmp_path / "rules.json"
    file.write_text(json.dumps({"urlPattern": "/product/", "prefilters": [".ad"], "rules": rules}))
    site = serve({"/product/hat": HAT, "/other": f"{HAT}<p>Another page."})
    seeds = f"{site.url('/product/hat')} {site.url('/other')}"
    run = crawl(seeds=seeds, extract="product", rules=file)

    expected = {
        "cost": "19.90",
        "price": "19.90",
        "photo": site.url("/product/hat.jpg"),
        "reviews": [{"by": "Ann"}, {"by": "Bob"}],
        "name": "H-1",
        "title": "Hat",
        "shop": "Nord",
    }
    assert subset(run.item("/product/hat"), expected) == expected
    assert (run.item("/other")["name"], run.item("/other").get("shop")) == ("Hat", None)


def test_short_rules_give_only_their_fields(serve, crawl):
    site = serve({"/": page("/hat", title="Home"), "/hat": HAT})
    rules = {"title": "title::text", "sku": "//span[@id='sku']/text()"}
    run = crawl(seeds=site.url(), extract="custom", rules=json.dumps(rules))

    assert run.item("/") == {"url": site.url(), "title": "Home", "sku": None}
    assert run.item("/hat") == {"url": site.url("/hat"), "title": "Hat", "sku": "H-1"}


def test_a_page_that_breaks_a_plugged_in_extractor_costs_only_itself(serve, crawl, tmp_path):
    orders = {"/raise": 'raise <a href="/beyond">on</a>', "/exit": "exit", "/spin": "spin"}
    site = serve({"/": page(*orders, "/fine"), **orders, "/fine": "fine", "/beyond": "beyond"})
    settings = {"CRAWLPOLICY_EXTRACTOR": "extractors.Obedient", "CRAWLPOLICY_EXTRACT_TIMEOUT": 2}
    env = {"PYTHONPATH": str(ROOT / "tests/extraction")}
    table = tmp_path / "items.csv"
    run = crawl(seeds=site.url(), extract="page", settings=settings, env=env, options=["-O", table])

    assert run.paths == ["/", "/beyond", "/fine"]
    assert {path: (run.outcomes[path], run.row(path)["reason"]) for path in orders} == {
        "/raise": ("EXTRACT_FAILED", r"KeyError: 'two\nlines'"),
        "/exit": ("EXTRACT_FAILED", "the extraction worker died (exit code 7)"),
        "/spin": ("EXTRACT_FAILED", "extraction took over 2 s"),
    }
    rows = {row["url"]: row for row in csv.DictReader(table.open(encoding="utf-8-sig"))}
    assert subset(rows[site.url("/fine")], ["text", "echo"]) == {"text": "fine", "echo": "fine"}


@pytest.mark.parametrize("library", ["price_parser", "pypdfium2"])
def test_a_library_that_is_missing_stops_the_run_and_keeps_the_round(
    serve, crawl, tmp_path, library
):
    """Each is imported when a page first needs it."""
    crawl.forks = None  # They have the library loaded.
    (tmp_path / "lacking").mkdir()
    (tmp_path / f"lacking/{library}.py").write_text(f"raise ModuleNotFoundError('no {library}')")
    answer = Response(pdf(text_page("$9.00")), content_type="application/pdf")
    if library == "price_parser":
        answer = Response("<main><p class=price>$9.00</p></main>")
    job = {"seeds": serve({"/": answer}).url(), "extract": "product"}
    run = crawl(**job, env={"PYTHONPATH": str(tmp_path / "lacking")}, code=1)
    assert f"no {library}" in run.stderr
    assert [item["text"] for item in crawl(**job).items] == ["$9.00"]
