"""Right-to-left text. A PDF holds its letters where they stand, and not in reading order."""

import re
import unicodedata
from collections.abc import Sequence
from itertools import groupby

from crawlpolicy.extraction.files.pdf.model import Word

_LETTERS = "\u0590-\u065f\u066e-\u06ef\u06fa-\u08ff\ufb1d-\ufdff\ufe70-\ufefc"
RIGHT_TO_LEFT = re.compile(f"[{_LETTERS}]")
_LEFT_TO_RIGHT = re.compile(rf"[^\W\d_{_LETTERS}]")
# Numbers and Latin words keep their direction inside a line that runs the other way.
_KEEPS_DIRECTION = re.compile(rf"[^\W{_LETTERS}](?:[^{_LETTERS}]*[^\W{_LETTERS}])?")
_OPENING, _CLOSING = str.maketrans(")]", "(["), str.maketrans("([", ")]")
_EDGES = re.compile(r"(\W*)(.*?)(\W*)", re.DOTALL)


def as_they_stand(word: str, centres: Sequence[float]) -> list[int]:
    """A word's characters by index from left to right, each accent just left of its letter."""
    letters = [x for each, x in zip(word, centres, strict=True) if not unicodedata.combining(each)]
    if len(letters) > 1 and letters == sorted(letters, reverse=True):
        return list(reversed(range(len(word))))

    def place(index: int) -> tuple[float, int]:
        if letters and unicodedata.combining(word[index]):
            return min(letters, key=lambda x: abs(x - centres[index])), -1
        return centres[index], index

    return sorted(range(len(word)), key=place)


def in_reading_order(word: str) -> str:
    """A word as it stands, if it has right-to-left letters, as it is read. And the reverse."""
    return _reversed(word) if RIGHT_TO_LEFT.search(word) else word


def is_right_to_left(words: Sequence[Word]) -> bool:
    text = "".join([word.text for word in words])
    if text.isascii():
        return False
    return len(RIGHT_TO_LEFT.findall(text)) > len(_LEFT_TO_RIGHT.findall(text))


def as_read(words: list[Word]) -> list[Word]:
    """A row's words, given from left to right, in the order and the form in which they are read."""
    if not RIGHT_TO_LEFT.search("".join([word.text for word in words])):
        return words
    is_leftward = is_right_to_left(words)
    stretches = []
    for is_latin, group in groupby(_whole(words), lambda word: _runs_rightward(word, is_leftward)):
        stretch = list(group)
        if is_latin and is_leftward:
            text = " ".join([word.text for word in stretch])
            stretch = [stretch[0]._replace(text=_reversed(text))]
        elif not is_latin:
            stretch = [word._replace(text=_reversed(word.text)) for word in reversed(stretch)]
        stretches.append(stretch)
    return [word for stretch in stretches[:: -1 if is_leftward else 1] for word in stretch]


def _whole(words: list[Word]) -> list[Word]:
    """PDFium puts spaces where the direction changes."""
    whole = words[:1]
    for word in words[1:]:
        if abs(word.left - whole[-1].right) < word.size * 0.15:
            whole[-1] = whole[-1]._replace(text=whole[-1].text + word.text, right=word.right)
        else:
            whole.append(word)
    return whole


def _runs_rightward(word: Word, in_leftward_row: bool) -> bool:
    if RIGHT_TO_LEFT.search(word.text):
        return False
    return not in_leftward_row or _LEFT_TO_RIGHT.search(word.text) is not None


def _reversed(text: str) -> str:
    text = _KEEPS_DIRECTION.sub(lambda run: run[0][::-1], text[::-1])
    # Files differ in whether they hold a bracket or its mirror image, so its place decides.
    edges = _EDGES.fullmatch(text)
    if edges and edges[2]:
        return edges[1].translate(_OPENING) + edges[2] + edges[3].translate(_CLOSING)
    return text
