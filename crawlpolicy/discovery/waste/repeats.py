"""URLs that grow without end, as when a server ignores the path that a relative link adds to."""

import re
from collections import Counter
from collections.abc import Sequence

from crawlpolicy.discovery.urls.shapes import target_of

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


def echoes(url: str, links: Sequence[str], steps: int) -> dict[str, bool]:
    """A page's links into subfolders, if its last `steps` folders were all such links.

    At `/a/b/a/`, the links `a/` and `b/` are those that led there. With several of them the URLs
    multiply long before any one segment is frequent. Each comes with whether it repeats a folder.
    """
    folder = url.partition("?")[0].rpartition("/")[0] + "/"
    path = rest = target_of(folder)
    if path.count("/") <= steps:
        return {}
    below: dict[str, str] = {}
    for link in links:
        if link.startswith(folder):
            step = link[len(folder) :].partition("?")[0].rpartition("/")[0]
            if step and not step.isdigit():
                below[link] = f"/{step}/"
    for _ in range(steps):
        if not (last := next(filter(rest.endswith, below.values()), None)):
            return {}
        rest = rest.removesuffix(last[1:])
    return {link: step in path for link, step in below.items()}
