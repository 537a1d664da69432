"""The Scrapy project's settings. The add-on holds the defaults; docs/settings.md lists them."""

from importlib.util import find_spec

BOT_NAME = "crawlpolicy"
SPIDER_MODULES = ["crawlpolicy.spiders"]
NEWSPIDER_MODULE = "crawlpolicy.spiders"
COMMANDS_MODULE = "crawlpolicy.commands"
ADDONS = {"crawlpolicy.Addon": 0}

LOG_LEVEL = "INFO"

# uvloop has no Windows build.
ASYNCIO_EVENT_LOOP = "uvloop.Loop" if find_spec("uvloop") else None
