"""What a page's HTML and the text of its scripts tell of its need for a browser."""

import re
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass
from typing import NamedTuple, Self
from zlib import crc32

from turbohtml import Element

from crawlpolicy.document.parsed import ParsedPage
from crawlpolicy.document.references import base_of
from crawlpolicy.document.urls import host_of, resolve
from crawlpolicy.rendering.controls import may_load_more
from crawlpolicy.rendering.shells import is_empty_shell

_TYPES = re.compile(r"|module|(?:text|application)/(?:x-)?(?:java|ecma)script.*")
# Counters and advertising, told by their address, so that they are not fetched only to be read.
_TRACKER = re.compile(
    r"analytics|googletagmanager|gtag/js|doubleclick|adsbygoogle|fbevents|matomo|piwik|plausible\.io"
    r"|hotjar|clarity\.ms|cloudflareinsights|statcounter|goatcounter|/ga\.js",
    re.IGNORECASE,
)
_WRITES = re.compile(
    r"""\b(?:(?:inner|outer)(?:HTML|Text)|textContent|nodeValue|document\.title)\s*\+?=(?!=)
    | \b(?:insertAdjacent\w+|createTextNode|cloneNode|importNode|replaceChildren|replaceWith
        |setHTML\w*|attachShadow|createContextualFragment|document\.write(?:ln)?|eval)\s*\(
    | \bcreateElement(?:NS)?\s*\(\s*["'`](?!(?:script|img|iframe|style|canvas)["'`])
    | \.(?:html|text|append|prepend|appendTo|load)\s*\(\s*[^\s)]
    | \blocation(?:\.(?:href|pathname|search))?\s*=(?!=) | \blocation\.(?:assign|replace)\s*\(
    | \.(?:href|content|rel)\s*=(?!=) | \bsetAttribute\s*\(\s*["'](?:href|content|rel)["']
    | \.content\s*\)
    # Code that it brings in could do anything.
    | \bimport\s*[("'{*] | \bimport\s+\w+\s*(?:,|from\b)""",
    re.VERBOSE,
)
# This is also how a counter's snippet brings in the counter.
_MAY_LOAD_CODE = re.compile(r"""\bcreateElement(?:NS)?\s*\(\s*(?:["'`]script|[\w$])""")
_NAME = re.compile(r"""["'`#./\[]([A-Za-z_][\w-]{1,60})""")
_LITERAL = re.compile(r""""[^"\n]*"|'[^'\n]*'|\d+""")
_DIGITS = re.compile(r"\d+")
_CONTAINERS = frozenset({"article", "div", "main", "nav", "ol", "section", "span", "tbody", "ul"})
_PLACEHOLDER = re.compile(r"\s*(?:(?:loading|please wait)\b[^.…]{0,30})?[.…\s]*", re.IGNORECASE)
_UNSEEN = "script, style, noscript, template"
_SHELL_TEXT = 40
_LONGEST_NAME = 60


class Script(NamedTuple):
    """What one script's text gives away."""

    #: The same for scripts that differ only in their data.
    identity: int
    #: Whether it could add links, content or directives, or redirect.
    writes: bool
    #: The words that it may know elements and folders by.
    names: frozenset[str]

    @classmethod
    def of(cls, code: str) -> Self:
        writes = _WRITES.search(code) or (_MAY_LOAD_CODE.search(code) and not _TRACKER.search(code))
        outline = "".join(dict.fromkeys(_LITERAL.split(code)))
        identity = crc32(outline.encode(errors="replace"))
        return cls(identity, bool(writes), frozenset(_NAME.findall(code)))


class ScriptSignature(NamedTuple):
    """Pages with an equal signature run the same scripts on the same elements."""

    scripts: frozenset[int]
    #: What scripts name of the page's elements and its folder, and which of those are empty.
    hooks: frozenset[str]
    gaps: frozenset[str]
    is_shell: bool

    @property
    def is_strong(self) -> bool:
        return self.is_shell or bool(self.gaps)


