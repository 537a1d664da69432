"""A record's key: the same on every page of its listing and on every day, and no other's."""

import json
import re
from collections import Counter
from collections.abc import Callable, Sequence

from turbohtml import Element

from crawlpolicy.document.page_numbers import PagedUrl
from crawlpolicy.extraction.records.draft import Draft

_LONGEST = 500
_ID_ATTRIBUTE = re.compile(
    r"(?:data-)?(?:(?:product|item|post|comment|message|record|row|listing|entity|article|job|object"
    r"|ad|offer|node)[-_]?)?(?:id|uuid|sku|asin|pid)"
)
_POSITION = re.compile(
    r"(?:(?:.*[^a-z])?(?:r|tr|row|line|index|idx|pos|position|results?|slide|tile|card|zeile|ligne"
    r"|fila|rpt\w*|repeater\w*|grid\w*)[\W_]*\d{1,4})|.*ctl\d+.*|:\w+:|(?:ember|mui-|ext-gen)\d+"
)
_POST = ("p", "pid", "post", "msg", "comment")
_NUMBER = re.compile(r"\d{1,9}")


def keys_of(
    drafts: Sequence[Draft], url: str, series: str, phrases_in: Callable[[str], list[str]]
) -> list[str]:
    """*series* names the listing of the page at *url*; ids and values hold only within it.

    *phrases_in* finds the relative dates in a text, which are no values.
    """
    links = Counter(draft.link for draft in drafts)
    ids = Counter(draft.id for draft in drafts)
    keys: dict[str, None] = {}
    copies: Counter[str] = Counter()
    for draft in drafts:
        if draft.link and (links[draft.link] == 1 or draft.owns_link):
            key = draft.link
            if not draft.owns_link and (anchor := _anchor_in_listing(draft.link, url)):
                key = f"{series}#{anchor}"
        elif draft.id and ids[draft.id] == 1:
            key = f"{series}#{draft.id}"
        else:
            values = _values_of(draft)
            for age in sorted(phrases_in(values), key=len, reverse=True):
                values = values.replace(age, "")
            key = f"{series}#{_digest(values)}"
        first = key
        while key in keys:
            copies[first] += 1
            key = f"{first}~{copies[first] + 1}"
        keys[key] = None
    return [key if len(key) <= _LONGEST else f"{key[:400]}~{_digest(key)}" for key in keys]


def ids_of(elements: Sequence[Element]) -> list[str | None]:
    """The id in each element's attributes, unless it only tells where the element stands."""
    found = [_id_of(element) for element in elements]
    numbers = [_NUMBER.findall(each or "")[-1:] for each in found]
    if numbers[1:] and numbers == [[str(index)] for index in range(len(found))]:
        return [None] * len(found)
    return found


def are_positions(drafts: Sequence[Draft]) -> bool:
    """Whether the ids count from 1, which on a listing's later pages no real ones do."""
    numbers = [_NUMBER.findall(draft.id or "")[-1:] for draft in drafts]
    return numbers == [[str(index + 1)] for index in range(len(drafts))]


def _anchor_in_listing(link: str, url: str) -> str | None:
    """The anchor of a link that would change if its record moved to the listing's next page."""
    page, _, anchor = link.partition("#")
    if not anchor:
        return None
    own, other = PagedUrl.parse(url), PagedUrl.parse(page)
    # As in `?pid=7#pid7`, which leads to whichever page has the post.
    is_permalink = any(
        value in _NUMBER.findall(anchor) for name, value in other.query if name in _POST
    )
    return (
        anchor if (own.path, own.query) == (other.path, other.query) and not is_permalink else None
    )


def _id_of(element: Element) -> str | None:
    # The plain `id` is the likeliest to be made up by a template.
    for name in sorted(filter(_ID_ATTRIBUTE.fullmatch, element.attrs), key="id".__eq__):
        value = (element.attr(name) or "").strip()
        # Unless it is given one, a virtual grid numbers the rows as they came.
        is_counted = name == "row-id" and value.isdecimal()
        if value and not is_counted and not _POSITION.fullmatch(value.lower()):
            return value
    return None


def _values_of(draft: Draft) -> str:
    if draft.values is not None:
        return "\n".join(draft.values)
    # A column that is empty may be absent from another page.
    filled = {n: v for n, v in draft.fields.items() if v is not None and n != draft.counter}
    return json.dumps(filled, sort_keys=True, ensure_ascii=False)


def _digest(text: str) -> str:
    from hashlib import blake2b  # It maps OpenSSL, which only `rows` has a use for.

    return blake2b(text.encode(errors="replace"), digest_size=12).hexdigest()
