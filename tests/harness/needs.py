"""Programs and files that some tests need and pip cannot install."""

import os
import shutil
import sys
from functools import partial
from pathlib import Path

import pytest


def _program(*names):
    return next((Path(found) for name in names if (found := shutil.which(name))), None)


def _postgresql():
    # Debian keeps the server's programs off the PATH.
    initdb = _program("initdb", *sorted(Path("/usr/lib/postgresql").glob("*/bin/initdb"))[::-1])
    return initdb and initdb.resolve().parent


def _site(folder):
    return Path(folder) if Path(folder, "index.html").exists() else None


def _unpacked(path):
    """Something of an npm package, which `make test` has put into the virtual environment."""
    return Path(sys.prefix, path) if Path(sys.prefix, path).exists() else None


FINDERS = {
    "chromium": lambda: _program("chromium", "chromium-browser", "google-chrome"),
    "docsify": lambda: _unpacked("npm/docsify@4.13.1/lib/docsify.min.js"),
    "postgresql": _postgresql,
    "postgresql-doc-15": lambda: _site("/usr/share/doc/postgresql-doc-15/html"),
    "sqlite3-doc": lambda: _site("/usr/share/doc/sqlite3"),
}


def need(tool):
    """The path of a program or script, of PostgreSQL's `bin`, a manual or an npm package.

    Without it the test is skipped, except in CI, where a skip would hide that nothing was tested.
    """
    usual = partial(_unpacked, f"npm/{tool}") if "@" in tool else partial(_program, tool)
    if found := FINDERS.get(tool, usual)():
        return found
    if os.environ.get("CI"):
        pytest.fail(f"{tool} is not installed, and CI may not skip its tests", pytrace=False)
    return pytest.skip(f"{tool} is not installed")
