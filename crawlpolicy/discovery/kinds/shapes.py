"""Shapes such as `/#/#/*` or `/tag/*`: frames with the words that a sample shows to be fixed."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from itertools import filterfalse
from typing import NamedTuple

from crawlpolicy.discovery.urls.template import ROUTING, Frame, UrlTemplate, namespace_of

NUMBER = "#"
NAME = "*"
_RECURRING = "/"

_NUMERIC = re.compile(r"\d+(?:[-_.]\d+)*")
_PREFIX = re.compile(r"(?:[^:]+?(?::|%3A)|[A-Za-z]+(?:[-_.]|(?=\d+$)))")
_EDITION = re.compile(r"[a-z]{2}(?:[-_][A-Za-z]{2})?|v?\d+(?:\.[\dx]+)+|v\d+|latest|stable|current")
_ID = re.compile(r"\d+|[\da-f]{7,}")
_TEMPLATE_WORD = re.compile(r"[a-z]+(?:[-_][a-z]+)?")
# Where a folder has few different names, each is a fixed word. Among more, only the common ones.
_FEW_NAMES = 12
_MANY_NAMES = 40
_COMMON = 4


class Shape(NamedTuple):
    """A frame whose parts are each a fixed word, any `NUMBER` or any `NAME`."""

    frame: Frame
    parts: tuple[str, ...]
    #: As `Talk:` in a wiki.
    namespace: str = ""

    @property
    def ending(self) -> str:
        """Its last folder or name, if that is one that recurs in many folders."""
        return next((part[1:] for part in self.parts[::-1] if part.startswith(_RECURRING)), "")

    @property
    def is_flat(self) -> bool:
        """Whether it is a bare name under the root, where pages of every kind may lie."""
        return self.parts == (NAME,) and not self.frame.keys


def noun_of(url: UrlTemplate) -> str:
    """What a URL says that its id is an id of, as `commit` in `/ann/tool/commit/9f2c41e`."""
    if url.frame.depth < 3 or url.frame.extension or url.frame.keys:
        return ""
    word, last = url.parts[-2:]
    if _ID.fullmatch(last) and _TEMPLATE_WORD.fullmatch(word) and not url.is_paged:
        return word
    return ""


def is_numeric(part: str) -> bool:
    return _NUMERIC.fullmatch(part) is not None


def is_edition(part: str) -> bool:
    """Whether a folder is a language or a version, which holds a whole site over again."""
    return _EDITION.fullmatch(part) is not None


def prefix_of(name: str) -> str:
    """How a name begins, such as `sql-` or `Talk:`."""
    found = _PREFIX.match(name)
    if found is None:
        return ""
    return found[0]


def shapes_of(addresses: Iterable[UrlTemplate]) -> dict[str, Shape]:
    """Each URL's shape, which depends on the URLs beside it."""
    frames = defaultdict(list)
    for address in addresses:
        namespace = next(filter(None, map(namespace_of, address.parts)), "")
        frames[address.frame, namespace].append(address)
    recurring = _recurring_words(each for members in frames.values() for each in members)
    shapes: dict[str, Shape] = {}
    pending = [
        (Shape(frame, (), namespace), members) for (frame, namespace), members in frames.items()
    ]
    while pending:
        shape, members = pending.pop()
        position = len(shape.parts)
        if position == len(members[0].parts):
            shapes.update((each.url, shape) for each in members)
            continue
        fixed = _fixed_words(members, position)
        groups = defaultdict(list)
        for each in members:
            part = each.parts[position]
            if is_numeric(part):
                part = NUMBER
            elif part in recurring and 0 < position < shape.frame.depth:
                part = _RECURRING + part
            elif part not in fixed:
                part = NAME
            groups[part].append(each)
        pending += [(shape._replace(parts=(*shape.parts, part)), groups[part]) for part in groups]
    return shapes


def _recurring_words(addresses: Iterable[UrlTemplate]) -> set[str]:
    """Those that many folders have, as `package-summary` or `reviews`."""
    folders = defaultdict(set)
    for address in addresses:
        path = tuple(filterfalse(is_edition, address.parts[: address.frame.depth]))
        for position in range(1, len(path)):
            folders[path[position]].add(path[:position])
    common = (word for word, above in folders.items() if len(above) >= _COMMON)
    return set(filter(_TEMPLATE_WORD.fullmatch, common))


def _fixed_words(members: Sequence[UrlTemplate], position: int) -> set[str]:
    frame = members[0].frame
    counts = Counter(each.parts[position] for each in members)
    if position >= frame.depth and frame.keys[position - frame.depth].rstrip("=") in ROUTING:
        return set(counts)
    if position == len(members[0].parts) - 1:
        least = max(3, len(members) // 30)
    elif len(counts) <= _FEW_NAMES:
        least = 1
    elif len(counts) <= _MANY_NAMES:
        least = _COMMON
    else:
        least = max(_COMMON, len(members) // 30)
    return {word for word, count in counts.items() if count >= least}
