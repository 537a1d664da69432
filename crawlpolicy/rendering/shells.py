"""What a page is without its scripts."""


def has_scripts(body: bytes) -> bool:
    markup = body.lower()
    return b"<script" in markup or b"onload" in markup
