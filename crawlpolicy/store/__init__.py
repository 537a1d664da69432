"""The queue, the seen set, the ledger and the items: one database, on SQLite or PostgreSQL."""
