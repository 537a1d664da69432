"""For `like` and `types`, a round begins by learning the kinds of page, or by checking them."""

import asyncio
import logging
import re
from collections.abc import Callable, Sequence
from contextlib import nullcontext
from itertools import islice

from scrapy.crawler import Crawler

from crawlpolicy.discovery.kinds import Kinds, PageKind
from crawlpolicy.discovery.urls.template import family_of
from crawlpolicy.frontier.fetcher import OffQueueFetcher
from crawlpolicy.frontier.frontier import Frontier
from crawlpolicy.job import Job
from crawlpolicy.ledger.messages import SampleRead
from crawlpolicy.ledger.thread import LedgerThread
from crawlpolicy.network.extension import Network
from crawlpolicy.policy.kinds import FAIR_SAMPLE, TELLING_FIELDS, LearnedKinds
from crawlpolicy.policy.roles import Roles
from crawlpolicy.sampling.sampler import Sampler
from crawlpolicy.store.leases import resting_hosts
from crawlpolicy.store.reader import JobReader

logger = logging.getLogger(__name__)

#: So many of the job's items are asked for when an example is not where it was.
_WITNESSES = 3


class Sampling:
    """Reads the sample if the job has no kinds yet, and adopts those that the ledger stores."""

    def __init__(
        self, crawler: Crawler, job: Job, roles: Roles, fail: Callable[[Exception], None]
    ) -> None:
        self._crawler, self._job, self._roles, self._fail = crawler, job, roles, fail
        self._task: asyncio.Task[None] | None = None
        self._is_adopted = False

    def begin(self, frontier: Frontier, ledger: LedgerThread) -> None:
        kinds = LearnedKinds.stored_in(ledger.start.record.options)
        if self._job.is_sampled and not (kinds and kinds.is_settled):
            self._task = asyncio.create_task(self._offer(frontier, ledger, kinds))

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

    async def _offer(
        self, frontier: Frontier, ledger: LedgerThread, earlier: LearnedKinds | None
    ) -> None:
        crawler, network = self._crawler, Network.of(self._crawler)
        try:
            rests = await ledger.read(lambda reader: resting_hosts(reader.database))
            fetcher = OffQueueFetcher(crawler, rests)
            sampler = Sampler(fetcher, network, self._job, self._roles, crawler.settings)
            async with sampler.detecting_types() if self._job.types else nullcontext():
                if earlier and (earlier.like or earlier.types):
                    kinds = await _review(sampler, earlier, await ledger.read(_some_items))
                else:
                    kinds = await _learn(sampler, self._job.like)
            frontier.sample = SampleRead(kinds._replace(is_settled=True), sampler.pages)
        except Exception as error:
            if not network.hosts.closed:
                self._fail(error)
        frontier.sync_in(0)


async def _learn(sampler: Sampler, examples: Sequence[str]) -> LearnedKinds:
    job, most = sampler.job, sampler.job.sample_size
    logger.info("Reading up to %d pages to learn the site's kinds of page", most)
    if most < FAIR_SAMPLE:
        logger.warning(
            "The page limit leaves a sample of only %d pages; a run with a higher one begins "
            "again. To try a job out, max_process is the better limit.",
            most,
        )
    for url in examples:
        await sampler.read_example(url)
    await sampler.read_starts(most)
    await sampler.explore(most)

    def classify() -> LearnedKinds:
        kinds = Kinds(sampler.sample)
        like = kinds.like(sampler.sample.examples) if job.like else None
        types, complete = types_of(kinds.all() if job.types else ())
        return LearnedKinds(like, types, complete, min(most, FAIR_SAMPLE))

    return await asyncio.to_thread(classify)


def types_of(kinds: Sequence[PageKind]) -> tuple[dict[str, str], list[str]]:
    """As in `LearnedKinds`. The biggest kinds come first."""
    typed = [(kind, kind.type) for kind in kinds if kind.type and kind.is_typed]
    biggest = {name: kind for kind, name in reversed(typed)}
    complete = [name for name in TELLING_FIELDS if name in biggest and biggest[name].is_complete]
    return {kind.regex: name for kind, name in typed}, complete


async def _review(sampler: Sampler, earlier: LearnedKinds, items: list[str]) -> LearnedKinds:
    """Keep what an earlier round learned, unless the site has moved or a better sample is due."""
    job, alike = sampler.job, re.compile(earlier.like or "").search
    places = {url: await sampler.locate(url, alike) for url in job.like}
    strays = [url for url, place in places.items() if not (place and alike(place))]
    if not strays:
        is_due = earlier.is_outdone_by(job.sample_size, restart=job.restart)
        return await _learn(sampler, job.like) if is_due else earlier
    # One product may just lead to its category now, so others of its kind must have moved too.
    example = strays[0]
    others = dict.fromkeys(url for url in items if url not in places and alike(url))
    nearest = sorted(others, key=lambda url: family_of(url) != family_of(example))
    witnesses = nearest[: min(_WITNESSES, job.sample_size)]
    found = [places[example], *[await sampler.locate(url, alike) for url in witnesses]]
    targets = sorted({url for url in found if url})
    if any(map(alike, targets)) or len(targets) < min(2, len(found)):
        logger.warning("The example %s is not there. The job keeps the regex that it has.", example)
        return earlier._replace(sample_size=FAIR_SAMPLE)
    logger.warning(
        "The site has moved pages, as to %s. These count as like the example.", targets[0]
    )
    kinds = await _learn(sampler, targets)
    return kinds._replace(like=f"{kinds.like}|{earlier.like}")


def _some_items(reader: JobReader) -> list[str]:
    return [entry.url for entry in islice(reader.tables.catalog.entries(), 1000)]


def _announce(kinds: LearnedKinds) -> None:
    if kinds.like:
        logger.info("The pages that are like the example match the regex %s", kinds.like)
    for regex, name in kinds.types.items():
        logger.info("Pages have the type %s if they match %s", name, regex)
