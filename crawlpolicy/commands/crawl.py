"""`scrapy crawl`, with lists that add up, one-line errors and exit codes for a `SiteSpider`."""

import argparse
import gc
import logging
import sys
from collections import defaultdict
from typing import Any

from scrapy import signals
from scrapy.commands import ScrapyHelpFormatter, crawl
from scrapy.exceptions import UsageError
from scrapy.spiderloader import get_spider_loader
from scrapy.spiders import Spider
from scrapy.utils.defer import deferred_from_coro

from crawlpolicy.commands.lookup import name_program, one_line_errors
from crawlpolicy.export import TABLE_EXPORTERS
from crawlpolicy.extensions.ending import ExitCode
from crawlpolicy.extensions.run import Run
from crawlpolicy.job import ArgumentError, Repeated, parse_job
from crawlpolicy.job.errors import quoted
from crawlpolicy.job.help import arguments_help
from crawlpolicy.reporting.logs import printable, quieten
from crawlpolicy.spiders.site import SiteSpider
from crawlpolicy.store.database import StoreError, StoreFull

logger = logging.getLogger(__name__)

# As arguments, these would break Scrapy's own calls before the spider could refuse them.
_SCRAPY_PARAMETERS = frozenset({"self", "cls", "crawler", "crawler_or_spidercls"})


class _Formatter(ScrapyHelpFormatter, argparse.RawDescriptionHelpFormatter):
    """Leaves the list of arguments as it is laid out."""


class Command(crawl.Command):
    """Any other spider is run as Scrapy would run it."""

    def short_desc(self) -> str:
        return "Crawl from seeds or a URL pattern, with the spider site"

    def add_options(self, parser: argparse.ArgumentParser) -> None:
        super().add_options(parser)
        name_program(parser)
        parser.formatter_class, parser.epilog = _Formatter, arguments_help()

    def process_options(self, args: list[str], opts: argparse.Namespace) -> None:
        assert self.settings is not None
        given: defaultdict[str, list[str]] = defaultdict(list)
        for argument in opts.spargs:
            name, _, value = argument.partition("=")
            given[name].append(value)
        # Scrapy checks the formats of -o and -O before any add-on is loaded.
        self.settings["FEED_EXPORTERS_BASE"].update(TABLE_EXPORTERS)
        with one_line_errors():
            super().process_options(args, opts)
        loader = get_spider_loader(self.settings)
        if args and args[0] not in loader.list():
            problem = f"there is no spider {quoted(args[0])}; try {' or '.join(loader.list())}"
            raise UsageError(problem, print_help=False)
        if bare := [each for each in args[1:] if "=" in each]:
            name = quoted(bare[0].partition("=")[0])
            raise UsageError(f"write -a before the argument {name}", print_help=False)
        self._spider = loader.load(args[0]) if len(args) == 1 else Spider
        if issubclass(self._spider, SiteSpider):
            opts.spargs |= {name: Repeated(each) for name, each in given.items() if len(each) > 1}
            quieten(self.settings)

    def run(self, args: list[str], opts: argparse.Namespace) -> None:
        if issubclass(self._spider, SiteSpider):
            self._run_site(self._spider, opts.spargs)
        else:
            super().run(args, opts)

    def _run_site(self, spider: type[Spider], arguments: dict[str, Any]) -> None:
        process = self.crawler_process
        assert process is not None
        if not _SCRAPY_PARAMETERS.isdisjoint(arguments):
            try:
                parse_job(arguments)
            except ArgumentError as error:
                self._fail(error)
                return
        crawler = process.create_crawler(spider)
        self.exitcode = ExitCode.UNFINISHED
        runs: list[Run] = []

        def started() -> None:
            runs.append(Run.of(crawler))

        def finished(_: object) -> None:
            self.exitcode = ExitCode.FAILED

        crawler.signals.connect(started, signals.engine_started)
        # What is loaded by now lives as long as the process, so the collector need not revisit it.
        gc.freeze()
        crawling = deferred_from_coro(process.crawl(crawler, **arguments))
        crawling.addCallbacks(finished, lambda failure: self._fail(failure.value))
        process.start()
        gc.freeze()
        if runs and runs[0].exit_code is not None:
            self.exitcode = runs[0].exit_code

    def _fail(self, error: BaseException | None) -> None:
        assert self.settings is not None
        self.exitcode = ExitCode.UNFINISHED if isinstance(error, StoreFull) else ExitCode.FAILED
        if isinstance(error, ArgumentError):
            self.exitcode = ExitCode.WRONG_ARGUMENTS
        expected = isinstance(error, ArgumentError | StoreError)
        logger.error("%s", error, exc_info=None if expected else error)
        # Scrapyd shows only the log, and a shell only stderr.
        if self.settings["LOG_FILE"] or not self.settings.getbool("LOG_ENABLED"):
            print(f"error: {printable(error)}", file=sys.stderr)
