"""What the URLs of two pages say about whether they are pages of one listing, article or thread."""

import re
from dataclasses import dataclass
from enum import Enum, auto
from urllib.parse import parse_qsl, unquote, urlsplit

_PAGE = (
    r"page?[ds]?|pagen|pg|pagina|seite|strona|str(?:ana|anka|anica)|sida|side|sivu|sayfa|oldal"
    r"|halaman|trang"
)
_PAGE_PARAMETER = re.compile(
    rf"(?:.*[\W_]|cur(?:rent|r)?|list|product|result)?(?:{_PAGE})"
    r"[\W_]?(?:n[or]?|num(?:ber)?|index|idx|\d)?\]?|pn|pno"
)
_OFFSET_PARAMETER = re.compile(
    r".*offset\]?|(?:limit|b_|_)?start(?:_?(?:row|index|at)|:int)?|\W?skip|from"
)
_CURSOR_PARAMETER = re.compile(
    r".*(?:cursor|after|before|continu\w*|(?:page|next)_?token)\]?|_?next|marker|since|until"
    r"|(?:max|last|since|from|start)_?(?:id|key)|updated-max|pagefrom"
)
#: These change how a listing is shown, and not what is in it.
_VIEW_PARAMETER = re.compile(r"(?:.*[\W_])?(?:sort|order).*|dir(?:ection)?|view|layout|utm_.*")
_SIZE_PARAMETER = re.compile(r".*(?:limit|size|per_?pag|max-results).*|ipp")
_PAGE_IN_PATH = re.compile(rf"(?:(?<=\W)|_)(?:(?:{_PAGE})[-_/=,:]?|p-?)(\d{{1,5}})(?![^\W_]|-\w)")
_ENDING = re.compile(r"(?:/(?:index|default)(?![a-z]))|\.(?:s?html?|php|aspx?|jsp|cfm)$")
_TOKEN = re.compile(r"\d{1,18}|[^\W\d_]+")
_LONE_ID = re.compile(r"\D+/\d+(?:/\D*)?")
_COMMENTS = re.compile(r"comment|cpage")


class Step(Enum):
    """How one URL differs from another of its site."""

    #: In a page number that is one higher.
    NEXT = auto()
    #: In a higher page number or offset, or in a cursor.
    ONWARD = auto()
    #: In a lower page number or offset, or in none at all.
    BACK = auto()
    #: In a number that is added, as from `/story` to `/story/2`.
    NUMBER_ADDED = auto()
    #: In a number that is higher, and may as well be that of another post.
    NUMBER_RAISED = auto()
    #: In a number that is lower.
    NUMBER_LOWERED = auto()
    #: In the query alone.
    QUERY = auto()
    OTHER = auto()


