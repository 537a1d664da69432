"""What a job did with a URL, and how it came upon it."""

from collections.abc import Iterator
from typing import Any

from crawlpolicy.document.urls import without_route
from crawlpolicy.reporting.verdicts import stored_verdict
from crawlpolicy.store.reader import JobReader, LedgerEntry


def history(reader: JobReader, url: str, *, typed_scheme: bool = True) -> dict[str, Any]:
    """The URL's row with its `path` from a start, or what can be said of a URL that has none."""
    if reader.record.identity.get("render") == "never" and reader.entry(url) is None:
        url = without_route(url)
    entry = reader.entry(url)
    if entry is None and not typed_scheme:
        entry = reader.entry(_other_scheme(url))
    if entry is not None:
        return entry._asdict() | {"path": _path(reader, entry), "job": reader.record.name}
    further = " yet" if reader.record.counts.pending else ""
    return {
        "url": url,
        "outcome": None,
        "reason": f"was not met: it is no start, and no page or sitemap read{further} links to it",
        "path": [],
        "job": reader.record.name,
        "similar": [other for other in _spellings(url) if reader.entry(other)],
        "rules": stored_verdict(reader, url),
    }


def _path(reader: JobReader, entry: LedgerEntry) -> list[str]:
    path = {entry.url: None}
    step: LedgerEntry | None = entry
    while step and step.parent_url and step.parent_url not in path:
        path[step.parent_url] = None
        step = reader.entry(step.parent_url)
    return list(reversed(path))


def _other_scheme(url: str) -> str:
    return f"http{url[5:]}" if url.startswith("https:") else f"https{url[4:]}"


def _spellings(url: str) -> Iterator[str]:
    """URLs that a person would take for the same one."""
    for spelling in url, _other_scheme(url):
        scheme, _, host, rest = spelling.split("/", 3)
        path, mark, query = f"/{rest}".partition("?")
        other_path = path.removesuffix("/") if path.endswith("/") else f"{path}/"
        other_host = host.removeprefix("www.") if host.startswith("www.") else f"www.{host}"
        for name in host, other_host:
            for tail in dict.fromkeys([path + mark + query, other_path + mark + query, path]):
                yield f"{scheme}//{name}{tail}"
