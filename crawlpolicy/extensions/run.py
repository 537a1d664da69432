"""One run of a job, from the engine's start to the exit code."""

import asyncio
import logging
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from functools import cached_property
from typing import Self

from scrapy import signals
from scrapy.crawler import Crawler
from scrapy.exceptions import CloseSpider

from crawlpolicy.export import output_failed
from crawlpolicy.export.folder import Folder
from crawlpolicy.extensions.config import run_config
from crawlpolicy.extensions.ending import Ending, ExitCode, Interruption
from crawlpolicy.extensions.feeds import Feeds, has_feeds
from crawlpolicy.extensions.outputs import outputs_of
from crawlpolicy.extensions.replay import replay
from crawlpolicy.frontier.delivery import Send
from crawlpolicy.frontier.frontier import Frontier, PassDraft
from crawlpolicy.frontier.scheduler import FrontierOwner
from crawlpolicy.job import Job
from crawlpolicy.ledger.thread import LedgerThread
from crawlpolicy.network.extension import Network
from crawlpolicy.policy.roles import Roles
from crawlpolicy.reporting.announce import announce
from crawlpolicy.reporting.browser import browser_hints
from crawlpolicy.reporting.progress import Progress
from crawlpolicy.reporting.selectors import SelectorTally
from crawlpolicy.reporting.snapshot import HostWait, Snapshot, pages_left
from crawlpolicy.reporting.summary import Resumed, Summary, summarise, why_no_items
from crawlpolicy.reporting.webhook import notify
from crawlpolicy.sampling.before_crawl import Sampling
from crawlpolicy.sampling.sampler import SampleError
from crawlpolicy.store.database import StoreError, StoreFull
from crawlpolicy.store.location import find_state
from crawlpolicy.store.reader import JobReader
from crawlpolicy.store.records import RoundState
from crawlpolicy.workers.messages import MissingLibrary, WorkerUnavailable

logger = logging.getLogger(__name__)

_PAGES_WITHOUT_ITEM = 100
# Scrapy's close reasons for a signal or a call that stops it, and Scrapy Cloud's.
_USERS_STOPS = ("shutdown", "cancelled")


