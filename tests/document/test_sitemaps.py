import gzip
import tracemalloc
from base64 import b64decode

import pytest

from crawlpolicy.document import sitemaps
from crawlpolicy.document.sitemaps import Entry, SitemapTooLarge, looks_like_sitemap, read_sitemap
from tests.data import rows

URL = "https://x.test/map"
A, B = "https://x.test/a", "https://x.test/b"


def read(text):
    return list(read_sitemap(text.encode(), URL))


def urlset(count):
    entries = "".join(f"<url><loc>{A}/{number}</loc></url>" for number in range(count))
    return f"<urlset>{entries}</urlset>".encode()


def test_public_documents():
    for row in rows("sitemaps.jsonl"):
        body = b64decode(row["body_b64"])
        entries = list(read_sitemap(body, URL))
        assert looks_like_sitemap(body, "application/octet-stream", URL), row["name"]
        # The set takes one guid for a URL although it has isPermaLink="false".
        pages = [url for url in row["pages"] if f'"false">{url}</guid>'.encode() not in body]
        assert [entry.url for entry in entries if not entry.is_sitemap] == pages
        assert [entry.url for entry in entries if entry.is_sitemap] == row["sitemaps"]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (
            f"<urlset><url><lastmod>1</lastmod><loc>{A}</loc></url><url><loc>/b#x</loc></url>",
            [Entry(A, False, "1"), Entry(B, False, None)],
        ),
        (
            f"<sitemapindex><sitemap><loc>{A}</loc><lastmod> 2 </lastmod></sitemap>",
            [Entry(A, True, "2")],
        ),
        (
            f"<urlset><!-- <url><loc>{B}</loc></url> --><url><loc>{A}</loc><i:loc>{B}</i:loc>",
            [Entry(A, False, None)],
        ),
        (
            f"<urlset><loc></loc><loc>http://[</loc><loc>ftp://x/</loc><loc>{A}</loc><loc>{B}",
            ["http://[", Entry(A, False, None)],
        ),
        (
            f"<br /><b>Warning</b>: oops<?xml version='1.0'?><urlset><loc>{A}?a&copy=&#x31;</loc>",
            [Entry(f"{A}?a&copy=1", False, None)],
        ),
        (
            f"<feed><entry><source><link href='{B}'/></source><link rel='edit' href='{B}'/>"
            f"<link href='{A}'/><updated>3</updated></entry><link href='{B}'/></feed>",
            [Entry(A, False, None)],
        ),
        (
            "<feed xml:base='/x/'><entry xml:base='y/'><link href='../../a'/></entry>"
            "<entry><link xml:base='/' href='b'/></entry><entry><link href='c'/></entry></feed>",
            [Entry(A, False, None), Entry(B, False, None), Entry(f"{A[:-1]}x/c", False, None)],
        ),
        (
            f"<rss><item><guid isPermaLink='false'>{B}</guid></item><item><link>{A}</link>"
            f"<guid>{B}</guid><pubDate>Mon, 01 Jan 2024 00:00:00 GMT</pubDate></item></rss>",
            [Entry(A, False, None)],
        ),
        (f"<?xml version='1.0'?><head/><urlset><loc>{A}</loc>", [Entry(A, False, None)]),
        (f"<script>a<b</script><urlset><loc>{A}</loc>", [Entry(A, False, None)]),
        (
            f"<rss><item><description><![CDATA[<link>{B}</link>]]></description>"
            f"<guid>{A}</guid></item><item><guid>tag:1</guid></item></rss>",
            [Entry(A, False, None)],
        ),
        (f"# list\r\n {A} \r\nnot a URL\r{B}", [Entry(A, False, None), Entry(B, False, None)]),
        (f"<html><body>\n{A}\n<loc>{A}</loc></body></html>", []),
        (
            f"<urlset><url><loc>{A}</loc><image xmlns='i'><loc>{B}</loc></image>"
            "<lastmod>1</lastmod></url>",
            [Entry(A, False, "1")],
        ),
        (f"<rss><item><guid isPermaLink=false>{B}</guid></item></rss>", []),
        ("", []),
    ],
)
def test_lenient_reading(text, expected):
    assert read(text) == expected


@pytest.mark.parametrize(
    "before",
    [
        "Deprecated: f() in /a.php on line 3\n",
        "<meta name=a><link href=b>",
        f"<!--{'x' * 20_000}-->",
        "\n" * 20_000,
    ],
    ids=["warning", "html", "comment", "blank lines"],
)
def test_what_a_server_prints_first_hides_no_sitemap(before):
    body = before.encode() + urlset(1)
    assert looks_like_sitemap(body, "text/html", URL)
    assert list(read_sitemap(body, URL)) == [Entry(f"{A}/0", False, None)]


