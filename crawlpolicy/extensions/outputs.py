"""The change file, the folder and the report, which are made from the state at a run's end."""

from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

from crawlpolicy.export.changes import ChangeFile
from crawlpolicy.export.folder import Folder
from crawlpolicy.job import Job
from crawlpolicy.ledger.wishes import is_forbidden
from crawlpolicy.reporting.files import write_report
from crawlpolicy.store.reader import JobReader
from crawlpolicy.store.records import Flag

Write = Callable[[JobReader], None]


def outputs_of(job: Job, folder: Folder | None) -> Iterator[tuple[Path, Write]]:
    """Each path that the job names, with what writes it in the ledger's thread."""
    if job.changes:
        changes = ChangeFile(job.changes, job.watch)
        yield job.changes, lambda reader: changes.append(reader.tables)
    if job.folder and folder:
        yield job.folder, partial(_update_folder, folder)
    if job.report:
        yield job.report, partial(write_report, path=job.report)


def _update_folder(folder: Folder, reader: JobReader) -> None:
    def may_not_be_kept(url: str) -> bool:
        rows = reader.tables.rows_of([url])
        return any(is_forbidden(row) or row.flags & Flag.NOARCHIVE for row in rows)

    folder.update(reader.tables.catalog.by_page, reader.record.options["token"], may_not_be_kept)
