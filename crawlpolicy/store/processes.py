"""Telling for sure that a worker's process has ended, which only its own machine can."""

import os
import socket
from functools import cache
from pathlib import Path


def this_process() -> str | None:
    """A name for this process, on systems that can later say whether it is still there."""
    return (machine := _machine()) and f"{machine} {os.getpid()}"


def has_ended(process: str | None) -> bool:
    machine, _, pid = (process or "").rpartition(" ")
    if machine != _machine():
        return False
    try:
        state = Path("/proc", pid, "stat").read_bytes().rpartition(b")")[2].split()[0]
    except OSError as error:
        return isinstance(error, FileNotFoundError | ProcessLookupError)
    return state == b"Z"


@cache
def _machine() -> str | None:
    """The same for processes that can see each other: not across containers, nor across users."""
    try:
        boot = Path("/proc/sys/kernel/random/boot_id").read_text().strip()
        return f"{socket.gethostname()} {boot} {Path('/proc/self/ns/pid').readlink()} {os.getuid()}"
    except OSError:
        return None
