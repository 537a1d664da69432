"""robots.txt (RFC 9309): nothing is requested from an origin until its rules are known."""

import asyncio
import logging
from collections.abc import Callable
from functools import partial
from time import monotonic
from typing import NamedTuple, TypeVar

from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.exceptions import IgnoreRequest
from scrapy.http import Response

from crawlpolicy.middlewares.base import Middleware
from crawlpolicy.network.extension import OriginRules
from crawlpolicy.network.hosts import INTERRUPTED
from crawlpolicy.network.requests import Kind, Refused, RequestState, Unreachable, state_of
from crawlpolicy.network.responses import redirect_target
from crawlpolicy.policy.outcomes import Outcome, Verdict
from crawlpolicy.policy.robots import Robots
from crawlpolicy.policy.usage import TdmRep

logger = logging.getLogger(__name__)

T = TypeVar("T")

_MOST_REDIRECTS = 5
_LONG_TO_PARSE = 16 * 1024


class _File(NamedTuple):
    """A body that waits in the `Spool` to be parsed."""

    load: Callable[[], bytes]
    size: int


class _Background:
    """Does long work in a thread, one piece at a time, so that other hosts go on meanwhile."""

    def __init__(self) -> None:
        self._turn = asyncio.Lock()
        self._rests_until = 0.0

    async def run(self, work: Callable[[], T]) -> T:
        async with self._turn:
            # Beside a busy thread, others wait for the GIL after each system call. So it rests
            # for as long as it has worked.
            await asyncio.sleep(max(0.0, self._rests_until - monotonic()))
            started = monotonic()
            result = await asyncio.to_thread(work)
            self._rests_until = 2 * monotonic() - started
            return result


class RobotsMiddleware(Middleware):
    """Fetches each origin's robots.txt once, and refuses what it forbids."""

    def __init__(self, crawler: Crawler) -> None:
        super().__init__(crawler)
        self._timeout = min(
            crawler.settings.getfloat("CRAWLPOLICY_ROBOTS_TIMEOUT"),
            crawler.settings.getfloat("DOWNLOAD_TIMEOUT"),
        )
        self._locks: dict[tuple[str, Kind], asyncio.Lock] = {}
        self._parsing, self._judging = _Background(), _Background()
        if not self.network.obeys_robots:
            logger.warning(
                "ROBOTSTXT_OBEY is off: robots.txt is ignored. Use this on your own site."
            )

    async def process_request(self, request: Request) -> None:
        state = state_of(request)
        if state.kind is Kind.ROBOTS:
            return
        known = self.network.rules_of(state.origin)
        site = known or await self._learn(state, Kind.ROBOTS)
        if site.failure:
            raise Refused(site.failure)
        verdict = site.robots.judge_quickly(state.sent_url)
        if verdict is None:
            verdict = await self._judging.run(lambda: site.robots.judge(state.sent_url))
        if not verdict.ok:
            raise Refused(verdict)
        if self.network.purpose and site.load_tdmrep is None and state.kind is Kind.PAGE:
            await self._learn(state, Kind.RESOURCE)
        elif known:
            return
        hosts = self.network.hosts
        if state.gives_way(hosts[state.host].pace.ready_at - hosts.clock.now()):
            raise Refused(INTERRUPTED)

    async def _learn(self, state: RequestState, kind: Kind) -> OriginRules:
        """Fetch robots.txt or else tdmrep.json, once however many requests wait for it."""
        key = (state.origin, kind)
        self.network.hosts.count_waiting(+1)
        try:
            with state.blocked(self.network.hosts.clock.now()):
                async with self._locks.setdefault(key, asyncio.Lock()):
                    site = self.network.rules_of(state.origin) or await self._read_robots(state)
                    if kind is Kind.RESOURCE and site.load_tdmrep is None:
                        site.load_tdmrep = await self._read_tdmrep(state)
                    self._locks.pop(key, None)
                    return site
        finally:
            self.network.hosts.count_waiting(-1)

    async def _read_robots(self, page: RequestState) -> OriginRules:
        network = self.network
        if not network.obeys_robots:
            return network.learn_robots(page.origin, Robots(), 0)
        host = network.hosts[page.host]
        try:
            file = self._file(await self._fetch(f"{page.origin}/robots.txt", Kind.ROBOTS, page))
        except Refused as refusal:
            outcome, reason = refusal.verdict
            if outcome is Outcome.PENDING:
                raise
            # An address where nothing ever listened is a broken link, not a site in trouble.
            broken = isinstance(refusal, Unreachable) and page.origin not in host.answered
            if broken or outcome is Outcome.INSECURE:
                site = OriginRules(Robots, network.hosts.clock.now(), failure=refusal.verdict)
                network.origins[page.origin] = site
                return site
            host.stop(f"robots.txt is unavailable ({reason}), which allows nothing")
            raise Refused(Verdict(Outcome.HOST_STOPPED, str(host.stopped))) from None
        robots = await self._parse(file, partial(Robots.parse, token=network.bot))
        site = network.learn_robots(page.origin, robots, file.size)
        # The host's next worker asks for a long file again, rather than parse it on its loop.
        site.body = file.load() if file.size <= _LONG_TO_PARSE else None
        network.hosts.on_change(host)
        return site

    async def _read_tdmrep(self, page: RequestState) -> Callable[[], TdmRep]:
        url = f"{page.origin}/.well-known/tdmrep.json"
        try:
            file = self._file(await self._fetch(url, Kind.RESOURCE, page))
        except Refused as refusal:
            if refusal.verdict.outcome in (Outcome.PENDING, Outcome.HOST_STOPPED):
                raise
            file = self._file(b"")
        return self.network.spool.keep(await self._parse(file, TdmRep.parse), file.size)

    def _file(self, body: bytes) -> _File:
        return _File(self.network.spool.keep(body, len(body)), len(body))

    async def _parse(self, file: _File, parse: Callable[[bytes], T]) -> T:
        if file.size <= _LONG_TO_PARSE:
            return parse(file.load())
        return await self._parsing.run(lambda: parse(file.load()))

    async def _fetch(self, url: str, kind: Kind, page: RequestState) -> bytes:
        """The file's body, which is empty if the site has none."""
        redirects = 0
        upgraded = False
        while redirects <= _MOST_REDIRECTS:
            state = RequestState(url, kind, plain_http=page.plain_http)
            state.despite_shutdown = page.despite_shutdown
            response = await self._download(state)
            if state.failure and (response.status >= 500 or response.status in (408, 429)):
                raise Refused(state.failure)
            if 200 <= response.status < 300:
                # Half a rule would be another rule.
                cut = "truncated" in response.flags
                end = max(response.body.rfind(b"\n"), response.body.rfind(b"\r")) if cut else None
                return response.body[:end]
            if (target := _redirect_target(response)) is None:
                return b""
            url = target
            upgraded |= "internal" in response.flags
            redirects += "internal" not in response.flags
        if upgraded:
            raise Refused(Verdict(Outcome.INSECURE, "robots.txt keeps redirecting to plain HTTP"))
        return b""

    async def _download(self, state: RequestState) -> Response:
        meta = {"download_timeout": self._timeout, "dont_cache": True}
        try:
            return await state.download(self.crawler, meta)
        except Refused:
            raise
        except IgnoreRequest as error:
            raise Refused(Verdict(Outcome.INVALID_URL, str(error) or "it was ignored")) from None


def _redirect_target(response: Response) -> str | None:
    try:
        return redirect_target(response)
    except ValueError:
        return None
