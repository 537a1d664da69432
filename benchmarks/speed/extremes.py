"""Sites that could take all of the crawler's memory, or all of its time."""

from bisect import bisect
from collections.abc import Iterable
from itertools import pairwise
from pathlib import Path
from tempfile import mkdtemp

from benchmarks.speed import sites
from benchmarks.speed.cost import CUSTOM, Cost, crawlpolicy, measure, seeds_file
from benchmarks.speed.nginx import Hit, Nginx
from tests.harness import prose

# A host named `name.1.test` is served the files in the folder `name`, or else a leaf.
_RULES = r"""
if ($host ~ ^([a-z-]+)\.) { set $kind $1; }
location = /robots.txt { try_files /$kind/robots.txt =404; }
location = / { try_files /$kind/index.html /leaf.html =404; sub_filter Leaf $host; }
location / { try_files /leaf.html =404; sub_filter Leaf $host$request_uri; }
"""
_PAGES = 500


def memory(folder: Path, runs: int) -> None:
    """The crawler's own process, when many hosts serve large pages or a long robots.txt."""
    site = _site(folder)
    for label, kind, hosts, arguments in (
        ("200 hosts with 5 MB pages", "large", 200, {"extract": "page"}),
        ("200 hosts with 500 kB of tags", "tags", 200, CUSTOM),
        ("50 hosts with 480 kB of robots.txt", "rules", 50, CUSTOM),
        ("200 hosts with 480 kB of robots.txt", "rules", 200, CUSTOM),
        ("a 50 kB base URL and 10,000 links", "base", 1, CUSTOM),
    ):
        seeds = [f"http://{kind}.{n}.test/" for n in range(hosts)]
        cost, log = _crawl(site, seeds, delay=2, **arguments)
        served = {hit.host for hit in log if (hit.path, hit.status) == ("/", 200)}
        assert len(served) == hosts, f"only {len(served)} of {hosts} hosts were crawled"
        print(f"{label:>36}: {cost.own_memory:.0f} MB, {cost.cpu:.0f} s of CPU", flush=True)


def stalls(folder: Path, runs: int) -> None:
    """The longest that a healthy host waits beside one that is hard to read."""
    site = _site(folder)
    for label, kind, arguments in (
        ("no such host", "plain", CUSTOM),
        ("20,000 wildcard rules", "wildcards", CUSTOM),
        ("the same, with extract=url", "wildcards", {"extract": "url"}),
        ("a page with 150,000 links", "links", CUSTOM),
        ("the same, with a process pattern", "links", CUSTOM | {"process_patterns": "77"}),
        ("a 50 kB base URL and 10,000 links", "base", CUSTOM),
    ):
        seeds = ["http://healthy.0.test/", f"http://{kind}.0.test/"]
        cpu_log: list[tuple[float, float]] = []
        cost, log = _crawl(site, seeds, cpu_log, delay=0.01, max_crawl=_PAGES, **arguments)
        healthy = sorted(hit for hit in log if hit.host.startswith("healthy"))
        waits = [(a.end, b.start) for a, b in pairwise(healthy)]
        longest = max(end - start for start, end in waits)
        # On a busy machine, this tells more of the crawler than the clock does.
        work = max(_cpu_at(end, cpu_log) - _cpu_at(start, cpu_log) for start, end in waits)
        print(
            f"{label:>36}: {longest:.2f} s, or {work:.2f} s of the crawler's CPU; "
            f"{cost.own_memory:.0f} MB",
            flush=True,
        )


def _cpu_at(moment: float, cpu_log: list[tuple[float, float]]) -> float:
    return cpu_log[max(0, bisect(cpu_log, (moment, 0)) - 1)][1]


def _crawl(
    site: Path,
    seeds: list[str],
    cpu_log: list[tuple[float, float]] | None = None,
    **arguments: object,
) -> tuple[Cost, list[Hit]]:
    folder = Path(mkdtemp(dir=site.parent))
    with Nginx(folder, site, _RULES) as server:
        command = crawlpolicy(folder, seeds_file=seeds_file(folder, seeds), **arguments)
        return measure(command, proxy=server.origin, cpu_log=cpu_log), server.take_log()


def _site(folder: Path) -> Path:
    sites.hubs(site := folder / "site")
    paragraphs = "".join(f"<p>{prose(n)}</p>" for n in range(11_000))[:5_000_000]
    files = {
        "healthy/index.html": _links(f"/n/{n}" for n in range(2000)),
        "large/index.html": f"<title>Leaf</title><main>{paragraphs}",
        "tags/index.html": "<title>Leaf</title>" + "<div><b>a</b> <i>b</i></div>" * 17_800,
        "rules/robots.txt": _robots(f"/shop/{n}/" for n in range(21_000)),
        "wildcards/robots.txt": _robots(f"/*{'*'.join(str(n))}*Z" for n in range(20_000)),
        "wildcards/index.html": _links(f"/n/{n}/01234567890123456789" for n in range(5000)),
        "links/index.html": _links(f"/catalog/item-{n}" for n in range(150_000)),
        "base/index.html": f'<base href="/{"x" * 50_000}/">' + _links(map(str, range(10_000))),
    }
    for name, text in files.items():
        (site / name).parent.mkdir(exist_ok=True)
        (site / name).write_text(text)
    return site


def _links(targets: Iterable[str]) -> str:
    return "".join(f'<a href="{target}">more</a>' for target in targets)


def _robots(patterns: Iterable[str]) -> str:
    return "User-agent: *\n" + "".join(f"Disallow: {pattern}\n" for pattern in patterns)
