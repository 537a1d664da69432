"""What the pool and a worker say to each other: pickles, each after its length.

The pool sends a `Setup`, then a `Request` for each page. The worker sends an `Answer` to each.
"""

import pickle
from struct import Struct
from typing import Any, BinaryIO, NamedTuple

from crawlpolicy.document.fetched import Document
from crawlpolicy.extraction.plan import Extraction, ExtractionError, Plan, ResponseFacts, reason_of

_LENGTH = Struct("!I")


class WorkerUnavailable(Exception):
    """No page can be extracted, as for lack of file descriptors. The page is not at fault."""


class MissingLibrary(WorkerUnavailable):
    """A library that extraction needs is not installed, which no later try will mend."""


class Setup(NamedTuple):
    """What holds for all of a worker's pages."""

    plan: Plan
    timeout: float


class Request(NamedTuple):
    """One page to extract."""

    document: Document
    facts: ResponseFacts


class Answer(NamedTuple):
    """A worker's result, which is None for a `Setup` that went well, and the time that it took."""

    result: Extraction | ExtractionError | WorkerUnavailable | None
    seconds: float = 0.0


def failure_of(error: Exception) -> ExtractionError | WorkerUnavailable:
    """Libraries are imported when a page first needs them, and a missing one is not its fault."""
    if isinstance(error, ImportError):
        return MissingLibrary(f"a library is missing ({reason_of(error)})")
    return ExtractionError(reason_of(error))


def pack(message: Setup | Request | Answer) -> bytes:
    payload = pickle.dumps(message)
    return _LENGTH.pack(len(payload)) + payload


def read(stream: BinaryIO) -> Any:
    """Block for the next message; raise EOFError once the other end has gone."""
    header = stream.read(_LENGTH.size)
    if len(header) < _LENGTH.size:
        raise EOFError
    return pickle.loads(stream.read(_LENGTH.unpack(header)[0]))


def take(buffer: bytearray) -> list[Answer]:
    """Remove the complete messages from the start of *buffer*."""
    messages = []
    while len(buffer) >= _LENGTH.size:
        end = _LENGTH.size + _LENGTH.unpack_from(buffer)[0]
        if len(buffer) < end:
            break
        messages.append(pickle.loads(buffer[_LENGTH.size : end]))
        del buffer[:end]
    return messages
