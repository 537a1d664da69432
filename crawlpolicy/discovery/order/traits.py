"""The traits by which links are grouped into lanes, and what each promises before any is tried."""

import re
import zlib
from collections.abc import Iterable, Sequence
from enum import IntEnum
from typing import NamedTuple, Self

from crawlpolicy.discovery import lanes
from crawlpolicy.discovery.urls.template import UrlTemplate, target_of, words_of
from crawlpolicy.discovery.urls.words import FixedWords


class PageWorth(IntEnum):
    """What the page that showed a link was good for."""

    NOTHING = 0
    #: It was wanted itself.
    WANTED = 1
    #: It showed wanted URLs that were new.
    FRUITFUL = 2


_CUES = {
    "index": re.compile(
        r"\b(?:all|index|genindex|contents|toc|archives?|site ?map|lists?|browse|catalog(?:ue)?"
        r"|categor(?:y|ies)|collections?|directory|references?|overview|summary|tree)\b"
    ),
    "chore": re.compile(
        r"\b(?:log ?in|sign ?(?:in|up)|register|account|cart|checkout|privacy|terms|legal|about"
        r"|contact|copyright|license|print|share|edit|reply|sort|users?|profiles?|authors?|tags?)\b"
    ),
}
_PROMISE_OF_CUE = {"sitemap": 4.0, "next": 1.5, "index": 3.0, "chore": 0.4, "item": 0.5}
_PROMISE_OF_ORIGIN = (1.0, 1.0, 2.0)
_PROMISE_OF_LIKENESS = 4.0
_PROMISE_OF_FILTER = 0.4

_NO_HINTS = frozenset({"htm", "html", "php", "aspx", "www", "http", "https", "com", "org", "xml"})
_MOST_LIKENESS = 3
_SHORTEST_STEM = 4


class Traits(NamedTuple):
    """What the links of one ranked lane have in common."""

    section: str
    #: The rest of the URL with what varies left out, such as `*/page/#?sort`.
    form: str
    place: str
    cue: str
    likeness: int
    origin: int

    @property
    def name(self) -> str:
        return lanes.RANKED + "|".join(map(str, self))

    @classmethod
    def of_lane(cls, name: str) -> Self:
        section, form, place, cue, likeness, origin = name[len(lanes.RANKED) :].split("|")
        return cls(section, form, place, cue, int(likeness), int(origin))

    def promise(self) -> float:
        return (
            _PROMISE_OF_CUE.get(self.cue, 1.0)
            * _PROMISE_OF_ORIGIN[self.origin]
            * _PROMISE_OF_LIKENESS**self.likeness
            * (_PROMISE_OF_FILTER if re.search(r"\?(?!page$)", self.form) else 1.0)
        )

    def kinships(self) -> tuple[str, ...]:
        """Lanes that have one of these in common learn from each other."""
        return (
            f"shape {self.section} {self.form} {self.likeness}",
            f"place {self.place} {self.form}",
            f"words {self.cue} {self.likeness} {self.origin}",
        )


class TraitFinder:
    """Works out the traits of a job's links."""

    def __init__(self, hints: Iterable[str]) -> None:
        """`hints` are pieces of text that wanted URLs hold."""
        words = (word for hint in hints for word in words_of(hint.split("://")[-1]))
        stems = dict.fromkeys(_stem(word) for word in words if word not in _NO_HINTS)
        self._stems = list(stems)

    def link(
        self, words: FixedWords, url: str, start: str, place: str, anchor: str, origin: PageWorth
    ) -> Traits:
        template, folder = UrlTemplate.of(url), start.rpartition("/")[0]
        # The folder of the start says nothing about any link below it.
        depth = folder.count("/") - 2 if folder and url.startswith(f"{folder}/") else 0
        segments, anchor = template.segments[depth:] or ("",), anchor.lower()
        return Traits(
            template.section(depth).replace("|", ""),
            (words.mask(segments) + template.coarse_query).replace("|", ""),
            f"{zlib.crc32(place.encode(errors='replace')):x}",
            _cue(anchor, segments),
            self._likeness(target_of(url), segments[-1], anchor),
            int(origin),
        )

    def sitemap(self, url: str) -> Traits:
        target = target_of(url)
        form = "-".join(words_of(target))[-60:]
        return Traits("", form, "", "sitemap", self._likeness(target, "", ""), 0)

    def _likeness(self, target: str, last: str, anchor: str) -> int:
        """How many of the pattern's words the link has, and one more if it is named after one."""
        if not self._stems:
            return 0
        words = {_stem(word) for word in words_of(f"{target} {anchor}")}
        shared = [stem for stem in self._stems if stem in words]
        named = shared and any(
            len(name := words_of(text.partition(".")[0])) <= 2
            and self._stems[-1] in map(_stem, name)
            for text in (last, anchor)
        )
        missing = len(self._stems) - len(shared)
        return min(_MOST_LIKENESS, (bool(shared) + (not missing)) + bool(named))


def _stem(word: str) -> str:
    return word.removesuffix("s")[: _SHORTEST_STEM + 1]


def _cue(anchor: str, segments: Sequence[str]) -> str:
    name = segments[-1].partition(".")[0].lower()
    # Every folder has an `index.html`, and a long anchor is a title.
    text = anchor if anchor.count(" ") < 4 else ""
    for cue, words in _CUES.items():
        if words.search(text) or words.search(name):
            return cue
    return "chore" if _CUES["chore"].fullmatch(segments[0]) else ""
