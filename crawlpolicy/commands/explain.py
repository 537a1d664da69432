"""`scrapy explain`: why a URL was, or would be, taken or left."""

import argparse
import json
import sys
from collections.abc import Iterable
from contextlib import suppress
from typing import TYPE_CHECKING, Any

from scrapy.commands import ScrapyCommand

from crawlpolicy.commands import lookup
from crawlpolicy.reporting.logs import printable

if TYPE_CHECKING:
    from crawlpolicy.job import Job


class Command(ScrapyCommand):
    requires_crawler_process = False

    def syntax(self) -> str:
        return "URL... [-a NAME=VALUE]... [--fetch] [--json]"

    def short_desc(self) -> str:
        return "Say why a URL was, or would be, crawled, processed or skipped"

    def long_desc(self) -> str:
        return (
            "With rule arguments, such as -a process_patterns=/product/, judge each URL by them "
            "and make no request. Without, show what a job did with it and how it got there."
        )

    def add_options(self, parser: argparse.ArgumentParser) -> None:
        super().add_options(parser)
        lookup.add_job_options(parser)
        parser.add_argument(
            "--fetch",
            action="store_true",
            help="also request robots.txt and the page, and show its directives and its item",
        )
        parser.add_argument("--json", action="store_true", help="print one JSON object a line")

    def run(self, args: list[str], opts: argparse.Namespace) -> None:
        from crawlpolicy.reporting.history import history
        from crawlpolicy.reporting.verdicts import RULE_ARGUMENTS

        assert self.settings is not None
        with lookup.one_line_errors():
            urls = lookup.read_urls(args, "explain")
            job, warnings = lookup.read_job(opts)
            if opts.fetch or job.model_fields_set & RULE_ARGUMENTS:
                for warning in warnings:
                    print(f"warning: {printable(warning)}", file=sys.stderr)
                job = job.rendering_by_default(self.settings["CRAWLPOLICY_RENDER"])
                _show(self._try_rules(job, [*job.pages(urls)], fetch=opts.fetch), as_json=opts.json)
                return
            with lookup.open_job(lookup.read_choice(opts), self.settings) as reader:
                answers = (
                    history(reader, url, typed_scheme="://" in text)
                    for url, text in zip(urls, args, strict=True)
                )
                _show(answers, as_json=opts.json)

    def _try_rules(self, job: "Job", urls: list[str], *, fetch: bool) -> list[dict[str, Any]]:
        from crawlpolicy.policy.kinds import LearnedKinds
        from crawlpolicy.reporting.verdicts import verdicts
        from crawlpolicy.store.database import StoreError

        assert self.settings is not None
        kinds = None
        if job.is_sampled:
            with suppress(StoreError), lookup.open_job(job, self.settings) as reader:
                kinds = LearnedKinds.stored_in(reader.record.options)
        answers = list(verdicts(job, urls, kinds))
        if fetch:
            from crawlpolicy.standalone.probe import probe

            found = {each["url"]: each for each in probe(self.settings, job, [*{*urls}], kinds)}
            answers = [answer | found[answer["url"]] for answer in answers]
        return answers


def _show(answers: Iterable[dict[str, Any]], *, as_json: bool) -> None:
    if as_json:
        for answer in answers:
            print(json.dumps(answer))
        return
    from crawlpolicy.reporting.explanations import show_explanation
    from crawlpolicy.reporting.terminal import console

    out = console()
    for number, answer in enumerate(answers):
        out.line(min(number, 1))
        show_explanation(answer, out)
