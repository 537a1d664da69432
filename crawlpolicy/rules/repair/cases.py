"""A page or a record as it is now, beside the values that it had."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, TypeVar
from zlib import crc32

from crawlpolicy.document.json_ld import entries_of
from crawlpolicy.rules.induction.candidate import Texts
from crawlpolicy.rules.induction.regions import Region

Values = Mapping[str, Any]
_T = TypeVar("_T")
_MAX_LEARNED_FROM = 30


@dataclass(frozen=True, slots=True, eq=False)
class Case:
    """What rules start from today, and the fields that are remembered for it."""

    region: Region
    values: Values


def texts_of(value: object) -> Texts:
    """A field's value in the form in which rules are compared."""
    return tuple(str(each) for each in entries_of(value) if each not in (None, ""))


def split(cases: Sequence[_T], kind: Callable[[_T], bool]) -> tuple[list[_T], list[_T]]:
    """Those to learn from and those to check on. Each gets its share of either *kind*."""
    learning: list[_T] = []
    checking: list[_T] = []
    for wanted in True, False:
        some = [case for case in cases if kind(case) == wanted]
        end = 2 * _MAX_LEARNED_FROM if wanted else _MAX_LEARNED_FROM
        learning += some[:end:2]
        checking += some[1:end:2] + some[end:]
    return learning, checking


def shuffled(url: str) -> int:
    """A sort key that mixes a site's sections, and is the same on every run."""
    return crc32(url.encode())
