"""`scrapy reextract`: a job's kept pages, extracted again with other arguments."""

import argparse
from typing import TYPE_CHECKING

from scrapy.commands import ScrapyCommand

from crawlpolicy.commands import lookup
from crawlpolicy.reporting.wording import counted

if TYPE_CHECKING:
    from crawlpolicy.export.writing import ItemFiles
    from crawlpolicy.job import Job
    from crawlpolicy.store.reader import JobReader


class Command(ScrapyCommand):
    requires_crawler_process = False

    def syntax(self) -> str:
        return "[-a rules=FILE] [-a NAME=VALUE]... [-O FILE]"

    def short_desc(self) -> str:
        return "Extract a job's kept pages again, and show which values differ"

    def add_options(self, parser: argparse.ArgumentParser) -> None:
        super().add_options(parser)
        lookup.add_job_options(
            parser, "state and job_name; or extract, rules, rows, include, content and key"
        )
        lookup.add_item_options(parser)

    def run(self, args: list[str], opts: argparse.Namespace) -> None:
        from crawlpolicy.export.writing import ItemFiles
        from crawlpolicy.job.names import EXTRACTION
        from crawlpolicy.reextraction.arguments import job_with
        from crawlpolicy.workers.messages import WorkerUnavailable

        assert self.settings is not None
        with lookup.one_line_errors(WorkerUnavailable):
            lookup.refuse_extra(args, "name a file with -O, and a job with -a job_name=")
            files = ItemFiles(self.settings, opts.overwrite_output, opts.output)
            given = lookup.read_arguments(opts)
            chosen = lookup.read_choice(opts, but=EXTRACTION)
            # A job file that has a job_name may have been edited since the crawl.
            replaced = {name: getattr(chosen, name) for name in chosen.model_fields_set} | given
            replaced = {name: replaced[name] for name in EXTRACTION if name in replaced}
            with lookup.open_job(chosen, self.settings) as reader:
                self._reextract(reader, job_with(reader.record, replaced), files)

    def _reextract(self, reader: "JobReader", job: "Job", files: "ItemFiles") -> None:
        from crawlpolicy.reextraction.run import Reextraction
        from crawlpolicy.reextraction.terminal import progress_bar, show_differences
        from crawlpolicy.reporting.terminal import console
        from crawlpolicy.spiders.setup import configure
        from crawlpolicy.store.database import StoreError

        settings, name = self.settings, reader.record.name
        assert settings is not None
        configure(settings, job)
        if not (kept := reader.tables.copies.room().pages):
            raise StoreError(
                f"The job {name} has no kept page. Crawl it again with keep_pages=true and, if its "
                "pages were dropped, -s CRAWLPOLICY_CONDITIONAL_REQUESTS=False. Nothing is kept "
                "under noarchive or extract=url."
            )
        run = Reextraction(reader, job, settings)
        uses_stdout = any(output.path is None for output in files.outputs)
        with progress_bar(kept, is_wanted=not uses_stdout) as advance:
            count = files.write(run.items(advance), settings.getlist("CRAWLPOLICY_COLUMNS"))
        show_differences(run, console(stderr=uses_stdout))
        for output in files.outputs:
            lookup.confirm(f"{counted(count, 'item')} of {name}", output, settings)
