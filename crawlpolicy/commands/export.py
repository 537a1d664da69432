"""`scrapy export`: a job's stored items, through Scrapy's item exporters."""

import argparse
import codecs
import sys
from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING, Any

from scrapy import Spider
from scrapy.commands import ScrapyCommand
from scrapy.crawler import Crawler
from scrapy.exceptions import UsageError
from scrapy.utils.conf import feed_complete_default_values_from_settings
from scrapy.utils.misc import build_from_crawler, load_object

from crawlpolicy.commands import lookup
from crawlpolicy.export import EXPORTERS
from crawlpolicy.reporting.wording import counted

if TYPE_CHECKING:
    from crawlpolicy.export.output import Output
    from crawlpolicy.store.reader import JobReader


class Command(ScrapyCommand):
    requires_crawler_process = False

    def syntax(self) -> str:
        return "-O FILE [--all] [-a state=STATE] [-a job_name=NAME]"

    def short_desc(self) -> str:
        return "Write a job's stored items in any feed format"

    def add_options(self, parser: argparse.ArgumentParser) -> None:
        super().add_options(parser)
        lookup.add_job_options(parser)
        parser.add_argument(
            "-O",
            "--overwrite-output",
            action="append",
            default=[],
            metavar="FILE",
            help="write the items to FILE or FILE:FORMAT, or with -:FORMAT to stdout",
        )
        parser.add_argument(
            "-o", "--output", action="append", default=[], metavar="FILE", help="append instead"
        )
        parser.add_argument(
            "--all",
            action="store_true",
            help="all that the site was last known to hold, not only the current round's items",
        )

    def run(self, args: list[str], opts: argparse.Namespace) -> None:
        from crawlpolicy.export.appending import check_appendable
        from crawlpolicy.export.output import Output

        assert self.settings is not None
        with lookup.one_line_errors():
            lookup.refuse_extra(args, "name a file with -O, and a job with -a job_name=")
            outputs = []
            for option, texts in ("-O", opts.overwrite_output), ("-o", opts.output):
                try:
                    outputs += [(Output.parse(text, self._exporters()), option) for text in texts]
                except ValueError as error:
                    raise UsageError(f"{option}: {error}") from None
            if not outputs:
                raise UsageError("name a file, as in -O items.jsonl")
            try:
                codecs.lookup(self.settings["FEED_EXPORT_ENCODING"] or "utf-8")
            except LookupError as error:
                raise UsageError(f"FEED_EXPORT_ENCODING: {error}") from None
            for output, option in outputs:
                if output.path and option == "-o":
                    check_appendable(output.path, load_object(self._exporters()[output.format]))
            job = lookup.read_choice(opts)
            with lookup.open_job(job, self.settings) as reader:
                for output, option in outputs:
                    items = _items_of(reader, everything=opts.all)
                    count = self._export(reader, items, output, append=option == "-o")
                    what = f"{counted(count, 'item')} of {reader.record.name}"
                    lookup.confirm(what, output, self.settings)
                if not opts.all:
                    _warn_of_unread(reader)

    def _exporters(self) -> dict[str, str]:
        assert self.settings is not None
        found = self.settings.getdict("FEED_EXPORTERS_BASE") | EXPORTERS
        found |= self.settings.getdict("FEED_EXPORTERS")
        return {name: path for name, path in found.items() if path}

    def _export(
        self,
        reader: "JobReader",
        items: Iterable[dict[str, Any]],
        output: "Output",
        *,
        append: bool,
    ) -> int:
        from crawlpolicy.items import make_item

        assert self.settings is not None
        settings = self.settings.copy()
        settings.set("CRAWLPOLICY_COLUMNS", reader.record.options.get("columns"), "command")
        feed = feed_complete_default_values_from_settings({}, settings)
        count = 0
        with output.open(append=append) as file:
            exporter = build_from_crawler(
                load_object(self._exporters()[output.format]),
                Crawler(Spider, settings),
                file,
                fields_to_export=feed["fields"],
                encoding=feed["encoding"],
                indent=feed["indent"],
            )
            exporter.start_exporting()
            for fields in items:
                exporter.export_item(make_item(fields))
                count += 1
            exporter.finish_exporting()
        return count


def _items_of(reader: "JobReader", *, everything: bool) -> Iterator[dict[str, Any]]:
    if everything:
        return (entry.fields() for entry in reader.tables.catalog.entries())
    return (fields for _, fields in reader.items())


def _warn_of_unread(reader: "JobReader") -> None:
    if unread := sum(map(len, reader.tables.catalog.unconfirmed())):
        print(
            f"Warning: round {reader.record.round} left {counted(unread, 'earlier item')} unread, "
            "which this export lacks. With --all it gives those too.",
            file=sys.stderr,
        )
