"""The words that a host's URLs have shown to be part of a template."""

import re
from collections.abc import Sequence

from crawlpolicy.discovery import lanes
from crawlpolicy.discovery.lanes import Lanes
from crawlpolicy.discovery.urls.shapes import split

_TEMPLATE_WORD = re.compile(r"[a-z]{1,12}(?:[-_][a-z]{1,12})?(?:\.\w{2,4})?", re.I)
_MOST_CANDIDATES = 200
_MOST_FIXED = 50


def path_form(host: Lanes, segments: list[str]) -> str:
    form = ["#" if segment.isdigit() else "*" for segment in segments]
    last = len(form) - 1 - (form[-1] == "#")
    if last > 0 and form[last] == "*" and _is_fixed(host, segments[last], segments[last - 1]):
        form[last] = segments[last]
    return "/".join(form[-5:])


def fixed_words(host: Lanes) -> Sequence[str]:
    """The last segments that are known to be part of a template, and no page's own name."""
    if lanes.WORDS not in host:
        return ()
    words: Sequence[str] = host[lanes.WORDS].notes.get("fixed", ())
    return words


def learn_word(host: Lanes, url: str) -> None:
    """Note the URL's last segment, which may turn out to be fixed."""
    path_form(host, split(url)[0])


def _is_fixed(host: Lanes, word: str, before: str) -> bool:
    """Whether a segment is part of a template, as `commits` is once two folders have had it."""
    if not _TEMPLATE_WORD.fullmatch(word):
        return False
    notes = host[lanes.WORDS].notes if lanes.WORDS in host else {}
    if word in notes.get("fixed", ()):
        return True
    if len(notes.get("fixed", ())) >= _MOST_FIXED or notes.get("met", {}).get(word) == before[:12]:
        return False
    notes = host.edit(lanes.WORDS).notes
    met = notes.setdefault("met", {})
    if met.pop(word, None) is not None:
        notes.setdefault("fixed", []).append(word)
        return True
    met[word] = before[:12]
    if len(met) > _MOST_CANDIDATES:
        del met[next(iter(met))]
    return False
