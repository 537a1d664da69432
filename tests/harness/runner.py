"""Runs the real commands in a subprocess and gathers what they leave behind."""

import json
import os
import re
import resource
import signal
import subprocess
import sysconfig
import time
from contextlib import suppress
from functools import cached_property
from pathlib import Path
from urllib.parse import urlsplit

from tests.harness.certificates import AUTHORITY

ROOT = Path(__file__).parents[2]
SCRIPTS = Path(sysconfig.get_path("scripts"))
#: Only there so that a hang fails a test; far longer than anything takes on a busy machine.
PATIENCE = 240


def wait_until(condition, patience=PATIENCE):
    deadline = time.monotonic() + patience
    while not (result := condition()):
        assert time.monotonic() < deadline, "gave up waiting"
        time.sleep(0.01)
    return result


def clean_environment():
    env = {
        name: value
        for name, value in os.environ.items()
        if not re.search(r"_proxy$|^(scrapy|crawlpolicy|ssl_cert)_", name, re.IGNORECASE)
    }
    # Compiling the sources anew would add a fifth to every command's time.
    env.pop("PYTHONDONTWRITEBYTECODE", None)
    env["PATH"] = os.pathsep.join([str(SCRIPTS), env.get("PATH", os.defpath)])
    return env


def path_of(url):
    parts = urlsplit(url)
    return url.removeprefix(f"{parts.scheme}://{parts.netloc}")


class Run:
    """A command that has ended."""

    def __init__(self, code, stdout, stderr, feed, report):
        self.code, self.stdout, self.stderr = code, stdout, stderr
        self.output = stdout + stderr
        self._feed, self._report = feed, report

    @cached_property
    def items(self):
        return [json.loads(line) for line in self._feed.splitlines()]

    @property
    def urls(self):
        """The URL of each item, sorted."""
        return sorted(item["url"] for item in self.items)

    @property
    def paths(self):
        """The path and query of each item, sorted."""
        return sorted(map(path_of, self.urls))

    @cached_property
    def ledger(self):
        """The rows of the report, by URL."""
        assert self._report is not None, f"the run wrote no report:\n{self.output}"
        rows = [json.loads(line) for line in self._report.splitlines()]
        by_url = {row["url"]: row for row in rows}
        assert len(by_url) == len(rows), "a URL has several rows"
        return by_url

    @cached_property
    def outcomes(self):
        """Each row's outcome by URL, or by path where the ledger has that path on one site."""
        return _ByPath({url: row["outcome"] for url, row in self.ledger.items()})

    def row(self, url_or_path):
        return _ByPath(self.ledger)[url_or_path]

    def item(self, url_or_path):
        return _ByPath({item["url"]: item for item in self.items})[url_or_path]

    @cached_property
    def stats(self):
        """The numbers and strings of the stats that Scrapy logs at the end."""
        dump = self.stderr.rpartition("Dumping Scrapy stats:")[2]
        found = re.findall(r"^[{ ]'([^']+)': (?:(-?[\d.]+)|'(.*)')[,}]$", dump, re.MULTILINE)
        return {name: json.loads(number) if number else text for name, number, text in found}

    def __repr__(self):
        return f"<Run with exit code {self.code}>"


class _ByPath(dict):
    def __missing__(self, path):
        found = [value for url, value in self.items() if path_of(url) == path]
        assert len(found) == 1, f"{path} matches {len(found)} of {sorted(self)[:50]}"
        return found[0]


class Process:
    """A command that is running."""

    def __init__(self, words, stem, *, env, cwd, feed, report, max_file_size, forks):
        self._feed, self._report = feed, report
        self._stdout, self._stderr = stem.with_suffix(".out"), stem.with_suffix(".err")
        for path in self._stdout, self._stderr:
            path.write_bytes(b"")
        with self._stdout.open("ab") as stdout, self._stderr.open("ab") as stderr:
            if forks:
                self._popen = forks.start(words, env, cwd, self._stdout, self._stderr)
            else:
                self._popen = subprocess.Popen(
                    words,
                    env=env,
                    cwd=cwd,
                    stdin=subprocess.DEVNULL,
                    stdout=stdout,
                    stderr=stderr,
                    process_group=0,
                )
        self.pid = self._popen.pid
        if max_file_size is not None:
            resource.prlimit(self.pid, resource.RLIMIT_FSIZE, (max_file_size, max_file_size))

    @property
    def running(self):
        return self._popen.poll() is None

    @property
    def stderr(self):
        return self._stderr.read_text(errors="replace")

    def until(self, condition):
        """Wait for something that must happen while the command runs."""
        wait_until(lambda: condition() or not self.running)
        assert condition(), f"the command ended first:\n{self.stderr}"
        return self

    def signal(self, number):
        """Signal the command. SIGINT goes to its children too, as Ctrl-C does."""
        (os.killpg if number == signal.SIGINT else os.kill)(self.pid, number)
        return self

    def wait(self, patience=PATIENCE):
        try:
            code = self._popen.wait(patience)
        except subprocess.TimeoutExpired:
            self.close()
            raise AssertionError(f"the command hangs:\n{self.stderr}") from None
        stdout = self._stdout.read_text(errors="replace")
        return Run(code, stdout, self.stderr, _read(self._feed) or b"", _read(self._report))

    def close(self):
        if self.running:
            with suppress(ProcessLookupError):
                os.killpg(self.pid, signal.SIGKILL)
            self._popen.wait()


