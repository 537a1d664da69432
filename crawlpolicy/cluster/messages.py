"""What the event loop and the ledger's thread tell each other about hosts."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple


class HostReport(NamedTuple):
    """What the host's next holder, and the report, should know."""

    pace: Mapping[str, Any]
    notes: Mapping[str, Any]
    #: New robots.txt files by origin, each with its age.
    robots: Mapping[str, tuple[bytes, float]]


class Handover(NamedTuple):
    """What a worker has to say about its hosts in one batch."""

    reports: Mapping[str, HostReport] = {}
    #: Hosts that it gives up, and hosts that its requests are waiting for.
    released: Sequence[str] = ()
    needed: Sequence[str] = ()


class Lease(NamedTuple):
    """The right to fetch from a host, with its last holder's report and that report's age."""

    report: HostReport
    age: float
    #: How long the host has surely been left alone, if its last holder did not give it back.
    idle: float | None


class Assignment(NamedTuple):
    """The hosts that a worker gains in one batch, and those that it should hand on."""

    leases: Mapping[str, Lease] = {}
    recalled: Sequence[str] = ()
    #: Its hosts whose queues other workers may have added to.
    reviewed: Sequence[str] = ()
