"""What happens to the crawler, or to its machine, is no fault of a page."""

import asyncio
import os
import resource
import signal
import time
from dataclasses import replace

import pytest

from crawlpolicy.extraction.plan import Plan, ResponseFacts
from crawlpolicy.rules import Rules
from crawlpolicy.workers.pool import WorkerUnavailable
from tests.extraction.pages import document
from tests.workers.test_pool import all_of, run


def test_the_note_and_the_matched_rules_cross_from_the_worker():
    async def scenario(pool):
        big = replace(document(""), media_type="application/pdf", truncated=True)
        return [
            await pool.run(each, ResponseFacts())
            for each in (document("<p>A<h2>B"), document("<b>C"), big)
        ]

    plan = Plan(kind="page", content="h2", rules=Rules.parse({"a": "p", "b": "table"}))
    found, missed, big = run(scenario, plan)
    assert (found.fields["text"], found.note, found.matched) == ("B", None, {"a", "content"})
    assert (missed.fields["text"], missed.matched) == ("C", set())
    assert "matched nothing" in missed.note
    assert "too large" in big.note


def interrupted(interrupt):
    async def scenario(pool):
        pid = (await pool.extract(document("a")))["pid"]
        page = asyncio.ensure_future(pool.extract(document("sleep 0.2")))
        await asyncio.sleep(0)
        await interrupt(pid)
        return (await page)["pid"] == pid

    return run(scenario, timeout=1.2)


def test_a_worker_ignores_sigterm():
    async def terminate(pid):
        os.kill(pid, signal.SIGTERM)

    assert interrupted(terminate)


@pytest.mark.parametrize("number", [signal.SIGKILL, signal.SIGHUP])
def test_the_page_of_a_killed_worker_goes_to_another(number):
    async def kill(pid):
        os.kill(pid, number)

    assert not interrupted(kill)


def test_a_page_that_gets_each_of_its_workers_killed_fails():
    [error, page] = run(all_of("kill", "a"))
    assert (str(error), page["echo"]) == ("the extraction worker died (signal 9)", "a")


def test_time_asleep_does_not_count():
    async def suspend(pid):
        os.kill(pid, signal.SIGSTOP)
        time.sleep(1.6)  # The event loop stands still too.
        os.kill(pid, signal.SIGCONT)

    assert interrupted(suspend)


@pytest.mark.skipif(not hasattr(os, "waitid"), reason="a stopped child cannot be seen")
def test_time_stopped_does_not_count():
    async def stop(pid):
        os.kill(pid, signal.SIGSTOP)
        await asyncio.sleep(1.6)
        os.kill(pid, signal.SIGCONT)

    assert interrupted(stop)


def test_a_lack_of_descriptors_is_not_the_pages_fault():
    async def scenario(pool):
        with pytest.raises(Exception, match="died"):
            await pool.extract(document("exit"))
        limits = resource.getrlimit(resource.RLIMIT_NOFILE)
        resource.setrlimit(resource.RLIMIT_NOFILE, (0, limits[1]))
        try:
            with pytest.raises(WorkerUnavailable, match="Too many open files"):
                await pool.extract(document("a"))
        finally:
            resource.setrlimit(resource.RLIMIT_NOFILE, limits)
        return (await pool.extract(document("a")))["echo"]

    assert run(scenario) == "a"
