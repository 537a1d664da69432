"""Ports that no other test can take. Tests run side by side, and a freed port is soon reused."""

import os
import socket
from contextlib import contextmanager

#: A loopback address where only this process starts servers.
OWN_ADDRESS = socket.inet_ntoa((0x7F400000 + os.getpid()).to_bytes(4))


def spare_port():
    """A port on `OWN_ADDRESS`, for a program that must be told one and may restart."""
    with socket.create_server((OWN_ADDRESS, 0)) as probe:
        return probe.getsockname()[1]


@contextmanager
def refusing():
    """A `host:port` that refuses connections, and is held so that nobody listens there."""
    with socket.socket() as held:
        held.bind(("127.0.0.1", 0))
        yield "{}:{}".format(*held.getsockname())
