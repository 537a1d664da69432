"""An item for each page: nothing good is lost, and nothing is held beyond the rule."""

import random
from collections import Counter
from pathlib import Path

from benchmarks.daily.runs import SETTINGS, kill_some, remembered
from benchmarks.daily.site import DOCUMENT, REPORT, Post, Site
from tests.harness import Response, Runner, Server
from tests.harness.mirrors import in_folder
from tests.harness.runner import path_of

_RULES = {"text": "main p::text", "price": ".price::text"}
_HELD = 4

Posts = dict[str, Post]


def run_days(runner: Runner, seed: int, rounds: int, state: object = None) -> Counter[str]:
    """Raise AssertionError if any copy is wrong after a round.

    The last day has no trouble and accepts any loss. Every fourth seed also keeps a folder.
    """
    chance, tally = random.Random(seed), Counter[str]()
    folder = runner.folder / "copy" if seed % 4 == 1 else None
    site = Site(chance, has_document=bool(folder))
    with Server(site.answer) as server, Server({"/": Response(delay=0.05)}) as hook:
        job = {"seeds": server.url(), "process_patterns": "/post/", "concurrency": 2}
        job |= {"extract": "custom", "rules": _RULES, "only_new": seed % 3 == 0, "folder": folder}
        job |= {"changes": runner.folder / "changes.jsonl", "webhook": hook.url()}
        job |= {"settings": SETTINGS, "state": state or runner.state}
        #: What the job has remembered after each day since the last one that ended well.
        since: list[Posts] = [{}]
        strays: set[str] = set()
        for day in range(rounds):
            site.next_day(set(since[-1]), troubles=0 < day < rounds - 1)
            if folder and day and not site.trouble and chance.random() < 0.4:
                strays |= _lose_state(runner, job, folder, day)
                since, tally["lost states"] = [{}], tally["lost states"] + 1
            job["max_loss"] = 1 if day == rounds - 1 else 0.5
            tally["kills"] += kill_some(runner, job, server, hook, chance)
            site.served.clear()
            run = runner(**job, code=None)
            assert "Traceback" not in run.stderr, run.stderr
            items = remembered(job["state"], job["changes"])
            if folder:
                _check_folder(folder, items, strays)
            now = {
                path_of(url): {name: item[name] for name in _RULES} for url, item in items.items()
            }
            _check_nothing_lost(site, since[-1], now)
            if not site.trouble:
                _check_good_day(site, since, now, run.code, job["max_loss"])
            tally.update({"rounds": 1, "held": run.code == _HELD, f"days of {site.trouble}": 1})
            tally["deleted"] += len(since[-1].keys() - now)
            since = [now] if run.code == 0 else [*since, now]
    del tally["days of None"]
    return tally


def _lose_state(runner: Runner, job: dict, folder: Path, day: int) -> set[str]:
    """Return the pages that the new state knows nothing of."""
    files = in_folder(folder)
    job |= {"state": runner.folder / f"state-{day}", "changes": runner.folder / f"{day}.jsonl"}
    runner(**job, max_crawl=2)
    assert files.keys() <= in_folder(folder).keys(), "a new state has removed files"
    return set(files)


def _check_folder(folder: Path, items: dict[str, dict], strays: set[str]) -> None:
    files = {url: item["markdown"] for url, item in in_folder(folder).items()}
    markdown = {url: item["markdown"].strip() for url, item in items.items()}
    own = {url: files[url] for url in files if url in items or url not in strays}
    assert own == markdown, "the folder differs from the export"
    [document] = folder.rglob("*.pdf")
    assert document.read_bytes() == REPORT, "the document's file is damaged"
    assert any("The ice is thin." in files[url] for url in files if url.endswith(DOCUMENT))


def _check_nothing_lost(site: Site, before: Posts, now: Posts) -> None:
    posts = site.posts()
    for path in before.keys() & posts.keys():
        assert path in now, f"{path} was deleted, but the site has it ({site.trouble})"
    for path, post in now.items():
        assert post in (before.get(path), posts.get(path)), f"{path} is made up ({site.trouble})"
    for path in site.served:
        assert not (site.forbids(path) and path in now), f"{path} is kept against a directive"
        if path in posts and not _is_emptied(before.get(path), posts[path]):
            assert now.get(path) == posts[path], f"{path} is not as it was just served"


def _check_good_day(site: Site, since: list[Posts], now: Posts, code: int, max_loss: float) -> None:
    """After a day that did not end well, the rule may go by any day since one that did."""
    posts = site.posts()
    forbidden = {path for path in site.served if site.forbids(path)}
    verdicts = {
        _is_too_much([had[path] for path in had.keys() - forbidden], [*posts.values()], max_loss)
        for had in since
    }
    assert code in (0, _HELD), f"exit code {code} on a good day"
    assert (code == _HELD) in verdicts, f"exit code {code} is against the rule"
    assert code == _HELD or now == posts, f"wrong after a good day: {now.keys() ^ posts.keys()}"


def _is_emptied(before: Post | None, after: Post) -> bool:
    return bool(before and before["price"] and not after["price"])


def _is_too_much(had: list[Post], left: list[Post], max_loss: float) -> bool:
    counts = [(len(had), len(left))]
    for name in _RULES:
        before, after = (sum(bool(post[name]) for post in posts) for posts in (had, left))
        if 10 * before >= 9 * len(had):
            counts.append((before, after))
    return any(
        before - after >= 3 and before - after > max_loss * before for before, after in counts
    )
