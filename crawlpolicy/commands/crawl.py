"""`scrapy crawl`, with lists that add up, one-line errors and exit codes."""

import argparse
import gc
import logging
import sys
from collections import defaultdict

from scrapy import signals
from scrapy.commands import crawl
from scrapy.exceptions import UsageError
from scrapy.utils.defer import deferred_from_coro

from crawlpolicy.extensions.run import ExitCode, Run
from crawlpolicy.job import ArgumentError, Repeated, parse_job
from crawlpolicy.job.errors import quoted
from crawlpolicy.reporting.logs import printable, quieten
from crawlpolicy.spiders.site import SiteSpider
from crawlpolicy.store.database import StoreError, StoreFull

logger = logging.getLogger(__name__)

# As arguments, these would break Scrapy's own calls before the spider could refuse them.
_SCRAPY_PARAMETERS = frozenset({"self", "cls", "crawler", "crawler_or_spidercls"})


class Command(crawl.Command):
    def process_options(self, args: list[str], opts: argparse.Namespace) -> None:
        given: defaultdict[str, list[str]] = defaultdict(list)
        for argument in opts.spargs:
            name, _, value = argument.partition("=")
            given[name].append(value)
        super().process_options(args, opts)
        if args == [SiteSpider.name]:
            assert self.settings is not None
            opts.spargs |= {name: Repeated(each) for name, each in given.items() if len(each) > 1}
            quieten(self.settings)

    def run(self, args: list[str], opts: argparse.Namespace) -> None:
        assert self.crawler_process is not None
        if args and args[0] not in (spiders := self.crawler_process.spider_loader.list()):
            problem = f"there is no spider {quoted(args[0])}; try {' or '.join(spiders)}"
            raise UsageError(problem, print_help=False)
        if args != [SiteSpider.name]:
            super().run(args, opts)
            return
        if not _SCRAPY_PARAMETERS.isdisjoint(opts.spargs):
            try:
                parse_job(opts.spargs)
            except ArgumentError as error:
                self._fail(error)
                return
        crawler = self._create_crawler(args[0])
        self.exitcode = ExitCode.UNFINISHED
        runs: list[Run] = []

        def started() -> None:
            assert isinstance(crawler.spider, SiteSpider)
            runs.append(crawler.spider.run)

        def finished(_: object) -> None:
            self.exitcode = ExitCode.FAILED

        crawler.signals.connect(started, signals.engine_started)
        # What is loaded by now lives as long as the process, so the collector need not revisit it.
        gc.freeze()
        gc.set_threshold(50_000, 20, 20)
        crawling = deferred_from_coro(self.crawler_process.crawl(crawler, **opts.spargs))
        crawling.addCallbacks(finished, lambda failure: self._fail(failure.value))
        self.crawler_process.start()
        gc.freeze()
        # The run has the last word, even if Ctrl-C came while it was calling the webhook.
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