@dataclass(frozen=True, slots=True)
class PagedUrl:
    """A URL, with what it says of its place in a series of pages set apart from the rest."""

    host: str
    #: The words and numbers of the path, and the parameters that choose what is listed.
    path: tuple[str, ...]
    query: frozenset[tuple[str, str]]
    number: int | None
    offset: int | None
    cursor: str | None
    #: The path's only number is a whole part of it, as in `/thread/1`, and so counts no pages.
    has_lone_id: bool

    @classmethod
    def parse(cls, url: str) -> "PagedUrl":
        parts = urlsplit(url)
        path, number, offset, cursor = unquote(parts.path).lower(), None, None, None
        if (marker := _PAGE_IN_PATH.search(path)) and not _COMMENTS.search(
            path[: marker.end()][-20:]
        ):
            path, number = path[: marker.start()] + path[marker.end() :], int(marker[1])
        query = set()
        for name, value in parse_qsl(parts.query):
            key, is_count = name.lower(), value.isdecimal() and len(value) < 10
            if _VIEW_PARAMETER.fullmatch(key) or (is_count and _SIZE_PARAMETER.fullmatch(key)):
                continue
            if is_count and _PAGE_PARAMETER.fullmatch(key) and not _COMMENTS.search(key):
                number = int(value)
            elif is_count and _OFFSET_PARAMETER.fullmatch(key):
                offset = int(value)
            elif _CURSOR_PARAMETER.fullmatch(key):
                cursor = value
            else:
                query.add((name, value))
        tokens = tuple(_TOKEN.findall(_ENDING.sub("/", path)))
        host, has_lone_id = parts.netloc.removeprefix("www."), bool(_LONE_ID.fullmatch(path))
        return cls(host, tokens, frozenset(query), number, offset, cursor, has_lone_id)

    @property
    def is_later(self) -> bool:
        """Whether it names a page after the first. Some sites count from 0, and some from 1."""
        return (self.number or 0) > 1 or (self.offset or 0) > 1 or self.cursor is not None

    def step_to(self, other: "PagedUrl") -> Step:
        # A pager often spells out parameters that the first page's URL leaves at their defaults.
        if self.path == other.path and self._agrees_with(other):
            if (step := self._paged_step(other)) is not None:
                return step
            if self.query == other.query:
                return Step.BACK
        own, others = self._tokens(), other._tokens()
        added = list(others)
        removed = [token for token in own if not _take(added, token)]
        if added and added[-1].isdecimal() and len(added) + len(removed) <= 2:
            if not removed:
                return Step.NUMBER_ADDED
            if removed[0].isdecimal():
                is_higher = int(added[0]) > int(removed[0])
                return Step.NUMBER_RAISED if is_higher else Step.NUMBER_LOWERED
        return Step.QUERY if self.path == other.path else Step.OTHER

    def drops_id_of(self, other: "PagedUrl") -> bool | None:
        """Whether it has none of the *other's* numbers. None if that has no number."""
        ids = [(name, value) for name, value in other.query if any(map(str.isdigit, value))]
        ids += [("", token) for token in other.path if token.isdecimal()]
        if not ids:
            return None
        return not any(each in self.query or each[1] in self.path for each in ids)

    def series(self, neighbour: "PagedUrl | None") -> str:
        """A name that all its pages share: the URL, less what differs in the *neighbour's*."""
        path, query = list(self.path), self.query
        if neighbour is not None:
            others = list(neighbour.path)
            shared = [each for each in path if _take(others, each)]
            if len(shared) >= len(path) - 1:
                path, query = shared, query & neighbour.query
        elif path[-1:] == ["1"] and not (self.is_later or self.has_lone_id):
            del path[-1]
        parameters = "&".join(f"{name}={value}" for name, value in sorted(query))
        return "/".join([self.host, *path]) + f"?{parameters}" * bool(parameters)

    def _agrees_with(self, other: "PagedUrl") -> bool:
        values = dict(other.query)
        return all(each in other.query for each in self.query if each[0] in values)

    def _paged_step(self, other: "PagedUrl") -> Step | None:
        if other.number is not None and other.number != self.number:
            if other.number == (1 if self.number is None else self.number) + 1:
                return Step.NEXT if self.query <= other.query else Step.ONWARD
            return Step.ONWARD if other.number > (self.number or 0) else Step.BACK
        if other.cursor not in (None, self.cursor) or (other.offset or 0) > (self.offset or 0):
            return Step.ONWARD
        if (other.number, other.offset, other.cursor) != (self.number, self.offset, self.cursor):
            return Step.BACK
        return None

    def _tokens(self) -> list[str]:
        return [*self.path, *(part for pair in sorted(self.query) for part in pair)]


def _take(tokens: list[str], token: str) -> bool:
    if token in tokens:
        tokens.remove(token)
        return True
    return False


def following_slice(url: str, found: int, total: int) -> str | None:
    """The URL of the next records, where *url* asks for an offset, or a page and its size."""
    parts = urlsplit(url)
    pairs = [each.partition("=")[::2] for each in parts.query.split("&")]
    counts = {name: int(value) for name, value in pairs if value.isdecimal() and len(value) < 10}

    def named(pattern: re.Pattern[str]) -> str:
        return next((name for name in counts if pattern.fullmatch(unquote(name).lower())), "")

    size = named(_SIZE_PARAMETER)
    if name := named(_OFFSET_PARAMETER):
        following = passed = counts[name] + found
    elif size and counts.pop(size) == found and (name := named(_PAGE_PARAMETER)):
        following, passed = counts[name] + 1, max(counts[name], 1) * found
    else:
        return None
    query = "&".join(f"{key}={following if key == name else value}" for key, value in pairs)
    return parts._replace(query=query).geturl() if found and passed < total else None
