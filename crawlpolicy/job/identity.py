"""What makes two commands the same job, so that the second goes on where the first stopped."""

import hashlib
import json
import re
from collections.abc import Iterable, Mapping

from pydantic import JsonValue

from crawlpolicy.document.urls import authority_of, without_credentials
from crawlpolicy.policy.patterns import Wildcard

_SHOWN = 3


def derived_name(starts: list[str], patterns: Iterable[str], identity: object) -> str:
    """A host of the job, for people, and a digest of its identity, to tell jobs apart."""
    hosts = [authority_of(without_credentials(url)) for url in starts]
    host = min(hosts or [Wildcard(text).host for text in patterns], default="")
    label = re.sub(r"[^a-z0-9.-]+|^www\.", "", re.sub(r":[\d*]+$", "", host)).strip(".-")
    digest = hashlib.sha256(json.dumps(identity, sort_keys=True).encode()).hexdigest()
    return f"{label[:60] or 'job'}-{digest[:8]}"


def differences(old: Mapping[str, JsonValue], new: Mapping[str, JsonValue]) -> list[str]:
    """A phrase for each argument in which two identities differ."""
    return [
        _difference(name, old.get(name), new.get(name))
        for name in {**new, **old}
        if old.get(name) != new.get(name)
    ]


def unordered(texts: Iterable[str]) -> JsonValue:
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
