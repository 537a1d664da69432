import asyncio
import gzip
import random

import pytest
import pytest_twisted
from scrapy.utils.defer import deferred_from_coro

from crawlpolicy.network.body import Inflater
from crawlpolicy.network.budget import BodyBudget
from crawlpolicy.network.requests import Refused
from tests.clock import FakeClock


@pytest.mark.parametrize("seed", range(20))
def test_a_gzip_stream_unpacks_alike_wherever_its_packets_end(seed):
    chance = random.Random(seed)
    members = [chance.randbytes(9) * chance.choice([0, 1, 90_000]) for _ in range(3)]
    data = b"".join(map(gzip.compress, members)) + chance.choice([b"", b"\x1f", b"text \x1f\x8b"])
    inflater, pieces = Inflater(is_gzip=True), []
    while data:
        size = chance.choice([1, 2, 7, 5000])
        pieces += inflater.feed(data[:size])
        data = data[size:]
    assert b"".join(pieces) == b"".join(members)
    assert inflater.is_whole(is_delimited=False)


@pytest_twisted.ensureDeferred
async def test_bodies_are_let_in_by_their_bytes_and_a_huge_one_holds_up_no_other():
    await deferred_from_coro(admissions())


async def admissions():
    budget = BodyBudget(clock := FakeClock(), 12)
    sizes = {"a": 99, "b": 99, "c": 3, "d": 2, "e": 99, "f": 5}
    tasks = {name: asyncio.create_task(budget.reserve(name, sizes[name])) for name in sizes}

    async def admitted():
        for _ in range(3):
            await asyncio.sleep(0)
        return "".join(name for name in tasks if tasks[name].done())

    assert await admitted() == "ac"
    budget.release("c")
    assert await admitted() == "acd"
    clock.advance(10)
    budget.release("a")
    assert await admitted() == "abcd"
    clock.advance(14)
    assert await admitted() == "abcd"
    clock.advance(2)
    assert await admitted() == "abcde"
    budget.turn_away()
    with pytest.raises(Refused):
        await tasks["f"]
