"""Samples a site for `survey`."""

import logging

from scrapy.settings import Settings

from crawlpolicy.discovery.kinds import Kinds
from crawlpolicy.frontier.sampler import Sampler, type_pool
from crawlpolicy.job import ArgumentError, Job
from crawlpolicy.reporting.survey import Survey
from crawlpolicy.standalone.session import Session, run_standalone

logger = logging.getLogger(__name__)

_PAGES = 60


def survey(settings: Settings, job: Job) -> Survey:
    """Raises SampleError if the site cannot be read."""
    most = job.max_crawl
    if most is None:
        most = _PAGES
    if not most:
        raise ArgumentError("max_crawl: a survey needs at least one page")

    async def sample(session: Session) -> Survey:
        logger.info("Reading the sitemaps and up to %d pages", most)
        pool = type_pool(session.settings)
        sampler = Sampler(session.fetcher, session.network, job, session.roles, pool)
        try:
            await sampler.read_starts(most)
            await sampler.explore(most)
        finally:
            await pool.close()
        if sampler.failure and not sampler.sample.pages:
            raise sampler.failure
        return Survey(
            kinds=Kinds(sampler.sample).all(),
            pages=len(sampler.sample.pages),
            known=len(sampler.sample.known),
            unread_sitemaps=sampler.unread_sitemaps,
        )

    return run_standalone(settings, job, sample)
