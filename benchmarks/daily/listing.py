"""An item for each record: that a listing shifts, is reordered or loses a page is no change."""

import random
from collections import Counter
from itertools import count

from benchmarks.daily.runs import SETTINGS, kill_some, remembered
from tests.harness import Response, Runner, Server, redirect, status
from tests.harness.listing import Listing
from tests.harness.mirrors import changes_in

_NOTICE = Response("<h1>Hetkinen</h1><p>Palaamme pian.")
_LOST = [status(404), status(500), Response(cut=-1), _NOTICE, redirect("/hetkinen")]


def run_days(runner: Runner, seed: int, rounds: int, state: object = None) -> Counter[str]:
    """Raise AssertionError unless exactly the true differences reach the change file."""
    chance, tally, numbers = random.Random(seed), Counter[str](), count(100)
    shop = Listing({next(numbers): 20 for _ in range(18)}, 5, surplus=chance.choice([0, None]))
    changes = runner.folder / "changes.jsonl"
    with Server(shop) as server, Server({"/": Response(delay=0.05)}) as hook:
        job = {"seeds": server.url("/list"), "rows": "li.card", "changes": changes}
        job |= {"webhook": hook.url(), "settings": SETTINGS, "state": state or runner.state}
        job["details"] = ["false", "true", "changed"][seed % 3]
        before: dict[int, str] = {}
        lines = 0
        for day in range(rounds):
            if day:
                _change(shop, chance, numbers)
            shop.instead = {}
            if 0 < day < rounds - 1 and chance.random() < 0.6:
                shop.instead[f"/list?page={chance.randint(2, 3)}"] = chance.choice(_LOST)
                shop.instead["/hetkinen"] = _NOTICE
            tally["kills"] += kill_some(runner, job, server, hook, chance)
            run = runner(**job)
            assert "Traceback" not in run.stderr, run.stderr
            now = {
                _number(key): item["price"]
                for key, item in remembered(job["state"], changes).items()
            }
            _check(shop, before, now)
            told = [(_number(line["key"]), line["change"]) for line in changes_in(changes)[lines:]]
            assert sorted(told) == _differences(before, now), "a change is not a true difference"
            tally.update({"rounds": 1, "lost pages": bool(shop.instead), "changes": len(told)})
            before, lines = now, lines + len(told)
    return tally


def _change(shop: Listing, chance: random.Random, numbers: count) -> None:
    prices = list(shop.prices.items())
    for _ in range(chance.randint(0, 2)):
        prices.pop(chance.randrange(len(prices)))
        prices.insert(0, (next(numbers), 20))
    prices[:0] = [(next(numbers), 30) for _ in range(chance.randint(0, 3))]
    if chance.random() < 0.4:
        chance.shuffle(prices)
    shop.prices = {number: price + (chance.random() < 0.1) for number, price in prices}


def _check(shop: Listing, before: dict[int, str], now: dict[int, str]) -> None:
    truth = {number: f"{price}.00" for number, price in shop.prices.items()}
    if not shop.instead:
        assert now == truth, f"wrong after a good day: {now.items() ^ truth.items()}"
    assert (before.keys() & truth.keys()) <= now.keys(), "a record that the listing has is deleted"
    for number, price in now.items():
        assert price in (before.get(number), truth.get(number)), f"{number} is made up"


def _differences(before: dict[int, str], now: dict[int, str]) -> list[tuple[int, str]]:
    kinds = {(False, True): "new", (True, False): "deleted", (True, True): "changed"}
    numbers = (n for n in sorted(before.keys() | now.keys()) if before.get(n) != now.get(n))
    return [(n, kinds[n in before, n in now]) for n in numbers]


def _number(key: str) -> int:
    return int(key.rpartition("/")[2])
