"""How a run can end: Scrapy's close reason, and the exit code of `crawl`."""

from enum import Enum, IntEnum
from typing import Self

from crawlpolicy.store.database import StoreFull, StoreUnavailable
from crawlpolicy.store.records import Counts, RoundState


class ExitCode(IntEnum):
    """How `crawl` ends."""

    DONE = 0
    FAILED = 1
    WRONG_ARGUMENTS = 2
    UNFINISHED = 3
    HELD = 4


class Interruption(Exception):
    """A trouble of the crawler's own stops the run, and the same command resumes it."""


class Ending(Enum):
    """A close reason with its exit code."""

    FINISHED = "finished", ExitCode.DONE
    HELD = "held", ExitCode.HELD
    HOST_STOPPED = "host_stopped", ExitCode.UNFINISHED
    INTERRUPTED = "interrupted", ExitCode.UNFINISHED
    NO_SEED = "no_seed_fetched", ExitCode.FAILED
    FAILED = "failed", ExitCode.FAILED

    def __init__(self, close_reason: str, exit_code: ExitCode) -> None:
        self.close_reason, self.exit_code = close_reason, exit_code

    @classmethod
    def of_round(cls, state: RoundState | None, counts: Counts) -> Self:
        """For a round that is over. Without a *state*, other workers have ended it."""
        if state is RoundState.STOPPED:
            return cls.HOST_STOPPED
        if state is RoundState.FINISHED and not counts.has_read_anything:
            return cls.NO_SEED
        return cls.HELD if counts.held else cls.FINISHED

    @classmethod
    def of_error(cls, error: BaseException) -> Self:
        is_resumable = isinstance(error, Interruption | StoreFull | StoreUnavailable)
        return cls.INTERRUPTED if is_resumable else cls.FAILED