def test_a_url_in_another_encoding_is_malformed():
    body = f"<urlset><loc>{A}é</loc><loc>{B}</loc></urlset>".encode("latin-1")
    assert list(read_sitemap(body, URL)) == [f"{A}\ufffd", Entry(B, False, None)]


def test_declared_entities_stay_as_written():
    doctype = '<!DOCTYPE urlset [<!ENTITY a "<html>"><!ENTITY b "&a;&a;">]>'
    assert read(f"{doctype}<urlset><loc>{A}?&b;</loc>") == [Entry(f"{A}?&b;", False, None)]


def test_chunk_boundaries_change_nothing():
    tail = (
        f"<url><!-- <loc>{B}</loc> --><loc>{A}<![CDATA[?<é]]>&amp;b</loc><lastmod>1</lastmod></url>"
    )
    for offset in range(len(tail) + 10):
        padding = " " * (sitemaps._CHUNK - offset)
        assert read(f"<urlset>{padding}{tail}") == [Entry(f"{A}?%3C%C3%A9&b", False, "1")]


def test_cut_gzip_gives_the_entries_before_the_cut():
    packed = gzip.compress(urlset(5000))
    urls = [entry.url for entry in read_sitemap(packed[: len(packed) // 2], URL)]
    assert len(urls) > 2000
    assert urls == [f"{A}/{number}" for number in range(len(urls))]


@pytest.mark.parametrize("pack", [bytes, gzip.compress])
def test_limit_counts_unpacked_bytes(pack):
    body = urlset(3000)
    assert len(list(read_sitemap(pack(body), URL, limit=len(body)))) == 3000
    with pytest.raises(SitemapTooLarge):
        list(read_sitemap(pack(body), URL, limit=len(body) - 1))


def test_memory_stays_flat():
    entry = f"<url><loc>{A}</loc><news>{'x' * 2000}</news></url>"
    packed = gzip.compress(f"<urlset>{entry * 5000}".encode())
    tracemalloc.start()
    try:
        count = sum(1 for _ in read_sitemap(packed, URL))
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert count == 5000
    assert peak < 2_000_000


@pytest.mark.parametrize(
    ("body", "media_type", "expected"),
    [
        (urlset(1), "text/html", True),
        (gzip.compress(urlset(1), mtime=0), "application/octet-stream", True),
        (f"{A}\n{B}\n".encode(), "text/plain", True),
        (A.encode(), "text/html", False),
        (f"Read\n{A}\nfor <urlset> and more".encode(), "text/plain", False),
        (b"<!-- <urlset> --><!doctype html><html><feed>", "text/xml", False),
        (b"<?xml version='1.0'?><html xmlns='x'><rss/></html>", "application/xhtml+xml", False),
        (b"<rdf:RDF><owl:Class/></rdf:RDF>", "application/rdf+xml", False),
        (gzip.compress(bytes(range(256)), mtime=0), "application/gzip", False),
        (b"\x1f\x8bdamaged", "application/gzip", False),
        (b"", "text/plain", False),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_looks_like_sitemap(body, media_type, expected):
    assert looks_like_sitemap(body, media_type, URL) is expected


@pytest.mark.parametrize(
    ("body", "is_named", "cause"),
    [
        (urlset(3).decode().encode("utf-16"), False, "UTF-16"),
        (gzip.compress(f"{A}\n{B}".encode("utf-16-be"), mtime=0), False, "UTF-16"),
        (b"\x1f\x8b\x08\0\0\0\0\0\0\0rubbish", True, "gzip"),
        (b" \n", True, "empty"),
        (b"<Error><Code>NoSuchKey</Code></Error>", True, "<error>"),
        (b'{"urls": []}', True, "neither"),
        (b'{"urls": []}', False, None),
        (b"<!doctype html><p>Our pages", True, None),
        ("<!doctype html><p>A page".encode("utf-16"), False, None),
    ],
)
def test_why_a_file_is_no_sitemap(body, is_named, cause):
    found = sitemaps.why_unreadable(body, A, is_named=is_named)
    assert found is None if cause is None else cause in found


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        (f"<urlset><url><loc>{A}</loc></url>".encode(), "</urlset>"),
        (gzip.compress(urlset(5000), mtime=0)[:-99], "gzip"),
        (gzip.compress(urlset(5000), mtime=0) + b"stray", None),
        (b"<s:urlset xmlns:s='x'></s:urlset><!-- cached -->", None),
        (b"<urlset xmlns='x'/>", None),
        (b"<rdf:RDF></rdf:RDF>", None),
        (A.encode(), None),
    ],
)
def test_why_a_sitemap_is_incomplete(body, cause):
    found = sitemaps.why_incomplete(body)
    assert found is None if cause is None else cause in found
