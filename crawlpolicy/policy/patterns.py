"""The ways to describe a set of pages: substrings, a regex, wildcards, and pieces of markup."""

import logging
import re
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Protocol

import ada_url

logger = logging.getLogger(__name__)

REGEX_TIMEOUT = 0.25
_TIMEOUT_WARNINGS = 10
_SHOWN_PATTERNS = 5

_SCHEME = re.compile(r"([a-z*][a-z0-9+.*-]*)://", re.IGNORECASE)
_WILDCARD = re.compile(r"((?::?\*)+)")
_NO_ROUTE = re.compile(r"#(?:[/!]*|[^/!*].*)$", re.DOTALL)
_DEFAULT_PORTS = {"http": ":80", "https": ":443"}


@dataclass(frozen=True, slots=True, eq=False)
class Match:
    """A rule's answer. Rules build theirs in advance, so that answering allocates nothing."""

    admits: bool
    reason: str
    excluded: bool = False
    """A `!` pattern decided, which is stronger than finding no match."""


class Rule(Protocol):
    """Anything that admits or refuses a URL, and says why."""

    @property
    def literals(self) -> tuple[str, ...]:
        """Pieces of text that the URLs it admits are likely to hold."""

    def check(self, url: str, /) -> Match: ...


class Patterns:
    """Substrings of a URL, with `^` and `$` as anchors and a leading `!` to exclude."""

    def __init__(self, texts: Iterable[str], label: str = "pattern") -> None:
        wanted, unwanted = _by_sign(texts)
        self._tests = [(_substring(text[1:]), _exclusion(label, text)) for text in unwanted]
        self._tests += [(_substring(text), _admission(label, text)) for text in wanted]
        self._otherwise = _no_match(label, wanted, unwanted)
        self.literals = tuple(text.removeprefix("^").removesuffix("$") for text in wanted)

    def check(self, url: str) -> Match:
        for expression, match in self._tests:
            if expression.search(url):
                return match
        return self._otherwise


class HtmlPatterns:
    """Substrings of a page's markup, with a leading `!` to exclude."""

    def __init__(self, texts: Iterable[str], label: str = "HTML pattern") -> None:
        wanted, unwanted = _by_sign(texts)
        self._tests = [(text[1:], _exclusion(label, text)) for text in unwanted]
        self._tests += [(text, _admission(label, text)) for text in wanted]
        self._otherwise = _no_match(label, wanted, unwanted)

    def check(self, markup: str) -> Match:
        return next((match for text, match in self._tests if text in markup), self._otherwise)


class Regex:
    """A user's regular expression, searched under a time limit."""

    def __init__(self, text: str, label: str = "regex", timeout: float = REGEX_TIMEOUT) -> None:
        import regex  # type: ignore[import-untyped, unused-ignore]

        try:
            self._search = regex.compile(text).search
        except (regex.error, OverflowError, RecursionError) as error:
            raise ValueError(f"not a valid regular expression: {error}") from None
        self._name = f"the {label} ({text})"
        self._timeout = timeout
        self._timeouts = 0
        self._found = Match(True, f"matches {self._name}")
        self._missed = Match(False, f"does not match {self._name}")
        self._timed_out = Match(False, f"made {self._name} time out")
        self.literals = _regex_literals(text)

    def check(self, url: str) -> Match:
        try:
            return self._found if self._search(url, timeout=self._timeout) else self._missed
        except TimeoutError:
            self._timeouts += 1
            # The ledger names every such URL; the log need not.
            if self._timeouts <= _TIMEOUT_WARNINGS:
                logger.warning("Counted as no match: %s timed out on %s", self._name, url)
            return self._timed_out


class Wildcard:
    """One pattern for a whole URL. One that starts with `/` holds on any host."""

    def __init__(self, text: str) -> None:
        self.text = text
        scheme, authority, path = _wildcard_parts(text)
        self.scheme = scheme
        self.host = ascii_host(authority).removesuffix(_DEFAULT_PORTS.get(scheme or "", ""))
        self.literal_path = re.split(r"[?#]", _WILDCARD.split(path)[0])[0]
        self.literals = tuple(piece for piece in _WILDCARD.split(path)[::2] if piece.strip("/"))
        # A star in the host is one that stops at a slash.
        whole = re.sub(r"\*+", ":*", self.host) + path
        expression = _wildcard_expression(whole)
        document, _, route = whole.partition("#")
        if route.endswith("*") and not route.strip("/!:*"):
            # The empty route is spelled without its `#`.
            expression = f"(?:{expression}|{_wildcard_expression(document)})"
        self._match = re.compile(f"{scheme or 'https?'}://{expression}").match

    def matches(self, url: str) -> bool:
        return self._match(url) is not None

    def __repr__(self) -> str:
        return f"Wildcard({self.text!r})"


class Wildcards:
    """Wildcard patterns, of which any one may match."""

    def __init__(self, texts: Iterable[str], label: str = "pattern") -> None:
        self.patterns = tuple(map(Wildcard, texts))
        self._tests = [(each.matches, _admission(label, each.text)) for each in self.patterns]
        self._otherwise = Match(
            False, f"matches no {label} ({_listed([each.text for each in self.patterns])})"
        )
        self.literals = tuple(piece for each in self.patterns for piece in each.literals)

    def check(self, url: str) -> Match:
        for matches, match in self._tests:
            if matches(url):
                return match
        return self._otherwise


