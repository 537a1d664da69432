"""A log that is short, and a terminal that no site can take over."""

import logging
import re
import sys
from typing import TextIO

from scrapy.settings import BaseSettings
from scrapy.utils.log import get_scrapy_root_handler

from crawlpolicy.reporting.wording import program

# Control characters, marks that reorder or break a line, and halves of surrogate pairs.
_UNPRINTABLE = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")

#: Loggers, and how their routine messages begin.
_ROUTINE = {
    "scrapy.addons": "",
    "scrapy.core.engine": "",
    "scrapy.crawler": "Overridden settings",
    "scrapy.extensions.logstats": "",
    "scrapy.middleware": "",
    "scrapy.utils.log": "",
    "scrapy-playwright": "",
}


def printable(text: object) -> str:
    """`text` on one line, with whatever a terminal would act on spelt out.

    Hand the result to rich as `Text`, or to a console from `terminal.console`: neither reads
    markup.
    """
    return _UNPRINTABLE.sub(lambda found: ascii(found[0])[1:-1], str(text))


def is_terminal(stream: TextIO | None) -> bool:
    # With LOG_STDOUT, and on Scrapy Cloud, the standard streams are stand-ins with few methods.
    return bool(getattr(stream, "isatty", bool)())


def logs_to_terminal(settings: BaseSettings) -> bool:
    return settings.getbool("LOG_ENABLED") and not settings["LOG_FILE"] and is_terminal(sys.stderr)


def quieten(settings: BaseSettings) -> None:
    """Leave Scrapy's account of its own start out of the log, unless the user is debugging."""
    if _is_debugging(settings):
        return
    # Scrapy would build a record for every page and item, only for its handler to drop it.
    logging.disable(logging.DEBUG)
    # Scrapyd's tools read the stats from the end of a log, but a person has the summary.
    if logs_to_terminal(settings) or program() != "scrapy":
        settings.set("STATS_DUMP", False, "command")
    hide_routine_messages(settings)


def hide_routine_messages(settings: BaseSettings) -> None:
    # Filters, since Scrapy resets the levels of these loggers when it sets up logging.
    for name, start in _ROUTINE.items():
        logger = logging.getLogger(name)
        logger.filters = [each for each in logger.filters if not isinstance(each, _Routine)]
        if not _is_debugging(settings):
            logger.addFilter(_Routine(start))


def _is_debugging(settings: BaseSettings) -> bool:
    return settings["LOG_LEVEL"] in ("DEBUG", logging.DEBUG)


def guard_log() -> None:
    """Make every line of Scrapy's log printable, whichever component quotes a site in it."""
    if handler := get_scrapy_root_handler():
        handler.addFilter(_spell_out)


def _spell_out(record: logging.LogRecord) -> bool:
    try:
        message = record.getMessage()
    except (TypeError, ValueError, KeyError):
        # The handler reports a malformed call without raising.
        return True
    if (safe := "\n".join(map(printable, message.split("\n")))) != message:
        record.msg, record.args = safe, ()
    return True


class _Routine(logging.Filter):
    """Drops the messages that begin alike, unless they warn."""

    def __init__(self, start: str) -> None:
        super().__init__()
        self._start = start

    def filter(self, record: logging.LogRecord) -> bool:
        return record.levelno >= logging.WARNING or not str(record.msg).startswith(self._start)
