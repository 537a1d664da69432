"""Stand-ins as their behaviour shows them, in any language.

A maintenance notice, a consent wall or a script's error replaces what a URL used to say with a
short text, and gives the same text for other URLs. Wording only confirms that, and names it.
"""

import hashlib
import re
from collections.abc import Collection, Sequence
from enum import IntFlag, auto
from typing import NamedTuple, Protocol, Self
from urllib.parse import parse_qsl, quote, unquote, urlsplit

from crawlpolicy.policy.outcomes import Outcome, Verdict

#: In characters of prose: a page with more is no stand-in, unless redirects lead to it.
SHORT = 1200
_A_NOTICE = 400
_QUOTED = 60
_SHINGLE = 4
_FEWEST_LINKS = 3
#: So many URLs with no history must give one text before its wording makes it a stand-in.
_A_CROWD = 3

# Times, addresses and the ids of requests, which differ from one answer to the next.
_NOISE = re.compile(r"(?<![\w.:/-])(?=[A-Za-z_.:/-]*+\d)[\w.:/-]{4,}", re.ASCII)
_WORD = re.compile(r"\w+")
_SCRIPT_ERROR = re.compile(
    r"(?:fatal|parse|database|internal server) error|uncaught \w*(?:exception|error)"
    r"|traceback \(most recent|sqlstate\[|establishing a database connection",
    re.IGNORECASE,
)
_CONSENT = re.compile(r"cookie|consent|before you continue|einwillig|zustimm", re.IGNORECASE)
_MAINTENANCE = re.compile(
    r"\bma[ni]\w?[nt]\w?en[aiz]|wartung|onderhoud|be (?:right )?back|back (?:soon|shortly)"
    r"|temporarily (?:unavailable|down|offline)|维护|メンテナンス|техническ",
    re.IGNORECASE,
)
_WORDINGS = {
    "a script's error": _SCRIPT_ERROR,
    "a maintenance notice": _MAINTENANCE,
    "a consent wall": _CONSENT,
}


class Seen(Protocol):
    """What a visitor sees of a page, as in `document.appearance.Appearance`."""

    @property
    def heading(self) -> str: ...
    @property
    def text(self) -> str: ...
    @property
    def prose(self) -> str: ...
    @property
    def beside_forms(self) -> str: ...
    @property
    def links(self) -> int: ...
    @property
    def fields(self) -> Sequence[str]: ...
    @property
    def is_cut(self) -> bool: ...


class PageText(NamedTuple):
    """Enough of what a page says to compare it with its siblings, and with itself a day later."""

    #: Its title and its `h1`.
    headline: str
    #: The start of its prose, and the length of that up to a little more than `SHORT`.
    start: str
    length: int
    #: Of its text, without what may differ between two answers that say the same.
    digest: str
    asks_password: bool = False
    #: Its links say more than its prose does, as those of a listing do.
    is_linking: bool = False

    @classmethod
    def of(cls, seen: Seen, title: str, url: str) -> Self:
        headline = " | ".join(filter(None, (title, seen.heading)))[:_A_NOTICE]
        # A page that is named after its URL has no other name.
        name = _without_echo(headline, url)
        if not name.strip(" |"):
            name = headline
        asks_password = any(field.startswith("password") for field in seen.fields)
        if asks_password:
            name = ""  # A sign-in form may keep the title of the page that it stands in for.
        said = seen.text
        if not seen.is_cut:  # Only a short text is compared with those of other answers.
            said = " ".join(_WORD.findall(_NOISE.sub("", _without_echo(said, url))))
        return cls(
            headline,
            seen.prose[:_A_NOTICE],
            SHORT + 1 if seen.is_cut else len(seen.prose),
            hashlib.sha256(f"{name} {said}".encode(errors="replace")).hexdigest()[:16],
            asks_password,
            seen.links >= _FEWEST_LINKS and len(seen.text) > 2 * len(seen.prose),
        )

    @classmethod
    def of_extracted(cls, title: str, text: str, digest: str) -> Self:
        """For a page of which only its item is left."""
        return cls(title, text[:_A_NOTICE], min(len(text), SHORT + 1), digest)

    @property
    def is_short(self) -> bool:
        return self.length <= SHORT

    @property
    def is_worded(self) -> bool:
        """Whether it is short and has the words of a stand-in where a notice would have them."""
        lead = self.headline if self.length > _A_NOTICE else f"{self.headline} {self.start}"
        return self.is_short and any(wording.search(lead) for wording in _WORDINGS.values())

    def replaces(self, before: "PageText") -> bool:
        if self.digest == before.digest:
            return False
        return before.headline not in self.headline or self._is_unlike(before)

    def as_stand_in(self) -> Verdict:
        words = self.start or self.headline
        if len(words) > _QUOTED:
            words = words[:_QUOTED].rstrip() + "…"
        name = name_of(f"{self.headline} {self.start}", asks_password=self.asks_password)
        is_wall = name in ("a sign-in form", "a consent wall")
        outcome = Outcome.ACCESS_DENIED if is_wall else Outcome.HTTP_ERROR
        return Verdict(outcome, f'{name} in place of the page: "{words}"')

    def _is_unlike(self, before: "PageText") -> bool:
        """Whether less than half of what it says was there before."""
        now = _shingles(self.start)
        if not now:
            return bool(before.start)
        return 2 * len(now & _shingles(before.start)) < len(now)


