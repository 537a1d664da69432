"""The commands of `scrapy` in this project, and of `crawlpolicy` anywhere.

Scrapy imports every module here whichever command it runs, so each imports what it needs late.
"""

import gc
import os
import re
import sys
from importlib import import_module
from itertools import chain, takewhile
from types import TracebackType

from crawlpolicy import __version__

_COMMANDS = (
    "crawl",
    "get",
    "survey",
    "learn",
    "repair",
    "explain",
    "report",
    "export",
    "reextract",
    "jobs",
)


def main() -> None:
    """The `crawlpolicy` program."""
    # Naming the settings keeps out those of any Scrapy project that the user happens to be in.
    os.environ["SCRAPY_SETTINGS_MODULE"] = "crawlpolicy.settings"
    match sys.argv[1:]:
        case [] | ["-h" | "--help" | "help"]:
            print(_overview())
        case ["--version" | "version"]:
            print(f"crawlpolicy {__version__}")
        case words:
            from scrapy.cmdline import execute

            execute([sys.argv[0], *_spelt_out(words)])


def _spelt_out(words: list[str]) -> list[str]:
    """URLs in place of a command, or of the spider's name, are what to crawl."""
    rest = words[1:] if words[0] == "crawl" else words
    urls = list(takewhile(re.compile(r"(?!-).*[./:]|localhost$").match, rest))
    if not urls:
        return words
    arguments = (("-a", f"{'pattern' if '*' in url else 'seeds'}={url}") for url in urls)
    return ["crawl", "site", *chain.from_iterable(arguments), *rest[len(urls) :]]


def _report_interrupts() -> None:
    """Ctrl-C before a command can handle it, as during the imports, gets one line."""
    usual, code = sys.excepthook, 130
    if _spelt_out(sys.argv[1:] or ["help"])[0] == "crawl":
        code = 3

    def report(kind: type[BaseException], error: BaseException, at: TracebackType | None) -> None:
        # Python wraps an interrupt that comes while a class is being made.
        if isinstance(error.__cause__ or error, KeyboardInterrupt):
            print("error: interrupted", file=sys.stderr)
            sys.exit(code)
        usual(kind, error, at)

    sys.excepthook = report


def _overview() -> str:
    commands = {name: import_module(f"{__name__}.{name}").Command() for name in _COMMANDS}
    return "\n".join(
        [
            f"crawlpolicy {__version__}\n",
            "Usage: crawlpolicy URL... [options]",
            "       crawlpolicy COMMAND [options]\n",
            *(f"  {name:<9} {command.short_desc()}" for name, command in commands.items()),
            f"  {'version':<9} Print the version",
            "\nFor example:",
            "  crawlpolicy crawl site -a like=shop.example/product/7 -O items.jsonl",
            "  crawlpolicy shop.example -a process_patterns=/product/ -O items.jsonl",
            "  crawlpolicy 'blog.example/posts/*' -a include=markdown -O posts.jsonl",
            "  crawlpolicy get docs.example/install",
            "  crawlpolicy crawl --help",
        ]
    )


# Under `scrapy`, importing this package is the first chance.
_report_interrupts()
# Imports and crawls both make many objects and few cycles.
gc.set_threshold(50_000, 20, 20)
