"""The one list of what class names and ids give away. Too few labelled pages show each to learn it.

A box has a bit for every role that it is named for. The patterns see one part of a name at a time.
"""

import re
from functools import lru_cache, reduce
from operator import or_

from crawlpolicy.document.text import words

_NAME_PART = re.compile(r"[A-Z]?[a-z]{2,}|[A-Z]{2,}(?![a-z])")
# The same for names in lower case, as most are, which it reads twice as fast.
_LOWER_PART = re.compile("[a-z][a-z]+")
_ROLES = {
    "frame": r"cookie|consent|gdpr|newsletter|subscri|sign-?up|modal|popup|\b(?:menu|navigation"
    r"|nav(?:bar|header|footer)?|footer|sidebar|breadcrumbs?|ads?|advert\w*|promo|share|sharing"
    r"|social)\b",
    "related": r"related|recommend|popular|trending|more-(?:stories|news|from)|read-?(?:more|next)"
    r"|teaser|yarpp|outbrain|taboola|upsell|similar|cross-?sell",
    "comments": r"[ck]omm?ent(?!ary)|disqus|\brepl(?:y|ies)\b|respond\b|discussion|\breviews\b",
    "caption": r"caption|credit|photo|gallery|\bimage\b|\bmedia\b|slide",
    "byline": r"author|byline|\b(?:bio|meta|date|tags|timestamp|dateline|signature)\b",
    "body": r"(?:article|entry|post|story|blog|news|message)-*(?:body|content|text)|description"
    r"|rich-?text|\bprose\b|markdown|wysiwyg|\brte\b",
    "card": r"\b(?:card|tile|item|product|result|listing)\b",
    "filter": r"filter|facet|refine|\bsort|paginat|toolbar|dropdown|tooltip|drawer",
    "menu": r"menu|nav(?:bar|igation|\b)|footer|masthead|site-header|^sidebar$",
    "sidebar": r"sidebar|latest|recent",
    "tools": r"footer|no-?print|print-none|catlinks|pager|paginat|prev-?next|feedback"
    r"|last-?(?:updated|mod)",
    "gallery": r"gall?er[iy]|slideshow|slider|carousel|swiper|slick|lightbox",
    "note": r"admonition|callout|custom-block|markdown-alert|(?:foot|end|side)note"
    r"|^(?:note|tip|hint|important|warning|caution|danger|notecard)$",
    "summary": r"lead(?![ei])|intro|teaser|standfirst|summary|\bdek|excerpt|vorspann|chap(?:o|eau)"
    r"|abstract|entradilla|perex|ingress",
    "ingredients": r"ingredi|zutaten",
    "cart": r"mini-?cart|basket|bundle|accessor|comparison|sponsor|^also",
}
_BITS = {name: 1 << bit for bit, name in enumerate(_ROLES)}
ROLE_NAMES = tuple(_ROLES)
RELATED, COMMENTS, BYLINE = _BITS["related"], _BITS["comments"], _BITS["byline"]
MENU, SIDEBAR, TOOLS = _BITS["menu"], _BITS["sidebar"], _BITS["tools"]
GALLERY, NOTE, SUMMARY = _BITS["gallery"], _BITS["note"], _BITS["summary"]
INGREDIENTS = _BITS["ingredients"]
NEVER_CONTENT = _BITS["frame"] | RELATED
#: Where a name or a date is another text's, and where a price is another product's.
OTHER_TEXTS = RELATED | COMMENTS | SIDEBAR
OTHER_PRODUCTS = RELATED | COMMENTS | GALLERY | MENU | _BITS["cart"] | _BITS["filter"]
_PATTERNS = [re.compile(pattern) for pattern in _ROLES.values()]
_ANY = re.compile("|".join(_ROLES.values()))
#: The first halves of the two-part names above.
_OPENERS = words(
    """sign more read article entry post story blog news message rich cross site no print prev last
    custom markdown mini"""
)
#: A name that starts so says what a box has or lacks, and not what it is.
_ATTRIBUTES = ("tag-", "category-", "has-", "with-", "no-")
_QUALIFIERS = _OPENERS | {each.rstrip("-") for each in _ATTRIBUTES}


@lru_cache(maxsize=4096)
def name_tokens(names: str) -> list[str]:
    """`entry-content postBody` gives entry, content, post and body."""
    if names.islower():
        return list(dict.fromkeys(_LOWER_PART.findall(names, 0, 120)))
    return list(dict.fromkeys(map(str.lower, _NAME_PART.findall(names, 0, 120))))


@lru_cache(maxsize=4096)
def roles_of(names: str) -> int:
    """By the names' parts, which recur from site to site far more than whole names do."""
    parts = name_tokens(names)
    if _QUALIFIERS.isdisjoint(parts):
        return reduce(or_, map(_part_roles, parts), 0)
    return reduce(or_, map(_word_roles, names[:120].split()), 0)


@lru_cache(maxsize=4096)
def _word_roles(word: str) -> int:
    if word.startswith(_ATTRIBUTES) and word != "no-print":
        return 0
    roles, before = 0, ""
    for part in _NAME_PART.findall(word):
        roles |= _part_roles(part)
        if before in _OPENERS:
            roles |= _part_roles(f"{before}-{part}")
        before = part.lower()
    return roles


@lru_cache(maxsize=20_000)
def _part_roles(part: str) -> int:
    part = part.lower()
    if not _ANY.search(part):
        return 0
    return sum(1 << bit for bit, pattern in enumerate(_PATTERNS) if pattern.search(part))
