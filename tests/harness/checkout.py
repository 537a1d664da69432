"""A copy of the checkout to build from, so that builds leave nothing in the real one."""

import shutil
import subprocess
import sys

from tests.harness.runner import ROOT

BUILT_FROM = ("pyproject.toml", "setup.py", "scrapy.cfg", "requirements.txt", "README.md")


def copy_checkout(folder):
    ignored = shutil.ignore_patterns("__pycache__")
    shutil.copytree(ROOT / "crawlpolicy", folder / "crawlpolicy", ignore=ignored)
    for name in BUILT_FROM:
        shutil.copy(ROOT / name, folder)
    return folder


def run_in(folder, *words, env=None):
    done = subprocess.run(
        list(map(str, words)), cwd=folder, env=env, capture_output=True, text=True
    )
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def pip(folder, command, *words):
    """Build with this environment's packages, and ask no index."""
    options = ["--no-deps", "--no-build-isolation", "--no-index", "--no-cache-dir"]
    return run_in(folder, sys.executable, "-m", "pip", command, *options, *words)
