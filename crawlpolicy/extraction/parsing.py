"""HTML as a tree."""

import re

from turbohtml import Document, parse

# HTML ignores the slash, so that all the rest of the page would be the element's raw text.
_SELF_CLOSED = re.compile(r"<(iframe|textarea)(\s[^<>]{0,2000})?/>", re.IGNORECASE)


def parse_html(markup: str) -> Document:
    markup = _SELF_CLOSED.sub(r"<\1\2></\1>", markup)
    return parse(markup, positions=False, allow_declarative_shadow_roots=False)
