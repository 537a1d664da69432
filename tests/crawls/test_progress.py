"""What a run says as it goes and as it ends, on a terminal and in a log."""

import os
import pty
import re
import signal
import subprocess
import termios
import threading
from contextlib import suppress

import pytest

from tests.harness import ROOT, fan, page, robots, status, wait_until
from tests.harness.runner import SCRIPTS

ESCAPE = re.compile(r"\x1b\[[\d;?]*[a-zA-Z]")


class Terminal:
    """Runs a crawl with a pseudo-terminal for its output."""

    def __init__(self, runner, *words):
        master, slave = pty.openpty()
        termios.tcsetwinsize(slave, (40, 100))
        env = runner.environment() | {"TERM": "xterm", "COLUMNS": "100"}
        line = [SCRIPTS / "scrapy", "crawl", "site", "-a", f"state={runner.state}", *words]
        self.process = subprocess.Popen(
            line, cwd=ROOT, env=env, stdin=subprocess.DEVNULL, stdout=slave, stderr=slave
        )
        os.close(slave)
        self._output = b""
        self._reader = threading.Thread(target=self._read, args=[master], daemon=True)
        self._reader.start()

    def _read(self, master):
        with suppress(OSError), os.fdopen(master, "rb", buffering=0) as stream:
            while chunk := stream.read(4096):
                self._output += chunk

    @property
    def raw(self):
        return self._output.decode(errors="replace")

    @property
    def text(self):
        return ESCAPE.sub("", self.raw)

    def wait(self):
        wait_until(lambda: not self._reader.is_alive())
        return self.process.wait()

    def screen(self):
        """The lines that are left, after those that were erased and drawn again."""
        lines, row = [""], 0
        for token in re.findall(rf"{ESCAPE.pattern}|\n|[^\x1b\r\n]+", self.raw):
            if token == "\n":
                row += 1
                lines += [""] * (row == len(lines))
            elif token == "\x1b[1A":
                row -= 1
            elif token == "\x1b[2K":
                lines[row] = ""
            elif not ESCAPE.match(token):
                lines[row] += token
        return [line.rstrip() for line in lines if line.strip()]


@pytest.fixture
def terminal(crawl):
    opened = []
    yield lambda *words: opened.append(Terminal(crawl, *words)) or opened[-1]
    for each in opened:
        each.process.kill()
        print(each.text[-3000:])


def test_a_terminal_shows_progress_then_a_summary_and_nothing_is_torn(serve, terminal):
    site = serve(fan(3) | {"/p/1": status(429, {"Retry-After": "300"})})
    shown = terminal("-a", f"seeds={site.url()}", "-a", "delay=0", "-a", "extract=page")
    wait_until(lambda: re.search(r"127.0.0.1 +waits \d min", shown.text) or shown.process.poll())
    assert re.search(r"\d pages? +\d items? +\d queued", shown.text)
    shown.process.send_signal(signal.SIGINT)
    assert shown.wait() == 3

    screen = shown.screen()
    (end,) = (n for n, line in enumerate(screen) if re.match(r"Round 1 of \S+ is unfinished", line))
    assert 0 < end < 6
    assert all(re.match(r"\d{4}-|\d\d:", line) for line in screen[:end]), screen
    assert any(re.match(r"  PENDING +\d +━+ +still in the queue", line) for line in screen)
    assert "Run the same command to resume" in screen[-1]
    assert shown.raw.rfind("\x1b[?25h") > shown.raw.rfind("\x1b[?25l")


def test_items_on_the_terminal_are_not_drawn_over_and_a_site_cannot_write_to_it(
    serve, terminal, tmp_path
):
    rule = "Disallow: /p/ # \x1b]0;owned\x07"
    site = serve({"/robots.txt": robots("User-agent: *", rule), "/": page("http://[\x1b[2J[red]/")})
    words = ["-a", f"seeds={site.url()}", "-a", "delay=0", "-a", "process_patterns=[red]\x1b[2J"]
    shown = terminal(*words, "-O", "-:csv", "--logfile", tmp_path / "log")
    assert shown.wait() == 0
    assert "queued" not in shown.text
    for output in shown.raw, (tmp_path / "log").read_text():
        assert "finished: 0 items" in output
        assert r"[red]\x1b[2J" in output
        assert "\x1b[2J" not in output


def test_nolog_is_silent(serve, terminal):
    shown = terminal("-a", f"seeds={serve(fan(1)).url()}", "-a", "extract=url", "--nolog")
    assert (shown.wait(), shown.raw) == (0, "")


def test_a_log_is_plain_and_short_and_says_why_there_is_no_item(serve, crawl):
    site = serve(fan(5, delay=0.05))
    run = crawl(seeds=site.url(), process_patterns="/product/", settings={"LOGSTATS_INTERVAL": 0.1})
    assert re.search(r"INFO: \d pages?, 0 items, \d queued", run.stderr)
    assert "URLs by outcome: OK 6" in run.stderr
    assert "No items: 5 links matched no process pattern (/product/); " in run.stderr
    assert "the commonest paths were /p/… (5)" in run.stderr
    assert run.stats["crawlpolicy/outcome/OK"] == 6
    assert not re.search(r"\x1b|Enabled \w+|Overridden|Versions", run.stderr)


@pytest.mark.parametrize(
    ("routes", "cause"),
    [
        ({"/": 404}, "the start {site}/ is HTTP_ERROR"),
        ({"/": page("/p/1"), "/p/1": page(robots="noindex")}, "1 wanted URL ended as META_BLOCKED"),
        ({"/": page("https://far.test/p/1")}, "1 link led out of scope, to far.test"),
        ({"/": page()}, "try render=auto"),
    ],
)
def test_other_reasons_for_no_item(serve, crawl, routes, cause):
    site = serve(routes)
    run = crawl(seeds=site.url(), process_patterns="/p/", extract="page", code=None)
    assert cause.format(site=site.url("")) in run.stderr.partition("No items: ")[2]


def test_a_subtree_that_leaves_the_wanted_pages_out_is_named(serve, crawl):
    site = serve({"/news/": page("/2024/a", "/2024/b")})
    run = crawl(seeds=site.url("/news/"), scope="subtree", process_patterns="/2024/")

    assert "scope=subtree left out 2 links to the same site, such as /2024/" in run.stderr
    assert "render=auto" not in run.stderr
