"""Whether rendering has added anything to a page."""

import re
from collections import Counter

from crawlpolicy.document.tree import build_tree
from crawlpolicy.network.responses import ResponseInfo

_WORD = re.compile(r"\w+(?:[.,]\d+)*")
# These differ between any two renders.
_MOMENT = re.compile(r"\d{1,2}:\d\d(?::\d\d(?:\.\d+)?)?|\d{10,}")


def changes_directives(plain: ResponseInfo, rendered: ResponseInfo) -> bool:
    return (plain.directives, plain.usage) != (rendered.directives, rendered.usage)


def additions(
    plain: tuple[str, ResponseInfo], rendered: tuple[str, ResponseInfo]
) -> frozenset[str]:
    """The links and the words that only the rendered page has. Each is its markup and info."""
    return frozenset(_contents(*rendered) - _contents(*plain))


def _contents(markup: str, info: ResponseInfo) -> Counter[str]:
    tree = build_tree(markup)
    for each in tree.select("script:not([type='application/ld+json']), style, noscript, template"):
        each.extract()
    texts = [text for root in tree.select("html") for text in root.stripped_strings]
    texts += [each.attr("content") or "" for each in tree.select("meta[content]")]
    found = Counter(_WORD.findall(_MOMENT.sub(" ", " ".join(texts))))
    if scan := info.scan:
        found.update([*scan.links, *filter(None, [scan.canonical])])
    return found
