"""Starts `scrapy` by forking a process that has its modules and models loaded.

Loading them is most of a short crawl's time. Each fork runs the real script and its exit handlers.
The tests that install the package, and the README's examples, start from nothing.
"""

import atexit
import gc
import os
import pkgutil
import runpy
import signal
import socket
import subprocess
import sys
import threading
import time
from contextlib import suppress
from importlib import import_module
from multiprocessing.connection import Connection, Pipe
from pathlib import Path
from types import SimpleNamespace

LIBRARIES = [
    "aiohttp.web",
    "price_parser",
    "protego",
    "pydantic.v1",
    "regex",
    "scrapy.cmdline",
    "scrapy.commands.bench",
    "scrapy.commands.check",
    "scrapy.commands.parse",
    "scrapy.commands.shell",
    "scrapy.extensions.remote_control",
    "scrapy.extensions.telnet",
    "scrapy.linkextractors",
    "tldextract",
    "uvloop",
]
# The commands note how the process began. The others bring libraries that few crawls need.
NOT_LOADED = ("commands", "api", "export.tables", "extraction.files", "rendering.browser")
_exit_codes = []


class Forks:
    """`env` is what the interpreter starts with, so of PYTHON* a fork can change only the path."""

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


class SpareWorker:
    """A command's first extraction worker, forked while there is no thread. Later ones are not."""

    def __init__(self):
        self._line, theirs = socket.socketpair()
        self.pid = os.fork()
        if not self.pid:
            self._line.close()
            self._work(theirs)
        theirs.close()

    def popen(self, words, *, pass_fds, **options):
        if self._line.fileno() < 0:
            return subprocess.Popen(words, pass_fds=pass_fds, **options)
        with self._line:
            socket.send_fds(self._line, [b"."], pass_fds)
        return self

    def kill(self):
        os.kill(self.pid, signal.SIGKILL)

    def wait(self):
        return os.waitstatus_to_exitcode(os.waitpid(self.pid, 0)[1])

    def _work(self, line):
        try:
            os.setpgid(0, 0)
            os.dup2(2, 1)
            signal.signal(signal.SIGTERM, signal.SIG_IGN)
            if descriptors := socket.recv_fds(line, 1, 2)[1]:
                import_module("crawlpolicy.workers.worker").serve(*descriptors)
        finally:
            os._exit(0)


def _load():
    sys.path.append(str(Path(__file__).parents[2]))
    for name in LIBRARIES:
        import_module(name)
    _load_package("crawlpolicy")
    sys.path.pop()
    plan = import_module("crawlpolicy.extraction.plan").Plan
    import_module("crawlpolicy.extraction.extract").prepare(plan(kind="auto"))
    import_module("crawlpolicy.job").Job.model_rebuild()
    assert sys.modules.keys().isdisjoint(["crawlpolicy.commands", "twisted.internet.reactor"])
    gc.freeze()  # A collection would copy every page that the forks share.


def _load_package(name):
    if not name.removeprefix("crawlpolicy.").startswith(NOT_LOADED):
        module = import_module(name)
        for each in pkgutil.iter_modules(getattr(module, "__path__", []), f"{name}."):
            _load_package(each.name)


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
        with Path(path).open("ab") as file:
            os.dup2(file.fileno(), descriptor)
    os.chdir(cwd)
    os.environ.clear()
    os.environ.update(env)
    sys.argv = words
    sys.path[:0] = filter(None, env.get("PYTHONPATH", "").split(os.pathsep))
    import_module("crawlpolicy.ledger.thread")._launch[:] = [time.monotonic()]
    spawning = SimpleNamespace(Popen=SpareWorker().popen, DEVNULL=subprocess.DEVNULL)
    import_module("crawlpolicy.workers.process").subprocess = spawning
    try:
        runpy.run_path(words[0], run_name="__main__")
    except SystemExit as ending:
        if isinstance(ending.code or 0, int):
            _exit_codes.append(ending.code or 0)
        raise


def _leave():
    """The last exit handler. Freeing every object would take as long as a short crawl does."""
    for code in _exit_codes:
        sys.stdout.flush()
        sys.stderr.flush()
        os._exit(code)


if __name__ == "__main__":
    atexit.register(_leave)
    _load()
    if command := _serve(Connection(int(sys.argv[1]))):
        _become(*command)
