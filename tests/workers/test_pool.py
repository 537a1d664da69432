import asyncio
import os
import signal
import subprocess
import sys
import zipfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from crawlpolicy.extraction.plan import Plan
from crawlpolicy.extraction.plugin import check_extractor
from crawlpolicy.rules import Rules
from crawlpolicy.workers.pool import ExtractionError, Pool
from tests.extraction.pages import document

ROOT = Path(__file__).parents[2]
OBEDIENT = "tests.extraction.extractors.Obedient"
PLAN = Plan(kind="custom", extractor=OBEDIENT)
PARENT = """
import asyncio, sys
from crawlpolicy.document.fetched import Document
from crawlpolicy.extraction.plan import Plan
from crawlpolicy.workers.pool import Pool

async def main(kind, extractor, body):
    assert "turbohtml" not in sys.modules
    pool = Pool(Plan(kind=kind, extractor=extractor or None), 1, timeout=600)
    page = Document(url="http://a/", body=body.encode(), encoding="ascii", media_type="text/html")
    print((await pool.extract(page))["text"])
    await pool.close()

asyncio.run(main(*sys.argv[1:]))
"""


def run(scenario, plan=PLAN, *, workers=1, timeout=10, loop=None):
    async def main():
        pool = Pool(plan, workers, timeout)
        pool.start()
        try:
            return await scenario(pool)
        finally:
            await pool.close()

    def in_own_loop():
        with asyncio.Runner(loop_factory=loop) as runner:
            return runner.run(main())

    # The main thread's loop belongs to the reactor of the other tests.
    with ThreadPoolExecutor(1) as thread:
        return thread.submit(in_own_loop).result()


def all_of(*bodies):
    async def scenario(pool):
        pages = (pool.extract(document(body)) for body in bodies)
        return await asyncio.gather(*pages, return_exceptions=True)

    return scenario


@pytest.mark.parametrize("library", ["asyncio", "uvloop"])
def test_each_page_gets_its_own_answer(library):
    bodies = [f"<title>{n}</title>" + "x" * (2_000_000 if n == 7 else n) for n in range(60)]
    plan = Plan(kind="custom", rules=Rules.parse({"title": "title::text"}), extractor=OBEDIENT)
    answers = run(all_of(*bodies), plan, loop=pytest.importorskip(library).new_event_loop)
    assert [(each["title"], each["echo"]) for each in answers] == [
        (str(n), body) for n, body in enumerate(bodies)
    ]
    assert (answers[0]["sum"], answers[0]["loaded"]) == ("1.50", [])
    with pytest.raises(ProcessLookupError):
        os.kill(answers[0]["pid"], 0)


def test_a_bad_page_costs_only_itself():
    answers = run(all_of("raise", "a", "exit", "b", "spin", "c", "set", "d"), timeout=1)
    assert [each["echo"] for each in answers[1::2]] == ["a", "b", "c", "d"]
    assert {type(each) for each in answers[::2]} == {ExtractionError}
    assert [str(each) for each in answers[::2]] == [
        r"KeyError: 'two\nlines'",
        "the extraction worker died (exit code 7)",
        "extraction took over 1 s",
        "TypeError: a field holds a set, which is not JSON",
    ]


def test_waiting_does_not_count_against_the_limit():
    answers = run(all_of(*["sleep 0.2"] * 7), timeout=1)
    assert [each["echo"] for each in answers] == ["sleep 0.2"] * 7


def test_a_page_does_not_wait_for_a_stuck_worker_while_another_could_start():
    async def scenario(pool):
        stuck = asyncio.ensure_future(pool.extract(document("sleep 600")))
        answers = await all_of("a", "b", "c")(pool)
        assert not stuck.done()
        stuck.cancel()
        return [each["echo"] for each in answers]

    assert run(scenario, workers=2, timeout=30) == ["a", "b", "c"]


def test_a_worker_ignores_ctrl_c_and_outlives_a_cancelled_call():
    async def scenario(pool):
        first = await pool.extract(document("a"))
        os.kill(first["pid"], signal.SIGINT)
        with pytest.raises(TimeoutError):
            await asyncio.wait_for(pool.extract(document("sleep 0.2")), 0.01)
        return first, await pool.extract(document("b"))

    first, last = run(scenario)
    assert (last["pid"], last["echo"]) == (first["pid"], "b")


def test_a_worker_that_cannot_start_fails_its_pages():
    plan = Plan(kind="custom", extractor="tests.extraction.extractors.Unborn")
    reasons = [str(each) for each in run(all_of("a", "b"), plan)]
    assert reasons == ["the extraction worker did not start: RuntimeError: no licence"] * 2


def test_closing_fails_the_pages_under_way():
    async def scenario(pool):
        page = asyncio.ensure_future(pool.extract(document("sleep 600")))
        await asyncio.sleep(0)
        await pool.close()
        with pytest.raises(ExtractionError, match="closed"):
            await page

    run(scenario)


@pytest.mark.skipif(sys.platform != "linux", reason="elsewhere an orphan ends at the time limit")
def test_a_busy_worker_dies_with_its_parent():
    command = [sys.executable, "-c", PARENT, "custom", OBEDIENT, "spin"]
    with subprocess.Popen(
        command, cwd=ROOT, stdout=subprocess.PIPE, stderr=subprocess.PIPE
    ) as parent:
        assert b"spinning\n" in iter(parent.stderr.readline, b"")
        parent.kill()
        # The worker holds the pipe open for as long as it lives.
        assert parent.communicate(timeout=30)[0] == b""


def test_from_a_zipped_egg(tmp_path):
    with zipfile.ZipFile(tmp_path / "project.egg", "w") as egg:
        for path in ROOT.glob("crawlpolicy/**/*.*"):
            egg.write(path, path.relative_to(ROOT))
    program = f"import sys; sys.path.insert(0, 'project.egg')\n{PARENT}"
    command = [sys.executable, "-c", program, "auto", "", "<p>Hello"]
    assert subprocess.check_output(command, cwd=tmp_path, timeout=60) == b"Hello\n"


def test_check_extractor_gives_the_declared_fields():
    assert check_extractor(OBEDIENT) == ("pid", "echo")


@pytest.mark.parametrize(
    ("path", "message"),
    [
        ("nowhere.Thing", "cannot import nowhere.Thing .*No module"),
        ("json.Nothing", "cannot import"),
        ("json.nowhere.Thing", "No module named 'json.nowhere'"),
        ("Thing", "cannot import"),
        ("json.loads", "is not a class"),
        ("json.JSONDecoder", "has no method extract"),
    ],
)
def test_check_extractor_names_the_cause(path, message):
    with pytest.raises(ValueError, match=message):
        check_extractor(path)


def test_a_worker_waits_for_its_page_under_a_default_socket_timeout():
    late = "pool.start()\n    await asyncio.sleep(3)\n    page ="
    program = f"import socket; socket.setdefaulttimeout(60)\n{PARENT.replace('page =', late)}"
    command = [sys.executable, "-c", program, "page", "", "<p>Hello"]
    result = subprocess.run(command, cwd=ROOT, timeout=60, capture_output=True, check=False)
    assert (result.stdout, result.stderr) == (b"Hello\n", b"")
