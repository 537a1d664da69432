"""What makes two commands the same job, so that the second goes on where the first stopped."""

import hashlib
import json
import re
from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING

from pydantic import JsonValue

from crawlpolicy.document.urls import authority_of, without_credentials
from crawlpolicy.policy.patterns import Wildcard

if TYPE_CHECKING:
    from crawlpolicy.job.model import Job

_SHOWN = 3


def describe(job: "Job") -> dict[str, JsonValue]:
    return {
        "seeds": _unordered(map(without_credentials, job.seeds)),
        "seeds_file": job.seed_summary.digest if job.seed_summary else None,
        "pattern": _unordered(job.pattern),
        "crawl_patterns": _unordered(() if job.crawl_regex else job.crawl_patterns),
        "crawl_regex": job.crawl_regex,
        "process_patterns": _unordered(() if job.process_regex else job.process_patterns),
        "process_regex": job.process_regex,
        "html_patterns": _unordered(job.html_patterns),
        "scope": job.scope,
        "restrictDomain": job.restrict_domain,
        "allowed_domains": _unordered(job.allowed_domains),
        "max_depth": job.max_depth,
        "max_hops": job.max_hops,
        "url_priority.only": _unordered(job.url_priority.only),
        "url_priority.skip": _unordered(job.url_priority.skip),
        "sitemaps": job.sitemaps,
        "use_canonical": job.use_canonical,
        "extract": job.extract,
        # By way of JSON, so that it equals what comes back from the store.
        "rules": None if job.rules is None else json.loads(json.dumps(job.rules.source)),
        "include": _unordered(job.include),
        "render": job.render,
        # These two choose which of a site's wishes apply.
        "bot_name": job.bot_name.lower(),
        "purpose": job.purpose,
    }


def derived_name(job: "Job") -> str:
    """A host of the job, for people, and a digest of its identity, to tell jobs apart."""
    starts = [*job.seeds, *([job.seed_summary.first_url] if job.seed_summary else [])]
    hosts = [authority_of(without_credentials(url)) for url in starts]
    host = min(hosts or [Wildcard(text).host for text in job.pattern], default="")
    label = re.sub(r"[^a-z0-9.-]+|^www\.", "", re.sub(r":[\d*]+$", "", host)).strip(".-")
    digest = hashlib.sha256(json.dumps(job.identity(), sort_keys=True).encode()).hexdigest()
    return f"{label[:60] or 'job'}-{digest[:8]}"


def differences(old: Mapping[str, JsonValue], new: Mapping[str, JsonValue]) -> list[str]:
    """A phrase for each argument in which two identities differ."""
    return [
        _difference(name, old.get(name), new.get(name))
        for name in {**new, **old}
        if old.get(name) != new.get(name)
    ]


def _unordered(texts: Iterable[str]) -> JsonValue:
    return [*sorted(set(texts))]


def _difference(name: str, old: JsonValue, new: JsonValue) -> str:
    if name in ("seeds_file", "rules"):
        if old is None or new is None:
            return f"{name} was {'added' if old is None else 'removed'}"
        return "seeds_file holds other URLs" if name == "seeds_file" else "rules changed"
    if isinstance(old, list) and isinstance(new, list):
        changes = {"gained": {*map(str, new)} - {*old}, "lost": {*map(str, old)} - {*new}}
        phrases = (f"{verb} {_some(texts)}" for verb, texts in changes.items() if texts)
        return f"{name} {' and '.join(phrases)}"
    return f"{name} was {_shown(old)} and is now {_shown(new)}"


def _some(texts: set[str]) -> str:
    more = len(texts) - _SHOWN
    return ", ".join(sorted(texts)[:_SHOWN]) + (f" and {more} more" if more > 0 else "")


def _shown(value: JsonValue) -> str:
    if value is None:
        return "not set"
    return value if isinstance(value, str) else json.dumps(value)
