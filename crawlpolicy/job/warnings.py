"""Arguments that are valid but probably not what the user meant."""

import re
from collections.abc import Iterator

from crawlpolicy.document.urls import without_credentials, without_route
from crawlpolicy.job.errors import quoted
from crawlpolicy.job.model import Job
from crawlpolicy.policy.patterns import Wildcard

_REGEX_SYNTAX = re.compile(r"\\|\.[*+]|\[.+\]|\(\?|\||\{\d+,?\d*\}|\)[+?]")
_WHOLE_SITE = re.compile(r"(?:(?:index|default|home)\.\w+)?|.*(?:\.(?:xml|gz|rss|atom|txt))")


def likely_mistakes(job: Job) -> list[str]:
    return [
        *_stage("crawl", job.crawl_patterns, job.crawl_regex),
        *_stage("process", job.process_patterns, job.process_regex),
        *_wildcards(job),
        *_seeds(job),
        *_routes(job),
        *_browser(job),
        *_pace(job),
    ]


def _stage(role: str, patterns: tuple[str, ...], regex: str | None) -> Iterator[str]:
    if patterns and regex:
        yield f"{role}_patterns is ignored, because {role}_regex replaces it"
        return
    for text in patterns:
        start = f"{role}_patterns: {quoted(text)}"
        if _REGEX_SYNTAX.search(text):
            yield (
                f"{start} looks like a regex but is matched as plain text; "
                f"use {role}_regex, or separate patterns with ||"
            )
        elif "*" in text:
            other = "pattern" if role == "process" else "crawl_regex"
            yield f"{start} holds a *, which is no wildcard here; leave it out, or use {other}"
        elif text.removeprefix("!").startswith("^/"):
            yield f"{start} never matches, because ^ anchors at the URL's scheme, not its path"
        if "," in text:
            yield f"{start} is one pattern with a comma in it; separate patterns with ||"


def _wildcards(job: Job) -> Iterator[str]:
    lists = {"pattern": job.pattern} | {
        f"url_priority.{name}": texts for name, texts in job.url_priority
    }
    for name, texts in lists.items():
        for text in texts:
            if "/" not in text.rpartition("://")[2] and not Wildcard(text).matches("http://a/b"):
                yield (
                    f"{name}: {quoted(text)} has no path, so it matches only a home page; "
                    "a wildcard pattern is a host and a path, as in shop.example/* or */*.pdf"
                )
            elif re.search(r",\s*https?://", text):
                yield f"{name}: {quoted(text)} is one pattern; separate patterns with ||"


def _seeds(job: Job) -> Iterator[str]:
    seeds = [without_credentials(seed) for seed in job.seeds]
    for seed in seeds:
        if "*" in seed:
            yield f"seeds: {quoted(seed)} is fetched as it stands; wildcards belong in pattern"
        elif re.search(r",https?://", seed):
            yield f"seeds: {quoted(seed)} is one URL; separate seeds with || or spaces, not commas"

    follows_links = job.sitemaps != "only" and 0 not in (job.max_depth, job.max_hops)
    follows_links &= not job.follows_next
    if job.scope not in ("auto", "host", "domain") or not follows_links:
        return
    parts = {seed: without_route(seed).partition("?")[0].split("/", 3)[2:] for seed in seeds}
    whole = {host for host, path in parts.values() if _WHOLE_SITE.fullmatch(path)}
    if seed := next((seed for seed, (host, _) in parts.items() if host not in whole), ""):
        yield (
            f"The seed {quoted(seed)} has a path, but its whole site is in scope; "
            "add -a scope=subtree to stay below it"
        )


def _routes(job: Job) -> Iterator[str]:
    given = (*job.seeds, *job.pattern, *job.crawl_patterns, *job.process_patterns)
    routed = [each for each in given if re.search(r"#[/!]", each)]
    if routed and job.render == "never":
        yield f"{quoted(routed[0])} has a route after #, which counts only when rendering"


def _browser(job: Job) -> Iterator[str]:
    for name in sorted({"click", "allow_post"} & job.model_fields_set):
        if not job.has_routes:
            yield f"{name} has no effect without a browser; add render=auto"


def _pace(job: Job) -> Iterator[str]:
    if job.delay and job.concurrency and job.concurrency > 1:
        yield "concurrency has no effect unless delay=0: with a gap, requests go one at a time"
