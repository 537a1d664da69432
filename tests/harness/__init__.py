"""Sites on loopback, and the real commands run against them.

    def test_a_missing_page_has_a_row(serve, crawl):
        site = serve({"/": page("/a", "/gone"), "/a": page()})
        run = crawl(seeds=site.url())
        assert site.pages() == ["/", "/a", "/gone"]
        assert run.paths == ["/", "/a"]
        assert run.row("/gone")["outcome"] == "HTTP_ERROR"

Nothing here imports the crawler, so that the tests see it only as its users do.
"""

from tests.harness.needs import need
from tests.harness.pages import (
    chain,
    challenge,
    fan,
    page,
    prose,
    redirect,
    robots,
    sign_in,
    sitemap,
    soft_404,
    status,
)
from tests.harness.responses import Response
from tests.harness.runner import ROOT, Process, Run, Runner, wait_until
from tests.harness.server import Request, Server, gaps, most_at_once

__all__ = [
    "ROOT",
    "Process",
    "Request",
    "Response",
    "Run",
    "Runner",
    "Server",
    "chain",
    "challenge",
    "fan",
    "gaps",
    "most_at_once",
    "need",
    "page",
    "prose",
    "redirect",
    "robots",
    "sign_in",
    "sitemap",
    "soft_404",
    "status",
    "wait_until",
]
