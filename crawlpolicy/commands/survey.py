"""`scrapy survey`: a site's kinds of page, from a sample."""

import argparse
import json

from scrapy.commands import ScrapyCommand
from scrapy.exceptions import UsageError

from crawlpolicy.commands import lookup


class Command(ScrapyCommand):
    requires_crawler_process = False

    def syntax(self) -> str:
        return "URL [-a NAME=VALUE]... [--json] [-O job.toml]"

    def short_desc(self) -> str:
        return "List a site's kinds of page, from a sample"

    def long_desc(self) -> str:
        return (
            "Read the site's sitemaps and 60 of its pages (-a max_crawl changes that), and list "
            "each kind of page with its type, its number of known URLs, an example and a regex."
        )

    def add_options(self, parser: argparse.ArgumentParser) -> None:
        super().add_options(parser)
        lookup.add_job_options(parser, "the crawl's max_crawl, delay, headers, scope and so on")
        lookup.add_output_option(parser, "write a job to start from to this .toml file")
        parser.add_argument("--json", action="store_true", help="print one JSON object a line")

    def run(self, args: list[str], opts: argparse.Namespace) -> None:
        from crawlpolicy.job import parse_job
        from crawlpolicy.reporting.survey import as_dict, job_file, show_survey
        from crawlpolicy.reporting.terminal import console
        from crawlpolicy.sampling.sampler import SampleError
        from crawlpolicy.sampling.survey import survey
        from crawlpolicy.standalone.session import run_standalone

        assert self.settings is not None
        with lookup.one_line_errors(SampleError):
            if not args:
                raise UsageError("name the site, as in: survey https://shop.example/")
            output = None
            if opts.output:
                output = lookup.read_output(opts.output, "toml")
            arguments = {"sitemaps": "true"} | lookup.read_arguments(opts) | {"seeds": args}
            lookup.refuse_outputs(arguments)
            job, _ = parse_job(arguments)
            found = run_standalone(self.settings, job, lambda session: survey(session.sampler))
            if opts.json:
                for kind in found.kinds:
                    print(json.dumps(as_dict(kind)))
            elif output is None or output.path:
                show_survey(found, job, console())
            if output:
                with output.open() as file:
                    file.write(job_file(found, job).encode())
                lookup.confirm("a job to start from", output, self.settings)
