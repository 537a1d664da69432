"""Which answers replace, confirm or remove a page's kept copy."""

from collections.abc import Sequence

from crawlpolicy.ledger.config import RunConfig
from crawlpolicy.ledger.messages import TaskDone
from crawlpolicy.ledger.unit_of_work import UnitOfWork
from crawlpolicy.store.records import Flag, Row
from crawlpolicy.store.tables import Tables


def note_copy(work: UnitOfWork, row: Row, done: TaskDone) -> None:
    """What may be a stand-in leaves the earlier copy alone until it is judged."""
    is_suspect = row.flags & Flag.SUSPECT
    if row.flags & Flag.NOARCHIVE:
        if not is_suspect:
            work.tables.copies.remove([row.url])
    elif done.copy and is_suspect:
        work.tables.copies.put_pending(row.host, done.copy)
    elif done.copy:
        work.copies.append((row.host, done.copy))
    elif done.wishes and work.config.job.keeps_pages:
        work.confirmed_copies.append((row.url, done.wishes))


def accept_copies(work: UnitOfWork, real: Sequence[Row]) -> None:
    """These suspects have proved to be real pages."""
    if real:
        work.tables.copies.accept_pending([row.url for row in real])
        work.tables.copies.remove([row.url for row in real if row.flags & Flag.NOARCHIVE])


def tidy_copies(tables: Tables, config: RunConfig, *, is_round_over: bool) -> None:
    """At a run's end, outside any transaction."""
    database, copies = tables.database, tables.copies

    def remove() -> None:
        with database.transaction():
            database.lock(tables.job)
            if config.job.keeps_pages:
                copies.remove_unwanted()
            else:
                copies.remove_all()

    if is_round_over:
        database.retrying(remove)
    copies.tidy(thoroughly=is_round_over)
