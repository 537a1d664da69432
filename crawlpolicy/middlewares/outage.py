"""The crawler's own outage is waited out or stops the run, and never becomes a URL's outcome."""

import asyncio
import logging
from contextlib import suppress
from math import inf

from scrapy import Request, signals
from scrapy.crawler import Crawler
from scrapy.exceptions import NotConfigured

from crawlpolicy.document.urls import host_of
from crawlpolicy.extensions.ending import Interruption
from crawlpolicy.extensions.run import Run
from crawlpolicy.middlewares.base import Middleware
from crawlpolicy.network.errors import UnusableProxy
from crawlpolicy.network.hosts import INTERRUPTED
from crawlpolicy.network.outage import Fault, Outage
from crawlpolicy.network.requests import META_KEY, Kind, Refused, RequestState
from crawlpolicy.store.database import StoreError
from crawlpolicy.store.packing import from_json
from crawlpolicy.store.reader import JobReader

logger = logging.getLogger(__name__)

# At the default delay, the other hosts have answered or failed within this time.
_EVIDENCE_TIME = 3.0
_CHECK_TIMEOUT = 5.0
_MOST_RECALLED = 20


class _Check(RequestState):
    """A request that only finds out whether the network works."""


class OutageMiddleware(Middleware):
    """Forgives the attempts that fail in an outage, before any of them counts as a retry."""

    def __init__(self, crawler: Crawler) -> None:
        if (run := crawler.get_extension(Run)) is None:
            raise NotConfigured
        super().__init__(crawler)
        self._run, self._hosts = run, self.network.hosts
        self._outage = Outage(self._hosts.clock)
        self._longest = crawler.settings.getfloat("CRAWLPOLICY_OUTAGE_WAIT")
        self._next_answer: asyncio.Future[None] | None = None
        self._checking: asyncio.Task[None] | None = None
        self._is_announced = self._has_answers = False
        crawler.signals.connect(self._answered, signals.response_downloaded)
        crawler.signals.connect(self.network.suspensions.start, signals.spider_opened)
        crawler.signals.connect(self._close, signals.spider_closed)

    async def process_exception(self, request: Request, exception: Exception) -> Request | None:
        state: RequestState | None = request.meta.get(META_KEY)
        if state and state.fault is Fault.BUG:
            self._stop_unless_it_works(exception)
        if state is None or state.fault is None or state.failure is None:
            return None
        fault, state.fault = state.fault, None
        self._outage.failed(state.host, fault, has_answered=bool(self._hosts[state.host].answered))
        is_final = isinstance(state, _Check) or state.may_post
        if is_final or not await self._is_excused(request, state, fault):
            return None
        self._announce_or_stop(state.failure.reason)
        state.failure, state.tries = None, 0
        if self._hosts.closed or self._run.error:
            raise Refused(INTERRUPTED)
        return request.replace(dont_filter=True)

    def _stop_unless_it_works(self, error: Exception) -> None:
        """A handler that can fetch nothing must not use up the queue. One URL's failure may."""
        if isinstance(error, UnusableProxy):
            self._run.fail(Interruption(f"{error}. The queue is kept."))
        elif self._has_answers:
            return
        self._run.fail(error)
        raise Refused(INTERRUPTED)

    async def _is_excused(self, request: Request, state: RequestState, fault: Fault) -> bool:
        outage = self._outage
        if fault in (Fault.OWN, Fault.SUSPENDED):
            return True
        is_last = not self.network.may_retry(request, state) and len(self._hosts) > 1
        if is_last and not outage.is_suspected:
            # This may be an outage's first failure.
            await self._wait_for_evidence()
        if not outage.is_suspected:
            return False
        was_confirmed = outage.is_confirmed
        if self._checking is None or self._checking.done():
            self._checking = asyncio.create_task(self._check())
        await asyncio.wait([self._checking, self._answer()], return_when=asyncio.FIRST_COMPLETED)
        return was_confirmed or outage.is_confirmed

    async def _check(self) -> None:
        """Unless some host answers by itself, ask one that is known to work for its robots.txt."""
        answer = self._answer()
        await self._wait_for_evidence()
        if not answer.done() and (origin := await self._known_origin()):
            state = _Check(f"{origin}/robots.txt", Kind.ROBOTS, plain_http=True)
            meta = {"download_timeout": _CHECK_TIMEOUT, "dont_retry": True, "dont_cache": True}
            with suppress(Exception):
                await state.download(self.crawler, meta)
        if not answer.done():
            self._outage.confirm()

    async def _known_origin(self) -> str | None:
        """An origin that has answered and is soon due, if possible one that has not failed."""
        outage, soon = self._outage, self._hosts.clock.now() + _CHECK_TIMEOUT

        def rank(origin: str) -> tuple[bool, bool, float]:
            name = host_of(origin).rstrip(".")
            ended_at = self._hosts[name].pace.ended_at if name in self._hosts else -inf
            return name not in outage.at_fault, name not in outage.suspects, ended_at

        def is_available(origin: str) -> bool:
            host = self._hosts.get(host_of(origin).rstrip("."))
            return host is None or not (host.stopped or host.pace.ready_at > soon)

        origins = [origin for host in self._hosts.values() for origin in host.answered]
        if not any(all(rank(origin)[:2]) for origin in origins):
            # A resumed round may have only dead hosts left, and would never end.
            with suppress(StoreError):
                origins += await self._run.ledger.read(_finished_origins)
        return max(filter(is_available, origins), key=rank, default=None)

    async def _wait_for_evidence(self) -> None:
        if (seconds := _EVIDENCE_TIME - self._outage.seconds) > 0:
            await asyncio.wait([self._answer()], timeout=seconds)

    def _announce_or_stop(self, cause: str) -> None:
        if not self._outage.is_confirmed or self._hosts.closed:
            return
        seconds = self._outage.seconds
        if seconds >= self._longest:
            reason = f"No host could be reached for {seconds:.0f} s: {cause}. The queue is kept."
            self._run.fail(Interruption(reason))
        elif seconds >= _EVIDENCE_TIME and not self._is_announced:
            self._is_announced = True
            logger.warning("No host can be reached: %s. Waiting up to %g s.", cause, self._longest)

    def _answer(self) -> asyncio.Future[None]:
        self._next_answer = self._next_answer or asyncio.get_running_loop().create_future()
        return self._next_answer

    def _answered(self, request: Request) -> None:
        if (state := request.meta.get(META_KEY)) is None:
            return
        self._has_answers = True
        self._outage.answered(state.host)
        if self._next_answer:
            self._next_answer.set_result(None)
            self._next_answer = None
        if self._is_announced:
            self._is_announced = False
            logger.info("The network is back.")

    def _close(self) -> None:
        self.network.suspensions.stop()
        if self._checking:
            self._checking.cancel()


def _finished_origins(reader: JobReader) -> list[str]:
    origins: list[str] = []
    for queue in reader.queues():
        if queue.pages and not queue.queued:
            origins += from_json(queue.notes).get("answered", ())
        if len(origins) >= _MOST_RECALLED:
            break
    return origins
