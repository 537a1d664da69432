"""Installed as a package, `crawlpolicy` works from any folder."""

import zipfile

import pytest

from crawlpolicy import __version__
from crawlpolicy.job import Job
from tests.harness import fan, need
from tests.harness.checkout import copy_checkout, pip, run_in


@pytest.fixture
def checkout(tmp_path):
    return copy_checkout(tmp_path / "checkout")


@pytest.fixture
def install(tmp_path, crawl):
    """Installs a requirement, and returns what runs its program in an empty folder."""
    packages, elsewhere = tmp_path / "packages", tmp_path / "elsewhere"
    elsewhere.mkdir()
    env = {"PYTHONPATH": str(packages), "HOME": str(tmp_path), "XDG_DATA_HOME": str(tmp_path)}

    def program(*words, **arguments):
        where = {"program": packages / "bin/crawlpolicy", "cwd": elsewhere, "env": env}
        return crawl.command(*words, state=None, **where, **arguments)

    def install(requirement):
        pip(tmp_path, "install", "--no-compile", "--target", packages, requirement)
        return program, elsewhere

    return install


def test_a_wheel_holds_every_file_and_runs_anywhere(checkout, install, serve, tmp_path):
    pip(checkout, "wheel", "--wheel-dir", "dist", ".")
    (wheel,) = checkout.glob("dist/*.whl")
    sources = [path for path in checkout.glob("crawlpolicy/**/*") if path.is_file()]
    with zipfile.ZipFile(wheel) as packed:
        assert {path.relative_to(checkout).as_posix() for path in sources} <= {*packed.namelist()}

    crawlpolicy, folder = install(wheel)
    site = serve(fan(2))
    crawlpolicy("crawl", "site", "-O", "a.jsonl", seeds=site.url(), delay=0, report="a.html")
    assert len((folder / "a.jsonl").read_text().splitlines()) == 3
    assert site.url("/p/1") in (folder / "a.html").read_text()
    assert sorted(path.name for path in folder.iterdir()) == ["a.html", "a.jsonl"]
    assert list(tmp_path.glob("**/crawlpolicy/*.sqlite3"))
    assert "OK" in crawlpolicy("explain", site.url("/p/1")).stdout
    assert "explain" in crawlpolicy("--help").stdout


def test_a_git_url_installs_and_runs_inside_another_project(checkout, install, serve):
    git = [need("git"), "-c", "user.name=Test", "-c", "user.email=test@example.test"]
    for words in ["init"], ["add", "."], ["commit", "--no-gpg-sign", "-m", "All"]:
        run_in(checkout, *git, *words)
    crawlpolicy, folder = install(f"git+{checkout.as_uri()}")

    (folder / "scrapy.cfg").write_text("[settings]\ndefault = theirs\n")
    (folder / "theirs.py").write_text("raise SystemExit('their settings were read')")
    site = serve(fan(2))
    run = crawlpolicy("crawl", "site", "-O", "-:csv", seeds=site.url(), delay=0, extract="url")
    assert len(run.stdout.splitlines()) == 4


def test_the_program_crawls_a_url_and_describes_itself(checkout, install, serve):
    crawlpolicy, folder = install(checkout)
    site = serve(fan(2))
    run = crawlpolicy(site.url(), delay=0, extract="url")
    assert "Dumping Scrapy stats" not in run.stderr
    program, *export = run.stderr.rpartition("with the same state: ")[2].partition("\n")[0].split()
    assert program == "crawlpolicy"
    crawlpolicy(*export)
    assert len((folder / "items.jsonl").read_text().splitlines()) == 3

    settings = {"STATS_DUMP": True}
    run = crawlpolicy(site.url("/p/*"), "-O", "-:jsonl", delay=0, extract="url", settings=settings)
    assert (len(run.stdout.splitlines()), run.stats["item_scraped_count"]) == (2, 2)
    assert crawlpolicy("version").stdout == f"crawlpolicy {__version__}\n"
    described = crawlpolicy("crawl", "--help").stdout
    assert all(f"\n  {name} " in described for name in Job.model_fields)
    assert "never, auto, always (default: never)" in described
