"""URLs that grow without end, as when a server ignores the path that a relative link adds to."""

import re
from collections import Counter
from collections.abc import Sequence

from crawlpolicy.discovery.shapes import target_of

_PARTS = re.compile(r"[^/?&;]+")
# Numbers recur by chance, as in `/2001/01/01/01`.
_NUMBER_ALLOWANCE = 3


def repeated_part(url: str, most: int) -> str | None:
    """The segment or parameter that occurs more than `most` times, if one does."""
    if not most or url.count("/") + url.count("&") + url.count(";") < most + 3:
        return None
    for part, count in Counter(_PARTS.findall(target_of(url))).items():
        if count > most * (_NUMBER_ALLOWANCE if part.isdigit() else 1):
            return str(part)
    return None


def echoes(url: str, links: Sequence[str], steps: int) -> list[str]:
    """The links that repeat a folder of a page, if its last `steps` folders were all such links.

    At `/a/b/a/`, the links `a/` and `b/` are those that led there. With several of them the URLs
    multiply long before any one segment is frequent.
    """
    folder = url.partition("?")[0].rpartition("/")[0] + "/"
    path = target_of(folder)
    if path.count("/") <= steps:
        return []
    below: dict[str, str] = {}
    for link in links:
        if link.startswith(folder):
            step = link[len(folder) :].partition("?")[0].rpartition("/")[0]
            if step and not step.isdigit() and f"/{step}/" in path:
                below[link] = step
    for _ in range(steps):
        if not (last := next((s for s in below.values() if path.endswith(f"/{s}/")), None)):
            return []
        path = path.removesuffix(f"{last}/")
    return list(below)
