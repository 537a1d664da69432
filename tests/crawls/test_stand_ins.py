"""A bad day at the site replaces nothing, whatever the site says in place of its pages."""

import pytest

from tests.extraction.files.test_documents import pdf, text_page
from tests.harness import Response, page, prose, redirect, sitemap
from tests.harness.mirrors import changes_in, exported, in_folder

POSTS = [f"/p/{n}" for n in range(6)]
MENU = "<nav>" + "".join(f"<a href={path}>{path}</a>" for path in POSTS) + "</nav>"
RULES = {"extract": "custom", "rules": {"text": "main p::text"}}


def blog():
    return {"/": page(*POSTS)} | dict.fromkeys(POSTS, page())


def notice(words="Palaamme pian takaisin.", more="", head=""):
    def markup(request):
        stamp = f"{request.start:.6f} {request.path}"
        return (
            f"<title>Hetkinen</title>{head}<main><h1>Hetkinen</h1><p>{words} {stamp}</main>{more}"
        )

    return Response(markup)


@pytest.fixture
def job(tmp_path):
    return RULES | {"changes": tmp_path / "changes.jsonl", "max_loss": 1}


def test_a_notice_for_the_whole_site_fails_the_run_and_changes_nothing(serve, crawl, job, tmp_path):
    site = serve(blog())
    job |= {"seeds": site.url(), "folder": tmp_path / "copy"}
    crawl(**job)
    good, files = exported(crawl), in_folder(job["folder"])

    for routes in (
        {"*": notice(head="<meta name=robots content=noindex>")},
        {"*": notice(more=MENU)},
        {"*": redirect("/kohta"), "/kohta": notice()},
        {"*": 404},
    ):
        site.routes = routes | {"/robots.txt": 404}
        run = crawl(**job, code=1)
        assert (run.items, run.outcomes["/"]) == ([], "HTTP_ERROR")
        assert run.stats["finish_reason"] == "no_seed_fetched"
    assert (exported(crawl), in_folder(job["folder"])) == (good, files)

    site.routes = blog()
    assert "0 new, 0 changed, 7 unchanged, 0 vanished" in crawl(**job).stderr
    assert len(changes_in(job["changes"])) == 7


def test_stand_ins_for_some_pages_are_told_from_real_changes(serve, crawl, job):
    more = [f"/q/{n}" for n in range(9)]
    site = serve(blog() | dict.fromkeys([*more, "/category"], page()))
    site.routes["/"] = page(*POSTS, *more, "/category")
    crawl(**job, seeds=site.url())

    expired = page(title="Expired", text="This advert is over.", robots="noindex")
    site.routes |= {
        "/": page(*POSTS, *more, "/category", "/new"),
        "/p/0": notice(more=MENU),
        "/p/1": notice(more=MENU),
        "/new": notice(more=MENU),
        "/p/2": "<b>Fatal error</b>: Allowed memory size exhausted in /www/index.php on line 7",
        "/p/3": redirect("/wall"),
        "/p/4": redirect("/wall"),
        "/wall": page(title="Ennen kuin jatkat", text=prose("wall", 40)),
        "/q/0": redirect("/category"),
        "/q/1": redirect("/category"),
        "/q/2": page(text="Cut short on purpose."),
        "/q/3": page(text="Cut short on purpose."),
        "/q/4": expired,
        "/q/5": expired,
        "/q/6": redirect("/moved", 301),
        "/moved": page(title="/q/6", text=prose(f"{site.host}/q/6")),
        "/q/7": redirect("https://status.test/"),
        "/q/8": redirect("https://status.test/"),
    }
    run = crawl(**job, seeds=site.url())

    lines = [line for line in changes_in(job["changes"]) if line["round"] == 2]
    assert {line["url"].removeprefix(site.url("")): line["change"] for line in lines} == {
        **dict.fromkeys(["/q/0", "/q/1", "/q/4", "/q/5", "/q/6"], "deleted"),
        "/q/2": "changed",
        "/q/3": "changed",
        "/moved": "new",
    }
    stand_ins = [*POSTS[:5], "/new", "/wall", "/q/7", "/q/8"]
    assert {run.outcomes[path] for path in stand_ins} == {"HTTP_ERROR"}
    assert not set(stand_ins) & set(run.paths)
    assert "Palaamme pian" in run.row("/p/0")["reason"]
    assert "a script's error" in run.row("/p/2")["reason"]

    # A notice that is known needs no sibling.
    site.routes |= {"/p/0": page(), "/new": page()}
    assert crawl(**job, seeds=site.url()).outcomes["/p/1"] == "HTTP_ERROR"


