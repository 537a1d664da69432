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
        "no-intermediate": lambda: _without_chain(AUTHORITY.create_child_ca().issue_cert(host)),
        "rsa": lambda: AUTHORITY.issue_cert(host, key_type=trustme.KeyType.RSA),
    }
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    if kind.isupper():
        context.maximum_version = ssl.TLSVersion.TLSv1_2
        context.set_ciphers(kind)
        kind = "rsa"
    issue[kind]().configure_cert(context)
    return context


def _without_chain(certificate):
    key, own = certificate.private_key_pem, certificate.cert_chain_pems[0]
    return trustme.LeafCert(key.bytes(), own.bytes(), [])
