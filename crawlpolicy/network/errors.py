"""What aiohttp's errors mean: to Scrapy, to a person, and as evidence of an outage."""

import errno
import os
import re
import socket

import aiohttp
from scrapy.exceptions import (
    CannotResolveHostError,
    DownloadConnectionRefusedError,
    DownloadFailedError,
    DownloadTimeoutError,
    NotSupported,
    ResponseDataLossError,
)

from crawlpolicy.network.body import SpoolError
from crawlpolicy.network.outage import Fault
from crawlpolicy.network.requests import Refused
from crawlpolicy.network.session import Guard
from crawlpolicy.network.tls import HTTP2_ONLY, why_no_handshake, why_untrusted
from crawlpolicy.policy.outcomes import Outcome, Verdict

_EXHAUSTED = (errno.EMFILE, errno.ENFILE, errno.ENOBUFS, errno.ENOMEM)
_HEADER_LIMIT = re.compile("Got more than|Too many headers")
_OFFLINE = (errno.ENETDOWN, errno.ENETUNREACH, errno.EADDRNOTAVAIL)

#: What a mistake in the program or its installation raises, and never the network.
BUGS = (
    AssertionError, AttributeError, ImportError, LookupError, NameError, NotSupported, TypeError
)  # fmt: skip


class UnusableProxy(NotSupported):
    """No request can go through this proxy, however often it is tried."""


def check_proxy(url: str) -> None:
    scheme, has_scheme, _ = url.lower().partition("://")
    if has_scheme and scheme not in ("http", "https"):
        raise UnusableProxy(
            f"A {scheme}:// proxy is not supported; give an http:// one in http_proxy and "
            "https_proxy"
        )


def translated(
    error: Exception, host: str, guard: Guard, *, is_proxied: bool
) -> tuple[Exception, Fault | None]:
    """Scrapy's exception for what may pass, and a refusal for what will not."""
    match error:
        case aiohttp.ClientConnectorCertificateError(certificate_error=cause):
            return _insecure(why_untrusted(cause))
        case aiohttp.ClientSSLError(os_error=cause):
            return _insecure(why_no_handshake(cause))
        case aiohttp.ClientConnectorError() if guard.refused:
            return _insecure(f"{host} leads to the private address {guard.refused}")
        case OSError(errno=int(code)) if code in _EXHAUSTED and not _is_lookup(error):
            reason = f"this machine cannot open a connection ({os.strerror(code)})"
            return DownloadConnectionRefusedError(reason), Fault.OWN
        case SpoolError():
            return DownloadFailedError(str(error)), Fault.OWN
        case aiohttp.ClientProxyConnectionError() | aiohttp.ClientConnectorDNSError() if is_proxied:
            reason = f"the proxy {error.host}:{error.port} cannot be reached"
            return DownloadConnectionRefusedError(reason), Fault.OWN
        case aiohttp.ClientHttpProxyError(status=status):
            fault = Fault.OWN if status == 407 else Fault.NO_CONNECTION
            return DownloadConnectionRefusedError(f"the proxy answered {status}"), fault
        case aiohttp.ClientConnectorDNSError(errno=socket.EAI_AGAIN):
            reason = f"no name server answers for {error.host}"
            return CannotResolveHostError(reason), Fault.NO_NETWORK
        case aiohttp.ClientConnectorDNSError():
            return CannotResolveHostError(f"no such host: {error.host}"), Fault.NO_CONNECTION
        case aiohttp.ClientConnectorError(os_error=cause):
            why = f"failed ({cause!r})"
            if isinstance(cause, ConnectionRefusedError):
                why = "was refused"
            fault = Fault.NO_NETWORK if cause.errno in _OFFLINE else Fault.NO_CONNECTION
            return DownloadConnectionRefusedError(f"the connection to {error.host} {why}"), fault
        case aiohttp.ClientResponseError() if _HEADER_LIMIT.search(error.message):
            return DownloadFailedError("its headers are too long or too many"), Fault.BAD_ANSWER
        case aiohttp.ClientResponseError() if HTTP2_ONLY in error.message:
            return _insecure(HTTP2_ONLY)
        case aiohttp.ClientResponseError():
            return DownloadFailedError("the answer is not valid HTTP"), Fault.BAD_ANSWER
        case aiohttp.ClientPayloadError():
            return ResponseDataLossError("the answer was cut off or garbled"), Fault.BAD_ANSWER
        case ValueError():
            return Refused(Verdict(Outcome.INVALID_URL, "the URL cannot be requested")), None
    reason = f"the answer was cut off or garbled ({type(error).__name__})"
    return DownloadFailedError(reason), Fault.NO_ANSWER


def fault_of(error: Exception) -> Fault:
    """The kind of an error that any download handler has raised."""
    if isinstance(error, CannotResolveHostError | DownloadConnectionRefusedError):
        return Fault.NO_CONNECTION
    return Fault.NO_ANSWER if isinstance(error, DownloadTimeoutError) else Fault.BAD_ANSWER


def _is_lookup(error: OSError) -> bool:
    """A failed lookup has numbers of its own, which on some systems overlap the others."""
    return isinstance(getattr(error, "os_error", None), socket.gaierror)


def _insecure(reason: str) -> tuple[Exception, None]:
    return Refused(Verdict(Outcome.INSECURE, reason)), None
