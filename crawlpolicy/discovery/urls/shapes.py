"""What a URL's spelling says about the kind of page behind it."""

import re
from functools import lru_cache
from urllib.parse import unquote

_PAGING = re.compile(
    r"p|pg|page(?!_?id$)\w*|\w*_page|pagina|seite|ofs|offset|start|from|skip|after|before|cursor",
    re.I,
)
# The values of these choose a template, as a path would.
ROUTING = frozenset({"action", "controller", "do", "mode", "option", "route", "tab", "view"})
_NUMBER = re.compile(r"\d+")
_WORD = re.compile(r"[^\W\d_]{2,}")
_DATED = re.compile(
    r"calend|kalend|agenda|\b(?:cal|date|day|week|month|year)s?\b"
    r"|(?<!\d)\d{4}[-/]\d\d?(?!\d)|(?<!\d)(?:1[89]|2\d)\d\d[01]\d(?:[0-3]\d)?(?!\d)",
    re.I,
)
_PLAIN = re.compile(r"([^?;,+=:|]*)(?:\?(?!\w*(?:sid|sess))(?:\w*id|item|product|p)=\d+)?", re.I)
_ENDS_IN_ID = re.compile(r"(?<!page[/-])(?<!\d)\d+/?$")
_TOKEN = re.compile(r"(?=[a-z]*\d)(?=\d*[a-z])[a-z\d]{12}", re.I)
_LONGEST_PART = 30
_MOST_KEYS = 2


def target_of(url: str) -> str:
    """The path and the query."""
    return url[url.find("/", 8) :]


def folders_of(url: str) -> str:
    """The path without its last segment."""
    return target_of(url).partition("?")[0].rstrip("/").rpartition("/")[0]


def words_of(text: str) -> list[str]:
    return _WORD.findall(unquote(text).lower())


def numbers_of(text: str) -> list[str]:
    return _NUMBER.findall(text)


def is_paging(key: str) -> bool:
    """Whether a parameter of this name chooses a page of a listing."""
    return _PAGING.fullmatch(key) is not None


def split(url: str) -> tuple[list[str], list[str]]:
    """The segments of the path, and the parameters of the query."""
    path, _, query = target_of(url).partition("?")
    return path[1:].removesuffix("/").split("/"), query.split("&") if query else []


def section_of(segments: list[str]) -> str:
    """The first folder."""
    return _NUMBER.sub("#", segments[0])[:_LONGEST_PART] if len(segments) > 1 else ""


def query_form(parameters: list[str]) -> str:
    """The names in a query, such as `?sort&page`. Many filters are as good as two."""
    filters, paged = set(), False
    for parameter in parameters:
        key = parameter.partition("=")[0]
        if _PAGING.fullmatch(key):
            paged = True
        else:
            filters.add(_NUMBER.sub("#", parameter if key in ROUTING else key)[:_LONGEST_PART])
    names = sorted(filters) if len(filters) < _MOST_KEYS else _routes(filters)
    return "?" + "&".join(names + ["page"] * paged) if parameters else ""


def _routes(filters: set[str]) -> list[str]:
    return [*sorted(name for name in filters if "=" in name)[:1], "+"]


def endless_set_of(url: str) -> str:
    """A name that all families of one endless set, such as a shop's filters, may share."""
    segments, parameters = split(url)
    section = section_of(segments)
    if _TOKEN.search(segments[0]):
        section = "*"
    return f"/{section}{'/*' * min(len(segments) - 1, 3)}{query_form(parameters)}"


def is_dated(url: str) -> bool:
    return _DATED.search(target_of(url)) is not None


@lru_cache(maxsize=4096)
def is_plain(url: str) -> bool:
    """Whether it names one thing, as `/shop/kettle-12` does, and no date, filter or session."""
    target = target_of(url)
    if not (match := _PLAIN.fullmatch(target)) or _DATED.search(target) or _TOKEN.search(target):
        return False
    path = match[1]
    if path.endswith((".html", ".htm")):
        return True
    numbers = len(_NUMBER.findall(target))
    if path.rstrip("/").count("/") > 3:
        # So deep a path may be a row of filters.
        return numbers == 1 and bool(_ENDS_IN_ID.search(path))
    return numbers < 3


def is_variant(url: str, parent: str) -> bool:
    """Whether it adds or changes a filter on a page that is filtered already."""
    (segments, parameters), (above, before) = split(url), split(parent)
    ours, theirs = _filters(parameters), _filters(before)
    keys, old_keys = ({each.partition("=")[0] for each in some} for some in (ours, theirs))
    return segments == above and len(ours) > 1 and ours != theirs and set() < old_keys <= keys


def is_neighbour(url: str, other: str, reach: int = 10) -> bool:
    """Whether two URLs differ in their last number alone, and by little."""
    ours, theirs = _NUMBER.findall(url), _NUMBER.findall(other)
    return bool(
        ours
        and ours[:-1] == theirs[:-1]
        and _NUMBER.sub("#", url) == _NUMBER.sub("#", other)
        and abs(int(ours[-1][-18:]) - int(theirs[-1][-18:])) <= reach
    )


def _filters(parameters: list[str]) -> set[str]:
    return {each for each in parameters if not _PAGING.fullmatch(each.partition("=")[0])}
