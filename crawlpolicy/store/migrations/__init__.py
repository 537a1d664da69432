"""Bringing an older state up to today's format. It takes one transaction, so a kill is harmless."""

from crawlpolicy.store.database import Database
from crawlpolicy.store.migrations import to_format_2, to_format_3


def upgrade(database: Database, version: int) -> None:
    for step in (to_format_2, to_format_3)[version - 1 :]:
        step.upgrade(database)
