"""`content`, documents and encodings, from the response to the item and its row."""

from tests.crawls.test_warc import responses
from tests.extraction.files.test_documents import DOCX, PICTURE, docx, pdf, text_page
from tests.harness import ROOT, Response, fan, page


def test_a_content_selector_takes_its_matches_or_the_row_says_that_it_found_none(serve, crawl):
    site = serve({"/": page("/plain", body="<div class=gist><b>Only</b> this</div>")})
    site.routes["/plain"] = page(text="Words of a page without a gist.")
    run = crawl(seeds=site.url(), content=".gist", include="markdown")

    assert run.item("/")["text"] == "Only this"
    assert run.item("/")["markdown"].strip() == "**Only** this"
    assert "without a gist" in run.item("/plain")["text"]
    assert "matched nothing" in run.row("/plain")["reason"]
    assert "matched nothing" not in run.stderr


def test_the_summary_names_the_selectors_that_never_matched(serve, crawl):
    site = serve(fan(2))
    run = crawl(seeds=site.url(), content="#nowhere", rules={"price": ".cost", "head": "h1"})

    assert "The rule for price matched nothing on the 3 pages" in run.stderr
    assert "The content selector #nowhere matched nothing" in run.stderr
    assert "rule for head" not in run.stderr


def test_documents_give_text_or_a_row_that_says_why_not(serve, crawl, tmp_path):
    def as_pdf(body, **options):
        return Response(body, content_type="application/pdf", **options)

    report = pdf(text_page("The ice is thin."))
    routes = {
        "/report": as_pdf(report),
        "/big.pdf": as_pdf(report + b"\n" * 11 * 2**20),
        "/notes.docx": Response(docx("Notes"), content_type=DOCX),
        "/untyped.pdf": Response(report + b"\n", content_type="application/octet-stream"),
        "/as-html": Response(b"\n" + report, content_type="text/html"),
        "/scan.pdf": as_pdf(pdf(PICTURE)),
        "/broken.pdf": as_pdf(b"%PDF-1.4 and no more"),
        "/huge.pdf": as_pdf(report + bytes(51 * 2**20), drip=0.01, piece=2**18),
    }
    site, archive = serve(routes | {"/": page(*routes)}), tmp_path / "site.warc.gz"
    settings = {"CRAWLPOLICY_EXTRACTOR": "extractors.Sizer"}
    env = {"PYTHONPATH": str(ROOT / "tests/extraction")}
    run = crawl(seeds=site.url(), include="markdown", warc=archive, settings=settings, env=env)

    assert run.paths == sorted(["/", *routes])
    item = run.item("/report")
    assert (item["type"], item["title"], item["text"]) == ("page", "Ice report", "The ice is thin.")
    assert item["size"] == len(report)
    assert run.item("/big.pdf")["text"] == run.item("/untyped.pdf")["text"] == item["text"]
    assert run.item("/as-html")["text"] == item["text"]
    assert "**Winter**" in run.item("/notes.docx")["markdown"]
    for path, cause in ("/scan.pdf", "scan"), ("/broken.pdf", "damaged"), ("/huge.pdf", "50 MiB"):
        assert not run.item(path).get("text")
        assert cause in run.row(path)["reason"]
    assert not site.requests("/huge.pdf")[0].complete
    assert responses(archive)["/report"][1] == report


def test_links_and_items_share_the_decoding_of_a_browser(serve, crawl):
    french = "<title>Crème brûlée</title><a href='/crème'>Déjà vu</a>".encode("cp1252")
    japanese = b"<title>\xad\xa1\xc6\xfc\xcb\xdc</title>"
    routes = {
        "/": Response(french, content_type="text/html"),
        "/cr%C3%A8me": Response(japanese, content_type="text/html; charset=EUC-JP"),
    }
    run = crawl(seeds=serve(routes).url(), extract="page")

    assert [item["title"] for item in run.items] == ["Crème brûlée", "①日本"]
