import gzip
import signal

from warcio.archiveiterator import ArchiveIterator

from tests.harness import Response, fan, page, redirect
from tests.harness.runner import path_of


def responses(path):
    with path.open("rb") as file:
        return {
            path_of(record.rec_headers["WARC-Target-URI"]): (record, record.content_stream().read())
            for record in ArchiveIterator(file, check_digests="raise")
            if record.rec_type == "response"
        }


def test_the_archive_has_the_responses_but_no_secret_and_no_noarchive_page(serve, crawl, tmp_path):
    secrets = {"Set-Cookie": "id=s3cret", "X-Echo": "got s3cret", "X-Kept": "yes"}
    routes = {
        "/": page("/meta", "/header", "/packed", "/moved", "/gone", "/film", headers=secrets),
        "/meta": page(robots="noarchive", text="private words"),
        "/header": page(headers={"X-Robots-Tag": "noarchive"}, text="private words too"),
        "/packed": Response(gzip.compress(b"<p>unpacked"), headers={"Content-Encoding": "gzip"}),
        "/moved": redirect("/packed", 301),
        "/film": Response(bytes(300_000), content_type="application/zip"),
    }
    site, path = serve(routes), tmp_path / "site.warc.gz"
    crawl(
        seeds=f"http://ann:s3cret@{site.host}/",
        headers="X-Key: s3cret\nAccept: text/html",
        warc=path,
        extract="page",
    )

    found = responses(path)
    statuses = {url: record.http_headers.get_statuscode() for url, (record, _) in found.items()}
    assert statuses == {
        "/robots.txt": "404",
        "/": "200",
        "/packed": "200",
        "/moved": "301",
        "/gone": "404",
        "/film": "200",
    }
    assert found["/packed"][1] == b"<p>unpacked"
    assert found["/"][0].http_headers["X-Kept"] == "yes"
    assert found["/"][0].http_headers["Content-Type"].startswith("text/html")
    assert found["/film"][0].rec_headers["WARC-Truncated"] == "length"
    assert found["/"][0].rec_headers["WARC-Truncated"] is None
    whole = gzip.decompress(path.read_bytes())
    assert not [text for text in (b"s3cret", b"YW5uOnMzY3JldA", b"private words") if text in whole]


def test_after_a_kill_the_archive_is_completed(serve, crawl, tmp_path):
    site, path = serve(fan(30, delay=0.02)), tmp_path / "site.warc.gz"
    arguments = {"seeds": site.url(), "warc": path, "extract": "page"}
    crawl.start(**arguments).until(lambda: len(site.log) > 20).signal(signal.SIGKILL).wait()
    path.write_bytes(path.read_bytes() + gzip.compress(b"WARC/1.0\r\nWARC-Type: response")[:-12])
    crawl(**arguments)
    assert responses(path).keys() == {"/robots.txt", *site.routes}


def test_pages_that_could_not_be_archived_are_not_counted_as_done(serve, crawl, tmp_path):
    site, path = serve(fan(3)), tmp_path / "site.warc.gz"
    arguments = {"seeds": site.url(), "warc": path, "extract": "page"}
    # The archive begins nearly as large as a file may be, so only it runs out of room.
    limit = 4_000_000
    filler = b"WARC/1.0\r\nWARC-Type: resource\r\nContent-Length: %d\r\n\r\n%b\r\n\r\n"
    path.write_bytes(gzip.compress(filler % (limit - 2400, bytes(limit - 2400)), compresslevel=0))
    run = crawl(**arguments, max_file_size=limit, code=None)
    assert run.code in (1, 3)
    assert f"Cannot write to {path}" in run.stderr
    assert "Traceback" not in run.stderr
    assert len(crawl(**arguments).items) == 4
    assert responses(path).keys() >= site.routes.keys()
