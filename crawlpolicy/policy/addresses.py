"""Which addresses belong to the crawler's own surroundings, not to the web."""

import re
from functools import lru_cache
from ipaddress import IPv4Address, IPv6Address, IPv6Network, ip_address

# IPv6 ranges that carry an IPv4 address in their last 32 bits: compatible, translated and NAT64.
_EMBEDDING = tuple(map(IPv6Network, ("::/96", "::ffff:0:0:0/96", "64:ff9b::/96")))
_LOCAL_NAT64 = IPv6Network("64:ff9b:1::/48")
_MAX_AGE = re.compile(r"""(?:^|;)\s*max-age\s*=\s*"?(\d+)""", re.IGNORECASE)


@lru_cache(maxsize=4096)
def is_private(host: str) -> bool:
    """Whether a host is loopback, private or link-local on its face. No name is resolved."""
    name = host.rstrip(".")
    if name == "localhost" or name.endswith(".localhost"):
        return True
    try:
        address = ip_address(name.partition("%")[0])
    except ValueError:
        return False
    if isinstance(address, IPv6Address):
        if address.is_site_local or address in _LOCAL_NAT64:
            return True
        address = _embedded(address) or address
    return not address.is_global or address.is_multicast


def _embedded(address: IPv6Address) -> IPv4Address | None:
    if any(address in network for network in _EMBEDDING):
        return IPv4Address(address.packed[-4:])
    return address.ipv4_mapped or address.sixtofour


def read_hsts(header: str) -> tuple[bool, bool]:
    """Whether Strict-Transport-Security binds the host, and whether its subdomains too."""
    age = _MAX_AGE.search(header)
    binds = bool(age and age[1].strip("0"))
    return binds, binds and "includesubdomains" in header.lower()
