"""Why a page may have held more than was read. A link's absence from it is then no evidence."""

from enum import Enum


class Partial(Enum):
    """Each cause, as its row says it, and what would help. The state keeps their names."""

    LINKS = "it has more links than are read from one page", "narrow the page with its own filters"

    def __init__(self, cause: str, advice: str) -> None:
        self.cause, self.advice = cause, advice
