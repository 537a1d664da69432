"""Taking the URLs of a trap out of the queue."""

from crawlpolicy.discovery import lanes
from crawlpolicy.discovery.urls.shapes import is_variant
from crawlpolicy.ledger.config import RunConfig
from crawlpolicy.ledger.messages import RefillRequest
from crawlpolicy.ledger.unit_of_work import UnitOfWork
from crawlpolicy.policy.outcomes import Outcome
from crawlpolicy.store.records import Flag, Row, Source


def cut_traps(work: UnitOfWork, refill: RefillRequest) -> None:
    """Cut the URLs of families just found to be traps, also those that wait in other lanes."""
    traps, host = work.config.traps, work.queues.lanes(refill.host)
    if lanes.TO_CUT not in host or not host[lanes.TO_CUT].notes:
        return
    condemned = host.edit(lanes.TO_CUT).notes
    reasons = {family: traps.cut_reason(host, family) for family in condemned}
    condemned.clear()
    taken = {task.url for task in refill.busy}
    for lane in [name for name, each in host.items() if each.queued]:
        is_ordinary = lane == lanes.MAIN or lane.startswith((lanes.RANKED, lanes.SET_ASIDE))
        if not (lane in reasons or is_ordinary):
            continue
        for row in work.tables.lane_rows(refill.host, lane):
            reason = reasons.get(lane)
            if not reason and _is_spare_filter(work.config, row):
                reason = reasons.get(traps.family(host, row.url))
            if reason and row.url not in taken:
                work.skip(work.adopt(row), Outcome.TRAP, reason)
    work.flush()


def _is_spare_filter(config: RunConfig, row: Row) -> bool:
    wanted = config.roles.has_process_rule and row.flags & Flag.PROCESS
    return not wanted and row.source == Source.LINK and is_variant(row.url, row.parent or "")
