"""Which TLS connections are made: those that Chromium makes, and no others."""

import ssl

from scrapy.settings import BaseSettings

# For TLS 1.2, best first. Those of TLS 1.3 cannot be set, and are the same as Chromium's.
_CIPHERS = (
    "@SECLEVEL=2",
    "ECDHE-ECDSA-AES128-GCM-SHA256", "ECDHE-RSA-AES128-GCM-SHA256",
    "ECDHE-ECDSA-AES256-GCM-SHA384", "ECDHE-RSA-AES256-GCM-SHA384",
    "ECDHE-ECDSA-CHACHA20-POLY1305", "ECDHE-RSA-CHACHA20-POLY1305",
    "ECDHE-RSA-AES128-SHA", "ECDHE-RSA-AES256-SHA",
    "AES128-GCM-SHA256", "AES256-GCM-SHA384", "AES128-SHA", "AES256-SHA",
)  # fmt: skip
# Admits servers without RFC 5746. Python has a name for it only from 3.12.
_OP_LEGACY_SERVER_CONNECT = 0x4
_VERSIONS = {"TLSv1.0": ssl.TLSVersion.TLSv1} | {
    name.replace("_", "."): version for name, version in ssl.TLSVersion.__members__.items()
}
# OpenSSL's codes for a chain that ends before it reaches any authority.
_NO_ISSUER = (20, 21)

HTTP2_ONLY = "the server speaks only HTTP/2, and the crawler HTTP/1.1"


def client_context(settings: BaseSettings) -> ssl.SSLContext:
    context = ssl.create_default_context()
    context.options |= _OP_LEGACY_SERVER_CONNECT
    context.verify_flags &= ~ssl.VERIFY_X509_STRICT
    context.set_alpn_protocols(["http/1.1"])
    ciphers = ":".join(_CIPHERS)
    if settings.getpriority("DOWNLOADER_CLIENT_TLS_CIPHERS"):
        ciphers = settings["DOWNLOADER_CLIENT_TLS_CIPHERS"] or "DEFAULT"
    context.set_ciphers(ciphers)
    if not settings.getbool("DOWNLOAD_VERIFY_CERTIFICATES"):
        context.check_hostname, context.verify_mode = False, ssl.CERT_NONE
    if lowest := settings["DOWNLOAD_TLS_MIN_VERSION"]:
        context.minimum_version = _VERSIONS[lowest]
    if highest := settings["DOWNLOAD_TLS_MAX_VERSION"]:
        context.maximum_version = _VERSIONS[highest]
    return context


def why_untrusted(error: Exception) -> str:
    if getattr(error, "verify_code", None) in _NO_ISSUER:
        return (
            "the certificate's issuer is unknown: the server leaves out an intermediate "
            "certificate, or has a private authority; add that one to the file in SSL_CERT_FILE"
        )
    return f"the certificate is not valid: {getattr(error, 'verify_message', None) or error}"


def why_no_handshake(error: OSError) -> str:
    if "no application protocol" in str(error):
        return HTTP2_ONLY
    reason = getattr(error, "reason", None) or str(error)
    hint = ""
    if reason in ("WRONG_VERSION_NUMBER", "RECORD_LAYER_FAILURE"):
        hint = "; if the site has no HTTPS, write http://"
    elif reason.endswith(("HANDSHAKE_FAILURE", "PROTOCOL_VERSION", "UNSUPPORTED_PROTOCOL")):
        hint = "; the server may offer only versions or ciphers that browsers refuse"
    return f"the TLS handshake failed: {reason}{hint}"
