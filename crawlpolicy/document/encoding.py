"""A response's bytes as the text that a browser shows."""

from w3lib.encoding import html_encoding, to_unicode


def encoding_of(content_type: str | None, body: bytes, url: str | None = None) -> str:
    """The encoding that a browser would choose. The *url*'s domain helps where none is declared."""
    return html_encoding(content_type, body, url=url)


def decode(body: bytes, encoding: str) -> str:
    return to_unicode(body, encoding).removeprefix("\ufeff")
