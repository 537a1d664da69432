"""Whether a page says anything that its site has not said before."""

import re
from collections.abc import Iterable, Sequence

from crawlpolicy.discovery.urls.links import is_neighbour, nesting_links
from crawlpolicy.discovery.urls.template import NUMBER, UrlTemplate, target_of, words_of

# Letters that touch a digit are part of a token or a code.
_WORD = re.compile(r"\b[^\W\d_]{2,}\b")
_DATE_OR_TIME = re.compile(r"\d+([-/.:])\d+\1\d+|\d\d?:\d\d")
_FIGURE = re.compile(r"\b(?:\d+[.,]\d+|\d{3,})\b")

# Any one of these is content: words that are new, words in a new combination, or new figures.
_NEW_WORDS = 2
_WORDS_IN_NEW_PASSAGES = 10
_NEW_FIGURES = 3

_MOST_REMEMBERED = 300_000

# Until a near-duplicate is seen, only pages with many new links, and a sample, are compared.
_MANY_LINKS = 8
_SAMPLE = 8
_ALERT_FOR = 200
#: From this hop on, a numbered page that only leads to the next number may be counting for ever.
_DEEP = 50


def is_suspect(url: str, hop: int, new_links: Sequence[str]) -> bool:
    """A page at a plain URL is taken for real however little it says, unless it leads on and on."""
    if not UrlTemplate.of(url).is_plain or nesting_links(url, new_links, 1):
        return True
    counts_on = hop >= _DEEP and len(new_links) < _MANY_LINKS
    return counts_on and any(is_neighbour(link, url) for link in new_links)


class Novelty:
    """Remembers digests of what each host has said. Forgetting only makes pages seem new."""

    def __init__(self) -> None:
        self._said: dict[str, set[int]] = {}
        self._size = self._pages = 0
        self._alert_until = _ALERT_FOR

    def is_due(self, new_links: Sequence[str]) -> bool:
        """Whether a page is worth a closer look, which may cost as much as its scan."""
        self._pages += 1
        is_sampled = self._pages <= self._alert_until or self._pages % _SAMPLE == 0
        return is_sampled or len(new_links) >= _MANY_LINKS

    def is_new(self, host: str, url: str, passages: Iterable[str], links: Sequence[str]) -> bool:
        """What merely repeats the page's URL, and dates, times and tokens, do not count."""
        if self._size > _MOST_REMEMBERED:
            self._said, self._size = {}, 0
        said = self._said.setdefault(host, set())
        before = len(said)
        fresh = [passage for passage in dict.fromkeys(passages) if hash(passage) not in said]
        said.update(map(hash, fresh))
        new = _has_words(fresh, set(words_of(target_of(url))), said) or _has_figures(
            fresh, (url, *links)
        )
        self._size += len(said) - before
        if not new:
            self._alert_until = self._pages + _ALERT_FOR
        return new


def _has_words(passages: list[str], echoed: set[str], said: set[int]) -> bool:
    new = combined = 0
    for passage in passages:
        words = frozenset(_WORD.findall(passage.lower())) - echoed
        if hash(words) not in said:
            said.add(hash(words))
            # A word is kept apart from the passage that is spelt the same.
            unheard = {hash((word,)) for word in words} - said
            said |= unheard
            new, combined = new + len(unheard), combined + len(words)
            if new >= _NEW_WORDS or combined >= _WORDS_IN_NEW_PASSAGES:
                return True
    return False


def _has_figures(passages: list[str], urls: Iterable[str]) -> bool:
    figures = set(_FIGURE.findall(_DATE_OR_TIME.sub(" ", " \n ".join(passages))))
    return (
        len(figures) >= _NEW_FIGURES
        and len(figures.difference(NUMBER.findall(" ".join(urls)))) >= _NEW_FIGURES
    )
