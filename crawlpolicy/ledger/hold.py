"""A round's losses enter the catalog when it ends, unless they would take much away."""

from collections.abc import Collection, Iterable

from crawlpolicy.ledger.config import RunConfig
from crawlpolicy.policy.changes import Hold, excessive_drops
from crawlpolicy.store.catalog import version_of
from crawlpolicy.store.losses import Loss
from crawlpolicy.store.records import Counts
from crawlpolicy.store.tables import Tables


def apply_or_hold(
    tables: Tables, config: RunConfig, counts: Counts, now: float, unfinished: Collection[str]
) -> list[Hold]:
    """The losses of *unfinished* hosts wait, since only some of them have been seen."""
    losses, round_ = tables.losses, config.round
    _apply(tables, round_, counts, losses.held_since(now - config.hold_seconds, round_))
    if config.max_loss >= 1:
        _apply(tables, round_, counts, losses.of_shortfalls(round_))
    holds, accepted = [], []
    for host, balance in losses.balances(round_).items():
        if host in unfinished:
            continue
        if drops := excessive_drops(balance.before, balance.after, config.max_loss):
            until = (balance.since or now) + config.hold_seconds
            holds.append(Hold(host, drops, dict(balance.causes.most_common()), until))
        else:
            accepted.append(host)
    _apply(tables, round_, counts, losses.of_hosts(accepted, round_))
    losses.hold([hold.host for hold in holds], round_, now)
    counts.held = sum(sum(hold.causes.values()) for hold in holds)
    return holds


def _apply(tables: Tables, round_: int, counts: Counts, batches: Iterable[list[Loss]]) -> None:
    counts.serial += 1
    version, catalog = version_of(round_, counts.serial), tables.catalog
    for losses in batches:
        by_key = {loss.key: loss for loss in losses}
        entries = []
        for known in catalog.of_keys(by_key):
            loss = by_key[known.key]
            if loss.filled is None:
                entry = known.deleted(version)
                counts.vanished += 1
            else:
                entry = known.succeeded_by(loss.as_entry(known, version))
                counts.changed += 1
            if loss.since is not None:
                # Once it has been held and accepted, it must not weigh against later losses.
                entry = entry._replace(last_filled=entry.filled)
            entries.append(entry)
        catalog.put(entries)
        tables.losses.remove(by_key)
