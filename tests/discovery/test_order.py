import json
import random
from collections import Counter

import pytest

from crawlpolicy.discovery import lanes
from crawlpolicy.discovery.lanes import Lane, Lanes
from crawlpolicy.discovery.order.ordering import LinkContext, Order, QueuedLink, Room

SITE = "https://x.test"


class Queue:
    """One host's lanes, without the URLs in them."""

    def __init__(self, *hints):
        self.order, self.host = Order("learned", hints=hints), Lanes()

    def add(self, path, count=1, *, wanted=False, **context):
        link = QueuedLink(
            SITE + path, "link", wanted, start=f"{SITE}/", context=LinkContext(**context)
        )
        name = self.order.lane(self.host, link)
        self.host.edit(name).queued += count
        return name

    def choose(self, most=1, capacity=1, busy=None):
        return self.order.choose(self.host, busy or {}, busy or {}, Room(most, capacity))

    def fetch(self, count, yields):
        taken = []
        for _ in range(count):
            (name,) = self.choose()
            self.host.edit(name).queued -= 1
            self.order.learn(self.host, name, yields.get(name, 0))
            taken.append(name)
        return Counter(taken)


def test_wanted_urls_come_first():
    queue = Queue("/product/")
    queue.add("/products")
    queue.add("/product/1", 5, wanted=True)
    assert queue.choose(most=32) == {lanes.MAIN: 5}


@pytest.mark.parametrize(
    ("path", "anchor"), [("/products", ""), ("/b", "Our products"), ("/b", "A to Z index")]
)
def test_the_likeliest_link_is_tried_first(path, anchor):
    queue = Queue("/product/")
    queue.add("/a", anchor="Weather")
    likely = queue.add(path, anchor=anchor)
    queue.add("/c", anchor="Privacy")
    assert queue.choose() == {likely: 1}


def test_place_and_fixed_words_tell_lanes_apart():
    queue = Queue()
    assert queue.add("/a", place="nav a") != queue.add("/b", place="main a")
    assert queue.add("/tag/red") == queue.add("/tag/blue") != queue.add("/user/red")
    for repository in ("one", "two"):
        tabs = {queue.add(f"/ann/{repository}/{tab}") for tab in ("commits", "issues")}
    assert len(tabs) == 2


def test_the_best_lane_gets_most_fetches_but_never_all():
    queue = Queue()
    names = [queue.add(f"/{kind}/1", 1000) for kind in "abcd"]
    queue.fetch(100, {names[2]: 20})
    later = queue.fetch(200, {names[2]: 20})
    assert later[names[2]] > 175
    assert all(later[name] for name in names)


def test_an_exhausted_lane_is_left_for_a_modest_one():
    queue = Queue()
    rich, modest = queue.add("/a/1", 1000), queue.add("/b/1", 1000)
    queue.fetch(200, {rich: 30, modest: 2})
    assert queue.fetch(50, {modest: 2})[rich] < 12


def test_credit_goes_back_two_hops():
    queue = Queue()
    top, *_ = [queue.add(f"/{kind}/1", 100, place=kind) for kind in "zabc"]
    queue.fetch(8, {})
    middle = queue.add("/m/1", feeder=top, place="m")
    queue.host[middle].queued = 0
    queue.order.learn(queue.host, middle, 0)
    bottom = queue.add("/n/1", 0, feeder=middle, place="n")
    queue.order.learn(queue.host, bottom, 20)
    assert queue.choose() == {top: 1}


def test_a_good_lane_of_one_link_is_not_padded_with_poor_ones():
    queue = Queue()
    pager, _ = queue.add("/list?page=2", 121), queue.add("/user/1", 1000)
    queue.fetch(120, {pager: 20})
    queue.host[pager].queued = 1
    assert queue.choose(most=32, capacity=8) == {pager: 1}
    assert queue.choose(most=32, capacity=8, busy={pager: 1}) == {}


def test_any_queue_drains_the_same_way_after_being_stored_and_stays_small():
    pick, queue = random.Random(1), Queue("/item/")

    def word():
        return "".join(pick.choices("abcdef|", k=3))

    for _ in range(1500):
        path = "/".join(word() for _ in range(pick.randint(1, 4)))
        queue.add(f"/{path}?{word()}=1", place=word(), feeder=pick.choice(["", *queue.host]))
    assert len(queue.host) < 400
    left = 1500
    while left:
        stored = Lanes()
        for name, lane in sorted(queue.host.items()):
            stored[name] = Lane(lane.queued, json.loads(json.dumps(lane.as_json())))
        chosen = queue.choose(most=64, capacity=64)
        assert chosen
        assert chosen == queue.order.choose(stored, {}, {}, Room(64, 64))
        for name, count in chosen.items():
            assert count <= queue.host[name].queued
            queue.host[name].queued -= count
            left -= count
            for _ in range(count):
                queue.order.learn(queue.host, name, pick.choice([0, 1, 1, 2]))
    assert queue.choose() == {}


def test_lanes_that_an_earlier_release_stored_are_drained():
    stored = {
        "~tag|*|1f|number|0|2": Lane(2, {"tries": 3, "feeders": {"~gone|*|0||0|0": [1, 1]}}),
        "!/w?action=edit": Lane(2, {"idle": 30, "waste": 5, "cut": "never pays"}),
        "?sessions": Lane(2, {"run": 100, "cut": 100, "doubted": True}),
        "to cut": Lane(0, {"?sessions": True}),
        "sprawl": Lane(0, {"useless": 7}),
    }
    queue = Queue()
    queue.host.update(stored)
    assert queue.fetch(6, {}) == dict.fromkeys(list(stored)[:3], 2)
