"""Parts of a page that class names give away. Too few labelled pages show each to learn them."""

import re
from functools import lru_cache, reduce
from operator import or_

from crawlpolicy.document.text import words
from crawlpolicy.extraction.page.outline import Outline

_NAME_PART = re.compile(r"[A-Z]?[a-z]{2,}|[A-Z]{2,}(?![a-z])")
_ROLES = {
    "frame": r"cookie|consent|gdpr|newsletter|subscri|sign-?up|modal|popup|\b(?:menu|navigation"
    r"|nav(?:bar|header|footer)?|footer|sidebar|breadcrumbs?|ads?|advert\w*|promo|share|sharing"
    r"|social)\b",
    "related": r"related|recommend|popular|trending|more-(?:stories|news|from)|read-?(?:more|next)"
    r"|teaser|yarpp|outbrain|taboola|upsell|similar",
    "comments": r"[ck]omm?ent(?!ary)|disqus|\brepl(?:y|ies)\b|respond\b|discussion|\breviews\b",
    "caption": r"caption|credit|photo|gallery|\bimage\b|\bmedia\b|slide",
    "byline": r"author|byline|\b(?:bio|meta|date|tags|timestamp|dateline|signature)\b",
    "body": r"(?:article|entry|post|story|blog|news|message)-*(?:body|content|text)|description"
    r"|rich-?text|\bprose\b|markdown|wysiwyg|\brte\b",
    "card": r"\b(?:card|tile|item|product|result|listing)\b",
    "filter": r"filter|facet|refine|\bsort|paginat|toolbar|dropdown|tooltip|drawer",
}
ROLE_NAMES = tuple(_ROLES)
_BITS = {name: 1 << bit for bit, name in enumerate(ROLE_NAMES)}
NEVER_CONTENT = _BITS["frame"] | _BITS["related"]
COMMENTS = _BITS["comments"]
BYLINE = _BITS["byline"]
_PATTERNS = [re.compile(pattern) for pattern in _ROLES.values()]
_ANY = re.compile("|".join(_ROLES.values()))
#: The first halves of the two-part names above.
_OPENERS = words("sign more read article entry post story blog news message rich")


def roles_by_box(outline: Outline) -> list[int]:
    """For each box, a bit for every role that it or a box around it is named for."""
    roles = [0]
    most = len(outline.lines) * 0.85
    for box in outline.boxes[1:]:
        # A wrapper of the whole page lists what the page has: `with-sidebar`, `comments-open`.
        own = roles_of(box.names) if box.names and box.end - box.start < most else 0
        roles.append(roles[box.parent] | own)
    return roles


@lru_cache(maxsize=20_000)
def name_tokens(names: str) -> list[str]:
    """`entry-content postBody` gives entry, content, post and body."""
    return list(dict.fromkeys(map(str.lower, _NAME_PART.findall(names, 0, 120))))


@lru_cache(maxsize=20_000)
def roles_of(names: str) -> int:
    """By the names' parts, which recur from site to site far more than whole names do."""
    parts = name_tokens(names)
    if _OPENERS.isdisjoint(parts) and not any(map(_part_roles, parts)):
        return 0
    return reduce(or_, map(_word_roles, names[:120].split()), 0)


@lru_cache(maxsize=20_000)
def _word_roles(word: str) -> int:
    if word.startswith(("tag-", "category-", "has-", "with-", "no-")):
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
