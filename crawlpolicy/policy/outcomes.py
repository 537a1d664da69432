"""What became of a URL, and why."""

from enum import StrEnum
from typing import NamedTuple


class Outcome(StrEnum):
    """The code in a URL's row of the ledger."""

    OK = "OK"
    ROBOTS_BLOCKED = "ROBOTS_BLOCKED"
    META_BLOCKED = "META_BLOCKED"
    RATE_LIMITED = "RATE_LIMITED"
    ACCESS_DENIED = "ACCESS_DENIED"
    INVALID_URL = "INVALID_URL"
    HTTP_ERROR = "HTTP_ERROR"
    HOST_STOPPED = "HOST_STOPPED"
    REDIRECTED = "REDIRECTED"
    DUPLICATE = "DUPLICATE"
    UNCHANGED = "UNCHANGED"
    NOT_MATCHED = "NOT_MATCHED"
    OUT_OF_SCOPE = "OUT_OF_SCOPE"
    LIMIT_REACHED = "LIMIT_REACHED"
    TRAP = "TRAP"
    INSECURE = "INSECURE"
    TOO_LARGE = "TOO_LARGE"
    USAGE_RESERVED = "USAGE_RESERVED"
    EXTRACT_FAILED = "EXTRACT_FAILED"
    NEEDS_BROWSER = "NEEDS_BROWSER"
    PENDING = "PENDING"


class Verdict(NamedTuple):
    """A rule's answer, with the sentence that a person reads in the ledger."""

    outcome: Outcome
    reason: str

    @property
    def ok(self) -> bool:
        return self.outcome is Outcome.OK
