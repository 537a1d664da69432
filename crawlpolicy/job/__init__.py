"""Arguments, aliases and job files become one frozen, validated `Job`."""

from crawlpolicy.job.arguments import parse_job
from crawlpolicy.job.errors import ArgumentError
from crawlpolicy.job.identity import differences
from crawlpolicy.job.model import Job, UrlPriority
from crawlpolicy.job.names import argument_names
from crawlpolicy.job.seeds import SeedLine, read_seeds
from crawlpolicy.job.values import Repeated

__all__ = [
    "ArgumentError",
    "Job",
    "Repeated",
    "SeedLine",
    "UrlPriority",
    "argument_names",
    "differences",
    "parse_job",
    "read_seeds",
]
