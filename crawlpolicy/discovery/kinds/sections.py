"""What a site's URLs alone say about its parts, its contents pages and its views of pages."""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Mapping

from crawlpolicy.discovery.families import family_of
from crawlpolicy.discovery.kinds.addresses import (
    NAME,
    NUMBER,
    Address,
    Shape,
    is_edition,
    is_numeric,
    prefix_of,
)
from crawlpolicy.discovery.views import is_paged

Path = tuple[str, ...]

#: A folder with this share of the URLs is the site itself.
_WHOLE_SITE = 0.85
# Beginnings of names stand for folders where several are common, and many names have them.
_COMMON_PREFIX = 8
_FEWEST_PREFIXES = 3
_PREFIXED_SHARE = 0.35
_NUMBERED = re.compile(r"(.*\D)\d{1,4}")


class Sections:
    """The outline of a site."""

    def __init__(self, addresses: Mapping[str, Address], shapes: Mapping[str, Shape]) -> None:
        self._addresses, self._shapes = addresses, shapes
        self._pages = {each.folder: url for url, each in addresses.items() if not each.frame.keys}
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
        if path not in self._indexed:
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
        return is_paged(url) and not self._is_post_number(url)

    def views(self) -> dict[str, tuple[str, str]]:
        """URLs that only add a query or fixed words to another page's: that page, and what.

        What is added to one page alone may name a page of its own, as `?p=12` does.
        """
        found: defaultdict[str, dict[str, str]] = defaultdict(dict)
        for url, address in self._addresses.items():
            path, form = address.folder, self._shapes[url].parts
            query = "&".join(self._query(url))
            depth = len(path)
            while not address.frame.keys and depth and form[depth - 1] not in (NAME, NUMBER):
                depth -= 1
                if path[:depth] in self._pages:
                    break
            added = "/".join(path[depth:]) or query
            if added not in ("", "page") and path[:depth] in self._pages:
                found[added][url] = self._pages[path[:depth]]
        return {
            url: (page, added)
            for added, members in found.items()
            if len(set(members.values())) > 2
            for url, page in members.items()
        }

    def _query(self, url: str) -> list[str]:
        """The names in it, but for that of a listing's page."""
        if self._is_post_number(url):
            return ["p"]
        names = family_of(url).partition("?")[2].split("&")
        return [name for name in names if name not in ("", "page")]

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
            if path and self._shapes[url].parts[-1] == NAME:
                names[path[:-1]][prefix_of(path[-1])] += 1
        found = set()
        for folder, counts in names.items():
            common = [each for each in counts if each and counts[each] >= _COMMON_PREFIX]
            is_enough = sum(map(counts.__getitem__, common)) >= _PREFIXED_SHARE * counts.total()
            if len(common) >= _FEWEST_PREFIXES and is_enough and self._top(folder) == len(folder):
                found |= {(folder, each) for each in common}
        return found
