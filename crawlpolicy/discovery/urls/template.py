"""A URL taken apart once, with ever coarser names for the URLs that are spelt like it."""

import re
from collections.abc import Container
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import NamedTuple
from urllib.parse import unquote

from crawlpolicy.document.urls import authority_of

#: The values of these parameters choose a template, as a path would.
ROUTING = frozenset({"action", "controller", "do", "mode", "option", "route", "tab", "view"})
NUMBER = re.compile(r"\d+")

_PAGING = re.compile(
    r"p|pg|page(?!_?id$)\w*|\w*_page|pagina|seite"
    r"|ofs|offset|start|from|skip|after|before|cursor|_next",
    re.I,
)
_PAGE_IN_PATH = re.compile(r"\b(?:p|page|pagina|seite|offset|start)[-/_:=]?\d+(?:\.\w+)?/?$", re.I)
_DATED = re.compile(
    r"calend|kalend|agenda|\b(?:cal|date|day|week|month|year)s?\b"
    r"|(?<!\d)\d{4}[-/]\d\d?(?!\d)|(?<!\d)(?:1[89]|2\d)\d\d[01]\d(?:[0-3]\d)?(?!\d)",
    re.I,
)
_PLAIN = re.compile(r"[^?;,+=:|]*(?:\?(?!\w*(?:sid|sess))(?:\w*id|item|product|p)=\d+)?", re.I)
_ENDS_IN_ID = re.compile(r"(?<!page[/-])(?<!\d)\d+/?$")
_TOKEN = re.compile(r"(?=[a-z]*\d)(?=\d*[a-z])[a-z\d]{12}", re.I)
_NAMESPACE = re.compile(r"[^:=]{2,30}?(?::|%3A)(?=[^/_ ])", re.I)
_FOLDER = re.compile(r"[A-Za-z]{1,15}(?:[-_.][A-Za-z]{1,15})?")
_SCRIPT = re.compile(r"[\w-]{1,30}\.(?:php|aspx?|jsp|cfm|cgi|pl|do)", re.I)
_FILE_EXTENSION = (
    r"pdf|docx?|xlsx?|pptx?|od[tsp]|epub|txt|csv|json|xml|rss|atom|css|js"
    r"|jpe?g|png|gif|svg|webp|mp[34]|zip|t?gz|bz2|xz"
)
_EXTENSION = re.compile(rf"(?<=.)\.(?:[sx]?html?|php|aspx?|jsp|cfm|cgi|{_FILE_EXTENSION})$", re.I)
_WORD = re.compile(r"[^\W\d_]{2,}")
# Names of lanes are made of these parts, and must stay few and short.
_MOST_FOLDERS = 3
_MOST_SEGMENTS = 5
_MOST_KEYS = 4
_LONGEST_PART = 40


class Frame(NamedTuple):
    """What is left of a URL without its segments and the values of its parameters."""

    site: str
    depth: int
    extension: str
    keys: tuple[str, ...]

    @property
    def is_file(self) -> bool:
        return re.fullmatch(_FILE_EXTENSION, self.extension[1:], re.I) is not None


