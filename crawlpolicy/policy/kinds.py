"""What a job has learned of a site's kinds of page, as rules about URLs."""

import re
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple, Self

from crawlpolicy.policy.outcomes import Outcome, Verdict
from crawlpolicy.policy.patterns import Match

#: Each row of the ledger repeats its reason, so a longer regex is left to the log.
_LONGEST_SHOWN = 200
#: A sample has so many pages. What fewer than the second number taught is learnt again.
FULL_SAMPLE = 60
FAIR_SAMPLE = 20
#: Where a site's articles or products all have this field, a page without it is none.
TELLING_FIELDS = {"article": "date_published", "product": "price"}


class LearnedKinds(NamedTuple):
    """It is stored with the job's options, and does not change within a round."""

    #: The regex that `like` stands for.
    like: str | None = None
    #: The type of each regex's pages. Other pages are judged one by one.
    types: Mapping[str, str] = {}
    #: The types whose main kind always has its telling field.
    complete_types: Sequence[str] = ()
    #: How many pages the job's limits left for the sample, or `FAIR_SAMPLE` if more.
    sample_size: int = FAIR_SAMPLE
    #: False while an earlier round's kinds have yet to be confirmed or replaced.
    is_settled: bool = True

    @classmethod
    def stored_in(cls, options: Mapping[str, Any]) -> Self | None:
        if "kinds" not in options:
            return None
        return cls(**options["kinds"])

    def as_options(self) -> dict[str, Any]:
        return {"kinds": self._asdict()}

    def is_outdone_by(self, sample_size: int, *, restart: bool) -> bool:
        """Whether a new sample of this size should replace these kinds."""
        size = min(sample_size, FAIR_SAMPLE)
        return size > self.sample_size or (restart and size == self.sample_size)


class KindRules:
    """`like` and `types`. Until the kinds are learned, they admit every URL."""

    def __init__(self, types: Sequence[str] = (), learned: LearnedKinds | None = None) -> None:
        self.literals: tuple[str, ...] = ()
        self._wanted = types
        self.adopt(learned or LearnedKinds())

    def adopt(self, learned: LearnedKinds) -> None:
        self._like = re.compile(learned.like or "").search
        shown = ""
        if learned.like and len(learned.like) <= _LONGEST_SHOWN:
            shown = f" ({learned.like})"
        self._alike = Match(True, f"is like the example{shown}")
        self._unlike = Match(False, f"is not like the example{shown}")
        if learned.like is None:
            self._alike = Match(True, "may be like the example, which a crawl has yet to work out")
        self._types = [(re.compile(text).search, name) for text, name in learned.types.items()]
        self._telling = {name: TELLING_FIELDS[name] for name in learned.complete_types}
        self._refusals = {
            name: Match(False, f"is of a kind of page whose type is {self._instead(name)}", True)
            for name in learned.types.values()
            if name not in self._wanted
        }

    def check(self, url: str) -> Match:
        """Whether a URL is like the examples."""
        if self._like(url):
            return self._alike
        return self._unlike

    def type_of(self, url: str) -> str | None:
        """The type of the URL's kind, if it has just one."""
        names = {name for search, name in self._types if search(url)}
        if len(names) == 1:
            return names.pop()
        return None

    def refusal(self, url: str) -> Match | None:
        """Why `types` rules a URL out before it is fetched, if it does."""
        if not self._refusals:
            return None
        return self._refusals.get(self.type_of(url) or "")

    def type_by_fields(self, fields: Mapping[str, Any]) -> str:
        """The type of a page that is judged on its own."""
        name: str = fields["type"]
        if name in self._telling and not fields.get(self._telling[name]):
            return "page"
        return name

    def judge_type(self, name: str) -> Verdict:
        if name in self._wanted:
            return Verdict(Outcome.OK, f"its type is {name}")
        return Verdict(Outcome.NOT_MATCHED, f"its type is {self._instead(name)}")

    def _instead(self, name: str) -> str:
        return f"{name}, not {' or '.join(self._wanted)}"
