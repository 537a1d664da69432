"""Finding and opening the state."""

import os
import re
from pathlib import Path

from platformdirs import user_data_path
from scrapy.exceptions import NotConfigured
from scrapy.settings import BaseSettings
from scrapy.utils.project import project_data_dir

from crawlpolicy.store.database import Database, StoreError
from crawlpolicy.store.sqlite import SQLite

# Taken for a folder, a mistyped URL would put its password into the log and onto the disk.
_MISTYPED = re.compile(r"^\s*postgres(ql)?(:|//)|\bpassword=|:[^/\\]*@", re.IGNORECASE)


def find_state(given: str | None, settings: BaseSettings) -> str:
    """The `state` argument, else CRAWLPOLICY_STATE, else the project's or the user's folder."""
    if state := given or settings.get("CRAWLPOLICY_STATE") or os.environ.get("CRAWLPOLICY_STATE"):
        return str(state)
    try:
        return project_data_dir()
    except NotConfigured:
        return str(user_data_path("crawlpolicy", appauthor=False))


def connect(state: str, *, create: bool) -> Database:
    scheme, is_url, _ = state.partition("://")
    if not (is_url or _MISTYPED.search(state)):
        return SQLite(Path(state).expanduser().absolute(), create=create)
    if not is_url or scheme not in ("postgresql", "postgres"):
        raise StoreError("The state must be a folder or a postgresql:// URL.")
    # A crawl on a folder does not pay for importing the driver.
    from crawlpolicy.store.postgres import PostgreSQL

    return PostgreSQL(state, create=create)
