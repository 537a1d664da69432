"""Starts `scrapy` by forking a process that has most of its modules loaded.

Importing them is most of a short crawl's time. Each fork runs the real script to the interpreter's
normal end. The tests that install the package, and the manual's examples, start from nothing.
"""

import gc
import os
import runpy
import subprocess
import sys
import threading
import time
from contextlib import suppress
from importlib import import_module
from multiprocessing.connection import Connection, Pipe
from pathlib import Path

PRELOADED = [
    "aiohttp.web",
    # Not the commands, nor the ledger's thread and its users: they note how the process began.
    "crawlpolicy.addon",
    "crawlpolicy.discovery.waste.novelty",
    "crawlpolicy.export.csv",
    "crawlpolicy.export.folder",
    "crawlpolicy.extraction.item",
    "crawlpolicy.workers.pool",
    "crawlpolicy.rules",
    "crawlpolicy.sampling.sampler",
    "crawlpolicy.ledger.writer",
    "crawlpolicy.network.handler",
    "crawlpolicy.rendering.auto.renderer",
    "crawlpolicy.reporting.files",
    "crawlpolicy.reporting.progress",
    "crawlpolicy.store.location",
    "protego",
    "pydantic.main",
    "pydantic.v1",
    "regex",
    "scrapy.cmdline",
    "scrapy.commands.check",
    "scrapy.commands.parse",
    "scrapy.commands.shell",
    "scrapy.core.scheduler",
    "scrapy.extensions.feedexport",
    "scrapy.linkextractors",
    "tldextract",
    "turbohtml",
    "uvloop",
]


class Forks:
    """`env` is what the interpreter starts with, so no fork can change its PYTHON* variables."""

    def __init__(self, env):
        self._line, theirs = Pipe()
        self._lock = threading.Lock()
        with theirs:
            self._parent = subprocess.Popen(
                [sys.executable, "-P", __file__, str(theirs.fileno())],
                env=env,
                stdin=subprocess.DEVNULL,
                pass_fds=[theirs.fileno()],
            )

    def start(self, words, env, cwd, stdout, stderr):
        return Fork(self, self.ask((words, env, cwd, stdout, stderr)))

    def ask(self, question):
        with self._lock:
            self._line.send(question)
            return self._line.recv()

    def __enter__(self):
        return self

    def __exit__(self, *exception):
        self._line.close()
        self._parent.wait()


class Fork:
    """As much of `subprocess.Popen` as the tests use."""

    def __init__(self, forks, pid):
        self._forks, self.pid, self._code = forks, pid, None

    def poll(self):
        if self._code is None:
            self._code = self._forks.ask(self.pid)
        return self._code

    def wait(self, timeout=float("inf")):
        deadline = time.monotonic() + timeout
        while self.poll() is None:
            if time.monotonic() > deadline:
                raise subprocess.TimeoutExpired("scrapy", timeout)
            time.sleep(0.02)
        return self._code


def _serve(line):
    """Answer a command with its pid, and a pid with its exit code. Only a fork returns one."""
    with line, suppress(EOFError):
        while question := line.recv():
            if isinstance(question, int):
                ended, status = os.waitpid(question, os.WNOHANG)
                line.send(os.waitstatus_to_exitcode(status) if ended else None)
            elif pid := os.fork():
                os.setpgid(pid, pid)
                line.send(pid)
            else:
                return question
    return None


def _become(words, env, cwd, stdout, stderr):
    for descriptor, path in (1, stdout), (2, stderr):
        with path.open("wb") as file:
            os.dup2(file.fileno(), descriptor)
    os.chdir(cwd)
    os.environ.clear()
    os.environ.update(env)
    sys.argv = words
    runpy.run_path(words[0], run_name="__main__")


if __name__ == "__main__":
    sys.path.append(str(Path(__file__).parents[2]))
    for name in PRELOADED:
        import_module(name)
    sys.path.pop()
    assert "crawlpolicy.ledger.thread" not in sys.modules
    gc.freeze()  # A collection would copy every page that the forks share.
    if command := _serve(Connection(int(sys.argv[1]))):
        _become(*command)
