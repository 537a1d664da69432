"""Readers that turn one argument's text, or its value from a job file, into a typed value.

Each raises `ValueError` with a phrase that is shown after the argument's name.
"""

import math
import os
import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from pathlib import Path
from typing import TYPE_CHECKING, get_args

from w3lib.url import file_uri_to_path

from crawlpolicy.extraction.plan import TypeName, check_content
from crawlpolicy.job import documents, urls
from crawlpolicy.job.errors import nearest, quoted, suggestion
from crawlpolicy.policy.patterns import HtmlPatterns, Patterns, Regex, Wildcard

if TYPE_CHECKING:
    from crawlpolicy.rules import Rules

_LINES = r"\|\||[\r\n]"
_WORDS = r"\|\||\s"
_NAMES = r"\|\||[\s,]"
# A space can be part of a wildcard pattern, unless another URL starts after it.
_WILDCARDS = rf"{_LINES}|\s(?=https?://)"
_HEADERS = r"[\r\n]|\|\|(?=\s*[\w-]+:)"
_LIST = re.compile(r"""\s*(?:\[\s*(?:u?["']|\]\s*$)|\(\s*["'].*,.*\)\s*$)""", re.DOTALL)
_URL = re.compile(r"[A-Za-z][A-Za-z0-9+.-]+:/")

_BOOLEANS = dict.fromkeys(("true", "1", "yes", "on"), True)
_BOOLEANS |= dict.fromkeys(("false", "0", "no", "off"), False)
# Values that people give to the wrong argument.
_ELSEWHERE = {name: f"include={name}" for name in ("markdown", "html", "links")}
_ELSEWHERE |= {"md": "include=markdown", "json": "-O items.json", "csv": "-O items.csv"}
_PUBLIC_HEADERS = ("accept", "cache-control", "content-", "origin", "pragma", "referer")
_REFUSED_HEADERS = {
    "host": "it follows from the URL",
    "user-agent": "the crawler always says who it is; name it with bot_name",
    "content-length": "requests have no body",
    "transfer-encoding": "requests have no body",
}


class Repeated(list[str]):
    """The values of an argument that was given several times."""


def elements(value: object, separator: str = _LINES) -> Iterator[str]:
    """The members of a list in any of its forms. Only plain text is split."""
    if isinstance(value, Repeated):
        for each in value:
            yield from elements(each, separator)
    elif isinstance(value, str) and not _LIST.match(value):
        yield from filter(None, map(str.strip, re.split(separator, text(value))))
    else:
        members = documents.decode(value) if isinstance(value, str) else value
        if isinstance(members, str | bytes | Mapping) or not isinstance(members, Iterable):
            members = [members]
        yield from (text(each) for each in members if not is_empty(each))


def is_empty(value: object) -> bool:
    if isinstance(value, list | tuple):
        return all(map(is_empty, value))
    if isinstance(value, Mapping):
        return not value
    return value is None or (isinstance(value, str) and not value.strip())


def text(value: object) -> str:
    if isinstance(value, bool) or not isinstance(value, str | int | os.PathLike):
        raise ValueError(f"expected text, not {quoted(value)}")
    if re.search(r"[\0\ud800-\udfff]", str(value)):
        raise ValueError("it holds bytes that are not UTF-8 text")
    return str(value)


def boolean(value: object) -> bool:
    if (answer := _BOOLEANS.get(str(value).strip().lower())) is None:
        raise ValueError(f"expected true or false, not {quoted(value)}")
    return answer


def choice(*choices: str) -> Callable[[object], str]:
    def read(value: object) -> str:
        word = str(value).strip().lower()
        if word in choices:
            return word
        likely = _ELSEWHERE.get(word) or nearest(word, choices)
        raise ValueError(f"{quoted(value)} is not one of {', '.join(choices)}{suggestion(likely)}")

    return read


def sitemaps(value: object) -> str:
    answer = _BOOLEANS.get(str(value).strip().lower(), value)
    return choice("true", "false", "only")(answer)


