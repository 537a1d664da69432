"""The job that `reextract` extracts by: the stored one, with some arguments replaced."""

from collections.abc import Mapping

from crawlpolicy.job import ArgumentError, Job, parse_job
from crawlpolicy.job.names import EXTRACTION
from crawlpolicy.store.records import JobRecord


def job_with(record: JobRecord, arguments: Mapping[str, object]) -> Job:
    """An empty value takes the job's own away."""
    own = {name: record.identity.get(name) for name in (*EXTRACTION, "details", "join")}
    if "markdown" in record.options["columns"] and "markdown" not in record.identity["include"]:
        # The job's `folder` has asked for it.
        own["include"] = [*record.identity["include"], "markdown"]
    job, _ = parse_job(own | dict(arguments), require_starts=False)
    if job.extract == "url":
        raise ArgumentError("extract: url reads no page; choose another, as in extract=auto")
    if "input" in job.include and "input" not in record.identity["include"]:
        raise ArgumentError("include: the job was crawled without input, and has not kept it")
    return job
