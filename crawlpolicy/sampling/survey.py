"""Samples a site for `survey`."""

import logging

from crawlpolicy.discovery.kinds import Kinds
from crawlpolicy.job import ArgumentError
from crawlpolicy.policy.kinds import FULL_SAMPLE
from crawlpolicy.reporting.survey import Survey
from crawlpolicy.sampling.sampler import Sampler

logger = logging.getLogger(__name__)


async def survey(sampler: Sampler) -> Survey:
    """Raises SampleError if the site cannot be read."""
    most = sampler.job.max_crawl
    if most is None:
        most = FULL_SAMPLE
    if not most:
        raise ArgumentError("max_crawl: a survey needs at least one page")
    logger.info("Reading the sitemaps and up to %d pages", most)
    async with sampler.detecting_types():
        await sampler.read_starts(most)
        await sampler.explore(most)
    if sampler.failure and not sampler.sample.pages:
        raise sampler.failure
    return Survey(
        kinds=Kinds(sampler.sample).all(),
        pages=len(sampler.sample.pages),
        known=len(sampler.sample.known),
        unread_sitemaps=sampler.unread_sitemaps,
    )
