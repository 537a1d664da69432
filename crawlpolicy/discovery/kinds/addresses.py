"""URLs taken apart, and grouped into shapes such as `/#/#/*` or `/tag/*`."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from itertools import filterfalse
from typing import NamedTuple, Self

from crawlpolicy.discovery.urls.families import namespace_of
from crawlpolicy.discovery.urls.shapes import ROUTING, split
from crawlpolicy.discovery.urls.views import is_paged
from crawlpolicy.document.urls import authority_of

NUMBER = "#"
NAME = "*"
_RECURRING = "/"

_PAGE_EXTENSION = r"[sx]?html?|php|aspx?|jsp|cfm|cgi"
_FILE_EXTENSION = (
    r"pdf|docx?|xlsx?|pptx?|od[tsp]|epub|txt|csv|json|xml|rss|atom|css|js"
    r"|jpe?g|png|gif|svg|webp|mp[34]|zip|t?gz|bz2|xz"
)
_EXTENSION = re.compile(rf"(?<=.)\.(?:{_PAGE_EXTENSION}|{_FILE_EXTENSION})$", re.I)
_IS_FILE = re.compile(rf"\.(?:{_FILE_EXTENSION})", re.I)
_NUMERIC = re.compile(r"\d+(?:[-_.]\d+)*")
_PREFIX = re.compile(r"(?:[^:]+?(?::|%3A)|[A-Za-z]+(?:[-_.]|(?=\d+$)))")
_EDITION = re.compile(r"[a-z]{2}(?:[-_][A-Za-z]{2})?|v?\d+(?:\.[\dx]+)+|v\d+|latest|stable|current")
_ID = re.compile(r"\d+|[\da-f]{7,}")
_TEMPLATE_WORD = re.compile(r"[a-z]+(?:[-_][a-z]+)?")
# Where a folder has few different names, each is a fixed word. Among more, only the common ones.
_FEW_NAMES = 12
_MANY_NAMES = 40
_COMMON = 4


class Frame(NamedTuple):
    """What is left of a URL without its segments and the values of its parameters."""

    site: str
    depth: int
    extension: str
    keys: tuple[str, ...]

    @property
    def is_file(self) -> bool:
        return bool(_IS_FILE.fullmatch(self.extension))


class Address(NamedTuple):
    """A URL as its frame and the parts that fill it: the segments, then the parameters' values."""

    url: str
    frame: Frame
    parts: tuple[str, ...]

    @classmethod
    def of(cls, url: str) -> Self:
        segments, parameters = split(url)
        extension = ""
        if segments == [""]:
            segments = []
        elif found := _EXTENSION.search(segments[-1]):
            segments[-1], extension = segments[-1][: found.start()], found[0]
        pairs = [re.split(r"(?<==)", each, maxsplit=1) for each in parameters]
        keys = tuple("".join(pair[:-1]) for pair in pairs)
        frame = Frame(authority_of(url).removeprefix("www."), len(segments), extension, keys)
        return cls(url, frame, (*segments, *(pair[-1] for pair in pairs)))

    @property
    def noun(self) -> str:
        """What it says that its id is an id of, as `commit` in `/ann/tool/commit/9f2c41e`."""
        if self.frame.depth < 3 or self.frame.extension or self.frame.keys:
            return ""
        word, last = self.parts[-2:]
        if _ID.fullmatch(last) and _TEMPLATE_WORD.fullmatch(word) and not is_paged(self.url):
            return word
        return ""

    @property
    def folder(self) -> tuple[str, ...]:
        """The folder that it would be the index of."""
        path = self.parts[: self.frame.depth]
        if path[-1:] == ("index",):
            return path[:-1]
        return path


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


def shapes_of(addresses: Iterable[Address]) -> dict[str, Shape]:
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


def _recurring_words(addresses: Iterable[Address]) -> set[str]:
    """Those that many folders have, as `package-summary` or `reviews`."""
    folders = defaultdict(set)
    for address in addresses:
        path = tuple(filterfalse(is_edition, address.parts[: address.frame.depth]))
        for position in range(1, len(path)):
            folders[path[position]].add(path[:position])
    common = (word for word, above in folders.items() if len(above) >= _COMMON)
    return set(filter(_TEMPLATE_WORD.fullmatch, common))


def _fixed_words(members: Sequence[Address], position: int) -> set[str]:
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
