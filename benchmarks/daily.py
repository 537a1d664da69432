"""Run a daily job against a changing site, kill it at random, and check what it says is there.

python -m benchmarks.daily [--seeds 200] [--rounds 5] [--first 0]
"""

import argparse
import random
import signal
import sys
import time
import traceback
from collections import Counter
from itertools import count
from tempfile import TemporaryDirectory

from tests.harness import (
    Request,
    Response,
    Runner,
    Server,
    challenge,
    page,
    redirect,
    sign_in,
    soft_404,
    status,
)
from tests.harness.forks import Forks
from tests.harness.mirrors import exported, in_folder, replayed
from tests.harness.runner import clean_environment, path_of

_LISTS = ["/a", "/b", "/b/more"]
_GONE = [status(404), status(410), soft_404(), page(robots="noindex")]
_FAILURES = [status(500), challenge(), challenge(403), sign_in(), Response(cut=-1)]
_WALLS = [challenge(), challenge(503), redirect("/login"), Response(cut=-1), status(503)]
_SETTINGS = {"RETRY_TIMES": 0, "CRAWLPOLICY_STALE_ROUND_HOURS": 0, "CRAWLPOLICY_OUTAGE_WAIT": 0}


class Site:
    """Lists of posts that change from day to day, and have troubles on some days."""

    def __init__(self, chance: random.Random) -> None:
        self._chance, self._numbers = chance, count()
        self._links: dict[str, list[str]] = {"/": ["/a", "/b"], "/a": [], "/b": ["/b/more"]}
        self._links["/b/more"] = []
        self._texts: dict[str, str] = {}
        self._moves: dict[str, str] = {}
        self.gone: dict[str, Response] = {}
        self._failing: dict[str, Response] = {}
        #: After so many more requests, every answer is the wall.
        self._wall: tuple[int, Response] | None = None
        #: The posts that have been served as they are.
        self.served: set[str] = set()
        for _ in range(8):
            self._link(self._write())

    @property
    def is_troubled(self) -> bool:
        return bool(self._failing or self._wall)

    def posts(self) -> dict[str, str]:
        """The text of each post that a reader could reach on a day without trouble."""
        paths = {path for links in self._links.values() for path in links}
        for _ in self._moves:
            paths = {self._moves.get(path, path) for path in paths}
        return {path: text for path, text in self._texts.items() if path in paths}

    def next_day(self, *, troubles: bool) -> None:
        chance = self._chance
        for _ in range(chance.randint(0, 5)):
            post = chance.choice(sorted(self._texts) or [self._write()])
            change = chance.choice([self._edit, self._delete, self._unlink, self._link, self._move])
            change(post)
            if chance.random() < 0.4:
                self._link(self._write())
        self._failing, self._wall = {}, None
        if troubles and chance.random() < 0.5:
            for path in chance.sample([*_LISTS, *sorted(self._texts)], chance.randint(1, 3)):
                self._failing[path] = chance.choice(_FAILURES)
        elif troubles and chance.random() < 0.6:
            self._wall = chance.choice([0, 1, 3, 6]), chance.choice(_WALLS)

    def answer(self, request: Request) -> Response:
        path = request.path
        if path in ("/robots.txt", "/login"):
            return sign_in() if path == "/login" else status(404)
        if self._wall:
            left, wall = self._wall
            self._wall = left - 1, wall
            if left <= 0:
                return wall
        if path in self._failing:
            return self._failing[path]
        if path in self._links:
            return page(*self._links[path], etag=True)
        if path in self._moves:
            return redirect(self._moves[path], 301)
        self.served.add(path)
        if path in self.gone:
            return self.gone[path]
        return page(text=self._texts[path], etag=len(path) % 2 == 0)

    def _write(self) -> str:
        path = f"/post/{next(self._numbers)}"
        self._edit(path)
        return path

    def _edit(self, post: str) -> None:
        self._texts[post] = f"Edition {next(self._numbers)} of {post}"

    def _link(self, post: str) -> None:
        self._links[self._chance.choice(_LISTS)].append(post)

    def _unlink(self, post: str) -> None:
        for links in self._links.values():
            links[:] = [each for each in links if each != post]

    def _delete(self, post: str) -> None:
        del self._texts[post]
        self.gone[post] = self._chance.choice(_GONE)

    def _move(self, post: str) -> None:
        del self._texts[post]
        self._moves[post] = self._write()


