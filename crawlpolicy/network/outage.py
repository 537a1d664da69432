"""Tells an outage of the crawler's own network from the failures of single hosts."""

from enum import Enum, auto

from crawlpolicy.network.clock import Clock


class Fault(Enum):
    """How an attempt came to have no usable answer."""

    #: The proxy cannot be reached, or this machine has run out of something.
    OWN = auto()
    #: This process was suspended while the attempt was under way.
    SUSPENDED = auto()
    #: There is no route or no name server, which an IPv6-only or a neglected host can cause too.
    NO_NETWORK = auto()
    NO_CONNECTION = auto()
    NO_ANSWER = auto()
    BAD_ANSWER = auto()
    #: The download handler itself has failed, so trying again would not help.
    BUG = auto()


# An outage is suspected when one, two or three hosts fail in these ways, and none answers.
_ENOUGH = 6
_WEIGHTS = {Fault.NO_NETWORK: 6, Fault.NO_CONNECTION: 3, Fault.NO_ANSWER: 2}


class Outage:
    """The evidence since the last answer from any host. An answer ends every outage."""

    def __init__(self, clock: Clock) -> None:
        self.is_confirmed = False
        #: The hosts whose failures point to an outage.
        self.suspects: dict[str, int] = {}
        #: The hosts that have failed while the network worked. That lasts until they answer.
        self.at_fault: set[str] = set()
        self._clock = clock
        self._since: float | None = None
        self._weight = 0

    @property
    def is_suspected(self) -> bool:
        return self.is_confirmed or self._weight >= _ENOUGH

    @property
    def seconds(self) -> float:
        """The time since the first failure that no answer has followed."""
        return 0.0 if self._since is None else self._clock.now() - self._since

    def failed(self, host: str, fault: Fault, *, has_answered: bool) -> None:
        if self._since is None or fault is Fault.SUSPENDED:
            self._since = self._clock.now()
        if fault is Fault.OWN:
            self.is_confirmed = True
        # A host that has never answered may just be a broken link.
        elif host not in self.at_fault and (has_answered or fault is Fault.NO_NETWORK):
            more = _WEIGHTS.get(fault, 0) - self.suspects.get(host, 0)
            if more > 0:
                self.suspects[host] = _WEIGHTS[fault]
                self._weight += more

    def confirm(self) -> None:
        """A check has found no host that answers. That counts only while the suspicion lasts."""
        self.is_confirmed = self.is_suspected

    def answered(self, host: str) -> None:
        if self._since is not None:
            if self.is_suspected and not self.is_confirmed:
                self.at_fault.update(self.suspects)
            self.suspects.clear()
            self.is_confirmed, self._since, self._weight = False, None, 0
        self.at_fault.discard(host)
