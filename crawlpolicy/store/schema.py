"""The tables, the same on every engine. `records.py` says what their columns mean."""

from crawlpolicy.store.database import Database, StoreError

FORMAT = 2

#: What belongs to one round of a job, and what the job carries from round to round.
ROUND_TABLES = ("urls", "queues", "lanes", "openings", "samples", "robots", "extras")
MEMORY_TABLES = ("pages", "past", "catalog")

_FORMAT_1 = """
CREATE TABLE jobs (
    id {serial}, name TEXT NOT NULL UNIQUE, identity TEXT NOT NULL, options TEXT NOT NULL,
    round BIGINT NOT NULL, state TEXT NOT NULL, started_at {real} NOT NULL,
    active_at {real} NOT NULL, counts TEXT NOT NULL
);
CREATE TABLE urls (
    job BIGINT, url {key}, host {key} NOT NULL, outcome TEXT NOT NULL, reason TEXT NOT NULL,
    source TEXT NOT NULL, hop BIGINT NOT NULL, parent TEXT, seed TEXT, flags BIGINT NOT NULL,
    lane TEXT, rank BIGINT NOT NULL, stale BIGINT, awaits {key}, lastmod TEXT, status BIGINT,
    attempts BIGINT NOT NULL, returns BIGINT NOT NULL, fetched_at TEXT, redirected_to TEXT,
    duplicate_of TEXT, digest TEXT, fingerprint TEXT, serial BIGINT, worker BIGINT,
    PRIMARY KEY (job, url)
) {clustered};
CREATE INDEX urls_queued ON urls (job, host, lane, rank) WHERE lane IS NOT NULL;
CREATE INDEX urls_stale ON urls (job, stale) WHERE stale IS NOT NULL;
CREATE INDEX urls_held ON urls (job, awaits) WHERE awaits IS NOT NULL;
CREATE INDEX urls_digest ON urls (job, digest) WHERE digest IS NOT NULL;
CREATE TABLE pages (
    job BIGINT, url {key}, digest TEXT, fingerprint TEXT, memory {blob} NOT NULL, item {blob},
    PRIMARY KEY (job, url)
);
CREATE TABLE past (
    job BIGINT, url {key}, fingerprint TEXT, denied BIGINT, parent {key}, spared BIGINT,
    PRIMARY KEY (job, url)
) {clustered};
CREATE INDEX past_children ON past (job, parent) WHERE parent IS NOT NULL;
CREATE TABLE queues (
    job BIGINT, host {key}, queued BIGINT NOT NULL, pages BIGINT NOT NULL, items BIGINT NOT NULL,
    halt TEXT, halt_reason TEXT, version BIGINT NOT NULL, notes TEXT NOT NULL,
    PRIMARY KEY (job, host)
) {clustered};
CREATE TABLE lanes (
    job BIGINT, host {key}, name {key}, queued BIGINT NOT NULL, notes TEXT NOT NULL,
    PRIMARY KEY (job, host, name)
) {clustered};
CREATE TABLE openings (
    job BIGINT, number BIGINT, seed TEXT NOT NULL, target TEXT NOT NULL, PRIMARY KEY (job, number)
);
CREATE TABLE samples (
    job BIGINT, at {real}, pages BIGINT NOT NULL, items BIGINT NOT NULL, queued BIGINT NOT NULL,
    PRIMARY KEY (job, at)
);
CREATE TABLE robots (
    job BIGINT, host {key}, origin TEXT, fetched_at {real} NOT NULL, body {blob} NOT NULL,
    PRIMARY KEY (job, host, origin)
);
CREATE TABLE workers (
    id {serial}, job BIGINT NOT NULL, process TEXT, expires {real}, batch BIGINT NOT NULL,
    pages BIGINT NOT NULL, items BIGINT NOT NULL, exported BIGINT NOT NULL
);
CREATE TABLE hosts (
    name {key} PRIMARY KEY, worker BIGINT, heir BIGINT, saved_at {real} NOT NULL,
    kept_until {real} NOT NULL, pace TEXT NOT NULL
) {clustered};
CREATE INDEX hosts_leased ON hosts (worker) WHERE worker IS NOT NULL
"""
_FORMAT_2 = """
ALTER TABLE urls ADD COLUMN request TEXT;
CREATE TABLE extras (
    job BIGINT, url {key}, position BIGINT, serial BIGINT NOT NULL, worker BIGINT,
    item {blob} NOT NULL, PRIMARY KEY (job, url, position)
);
CREATE INDEX extras_given ON extras (job, serial);
ALTER TABLE urls ADD COLUMN twin TEXT;
CREATE INDEX urls_twin ON urls (job, twin) WHERE twin IS NOT NULL;
ALTER TABLE past ADD COLUMN target TEXT;
CREATE TABLE catalog (
    job BIGINT, url {key}, fingerprint TEXT, version BIGINT NOT NULL, noarchive BIGINT NOT NULL,
    provenance TEXT NOT NULL, item {blob}, logged BIGINT, PRIMARY KEY (job, url)
);
ALTER TABLE jobs ADD COLUMN change_file TEXT;
ALTER TABLE workers ADD COLUMN added TEXT
"""


def create(database: Database, after: int = 0) -> None:
    """Make the tables, or add what the formats after this one have added."""
    for step in (_FORMAT_1, _FORMAT_2)[after:]:
        for statement in step.format_map(database.dialect).split(";"):
            database.execute(statement)


def check_format(version: int, label: str) -> None:
    if version > FORMAT:
        raise StoreError(
            f"The state in {label} has format {version}, from a newer crawlpolicy; this one reads "
            f"format {FORMAT}. Upgrade crawlpolicy, or name another state."
        )
