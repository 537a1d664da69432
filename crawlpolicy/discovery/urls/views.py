"""What a link is to the page that shows it: another view of that page, or the next of a series."""

import re
from urllib.parse import unquote_plus

from crawlpolicy.discovery.urls.shapes import ROUTING, is_paging, split, target_of

_SEPARATORS = re.compile(r"[\W_]+")
_EXTENSION = re.compile(r"\.\w{2,5}$")
_DIGITS = re.compile(r"\d+")
# A parameter of any name may count pages, unless it says that it names something else.
_ADDED_NUMBER = re.compile(
    r"(?:[-_/,]?|(?:/|\.\w+)?[?&](?!\w*id=|rev|version|reply)\w+=)\d{1,4}(?:/|\.\w+)?", re.I
)
_PAGE_IN_PATH = re.compile(r"\b(?:p|page|pagina|seite|offset|start)[-/_:=]?\d+(?:\.\w+)?/?$", re.I)


def view_of(url: str, parent: str) -> str | None:
    """What is left of a URL without its parent's name, if it has that name.

    From `/wiki/Tea`, the link `/w?title=Tea&action=edit` leaves `w title * action edit`. Only if
    another page has a link that leaves the same are they views.
    """
    name = _spelt(_name_of(parent))
    path, _, query = target_of(url).partition("?")
    text = f"{_spelt(path)}?{_spelt(query)}"
    if not name.strip() or name not in text:
        return None
    path, _, query = text.replace(name, " * ").partition("?")
    return " ".join(f"{path} {_DIGITS.sub('#', query)}".split())


def is_pagination(url: str, parent: str) -> bool:
    """Whether it names a page of a listing, or only adds or changes a number of its parent."""
    stem = _EXTENSION.sub("", parent).rstrip("/")
    if is_paged(url) or (url.startswith(stem) and _ADDED_NUMBER.fullmatch(url[len(stem) :])):
        return True
    (segments, parameters), (above, before) = split(url), split(parent)
    if segments == above and len(parameters) == len(before):
        changed = [
            (ours.partition("="), theirs.partition("="))
            for ours, theirs in zip(parameters, before, strict=True)
            if ours != theirs
        ]
        # A cursor may be any text.
        return len(changed) == 1 and changed[0][0][0] == changed[0][1][0] not in ROUTING
    return _DIGITS.sub("#", url) == _DIGITS.sub("#", parent)


def is_paged(url: str) -> bool:
    path, _, query = target_of(url).partition("?")
    keys = (parameter.partition("=")[0] for parameter in query.split("&"))
    return any(map(is_paging, keys)) or _PAGE_IN_PATH.search(path) is not None


def _name_of(url: str) -> str:
    segments, parameters = split(url)
    pairs = [parameter.partition("=") for parameter in parameters]
    values = [value for key, _, value in pairs if key not in ROUTING]
    return max(values, key=len, default=_EXTENSION.sub("", segments[-1]))


def _spelt(text: str) -> str:
    """The same for `Main_Page`, `Main+Page` and `main%20page`."""
    return _SEPARATORS.sub(" ", f" {unquote_plus(text).lower()} ")
