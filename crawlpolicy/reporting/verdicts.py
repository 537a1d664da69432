"""What a job's rules say of a URL, before any request."""

from collections.abc import Collection, Iterator
from typing import Any

from crawlpolicy.job import Job, parse_job, read_seeds
from crawlpolicy.job.urls import without_credentials
from crawlpolicy.policy.patterns import Wildcard
from crawlpolicy.policy.roles import Roles
from crawlpolicy.policy.scope import pattern_site
from crawlpolicy.store.reading import JobReader
from crawlpolicy.store.records import Source

#: The arguments that have a say in a verdict, or in what fetching a page gives.
RULE_ARGUMENTS = frozenset(
    {"seeds", "seeds_file", "pattern", "scope", "restrict_domain", "allowed_domains"}
    | {"crawl_patterns", "crawl_regex", "process_patterns", "process_regex", "html_patterns"}
    | {"max_depth", "max_hops", "url_priority", "sitemaps"}
)


def verdicts(job: Job, urls: Collection[str]) -> Iterator[dict[str, Any]]:
    """Judge each URL as a start if it is one, and otherwise as a link on a start's page."""
    bound = job.explicit or any(pattern_site(Wildcard(text)) for text in job.pattern)
    roles = (job if bound else job.model_copy(update={"scope": "any"})).roles()
    starts = set(map(without_credentials, job.seeds))
    for line in read_seeds(job.seeds_file) if job.seeds_file else ():
        if line.url:
            roles.scope.open(line.url)
            if (seed := without_credentials(line.url)) in urls:
                starts.add(seed)
    for url in urls:
        verdict = _verdict(job, roles, url, start=url in starts)
        if not bound:
            verdict["reasons"]["in_scope"] = "no seed is given, so scope is not judged"
        yield verdict


def stored_verdict(reader: JobReader, url: str) -> dict[str, Any]:
    """What the rules of a job that has run would say of a link to `url`."""
    arguments = reader.record.identity | {"seeds_file": None}
    arguments["url_priority"] = {
        name: arguments.pop(f"url_priority.{name}") for name in ("only", "skip")
    }
    job, _ = parse_job(arguments, require_starts=False)
    if reader.record.identity["seeds_file"]:
        rest = "FROM urls WHERE job = ? AND source = ? AND url LIKE ?"
        seeds = reader.database.select("url", rest, [reader.record.id, Source.SEED.value, "http%"])
        job = job.model_copy(update={"seeds": tuple(seed for (seed,) in seeds)})
    roles = job.roles()
    for seed, target in reader.tables.openings(after=-1):
        roles.scope.open_redirect(seed, target)
    return _verdict(job, roles, url, start=False)


def _verdict(job: Job, roles: Roles, url: str, *, start: bool) -> dict[str, Any]:
    judged = roles.judge(url, 0 if start else 1, seed=start, on_seed_page=True)
    process_reason = judged.process_reason
    if judged.process and job.html_patterns:
        process_reason += "; its markup must also pass html_patterns"
    return {
        "url": url,
        "in_scope": judged.in_scope,
        "crawl": judged.crawl,
        "process": judged.process,
        "reasons": {
            "in_scope": judged.scope_reason.replace("is linked", "if it is linked"),
            "crawl": judged.crawl_reason,
            "process": process_reason,
        },
    }