def run_days(runner: Runner, seed: int, rounds: int, **arguments: object) -> Counter[str]:
    """Raise AssertionError if any copy is wrong after a round. The last round has no trouble."""
    chance, tally = random.Random(seed), Counter[str]()
    site = Site(chance)
    changes, folder = runner.folder / "changes.jsonl", runner.folder / "copy"
    with Server(site.answer) as server, Server({"/": Response(delay=0.05)}) as hook:
        job = {"seeds": server.url(), "process_patterns": "/post/", "concurrency": 2}
        job |= {"extract": "custom", "rules": {"text": "main p::text"}, "only_new": seed % 2 == 1}
        job |= {"changes": changes, "folder": folder, "webhook": hook.url(), "settings": _SETTINGS}
        job |= arguments
        known: dict[str, str] = {}
        for day in range(rounds):
            site.next_day(troubles=0 < day < rounds - 1)
            while chance.random() < 0.4:
                tally["kills"] += _kill(runner, job, server, hook, chance)
            site.served.clear()
            run = runner(**job, code=None if site.is_troubled else 0)
            assert "Traceback" not in run.stderr, run.stderr
            items = exported(runner, **arguments)
            assert replayed(changes) == items, "the change file differs from the export"
            files = {url: item["markdown"] for url, item in in_folder(folder).items()}
            markdown = {url: item["markdown"].strip() for url, item in items.items()}
            assert files == markdown, "the folder differs from the export"
            now = {path_of(url): item["text"] for url, item in items.items()}
            _check(site, known, now)
            tally.update(rounds=1, troubled=site.is_troubled, deleted=len(known.keys() - now))
            known = now
    return tally


def _kill(runner: Runner, job: dict, server: Server, hook: Server, chance: random.Random) -> bool:
    """Kill a run after some request, while it writes its files, or during its webhook."""
    server.forget()
    hook.forget()
    requests, pause = chance.randint(1, 20), chance.uniform(0, 0.3) ** 2
    process = runner.start(**job)
    while process.running and not hook.log and len(server.log) < requests:
        time.sleep(0.002)
    time.sleep(pause)
    if process.running:
        process.signal(signal.SIGKILL)
    return process.wait().code == -signal.SIGKILL


def _check(site: Site, before: dict[str, str], now: dict[str, str]) -> None:
    posts = site.posts()
    if not site.is_troubled:
        assert now == posts, f"wrong after a good day: {now.items() ^ posts.items()}"
    for path in before.keys() & posts.keys():
        assert path in now, f"{path} was deleted, but the site has it"
    for path, text in now.items():
        assert text in (before.get(path), posts.get(path)), f"{path} is made up: {text}"
    for path in site.served:
        assert now.get(path) == posts.get(path), f"{path} is not as it was just served"


def main() -> int:
    parser = argparse.ArgumentParser(description="Check a daily job against a model of its site.")
    parser.add_argument("--seeds", type=int, default=200)
    parser.add_argument("--rounds", type=int, default=5)
    parser.add_argument("--first", type=int, default=0, help="the first seed")
    options = parser.parse_args()

    tally = Counter({"seeds": options.seeds, "wrong": 0})
    with Forks(clean_environment()) as forks:
        for seed in range(options.first, options.first + options.seeds):
            with TemporaryDirectory() as folder, Runner(folder, False, forks) as runner:
                try:
                    tally += run_days(runner, seed, options.rounds)
                except AssertionError:
                    print(f"Seed {seed}: {traceback.format_exc(limit=-1)}", flush=True)
                    tally["wrong"] += 1
    for name in "seeds", "rounds", "troubled", "kills", "deleted", "wrong":
        print(f"{tally[name]:8,} {name}")
    return 1 if tally["wrong"] else 0


if __name__ == "__main__":
    sys.exit(main())