@pytest.mark.parametrize("locked", [1, 4, 6])
def test_a_sign_in_form_under_the_pages_own_title_keeps_its_item(serve, crawl, job, locked):
    def form(request):
        return (
            f"<title>{request.path}</title><meta name=robots content=noindex>{MENU}<main>"
            "<h1>Ei oikeuksia</h1><p>Kirjaudu sisään.<form><input><input type=password></form>"
        )

    site, hook = serve(blog()), serve({"/": 200})
    job |= {"seeds": site.url(), "process_patterns": "/p/", "alert": hook.url()}
    crawl(**job)
    good = exported(crawl)
    site.routes |= dict.fromkeys(POSTS[:locked], Response(form))
    run = crawl(**job)

    assert {run.outcomes[path] for path in POSTS[:locked]} == {"ACCESS_DENIED"}
    assert exported(crawl) == good
    assert [b"a sign-in form" in alert.body for alert in hook.log] == [True] * (locked == 6)


def test_a_listing_in_a_theme_with_fewer_menus_is_no_notice(serve, crawl):
    menu = "".join(f"<a href=/tag/{n}>{n}</a>" for n in range(60))
    cards = [f"<a href={path}>How to make tea, part {path[-1]}</a>" for path in POSTS]
    site = serve({"/": f"<title>Tea</title><h1>Notes</h1>{''.join(cards)}<nav>{menu}</nav>"})
    job = {"seeds": site.url(), "max_hops": 0}
    crawl(**job)
    site.routes["/"] = f"<title>Tea</title><h1>Tag: tea</h1>{'<p>May '.join(cards)}"

    assert crawl(**job).paths == ["/"]


def test_what_one_page_goes_on_saying_is_believed_in_the_end(serve, crawl, job):
    site = serve(blog())
    job |= {"seeds": site.url(), "settings": {"CRAWLPOLICY_HOLD_HOURS": 0}}
    crawl(**job)
    site.routes["/"] = page(title="Closed", text="The blog has closed.")

    assert crawl(**job, code=1).items == []
    assert [item["text"] for item in crawl(**job).items] == ["The blog has closed."]


@pytest.mark.parametrize(("merged", "doubted"), [(2, 0), (3, 1)])
def test_pages_that_are_merged_for_good_are_believed(serve, crawl, job, merged, doubted):
    site = serve({"/": page(*POSTS)} | dict.fromkeys(POSTS, page("/", "/a", "/b")))
    job |= {"seeds": site.url(), "settings": {"CRAWLPOLICY_HOLD_HOURS": 0}}
    crawl(**job)
    site.routes |= dict.fromkeys(POSTS[:merged], redirect("/both", 301))
    site.routes["/both"] = page("/", "/a", "/b", text="The kettle now comes in every colour.")

    for _ in range(doubted):
        assert "/both" not in crawl(**job).paths
    assert "/both" in crawl(**job).paths
    assert set(exported(crawl)) == {site.url(path) for path in ["/", "/both", *POSTS[merged:]]}


def test_a_wall_that_is_told_the_way_back_needs_no_earlier_round(serve, crawl):
    def wall(request):
        return redirect(f"/suostumus?paluu={request.path.replace('/', '%2F')}")

    site = serve(blog() | {"*": notice("Hyväksy ehdot."), "/robots.txt": 404})
    site.routes |= dict.fromkeys(POSTS[1:], wall)
    run = crawl(seeds=site.url(), **RULES)

    assert run.paths == ["/", "/p/0"]
    assert {run.outcomes[path] for path in POSTS[1:]} == {"ACCESS_DENIED"}


def test_a_sitemap_or_document_that_is_not_itself_replaces_nothing(serve, crawl, tmp_path):
    whole, folder = pdf(text_page("The ice is thin.")), tmp_path / "copy"
    names = ["/empty.pdf", "/half.pdf", "/page.pdf"]

    def document(body):
        return Response(body, content_type="application/pdf")

    routes = {name: document(pdf(text_page(name))) for name in names}
    site = serve(blog() | routes | {"/": page(*names), "/map.xml": sitemap(POSTS)})
    job = {"seeds": [site.url(), site.url("/map.xml")], "folder": folder, "max_loss": 1}
    crawl(**job, extract="page")
    before = {path: path.read_bytes() for path in folder.rglob("*.*") if path.is_file()}

    site.routes |= {"/map.xml": page(), "/page.pdf": notice()}
    site.routes |= {"/empty.pdf": document(b""), "/half.pdf": document(whole[: len(whole) // 2])}
    run = crawl(**job, extract="page")

    assert run.paths == ["/"]
    assert "in place of the sitemap" in run.row("/map.xml")["reason"]
    assert {path: path.read_bytes() for path in folder.rglob("*.*") if path.is_file()} == before
