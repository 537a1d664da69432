"""For `like` and `types`, a job's first run reads a sample before it crawls."""

import asyncio
import logging
from collections.abc import Callable, Mapping
from typing import Any

from scrapy.crawler import Crawler

from crawlpolicy.discovery.kinds import Kinds, Sample
from crawlpolicy.frontier.fetcher import OffQueueFetcher
from crawlpolicy.frontier.frontier import Frontier
from crawlpolicy.job import Job
from crawlpolicy.ledger.messages import SampleRead
from crawlpolicy.network.extension import Network
from crawlpolicy.policy.kinds import LearnedKinds
from crawlpolicy.policy.roles import Roles
from crawlpolicy.sampling.sampler import Sampler

logger = logging.getLogger(__name__)

_PAGES = 60


class Sampling:
    """Reads the sample if the job has no kinds yet, and adopts those that the ledger stores."""

    def __init__(
        self, crawler: Crawler, job: Job, roles: Roles, fail: Callable[[Exception], None]
    ) -> None:
        self._crawler, self._job, self._roles, self._fail = crawler, job, roles, fail
        self._task: asyncio.Task[None] | None = None
        self._is_adopted = False

    def begin(self, frontier: Frontier, options: Mapping[str, Any]) -> None:
        if self._job.is_sampled and LearnedKinds.stored_in(options) is None:
            self._task = asyncio.create_task(self._offer(frontier))

    def review(self, frontier: Frontier) -> None:
        """Call after each commit, before any of its tasks is fetched."""
        if frontier.kinds and not self._is_adopted:
            self._is_adopted = True
            self._roles.kinds.adopt(frontier.kinds)
            _announce(frontier.kinds)
            # Another worker may have been quicker.
            if self._task:
                self._task.cancel()

    async def close(self) -> None:
        if self._task:
            self._task.cancel()
            await asyncio.wait([self._task])

    async def _offer(self, frontier: Frontier) -> None:
        try:
            frontier.sample = await _read_sample(self._crawler, self._job, self._roles)
        except Exception as error:
            if not Network.of(self._crawler).hosts.closed:
                self._fail(error)
        frontier.sync_in(0)


async def _read_sample(crawler: Crawler, job: Job, roles: Roles) -> SampleRead:
    # The sample counts against a page limit, and must leave room for the crawl.
    limits = [limit for limit in (job.max_crawl, job.max_crawl_per_host) if limit is not None]
    most = min([_PAGES, *(limit // 2 for limit in limits)])
    logger.info("Reading up to %d pages to learn the site's kinds of page", most)
    if most < _PAGES // 3:
        logger.warning(
            "The page limit leaves a sample of only %d pages, and the job keeps what it learns "
            "from them. To try a job out, max_process is the better limit.",
            most,
        )
    sampler = Sampler(OffQueueFetcher(crawler), Network.of(crawler), job, roles, crawler.settings)
    await sampler.read_site(most, detect_types=bool(job.types))
    return SampleRead(await asyncio.to_thread(_learn, sampler.sample, job), sampler.pages)


def _announce(kinds: LearnedKinds) -> None:
    if kinds.like:
        logger.info("The pages that are like the example match the regex %s", kinds.like)
    for regex, name in kinds.types.items():
        logger.info("Pages have the type %s if they match %s", name, regex)


def _learn(sample: Sample, job: Job) -> LearnedKinds:
    kinds, like, types = Kinds(sample), None, {}
    if job.like:
        like = kinds.like(sample.examples)
    if job.types:
        types = {kind.regex: kind.type for kind in kinds.all() if kind.type and kind.is_typed}
    return LearnedKinds(like, types)