@dataclass(frozen=True, slots=True)
class ServedPage:
    """A page as it was served."""

    inline: list[str]
    #: The URLs of its other scripts.
    linked: list[str]
    _body: Element | None
    #: The first segment of its path.
    _folder: str
    #: It has a control that may load more.
    _has_control: bool
    _is_empty: bool

    @classmethod
    def of(cls, page: ParsedPage) -> Self:
        tree, url = page.copy_of_tree(), page.url
        base = base_of(tree, url)
        inline = [each.attr("onload") or "" for each in tree.select("body[onload]")]
        linked = []
        for script in tree.select("script:not([nomodule])"):
            if not _TYPES.fullmatch((script.attr("type") or "").strip().lower()):
                continue
            if not (source := script.attr("src")):
                inline.append(script.text)
                continue
            with suppress(ValueError):
                if (target := resolve(source, base)) and not _is_tracker(target, url):
                    linked.append(target)
        for each in tree.select(_UNSEEN):
            each.extract()
        folder = url.partition("?")[0].split("/")[3]
        body = tree.select_one("body")
        return cls(
            inline,
            list(dict.fromkeys(linked)),
            body,
            folder,
            may_load_more(tree),
            is_empty_shell(page),
        )

    def is_shell(self) -> bool:
        """Whether it is empty, or has no link and so little text that it may be."""
        if self._body is None or self._body.select_one("a[href]"):
            return self._is_empty
        return self._is_empty or len("".join(self._body.text.split())) < _SHELL_TEXT

    def names(self, attribute: str) -> set[str]:
        """The words of its elements' `id` or `class`, without their numbers."""
        elements = self._body.select(f"[{attribute}]") if self._body else ()
        words = " ".join(each.attr(attribute) or "" for each in elements)
        return {word[:_LONGEST_NAME] for word in _DIGITS.sub("", words).split()}

    def gaps(self) -> set[tuple[str, str]]:
        """The tag of each empty element, with each name that a script could know it by."""
        return {
            (each.tag[:_LONGEST_NAME], _DIGITS.sub("", name)[:_LONGEST_NAME])
            for each in filter(_is_empty, self._body.select("*") if self._body else ())
            for name in _names_of(each) or [each.tag]
        }

    def signature(self, linked: Iterable[Script]) -> ScriptSignature | None:
        """None if no script could change what the page says."""
        scripts = [*map(Script.of, self.inline), *linked]
        body = self._body
        if body is None:
            return None
        is_shell = self.is_shell()
        # With nothing else to show, even a script that gives no sign deserves a try.
        if not any(script.writes or self._is_empty for script in scripts):
            return None
        hooks = {f"/{self._folder}" for script in scripts if self._folder in script.names}
        gaps = {"a control"} if self._has_control else set()
        for element in body.select("*"):
            is_empty = _is_empty(element)
            for name in _names_of(element) if is_empty else filter(None, [element.attr("id")]):
                if any(name in script.names for script in scripts):
                    hooks.add(name := _DIGITS.sub("", name))
                    gaps.update([name] if is_empty else ())
        # A script that only passes a page's data to a library is part of what runs, too.
        identities = frozenset(each.identity for each in scripts)
        return ScriptSignature(identities, frozenset(hooks), frozenset(gaps), is_shell)


def _is_tracker(script: str, page: str) -> bool:
    return host_of(script) != host_of(page) and bool(_TRACKER.search(script))


def _is_empty(element: Element) -> bool:
    if element.tag not in _CONTAINERS and "-" not in element.tag and not element.attr("id"):
        return False
    if element.tag in ("a", "br", "hr", "img", "input", "textarea", "button"):
        return False
    return element.select_one("*") is None and bool(_PLACEHOLDER.fullmatch(element.text))


def _names_of(element: Element) -> list[str]:
    names = [*(element.attr("id") or "").split(), *(element.attr("class") or "").split()]
    return names + [each for each in (element.tag, *element.attrs) if "-" in each]
