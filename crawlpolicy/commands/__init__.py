"""The commands of `scrapy` in this project, and of `crawlpolicy` anywhere.

Scrapy imports every module here whichever command it runs, so each imports what it needs late.
"""

import os
import sys


def main() -> None:
    from scrapy.cmdline import execute

    # Naming the settings keeps out those of any Scrapy project that the user happens to be in.
    os.environ["SCRAPY_SETTINGS_MODULE"] = "crawlpolicy.settings"
    execute(sys.argv)
