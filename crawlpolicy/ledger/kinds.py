"""The kinds of page that a job learns before its first start is admitted."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from crawlpolicy.ledger.config import RunConfig
from crawlpolicy.ledger.messages import SampleRead
from crawlpolicy.ledger.unit_of_work import UnitOfWork
from crawlpolicy.policy.kinds import LearnedKinds
from crawlpolicy.store import jobs
from crawlpolicy.store.tables import Tables


def with_stored_kinds(config: RunConfig, tables: Tables) -> RunConfig:
    """Every worker goes by what the first one has committed."""
    kinds = LearnedKinds.stored_in(jobs.options_of(tables.database, tables.job))
    if kinds is None:
        return config
    return replace(config, kinds=kinds)


def store_sample(work: UnitOfWork, sample: SampleRead) -> None:
    """The sample's pages count against the limits now, and not again when the crawl takes them."""
    jobs.add_options(work.tables.database, work.tables.job, sample.kinds.as_options())
    for host, pages in sample.pages.items():
        work.counts.pages += pages
        work.queues.edit(host).pages += pages


def kept_kinds(options: Mapping[str, Any], *, resumed: bool) -> dict[str, Any]:
    """The options that outlast a run. A sample that taught nothing is taken again next round."""
    kinds = LearnedKinds.stored_in(options)
    if kinds is None or not (resumed or kinds.like or kinds.types):
        return {}
    return kinds.as_options()
