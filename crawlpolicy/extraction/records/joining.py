"""One item from the pages of an article or a thread."""

import re
from collections.abc import Mapping
from itertools import dropwhile
from typing import Any

from crawlpolicy.document.pager import PAGE_WORD

_LISTS = ("participants", "images", "items", "links")
_PAGE_NOTE = re.compile(rf"\W*(?:{PAGE_WORD}|part)? ?\d+(?: ?\S{{1,4}} ?\d+)?\W*$", re.IGNORECASE)


def joined(first: Mapping[str, Any], following: Mapping[str, Any]) -> dict[str, Any]:
    """The fields of the pages so far, continued by those of the *following* page."""
    fields = dict(first)
    for name, separator in (("text", "\n"), ("markdown", "\n\n")):
        if isinstance(more := following.get(name), str) and name in first:
            rest = _without_repeats(more, first[name] or "", separator, first.get("title"))
            fields[name] = separator.join(filter(None, (first[name], rest)))
    for name in _LISTS:
        if isinstance(first.get(name), list) and isinstance(following.get(name), list):
            new = [each for each in following[name] if each not in first[name]]
            fields[name] = first[name] + new
    if isinstance(first.get("posts"), list) and isinstance(following.get("posts"), list):
        # An opening or pinned post comes again on each page, where "2 hours ago" is another time.
        pinned = [post | {"date": None} for post in first["posts"][:2]]
        later = dropwhile(lambda post: post | {"date": None} in pinned, following["posts"])
        fields["posts"] = [*first["posts"], *later]
    if "next_page" in first:
        fields["next_page"] = following.get("next_page")
    return fields


def _without_repeats(text: str, before: str, separator: str, title: str | None) -> str:
    """Each page opens with the title, and perhaps the byline, summary or opening post."""
    blocks, earlier = text.split(separator), before.split(separator)
    start = position = 0
    for block in blocks:
        if block in earlier[position : position + 4]:
            position = earlier.index(block, position) + 1
        elif not (
            title and _PAGE_NOTE.sub("", block.lstrip("# ")) in (title, _PAGE_NOTE.sub("", title))
        ):
            break
        start += 1
    # A listing is cut only between its fences.
    while separator.join(blocks[:start]).count("```") % 2:
        start -= 1
    return separator.join(blocks[start:])
