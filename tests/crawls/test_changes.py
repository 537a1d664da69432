"""What a site was last known to hold: `export --all`, the change file and the folder."""

import signal

import pytest

from benchmarks.daily import blog, listing
from tests.extraction.files.test_documents import pdf, text_page
from tests.harness import Response, chain, fan, page, redirect, robots
from tests.harness.mirrors import changes_in, exported, in_folder, replayed
from tests.harness.runner import path_of


def told(path, round_):
    lines = (line for line in changes_in(path) if line["round"] == round_)
    return {path_of(line["url"]): line["change"] for line in lines}


@pytest.fixture
def changes(tmp_path):
    return tmp_path / "changes.jsonl"


def test_an_item_is_deleted_only_on_evidence(serve, crawl, changes):
    site = serve(fan(10))
    job = {"seeds": site.url(), "process_patterns": "/p/", "changes": changes, "extract": "page"}
    job["settings"] = {"RETRY_TIMES": 0}
    crawl(**job)
    site.routes |= {
        "/robots.txt": robots("User-agent: *", "Disallow: /p/0"),
        "/": page(*(f"/p/{n}" for n in range(9))),
        "/p/1": 404,
        "/p/2": redirect("/p/new", 301),
        "/p/new": page(),
        "/p/3": page(robots="noindex"),
        "/p/4": page(text="Another edition"),
        "/p/5": 500,
        "/p/6": 403,
        "/p/7": "",
    }
    crawl(**job)

    deleted = dict.fromkeys(["/p/0", "/p/1", "/p/2", "/p/3", "/p/9"], "deleted")
    assert told(changes, 2) == deleted | {"/p/4": "changed", "/p/new": "new"}
    assert replayed(changes) == exported(crawl)
    assert "left 3 earlier items unread" in crawl.command("export", "-O", "-:jsonl").stderr

    crawl(**job)
    assert told(changes, 3) == {"/p/6": "deleted"}


def test_a_limit_deletes_nothing_beyond_it(serve, crawl, changes):
    site = serve(chain("/", "/a", "/b", "/c"))
    job = {"seeds": site.url(), "changes": changes, "extract": "page"}
    crawl(**job)
    crawl(**job, max_crawl=2)

    assert told(changes, 2) == {}
    assert len(exported(crawl)) == 4


def test_a_wrong_password_deletes_nothing(serve, crawl, changes):
    def guarded(request):
        return fan(4).get(request.path, 404) if request.headers["X-Key"] == "right" else 401

    site = serve(guarded)
    job = {"seeds": site.url(), "changes": changes, "only_new": True, "job_name": "wiki"}
    job["extract"] = "page"
    crawl(**job, headers="X-Key: right")
    for _ in range(2):
        assert "0 vanished" in crawl(**job, headers="X-Key: wrong", code=1).stderr

    assert len(exported(crawl)) == len(changes_in(changes)) == 5
    assert "5 unchanged" in crawl(**job, headers="X-Key: right").stderr


def test_a_kill_during_the_webhook_leaves_the_round_to_be_finished(serve, crawl, changes):
    site, hook = serve(fan(3)), serve({"/": [Response(delay=60), 200]})
    job = {"seeds": site.url(), "webhook": hook.url(), "changes": changes, "only_new": True}
    crawl.start(**job).until(lambda: hook.log).signal(signal.SIGKILL).wait()
    run = crawl(**job)

    assert "Round 1 of" in run.stderr
    assert len(run.items) == len(site.pages()) == len(changes_in(changes)) == 4
    assert len(hook.log) == 2


def test_the_folder_follows_the_site_and_leaves_other_files_alone(serve, crawl, tmp_path):
    report, folder = pdf(text_page("The ice is thin.")), tmp_path / "copy"
    routes = {
        "/": page("/a/", "/a", "/edited", "/gone/x", "/secret", "/report.pdf"),
        "/secret": page(robots="noarchive"),
        "/report.pdf": Response(report, content_type="application/pdf", etag=True),
    }
    web = serve(routes | dict.fromkeys(["/a/", "/a", "/edited", "/gone/x"], page()))
    mine = folder / "shop.test/a.md"
    mine.parent.mkdir(parents=True)
    mine.write_text("My notes")
    job = {"seeds": "http://shop.test/", "proxy": web, "folder": folder, "extract": "page"}
    crawl(**job)
    home = folder / "shop.test/index.md"
    written = home.stat().st_mtime_ns
    assert "# /a/" in (folder / "shop.test/a/index.md").read_text()
    assert "The ice is thin." in (folder / "shop.test/report.pdf.md").read_text()

    web.routes |= {"/gone/x": 404, "/edited": page(text="Another edition")}
    crawl(**job)

    assert mine.read_text() == "My notes"
    mine.unlink()
    items = {path_of(url): item for url, item in in_folder(folder).items()}
    assert sorted(items) == ["/", "/a", "/a/", "/edited", "/report.pdf"]
    assert "Another edition" in items["/edited"]["markdown"]
    assert (folder / "shop.test/report.pdf").read_bytes() == report
    assert not (folder / "shop.test/gone").exists()
    assert home.stat().st_mtime_ns == written


@pytest.mark.parametrize(
    ("model", "seed", "engine"),
    [(blog, 1, "folder"), (blog, 3, "postgresql"), (blog, 4, "folder"), (listing, 2, "folder")],
)
def test_the_copies_agree_with_a_changing_site_through_kills(crawl, request, model, seed, engine):
    state = crawl.state if engine == "folder" else request.getfixturevalue("postgresql")

    assert model.run_days(crawl, seed, rounds=4, state=state)["rounds"] == 4
