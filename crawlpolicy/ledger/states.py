"""The states of a URL within a round, and the moves between them."""

from enum import Enum

from crawlpolicy.store.records import Flag, Row


class UrlState(Enum):
    """Where a URL stands. No column holds it: it follows from the row."""

    #: Met, and not to be fetched as things are: it has no role, or a rule forbids it.
    SKIPPED = "skipped"
    #: In its host's queue, or being fetched.
    QUEUED = "queued"
    #: It has had its turn, whatever came of it.
    DONE = "done"
    #: Fetched, but its items wait for it to be compared with other pages.
    WAITING = "waiting"


#: A row begins as SKIPPED. It may always stay in its state, with a new lane or a new reason.
TRANSITIONS = {
    (UrlState.SKIPPED, UrlState.QUEUED): "it has a role, and nothing forbids it",
    (UrlState.SKIPPED, UrlState.DONE): "it is plain HTTP, and its HTTPS URL takes its place",
    (UrlState.QUEUED, UrlState.SKIPPED): "it turns out to be a trap, or forbidden",
    (UrlState.QUEUED, UrlState.DONE): "its task has ended",
    (UrlState.DONE, UrlState.QUEUED): "it has a new role, met a challenge, or its host stopped",
    (UrlState.DONE, UrlState.WAITING): "it may be a duplicate or a stand-in",
    (UrlState.WAITING, UrlState.DONE): "the other page is done, or the round ends",
}


def state_of(row: Row) -> UrlState:
    if row.lane is not None:
        return UrlState.QUEUED
    if row.awaits is not None:
        return UrlState.WAITING
    if row.flags & Flag.VISITED:
        return UrlState.DONE
    return UrlState.SKIPPED


def check_move(row: Row, target: UrlState) -> None:
    state = state_of(row)
    if state is not target and (state, target) not in TRANSITIONS:
        raise RuntimeError(f"{row.url} cannot go from {state.value} to {target.value}")
