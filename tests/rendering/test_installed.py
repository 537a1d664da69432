"""Which browser is chosen."""

import json
from importlib.resources import files

import pytest
from scrapy.settings import Settings

from crawlpolicy.job import ArgumentError
from crawlpolicy.rendering.installed import check_rendering, find_browser


@pytest.fixture(autouse=True)
def _bare_machine(monkeypatch, tmp_path):
    for name in "PATH", "PLAYWRIGHT_BROWSERS_PATH":
        monkeypatch.setenv(name, str(tmp_path))


def test_a_path_comes_before_playwrights_own_and_that_before_the_systems(tmp_path):
    program = tmp_path / "chromium"
    program.touch(0o755)
    found = {"executable_path": str(program)}
    listed = json.loads((files("playwright") / "driver/package/browsers.json").read_text())
    revisions = {each["name"]: each["revision"] for each in listed["browsers"]}

    (tmp_path / "chromium-1").mkdir()
    assert find_browser(Settings()) == found
    (tmp_path / f"chromium-{revisions['chromium']}").mkdir()
    assert find_browser(Settings()) == {"channel": "chromium"}
    (tmp_path / f"chromium_headless_shell-{revisions['chromium-headless-shell']}").mkdir()
    assert find_browser(Settings()) == {}
    assert find_browser(Settings({"PLAYWRIGHT_LAUNCH_OPTIONS": found})) == found


@pytest.mark.parametrize("name", ["PLAYWRIGHT_CDP_URL", "PLAYWRIGHT_CONNECT_URL"])
def test_a_remote_browser_needs_none_here(name):
    assert find_browser(Settings({name: "ws://browser.test/"})) == {}


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({}, "found no browser; run `playwright install"),
        ({"CRAWLPOLICY_RENDER": "yes"}, "one of never, auto, always"),
        ({"PLAYWRIGHT_LAUNCH_OPTIONS": {"executable_path": "/no/such"}}, "'/no/such' is no"),
        ({"PLAYWRIGHT_LAUNCH_OPTIONS": "headless"}, "must be a JSON object"),
        ({"PLAYWRIGHT_BROWSER_TYPE": "firefox"}, "only chromium"),
        ({"PLAYWRIGHT_CDP_URL": "ws://a.test", "PLAYWRIGHT_CONNECT_URL": "ws://b.test"}, "both"),
    ],
)
def test_wrong_settings(settings, message):
    with pytest.raises(ArgumentError, match=message):
        check_rendering(Settings({"CRAWLPOLICY_RENDER": "auto"} | settings))
