"""Runs a command's requests through the crawl's middlewares, with no ledger and no items."""

from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import closing, suppress
from dataclasses import dataclass
from typing import Any, TypeVar

from scrapy import Spider
from scrapy.crawler import AsyncCrawlerProcess
from scrapy.settings import BaseSettings, Settings, default_settings

from crawlpolicy.frontier.fetcher import OffQueueFetcher
from crawlpolicy.job import Job
from crawlpolicy.network.extension import Network
from crawlpolicy.policy.roles import Roles
from crawlpolicy.reporting.logs import quieten
from crawlpolicy.sampling.sampler import Sampler
from crawlpolicy.spiders.setup import configure
from crawlpolicy.store.database import StoreMissing
from crawlpolicy.store.leases import Rests, resting_hosts
from crawlpolicy.store.location import connect, find_state

T = TypeVar("T")


@dataclass(frozen=True, slots=True)
class Session:
    """What a command fetches with."""

    fetcher: OffQueueFetcher
    network: Network
    roles: Roles
    settings: BaseSettings
    sampler: Sampler


def run_standalone(settings: Settings, job: Job, work: Callable[[Session], Awaitable[T]]) -> T:
    """Block until *work* is done, and give its result or raise its error."""
    quieten(settings)
    settings = settings.copy()
    configure(settings, job.model_copy(update={"warc": None}))
    # Of the crawl's components, only the downloader's are used.
    for name in ("FEEDS", "ITEM_PIPELINES", "ITEM_PIPELINES_BASE"):
        settings[name].clear()
    for name in ("SCHEDULER", "ITEM_PROCESSOR"):
        settings.set(name, getattr(default_settings, name), "cmdline")
    settings["SPIDER_MIDDLEWARES"].set(
        "crawlpolicy.middlewares.roles.RolesMiddleware", None, "cmdline"
    )
    settings["EXTENSIONS"].set("crawlpolicy.extensions.run.Run", None, "cmdline")
    settings.set("STATS_DUMP", False, "cmdline")
    rests = _rests(job, settings)
    results: list[T] = []
    errors: list[Exception] = []

    class Standalone(Spider):
        """Does the command's work in place of start requests."""

        name = "standalone"

        async def start(self) -> AsyncIterator[Any]:
            roles, network = job.roles(), Network.of(self.crawler)
            network.trust.add_job(job, roles.scope)
            fetcher = OffQueueFetcher(self.crawler, rests)
            sampler = Sampler(fetcher, network, job, roles, self.settings)
            session = Session(fetcher, network, roles, self.settings, sampler)
            try:
                results.append(await work(session))
            except Exception as error:
                errors.append(error)
            return
            yield

    process = AsyncCrawlerProcess(settings)
    crawling = process.crawl(Standalone)
    process.start()
    crawling.result()
    if errors:
        raise errors[0]
    if not results:
        raise KeyboardInterrupt
    return results[0]


def _rests(job: Job, settings: BaseSettings) -> Rests:
    """What hosts have asked of the state's crawls holds for a command too."""
    state = find_state(job.state, settings)
    with suppress(StoreMissing), closing(connect(state, create=False)) as database:
        return resting_hosts(database)
    return {}
