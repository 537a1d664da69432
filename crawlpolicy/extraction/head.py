"""Rules that ask only for the title or meta tags are answered from the head, with no worker.

Parsing a few kilobytes costs less than handing the page to another process does.
"""

import re
from collections.abc import Callable
from typing import Any

from crawlpolicy.document.encoding import decode
from crawlpolicy.extraction.plan import Document, Plan

_END = re.compile(rb"</head>|<body[\s>]", re.IGNORECASE)
# Bounds the time that a page can take from the event loop.
_LONGEST = 16_384


def head_reader(plan: Plan) -> Callable[[Document], dict[str, Any] | None] | None:
    """If *plan* allows: a function that gives the fields, or None where the head lacks any."""
    rules = plan.rules
    if plan.kind != "custom" or plan.extractor or plan.include - {"links"}:
        return None
    if plan.content != "auto" or rules is None:
        return None
    if not rules.are_for_head or "snippet" in rules.names:
        return None
    from turbohtml import parse  # Compiling the rules has loaded it; other plans need not.

    def read(document: Document) -> dict[str, Any] | None:
        end = _END.search(document.body, 0, _LONGEST) if document.is_html else None
        if end is None:
            return None
        head = decode(document.body[: end.start()], document.encoding)
        tree = parse(head + "<hr>", positions=False)
        # The added tag is missing if the cut fell inside a title, a script or a comment.
        if tree.select_one("body > hr:only-child") is None:
            return None
        fields = rules.apply(tree, document.url)
        return None if None in fields.values() else fields

    return read
