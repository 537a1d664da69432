"""What a site's URLs alone say about its parts, its contents pages and its views of pages."""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Mapping

from crawlpolicy.discovery.kinds.shapes import (
    NAME,
    NUMBER,
    Shape,
    is_edition,
    is_numeric,
    noun_of,
    prefix_of,
)
from crawlpolicy.discovery.urls.template import UrlTemplate

Path = tuple[str, ...]

#: A folder with this share of the URLs is the site itself.
_WHOLE_SITE = 0.85
# Beginnings of names stand for folders where several are common, and many names have them.
_COMMON_PREFIX = 8
_FEWEST_PREFIXES = 3
_PREFIXED_SHARE = 0.35
_FEWEST_VIEWED = 3
_ID_NAME = re.compile(r"\w*id|item|product|p", re.I)
_NUMBERED = re.compile(r"(.*\D)\d{1,4}")


class Sections:
    """The outline of a site."""

    def __init__(self, addresses: Mapping[str, UrlTemplate], shapes: Mapping[str, Shape]) -> None:
        self._addresses, self._shapes = addresses, shapes
        self._pages = {each.folder: url for url, each in addresses.items() if not each.frame.keys}
        self._queried = {(each.folder, each.parameters): url for url, each in addresses.items()}
        self._folders = Counter(
            each.parts[:depth] for each in addresses.values() for depth in range(each.frame.depth)
        )
        children = defaultdict(set)
        for url, each in addresses.items():
            # A page with a review form or a printable view below it is no folder.
            if each.folder and (not shapes[url].ending or each.parts[-1] == "index"):
                for depth, part in enumerate(each.folder):
                    children[each.folder[:depth]].add(part)
        self._indexed = {path for path, names in children.items() if len(names) > 1}
        self._prefixes = self._find_prefixes()

    def section(self, url: str) -> Path:
        """The first folder that is neither the whole site nor an edition, and the query's names."""
        path = self._addresses[url].folder
        if noun := noun_of(self._addresses[url]):
            return NAME, noun
        # In `/board.php?id=7`, the id is the page's own name.
        if path not in self._indexed and not any(map(_ID_NAME.fullmatch, self._query(url))):
            path = path[:-1]
        depth = self._top(path)
        folders = (NUMBER if is_numeric(part) else part for part in path[: depth + 1])
        return (*folders, *self._query(url))

    def prefix(self, url: str) -> str:
        """How its name begins, as `sql-`, on a site that has such beginnings for folders."""
        folder = self._addresses[url].folder
        if folder and (folder[:-1], prefix_of(folder[-1])) in self._prefixes:
            return prefix_of(folder[-1])
        return ""

    def is_index(self, url: str) -> bool:
        """Whether it stands for a folder in which other pages lie."""
        address = self._addresses[url]
        return not address.frame.keys and (not address.folder or address.folder in self._indexed)

    def is_paged(self, url: str) -> bool:
        """As `/page/2/` is, and `/tag/tea2.html` beside `/tag/tea.html`."""
        folder = self._addresses[url].folder
        numbered = folder and _NUMBERED.fullmatch(folder[-1])
        if numbered and (numbered[1] == "index" or (*folder[:-1], numbered[1]) in self._pages):
            return True
        return self._addresses[url].is_paged and not self._is_post_number(url)

    def first_page(self, url: str) -> str | None:
        """The URL without the parameter that chooses a page, if that is known."""
        address = self._addresses[url]
        query = tuple(each for each in address.parameters if each in address.filters)
        return self._queried.get((address.folder, query))

    def views(self) -> dict[str, tuple[str, str]]:
        """URLs that only add something to another page's: that page, and what they add.

        What is added to one page alone may name a page of its own, as `?q=tea` does.
        """
        found = {url: view for url in self._addresses if (view := self._view(url))}
        # The pages that the others of their shape are views of may just not be known yet.
        sizes, seen = Counter(self._shapes.values()), Counter(map(self._shapes.__getitem__, found))
        usual = {self._shapes[url]: found[url] for url in sorted(found)}
        for url, address in self._addresses.items():
            shape = self._shapes[url]
            if address.frame.keys and 3 * seen[shape] >= sizes[shape]:
                found.setdefault(url, usual[shape])
        pages = defaultdict(set)
        for page, added in found.values():
            # A listing's filters are many, and each may be seen on few pages.
            pages[added[0] == "?" or added].add(page)
        return {
            url: (page, added)
            for url, (page, added) in found.items()
            if len(pages[added[0] == "?" or added]) >= _FEWEST_VIEWED
        }

    def _view(self, url: str) -> tuple[str, str] | None:
        address, form = self._addresses[url], self._shapes[url].parts
        path, names = address.folder, self._query(url)
        is_named = any(map(_ID_NAME.fullmatch, names))
        if names and path and path in self._pages and not is_named:
            return self._pages[path], "?" + "&".join(names)
        query = address.parameters
        # As a thread is shown again for each of its posts, and a commit for each of its files.
        for size in range(1, len(query)):
            page = self._queried.get((path, query[:size]))
            if page and address.filters != self._addresses[page].filters:
                return page, "&" + address.frame.keys[size]
        for depth in range(1, len(path)) if is_named else ():
            if page := self._queried.get((path[:depth], query)):
                return page, "/*"
        depth = len(path)
        while not address.frame.keys and depth and form[depth - 1] not in (NAME, NUMBER):
            depth -= 1
            if path[:depth] in self._pages:
                return self._pages[path[:depth]], "/".join(path[depth:])
        return None

    def _query(self, url: str) -> list[str]:
        """The names in it, but for that of a listing's page."""
        if self._is_post_number(url):
            return ["p"]
        return [name for name in self._addresses[url].keys if name != "page"]

    def _is_post_number(self, url: str) -> bool:
        address = self._addresses[url]
        return address.frame.keys == ("p=",) and not address.folder

    def _top(self, path: Path) -> int:
        """How many of a path's folders the whole site, or the whole edition, lies in."""
        depth = 0
        while depth < len(path) and (
            is_edition(path[depth])
            or self._folders[path[: depth + 1]] >= _WHOLE_SITE * self._folders[path[:depth]]
        ):
            depth += 1
        return depth

    def _find_prefixes(self) -> Collection[tuple[Path, str]]:
        names: defaultdict[Path, Counter[str]] = defaultdict(Counter)
        for path, url in self._pages.items():
            shape = self._shapes[url]
            if path and shape.frame.extension and shape.parts[-1] == NAME:
                names[path[:-1]][prefix_of(path[-1])] += 1
        found = set()
        for folder, counts in names.items():
            common = [each for each in counts if each and counts[each] >= _COMMON_PREFIX]
            is_enough = sum(map(counts.__getitem__, common)) >= _PREFIXED_SHARE * counts.total()
            if len(common) >= _FEWEST_PREFIXES and is_enough and self._top(folder) == len(folder):
                found |= {(folder, each) for each in common}
        return found
