"""One run of a job, from the engine's start to the exit code."""

import asyncio
import logging
from enum import IntEnum
from functools import partial
from time import monotonic

from scrapy import signals
from scrapy.crawler import Crawler

from crawlpolicy.export.feeds import feed_failed
from crawlpolicy.frontier.frontier import Frontier
from crawlpolicy.job import Job
from crawlpolicy.ledger.messages import Batch
from crawlpolicy.ledger.thread import LedgerThread
from crawlpolicy.network import engine
from crawlpolicy.network.extension import Network
from crawlpolicy.reporting import archive_failed
from crawlpolicy.reporting.files import write_report
from crawlpolicy.reporting.progress import HostWait, Progress, Snapshot
from crawlpolicy.reporting.summary import Resumed, announce, summarise, why_no_items
from crawlpolicy.reporting.webhook import notify
from crawlpolicy.store.database import StoreError, StoreFull, StoreUnavailable
from crawlpolicy.store.records import JobRecord, RoundState

logger = logging.getLogger(__name__)

_PAGES_WITHOUT_ITEM = 100
_PATIENCE_AT_SHUTDOWN = 2.0


class ExitCode(IntEnum):
    DONE = 0
    FAILED = 1
    WRONG_ARGUMENTS = 2
    UNFINISHED = 3


