"""From a job to the settings that it runs with. A wrong one gets one line before the run."""

import logging
import sys
from collections.abc import Callable
from math import inf

from scrapy.settings import BaseSettings

from crawlpolicy import addon
from crawlpolicy.export.changes import ChangeFile
from crawlpolicy.export.spool import OTHERS
from crawlpolicy.extraction.plugin import check_extractor
from crawlpolicy.items import columns, record_columns
from crawlpolicy.job import ArgumentError, Job
from crawlpolicy.job.errors import nearest, quoted, suggestion
from crawlpolicy.rendering.installed import check_rendering

logger = logging.getLogger(__name__)

_OF_EVERY_RECORD = ("url", "key", "page_url", "fetched_at", "directives", "usage")
_SETTING_OF = {
    "delay": "DOWNLOAD_DELAY",
    "concurrency": "CONCURRENT_REQUESTS_PER_DOMAIN",
    "bot_name": "CRAWLPOLICY_BOT_NAME",
    "on_503": "CRAWLPOLICY_ON_503",
    "purpose": "CRAWLPOLICY_PURPOSE",
    "render": "CRAWLPOLICY_RENDER",
    "click": "CRAWLPOLICY_CLICK",
    "allow_post": "CRAWLPOLICY_ALLOW_POST",
    "warc": "CRAWLPOLICY_WARC",
}
_COUNTS = (
    "CONCURRENT_REQUESTS",
    "CONCURRENT_REQUESTS_PER_DOMAIN",
    "CRAWLPOLICY_BODY_MEMORY",
    "CRAWLPOLICY_DOMAIN_CONCURRENCY",
    "CRAWLPOLICY_EXTRACT_WORKERS",
    "CRAWLPOLICY_FAILURE_STREAK",
    "CRAWLPOLICY_RENDER_CACHE_SIZE",
    "CRAWLPOLICY_RENDER_PRESSES",
    "CRAWLPOLICY_RENDER_SCROLLS",
    "CRAWLPOLICY_SECTION_SIZE",
    "CRAWLPOLICY_TRAP_PAGES",
    "CRAWLPOLICY_TRAP_REPEATS",
    "DOWNLOAD_MAXSIZE",
    "PLAYWRIGHT_MAX_CONTEXTS",
    "RETRY_TIMES",
)
_TIMES = (
    "CRAWLPOLICY_HOLD_HOURS",
    "CRAWLPOLICY_MAX_WAIT",
    "CRAWLPOLICY_OUTAGE_WAIT",
    "CRAWLPOLICY_STALE_ROUND_HOURS",
    "CRAWLPOLICY_STATE_PATIENCE",
    "DOWNLOAD_DELAY",
)
_TIME_LIMITS = (
    "CRAWLPOLICY_EXTRACT_TIMEOUT",
    "CRAWLPOLICY_LEASE_SECONDS",
    "CRAWLPOLICY_RENDER_TIMEOUT",
    "CRAWLPOLICY_ROBOTS_TIMEOUT",
    "DOWNLOAD_TIMEOUT",
)
_SWITCHES = (
    "CRAWLPOLICY_CONDITIONAL_REQUESTS",
    "CRAWLPOLICY_HTTPS_ONLY",
    "CRAWLPOLICY_OBEY_DIRECTIVES",
    "ROBOTSTXT_OBEY",
)
_PREFIX = "CRAWLPOLICY_"
_NAMES = {*_SETTING_OF.values(), *_COUNTS, *_TIMES, *_TIME_LIMITS, *_SWITCHES} | {
    "CRAWLPOLICY_EXTRACTOR",
    "CRAWLPOLICY_PRIVATE_ADDRESSES",
    "CRAWLPOLICY_STATE",
}


def configure(
    settings: BaseSettings, job: Job, *, crawls: bool = True, is_plain: bool = True
) -> None:
    """An argument outranks its setting. A spider that never *crawls* needs only the add-on.

    One that *is_plain* adds no fields of its own.
    """
    if sys.platform == "win32":
        raise ArgumentError("crawlpolicy does not run on Windows itself; run it under WSL")
    settings.setdefault_in_component_priority_dict("ADDONS", addon.Addon, 0)
    for argument, setting in _SETTING_OF.items():
        if argument in job.model_fields_set and (value := getattr(job, argument)) is not None:
            settings.set(setting, value, "cmdline")
    _check_values(settings)
    if crawls:
        addon.add_site_components(settings)
        check_rendering(settings)
        _check_names(settings)
        _check_change_file(job)
    known = _columns(job, settings)
    if OTHERS not in known and crawls:
        _check_fields(job, known, is_open=not is_plain or bool(settings["ITEM_PIPELINES"]))
    settings.set("CRAWLPOLICY_COLUMNS", known, "cmdline")


def _columns(job: Job, settings: BaseSettings) -> list[str]:
    names = job.rules.names if job.rules else ()
    if extractor := settings["CRAWLPOLICY_EXTRACTOR"]:
        if job.records:
            raise ArgumentError("rows: CRAWLPOLICY_EXTRACTOR reads whole pages, and not records")
        try:
            names += check_extractor(extractor)
        except ValueError as error:
            raise ArgumentError(f"CRAWLPOLICY_EXTRACTOR: {error}") from None
    known = columns(job.extract, job.included, names) + ["pages"] * job.join
    if job.records:
        known = [*record_columns(job.records, job.extract, names), OTHERS, *_OF_EVERY_RECORD]
    return known + ["input"] * ("input" in job.include)


def _check_fields(job: Job, known: list[str], *, is_open: bool) -> None:
    """A misspelt name would hide every change, or tell no items apart. Pipelines may add fields."""
    for argument, names in ("watch", job.watch), ("key", job.key):
        for name in set(names).difference(known):
            problem = (
                f"{argument}: no item has a field {quoted(name)}{suggestion(nearest(name, known))}"
            )
            if not is_open:
                raise ArgumentError(problem)
            logger.warning("%s", problem)


def _check_change_file(job: Job) -> None:
    try:
        if job.changes:
            ChangeFile(job.changes).check()
    except (OSError, ValueError) as error:
        raise ArgumentError(f"changes: {quoted(job.changes)} {error}") from None


def _check_names(settings: BaseSettings) -> None:
    """Scrapy takes any name for a setting, so a misspelt one would have no effect."""
    for name in {each for each in settings if each.startswith(_PREFIX)} - _NAMES:
        known = (each.removeprefix(_PREFIX) for each in _NAMES if each.startswith(_PREFIX))
        if meant := nearest(name.removeprefix(_PREFIX), known):
            logger.warning("There is no setting %s%s", quoted(name), suggestion(_PREFIX + meant))


def _check_values(settings: BaseSettings) -> None:
    kinds: list[tuple[tuple[str, ...], str, Callable[[str], bool]]] = [
        (_COUNTS, "a whole number", lambda name: settings.getint(name) >= 0),
        (_TIMES, "a number from 0 up", lambda name: 0 <= settings.getfloat(name) < inf),
        (_TIME_LIMITS, "a number above 0", lambda name: 0 < settings.getfloat(name) < inf),
        (_SWITCHES, "True or False", lambda name: settings.getbool(name) in (True, False)),
    ]
    for names, kind, fits in kinds:
        for name in names:
            try:
                wrong = settings[name] is not None and not fits(name)
            except (TypeError, ValueError):
                wrong = True
            if wrong:
                raise ArgumentError(f"{name}: must be {kind}, not {quoted(settings[name])}")