class Sign(IntFlag):
    """What is known of one suspect answer. States hold these bits."""

    #: The URL itself gave it, and did not redirect to it.
    OWN = auto()
    #: A page with content has turned into a mere notice, which is evidence without any sibling.
    COLLAPSED = auto()
    #: The links that the page had are gone, as when the whole site's theme is.
    UNLINKED = auto()
    WORDED = auto()
    #: It forbids an item, as with `noindex`.
    FORBIDS = auto()
    #: A permanent redirect led to it, as when pages are merged.
    MOVED = auto()


def signs_of(
    now: PageText, before: PageText | None, links: Collection[str], old_links: Collection[str]
) -> Sign:
    signs = Sign(0)
    is_locked = now.asks_password and before is not None and not before.asks_password
    if now.is_worded or is_locked or (now.asks_password and now.length <= _A_NOTICE):
        signs |= Sign.WORDED
    kept = max(len(set(links).intersection(old_links)), len(links) - 2)
    # Another theme may have far fewer menus, and a listing has little prose in any.
    if len(old_links) >= _FEWEST_LINKS and 5 * kept <= len(old_links) and not now.is_linking:
        signs |= Sign.UNLINKED
    if now.length > _A_NOTICE or (before and not now._is_unlike(before)):
        return signs
    if before is None:
        return signs | Sign.COLLAPSED if Sign.UNLINKED in signs else signs
    is_bare = Sign.UNLINKED in signs or (not links and 3 * now.length <= before.length)
    is_renamed = not now.headline or before.headline not in now.headline
    if is_bare + is_renamed + now.is_worded + is_locked >= 2 or _SCRIPT_ERROR.search(now.start):
        signs |= Sign.COLLAPSED
    return signs


class Siblings(NamedTuple):
    """The suspects of one host that gave the same answer in a round."""

    urls: int
    #: How many different things they said before.
    earlier: int
    #: The signs of all of them together.
    signs: Sign

    @property
    def prove_a_stand_in(self) -> bool:
        return self.earlier >= 2 and not self._may_have_merged

    @property
    def suggest_a_stand_in(self) -> bool:
        is_worded_crowd = Sign.WORDED in self.signs and self.urls >= _A_CROWD
        return Sign.COLLAPSED in self.signs or is_worded_crowd or self.earlier >= _A_CROWD

    @property
    def _may_have_merged(self) -> bool:
        looks_like_a_notice = self.signs & (Sign.COLLAPSED | Sign.UNLINKED | Sign.WORDED)
        return Sign.MOVED in self.signs and not looks_like_a_notice


def speaks_for_the_page(signs: Sign, *, host_has_real_pages: bool) -> bool:
    """Whether a stand-in's `noindex` is the site's wish about the page that it replaces.

    So it is with an advert that has expired, but not with a notice that covers the whole site.
    """
    return (
        Sign.FORBIDS in signs and host_has_real_pages and not signs & (Sign.WORDED | Sign.UNLINKED)
    )


def names_its_subject(url: str) -> bool:
    """Whether the URL says that its page is about what a stand-in's words are about."""
    return any(wording.search(urlsplit(url).path) for wording in _WORDINGS.values())


def name_of(words: str, *, asks_password: bool = False) -> str:
    """What a stand-in with these words is called."""
    if asks_password:
        return "a sign-in form"
    return next((name for name, wording in _WORDINGS.items() if wording.search(words)), "a notice")


def carries_along(target: str, asked: str) -> bool:
    """Whether a redirect's target is told which URL was asked for, to send the visitor back."""
    ours, theirs = urlsplit(asked), urlsplit(target)
    path = unquote(ours.path)
    if not theirs.query or (ours.netloc, ours.path) == (theirs.netloc, theirs.path):
        return False
    # The same page under a prefix, such as a language, may note where it was asked for.
    if len(path) > 1 and path.rstrip("/") in unquote(theirs.path):
        return False
    ways_back = {path, path.removeprefix("/"), unquote(f"{ours.netloc}{ours.path}")} - {""}
    for _, value in parse_qsl(theirs.query):
        back = unquote(value).partition("?")[0].rpartition("://")[2]
        if "/" in back and back in ways_back:
            return True
    return False


def _without_echo(text: str, url: str) -> str:
    parts, text = urlsplit(url), text.replace(url, "")
    if len(path := parts.path) > 1:
        for echo in (path, unquote(path), quote(path, safe="")):
            text = text.replace(echo, "")
    # Such as a wiki's `?id=shop:kettle`. A plain word may be the page's own.
    for _, value in parse_qsl(parts.query) if parts.query else ():
        if ":" in value or "/" in value[1:]:
            text = text.replace(value, "")
    return text


def _shingles(text: str) -> set[str]:
    """Runs of letters, since not every script puts spaces between words."""
    letters = _NOISE.sub("", text).casefold()
    return {letters[start : start + _SHINGLE] for start in range(len(letters) - _SHINGLE + 1)}
