"""Fetches the example pages of `learn`, and other pages of their kind."""

import logging
from collections.abc import Mapping, Sequence

from crawlpolicy.document.fetched import Document
from crawlpolicy.policy.outcomes import Outcome, Verdict
from crawlpolicy.rules.induction import Example, Fields, check_examples
from crawlpolicy.sampling.sampler import SampleError, Sampler

logger = logging.getLogger(__name__)

_OTHER_PAGES = 8
_MOST_PAGES = 24
_STEP = 3


async def fetch_examples(
    sampler: Sampler, values: Mapping[str, Fields | Sequence[Fields]]
) -> tuple[list[Example], list[Document]]:
    """*values* are by URL, and the job is `like` them. Raises SampleError or ExampleError."""
    documents = sampler.documents = {}
    examples = []
    for typed, fields in values.items():
        url = await sampler.read_example(typed)
        if url not in documents:
            reason = "the page asks crawlers not to use it"
            raise SampleError(url, Verdict(Outcome.META_BLOCKED, reason))
        examples.append(Example(documents[url], fields))
    check_examples(examples)
    most = sampler.job.max_crawl
    if most is None:
        most = len(examples) + _MOST_PAGES
    logger.info("Looking for other pages of the same kind, to try the rules on")
    try:
        await _read_lookalikes(sampler, most)
    except SampleError as error:
        if sampler.network.hosts.closed:
            raise
        logger.warning("Going on with the pages read so far, since %s", error)
    others = [url for url in sampler.sample.lookalikes() if url in documents]
    return examples, [documents[url] for url in others[:_OTHER_PAGES]]


async def _read_lookalikes(sampler: Sampler, most: int) -> None:
    sample = sampler.sample
    await sampler.read_starts(most)
    for _ in range(2 * most):
        pages, best = sampler.pages.total(), sample.lookalikes()[:_OTHER_PAGES]
        unread = [url for url in best if url not in sample.pages]
        if pages >= most or (len(best) == _OTHER_PAGES and not unread):
            return
        if unread:
            await sampler.read(unread[0])
            continue
        await sampler.explore(min(most, pages + _STEP))
        if sampler.pages.total() == pages:
            return