def ascii_host(host: str) -> str:
    """Spell a host, or part of one, as URLs do: in lower case and Punycode."""
    name, colon, port = host.partition(":")
    return host.lower() if host.isascii() else ada_url.idna.encode(name).decode() + colon + port


def _by_sign(texts: Iterable[str]) -> tuple[list[str], list[str]]:
    wanted: list[str] = []
    unwanted: list[str] = []
    for text in texts:
        if text == "!":
            raise ValueError("'!' must be followed by the text to exclude")
        (unwanted if text.startswith("!") else wanted).append(text)
    return wanted, unwanted


def _admission(label: str, text: str) -> Match:
    return Match(True, f"matches {label} {text}")


def _exclusion(label: str, text: str) -> Match:
    return Match(False, f"is excluded by {label} {text}", excluded=True)


def _no_match(label: str, wanted: list[str], unwanted: list[str]) -> Match:
    if wanted:
        return Match(False, f"matches no {label} ({_listed(wanted)})")
    return Match(True, f"is excluded by no {label} ({_listed(unwanted)})")


def _listed(texts: list[str]) -> str:
    more = len(texts) - _SHOWN_PATTERNS
    return ", ".join(texts[:_SHOWN_PATTERNS]) + (f" and {more} more" if more > 0 else "")


def _literal(text: str, *, in_query: bool = False) -> str:
    """An expression for `text`, as typed or percent-encoded."""
    pieces = []
    for char in text:
        in_query = in_query or char in "?="
        if char.isascii() and char not in " \"'<>^`{}":
            pieces.append(re.escape(char))
        else:
            encoded = "".join(f"%{byte:02X}" for byte in char.encode())
            plus = r"|\+" if char == " " and in_query else ""
            pieces.append(f"(?:{re.escape(char)}|(?i:{encoded}){plus})")
    return "".join(pieces)


def _substring(text: str) -> re.Pattern[str]:
    start = r"\A" if text.startswith("^") else ""
    end = r"\Z" if text.endswith("$") else ""
    text = text.removeprefix("^").removesuffix("$")
    expression = _literal(text)
    head, slashes, rest = text.partition("//") if "//" in text else ("", "", text)
    host, slash, path = rest.partition("/")
    if not host.isascii() and (punycode := ascii_host(host)):
        expression = f"(?:{expression}|{_literal(head + slashes + punycode + slash + path)})"
    return re.compile(start + expression + end)


def _regex_literals(text: str) -> tuple[str, ...]:
    # Negative look-arounds name what is not wanted; classes, counts and escapes name no text.
    syntax = r"\(\?<?![^)]*\)|\(\?P?<\w+>|\(\?[a-z]+|\[[^\]]*\]|\{[\d,]*\}|\\\w|(?<!\\)\.|\w[?*]"
    plain = re.sub(r"\\([./-])", r"\1", re.sub(syntax, " ", text))
    return tuple(piece for piece in re.findall(r"[\w/.-]{3,}", plain) if "http" not in piece)


def _wildcard_parts(text: str) -> tuple[str | None, str, str]:
    """Split a wildcard pattern into its scheme, its host and port, and its path and query."""
    if text.startswith("!"):
        raise ValueError("a wildcard pattern cannot start with '!'; use url_priority's skip")
    scheme = None
    if found := _SCHEME.match(text):
        text = text[found.end() :]
        if found[1].lower() in _DEFAULT_PORTS:
            scheme = found[1].lower()
        elif found[1].lower() not in ("*", "http*"):
            raise ValueError(f"only http and https are crawled, not {found[1]}")
    elif text and not text.strip("*"):
        text = "*/*"
    elif text.startswith("/"):
        text = text[2:] if text.startswith("//") else f"*{text}"
    # URLs are judged with no fragment but a route.
    text = _NO_ROUTE.sub("", text)
    authority = re.split(r"[/?#]", text)[0]
    if "@" in authority:
        raise ValueError("a pattern cannot hold a user name or password; put them in a seed")
    if not re.fullmatch(r"(?:[\w.*-]+|\[[\da-f:.]+\])(?::[\d*]+)?", ascii_host(authority)):
        raise ValueError("it does not start with a host, as https://shop.example/product/* does")
    path = text[len(authority) :]
    return scheme, authority, path if path.startswith("/") else f"/{path}"


def _wildcard_expression(text: str) -> str:
    """Translate wildcards so that matching never goes back into an earlier one.

    The earliest place for a literal leaves the most room for what follows, so each is taken in an
    atomic group. Only the last must stay free, to meet the end of the URL.
    """
    first, *rest = _WILDCARD.split(text)
    steps = list(zip(rest[::2], rest[1::2], strict=True))
    in_query = "?" in first
    # Each run starts at a wildcard that crosses slashes, and may slide as a whole.
    runs = [_literal(first)]
    for number, (wildcard, literal) in enumerate(steps, 1):
        expression = _literal(literal, in_query=in_query)
        in_query = in_query or "?" in literal
        if wildcard.replace(":*", ""):
            runs.append(f".*?{expression}")
        elif number < len(steps):
            runs[-1] += f"(?>[^/]*?{expression})"
        else:
            runs[-1] += f"[^/]*{expression}"
    end = r"\Z" if text.endswith(("*", "/")) else r"/?\Z"
    return "".join(f"(?>{run})" for run in runs[:-1]) + runs[-1] + end
