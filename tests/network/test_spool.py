import os

from crawlpolicy.network.spool import Spool
from crawlpolicy.policy.robots import Robots


def test_what_does_not_fit_in_memory_is_read_back_from_a_file():
    spool, first, second, third = Spool(5000), ["a"], ["b"], ["c"]
    kept, spooled = spool.keep(first, 4000), spool.keep(second, 4000)
    assert kept() is first
    assert spooled() == second
    assert spooled() is not second

    del kept
    assert spool.keep(third, 4000)() is third


def test_spooled_rules_still_decide():
    body = b"User-agent: *\n" + b"".join(b"Disallow: /shop/%d/\n" % n for n in range(500))
    robots = Spool(0).keep(Robots.parse(body, "bot"), len(body))()
    assert robots.judge("https://x.test/shop/77/a").reason.startswith("robots.txt line 79")
    assert robots.judge("https://x.test/shop/77").ok


def test_a_full_disk_loses_nothing(monkeypatch):
    monkeypatch.setattr(os, "pwrite", lambda *arguments: 1)
    assert Spool(0).keep(["a"], 4000)() == ["a"]
