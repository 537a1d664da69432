"""Whether a page says anything that its site has not said before."""

import re
from collections.abc import Iterable, Sequence

from crawlpolicy.discovery.urls.shapes import numbers_of, target_of, words_of

# Letters that touch a digit are part of a token or a code.
_WORD = re.compile(r"\b[^\W\d_]{2,}\b")
_DATE_OR_TIME = re.compile(r"\d+([-/.:])\d+\1\d+|\d\d?:\d\d")
_FIGURE = re.compile(r"\b(?:\d+[.,]\d+|\d{3,})\b")

# Any one of these is content: words that are new, words in a new combination, or new figures.
_NEW_WORDS = 2
_WORDS_IN_NEW_PASSAGES = 10
_NEW_FIGURES = 3

_MOST_REMEMBERED = 300_000


class Novelty:
    """Remembers digests of what each host has said. Forgetting only makes pages seem new."""

    def __init__(self) -> None:
        self._said: dict[str, set[int]] = {}
        self._size = 0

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
        and len(figures.difference(numbers_of(" ".join(urls)))) >= _NEW_FIGURES
    )
