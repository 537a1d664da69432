"""A user's item pipeline, after the commit and before it."""

import pytest

from tests.harness import Response, fan, page, prose, redirect

COMMIT = "crawlpolicy.pipelines.commit.CommitPipeline"
REDACT = "components.Redact"


def redacting(seen, *, before_commit):
    pipelines = {REDACT: 300} | ({COMMIT: 900} if before_commit else {})
    return {"ITEM_PIPELINES": pipelines, "SEEN": seen.path}


def test_after_the_commit_a_drop_is_named_in_the_summary(serve, crawl, seen, exported):
    site = serve(fan(4))
    settings = redacting(seen, before_commit=False)
    run = crawl(seeds=site.url(), process_patterns="/p/", max_process=2, settings=settings)

    assert [(item["url"], item["text"]) for item in run.items] == [(site.url("/p/1"), "[redacted]")]
    assert (
        sorted(seen()) == [item["url"] for item in exported()] == [*map(site.url, ["/p/0", "/p/1"])]
    )
    assert "dropped 1 item after the commit" in run.stderr
    assert COMMIT in run.stderr


def test_one_that_returns_nothing_drops_only_that_item(serve, crawl):
    run = crawl(seeds=serve(fan(2)).url(), settings={"ITEM_PIPELINES": {"components.Forgetful": 1}})

    assert run.paths == ["/", "/p/1"]
    assert "returned None" in run.stderr


def test_before_the_commit_its_result_is_the_item_everywhere(serve, crawl, seen, exported):
    head = '<meta name="description" content="The same">'
    site = serve(fan(4, head=head, etag=True))
    job = {"seeds": site.url(), "process_patterns": "/p/"}
    job["settings"] = redacting(seen, before_commit=True)
    run = crawl(**job, max_process=2)

    assert run.paths == ["/p/1", "/p/2"]
    assert [(item["text"], "parent_url" in item) for item in run.items] == [
        ("[redacted]", False)
    ] * 2
    assert exported() == sorted(run.items, key=lambda item: item["url"])
    assert run.outcomes["/p/0"] == "NOT_MATCHED"
    assert "it is confidential" in run.row("/p/0")["reason"]
    assert "after the commit" not in run.stderr

    seen()
    assert crawl(**job).paths == ["/p/1", "/p/2", "/p/3"]
    assert seen() == [site.url("/p/3")]

    site.routes["/p/2"] = page(text=prose("edited"), head=head, etag=True)
    site.forget()
    again = crawl(**job, only_new=True)
    assert again.items == []
    assert sorted(seen()) == [site.url("/p/0"), site.url("/p/2")]
    assert site.pages() == ["/", "/p/0", "/p/1", "/p/2", "/p/3"]
    assert {(item["text"], "parent_url" in item) for item in exported()} == {("[redacted]", False)}


def test_a_pipeline_that_is_added_later_sees_unchanged_pages_too(serve, crawl, seen):
    site = serve({"/": page(etag=True)})
    crawl(seeds=site.url())
    run = crawl(seeds=site.url(), settings=redacting(seen, before_commit=True))
    assert run.item("/")["text"] == "[redacted]"


@pytest.mark.parametrize("before_commit", [False, True])
def test_an_item_held_for_its_canonical_passes_once(serve, crawl, seen, before_commit):
    site = serve({"/": page(canonical="/gone")})
    run = crawl(seeds=site.url(), settings=redacting(seen, before_commit=before_commit))
    assert (run.item("/")["text"], seen()) == ("[redacted]", [site.url()])


def test_url_items_pass_it_too_and_are_still_not_fetched(serve, crawl, seen, exported):
    site = serve(fan(3))
    job = {"seeds": site.url(), "process_patterns": "/p/", "max_depth": 0, "extract": "url"}
    run = crawl(**job, settings=redacting(seen, before_commit=True))

    assert site.pages() == ["/"]
    assert run.paths == ["/p/1", "/p/2"]
    assert exported() == [{"url": url, "hop": 1, "text": "[redacted]"} for url in run.urls]


def test_it_may_return_another_kind_of_item_or_fail(serve, crawl, exported):
    site = serve(fan(2))
    pipelines = {"components.Convert": 300, COMMIT: 900}
    run = crawl(seeds=site.url(), process_patterns="/p/", settings={"ITEM_PIPELINES": pipelines})

    assert run.items == exported() == [{"url": site.url("/p/0"), "price": "1.50"}]
    assert run.outcomes["/p/1"] == "EXTRACT_FAILED"
    assert "KeyError" in run.row("/p/1")["reason"]


def test_scrapys_files_pipeline_follows_redirects_and_hears_of_a_refusal(serve, crawl, tmp_path):
    text = {"content_type": "text/plain"}
    site = serve({"/": page(), "/moved.txt": redirect("/file.txt")})
    site.routes |= {
        "/file.txt": Response("here", **text),
        "/huge.txt": Response("x" * 11_000_000, **text),
    }
    pipelines = {"components.Files": 1, "scrapy.pipelines.files.FilesPipeline": 2}
    settings = {"ITEM_PIPELINES": pipelines, "FILES_STORE": tmp_path, "MEDIA_ALLOW_REDIRECTS": True}
    run = crawl(seeds=site.url(), settings=settings)

    [file] = run.item("/")["files"]
    assert (tmp_path / file["path"]).read_text() == "here"
    assert f"Refused <GET {site.url('/huge.txt')}>: TOO_LARGE" in run.stderr
