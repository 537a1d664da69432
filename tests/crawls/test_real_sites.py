"""Debian's PostgreSQL and SQLite manuals, against a walk of their files."""

import mimetypes
import re
import signal
from functools import cache
from html import unescape
from urllib.parse import quote, unquote, urldefrag, urljoin, urlsplit

import pytest

from tests.harness import Response, need

ORIGIN = "http://manual.test"
#: Text in which a tag is no tag, or else a tag that links.
TAG = re.compile(
    r"<!--.*?-->|<script\b.*?</script>|<(?:a|area|link(?=[^>]*rel=.next))\s([^>]*)>",
    re.IGNORECASE | re.DOTALL,
)
HREF = re.compile(r"""\bhref\s*=\s*(?:"([^"]*)"|'([^']*)'|([^\s>]+))""", re.IGNORECASE)


def file_at(folder, url):
    file = folder / unquote(urlsplit(url).path).lstrip("/")
    file = file / "index.html" if file.is_dir() else file
    return file if file.is_file() else None


def links_in(file, url):
    for attributes in TAG.findall(file.read_text("utf-8", "replace")):
        if href := HREF.search(attributes):
            target = unescape(href[href.lastindex]).strip().replace("\\", "/")
            target = urldefrag(urljoin(url, target)).url
            if target.startswith(("http://", "https://")):
                yield quote(target, safe="%/:?=&+,;@!$'()*[]|")


@cache
def walk(folder):
    """The site's own URLs that links lead to, and the hosts of all the others."""
    reached, foreign = {f"{ORIGIN}/index.html"}, set()
    queue = list(reached)
    for url in queue:
        file = file_at(folder, url)
        for link in links_in(file, url) if file and file.suffix == ".html" else ():
            if not link.startswith(f"{ORIGIN}/"):
                foreign.add(urlsplit(link).hostname)
            elif link not in reached:
                reached.add(link)
                queue.append(link)
    return reached, foreign - {None}


@pytest.fixture
def manual(serve):
    """Serves a folder as a proxy, so a link to the real web could only ever land in its log."""

    def start(folder):
        def answer(request):
            file = file_at(folder, request.url)
            if not file or request.path == "/robots.txt":
                return 404
            kind = mimetypes.guess_type(file)[0] or "application/octet-stream"
            return Response(file.read_bytes(), content_type=kind)

        web = serve(answer)
        return web, {"seeds": f"{ORIGIN}/index.html", "proxy": web, "concurrency": 4}

    return start


def check_ledger(run, folder):
    reached, foreign = walk(folder)
    own = {url for url in run.ledger if url.startswith(f"{ORIGIN}/")}
    assert own == reached
    for url in own:
        expected = ("OK", "DUPLICATE") if file_at(folder, url) else ("HTTP_ERROR",)
        assert run.outcomes[url] in expected, run.row(url)
    others = run.ledger.keys() - own
    assert {run.outcomes[url] for url in others} - {"INVALID_URL"} == {"OUT_OF_SCOPE"}
    assert {urlsplit(url).hostname for url in others} >= foreign
    assert all(row["reason"] for row in run.ledger.values() if row["outcome"] != "OK")


def test_sqlite_is_crawled_completely(manual, crawl):
    folder = need("sqlite3-doc")
    web, job = manual(folder)
    run = crawl(**job, process_patterns="/c3ref/")

    reached, _ = walk(folder)
    assert len(reached) > 700
    assert web.urls() == sorted(reached)
    assert run.urls == sorted(url for url in reached if "/c3ref/" in url and file_at(folder, url))
    check_ledger(run, folder)


def test_postgresql_is_crawled_completely_with_or_without_a_kill(manual, crawl, tmp_path):
    folder = need("postgresql-doc-15")
    web, job = manual(folder)
    whole = crawl(**job, process_patterns="/sql-", state=tmp_path / "undisturbed")

    reached, _ = walk(folder)
    assert len(reached) > 1000
    assert web.urls() == sorted(reached)
    assert whole.urls == sorted(url for url in reached if "/sql-" in url)
    assert (
        "SELECT retrieves rows from zero or more tables" in whole.item("/sql-select.html")["text"]
    )
    check_ledger(whole, folder)

    web.forget()
    process = crawl.start(**job, process_patterns="/sql-")
    process.until(lambda: len(web.log) > len(reached) / 2).signal(signal.SIGKILL).wait()
    crawl.forks = None  # They share one hash seed, on which a state must not depend.
    resumed = crawl(**job, process_patterns="/sql-")

    assert set(web.urls()) == reached
    assert resumed.urls == whole.urls
    assert all(item["text"] == whole.item(item["url"])["text"] for item in resumed.items)
    check_ledger(resumed, folder)
