"""Read a sitemap index of a million URLs, and report the crawl's peak memory.

python -m benchmarks.sitemaps [--sitemaps 20]
"""

import argparse
import gzip
import resource
import sys
from tempfile import TemporaryDirectory

from tests.harness import Response, Runner, Server, page

URLS_EACH = 50_000
MOST_MEGABYTES = 300


def urlset(request):
    part = request.path.removeprefix("/maps/").removesuffix(".xml.gz")
    entries = "".join(
        f"<url><loc>{request.origin}/item/{part}-{n}</loc><lastmod>2024-05-01</lastmod></url>"
        for n in range(URLS_EACH)
    )
    body = gzip.compress(f"<urlset>{entries}</urlset>".encode(), 1)
    return Response(body, content_type="application/gzip")


def main():
    parser = argparse.ArgumentParser(description="Measure the memory that large sitemaps take.")
    parser.add_argument("--sitemaps", type=int, default=20, help=f"of {URLS_EACH:,} URLs each")
    count = parser.parse_args().sitemaps
    paths = [f"/maps/{n}.xml.gz" for n in range(count)]
    index = "".join(f"<sitemap><loc>{path}</loc></sitemap>" for path in paths)
    routes = dict.fromkeys(paths, urlset) | {
        "/": page(),
        "/sitemap.xml": f"<sitemapindex>{index}</sitemapindex>",
    }
    with (
        TemporaryDirectory() as folder,
        Runner(folder, echo=False) as runner,
        Server(routes) as site,
    ):
        process = runner.start(
            pattern=site.url("/item/*"), sitemaps="only", extract="url", report=None
        )
        run = process.wait(patience=None)
        items = runner.feed.read_bytes().count(b"\n")
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    megabytes = usage.ru_maxrss * 1024 / 1e6
    seconds = usage.ru_utime + usage.ru_stime
    print(f"{items:,} items, {megabytes:.0f} MB at the peak, {seconds:.0f} s of CPU")
    return int(bool(run.code) or items != count * URLS_EACH or megabytes > MOST_MEGABYTES)


if __name__ == "__main__":
    sys.exit(main())
