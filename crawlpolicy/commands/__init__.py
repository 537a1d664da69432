"""The commands of `scrapy` in this project, and of `crawlpolicy` anywhere.

Scrapy imports every module here whichever command it runs, so each imports what it needs late.
"""

import os
import sys
from importlib import import_module

from crawlpolicy import __version__

_COMMANDS = ("crawl", "explain", "report", "export", "jobs")


def main() -> None:
    """The `crawlpolicy` program."""
    # Naming the settings keeps out those of any Scrapy project that the user happens to be in.
    os.environ["SCRAPY_SETTINGS_MODULE"] = "crawlpolicy.settings"
    match sys.argv[1:]:
        case [] | ["-h" | "--help" | "help"]:
            print(_overview())
        case ["--version"]:
            print(f"crawlpolicy {__version__}")
        case _:
            from scrapy.cmdline import execute

            execute()


def _overview() -> str:
    commands = {name: import_module(f"{__name__}.{name}").Command() for name in _COMMANDS}
    return "\n".join(
        [
            f"crawlpolicy {__version__}\n",
            "Usage: crawlpolicy COMMAND [options]\n",
            *(f"  {name:<9} {command.short_desc()}" for name, command in commands.items()),
            "\nFor example:",
            "  crawlpolicy crawl site -a seeds=shop.example -a process_patterns=/p/ -O items.jsonl",
            "  crawlpolicy explain -h",
        ]
    )
