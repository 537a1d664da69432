"""When the browser starts, what happens when it fails, and that it leaves nothing behind."""

import os
import signal
import sysconfig

import pytest

from tests.harness import fan, need, page, status, wait_until
from tests.rendering.sites import data, family, is_alive, script, shell

PATIENT = {"CRAWLPOLICY_RENDER_TIMEOUT": 200}
LOADS = "fetch('/api' + location.pathname).then((each) => each.json()).then(show)"


def browsers(process):
    """The crawl's Node and Chromium processes."""
    found = family(process.pid).items()
    return {pid: words for pid, words in found if "run-driver" in words or "chrom" in words}


def test_with_no_browser_the_run_stops_before_any_request(serve, crawl, tmp_path):
    site = serve({"/": page()})
    env = {"PATH": sysconfig.get_path("scripts"), "PLAYWRIGHT_BROWSERS_PATH": str(tmp_path)}
    run = crawl(seeds=site.url(), render="auto", env=env, code=2)

    assert "playwright install" in run.stderr.splitlines()[-1]
    assert "Traceback" not in run.stderr
    assert site.connections == 0


def test_none_starts_until_it_is_needed_and_one_that_cannot_stops_the_run(serve, crawl, tmp_path):
    program = tmp_path / "browser"
    program.write_text("#!/bin/sh\nexit 1\n")
    program.chmod(0o755)
    seen = []

    def last(request):
        seen.append(browsers(process))
        return shell("show('text')")

    counter = "<script>navigator.sendBeacon('/hit', document.title)</script>"
    site = serve(fan(3, head=counter) | {"/p/2": last})
    process = crawl.start(
        seeds=site.url(),
        render="auto",
        order="breadth",
        settings={"PLAYWRIGHT_LAUNCH_OPTIONS": {"executable_path": str(program)}},
    )
    run = process.wait()

    assert seen == [{}]
    assert run.code == 3
    assert "The browser does not start" in run.stderr
    assert "Traceback" not in run.stderr
    assert run.paths == ["/", "/p/0", "/p/1"]
    assert run.outcomes["/p/2"] == "PENDING"


def test_a_crashed_browser_is_replaced_and_a_stopped_host_keeps_its_page(serve, crawl):
    need("chromium")
    started = {}

    def crash(request):
        started.update(browsers(process))
        (pid,) = (pid for pid, words in started.items() if "--no-startup-window" in words)
        os.kill(pid, signal.SIGKILL)
        return data("<p>Drawn</p><a href='/next'>on</a>")

    def stop(request):
        started.update(browsers(process))
        return status(503)

    site = serve({"/": shell(LOADS), "/api/": crash, "/next": shell(LOADS), "/api/next": stop})
    process = crawl.start(seeds=site.url(), render="always", settings=PATIENT)
    run = process.wait()

    assert "Drawn" in run.item("/")["text"]
    assert run.stats["crawlpolicy/render/browsers"] == 2
    assert site.pages() == ["/", "/api/", "/api/next", "/next"]
    assert (run.code, run.paths, run.outcomes["/next"]) == (3, ["/"], "HOST_STOPPED")
    assert "Traceback" not in run.stderr
    wait_until(lambda: not any(map(is_alive, started)), patience=30)


def test_a_page_that_hangs_falls_back_to_its_plain_html_if_that_has_content(serve, crawl):
    need("chromium")
    hangs = page("/empty", text="As served.", body="<script>for (;;);</script>")
    site = serve({"/": hangs, "/empty": shell("for (;;);")})
    run = crawl(seeds=site.url(), render="always", settings={"CRAWLPOLICY_RENDER_TIMEOUT": 1.5})

    assert "As served." in run.item("/")["text"]
    assert run.row("/")["reason"].endswith("failed: the page did not settle within 1.5 s")
    assert (run.paths, run.outcomes["/empty"]) == (["/"], "INVALID_URL")


def test_a_failed_render_replaces_nothing(serve, crawl):
    need("chromium")
    draws = script("document.querySelector('main').innerHTML += '<p>Drawn</p><a href=/on>on</a>'")
    site = serve({"/": page(body="<script src=/app.js></script>"), "/app.js": draws, "/on": page()})
    job = {"seeds": site.url(), "render": "auto"}
    assert crawl(**job, settings=PATIENT).paths == ["/", "/on"]

    site.routes["/app.js"] = script("for (;;);")
    run = crawl(**job, settings={"CRAWLPOLICY_RENDER_TIMEOUT": 1}, code=1)
    assert (run.items, run.outcomes["/"]) == ([], "INVALID_URL")
    assert run.row("/")["reason"] == "rendering failed: the page did not settle within 1 s"
    kept = crawl.command("export", "--all", "-O", "-:jsonlines").stdout
    assert "Drawn" in kept
    assert len(kept.splitlines()) == 2


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGKILL])
def test_an_interrupted_render_leaves_its_page_queued_and_no_process(serve, crawl, number):
    need("chromium")
    site = serve({"/": shell(LOADS), "/api/": status(429, {"Retry-After": "500"})})
    process = crawl.start(seeds=site.url(), render="always", settings=PATIENT)
    started = browsers(process.until(lambda: "/api/" in site.paths()))
    run = process.signal(number).wait()

    assert len(started) > 2
    wait_until(lambda: not any(map(is_alive, started)), patience=60)
    assert run.items == []
    if number == signal.SIGINT:
        assert (run.code, run.outcomes["/"]) == (3, "PENDING")
        assert "Traceback" not in run.stderr
