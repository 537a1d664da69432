"""Page directives, from robots meta tags and X-Robots-Tag headers."""

import re
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime
from math import inf
from typing import Any

from crawlpolicy.policy.outcomes import Outcome, Verdict

_FLAGS = ("noindex", "nofollow", "noarchive", "nosnippet", "noimageindex", "notranslate", "noai")
_SPELLINGS = {flag: flag for flag in _FLAGS} | {
    "max_snippet": "max-snippet",
    "max_image_preview": "max-image-preview",
    "max_video_preview": "max-video-preview",
    "unavailable_after": "unavailable_after",
}
# The opposites matter: said to this bot, they override what is said to all.
_WORDS: dict[str, dict[str, bool]] = (
    {flag: {flag: True} for flag in _FLAGS}
    | {flag.removeprefix("no"): {flag: False} for flag in _FLAGS if flag != "noai"}
    | {"none": {"noindex": True, "nofollow": True}, "all": {"noindex": False, "nofollow": False}}
)
_PREVIEW_SIZES = ("none", "standard", "large")
_NO_LIMIT = -1
# A whole header is sometimes pasted in as the value.
_EVERY_BOT = ("robots", "*", "x-robots-tag")

_IS = r"""\s*+[:=]?\s*+["']?"""
_PART = re.compile(
    rf"(?P<limit>max-snippet|max-video-preview){_IS}(?P<number>-1\b|\d{{1,18}})?"
    rf"|max-image-preview{_IS}(?P<size>none|standard|large)?"
    rf"|(?P<expiry>unavailable[_-]after){_IS}"
    # Neither an unknown limit, the old revisit-after nor a time of day is the name of a bot.
    r"|(?!max-|revisit)(?P<bot>[\w*.-]++)(?:/[\w.]*+)?\s*+:(?!\s*-?\d)"
    r"|(?P<word>[\w*.-]++)"
)
_WEEKDAY = re.compile(r"^(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*")
_LONGEST_DATE = 64
_ALLOWED = Verdict(Outcome.OK, "no directive forbids it")

# A directive's value, and where it was said.
_Tier = dict[str, tuple[Any, str]]


@dataclass(frozen=True, slots=True, kw_only=True)
class Directives:
    """The directives in effect on a page for one bot. A limit of -1 is no limit, so None."""

    noindex: bool = False
    nofollow: bool = False
    noarchive: bool = False
    nosnippet: bool = False
    noimageindex: bool = False
    notranslate: bool = False
    noai: bool = False
    max_snippet: int | None = None
    max_image_preview: str | None = None
    max_video_preview: int | None = None
    unavailable_after: datetime | None = None
    sources: Mapping[str, str] = field(default_factory=dict, compare=False, repr=False)

    @staticmethod
    def parse(meta: Iterable[tuple[str, str]], headers: Iterable[str], bot: str) -> "Directives":
        bot = bot.lower()
        statements = [
            (name, content, f"the {name} meta tag")
            for name, content in meta
            if name == "robots" or name == bot
        ]
        statements += [("robots", value, "an X-Robots-Tag header") for value in headers]
        if not statements:
            return _NONE
        general: _Tier = {}
        own: _Tier = {}
        for addressee, text, source in statements:
            for to, name, value in _read(text, addressee):
                if to == bot:
                    _tighten(own, name, value, source)
                elif to in _EVERY_BOT:
                    _tighten(general, name, value, source)
        return _from_tier(general | own)

    @staticmethod
    def from_dict(said: Mapping[str, Any]) -> "Directives":
        """The opposite of `as_dict`."""
        values = {name: said[word] for name, word in _SPELLINGS.items() if word in said}
        if expiry := values.get("unavailable_after"):
            values["unavailable_after"] = datetime.fromisoformat(expiry)
        return Directives(**values)

    def as_dict(self) -> dict[str, Any]:
        """Return the directives in effect, under the names that sites write."""
        return {
            _SPELLINGS[name]: value.isoformat() if isinstance(value, datetime) else value
            for name, value in self._in_effect()
        }

    def stricter(self, other: "Directives") -> "Directives":
        """Return the more restrictive value of each directive."""
        tier: _Tier = {}
        for directives in (self, other):
            for name, value in directives._in_effect():
                _tighten(tier, name, value, directives._source(name))
        return _from_tier(tier)

    def judge(self, now: datetime) -> Verdict:
        """Say whether the page may give an item at *now*, an aware time."""
        if self.noindex:
            return Verdict(Outcome.META_BLOCKED, f"noindex in {self._source('noindex')}")
        if self.unavailable_after and self.unavailable_after < now:
            date, source = self.unavailable_after.isoformat(), self._source("unavailable_after")
            return Verdict(
                Outcome.META_BLOCKED, f"unavailable_after: {date} in {source} has passed"
            )
        return _ALLOWED

    def _in_effect(self) -> Iterator[tuple[str, Any]]:
        for name in _SPELLINGS:
            value = getattr(self, name)
            if value is not None and value is not False:
                yield name, value

    def _source(self, name: str) -> str:
        return self.sources.get(name, "the page's directives")


_NONE = Directives()


def _from_tier(tier: _Tier) -> Directives:
    values = {name: value for name, (value, _) in tier.items() if value != _NO_LIMIT}
    return Directives(**values, sources={name: source for name, (_, source) in tier.items()})


def _tighten(tier: _Tier, name: str, value: Any, source: str) -> None:
    if name not in tier or _freedom(value) < _freedom(tier[name][0]):
        tier[name] = value, source


def _freedom(value: bool | int | str | datetime) -> float:
    """Order the values of one directive, the most restrictive first."""
    match value:
        case bool():
            return not value
        case int():
            return inf if value == _NO_LIMIT else value
        case str():
            return _PREVIEW_SIZES.index(value)
        case datetime():
            return value.timestamp()


def _read(text: str, bot: str) -> Iterator[tuple[str, str, Any]]:
    """Yield the bot, name and value of each directive. A ``BOT:`` prefix holds until the next."""
    text = text.lower()
    for part in _PART.finditer(text):
        if part["number"]:
            yield bot, part["limit"].replace("-", "_"), int(part["number"])
        elif part["size"]:
            yield bot, "max_image_preview", part["size"]
        elif part["expiry"]:
            # The date's own words are read next, and ignored like any that is no directive.
            if date := _leading_date(text[part.end() : part.end() + _LONGEST_DATE]):
                yield bot, "unavailable_after", date
        elif part["bot"] and part["bot"] not in _WORDS:
            bot = part["bot"]
        else:
            for name, value in _WORDS.get(part["word"] or part["bot"], {}).items():
                yield bot, name, value


def _leading_date(text: str) -> datetime | None:
    """Read the longest date that *text* starts with: nothing marks where one ends."""
    words = re.findall(r"""[^\s,;"']+""", _WEEKDAY.sub("", text).upper())
    for count in range(len(words), 0, -1):
        date = " ".join(words[:count])
        for parse, written in (
            (datetime.fromisoformat, date),
            (parsedate_to_datetime, date),
            (parsedate_to_datetime, f"{date} 00:00"),
        ):
            with suppress(ValueError, OverflowError):
                parsed = parse(written)
                return parsed if parsed.tzinfo else parsed.replace(tzinfo=UTC)
    return None
