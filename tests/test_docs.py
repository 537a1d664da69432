"""The examples in the README and the docs run as they are written.

A page's `sh` and `python` fences run in order, in one folder with a state of its own, against the
example shop. A `text output` fence is what the example before it prints. Other fences are
illustrations.
"""

import re
import shutil
import sys
import threading

import pytest

from crawlpolicy.job import Job
from crawlpolicy.policy.outcomes import Outcome
from examples.shop import DEFAULT_PORT, PRODUCTS, Shop
from tests.harness import ROOT, need
from tests.harness.launchers import Launchers
from tests.harness.runner import SCRIPTS

FENCE = re.compile(r"^( *)(`{3,})([^\n]*)\n(.*?)^\1\2$", re.MULTILINE | re.DOTALL)
#: Installing is checked elsewhere, and the shop is up already.
SET_UP = re.compile(
    r"\s*(make\b|git clone|cd crawlpolicy|(\.|source) \S*activate|(sudo )?apt(-get)? |playwright "
    r"|\S*(pip|pipx|uv tool|uv pip) install|\S*python3? (-m (pip|venv)|\S*examples.shop))"
)


def examples(markdown):
    """Each fence that has something to run or to compare, as its language and its text."""
    for indent, _, language, code in FENCE.findall(markdown):
        code = re.sub(rf"^{indent}", "", code, flags=re.MULTILINE)
        if language == "sh":
            lines = re.split(r"(?<!\\)\n", code)
            code = "\n".join(line for line in lines if not SET_UP.match(line))
        if code.strip() and language in ("sh", "python", "text output"):
            yield language, code


def anchors(markdown):
    """The fragments that GitHub gives a page's headings."""
    headings = re.findall(r"^#+ (.*)", FENCE.sub("", markdown), flags=re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


MANUAL = {
    path: path.read_text("utf-8") for path in [ROOT / "README.md", *ROOT.glob("docs/**/*.md")]
}
PAGES = sorted(path for path, markdown in MANUAL.items() if any(examples(markdown)))


@pytest.fixture
def shop():
    with Shop(port=0) as shop:
        threading.Thread(target=shop.serve_forever, args=[0.05], daemon=True).start()
        yield shop
        shop.shutdown()


@pytest.fixture
def launchers(forks):
    with Launchers(forks) as launchers:
        yield launchers


@pytest.fixture
def run_there(tmp_path, serve, crawl, launchers):
    """Runs a program in a folder that looks like the checkout, with no way off this machine."""
    folder = tmp_path / "checkout"
    shutil.copytree(ROOT / "examples", folder / "examples")
    shutil.copy(ROOT / "scrapy.cfg", folder)
    (folder / "crawlpolicy").symlink_to(ROOT / "crawlpolicy")
    installed = tmp_path / "bin/crawlpolicy"
    installed.parent.mkdir()
    installed.write_text(f"#!{sys.executable}\nfrom crawlpolicy.commands import main\nexit(main())")
    installed.chmod(0o755)
    launchers.add(installed)
    launchers.add(SCRIPTS / "scrapy")
    outside = serve()
    env = {
        "PATH": f"{installed.parent}:{crawl.environment()['PATH']}",
        "PYTHONPATH": str(folder),
        "XDG_DATA_HOME": str(tmp_path / "data"),
        "no_proxy": "127.0.0.1",
    }

    def run(program, *words, forked=False):
        path = {"PATH": f"{launchers.folder}:{env['PATH']}"} if forked else {}
        result = crawl.command(
            *words, program=program, cwd=folder, env=env | path, proxy=outside, state=None
        )
        assert outside.connections == 0, f"the example left the shop: {outside.urls()}"
        assert "Traceback" not in result.stderr
        return result

    return run


@pytest.mark.parametrize("path", PAGES, ids=lambda path: str(path.relative_to(ROOT)))
def test_the_examples_run(path, shop, run_there):
    if path.name == "application.md":
        need("chromium")
    printed = ""
    for language, code in examples(MANUAL[path]):
        print(code)
        code = code.replace(str(DEFAULT_PORT), str(shop.server_port))
        if language == "sh":
            printed = run_there("bash", "-e", "-c", code, forked=path.parent != ROOT).stdout
        elif language == "python":
            printed = run_there(sys.executable, "-c", code).stdout
        else:
            assert printed.splitlines() == code.splitlines()


def test_only_set_up_lines_are_left_out():
    markdown = (
        "```sh\nmake demo\npip install \\\n  .\nscrapy jobs \\\n  -a state=x\n```\n"
        "```text\nscrapy crawl\n```\n```sh\nmake test\n```\n- So:\n  ```python\n  pass\n  ```\n"
    )
    assert list(examples(markdown)) == [
        ("sh", "scrapy jobs \\\n  -a state=x\n"),
        ("python", "pass\n"),
    ]


def test_links_between_pages_lead_somewhere():
    broken = []
    for path, markdown in MANUAL.items():
        prose = re.sub(r"`[^`\n]*`", "", FENCE.sub("", markdown))
        for name, fragment in re.findall(r"\]\((?!\w+:)([^)#\s]*)#?([^)\s]*)\)", prose):
            target = (path.parent / name).resolve() if name else path
            if not target.exists() or (fragment and fragment not in anchors(MANUAL[target])):
                broken.append(f"{path.name} links to {name}#{fragment}")
    assert not broken


def test_the_contents_list_every_page():
    docs = ROOT / "docs"
    listed = {docs / name for name in re.findall(r"\]\(([^)#]+)", MANUAL[docs / "README.md"])}
    assert MANUAL.keys() - listed == {ROOT / "README.md", docs / "README.md"}


def test_the_reference_has_every_argument_and_outcome():
    arguments = {*Job.model_fields, "restrictDomain"} - {"restrict_domain"}
    for page, names in ("arguments.md", arguments), ("ledger.md", Outcome):
        rows = "".join(re.findall(r"^\| [^|]*", MANUAL[ROOT / "docs" / page], flags=re.MULTILINE))
        assert not [name for name in names if f"`{name}`" not in rows]


def test_the_reference_has_every_setting():
    code = "".join(path.read_text("utf-8") for path in (ROOT / "crawlpolicy").rglob("*.py"))
    passed_within = {"CRAWLPOLICY_COLUMNS", "CRAWLPOLICY_REPLAY_ALL", "CRAWLPOLICY_WARC"}
    used = set(re.findall(r'"(CRAWLPOLICY_\w+)"', code)) - passed_within
    assert set(re.findall(r"`(CRAWLPOLICY_\w+)`", MANUAL[ROOT / "docs/settings.md"])) == used


def test_the_demo_crawls_every_product(run_there):
    run = run_there(sys.executable, "-m", "examples.demo")
    assert "$ scrapy crawl site" in run.stdout
    assert f"holds {len(PRODUCTS)} items" in run.stdout
    assert '"currency": "EUR"' in run.stdout
