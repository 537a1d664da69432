"""Answers that are not quite HTTP are taken as a browser takes them, if the page is whole."""

import gzip

from tests.harness import Response

OK = "HTTP/1.1 200 OK"
SIZED = "Content-Length: {size}"
CHUNKED = "Transfer-Encoding: chunked"


def raw(*lines, pack=bytes):
    def answer(request):
        body = pack(f"<title>{request.host}</title><p>The end.".encode())
        head = "\r\n".join([*lines, "Content-Type: text/html", "", ""])
        return head.format(size=len(body)).encode("latin-1") + body

    return Response(answer, raw=True)


def chunked(body):
    return b"%x  \r\n%b\r\n0\r\n\r\n" % (len(body), body)


WHOLE = {
    "lower-case": raw("http/1.1 200 OK", SIZED),
    "spaces": raw("HTTP/1.1  200  OK", SIZED),
    "no-space": raw("HTTP/1.1 200OK", SIZED),
    "no-reason": raw("HTTP/1.0 200"),
    "version": raw("HTTP/2 200", SIZED),
    "blank-line": raw("", OK, SIZED),
    "early-hints": raw("HTTP/1.1 103 Early Hints", "Link: </a>", "", OK, SIZED),
    "bare-cr": raw(OK, "X-Note: a\rb", SIZED),
    "odd-names": raw(OK, "X Note: a", "X-\xe9: \xff", ": b", SIZED),
    "no-number": raw(OK, "Content-Length: unknown"),
    "negative": raw(OK, "Content-Length: -1"),
    "listed": raw(OK, "Content-Length: {size}, {size}"),
    "identity": raw(OK, "Transfer-Encoding: identity", SIZED),
    "both": raw(OK, CHUNKED, "Content-Length: 3", pack=chunked),
    "identity-gzip": raw(OK, "Content-Encoding: identity, gzip", SIZED, pack=gzip.compress),
    "gzip-said-twice": raw(OK, *["Content-Encoding: gzip"] * 2, SIZED, pack=gzip.compress),
}
BROKEN = {
    "cut": raw(OK, "Content-Length: 999, 999"),
    "cut-identity": raw(OK, "Transfer-Encoding: identity", "Content-Length: +999"),
    "two-lengths": raw(OK, "Content-Length: 3, {size}"),
    "not-chunked": raw(OK, CHUNKED),
    "no-last-chunk": raw(OK, CHUNKED, pack=lambda body: chunked(body)[:-5]),
    "gzip-twice": raw(
        OK, *["Content-Encoding: gzip"] * 2, pack=lambda body: gzip.compress(gzip.compress(body))
    ),
    "long-head": raw(OK, *[f"X-Note: {'a' * 50_000}"] * 6),
    "endless-hints": raw(*["HTTP/1.1 103 Early Hints", f"Link: {'a' * 1000}", ""] * 300, OK),
    "no-status": raw("HTTP/1.1 OK", SIZED),
}
NOINDEX = {
    "tab": raw(OK, "X-Robots-Tag\t: noindex"),
    "case": raw(OK, "x-robots-tag:NOINDEX"),
    "folded": raw(OK, "X-Robots-Tag: noarchive,", "\tnoindex"),
    "quoted": raw(OK, 'X-Robots-Tag: "nofollow;noindex"'),
    "spaced-bot": raw(OK, "X-Robots-Tag: CrawlPolicy : noindex"),
    "repeated-name": raw(OK, "X-Robots-Tag: X-Robots-Tag: noindex"),
}


def test_what_is_taken_and_what_is_refused(serve, crawl):
    kinds = {"OK": WHOLE, "INVALID_URL": BROKEN, "META_BLOCKED": NOINDEX}
    answers = {f"http://{name}.test/": each for name, each in (WHOLE | BROKEN | NOINDEX).items()}
    run = crawl(seeds=[*answers], extract="page", proxy=serve(answers), settings={"RETRY_TIMES": 0})

    assert {url: run.outcomes[url] for url in answers} == {
        f"http://{name}.test/": outcome for outcome, names in kinds.items() for name in names
    }
    assert [item["text"] for item in run.items] == ["The end."] * len(WHOLE)
    assert "headers are too long" in run.row("http://long-head.test/")["reason"]
    assert not [row for row in run.ledger.values() if "within" in row["reason"]]
