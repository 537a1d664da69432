"""What a link is to the page that shows it: a view of it, a filter on it, or the next in a row."""

import re
from collections.abc import Sequence
from urllib.parse import unquote_plus

from crawlpolicy.discovery.urls.template import NUMBER, ROUTING, UrlTemplate, target_of

_SEPARATORS = re.compile(r"[\W_]+")
_EXTENSION = re.compile(r"\.\w{2,5}$")
# A parameter of any name may count pages, unless it says that it names something else.
_ADDED_NUMBER = re.compile(
    r"(?:[-_/,]?|(?:/|\.\w+)?[?&](?!\w*id=|rev|version|reply)\w+=)\d{1,4}(?:/|\.\w+)?", re.I
)
_NEAR = 10


def view_of(url: str, parent: str) -> str | None:
    """What is left of a URL without its parent's name, if it has that name.

    From `/wiki/Tea`, the link `/w?title=Tea&action=edit` leaves `w title * action edit`. Only if
    another page has a link that leaves the same are they views.
    """
    name = _spelt(_name_of(UrlTemplate.of(parent)))
    path, _, query = target_of(url).partition("?")
    text = f"{_spelt(path)}?{_spelt(query)}"
    if not name.strip() or name not in text:
        return None
    path, _, query = text.replace(name, " * ").partition("?")
    return " ".join(f"{path} {NUMBER.sub('#', query)}".split())


def is_pagination(url: str, parent: str) -> bool:
    """Whether it names a page of a listing, or only adds or changes a number of its parent."""
    link, page = UrlTemplate.of(url), UrlTemplate.of(parent)
    stem = _EXTENSION.sub("", parent).rstrip("/")
    if link.is_paged or (url.startswith(stem) and _ADDED_NUMBER.fullmatch(url[len(stem) :])):
        return True
    if link.segments == page.segments and link.frame.keys == page.frame.keys:
        # A cursor may be any text.
        changed = set(link.parameters) - set(page.parameters)
        return len(changed) == 1 and changed.pop().partition("=")[0] not in ROUTING
    return NUMBER.sub("#", url) == NUMBER.sub("#", parent)


def adds_filter(url: str, parent: str) -> bool:
    """Whether it adds or changes a filter on a page that is filtered already."""
    link, page = UrlTemplate.of(url), UrlTemplate.of(parent)
    if link.segments != page.segments or len(link.filters) < 2 or link.filters == page.filters:
        return False
    keys, old_keys = ({each.partition("=")[0] for each in some.filters} for some in (link, page))
    return set() < old_keys <= keys


def original_of(url: str) -> str | None:
    """The page that a URL would be a copy of, as `/a?style=split` and `/a.diff` are of `/a`."""
    link = UrlTemplate.of(url)
    if link.parameters:
        return None if link.is_paged or link.is_plain else url.partition("?")[0]
    ending = _EXTENSION.search(link.path)
    return url.removesuffix(ending[0]) if ending and not ending[0][1:].isdigit() else None


def is_neighbour(url: str, other: str) -> bool:
    """Whether two URLs differ in their last number alone, and by little."""
    ours, theirs = NUMBER.findall(url), NUMBER.findall(other)
    return bool(
        ours
        and ours[:-1] == theirs[:-1]
        and NUMBER.sub("#", url) == NUMBER.sub("#", other)
        and abs(int(ours[-1][-18:]) - int(theirs[-1][-18:])) <= _NEAR
    )


def nesting_links(url: str, links: Sequence[str], steps: int) -> dict[str, bool]:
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


def _name_of(page: UrlTemplate) -> str:
    pairs = [parameter.partition("=") for parameter in page.parameters]
    values = [value for key, _, value in pairs if key not in ROUTING]
    return max(values, key=len, default=_EXTENSION.sub("", page.segments[-1]))


def _spelt(text: str) -> str:
    """The same for `Main_Page`, `Main+Page` and `main%20page`."""
    return _SEPARATORS.sub(" ", f" {unquote_plus(text).lower()} ")
