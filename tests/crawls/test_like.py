"""`like` and `types`: choosing pages by example, and by what they are."""

import json
import random
import re
import signal

import pytest

from tests.harness import Response, page, prose, recorded, redirect, robots, sitemap
from tests.harness.blog import blog, layout, plain_blog


def logged_regex(run):
    return re.search(r"like the example match the regex (\S+)", run.stderr)[1]


@pytest.mark.parametrize(
    "form", ["/{year}/{month:02}/{slug}/", "/{slug}/", "/posts/{slug}.html", "/?p={id}"]
)
def test_like_takes_the_posts_of_every_year_and_nothing_else(serve, crawl, form):
    routes, posts = blog(90, form)
    site = serve(routes)
    run = crawl(like=site.url(posts[0]), extract="url")
    assert run.paths == posts
    assert sorted(p for p in routes if re.search(logged_regex(run), site.url(p))) == posts
    assert len(site.pages()) == len(set(site.pages()))


def test_like_holds_beside_seeds_and_other_process_rules(serve, crawl):
    routes, posts = blog()
    site = serve(routes)
    run = crawl(seeds=site.url(), like=site.url(posts[0]), process_patterns="/2023/")
    assert run.paths == [path for path in posts if "/2023/" in path]
    assert "/sitemap.xml" not in site.pages()


def test_like_starts_as_a_pattern_does_and_counts_as_a_seed(serve, crawl):
    routes, posts = blog()
    unlinked = "/2019/01/unlinked/"
    routes[unlinked] = routes[posts[0]].replace("The", "A")
    routes["/robots.txt"] = robots("User-agent: *", f"Disallow: {posts[1]}")
    site = serve(routes | {"/sitemap.xml": sitemap([unlinked]), "/short": redirect(posts[0])})
    run = crawl(like=site.url("/short"), headers="X-Key: 1", extract="page")
    assert run.paths == sorted({*posts, unlinked} - {posts[1]})
    assert posts[1] not in site.pages()
    assert {request.headers["X-Key"] for request in site.requests(posts[2])} == {"1"}


def test_the_regex_lasts_for_a_resume_later_rounds_and_explain(serve, crawl):
    routes, posts = blog(120)
    chance = random.Random(1)
    site = serve({p: Response(body, delay=chance.random() / 50) for p, body in routes.items()})
    arguments = {"like": site.url(posts[0]), "extract": "page", "concurrency": 4}
    process = crawl.start(**arguments).until(lambda: len(site.log) > 90)
    first = process.signal(signal.SIGKILL).wait()
    resumed = crawl(**arguments)
    assert resumed.paths == posts
    later = crawl(**arguments, max_process=1)
    assert logged_regex(first) == logged_regex(resumed) == logged_regex(later)
    assert "to learn the site's kinds" not in resumed.stderr + later.stderr
    urls = site.url("/1999/01/new/"), site.url("/tag/new/")
    answers = crawl.command("explain", *urls, "--json", **arguments).stdout.splitlines()
    assert [json.loads(line)["process"] for line in answers] == [True, False]


def test_a_run_that_is_stopped_in_its_sample_resumes(serve, crawl):
    routes, posts = blog()
    site = serve(routes)
    process = crawl.start(like=site.url(posts[0]), delay=0.2).until(lambda: len(site.log) > 3)
    assert process.signal(signal.SIGINT).wait().code == 3
    assert crawl(like=site.url(posts[0])).paths == posts


def test_the_sample_counts_against_the_page_limit(serve, crawl):
    routes, posts = blog(90)
    site = serve(routes)
    run = crawl(like=site.url(posts[0]), max_crawl=30, extract="page")
    assert len([path for path in site.pages() if path in routes]) == 30
    assert run.paths
    assert set(run.paths) <= set(posts)


def test_an_example_that_cannot_be_read_is_an_error(serve, crawl):
    site = serve({"/": page()})
    run = crawl(like=site.url("/gone"), code=1)
    assert f"like: {site.url('/gone')} could not be read: HTTP 404" in run.stderr
    assert "Traceback" not in run.stderr
    assert "to resume" not in run.stderr


def shop(form):
    products = [form.format(n) for n in range(12)]
    links = "".join(f'<a href="{path}">A kettle</a>' for path in products)
    routes = {"/": layout("Shop", "home", links + '<a href="/sale/1">Sale</a>')}
    routes["/sale/1"] = layout("Sale", "archive", links)
    for n, path in enumerate(products):
        routes[path] = layout(f"Kettle {n}", "single", f'<p class="price">£{n}</p>{prose(n)}')
    return routes, sorted(products)


def test_like_outlasts_its_example_and_follows_a_site_that_moves(serve, crawl):
    routes, products = shop("/product/{}")
    site = serve(routes)
    job = {"like": site.url("/product/0"), "extract": "page"}
    regex = logged_regex(crawl(**job))

    for answer, restart in (redirect("/sale/1", 301), False), (404, True):
        site.routes["/product/0"] = answer
        run = crawl(**job, restart=restart)
        assert logged_regex(run) == regex
        assert set(products[1:]) <= set(run.paths)
        assert "is not there" in run.stderr

    site.routes, moved = shop("/p/{}")
    site.routes |= {old: redirect(new, 301) for old, new in zip(products, moved, strict=True)}
    site.forget()
    run = crawl(**job)
    assert run.paths == moved
    assert "The site has moved pages" in run.stderr
    assert len(site.pages()) == len(set(site.pages()))


def test_a_poor_sample_is_taken_again_and_never_replaces_a_good_one(serve, crawl):
    routes, posts = blog(form="/{slug}/")
    job = {"like": serve(routes).url(posts[0]), "extract": "url"}
    poor = crawl(**job, max_crawl=3)
    good = crawl(**job)
    assert good.paths == posts
    assert logged_regex(poor) != logged_regex(good)
    assert logged_regex(crawl(**job, max_crawl=3, restart=True)) == logged_regex(good)


def test_types_go_by_the_kind_of_page(serve, crawl):
    routes, posts = blog()
    links = "".join(f'<li><a href="{path}">Another post</a></li>' for path in posts)
    routes[posts[3]] = layout("My best posts", "single", f"<ul>{links}</ul>")
    site = serve(routes)
    run = crawl(seeds=site.url(), types="article")
    assert run.paths == posts
    assert {item["type"] for item in run.items} == {"article"}
    assert run.outcomes["/tag/books/"] == run.outcomes["/about/"] == "NOT_MATCHED"
    assert "list, not article" in run.row("/tag/books/")["reason"]


def test_articles_are_the_posts_and_not_the_pages_that_show_or_resemble_them(serve, crawl):
    routes, posts = plain_blog()
    assert crawl(seeds=serve(routes).url(), types="article").paths == posts


def test_like_takes_the_pages_of_threads_and_not_their_copies(serve, crawl):
    routes = recorded.routes("mybb")
    example = f"{recorded.ORIGIN}/showthread.php?tid=1"
    regex = logged_regex(crawl(like=example, extract="url", max_process=1, proxy=serve(routes)))
    taken = [url for url in routes if re.search(regex, f"http://{url}")]
    assert taken == [url for url in routes if re.search(r"\?tid=\d+(&page=\d+)?$", url)]


def test_types_hold_when_only_urls_are_extracted(serve, crawl):
    routes, posts = blog(9)
    assert crawl(seeds=serve(routes).url(), types="article", extract="url").paths == posts


def test_a_wrong_type_names_the_nearest(serve, crawl):
    run = crawl(seeds=serve().url(), types="articles", code=2)
    assert "types" in run.stderr
    assert "article" in run.stderr.replace("articles", "")
