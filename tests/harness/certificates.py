"""A certificate authority that only the crawls under test trust."""

import ssl
from datetime import UTC, datetime
from functools import cache

import trustme

AUTHORITY = trustme.CA()


@cache
def server_context(host, kind="valid"):
    issue = {
        "valid": lambda: AUTHORITY.issue_cert(host),
        "untrusted": lambda: trustme.CA().issue_cert(host),
        "wrong-name": lambda: AUTHORITY.issue_cert("another-name.test"),
        "expired": lambda: AUTHORITY.issue_cert(host, not_after=datetime(2020, 1, 1, tzinfo=UTC)),
    }
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    issue[kind]().configure_cert(context)
    return context
