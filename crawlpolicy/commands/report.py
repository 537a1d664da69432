"""`scrapy report`: a job's summary, or its ledger as a file."""

import argparse
import json
from dataclasses import replace

from scrapy.commands import ScrapyCommand
from scrapy.exceptions import UsageError

from crawlpolicy.commands import lookup


class Command(ScrapyCommand):
    requires_crawler_process = False

    def syntax(self) -> str:
        return "[-O FILE] [-a state=STATE] [-a job_name=NAME]"

    def short_desc(self) -> str:
        return "Summarise a job, or write what became of each of its URLs"

    def add_options(self, parser: argparse.ArgumentParser) -> None:
        super().add_options(parser)
        lookup.add_job_options(parser)
        parser.add_argument(
            "-O",
            "--overwrite-output",
            dest="outputs",
            action="append",
            default=[],
            metavar="FILE",
            help="write the ledger to a .csv, .jsonl or .html file, or with -:FORMAT to stdout",
        )
        parser.add_argument("--json", action="store_true", help="print the summary as JSON")

    def run(self, args: list[str], opts: argparse.Namespace) -> None:
        from crawlpolicy.export.output import Output
        from crawlpolicy.reporting.files import FORMATS, write_ledger
        from crawlpolicy.reporting.summary import summarise
        from crawlpolicy.reporting.terminal import console, show_summary

        assert self.settings is not None
        with lookup.one_line_errors():
            lookup.refuse_extra(args, "name a file with -O, and a job with -a job_name=")
            try:
                outputs = [Output.parse(text, FORMATS) for text in opts.outputs]
            except ValueError as error:
                raise UsageError(f"-O: {error}") from None
            job = lookup.read_choice(opts)
            with lookup.open_job(job, self.settings) as reader:
                running = reader.database.is_running(reader.record.id)
                for output in outputs:
                    write_ledger(reader, output, running=running)
                    lookup.confirm(f"the ledger of {reader.record.name}", output, self.settings)
                if opts.json:
                    print(json.dumps(replace(summarise(reader), running=running).as_dict()))
                elif not outputs:
                    show_summary(replace(summarise(reader), running=running), console())