def details(value: object) -> str:
    answer = _BOOLEANS.get(str(value).strip().lower(), value)
    return choice("true", "false", "changed")(answer)


def rows(value: object) -> str:
    from crawlpolicy.rules.selector import ROW_KINDS, check_rows  # It loads the HTML parser.

    check_rows(what := text(value).strip())
    # Any word is a selector, but only one tag of HTML is spelt like a kind of rows.
    is_word = what.isalpha() and what not in (*ROW_KINDS, "section")
    if is_word and (meant := nearest(what, ROW_KINDS)):
        raise ValueError(f"{quoted(what)} is no kind of rows and no tag{suggestion(meant)}")
    return what


def limit(value: object) -> int | None:
    number = _number(value)
    if number == -1 or str(value).strip().lower() == "none":
        return None
    if not (number >= 0 and number.is_integer()):
        raise ValueError(f"expected a whole number, or -1 for no limit, not {quoted(value)}")
    return int(number)


def count(value: object) -> int:
    if not ((number := _number(value)) >= 1 and number.is_integer()):
        raise ValueError(f"expected a whole number from 1 up, not {quoted(value)}")
    return int(number)


def seconds(value: object) -> float:
    if not 0 <= (number := _number(value)) < math.inf:
        raise ValueError(f"expected a number of seconds, such as 0.5, not {quoted(value)}")
    return number


def share(value: object) -> float:
    if not 0 <= (number := _number(value)) <= 1:
        raise ValueError(f"expected a share from 0 to 1, such as 0.5, not {quoted(value)}")
    return number


def field_names(value: object) -> tuple[str, ...]:
    """A table's headings may hold spaces."""
    return _distinct(map(str.strip, elements(value, rf"{_LINES}|,")))


def seeds(value: object) -> tuple[str, ...]:
    return _distinct(map(urls.seed, elements(value, _WORDS)))


def domains(value: object) -> tuple[str, ...]:
    return _distinct(map(urls.domain, elements(value, _NAMES)))


def include(value: object) -> tuple[str, ...]:
    return _distinct(map(choice("markdown", "html", "links", "input"), elements(value, _NAMES)))


def types(value: object) -> tuple[str, ...]:
    names = get_args(TypeName)
    return _distinct(map(choice(*names), elements(value, _NAMES)))


def patterns(value: object) -> tuple[str, ...]:
    Patterns(texts := _distinct(elements(value)))
    return texts


def html_patterns(value: object) -> tuple[str, ...]:
    HtmlPatterns(texts := _distinct(elements(value)))
    return texts


def wildcards(value: object) -> tuple[str, ...]:
    texts = _distinct(map(str.strip, elements(value, _WILDCARDS)))
    for each in texts:
        try:
            Wildcard(each)
        except ValueError as error:
            raise ValueError(f"{quoted(each)}: {error}") from None
    return texts


def regex(value: object) -> str:
    if isinstance(value, list | tuple):
        raise ValueError("expected one regex, not a list; join alternatives with |")
    if isinstance(value, re.Pattern):
        flags = "".join(each for each in "aimsx" if value.flags & re.RegexFlag[each.upper()])
        value = f"(?{flags}){value.pattern}" if flags else value.pattern
    source = text(value)
    try:
        Regex(source)
    except ValueError as error:
        raise ValueError(f"{quoted(value)} is {error}") from None
    return source


def bot_name(value: object) -> str:
    if not re.fullmatch(r"[A-Za-z0-9_-]+", name := text(value).strip()):
        raise ValueError(f"{quoted(value)} is not one word of letters, digits, - and _")
    return name


def job_name(value: object) -> str:
    name = text(value).strip()
    if not name.isprintable() or set(name) & set("/\\") or len(name) > 100:
        raise ValueError(f"{quoted(value)} is not a name of up to 100 characters with no slash")
    return name


