"""An item comes only from a real page."""

import pytest

from tests.harness import (
    Response,
    challenge,
    fan,
    gaps,
    page,
    prose,
    redirect,
    sign_in,
    soft_404,
    status,
)
from tests.harness.mirrors import exported


def test_challenges_stop_the_host_replace_nothing_and_are_tried_again(serve, crawl):
    site = serve(fan(40))
    job = {"seeds": site.url(), "extract": "page"}
    crawl(**job)
    good = exported(crawl)

    site.routes |= {f"/p/{n}": challenge() for n in range(4, 40)}
    site.forget()
    run = crawl(**job, order="breadth", code=3)
    assert len(run.items) == 5
    assert len(site.pages()) < 30
    assert "challenge" in run.stderr
    assert exported(crawl) == good

    site.routes |= fan(40)
    assert len(crawl(**job).items) == 41


def test_challenges_with_status_503_slow_a_host_down_only_once(serve, crawl):
    site = serve(fan(9) | {f"/p/{n}": challenge(503) for n in range(9)})
    crawl(seeds=site.url(), extract="page", settings={"CRAWLPOLICY_FAILURE_STREAK": 5}, code=3)

    waits = gaps(site.log)[-4:]
    assert min(waits) >= 1
    assert waits[-1] < 8, "doubled each time, it would be this long"


def test_each_stand_in_has_a_row_that_names_it(serve, crawl):
    routes = {
        "/challenge": challenge(403),
        "/form": sign_in(),
        "/members": redirect("/login?next=/members"),
        "/login?next=/members": sign_in(),
        "/loop": status(302, {"Location": "/loop", "Set-Cookie": "seen=1"}),
        "/soft": soft_404(),
        "/empty": Response(status=204),
    }
    links = [path for path in routes if "?" not in path]
    site = serve(routes | {"/": page(*links)})
    run = crawl(seeds=site.url())

    assert run.paths == ["/"]
    assert site.pages() == sorted(["/", *routes])
    for path, outcome, words in [
        ("/challenge", "ACCESS_DENIED", "challenge"),
        ("/form", "ACCESS_DENIED", "sign-in"),
        ("/members", "ACCESS_DENIED", "sign-in"),
        ("/loop", "ACCESS_DENIED", "cookie"),
        ("/soft", "HTTP_ERROR", "not found"),
        ("/empty", "OK", "no content"),
    ]:
        assert run.row(path)["outcome"] == outcome
        assert words in run.row(path)["reason"]

    site.routes["/challenge"] = page()
    assert crawl(seeds=site.url()).paths == ["/", "/challenge"]


def test_a_site_behind_a_sign_in_form_gives_nothing_and_fails(serve, crawl):
    site = serve({"/login": sign_in(), "/robots.txt": 404, "*": redirect("/login")})
    run = crawl(seeds=site.url(), code=1)

    assert run.items == []
    assert "sign-in" in run.stderr


def test_a_page_that_repeats_the_hosts_own_404_is_one(serve, crawl):
    notice = {"title": "Acme", "text": "Hier gibt es leider nichts zu sehen."}
    routes = {"/hard": page(**notice, status=404), "/soft": page(**notice), "/real": page()}
    site = serve(routes | {"/": page(*routes)})
    run = crawl(seeds=site.url(), order="breadth", extract="page")

    assert run.paths == ["/", "/real"]
    assert run.outcomes["/soft"] == "HTTP_ERROR"


def test_a_refresh_with_no_delay_is_a_redirect(serve, crawl):
    def refresh(content, tag="{}"):
        return page(head=tag.format(f'<meta http-equiv=refresh content="{content}">'))

    routes = {
        "/p/meta": refresh("0;url=/x"),
        "/p/header": page(headers={"Refresh": "0; url=/y"}),
        "/p/later": refresh("30;url=/z"),
        "/p/noscript": refresh("0;url=/z", "<noscript>{}</noscript>"),
        "/p/nofollow": page(robots="nofollow", headers={"Refresh": "0; url=/never"}),
    }
    site = serve(routes | {"/": page(*routes), "*": page(), "/robots.txt": 404})
    run = crawl(seeds=site.url(), process_patterns="/p/", extract="page")

    assert run.paths == ["/p/later", "/p/noscript", "/x", "/y"]
    assert run.row("/p/meta")["redirected_to"] == site.url("/x")
    assert "/never" not in site.pages()


@pytest.mark.parametrize("twin", ["/post?utm_source=nav", "http://www.a.test/post"])
def test_twin_urls_give_one_item(serve, crawl, twin):
    def post(request):
        token = f'<input type=hidden name=csrf value="{request.start}">'
        return page(title="Post", text=prose(1), body=token)

    web = serve({"/": page("/post", twin, "/post?page=2"), "/robots.txt": 404, "*": post})
    run = crawl(seeds="http://a.test/", proxy=web, process_patterns="post", order="breadth")

    assert len(run.items) == 2
    assert list(run.outcomes.values()).count("DUPLICATE") == 1
