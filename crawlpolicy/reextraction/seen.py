"""A set that may be larger than memory."""

import sqlite3


class Seen:
    """Texts that have been met, in a temporary database."""

    def __init__(self) -> None:
        self._database = sqlite3.connect("")
        self._database.execute("CREATE TABLE seen (text BLOB PRIMARY KEY) WITHOUT ROWID")

    def add(self, text: str) -> bool:
        """Return whether it is new."""
        sql = "INSERT OR IGNORE INTO seen VALUES (?)"
        return self._database.execute(sql, [text.encode(errors="replace")]).rowcount > 0

    def __contains__(self, text: str) -> bool:
        sql = "SELECT 1 FROM seen WHERE text = ?"
        return bool(self._database.execute(sql, [text.encode(errors="replace")]).fetchone())

    def close(self) -> None:
        self._database.close()
