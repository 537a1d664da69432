"""The kinds of page that a job learns before its first start is admitted."""

from dataclasses import replace
from typing import Any

from crawlpolicy.job import Job
from crawlpolicy.ledger.config import RunConfig
from crawlpolicy.ledger.messages import SampleRead
from crawlpolicy.ledger.unit_of_work import UnitOfWork
from crawlpolicy.policy.kinds import LearnedKinds
from crawlpolicy.store import jobs
from crawlpolicy.store.records import JobRecord
from crawlpolicy.store.tables import Tables

_SAMPLED = ("like", "types")


def with_stored_kinds(config: RunConfig, tables: Tables) -> RunConfig:
    """Every worker goes by what the first one has committed."""
    kinds = LearnedKinds.stored_in(jobs.options_of(tables.database, tables.job))
    if kinds is None or not kinds.is_settled:
        return config
    return replace(config, kinds=kinds)


def store_sample(work: UnitOfWork, sample: SampleRead) -> None:
    """The sample's pages count against the limits now, and not again when the crawl takes them."""
    jobs.add_options(work.tables.database, work.tables.job, sample.kinds.as_options())
    for host, pages in sample.pages.items():
        work.counts.pages += pages
        work.queues.edit(host).pages += pages


def has_poor_kinds(record: JobRecord, job: Job) -> bool:
    """Whether its round went by a sample so small that this run should begin with a better one."""
    kinds = LearnedKinds.stored_in(record.options)
    return kinds is not None and kinds.is_outdone_by(job.sample_size, restart=False)


def kept_kinds(record: JobRecord, job: Job, *, resumed: bool) -> dict[str, Any]:
    """The options that outlast a run. The kinds stay until there are better ones."""
    kinds, identity = LearnedKinds.stored_in(record.options), job.identity()
    if kinds is None or any(record.identity.get(key) != identity.get(key) for key in _SAMPLED):
        return {}
    return kinds._replace(is_settled=kinds.is_settled and resumed).as_options()
