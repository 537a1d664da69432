"""`scrapy jobs`: what a state holds."""

import argparse
import json
from typing import TYPE_CHECKING, Any

from scrapy.commands import ScrapyCommand
from scrapy.exceptions import UsageError

from crawlpolicy.commands import lookup
from crawlpolicy.reporting.logs import printable
from crawlpolicy.reporting.wording import duration, size, timestamp

if TYPE_CHECKING:
    from crawlpolicy.store.database import Database
    from crawlpolicy.store.records import JobRecord


class Command(ScrapyCommand):
    requires_crawler_process = False

    def syntax(self) -> str:
        return "[--delete NAME] [--drop-pages NAME] [-a state=STATE]"

    def short_desc(self) -> str:
        return "List the jobs in a state, or delete one"

    def add_options(self, parser: argparse.ArgumentParser) -> None:
        super().add_options(parser)
        lookup.add_job_options(parser)
        parser.add_argument(
            "--delete",
            action="append",
            default=[],
            metavar="NAME",
            help="delete a job's ledger, items and memory of earlier rounds (may be repeated)",
        )
        parser.add_argument(
            "--drop-pages",
            action="append",
            default=[],
            metavar="NAME",
            help="delete only a job's kept pages (may be repeated)",
        )
        parser.add_argument("--json", action="store_true", help="print one JSON object a line")

    def run(self, args: list[str], opts: argparse.Namespace) -> None:
        from crawlpolicy.store.database import StoreMissing

        assert self.settings is not None
        with lookup.one_line_errors():
            lookup.refuse_extra(args, "name a job with -a job_name=, or with --delete")
            job = lookup.read_choice(opts)
            name = lookup.wanted_name(job)
            try:
                with lookup.open_state(job, self.settings) as database:
                    if opts.delete or opts.drop_pages:
                        _delete(database, opts.delete, opts.drop_pages)
                    else:
                        _list(database, name, as_json=opts.json)
            except StoreMissing as nothing:
                if opts.delete or opts.drop_pages or name:
                    raise
                if not opts.json:
                    print(printable(nothing))


def _delete(database: "Database", whole: list[str], pages_only: list[str]) -> None:
    from crawlpolicy.store.jobs import delete_job, drop_copies
    from crawlpolicy.store.reader import JobReader

    names = dict.fromkeys([*whole, *pages_only])
    if "" in names:
        raise UsageError("--delete and --drop-pages need a job's name")
    # All are found first, so that a misspelt name deletes nothing.
    for record in [JobReader.open(database, name).record for name in names]:
        if record.name in whole:
            delete_job(database, record)
            print(printable(f"Deleted {record.name}"))
        else:
            drop_copies(database, record)
            print(printable(f"Dropped the kept pages of {record.name}"))


def _list(database: "Database", name: str | None, *, as_json: bool) -> None:
    from crawlpolicy.reporting.terminal import console, table
    from crawlpolicy.store.reader import JobReader
    from crawlpolicy.store.records import JobRecord

    records = [JobReader.open(database, name).record] if name else JobRecord.find(database)
    jobs = [_describe(database, record) for record in records]
    if as_json:
        for job in jobs:
            print(json.dumps(job))
    elif jobs:
        now = database.now()
        rows = [
            job
            | {"size": size(job["size"]), "kept": size(job["kept_size"])}
            | {"active": f"{duration(now - record.active_at)} ago"}
            for job, record in zip(jobs, records, strict=True)
        ]
        columns = ["name", "state", "round", "pages", "items", "queued"]
        columns += ["new", "changed", "deleted", "held", "size", "kept", "active"]
        console().print(table(columns, rows, left=2))
    else:
        print(printable(f"The state in {database.label} holds no job."))


def _describe(database: "Database", record: "JobRecord") -> dict[str, Any]:
    from crawlpolicy.store.copies import Copies
    from crawlpolicy.store.jobs import stored_size

    counts, kept = record.counts, Copies(database, record.id).room()
    return {
        "name": record.name,
        "state": "running" if database.is_running(record.id) else record.state.with_losses(counts),
        "round": record.round,
        "urls": sum(counts.outcomes.values()),
        "pages": counts.pages,
        "items": counts.items,
        "queued": counts.pending,
        **counts.changes(),
        "size": stored_size(database, record.id),
        "kept_pages": kept.pages,
        "kept_size": kept.stored,
        "started_at": timestamp(record.started_at),
        "active_at": timestamp(record.active_at),
    }
