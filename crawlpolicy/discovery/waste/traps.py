"""Endless sets of near-identical pages: which links are doubted, and when they are given up.

A page is a near-duplicate if it says nothing new and leads to nothing. Each family of URLs counts
such pages in a row. Their links into a family that had such a run wait in that family's lane, which
comes last, and a long run cuts them. Any page with content that links to one revives it.
"""

from collections.abc import Sequence
from dataclasses import dataclass

from crawlpolicy.discovery import lanes
from crawlpolicy.discovery.lanes import Lanes
from crawlpolicy.discovery.urls.shapes import endless_set_of, is_plain
from crawlpolicy.discovery.waste.repeats import echoes, repeated_part

_OTHERS = f"{lanes.DOUBTED}others"
_MOST_FAMILIES = 64


@dataclass(frozen=True, slots=True)
class Traps:
    #: How often one segment may occur in a URL, and how many near-duplicates may come in a row.
    #: Zero allows any number.
    repeats: int = 5
    pages: int = 1000

    def repeat_reason(self, url: str) -> str | None:
        part = repeated_part(url, self.repeats)
        return part and f"repeats the segment {part[:40]} (CRAWLPOLICY_TRAP_REPEATS={self.repeats})"

    def echoing(self, url: str, links: Sequence[str], *, near_duplicate: bool) -> list[str]:
        """The relative links to cut. A page with content gets a level more, and keeps new names."""
        found = (
            echoes(url, links, max(2, self.repeats - 2 - near_duplicate)) if self.repeats else {}
        )
        return [link for link, repeats in found.items() if repeats or near_duplicate]

    def echo_reason(self) -> str:
        return (
            "is one of the relative links that repeat the same segments ever deeper "
            f"(CRAWLPOLICY_TRAP_REPEATS={self.repeats})"
        )

    @property
    def canonicals(self) -> int:
        """How many canonical URLs in a row may each name yet another."""
        return 2 * self.repeats

    def canonical_reason(self) -> str | None:
        if not self.repeats:
            return None
        return (
            f"follows {self.canonicals} canonical URLs that each name another "
            f"(CRAWLPOLICY_TRAP_REPEATS={self.repeats})"
        )

    def family(self, host: Lanes, url: str) -> str:
        """The name of the lane that keeps the count for a URL's family."""
        name = lanes.DOUBTED + endless_set_of(url)
        return name if name in host or len(_families(host)) < _MOST_FAMILIES else _OTHERS

    def is_doubted(self, host: Lanes, family: str) -> bool:
        return family in host and "doubted" in host[family].notes

    def has_content(self, host: Lanes, family: str) -> bool:
        """Whether the family's latest page had content of its own."""
        return family in host and host[family].notes.get("run") == 0

    def cut_reason(self, host: Lanes, family: str) -> str | None:
        if family not in host or not (run := host[family].notes.get("cut")):
            return None
        name = family.removeprefix(lanes.DOUBTED)
        return (
            f"is one of an endless set ({name}): "
            f"{run:,} such pages in a row had nothing new and led to nothing wanted "
            f"(CRAWLPOLICY_TRAP_PAGES={self.pages})"
        )

    def count(self, host: Lanes, family: str, url: str, *, near_duplicate: bool) -> None:
        """Note a fetched page, and condemn its family if that was one near-duplicate too many."""
        if not near_duplicate:
            if not self.has_content(host, family):
                host.edit(family).notes["run"] = 0
            return
        notes = host.edit(family).notes
        run = notes["run"] = notes.get("run", 0) + 1
        if run >= self.pages / 50:
            notes["doubted"] = True
        if "cut" not in notes and run >= self._longest_run(host, url):
            notes.update(cut=run, doubted=True)
            host.edit(lanes.TO_CUT).notes[family] = True

    def _longest_run(self, host: Lanes, url: str) -> float:
        if is_plain(url):
            # Nothing in such a URL speaks of a trap, so the pages must say it for longer.
            return self.pages * 2.5
        # One trap may have many families, such as a calendar's days, weeks and months.
        runs = (host[name].notes for name in _families(host))
        spent = sum(notes.get("cut") or notes.get("run", 0) for notes in runs)
        return self.pages / 20 if spent >= 1.5 * self.pages else self.pages


def _families(host: Lanes) -> list[str]:
    return [name for name in host if name.startswith(lanes.DOUBTED)]
