"""What a job's rules say of a URL, before any request."""

from collections.abc import Collection, Iterator
from typing import Any

from crawlpolicy.document.urls import without_credentials
from crawlpolicy.job import Job, parse_job, read_seeds
from crawlpolicy.policy.kinds import LearnedKinds
from crawlpolicy.policy.patterns import Wildcard
from crawlpolicy.policy.roles import Roles
from crawlpolicy.policy.scope import pattern_site
from crawlpolicy.store.reader import JobReader

#: The arguments that have a say in a verdict, or in what fetching a page gives.
RULE_ARGUMENTS = frozenset(
    {"seeds", "seeds_file", "pattern", "scope", "restrict_domain", "allowed_domains"}
    | {"crawl_patterns", "crawl_regex", "process_patterns", "process_regex", "html_patterns"}
    | {"max_depth", "max_hops", "url_priority", "sitemaps", "like", "types"}
)


def verdicts(
    job: Job, urls: Collection[str], kinds: LearnedKinds | None = None
) -> Iterator[dict[str, Any]]:
    """Judge each URL as a start if it is one, and otherwise as a link on a start's page."""
    bound = job.explicit or job.like or any(pattern_site(Wildcard(text)) for text in job.pattern)
    roles = (job if bound else job.model_copy(update={"scope": "any"})).roles(kinds)
    starts = set(map(without_credentials, job.seeds))
    if not job.explicit:
        starts.update(without_credentials(line.text) for line in job.starts())
    for line in read_seeds(job.seeds_file) if job.seeds_file else ():
        if line.url and (seed := without_credentials(line.url)) in urls:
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
        job = job.model_copy(update={"seeds": tuple(reader.seeds())})
    roles = job.roles(LearnedKinds.stored_in(reader.record.options))
    for seed, target in reader.tables.openings(after=-1):
        roles.scope.open_redirect(seed, target)
    return _verdict(job, roles, url, start=False)


def _verdict(job: Job, roles: Roles, url: str, *, start: bool) -> dict[str, Any]:
    judged = roles.judge(url, 0 if start else 1, seed=start, on_seed_page=True)
    scope_note = process_note = ""
    if url.startswith("http:") and judged.in_scope and not roles.scope.allows_http(url):
        # The crawl fetches the https:// URL in its place, with the roles of both.
        secure = roles.judge(f"https{url[4:]}", 1, on_seed_page=True)
        if secure.crawl > judged.crawl:
            judged = judged._replace(crawl=True, crawl_reason=secure.crawl_reason)
        if secure.process > judged.process:
            judged = judged._replace(process=True, process_reason=secure.process_reason)
        scope_note = "; it would be fetched over HTTPS, as no http:// seed admits it"
    if judged.process and job.html_patterns:
        process_note = "; its markup must also pass html_patterns"
    if judged.process and job.types and not roles.kinds.type_of(url):
        process_note += f"; its type must also be {' or '.join(job.types)}"
    reasons = {
        "in_scope": judged.scope_reason.replace("is linked", "if it is linked") + scope_note,
        "crawl": judged.crawl_reason,
        "process": judged.process_reason + process_note,
    }
    if not job.explicit:
        reasons = {
            name: text.replace("is a seed", "is an automatic start")
            for name, text in reasons.items()
        }
    return {"url": url, **{name: getattr(judged, name) for name in reasons}, "reasons": reasons}
