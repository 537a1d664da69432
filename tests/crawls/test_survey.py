"""`survey` lists a site's kinds of page from a sample."""

import json
import re
import tomllib

from tests.harness import Response, gaps, page, recorded, robots, sitemap
from tests.harness.blog import blog


def kinds_of(run):
    return [json.loads(line) for line in run.stdout.splitlines()]


def test_it_finds_the_kinds_within_60_pages_and_writes_a_job(serve, crawl, tmp_path):
    routes, posts = blog(150)
    site = serve(routes | {"/sitemap.xml": sitemap(posts)})
    job = tmp_path / "job.toml"
    kinds = kinds_of(crawl.command("survey", site.url(), "--json", "-O", job, delay=0))
    assert len([path for path in site.pages() if path in routes]) <= 60
    assert (kinds[0]["type"], kinds[0]["urls"]) == ("article", 150)
    assert sorted(p for p in routes if re.search(kinds[0]["regex"], site.url(p))) == posts
    assert all(re.search(kind["regex"], kind["example"]) for kind in kinds)
    tag = site.url("/tag/books/")
    assert [kind["type"] for kind in kinds if re.search(kind["regex"], tag)] == ["list"]
    assert crawl(job=job, extract="url").paths == posts


def test_it_keeps_the_rules_the_pace_and_the_limit(serve, crawl):
    routes, _ = blog()
    site = serve(routes | {"/robots.txt": robots("User-agent: *", "Disallow: /tag/")})
    run = crawl.command("survey", site.url(), delay=0.05, max_crawl=8, headers="X-Key: 1")
    assert len([path for path in site.pages() if path in routes]) == 8
    assert not [path for path in site.pages() if path.startswith("/tag/")]
    assert min(gaps(site.log)) >= 0.05
    assert site.log[-1].headers["X-Key"] == "1"
    assert "article" in run.stdout


def test_it_names_the_urls_that_only_cost_time(serve, crawl):
    routes = {"/": page(*(f"/wiki/{n}" for n in "abcdefgh"))}
    for name in "abcdefgh":
        routes[f"/wiki/{name}"] = page(f"/w?title={name}&action=edit")
        routes[f"/w?title={name}&action=edit"] = page(robots="noindex")
    kinds = kinds_of(crawl.command("survey", serve(routes).url(), "--json", delay=0))
    assert [kind["waste"] for kind in kinds if "edit" in kind["example"]] == ["noindex"]


def test_a_shops_job_and_its_type_take_the_products(serve, crawl, tmp_path):
    picture = Response(b"\xff\xd8\xff", content_type="image/jpeg")
    web = serve(recorded.routes("opencart") | {"*": lambda r: picture if ".jpg" in r.path else 404})
    job = tmp_path / "job.toml"
    shown = crawl.command("survey", recorded.ORIGIN, "-O", job, delay=0, proxy=web).stdout
    assert re.search(r"listing, as \S+/category\S+\n +\^\S+/category\S+\n.* -a rows=auto", shown)
    names = sorted(each["name"] for each in recorded.truth("opencart"))
    regex = tomllib.loads(job.read_text())["process_regex"]
    assert len([url for url in web.routes if re.search(regex, f"http://{url}")]) == len(names)
    run = crawl(seeds=recorded.ORIGIN, types="product", proxy=web)
    assert {item["name"] for item in run.items} == set(names)


def test_mistakes_get_one_line(serve, crawl):
    site = serve({})
    assert "name the site" in crawl.command("survey", code=2).stderr
    assert "toml" in crawl.command("survey", site.url(), "-O", "job.csv", code=2).stderr
    assert not site.log
    assert "HTTP 404" in crawl.command("survey", site.url(), delay=0, code=1).stderr


def test_many_broken_links_do_not_stop_the_host(serve, crawl):
    routes, _ = blog()
    broken = [f"/{first}/{second}/x.{first}" for first in "abcdef" for second in "ghij"]
    routes["/"] += "".join(f'<a href="{path}">Feed</a>' for path in broken)
    site = serve(routes | dict.fromkeys(broken, 403))
    settings = {"CRAWLPOLICY_FAILURE_STREAK": 5}
    run = crawl.command("survey", site.url(), "--json", delay=0, max_crawl=25, settings=settings)
    assert kinds_of(run)[0]["type"] == "article"