class Run(FrontierOwner):
    """Opens the ledger, keeps the frontier committing, and ends the round once the feeds close."""

    #: The ways through the item pipelines, which their manager sets.
    send: Send
    pass_draft: PassDraft

    def __init__(self, crawler: Crawler, job: Job, roles: Roles) -> None:
        self._crawler = crawler
        self.job, self.roles = job, roles
        self.config = run_config(job, crawler.settings)
        #: These two are None until the run has ended in order.
        self.exit_code: ExitCode | None = None
        self.summary: Summary | None = None
        #: What went wrong, if anything did.
        self.error: Exception | None = None
        #: How many items a pipeline dropped, or failed on, after their commit.
        self.dropped = 0
        self.selectors = SelectorTally(job)
        self.folder = Folder(job.folder, job.name) if job.folder else None
        self._sampling = Sampling(crawler, job, roles, self._sample_failed)
        self._progress = Progress(crawler.settings, self._snapshot)
        self._replayed = False
        self._close_reason = ""
        self._tasks: list[asyncio.Task[None]] = []
        self._work: asyncio.Task[None] | None = None
        crawler.signals.connect(self._start, signals.engine_started)
        crawler.signals.connect(self._name_ending, signals.spider_idle)
        crawler.signals.connect(self._closed, signals.spider_closed)
        crawler.signals.connect(self._end, signals.engine_stopped)
        crawler.signals.connect(self._output_failed, output_failed)

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        return cls(crawler, crawler.spider.job, crawler.spider.roles)  # type: ignore[union-attr]

    @classmethod
    def of(cls, crawler: Crawler) -> Self:
        run = crawler.get_extension(cls)
        if run is None:
            raise RuntimeError("this component works only under crawlpolicy.SiteSpider")
        return run

    @cached_property
    def ledger(self) -> LedgerThread:
        """Opened on first use, when the other extensions have accepted their settings."""
        try:
            ledger = LedgerThread(find_state(self.job.state, self._crawler.settings), self.config)
        except StoreError as error:
            # The engine never starts, so no later signal comes and nothing awaits a task.
            with ThreadPoolExecutor(1) as thread:
                thread.submit(
                    asyncio.run, self._alert(Ending.of_error(error).exit_code, str(error))
                )
            raise
        record, alone = ledger.start.record, ledger.start.alone
        verb = "Resuming" if ledger.start.resumed else "Beginning" if alone else "Joining"
        message = "%s round %d of the job %s, with its state in %s"
        logger.info(message, verb, record.round, record.name, ledger.label)
        if record.state is not RoundState.OPEN and not alone:
            logger.info("Other workers have ended that round since this one was started.")
        elif self.job.restart and not alone:
            logger.info("restart=true has no effect while other workers are running the round.")
        return ledger

    @cached_property
    def frontier(self) -> Frontier:
        network = Network.of(self._crawler)
        network.trust.add_job(self.job, self.roles.scope)
        network.hosts.on_close = self.ledger.hurry
        return Frontier(
            network,
            self.ledger,
            lambda *sent: self.send(*sent),
            lambda draft: self.pass_draft(draft),
        )

    async def drain(self) -> None:
        """Wait until all that has happened is committed, and every item is given out."""
        if self._work:
            self.frontier.sync_in(0)
            await self._work

    def _start(self) -> None:
        if not Network.of(self._crawler).obeys_directives:
            logger.warning("CRAWLPOLICY_OBEY_DIRECTIVES is off: use that only on your own site.")
        self._progress.start()
        if self.job.webhook and (summary := self.ledger.start.given_up):
            self._tasks.append(asyncio.create_task(notify(self.job.webhook, summary.as_dict())))
        self._work = asyncio.create_task(self._keep_committing())

    async def _keep_committing(self) -> None:
        frontier, hosts = self.frontier, Network.of(self._crawler).hosts
        feeds, explained = self._crawler.get_extension(Feeds), False
        durable = feeds.are_durable if feeds else not has_feeds(self._crawler.settings)
        try:
            self._replayed = await replay(self._crawler, self.ledger, self.send)
            frontier.sync_in(0)
            self._sampling.begin(frontier, self.ledger)
            while True:
                await frontier.until_due()
                if hosts.closed and frontier.wind_down():
                    break
                exported = self._exported() if durable else None
                await frontier.sync(exported)
                if feeds:
                    feeds.count(exported)
                self._sampling.review(frontier)
                counts = frontier.counts
                if counts.pages >= _PAGES_WITHOUT_ITEM and not explained:
                    explained = True
                    if not (counts.items or counts.unchanged):
                        why = await self.ledger.read(why_no_items)
                        logger.warning("No item after %d pages: %s", counts.pages, why)
        except Exception as error:
            frontier.abandon()
            self.fail(error)

    def _exported(self) -> int | None:
        """The number up to which every item has been through the feeds, if that can be said."""
        return self.frontier.delivery.delivered if self._replayed else None

    def _output_failed(self, error: OSError, has_lost_items: bool) -> None:
        if has_lost_items:
            self.frontier.delivery.refuse()
        what = "the items " if has_lost_items else ""
        self.fail(StoreFull(f"Cannot write {what}to {error.filename}: {error.strerror}"))

    def _sample_failed(self, error: Exception) -> None:
        if isinstance(error, SampleError) and not error.is_temporary:
            self.fail(StoreError(f"like: {error}"))
        elif (
            isinstance(error, SampleError | WorkerUnavailable) and type(error) is not MissingLibrary
        ):
            self.fail(Interruption(f"The sample is unfinished, since {error}"))
        else:
            self.fail(error)

    def fail(self, error: Exception) -> None:
        if self.error is None:
            self.error = error
            is_foreseen = isinstance(error, StoreError | Interruption | MissingLibrary)
            logger.error("%s", error, exc_info=None if is_foreseen else error)
            if not Network.of(self._crawler).hosts.closed:
                reason = Ending.of_error(error).close_reason
                closing = self._crawler.engine.close_spider_async(reason=reason)
                self._closing = asyncio.create_task(closing)

    def _name_ending(self) -> None:
        """Scrapy would call any crawl finished that has nothing left to do."""
        ending = Ending.of_round(self.frontier.ending, self.frontier.counts)
        if self.frontier.over and ending is not Ending.FINISHED:
            raise CloseSpider(ending.close_reason)

    async def _closed(self, reason: str) -> None:
        self._close_reason = reason
        self._progress.stop()
        counts, stats = self.frontier.counts, self._crawler.stats
        try:
            outcomes = await self.ledger.read(JobReader.outcomes)
        except StoreError:
            outcomes = counts.outcomes
        for outcome, count in outcomes.items():
            stats.set_value(f"crawlpolicy/outcome/{outcome}", count)
        for change, count in counts.changes().items():
            stats.set_value(f"crawlpolicy/items/{change}", count)

    async def _end(self) -> None:
        """The feeds are closed by now. Only then may the round count as ended."""
        # Stopped while it is closing by itself, the engine says so too early.
        while self._crawler.engine.spider is not None:
            await asyncio.sleep(0.01)
        await self._sampling.close()
        try:
            ending = await self._conclude()
        except StoreError as error:
            self.fail(error)
            ending = Ending.of_error(self.error or error)
        finally:
            self.ledger.close()
        self.exit_code = ending.exit_code
        is_users_stop = self._close_reason in _USERS_STOPS and self.error is None
        is_shut_out = self.summary is not None and self.summary.is_shut_out
        if (ending is not Ending.FINISHED or is_shut_out) and not is_users_stop:
            await self._alert(ending.exit_code, self._why())

    async def _conclude(self) -> Ending:
        frontier, ledger, job = self.frontier, self.ledger, self.job
        exported = self._exported()
        stats = self._crawler.stats.get_stats()
        if any(name.startswith("feedexport/failed_count") for name in stats):
            exported = None
            self.fail(StoreFull("A feed could not be stored."))
        owing = exported is None or frontier.delivery.broken
        over = frontier.over and not (owing or self.error)
        concluded = await self._leave(exported, over=over, owing=owing)
        await self._write_files(concluded=concluded)
        summary = self.summary = await ledger.read(self._summarise)
        announce(summary, self._crawler.settings)
        await asyncio.gather(*self._tasks)
        if not isinstance(self.error, StoreError):
            await ledger.tidy(is_round_over=concluded)
        # A run that is killed before the round's end leaves these last steps to the next.
        if concluded and self.error is None:
            if job.webhook and summary.state is not RoundState.STOPPED:
                await notify(job.webhook, summary.as_dict())
            await ledger.end_round()
        return self._ending(summary, over=over)

    def _ending(self, summary: Summary, *, over: bool) -> Ending:
        if self.error:
            return Ending.of_error(self.error)
        if not over:
            return Ending.INTERRUPTED
        if summary.round != self.ledger.start.record.round:
            return Ending.FINISHED
        ending = Ending.of_round(summary.state, summary.counts)
        if ending is Ending.NO_SEED and summary.counts.pages:
            self.fail(StoreError("Every page that was fetched needs a browser."))
        elif ending is Ending.NO_SEED:
            self.fail(StoreError("No seed could be fetched."))
        return ending

    def _why(self) -> str:
        """One line for an alert."""
        causes = [str(self.error)] if self.error else []
        if self.summary:
            causes += self.summary.troubles()
        return " ".join(causes) or f"The run was closed early ({self._close_reason})."

    async def _alert(self, exit_code: ExitCode, reason: str) -> None:
        if self.job.alert:
            summary = self.summary.as_dict() if self.summary else {"job": self.job.name}
            await notify(self.job.alert, summary | {"exit_code": int(exit_code), "reason": reason})

    async def _leave(self, exported: int | None, *, over: bool, owing: bool) -> bool:
        """Store how far the feeds have got, and take from them what the next run would repeat."""
        ledger, feeds = self.ledger, self._crawler.get_extension(Feeds)
        # On PostgreSQL a failed commit may yet have been made, and others may end the round.
        if ledger.lease_seconds is not None:
            feeds = None
        try:
            concluded = await ledger.leave(
                self.frontier.last_batch(exported), over=over, owing=owing
            )
        except StoreFull:
            if feeds:
                feeds.take_back()
            raise
        if feeds and owing:
            feeds.count(exported)
            feeds.take_back()
        return concluded

    def _summarise(self, reader: JobReader) -> Summary:
        record, resumed = self.ledger.start.record, None
        if self.ledger.start.resumed:
            resumed = Resumed(record.started_at, record.counts.pages, record.counts.items)
        settings = self._crawler.settings
        has_output = has_feeds(settings) or settings.getbool("CRAWLPOLICY_REPLAY_ALL")
        return replace(
            summarise(reader, resumed),
            dropped=self.dropped,
            unexported=not (has_output or self.job.changes or self.folder),
            unmatched=self.selectors.unmatched(),
            hints=list(browser_hints(self._crawler.stats.get_stats())),
        )

    async def _write_files(self, *, concluded: bool) -> None:
        for path, write in outputs_of(self.job, self.folder):
            try:
                await self.ledger.read(write)
            except OSError as error:
                self.fail(StoreFull(f"Cannot write to {path}: {error.strerror}"))
        if self.folder and concluded and self.error is None:
            self.folder.drop_staged()

    def _snapshot(self) -> Snapshot:
        hosts = Network.of(self._crawler).hosts
        now = hosts.clock.now()
        waits = [
            HostWait(host.name, host.pace.ready_at - now, host.waiting_for)
            for host in self.frontier.buffers.hosts_with_queue()
            if host.pace.ready_at > now
        ]
        fetching = sum(host.active for host in hosts.values())
        counts, job = self.frontier.counts, self.job
        return Snapshot(counts, fetching, waits, pages_left(counts, job.max_crawl, job.max_process))
