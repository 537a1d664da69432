"""Finds the browser to use, without starting anything."""

import json
import os
import shutil
import sys
from importlib.util import find_spec
from pathlib import Path
from typing import Any, get_args

from scrapy.settings import BaseSettings

from crawlpolicy.job.errors import ArgumentError, quoted
from crawlpolicy.job.model import Render

HOW_TO_INSTALL = (
    "run `playwright install --with-deps chromium`, or install your system's package chromium"
)

# The headless shell comes first, as it has no window to build for every page.
_PROGRAMS = (
    "chromium-headless-shell",
    "chrome-headless-shell",
    "chromium",
    "chromium-browser",
    "google-chrome",
    "google-chrome-stable",
)
_ELSEWHERE = ("PLAYWRIGHT_CDP_URL", "PLAYWRIGHT_CONNECT_URL", "PLAYWRIGHT_BROWSER_PROVIDER")


def check_rendering(settings: BaseSettings) -> None:
    """Raise ArgumentError if the run would fail at the first page that it has to render."""
    if (mode := settings["CRAWLPOLICY_RENDER"]) not in get_args(Render):
        raise ArgumentError(f"CRAWLPOLICY_RENDER: must be one of {', '.join(get_args(Render))}")
    if mode != "never":
        find_browser(settings)


def is_local(settings: BaseSettings) -> bool:
    """Whether the browser is sure to be a process that this crawl starts."""
    return not any(settings[name] for name in _ELSEWHERE)


def find_browser(settings: BaseSettings) -> dict[str, Any]:
    """Return the user's launch options, with the browser named. Raise ArgumentError if none."""
    if settings["PLAYWRIGHT_BROWSER_TYPE"] not in (None, "", "chromium"):
        raise ArgumentError("PLAYWRIGHT_BROWSER_TYPE: only chromium can be kept off the network")
    if settings["PLAYWRIGHT_CDP_URL"] and settings["PLAYWRIGHT_CONNECT_URL"]:
        raise ArgumentError("set PLAYWRIGHT_CDP_URL or PLAYWRIGHT_CONNECT_URL, not both")
    if (package := find_spec("playwright")) is None or package.origin is None:
        raise ArgumentError("render: Playwright is missing; run `pip install scrapy-playwright`")
    try:
        options = settings.getdict("PLAYWRIGHT_LAUNCH_OPTIONS")
    except (TypeError, ValueError):
        raise ArgumentError("PLAYWRIGHT_LAUNCH_OPTIONS: must be a JSON object") from None

    if not is_local(settings) or options.get("channel"):
        return options
    if path := options.get("executable_path"):
        if not (program := shutil.which(str(Path(path).expanduser()))):
            raise ArgumentError(
                f"PLAYWRIGHT_LAUNCH_OPTIONS: executable_path {quoted(path)} is no program; "
                f"leave it out and {HOW_TO_INSTALL}"
            )
        return options | {"executable_path": program}
    own = _playwrights_own(Path(package.origin).parent / "driver" / "package")
    if "chromium-headless-shell" in own and options.get("headless", True):
        return options
    if "chromium" in own:
        return options | {"channel": "chromium"}
    if program := next(filter(None, map(shutil.which, _PROGRAMS)), None):
        return options | {"executable_path": program}
    raise ArgumentError(f"render: found no browser; {HOW_TO_INSTALL}")


def _playwrights_own(driver: Path) -> set[str]:
    """The browsers that `playwright install` has fetched for this very version of Playwright."""
    try:
        browsers = json.loads((driver / "browsers.json").read_bytes())["browsers"]
    except OSError:
        return set()
    chosen = os.environ.get("PLAYWRIGHT_BROWSERS_PATH")
    folder = driver / ".local-browsers" if chosen == "0" else Path(chosen or _usual_folder())
    return {
        each["name"]
        for each in browsers
        if (folder / f"{each['name'].replace('-', '_')}-{each['revision']}").is_dir()
    }


def _usual_folder() -> Path:
    variable, default = {
        "darwin": ("", "Library/Caches"),
        "win32": ("LOCALAPPDATA", "AppData/Local"),
    }.get(sys.platform, ("XDG_CACHE_HOME", ".cache"))
    return Path(os.environ.get(variable) or Path.home() / default, "ms-playwright")
