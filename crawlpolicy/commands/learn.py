"""`scrapy learn`: custom rules from example pages and the values that they show."""

import argparse
import json
import sys
from contextlib import suppress
from itertools import islice
from typing import TYPE_CHECKING

from scrapy.commands import ScrapyCommand
from scrapy.settings import BaseSettings

from crawlpolicy.commands import lookup
from crawlpolicy.reporting.logs import printable

if TYPE_CHECKING:
    from rich.console import Console

    from crawlpolicy.job import Job
    from crawlpolicy.rules.induction import LearnedRules
    from crawlpolicy.standalone.kept import KeptExamples

_LONGEST_VALUE = 60
_PAGES_SHOWN = 8
_ROWS_SHOWN = 5


class Command(ScrapyCommand):
    requires_crawler_process = False

    def syntax(self) -> str:
        return "-a examples=FILE [-a NAME=VALUE]... [-O rules.json]"

    def short_desc(self) -> str:
        return "Write the rules that find your own fields, from an example page"

    def long_desc(self) -> str:
        return (
            'examples is a file or inline JSON: {"URL": {"field": "value as the page shows it"}}. '
            "A list as the value asks for every match. For a listing, give a row or two: "
            '{"URL": [{"name": ..., "price": ...}]}. The rules are tried on other pages of the '
            "site, and what they find there is shown."
        )

    def add_options(self, parser: argparse.ArgumentParser) -> None:
        super().add_options(parser)
        lookup.add_job_options(parser, "examples, or the crawl's delay, headers, render and so on")
        lookup.add_output_option(parser, "write the rules to this .json file, not to stdout")

    def run(self, args: list[str], opts: argparse.Namespace) -> None:
        from crawlpolicy.job import parse_job
        from crawlpolicy.job.examples import read_examples
        from crawlpolicy.rules.induction import Example, ExampleError, learn
        from crawlpolicy.sampling.examples import fetch_examples
        from crawlpolicy.sampling.sampler import SampleError
        from crawlpolicy.standalone.session import run_standalone

        assert self.settings is not None
        with lookup.one_line_errors(SampleError):
            lookup.refuse_extra(args, "name the examples with -a examples=FILE")
            output = lookup.read_output(opts.output or "-:json", "json")
            arguments = lookup.read_arguments(opts)
            lookup.refuse_outputs(arguments)
            values = read_examples(arguments.pop("examples", None))
            job, _ = parse_job(arguments | {"like": list(values)})
            kept = _kept(job, list(values), self.settings)
            try:
                if kept:
                    examples = [Example(kept.examples[url], each) for url, each in values.items()]
                    others = kept.others
                else:
                    examples, others = run_standalone(
                        self.settings, job, lambda session: fetch_examples(session.sampler, values)
                    )
                learned = learn(examples, others)
            except ExampleError as error:
                for line in str(error).splitlines():
                    print(f"error: {printable(line)}", file=sys.stderr)
                sys.exit(2)
            _show(learned, len(examples), to_stderr=output.path is None)
            lookup.write_rules(learned.rules, output, self.settings)


def _kept(job: "Job", urls: list[str], settings: BaseSettings) -> "KeptExamples | None":
    from crawlpolicy.standalone.kept import kept_examples
    from crawlpolicy.store.database import StoreMissing

    kept = None
    if job.keeps_pages:
        with suppress(StoreMissing), lookup.open_state(job, settings) as database:
            kept = kept_examples(database, job, urls)
    if kept and settings.getbool("LOG_ENABLED"):
        note = f"Using the pages kept by {kept.job_name}; -a keep_pages=false fetches them anew"
        print(printable(note), file=sys.stderr)
    return kept


def _show(learned: "LearnedRules", examples: int, *, to_stderr: bool) -> None:
    from crawlpolicy.reporting.terminal import console

    out = console(stderr=to_stderr)
    found = {url: fields for url, fields in learned.found.items() if url not in learned.ignored}
    for number, (url, fields) in enumerate(islice(found.items(), examples + _PAGES_SHOWN)):
        out.print(printable(url) + " (example)" * (number < examples), style="bold", soft_wrap=True)
        if isinstance(fields, list):
            _show_rows(out, fields, _ROWS_SHOWN if number < examples else 1)
            continue
        width = max(map(len, fields))
        for name, value in fields.items():
            out.print(f"  {printable(name):{width}}  {_shortened(value)}", soft_wrap=True)
    warnings = list(learned.warnings)
    if len(found) <= examples and not any(isinstance(each, list) for each in found.values()):
        warnings.append("no other page of this kind was found, so the rules are untried")
    for warning in warnings:
        print(f"warning: {printable(warning)}", file=sys.stderr)


def _show_rows(out: "Console", rows: list[dict[str, object]], most: int) -> None:
    for row in rows[:most]:
        cells = (f"{printable(name)} {_shortened(value)}" for name, value in row.items())
        out.print("  " + "  ".join(cells), soft_wrap=True)
    if rows[most:]:
        out.print(f"  and {len(rows) - most:,} more")


def _shortened(value: object) -> str:
    if value is None:
        return "(nothing)"
    text = json.dumps(value, ensure_ascii=False)
    if len(text) > _LONGEST_VALUE:
        text = f"{text[:_LONGEST_VALUE]}..."
    return printable(text)
