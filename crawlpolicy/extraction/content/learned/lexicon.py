"""What class names and words say about being main content, as learned weights."""

import re
from collections.abc import Mapping
from functools import lru_cache
from itertools import repeat

from crawlpolicy.extraction.page.class_names import name_tokens

_WORD = re.compile(r"[^\W\d]+|[©$€£|»→@%]")
# The same for ASCII, which it reads twice as fast.
_ASCII_WORD = re.compile(r"[a-z_]+|[$|@%]")
_OPENING = 64


def word_tokens(text: str) -> list[str]:
    """The first words, which tell a notice or a caption from prose, and the very first marked."""
    opening = text[:_OPENING].lower()
    tokens = (_ASCII_WORD if opening.isascii() else _WORD).findall(opening)
    if tokens:
        tokens.append(f"^{tokens[0]}")
    return tokens


class Lexicon:
    """Scores class names and a line's first words."""

    def __init__(self, weights: Mapping[str, Mapping[str, float]]) -> None:
        self._word_weights = weights["words"]
        # A name's two weights are the parts of one number, so that one look-up and sum give both.
        above, own = weights["above"], weights["own"]
        self._name_weights = {
            name: complex(above.get(name, 0), own.get(name, 0)) for name in above.keys() | own
        }
        # The pages of a site repeat their class names, and many of their lines.
        self.names = lru_cache(maxsize=4096)(self._names)
        self._wording = lru_cache(maxsize=4096)(self._words)

    def words(self, text: str) -> float:
        return self._wording(text[:_OPENING])

    def _words(self, text: str) -> float:
        return _score(word_tokens(text), self._word_weights).real

    def _names(self, names: str) -> tuple[float, float]:
        """The names' weight for all text below their element, and for text right inside it."""
        both = _score(name_tokens(names), self._name_weights)
        return both.real, both.imag


def _score(tokens: list[str], weights: Mapping[str, complex]) -> complex:
    if not tokens:
        return 0.0
    damping: float = len(tokens) ** -0.5
    return sum(map(weights.get, tokens, repeat(0.0))) * damping