def _read(path):
    return path.read_bytes() if path and path.is_file() else None


class Runner:
    """Runs `scrapy` from the checkout, every time on the same state under `folder`.

    Keywords are spider arguments, of which None leaves a default out, except for:

    - `settings`, a dict for `-s`, and `options`, further words for the command line;
    - `feed`, the option that names `self.feed`: `-O`, `-o` or None;
    - `proxy`, a `Server` that gets every request, `env` and `cwd`;
    - `max_file_size`, beyond which writes fail as on a full disk.

    With `forks`, a `scrapy` that needs no interpreter of its own is started by them.
    """

    def __init__(self, folder, echo=True, forks=None):
        self.forks = forks
        self.folder = Path(folder)
        self.folder.mkdir(parents=True, exist_ok=True)
        self.state = self.folder / "state"
        self.feed = self.folder / "items.jsonl"
        self._echo = echo
        self._processes = []
        AUTHORITY.cert_pem.write_to_path(self.folder / "authority.pem")

    def __call__(self, *, code=0, **arguments):
        """Crawl to the end. The exit code must be `code`, unless that is None."""
        return self._finish(self.start(**arguments), code)

    def start(self, *, feed="-O", options=(), **arguments):
        """Begin a crawl in the background."""
        report = self.folder / f"ledger-{len(self._processes)}.jsonl"
        arguments = {"delay": 0, "report": report} | arguments
        words = ["crawl", "site", *([feed, self.feed] if feed else []), *options]
        return self.spawn(*words, results=(self.feed, report), **arguments)

    def command(self, *words, code=0, **arguments):
        """Run another command to the end, such as `command("explain", url, "--json")`."""
        return self._finish(self.spawn(*words, **arguments), code)

    def spawn(
        self,
        *words,
        program=SCRIPTS / "scrapy",
        settings=None,
        proxy=None,
        env=None,
        cwd=ROOT,
        max_file_size=None,
        results=(None, None),
        **arguments,
    ):
        """Begin any command in the background."""
        line = [str(word) for word in (program, *words)]
        for option, values in ("-a", {"state": self.state} | arguments), ("-s", settings or {}):
            for name, value in values.items():
                if value is not None:
                    text = json.dumps(value) if isinstance(value, list | dict | bool) else value
                    line += [option, f"{name}={text}"]
        needs_own = any(re.match(r"PYTHON(?!PATH)|LANG|LC_|TZ", name) for name in env or ())
        is_plain = program == SCRIPTS / "scrapy" and not needs_own and max_file_size is None
        process = Process(
            line,
            self.folder / f"run-{len(self._processes)}",
            env=self.environment(proxy) | (env or {}),
            cwd=cwd,
            feed=results[0],
            report=results[1],
            max_file_size=max_file_size,
            forks=self.forks if is_plain else None,
        )
        self._processes.append(process)
        return process

    def environment(self, proxy=None):
        env = clean_environment()
        env["SSL_CERT_FILE"] = str(self.folder / "authority.pem")
        if proxy:
            env["http_proxy"] = env["https_proxy"] = proxy.url("", "http")
        return env

    def _finish(self, process, code):
        run = process.wait()
        assert code in (None, run.code), f"exit code {run.code}, not {code}:\n{run.output[-6000:]}"
        return run

    def close(self):
        for process in self._processes:
            process.close()
            if self._echo:  # pytest shows this when the test has failed
                print(process.stderr[-6000:])

    def __enter__(self):
        return self

    def __exit__(self, *exception):
        self.close()
