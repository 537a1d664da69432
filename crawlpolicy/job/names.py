"""The names that arguments go by, here and in requests written for Diffbot and FetchFox."""

from crawlpolicy.job.errors import ArgumentError, nearest, quoted, suggestion
from crawlpolicy.job.model import Job

ALIASES = {
    "start_urls": "seeds",
    "startUrls": "seeds",
    "urlCrawlPattern": "crawl_patterns",
    "urlCrawlRegEx": "crawl_regex",
    "urlProcessPattern": "process_patterns",
    "urlProcessRegEx": "process_regex",
    "pageProcessPattern": "html_patterns",
    "restrictDomain": "restrict_domain",
    "restrictSubdomain": "scope",
    "maxDepth": "max_depth",
    "maxHops": "max_hops",
    "maxToCrawl": "max_crawl",
    "max_visits": "max_crawl",
    "maxVisits": "max_crawl",
    "maxToProcess": "max_process",
    "maxToCrawlPerSubdomain": "max_crawl_per_host",
    "maxToProcessPerSubdomain": "max_process_per_host",
    "useCanonical": "use_canonical",
    "crawlDelay": "delay",
    "customHeaders": "headers",
    "onlyProcessIfNew": "only_new",
    "notifyWebhook": "webhook",
}

# Scrapyd keeps these two for itself, so they cannot be passed on their own.
JOB_FILE_ALIASES = {"name": "job_name", "priority": "url_priority"}

LISTS = frozenset(
    {"seeds", "pattern", "crawl_patterns", "process_patterns", "html_patterns"}
    | {"allowed_domains", "include", "headers", "like", "types", "watch", "key"}
)

#: What decides which items are made of a page, so that `reextract` can replace it.
EXTRACTION = ("extract", "rules", "rows", "include", "content", "key")

SCRAPYD = frozenset({"_job", "_version"})

_ROUNDS = "each run is one round; start rounds with cron"
_PROXIES = "set the https_proxy and http_proxy environment variables instead"
_NO_ACCOUNT = "no account is needed"
_NO_MODEL = "choose pages with pattern, and fields with extract or rules"
FOREIGN = {
    "token": _NO_ACCOUNT,
    "api_key": _NO_ACCOUNT,
    "apiKey": _NO_ACCOUNT,
    "useProxies": _PROXIES,
    "proxy": _PROXIES,
    "repeat": _ROUNDS,
    "maxRounds": _ROUNDS,
    "roundStart": _ROUNDS,
    "seedRecrawlFrequency": _ROUNDS,
    "pause": "stop a run with Ctrl-C; the same command resumes it",
    "delete": "use 'scrapy jobs --delete'",
    "notifyEmail": "use webhook to hear of a round's end",
    "obeyRobots": "only the ROBOTSTXT_OBEY setting decides that",
    "apiUrl": "choose what is extracted with extract or rules",
    "query": _NO_MODEL,
    "template": _NO_MODEL,
    "content_transform": _NO_MODEL,
    "contentTransform": _NO_MODEL,
    "max_extracts": "use max_process",
    "maxExtracts": "use max_process",
    "detach": "a crawl runs in the foreground",
}

# What people try first, and spelling alone would not lead back from.
_GUESSES = {
    "url": "seeds",
    "urls": "seeds",
    "domain": "allowed_domains",
    "limit": "max_crawl",
    "max_pages": "max_crawl",
    "max_items": "max_process",
    "user_agent": "bot_name",
}


def argument_names() -> list[str]:
    return [*Job.model_fields, *ALIASES, "job"]


def canonical(name: str, *, in_job: bool) -> str:
    """The field of `Job` that an argument sets."""
    if name in Job.model_fields:
        return name
    if name in ALIASES:
        return ALIASES[name]
    if name in JOB_FILE_ALIASES:
        if in_job:
            return JOB_FILE_ALIASES[name]
        raise ArgumentError(f"{name}: accepted only inside job; use {JOB_FILE_ALIASES[name]}")
    fields = [*Job.model_fields, *([] if in_job else ["job"])]
    known = {field: field for field in fields} | {alias: alias for alias in ALIASES}
    known |= JOB_FILE_ALIASES | _GUESSES
    likely = known.get(nearest(name, known) or "")
    if likely in ALIASES and likely != "restrictDomain":
        likely = f"{ALIASES[likely]} (or {likely})"
    advice = suggestion(likely) or "; crawl --help lists the arguments"
    raise ArgumentError(f"unknown argument {quoted(name)}{' in job' if in_job else ''}{advice}")
