"""`scrapy get`: pages or documents as Markdown, or as items."""

import argparse
import json
import sys
from functools import partial
from typing import TYPE_CHECKING

from scrapy.commands import ScrapyCommand
from scrapy.exceptions import UsageError

from crawlpolicy.commands import lookup
from crawlpolicy.reporting.logs import printable

if TYPE_CHECKING:
    from crawlpolicy.job import Job
    from crawlpolicy.standalone.items import FetchedItem

# They choose pages, which the command line has done, or need a job.
_CHOOSING = (
    "seeds", "seeds_file", "pattern", "like", "sitemaps", "max_crawl", "max_process", "max_hops",
    "max_depth", "only", "skip", "crawl_patterns", "crawl_regex", "process_patterns",
    "process_regex", "follow", "details", "join", "key",
)  # fmt: skip


class Command(ScrapyCommand):
    requires_crawler_process = False

    def syntax(self) -> str:
        return "URL... [-a NAME=VALUE]... [--json]"

    def short_desc(self) -> str:
        return "Print a page or a document as Markdown"

    def long_desc(self) -> str:
        return (
            "Fetch each URL under a crawl's rules and pace, and print its main content. No job is "
            "stored. Where a URL gives nothing, the reason goes to stderr and the exit code is 1."
        )

    def add_options(self, parser: argparse.ArgumentParser) -> None:
        super().add_options(parser)
        lookup.add_job_options(parser, "the crawl's content, extract, rules, render and so on")
        parser.add_argument("--json", action="store_true", help="print each item, one a line")

    def run(self, args: list[str], opts: argparse.Namespace) -> None:
        from crawlpolicy.standalone.get import get

        assert self.settings is not None
        # Only what goes wrong belongs on stderr, unless the command line asks for more.
        self.settings.set("LOG_LEVEL", "WARNING", "project")
        with lookup.one_line_errors():
            urls = lookup.read_urls(args, "get")
            job = _job(urls, opts).rendering_by_default(self.settings["CRAWLPOLICY_RENDER"])
            show = partial(_show, as_json=opts.json, names_url=len(urls) > 1)
            if not get(self.settings, job, job.pages(urls), show):
                self.exitcode = 1


def _job(urls: list[str], opts: argparse.Namespace) -> "Job":
    from crawlpolicy.job import parse_job

    arguments = lookup.read_arguments(opts)
    lookup.refuse_outputs(arguments)
    job, warnings = parse_job(arguments, require_starts=False)
    for name in job.model_fields_set.intersection(_CHOOSING):
        raise UsageError(f"{name}: get reads only the URLs that it is given; give it to crawl")
    if job.extract == "url":
        raise UsageError("extract: url gives no content; leave it out")
    if job.records and not opts.json:
        raise UsageError("rows: records are printed only as items; add --json")
    for warning in warnings:
        print(f"warning: {printable(warning)}", file=sys.stderr)
    if not opts.json:
        arguments["include"] = "markdown"
    return parse_job(arguments | {"seeds": urls})[0]


def _show(url: str, answer: "FetchedItem", *, as_json: bool, names_url: bool) -> bool:
    """Return whether there was something to print."""
    from crawlpolicy.extraction.markdown.syntax import from_plain_text
    from crawlpolicy.standalone.get import items_of

    items, state = items_of(url, answer), answer.fetched.state
    if answer.extraction is None:
        _complain("error", url, f"{answer.verdict.outcome.name}: {answer.verdict.reason}")
        return False
    # Other notes, such as that it was rendered, say nothing against the item.
    note = state.note if state.partial or answer.extraction.note else None
    if as_json:
        lines = [json.dumps(item, default=str) for item in items]
    else:
        text = str(items[0].get("text") or "")
        lines = str(items[0].get("markdown") or from_plain_text(text)).splitlines()
    if not lines:
        _complain("error", url, note or "it has no text, or is of a format that is not read")
        return False
    if note:
        _complain("warning", url, note)
    if names_url and not as_json:
        lines = [f"Source: {from_plain_text(state.url)}", "", *lines, ""]
    for line in lines:
        # Markdown is UTF-8, whatever the locale.
        sys.stdout.buffer.write("\t".join(map(printable, line.split("\t"))).encode() + b"\n")
    sys.stdout.buffer.flush()
    return True


def _complain(level: str, url: str, reason: str) -> None:
    print(printable(f"{level}: {url}: {reason}"), file=sys.stderr)
