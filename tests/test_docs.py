"""The examples in the README and the docs run as they are written.

A page's `sh` and `python` fences run in order, in one folder with a state of its own, against the
example shop. Fences of other kinds are illustrations.
"""

import re
import shutil
import sys
import threading

import pytest

from examples.shop import DEFAULT_PORT, PRODUCTS, Shop
from tests.harness import ROOT

FENCE = re.compile(r"^( *)```(sh|python)\n(.*?)^\1```$", re.MULTILINE | re.DOTALL)
#: Installing is checked elsewhere, and the shop is up already.
SET_UP = re.compile(
    r"\s*(make\b|git clone|cd crawlpolicy|(\.|source) \S*activate|(sudo )?apt(-get)? |playwright "
    r"|\S*(pip|pipx|uv tool|uv pip) install|\S*python3? (-m (pip|venv)|\S*examples.shop))"
)


def examples(markdown):
    """Each fence that has something to run, as its language and its code."""
    for indent, language, code in FENCE.findall(markdown):
        code = re.sub(rf"^{indent}", "", code, flags=re.MULTILINE)
        if language == "sh":
            lines = re.split(r"(?<!\\)\n", code)
            code = "\n".join(line for line in lines if not SET_UP.match(line))
        if code.strip():
            yield language, code


PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
PAGES = [path for path in PAGES if path.exists() and any(examples(path.read_text("utf-8")))]


@pytest.fixture
def shop():
    with Shop(port=0) as shop:
        threading.Thread(target=shop.serve_forever, args=[0.05], daemon=True).start()
        yield shop
        shop.shutdown()


@pytest.fixture
def run_there(tmp_path, serve, crawl):
    """Runs a program in a folder that looks like the checkout, with no way off this machine."""
    folder = tmp_path / "checkout"
    shutil.copytree(ROOT / "examples", folder / "examples")
    shutil.copy(ROOT / "scrapy.cfg", folder)
    (folder / "crawlpolicy").symlink_to(ROOT / "crawlpolicy")
    installed = tmp_path / "bin/crawlpolicy"
    installed.parent.mkdir()
    installed.write_text(f"#!{sys.executable}\nfrom crawlpolicy.commands import main\nexit(main())")
    installed.chmod(0o755)
    outside = serve()
    env = {
        "PATH": f"{installed.parent}:{crawl.environment()['PATH']}",
        "PYTHONPATH": str(folder),
        "XDG_DATA_HOME": str(tmp_path / "data"),
        "no_proxy": "127.0.0.1",
    }

    def run(program, *words):
        result = crawl.command(
            *words, program=program, cwd=folder, env=env, proxy=outside, state=None
        )
        assert outside.connections == 0, f"the example left the shop: {outside.urls()}"
        assert "Traceback" not in result.stderr
        return result

    return run


@pytest.mark.parametrize("path", PAGES, ids=lambda path: path.name)
def test_the_examples_run(path, shop, run_there):
    for language, code in examples(path.read_text("utf-8")):
        print(code)
        code = code.replace(str(DEFAULT_PORT), str(shop.server_port))
        if language == "sh":
            run_there("bash", "-e", "-c", code)
        else:
            run_there(sys.executable, "-c", code)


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
    for path in [ROOT / "README.md", *ROOT.glob("docs/*.md")]:
        prose = re.sub(r"```.*?```|`[^`\n]*`", "", path.read_text("utf-8"), flags=re.DOTALL)
        for target in re.findall(r"\]\((?!\w+:|#)([^)#\s]+)", prose):
            assert (path.parent / target).exists(), f"{path.name} links to {target}"


def test_the_demo_crawls_every_product(run_there):
    run = run_there(sys.executable, "-m", "examples.demo")
    assert "$ scrapy crawl site" in run.stdout
    assert f"holds {len(PRODUCTS)} items" in run.stdout
    assert '"currency": "EUR"' in run.stdout
