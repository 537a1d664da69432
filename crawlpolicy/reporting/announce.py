"""Closing a run with its summary, in the log and on the terminal."""

import logging
import sys

from scrapy.settings import BaseSettings

from crawlpolicy.reporting.logs import is_terminal, logs_to_terminal, printable
from crawlpolicy.reporting.summary import Summary

logger = logging.getLogger(__name__)


def announce(summary: Summary, settings: BaseSettings) -> None:
    if not logs_to_terminal(settings):
        logger.info("%s", printable(summary.headline()))
        outcomes = ", ".join(f"{code} {count}" for code, count in summary.outcomes.items())
        logger.info("URLs by outcome: %s", outcomes or "none")
        if fields := summary.notable_fields:
            logger.info("Items with a value: %s", printable(", ".join(map(str, fields))))
        for text, warning in summary.notes():
            logger.log(logging.WARNING if warning else logging.INFO, "%s", printable(text))
    if settings.getbool("LOG_ENABLED") and is_terminal(sys.stderr):
        from crawlpolicy.reporting.terminal import console, show_summary

        out = console(stderr=True)
        out.line()
        show_summary(summary, out)