def headers(value: object) -> dict[str, str]:
    """No message here repeats a value, or a line that may be one."""
    found: dict[str, tuple[str, str]] = {}
    for name, content in _header_pairs(value):
        if not re.fullmatch(r"[\w!#$%&'*+.^`|~-]+", name, re.ASCII):
            raise ValueError("expected 'Name: value' lines or a JSON object")
        if why := _REFUSED_HEADERS.get(name.lower()):
            raise ValueError(f"{name} cannot be set: {why}")
        if not isinstance(content, str | int) or re.search(r"[\0-\x08\n-\x1f\x7f]", str(content)):
            raise ValueError(f"the value of {name} must be text with no control characters")
        found[name.lower()] = name, str(content).strip()
    return dict(found.values())


def is_secret_header(name: str) -> bool:
    return not name.lower().startswith(_PUBLIC_HEADERS)


def content(value: object) -> str:
    selector = text(value).strip()
    check_content(selector)
    return selector


def click(value: object) -> str:
    selector = text(value).strip()
    if selector not in ("auto", "none"):
        from crawlpolicy.rules.selector import compiled  # It loads the HTML parser.

        # The browser knows none of the additions that rules have.
        if not compiled(selector).finds_records or re.search(
            r"::json|:contains|:(first|last)$", selector
        ):
            raise ValueError(f"{quoted(selector)} is not plain CSS or XPath for an element")
    return selector


def folder(value: object) -> Path:
    """A folder that exists or can be made, and can be written to."""
    root = path(value)
    nearest = next(each for each in (root, *root.absolute().parents) if os.path.lexists(each))
    if not nearest.is_dir():
        raise ValueError(f"{quoted(nearest)} is not a folder")
    if not os.access(nearest, os.W_OK | os.X_OK):
        raise ValueError(f"{quoted(nearest)} cannot be written to")
    return root


def rules(value: object) -> "Rules":
    from crawlpolicy.rules import Rules

    return value if isinstance(value, Rules) else Rules.parse(documents.load(value))


def path(value: object) -> Path:
    name = text(value).strip()
    if name.startswith("file://"):
        return Path(file_uri_to_path(name))
    if _URL.match(name):
        raise ValueError(
            f"{quoted(name)} is a URL; name a path on this machine, and copy or sync it from there"
        )
    return Path(os.path.expanduser(name))  # noqa: PTH111 (never raises)


def output(*suffixes: str) -> Callable[[object], Path]:
    """A file that is written at the end, when it is too late to learn that it cannot be."""

    def read(value: object) -> Path:
        file = path(value)
        if str(file) == "-" or (
            file.exists() and not (file.is_file() or file.is_dir() or suffixes)
        ):
            raise ValueError(f"{quoted(file)} is not a regular file")
        if suffixes and not file.name.lower().endswith(suffixes):
            raise ValueError(f"{quoted(file)} must end in {' or '.join(suffixes)}")
        if not file.parent.is_dir():
            raise ValueError(f"the folder {quoted(file.parent)} does not exist")
        if file.is_dir() or not os.access(file if file.exists() else file.parent, os.W_OK):
            raise ValueError(f"{quoted(file)} cannot be written")
        return file

    return read


def state(value: object) -> str:
    place = text(value).strip()
    if place.startswith(("postgresql://", "postgres://")):
        return place
    if "://" in place:
        raise ValueError("expected a folder or a postgresql:// URL")
    if (folder := path(place)).exists() and not folder.is_dir():
        raise ValueError(f"{quoted(folder)} is not a folder")
    return str(folder)


def _number(value: object) -> float:
    try:
        return float(str(value))
    except ValueError:
        return math.nan


def _distinct(texts: Iterator[str]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(texts))


def _header_pairs(value: object) -> Iterator[tuple[str, object]]:
    if isinstance(value, str) and documents.is_inline(value):
        value = documents.decode(value)
    if isinstance(value, Mapping):
        yield from ((str(name).strip(), content) for name, content in value.items())
    elif isinstance(value, list | tuple):
        for each in value:
            yield from _header_pairs(each)
    else:
        for line in elements(value, _HEADERS):
            name, colon, content = line.partition(":")
            yield (name.strip() if colon else ""), content