class Run:
    def __init__(self, crawler: Crawler, job: Job, store: LedgerThread) -> None:
        self._crawler = crawler
        self._job = job
        self._store = store
        self._hosts = Network.of(crawler).hosts
        self.frontier = Frontier(crawler, store)
        #: It has none until it has ended in order.
        self.exit_code: ExitCode | None = None
        self._failure: ExitCode | None = None
        self._progress = Progress(crawler.settings, self._snapshot)
        self._earlier_post: asyncio.Task[None] | None = None
        self._tasks: list[asyncio.Task[None]] = []
        record, resumed, alone, _ = store.writer.start
        counts = record.counts
        self._resumed = Resumed(record.started_at, counts.pages, counts.items) if resumed else None
        verb = "Resuming" if resumed else "RoundStart" if alone else "Joining"
        state = store.writer.database.label
        logger.info(
            "%s round %d of the job %s, with its state in %s", verb, record.round, job.name, state
        )
        if record.state is not RoundState.OPEN and not alone:
            logger.info("Other workers have ended that round since this one was started.")
        elif job.restart and not alone:
            logger.info("restart=true has no effect while other workers are running the round.")
        crawler.signals.connect(self._start, signals.engine_started)
        crawler.signals.connect(self._end, signals.engine_stopped)
        crawler.signals.connect(self._feed_failed, feed_failed)
        crawler.signals.connect(self._archive_failed, archive_failed)

    async def count_outcomes(self) -> None:
        """Put the ledger's totals into the stats, before Scrapy logs them."""
        self._progress.stop()
        try:
            outcomes = await self._store.run(lambda: self._store.writer.reader().outcomes())
        except StoreError:
            outcomes = self.frontier.counts.outcomes
        for outcome, count in outcomes.items():
            self._crawler.stats.set_value(f"crawlpolicy/outcome/{outcome}", count)

    def _start(self) -> None:
        self._progress.start()
        if self._job.webhook and (summary := self._store.writer.start.given_up):
            self._earlier_post = asyncio.create_task(notify(self._job.webhook, summary.as_dict()))
        self._tasks.append(asyncio.create_task(self._work(engine.Hold(self._crawler))))

    async def _work(self, hold: engine.Hold) -> None:
        frontier, store = self.frontier, self._store
        explained = False
        watch = asyncio.create_task(self._hurry_at_shutdown())
        try:
            await frontier.delivery.replay(store)
            frontier.start()
            while not frontier.over:
                closing = engine.is_closing(self._crawler)
                if closing and frontier.wind_down() and hold.is_last:
                    break
                counts = (await frontier.sync(closing=closing)).counts
                if counts.pages >= _PAGES_WITHOUT_ITEM and not (
                    explained or counts.new or counts.changed or counts.unchanged
                ):
                    explained = True
                    why = await store.run(lambda: why_no_items(store.writer.reader()))
                    logger.warning("No item after %d pages: %s", counts.pages, why)
        except Exception as error:
            frontier.abandon()
            store.writer.retry_seconds = 0.0
            self._fail(error)
        finally:
            watch.cancel()
            hold.release()
            engine.wake(self._crawler)

    async def _hurry_at_shutdown(self) -> None:
        """Ctrl-C must not wait long for a database that is away."""
        while not engine.is_closing(self._crawler):
            await asyncio.sleep(0.2)
        self._store.writer.retry_seconds = _PATIENCE_AT_SHUTDOWN

    def _feed_failed(self, error: OSError) -> None:
        self.frontier.delivery.broken = True
        self._fail(StoreFull(f"Cannot write the items to {error.filename}: {error.strerror}"))

    def _archive_failed(self, error: OSError) -> None:
        self._fail(StoreFull(f"Cannot write to {error.filename}: {error.strerror}"))

    def _fail(self, error: Exception) -> None:
        if self._failure is not None:
            return
        resumable = isinstance(error, StoreFull | StoreUnavailable)
        self._failure = ExitCode.UNFINISHED if resumable else ExitCode.FAILED
        logger.error("%s", error, exc_info=None if isinstance(error, StoreError) else error)
        if not engine.is_closing(self._crawler):
            closing = self._crawler.engine.close_spider_async(reason="failed")
            self._tasks.append(asyncio.create_task(closing))

    async def _end(self) -> None:
        """The feeds are closed by now. Only then may the round count as ended."""
        store, writer, job = self._store, self._store.writer, self._job
        delivery = self.frontier.delivery
        stats = self._crawler.stats.get_stats()
        if any(name.startswith("feedexport/failed_count") for name in stats):
            delivery.broken = True
            self._failure = self._failure or ExitCode.UNFINISHED
        exported = delivery.exported(feeds_closed=True)
        reports, released = self.frontier.leases.handover(everything=True)
        batch = Batch(reports=reports, released=released, exported=exported, closing=True)
        over = self.frontier.over and self._failure is None
        try:
            ended = await store.run(partial(writer.leave, batch, over=over, owing=exported is None))
            reader = await store.run(writer.reader)
            summary = await store.run(summarise, reader, self._resumed)
            if job.report:
                await store.run(self._write_report)
        except StoreError as error:
            self._fail(error)
            self.exit_code = self._failure or ExitCode.FAILED
            return
        finally:
            store.close()
        announce(summary, self._crawler.settings)
        self.exit_code = self._failure or self._exit_code(reader.record, summary.outcomes)
        if self._earlier_post:
            await self._earlier_post
        if job.webhook and ended and reader.record.state is not RoundState.STOPPED:
            await notify(job.webhook, summary.as_dict())

    def _write_report(self) -> None:
        assert self._job.report is not None
        try:
            write_report(self._store.writer.reader(), self._job.report)
        except OSError as error:
            logger.error("Cannot write the report %s: %s", self._job.report, error.strerror)
            self._failure = self._failure or ExitCode.FAILED

    def _exit_code(self, record: JobRecord, outcomes: dict[str, int]) -> ExitCode:
        if not self.frontier.over or record.state is RoundState.STOPPED:
            return ExitCode.UNFINISHED
        if record.round != self.frontier.round:
            return ExitCode.DONE
        counts = record.counts
        if (
            counts.pages
            or counts.sitemaps
            or counts.unchanged
            or counts.items
            or "LIMIT_REACHED" in outcomes
        ):
            return ExitCode.DONE
        logger.error("No seed could be fetched.")
        return ExitCode.FAILED

    def _snapshot(self) -> Snapshot:
        now = monotonic()
        waits = [
            HostWait(host.name, seconds, host.waiting_for)
            for buffer in self.frontier.buffers.values()
            if buffer.queued and (seconds := (host := buffer.host).pace.ready_at - now) > 0
        ]
        fetching = sum(host.active for host in self._hosts.values())
        return Snapshot(self.frontier.counts, fetching, waits)
