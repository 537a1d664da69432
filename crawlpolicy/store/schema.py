"""The tables, the same on every engine. The modules that read them say what their columns mean."""

from crawlpolicy.store.database import Database, StoreError

FORMAT = 3

#: What belongs to one round of a job, and what the job carries from round to round.
ROUND_TABLES = (
    *("urls", "items", "suspects", "pending_copies"),
    *("queues", "lanes", "openings", "samples", "robots"),
)
MEMORY_TABLES = (
    *("pages", "past", "catalog", "losses", "notices"),
    *("listings", "details", "copies", "dictionaries"),
)

# Large columns go last, so that a scan of the others need not read them.
_TABLES = {
    "jobs": """(
        id {serial}, name TEXT NOT NULL UNIQUE, identity TEXT NOT NULL, options TEXT NOT NULL,
        round BIGINT NOT NULL, state TEXT NOT NULL, started_at {real} NOT NULL,
        active_at {real} NOT NULL, counts TEXT NOT NULL, outbox {blob}
    )""",
    "urls": """(
        job BIGINT, url {key}, host {key} NOT NULL, outcome TEXT NOT NULL, reason TEXT NOT NULL,
        source TEXT NOT NULL, hop BIGINT NOT NULL, parent TEXT, seed TEXT, flags BIGINT NOT NULL,
        lane TEXT, rank BIGINT NOT NULL, stale BIGINT, awaits {key}, lastmod TEXT, status BIGINT,
        attempts BIGINT NOT NULL, returns BIGINT NOT NULL, fetched_at TEXT, redirected_to TEXT,
        duplicate_of TEXT, digest TEXT, request TEXT, twin TEXT, input TEXT,
        PRIMARY KEY (job, url)
    ) {clustered};
    CREATE INDEX urls_queued ON urls (job, host, lane, rank) WHERE lane IS NOT NULL;
    CREATE INDEX urls_stale ON urls (job, stale) WHERE stale IS NOT NULL;
    CREATE INDEX urls_held ON urls (job, awaits) WHERE awaits IS NOT NULL;
    CREATE INDEX urls_digest ON urls (job, digest) WHERE digest IS NOT NULL;
    CREATE INDEX urls_twin ON urls (job, twin) WHERE twin IS NOT NULL""",
    "items": """(
        job BIGINT, key {key}, kind TEXT NOT NULL, url {key} NOT NULL, state TEXT NOT NULL,
        serial BIGINT NOT NULL, worker BIGINT NOT NULL, filled TEXT NOT NULL, awaits {key},
        packed {blob}, PRIMARY KEY (job, key)
    );
    CREATE INDEX items_waiting ON items (job, awaits) WHERE awaits IS NOT NULL;
    CREATE INDEX items_in_order ON items (job, serial, worker)""",
    "suspects": """(
        job BIGINT, url {key}, host {key} NOT NULL, answer {key}, earlier TEXT, signs BIGINT,
        outcome TEXT, reason TEXT, digest TEXT, memory {blob}, item {blob}, PRIMARY KEY (job, url)
    );
    CREATE INDEX suspects_alike ON suspects (job, host, answer)""",
    "queues": """(
        job BIGINT, host {key}, queued BIGINT NOT NULL, pages BIGINT NOT NULL,
        items BIGINT NOT NULL, halt TEXT, halt_reason TEXT, version BIGINT NOT NULL,
        notes TEXT NOT NULL, PRIMARY KEY (job, host)
    ) {clustered}""",
    "lanes": """(
        job BIGINT, host {key}, name {key}, queued BIGINT NOT NULL, notes TEXT NOT NULL,
        PRIMARY KEY (job, host, name)
    ) {clustered}""",
    "openings": """(
        job BIGINT, number BIGINT, seed TEXT NOT NULL, target TEXT NOT NULL,
        PRIMARY KEY (job, number)
    )""",
    "samples": """(
        job BIGINT, at {real}, pages BIGINT NOT NULL, items BIGINT NOT NULL,
        queued BIGINT NOT NULL, PRIMARY KEY (job, at)
    )""",
    "robots": """(
        job BIGINT, host {key}, origin TEXT, fetched_at {real} NOT NULL, body {blob} NOT NULL,
        PRIMARY KEY (job, host, origin)
    )""",
    "pages": """(
        job BIGINT, url {key}, digest TEXT, memory {blob} NOT NULL, item {blob},
        PRIMARY KEY (job, url)
    );
    CREATE INDEX pages_digest ON pages (job, digest) WHERE digest IS NOT NULL""",
    "past": """(
        job BIGINT, url {key}, denied BIGINT, parent {key}, spared BIGINT, target TEXT,
        PRIMARY KEY (job, url)
    ) {clustered};
    CREATE INDEX past_children ON past (job, parent) WHERE parent IS NOT NULL""",
    "catalog": """(
        job BIGINT, key {key}, url {key} NOT NULL, host {key} NOT NULL, position BIGINT NOT NULL,
        version BIGINT NOT NULL, fingerprint TEXT, filled TEXT, directives TEXT NOT NULL,
        last_fingerprint TEXT, last_filled TEXT, logged BIGINT, provenance TEXT NOT NULL,
        item {blob}, previous {blob}, PRIMARY KEY (job, key)
    );
    CREATE INDEX catalog_pages ON catalog (job, url, position)""",
    "losses": """(
        job BIGINT, key {key}, host {key} NOT NULL, round BIGINT NOT NULL, since {real},
        cause TEXT NOT NULL, was_filled TEXT NOT NULL, filled TEXT, fingerprint TEXT,
        provenance TEXT, item {blob}, PRIMARY KEY (job, key)
    )""",
    "listings": """(
        job BIGINT, url {key}, round BIGINT NOT NULL, next_page TEXT, records BIGINT NOT NULL,
        stated BIGINT, led_to TEXT, held {blob} NOT NULL, PRIMARY KEY (job, url)
    )""",
    "details": """(
        job BIGINT, key {key}, item_key {key} NOT NULL, card TEXT NOT NULL, page {blob} NOT NULL,
        PRIMARY KEY (job, key)
    )""",
    "notices": """(
        job BIGINT, host {key}, answer {key}, round BIGINT NOT NULL, since {real} NOT NULL,
        is_certain BIGINT NOT NULL, PRIMARY KEY (job, host, answer)
    )""",
    "copies": """(
        job BIGINT, url {key}, host {key} NOT NULL, dictionary {key} NOT NULL, is_source BIGINT,
        size BIGINT NOT NULL, wishes TEXT NOT NULL, packed {blob} NOT NULL, PRIMARY KEY (job, url)
    );
    CREATE INDEX copies_packed_with ON copies (job, dictionary, host);
    CREATE INDEX copies_sources ON copies (job, host) WHERE is_source = 1""",
    "pending_copies": """(
        job BIGINT, url {key}, host {key} NOT NULL, dictionary {key} NOT NULL,
        size BIGINT NOT NULL, wishes TEXT NOT NULL, packed {blob} NOT NULL, PRIMARY KEY (job, url)
    )""",
    "dictionaries": """(
        job BIGINT, host {key}, name {key}, is_retired BIGINT NOT NULL, sources BIGINT NOT NULL,
        packed {blob} NOT NULL, PRIMARY KEY (job, host, name)
    );
    CREATE INDEX dictionaries_named ON dictionaries (job, name)""",
    "workers": """(
        id {serial}, job BIGINT NOT NULL, process TEXT, expires {real}, batch BIGINT NOT NULL,
        pages BIGINT NOT NULL, items BIGINT NOT NULL, exported BIGINT NOT NULL, added TEXT
    )""",
    "hosts": """(
        name {key} PRIMARY KEY, worker BIGINT, heir BIGINT, saved_at {real} NOT NULL,
        kept_until {real} NOT NULL, pace TEXT NOT NULL
    ) {clustered};
    CREATE INDEX hosts_leased ON hosts (worker) WHERE worker IS NOT NULL""",
}


def create(database: Database, but: tuple[str, ...] = ()) -> None:
    for name, definition in _TABLES.items():
        if name not in but:
            run_script(database, f"CREATE TABLE {name} {definition}")


def run_script(database: Database, script: str) -> None:
    for statement in script.format_map(database.dialect).split(";"):
        database.execute(statement)


def check_format(version: int, label: str) -> None:
    if version > FORMAT:
        raise StoreError(
            f"The state in {label} has format {version}, from a newer crawlpolicy; this one reads "
            f"format {FORMAT}. Upgrade crawlpolicy, or name another state."
        )