@dataclass(frozen=True, order=True)
class UrlTemplate:
    """A URL's parts. Its `family` is one template of the site, and its `space` a group of those."""

    url: str
    path: str
    segments: tuple[str, ...]
    #: Each as it is written, such as `page=2`.
    parameters: tuple[str, ...]

    @staticmethod
    @lru_cache(maxsize=4096)
    def of(url: str) -> "UrlTemplate":
        path, _, query = target_of(url).partition("?")
        segments = path[1:].removesuffix("/").split("/")
        return UrlTemplate(url, path, tuple(segments), tuple(query.split("&")) if query else ())

    def family(self, fixed_words: Container[str] = ()) -> str:
        """Such as `/tag/*`, `/wiki/*/edit`, `/wiki/Special:Cite/*` or `/w.php?action=edit`.

        *fixed_words* are last segments that the site has shown to be no page's own name.
        """
        *folders, name = self._masked
        if self.segments[-1] in fixed_words:
            # It follows the name of the page that it is a view of.
            folders[-1:] = ["*"] * bool(folders)
            name = self.segments[-1]
        return "/".join(["", *folders, name]) + _query(self.keys[:_MOST_KEYS])

    @cached_property
    def space(self) -> str:
        """What all families of one endless set share, such as a shop's filters or a calendar."""
        section = "*" if _TOKEN.search(self.segments[0]) else self.section()
        return f"/{section}{'/*' * min(len(self.segments) - 1, 3)}{self.coarse_query}"

    def section(self, depth: int = 0) -> str:
        """The first folder below *depth*."""
        folders = self.segments[depth:-1]
        return NUMBER.sub("#", folders[0])[:_LONGEST_PART] if folders else ""

    @cached_property
    def keys(self) -> list[str]:
        """The names in its query, with the values that choose a template."""
        names = set()
        for key, sign, value in (each.partition("=") for each in self.parameters):
            if not (sign or _FOLDER.fullmatch(key)):
                key = "*"
            elif key in ROUTING:
                key += sign + value
            elif _PAGING.fullmatch(key):
                key = "page"
            elif len(self.parameters) == 1 and (namespace := namespace_of(value)):
                key = f"{key}={namespace}*"
            names.add(NUMBER.sub("#", key)[:_LONGEST_PART])
        return sorted(names)

    @property
    def coarse_query(self) -> str:
        """Such as `?sort&page`. Many filters are as good as two."""
        names = [name for name in self.keys if name != "page"]
        if len(names) > 1:
            names = [*[name for name in names if "=" in name][:1], "+"]
        return _query(names + ["page"] * ("page" in self.keys))

    @cached_property
    def frame(self) -> Frame:
        extension = _EXTENSION.search(self.segments[-1])
        return Frame(
            site=authority_of(self.url).removeprefix("www."),
            depth=len(self.segments) if self.segments != ("",) else 0,
            extension=extension[0] if extension else "",
            keys=tuple(each[: each.find("=") + 1] for each in self.parameters),
        )

    @cached_property
    def parts(self) -> tuple[str, ...]:
        """What fills its frame: the segments, then the parameters' values."""
        path = (*self.segments[:-1], self.segments[-1].removesuffix(self.frame.extension))
        return (*path[: self.frame.depth], *map(str.removeprefix, self.parameters, self.frame.keys))

    @property
    def folder(self) -> tuple[str, ...]:
        """The folder that it would be the index of."""
        path = self.parts[: self.frame.depth]
        return path[:-1] if path[-1:] == ("index",) else path

    @property
    def filters(self) -> set[str]:
        """Its parameters, but for those that choose a page of a listing."""
        return {each for each in self.parameters if not _PAGING.fullmatch(each.partition("=")[0])}

    @property
    def is_paged(self) -> bool:
        return "page" in self.keys or _PAGE_IN_PATH.search(self.path) is not None

    @property
    def is_bare_name(self) -> bool:
        """Whether it lies right under the root, where pages of every kind may."""
        return len(self.segments) == 1 and not self.parameters

    @property
    def is_dated(self) -> bool:
        return _DATED.search(target_of(self.url)) is not None

    @property
    def has_namespace(self) -> bool:
        return any(map(namespace_of, self.segments))

    @cached_property
    def is_plain(self) -> bool:
        """Whether it names one thing, as `/shop/kettle-12` does, and no date, filter or session."""
        target = target_of(self.url)
        if not _PLAIN.fullmatch(target) or self.is_dated or _TOKEN.search(target):
            return False
        if self.path.endswith((".html", ".htm")):
            return True
        numbers = len(NUMBER.findall(target))
        if len(self.segments) > 3:
            # So deep a path may be a row of filters.
            return numbers == 1 and bool(_ENDS_IN_ID.search(self.path))
        return numbers < 3

    @cached_property
    def _masked(self) -> list[str]:
        """The segments, with `#` for a number and `*` for a name."""
        *folders, last = self.segments
        if self.is_plain:
            # Pages with such URLs are many, so fewer folders may tell them apart.
            kept = [*map(_folder, folders[:2]), *map(_mask, folders[2:_MOST_SEGMENTS])]
        else:
            kept = [*map(_folder, folders[:_MOST_FOLDERS])]
            kept += ["**"] * (len(folders) > _MOST_FOLDERS)
        if not last or (self.parameters and _SCRIPT.fullmatch(last)):
            return [*kept, last]
        if self.parameters or any(map(_NAMESPACE.match, folders)):
            # A view is the same whatever the namespace of the page that it shows.
            return [*kept, "*"]
        return [*kept, namespace_of(last) + "*"]


def family_of(url: str) -> str:
    return UrlTemplate.of(url).family()


def target_of(url: str) -> str:
    """The path and the query."""
    return url[url.find("/", 8) :]


def folders_of(url: str) -> str:
    """The path without its last segment."""
    return UrlTemplate.of(url).path.rstrip("/").rpartition("/")[0]


def words_of(text: str) -> list[str]:
    return _WORD.findall(unquote(text).lower())


def namespace_of(name: str) -> str:
    """As `Talk:` in a wiki. Names in lower case, as in `garden:roses`, are mere folders."""
    found = _NAMESPACE.match(name)
    if found is None or found[0][0].islower():
        return ""
    return found[0]


def _folder(segment: str) -> str:
    if _FOLDER.fullmatch(segment) or _NAMESPACE.match(segment):
        return segment[:_LONGEST_PART]
    return _mask(segment)


def _mask(segment: str) -> str:
    return "#" if segment.isdigit() else namespace_of(segment) + "*"


def _query(names: list[str]) -> str:
    return "?" * bool(names) + "&".join(names)
