"""What class names and words say about being main content, as learned weights."""

import re
from collections.abc import Mapping
from functools import lru_cache
from itertools import repeat
from math import pow

from crawlpolicy.extraction.page.class_names import name_tokens

_WORD = re.compile(r"[^\W\d]+|[©$€£|»→@%]")
# The same for ASCII, which it reads twice as fast.
_ASCII_WORD = re.compile(r"[a-z_]+|[$|@%]")
_OPENING = 64
_ZEROS = repeat(0.0)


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
        # The pages of a site repeat their class names.
        self.names = lru_cache(maxsize=4096)(self._names)

    def words(self, text: str) -> float:
        tokens = word_tokens(text)
        return sum(map(self._word_weights.get, tokens, _ZEROS)) * _damping(tokens)

    def _names(self, names: str) -> tuple[float, float]:
        """The names' weight for all text below their element, and for text right inside it."""
        tokens = name_tokens(names)
        both = sum(map(self._name_weights.get, tokens, _ZEROS)) * _damping(tokens)
        return both.real, both.imag


def _damping(tokens: list[str]) -> float:
    return pow(len(tokens) or 1, -0.5)
