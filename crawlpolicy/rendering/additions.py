"""Whether rendering has added anything to a page."""

import re
from collections import Counter

from crawlpolicy.network.responses import ResponseInfo

_WORD = re.compile(r"\w+(?:[.,]\d+)*")
# These differ between any two renders.
_MOMENT = re.compile(r"\d{1,2}:\d\d(?::\d\d(?:\.\d+)?)?|\d{10,}")


def changes_directives(plain: ResponseInfo, rendered: ResponseInfo) -> bool:
    return (plain.directives, plain.usage) != (rendered.directives, rendered.usage)


def additions(plain: ResponseInfo, rendered: ResponseInfo) -> frozenset[str]:
    """The links and the words that only the rendered page has."""
    return frozenset(_contents(rendered) - _contents(plain))


def _contents(info: ResponseInfo) -> Counter[str]:
    if (scan := info.scan) is None:
        return Counter()
    tree = scan.page.copy_of_tree()
    for each in tree.select("script:not([type='application/ld+json']), style, noscript, template"):
        each.extract()
    texts = [text for root in tree.select("html") for text in root.stripped_strings]
    texts += [each.attr("content") or "" for each in tree.select("meta[content]")]
    found = Counter(_WORD.findall(_MOMENT.sub(" ", " ".join(texts))))
    found.update([*scan.links, *filter(None, [scan.canonical])])
    return found
