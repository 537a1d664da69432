import pytest

from crawlpolicy.policy.addresses import is_private, read_hsts

PRIVATE = """
    127.0.0.1 127.9.9.9 0.0.0.0 10.1.2.3 172.16.0.1 192.168.1.1 169.254.1.1 100.64.0.1 224.0.0.1
    :: ::1 fe80::1 fe80::1%eth0 fc00::1 fec0::1 ff02::1 ::ffff:127.0.0.1 ::ffff:a00:1 ::7f00:1
    64:ff9b::a00:1 64:ff9b:1::1 2002:7f00:1:: localhost localhost. app.localhost
"""
PUBLIC = "1.1.1.1 172.32.0.1 2606:4700::1 ::ffff:1.1.1.1 64:ff9b::101:101 localhost.example"


@pytest.mark.parametrize("host", PRIVATE.split())
def test_private(host):
    assert is_private(host)


@pytest.mark.parametrize("host", PUBLIC.split())
def test_public(host):
    assert not is_private(host)


@pytest.mark.parametrize(
    ("header", "expected"),
    [
        ("max-age=31536000", (True, False)),
        ('includeSubDomains; Max-Age="60"', (True, True)),
        ("max-age=0; includeSubDomains", (False, False)),
        ("includeSubDomains", (False, False)),
    ],
)
def test_hsts(header, expected):
    assert read_hsts(header) == expected
