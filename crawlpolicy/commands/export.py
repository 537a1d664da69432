"""`scrapy export`: a job's stored items, through Scrapy's item exporters."""

import argparse
import sys
from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

from scrapy.commands import ScrapyCommand
from scrapy.exceptions import UsageError

from crawlpolicy.commands import lookup
from crawlpolicy.reporting.wording import counted

if TYPE_CHECKING:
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
        lookup.add_item_options(parser)
        parser.add_argument(
            "--all",
            action="store_true",
            help="all that the site was last known to hold, not only the current round's items",
        )

    def run(self, args: list[str], opts: argparse.Namespace) -> None:
        from crawlpolicy.export.writing import ItemFiles

        assert self.settings is not None
        with lookup.one_line_errors():
            lookup.refuse_extra(args, "name a file with -O, and a job with -a job_name=")
            files = ItemFiles(self.settings, opts.overwrite_output, opts.output)
            if not files.outputs:
                raise UsageError("name a file, as in -O items.jsonl")
            with lookup.open_job(lookup.read_choice(opts), self.settings) as reader:
                record = reader.record
                items = _items_of(reader, everything=opts.all)
                count = files.write(items, record.options.get("columns"))
                for output in files.outputs:
                    lookup.confirm(
                        f"{counted(count, 'item')} of {record.name}", output, self.settings
                    )
                if not opts.all:
                    _warn_of_unread(reader)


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
