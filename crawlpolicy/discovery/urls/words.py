"""The words that a host's URLs have shown to be part of a template."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field

_TEMPLATE_WORD = re.compile(r"[a-z]{1,12}(?:[-_][a-z]{1,12})?(?:\.\w{2,4})?", re.I)
_MOST_CANDIDATES = 200
_MOST_FIXED = 50


@dataclass
class FixedWords:
    """Segments that are no page's own name, as `commits` is once two folders have had it."""

    fixed: list[str] = field(default_factory=list)
    #: The words that one folder has had, each with that folder.
    met: dict[str, str] = field(default_factory=dict)

    def mask(self, segments: Sequence[str]) -> str:
        """Learn from a path, and leave out what varies in it, as in `*/page/#`."""
        form = ["#" if segment.isdigit() else "*" for segment in segments]
        last = len(form) - 1 - (form[-1] == "#")
        if last > 0 and self._is_fixed(segments[last], segments[last - 1][:12]):
            form[last] = segments[last]
        return "/".join(form[-5:])

    def _is_fixed(self, word: str, folder: str) -> bool:
        is_open = word not in self.fixed and len(self.fixed) < _MOST_FIXED
        if is_open and _TEMPLATE_WORD.fullmatch(word):
            if self.met.setdefault(word, folder) != folder:
                self.fixed.append(word)
                del self.met[word]
            elif len(self.met) > _MOST_CANDIDATES:
                del self.met[next(iter(self.met))]
        return word in self.fixed
