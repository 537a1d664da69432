"""Which scripts `render=auto` fetches to read, where pages have scripts of their own.

Reading them all would double a static site's requests. So pages are grouped by what their HTML
shows, and a group's own scripts are read on a sample until a browser has added something there.
"""

from collections import Counter
from dataclasses import dataclass
from typing import NamedTuple, Self

from crawlpolicy.discovery.families import family_of
from crawlpolicy.rendering.js_detection import Source

#: The requests that the sample may make in vain, as a share of the host's pages.
_SHARE = 0.03
#: How many more a new layout may take, and again one with a new empty element.
_SPARE = 3
#: How many pages are read in vain before an empty element, or one gain, stops being a sign.
_TRIES = 3
#: One gain may be a cookie notice. After this many, all of a layout's scripts are read.
_PROOF = 2
_MOST_REMEMBERED = 5000


class Layout(NamedTuple):
    """What is known of a page before its own scripts are read."""

    shape: str
    script_shapes: tuple[str, ...]
    #: The names of its empty elements.
    gaps: frozenset[str]
    is_shell: bool

    @classmethod
    def of(cls, url: str, source: Source, own: list[str]) -> Self:
        shapes = tuple(sorted(map(family_of, own)))
        return cls(family_of(url), shapes, source.empty_names(), source.is_shell())


@dataclass(slots=True)
class _Record:
    gains: int = 0
    #: Since the last gain.
    misses: int = 0


class ScriptSample:
    """Decides for one host's pages whether the scripts that no earlier page had are read."""

    def __init__(self) -> None:
        self._met: set[int] = set()
        #: The scripts that were read in vain, and that no second page has had.
        self._wasted: set[int] = set()
        self._records: dict[Layout, _Record] = {}
        self._idle_gaps: Counter[str] = Counter()

    def meet(self, scripts: list[str]) -> list[str]:
        """Note the URLs of a page's scripts, and return those that no earlier page had."""
        own = [url for url in scripts if hash(url) not in self._met]
        if max(len(self._met), len(self._records), len(self._idle_gaps)) > _MOST_REMEMBERED:
            self._forget()
        self._met.update(map(hash, scripts))
        self._wasted.difference_update(map(hash, scripts))
        return own

    def has_gained(self, layout: Layout) -> bool:
        return self._records.get(layout, _Record()).gains > 0

    def is_proven(self, layout: Layout) -> bool:
        gains = self._records.get(layout, _Record()).gains
        return gains >= _PROOF or (layout.is_shell and gains > 0)

    def wants(self, layout: Layout, pages: int) -> bool:
        """Whether to read a page's own scripts, when the host has had so many *pages*."""
        record = self._records.get(layout, _Record())
        if self.is_proven(layout):
            return True
        if (layout.is_shell or record.gains) and record.misses < _TRIES:
            return True
        left = _SHARE * pages - len(self._wasted)
        # A small site gets the allowance of one with a hundred pages.
        spare = _SHARE * max(pages, 100) - len(self._wasted) + _SPARE
        if any(self._idle_gaps[name] < _TRIES for name in layout.gaps):
            return spare + _SPARE > 0
        if layout not in self._records:
            return spare > 0
        return left >= len(layout.script_shapes)

    def learn(self, layout: Layout, own: list[str], *, gained: bool) -> None:
        record = self._records.setdefault(layout, _Record())
        if gained:
            record.gains, record.misses = record.gains + 1, 0
        else:
            record.misses += 1
            self._wasted.update(map(hash, own))
            self._idle_gaps.update(layout.gaps)

    def _forget(self) -> None:
        self._met.clear()
        self._idle_gaps.clear()
        self._records = {layout: each for layout, each in self._records.items() if each.gains}
        if len(self._records) > _MOST_REMEMBERED / 2:
            self._records.clear()
