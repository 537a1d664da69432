"""Writes a sample of today's format, which every later release must open: run it once a format.

python -m tests.store.samples
"""

import re
import sqlite3
import subprocess
from contextlib import closing
from pathlib import Path
from tempfile import TemporaryDirectory

from crawlpolicy.store.schema import FORMAT
from crawlpolicy.store.sqlite import FILE_NAME
from tests.harness import Runner, Server, need, page, redirect, robots
from tests.harness.postgresql import Cluster, query
from tests.store.workers import HOME

FOLDER = Path(__file__).with_name("formats")
JOB = {"seeds": HOME, "job_name": "shop", "extract": "page", "order": ""}
SITE = {
    "/robots.txt": robots("User-agent: *", "Disallow: /private"),
    "/": page("/1", "/2", "/old", "/private", "/locked", "https://else.example/", etag=True),
    "/1": page(etag=True),
    "/2": page(etag=True),
    "/3": page(etag=True),
    "/old": redirect("/3"),
    "/locked": 403,
}


def load(state, version):
    if state.startswith("postgresql:"):
        query(state, (FOLDER / f"{version}-postgresql.sql").read_text())
    else:
        with closing(sqlite3.connect(Path(state, FILE_NAME))) as file:
            file.executescript((FOLDER / f"{version}-folder.sql").read_text())


def crawl_into(state):
    """One whole round, and a second that a limit cuts short."""
    with TemporaryDirectory() as folder, Runner(folder, echo=False) as crawl, Server(SITE) as site:
        crawl(**JOB, state=state, proxy=site)
        crawl(**JOB, state=state, proxy=site, max_process=1)


def main():
    with TemporaryDirectory() as state:
        crawl_into(state)
        with closing(sqlite3.connect(Path(state, FILE_NAME))) as database:
            lines = [f"PRAGMA user_version = {FORMAT};", *database.iterdump(), ""]
    (FOLDER / f"{FORMAT}-folder.sql").write_text("\n".join(lines))

    with Cluster() as cluster:
        crawl_into(state := cluster.create_database())
        command = [need("postgresql") / "pg_dump", "--inserts", "--no-owner", state]
        dump = subprocess.run(command, check=True, capture_output=True, text=True).stdout
    tags = re.sub(r"(?m)^(--.*|\\.*|)\n", "", dump)
    (FOLDER / f"{FORMAT}-postgresql.sql").write_text(tags)


if __name__ == "__main__":
    main()
