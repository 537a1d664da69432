import ast
import sys
import tomllib
from importlib.metadata import packages_distributions
from itertools import chain

from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from tests.harness import ROOT

PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
DECLARED = PROJECT["dependencies"]


def imported_packages():
    for path in ROOT.glob("crawlpolicy/**/*.py"):
        for node in ast.walk(ast.parse(path.read_text("utf-8"))):
            if isinstance(node, ast.Import):
                yield from (each.name.partition(".")[0] for each in node.names)
            elif isinstance(node, ast.ImportFrom):
                yield node.module.partition(".")[0]


def test_every_import_is_declared():
    extras = PROJECT["optional-dependencies"].values()
    declared = {canonicalize_name(Requirement(line).name) for line in chain(DECLARED, *extras)}
    providers = packages_distributions()
    # One of the last two has zstd, depending on the version of Python.
    others = {*sys.stdlib_module_names, "crawlpolicy", "compression", "backports"}
    for package in set(imported_packages()) - others:
        assert declared & set(map(canonicalize_name, providers[package])), package


def test_the_platforms_install_the_same_and_an_entry_point_that_works():
    lines = (ROOT / "requirements.txt").read_text().splitlines()
    listed = [line for line in lines if line and not line.startswith("#")]
    assert listed == [*DECLARED, "scrapinghub-entrypoint-scrapy>=0.18"]
