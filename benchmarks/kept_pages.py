"""What kept pages cost, and whether `reextract` gives a job's items again.

python -m benchmarks.kept_pages sites [NAME...]     manuals, recorded shops, rendered pages
python -m benchmarks.kept_pages cpu [NAME...]       crawls with and without keep_pages
python -m benchmarks.kept_pages rounds              30 rounds of a shop whose pages all change
python -m benchmarks.kept_pages memory [PAGES...]   a crawl and its reextract, at each size
"""

import argparse
import json
import mimetypes
import sys
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import replace
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory, gettempdir
from urllib.parse import unquote
from uuid import uuid4

from benchmarks.manuals.catalog import MANUALS
from benchmarks.speed.cost import CUSTOM, Cost, crawlpolicy, measure
from crawlpolicy.store.copies import Room
from crawlpolicy.store.location import connect
from crawlpolicy.store.reader import JobReader
from tests.harness import Response, Server, fan, page, prose, recorded

SITES = ("postgresql-doc-15", "python3.11-doc", "mkdocs_material", "opencart", "woocommerce")
CACHE = Path(gettempdir(), "crawlpolicy-manuals")
HOME = f"{recorded.ORIGIN}/"
MOST_PAGES = 400


def site_of(name: str) -> tuple[dict, dict]:
    """Its routes as a proxy, and the arguments of its crawl."""
    if name == "rendered":
        script = "<main></main><script>document.querySelector('main').innerHTML = {}</script>"
        texts = {path: json.dumps(f"<h1>{path}</h1><p>{prose(path)}") for path in fan(10)}
        routes = {path: script.format(text) for path, text in texts.items()}
        return routes | {"/": fan(10)["/"]}, {"seeds": HOME, "render": "always"}
    manual = next((each for each in MANUALS if each.name == name), None)
    if manual is None:
        routes = recorded.routes(name)
        return routes, {"seeds": " ".join(f"http://{key}" for key in routes), "max_hops": 0}
    paths = manual.sample(CACHE, sys.maxsize)[::-1][:MOST_PAGES]

    def answer(request):
        path = CACHE / name / unquote(request.path[1:])
        if not path.is_file():
            return 404
        return Response(path.read_bytes(), content_type=mimetypes.guess_type(path)[0])

    seeds = " ".join(HOME + path.relative_to(CACHE / name).as_posix() for path in paths)
    return {"*": answer}, {"seeds": seeds, "max_hops": 0}


@contextmanager
def serving(routes: dict) -> Iterator[tuple[Server, Path]]:
    with Server(routes) as server, TemporaryDirectory() as folder:
        yield server, Path(folder)


def crawl(server: Server, folder: Path, **arguments: object) -> Cost:
    (folder / "items.jsonl").unlink(missing_ok=True)
    return measure(crawlpolicy(folder, **arguments), proxy=server.url(""))


def reextract(folder: Path) -> Cost:
    words = ["reextract", "-a", f"state={folder}", "-O", f"{folder}/again.jsonl"]
    return measure([sys.executable, "-m", "scrapy", *words])


def room(folder: Path) -> Room:
    with closing(connect(str(folder), create=False)) as database:
        return JobReader.open(database).tables.copies.room()


def items_in(path: Path) -> dict[str, dict]:
    return {item["url"]: item for item in map(json.loads, path.read_text().splitlines())}


def sites(names: list[str]) -> None:
    for name in names or (*SITES, "mybb", "datasette", "wagtail", "rendered"):
        routes, job = site_of(name)
        with serving(routes) as (server, folder):
            crawl(server, folder, **job, include="markdown,links")
            reextract(folder)
            items, again = items_in(folder / "items.jsonl"), items_in(folder / "again.jsonl")
            kept = room(folder)
        differing = [url for url in {*items, *again} if items.get(url) != again.get(url)]
        print(
            f"{name}: {len(items)} items, {len(differing)} differ {differing[:3]}; the copies "
            f"take {kept.stored / kept.original:.1%} of {kept.original / 1e6:.1f} MB"
        )


def cpu(names: list[str]) -> None:
    for name in names or SITES[:2]:
        routes, job = site_of(name)
        for label, extraction in ("auto", {}), ("custom", CUSTOM):
            ratios = []
            for _ in range(7):
                seconds = {}
                for keeps in (True, False):
                    with serving(routes) as (server, folder):
                        seconds[keeps] = crawl(
                            server, folder, **job, **extraction, keep_pages=keeps
                        ).cpu
                ratios.append(seconds[True] / seconds[False] - 1)
            runs = ", ".join(f"{ratio:+.1%}" for ratio in ratios)
            print(f"{name}, extract={label}: {median(ratios):+.1%} CPU ({runs})")


def rounds(_: list[str]) -> None:
    routes, job = site_of("woocommerce")

    def with_token(answer: Response) -> Response:
        return replace(answer, body=lambda r: answer.content(r) + f"<!--{uuid4()}-->".encode())

    with serving({key: with_token(each) for key, each in routes.items()}) as (server, folder):
        for number in range(1, 31):
            crawl(server, folder, **job, **CUSTOM)
            if number in (1, 2, 10, 20, 30):
                state = sum(path.stat().st_size for path in folder.glob("crawlpolicy.*"))
                print(f"round {number}: copies {room(folder).stored:,} bytes, state {state:,}")


def memory(sizes: list[str]) -> None:
    for size in map(int, sizes or (10_000, 100_000)):
        with serving({"/robots.txt": 404, "*": page()}) as (server, folder):
            (folder / "seeds").write_text("".join(f"{HOME}p/{n}\n" for n in range(size)))
            crawling = crawl(server, folder, seeds_file=folder / "seeds", **CUSTOM)
            again = reextract(folder)
            print(
                f"{room(folder).pages:,} kept pages: crawl {crawling.memory:.0f} MB, "
                f"reextract {again.memory:.0f} MB and {again.cpu:.0f} CPU-seconds"
            )


def main() -> None:
    works = {work.__name__: work for work in (sites, cpu, rounds, memory)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("work", choices=works)
    parser.add_argument("names", nargs="*")
    options = parser.parse_args()
    works[options.work](options.names)


if __name__ == "__main__":
    main()
