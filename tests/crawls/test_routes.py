"""Routes after `#/` and `#!`, which are pages when a browser shows them."""

import gzip
import json
import re

import pytest

from tests.harness import Response, need, page, prose, redirect, robots, sitemap
from tests.rendering.sites import PATIENT, script, shell

_DOCSIFY = """<!doctype html><html lang="en"><head><meta charset="utf-8"><title>Kettle</title>
</head><body><div id="app"></div>
<script>window.$docsify = {loadSidebar: true, subMaxLevel: 2, name: "Kettle"}</script>
<script src="docsify.min.js"></script></body></html>"""


def markdown(title, more=""):
    text = f"# {title}\n\n{prose(title)}\n\n## Details\n\n{prose(title * 2)}\n\n{more}"
    return Response(text, content_type="text/markdown")


def test_a_docsify_site_gives_an_item_for_each_page(serve, crawl, tmp_path):
    need("chromium")
    sidebar = "- [Home](/)\n- [Install](install.md)\n- [Gone](gone.md)\n"
    site = serve(
        {
            "/docs/": Response(_DOCSIFY, etag=True),
            "/docs/docsify.min.js": script(need("docsify").read_text()),
            "/docs/_sidebar.md": Response(sidebar, content_type="text/markdown"),
            "/docs/README.md": markdown("Welcome", "[How](install.md#details)"),
            "/docs/install.md": markdown("Install", "[Next](guide/boiling.md#details)"),
            "/docs/guide/boiling.md": markdown("Boiling", "```python\nboil()\n```"),
        }
    )
    folder = tmp_path / "copy"
    job = {"seeds": site.url("/docs/"), "render": "auto", "folder": folder}
    run = crawl(**job, warc=tmp_path / "docs.warc.gz", settings=PATIENT)

    pages = {"/docs/": "Welcome", "/docs/#/install": "Install", "/docs/#/guide/boiling": "Boiling"}
    assert run.paths == sorted(pages)
    for path, title in pages.items():
        texts = [each for each in pages.values() if prose(each) in run.item(path)["text"]]
        assert texts == [title]
    assert run.outcomes["/docs/#/gone"] == "HTTP_ERROR"
    assert len(run.ledger) == 4
    assert site.paths().count("/docs/") == site.paths().count("/docs/docsify.min.js") == 1
    files = {path.as_posix().partition("/docs/")[2]: path for path in folder.rglob("*.md")}
    assert sorted(files) == ["guide/boiling.md", "index.md", "install.md"]
    assert "```python\nboil()" in files["guide/boiling.md"].read_text()
    archive = gzip.decompress((tmp_path / "docs.warc.gz").read_bytes()).decode()
    archived = re.findall(r"^WARC-Target-URI: (\S+)", archive, re.MULTILINE)
    assert sorted(archived) == sorted(request.url for request in site.log)

    # docsify shows "404 - Not found" for this too.
    site.routes["/docs/install.md"] = 500
    run = crawl(**job, settings=PATIENT | {"RETRY_TIMES": 0})
    assert "could not load its content" in run.row("/docs/#/install")["reason"]
    assert prose("Install") in files["install.md"].read_text()
    assert files["guide/boiling.md"].exists()


def router(views, **options):
    """An application whose *views* are markup by route. It sends any other route to the first."""
    code = f"""const views = {json.dumps(views)};
        onhashchange = () => {{
          if (location.hash in views) show(views[location.hash]);
          else location.replace(Object.keys(views)[0]);
        }};
        onhashchange();"""
    return shell(code, **options)


def view(name, *links):
    anchors = "".join(f"<a href='{link}'>on</a>" for link in links)
    return f"<h1>{name}</h1><p>{prose(name)}</p>{anchors}"


def test_routes_are_judged_like_other_urls(serve, crawl):
    need("chromium")
    links = ["#!/p/2#reviews", "#top", "#!/skipped", "/closed/#/a", "/old#!/p/3", "#!/x"]
    views = {"#!/home": view("Home", *links)} | {f"#!/p/{n}": view(f"P{n}") for n in range(1, 4)}
    site = serve(
        {
            "/robots.txt": robots("User-agent: *", "Disallow: /closed/"),
            "/sitemap.xml": sitemap(["/#!/p/1"]),
            "/": router(views),
            "/old": redirect("/"),
        }
    )
    run = crawl(
        pattern=site.url("/*#!/p/*"),
        url_priority={"skip": ["/#!/skipped"]},
        settings=PATIENT | {"CRAWLPOLICY_RENDER": "always"},
    )

    assert run.paths == [f"/#!/p/{n}" for n in range(1, 4)]
    assert all(prose(f"P{n}") in run.item(f"/#!/p/{n}")["text"] for n in range(1, 4))
    assert run.row("/#!/x")["redirected_to"] == site.url("/#!/home")
    assert run.outcomes["/closed/#/a"] == "ROBOTS_BLOCKED"
    assert run.outcomes["/#!/skipped"] == "NOT_MATCHED"
    assert site.pages() == ["/", "/old", "/sitemap.xml"]
    answer = crawl.command("explain", site.url("/#!/p/2"), "--json")
    assert json.loads(answer.stdout)["url"] == site.url("/#!/p/2")


@pytest.mark.parametrize("render", ["never", "auto"])
def test_a_page_that_no_script_routes_is_one_page(serve, crawl, render):
    if render != "never":
        need("chromium")
    site = serve({"/": page("#/a", "#!b", "/next#/c", "/next"), "/next": page()})
    run = crawl(seeds=site.url("/#/start"), render=render)

    assert run.paths == ["/", "/next"]
    assert any("#" in url for url in run.ledger) == (render != "never")
    assert set(site.pages()) == {"/", "/next"}
