"""Sitemaps and feeds as they are published: often malformed, cut short or oddly labelled.

An XML parser would stop, or silently drop text, at the first bare ampersand. So the few elements
that matter are picked out of the stream instead, which also leaves no entity to expand.
"""

import re
import zlib
from codecs import iterdecode
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from gzip import BadGzipFile, GzipFile
from io import BytesIO
from itertools import chain, pairwise
from typing import NamedTuple

from crawlpolicy.document.urls import fit_to_show, resolve, resolve_page

MAX_SIZE = 50 * 1024 * 1024

_CHUNK = 64 * 1024
_GZIP = b"\x1f\x8b"
_SITEMAPS = ("urlset", "sitemapindex")
_FEEDS = ("rss", "feed", "rdf")
_COMMENT = r"<!--.*?(?:-->|\Z)"
_CDATA = r"<!\[CDATA\[.*?(?:\]\]>|\Z)"
# Ahead of the document, PHP prints its warnings in <br> and <b>, and plug-ins put bits of HTML.
_STRAY = "|".join(
    rf"<{name}\b(?:[^<>]*/>|.*?(?:</{name}>|\Z))" for name in ("head", "script", "style")
)
_FIRST_ELEMENT = re.compile(
    rf"{_COMMENT}|{_STRAY}|<!DOCTYPE[^\[>]*+(?:\[.*?(?:\]\s*>|\Z))?"
    r"|<(?!(?:br?|meta|link)\b)([\w.-]++:)?(\w++)",
    re.I | re.S,
)
_PHP_WARNING = re.compile(r"(?:PHP )?(?:Warning|Notice|Deprecated|Strict Standards): ")
_TEXT_PART = re.compile(rf"{_COMMENT}|<!\[CDATA\[(.*?)\]\]>|&(#?\w{{1,8}});", re.S)
_ENTITIES = {"amp": "&", "lt": "<", "gt": ">", "quot": '"', "apos": "'"}
_ATTRIBUTE = re.compile(r"""(?<!\S)([\w:]++)\s*=\s*(?:"([^"]*)"|'([^']*)'|([^\s"']+))""")
_URL_LINE = re.compile(r"https?://[^<>]+", re.I)
_SITEMAP_NAME = re.compile(r"sitemap[^/?]*\.xml(?:\.gz)?(?:\?|$)", re.I)
_HTML = re.compile(r"<(?:!doctype html|html|body|title|p|div|a)[\s>]", re.I)
_DAMAGED = "the sitemap's gzip data is damaged or cut short"


class Entry(NamedTuple):
    """A page or a further sitemap that is listed."""

    url: str
    is_sitemap: bool
    lastmod: str | None


class SitemapTooLarge(Exception):
    """A sitemap passed the size limit while it was unpacked."""


def looks_like_sitemap(body: bytes, media_type: str, url: str) -> bool:
    """Tell a sitemap, index or feed by its content, since servers label them with any type."""
    head = next(_texts(body, MAX_SIZE), "").lstrip()
    if head.startswith("<") or _PHP_WARNING.match(head):
        root = _root_of(head)[1]
        return root in _SITEMAPS + _FEEDS and (root != "rdf" or "/rss/" in head)
    if "html" in media_type and "sitemap" not in url.lower():
        return False
    lines = [line for line in map(str.strip, head.splitlines()) if line[:1] not in ("", "#")]
    return 2 * sum(1 for line in lines if _URL_LINE.fullmatch(line)) > len(lines)


def why_unreadable(body: bytes, url: str, *, is_named: bool) -> str | None:
    """Why a file that does not look like a sitemap is a broken one. None for any other page.

    Only a file that *is_named* as a sitemap, or whose URL says so, is blamed for not being one.
    """
    head = next(_chunks(body, MAX_SIZE))
    if b"\0" in head and looks_like_sitemap(head.translate(None, b"\0\xfe\xff"), "", url):
        return "the sitemap is in UTF-16 or UTF-32, and only UTF-8 is read"
    if not (is_named or _SITEMAP_NAME.search(url)):
        return None
    if body.startswith(_GZIP) and _end_of(body) is None:
        return _DAMAGED
    text = head.decode("utf-8-sig", "replace").strip()
    if _HTML.search(text):
        return None
    if not text:
        return "the sitemap is empty"
    if root := _root_of(text)[1]:
        return f"the sitemap's root element is <{root[:40]}>, not <urlset> or a feed's"
    return "the sitemap is neither XML nor a list of URLs"


def why_incomplete(body: bytes) -> str | None:
    """Why `read_sitemap` may have missed the last entries of a sitemap."""
    end = _end_of(body)
    if end is None:
        return _DAMAGED
    prefix, root = _root_of(next(_texts(body, MAX_SIZE), ""))
    name = re.escape(prefix + root).encode()
    if root in _SITEMAPS + _FEEDS and not re.search(rb"(?i)</%b|<%b[^<>]*/>" % (name, name), end):
        return f"the sitemap is cut short: it has no </{root}>"
    return None


def read_sitemap(
    body: bytes,
    url: str,
    limit: int = MAX_SIZE,
    *,
    routes: bool = False,
    is_named: Callable[[str], bool] = lambda url: False,
) -> Iterator[Entry | str]:
    """Yield the http(s) entries of the sitemap or feed at *url*, up to where it breaks off.

    A malformed URL comes as its text. An `hreflang` alternate is an entry if it *is_named*.
    """
    texts = _texts(body, limit)
    head = next(texts, "")
    texts = chain([head], texts)
    prefix, root = _root_of(head)
    if root in _SITEMAPS:
        elements = _elements(texts, prefix, r"loc|lastmod|url|sitemap|image|\w++:link")
        found = _in_sitemap(elements, is_named, is_sitemap=root == "sitemapindex")
    elif root in _FEEDS:
        names = "feed|rss|channel|item|entry|source|link|guid"
        found = _in_feed(_elements(texts, prefix, names), url)
    elif head.lstrip().startswith("<"):
        return
    else:
        found = _in_text(texts)
    for location, is_sitemap, lastmod in found:
        try:
            if "\ufffd" in location:
                # It was not in UTF-8, and fetching what is left would ask for another URL.
                yield fit_to_show(location)
            elif target := resolve_page(location, url, routes):
                yield Entry(target, is_sitemap, lastmod)
        except ValueError:
            yield fit_to_show(location)


_Found = tuple[str, bool, str | None]
_Element = tuple[str, str, str]


def _in_sitemap(
    elements: Iterable[_Element], is_named: Callable[[str], bool], *, is_sitemap: bool
) -> Iterator[_Found]:
    location, lastmod = "", None
    for (before, _, _), (name, attributes, text) in pairwise(chain([("", "", "")], elements)):
        # An extension that declares its namespace as the default has no prefix.
        if name == "image" or (before, name) == ("image", "loc"):
            continue
        if name.endswith(":link"):
            values = _attributes(attributes)
            if "hreflang" in values and is_named(href := _joined(None, values.get("href", ""))):
                yield href, False, None
            continue
        if name == "lastmod":
            lastmod = text or None
            continue
        if location:
            yield location, is_sitemap, lastmod
            lastmod = None
        if name == "loc":
            location = text
        else:
            # Some generators leave <loc> out and write the URL straight into the entry.
            location = text if text and _URL_LINE.fullmatch(text) else ""
            is_sitemap, lastmod = name == "sitemap", None
    if location:
        yield location, is_sitemap, lastmod


def _in_feed(elements: Iterable[_Element], base: str) -> Iterator[_Found]:
    """An entry's dates are no lastmod: they may stay as they are when the page is edited."""
    entry: dict[str, str] | None = None
    in_source, entry_base = False, base
    for name, attributes, text in chain(elements, [("/item", "", "")]):
        values = _attributes(attributes)
        own_base = values.get("xml:base", "")
        if name in ("item", "entry", "/item", "/entry"):
            if entry and (location := entry.get("link") or entry.get("guid")):
                yield location, False, None
            entry, in_source = None if name[0] == "/" else {}, False
            entry_base = _joined(base, own_base)
        elif name in ("source", "/source"):
            in_source = name == "source" and not attributes.endswith("/")
        elif entry is None:
            if name in ("feed", "rss", "channel"):
                base = _joined(base, own_base)
        elif in_source or entry.get(name):
            continue
        elif name == "link":
            href = values.get("href") or text
            if href and values.get("rel", "alternate") == "alternate":
                entry[name] = _joined(_joined(entry_base, own_base), href)
        elif name == "guid" and values.get("ispermalink", "").lower() != "false":
            entry[name] = text if _URL_LINE.fullmatch(text) else ""


def _attributes(text: str) -> dict[str, str]:
    return {key.lower(): _unescaped("".join(value)) for key, *value in _ATTRIBUTE.findall(text)}


def _joined(base: str | None, reference: str) -> str:
    """What is malformed, or not http(s), stays as it is."""
    with suppress(ValueError):
        return resolve(reference, base, routes=True) or reference
    return reference


def _in_text(texts: Iterable[str]) -> Iterator[_Found]:
    rest = ""
    for text in chain(texts, ["\n"]):
        *lines, last = text.replace("\r", "\n").split("\n")
        for line in lines:
            location, rest = (rest + line).strip(), ""
            if _URL_LINE.fullmatch(location):
                yield location, False, None
        rest += last


def _elements(texts: Iterable[str], prefix: str, names: str) -> Iterator[_Element]:
    """Yield the name, attributes and leading text of the tags in *names*.

    Tags with another prefix than the root's, such as ``image:loc``, belong to extensions. Of end
    tags only those that bound a feed's entries matter; they come as ``/item`` and so on.
    """
    own = f"(?:{re.escape(prefix)})?"
    pattern = re.compile(
        rf"{_COMMENT}|{_CDATA}|<(/(?={own}(?:item|entry|source)))?{own}({names})(\s[^<>]*+)?>"
        rf"((?:[^<]++|{_CDATA}|{_COMMENT})*+)",
        re.I | re.S,
    )
    buffer, wanted = "", 0
    for text in chain(texts, [None]):
        buffer += text or ""
        if text is not None and len(buffer) < wanted:
            continue
        # What follows the last "<" may be half a tag, comment or CDATA section.
        end = len(buffer) if text is None else buffer.rfind("<")
        kept = end if end >= 0 else len(buffer)
        for match in pattern.finditer(buffer):
            if match.end() >= end:
                kept = match.start()
                break
            slash, name, attributes, content = match.groups()
            if name:
                yield (slash or "") + name.lower(), attributes or "", _unescaped(content)
        buffer = buffer[kept:]
        # Waiting for twice as much keeps one endless element from being searched at every chunk.
        wanted = 2 * len(buffer)


def _unescaped(text: str) -> str:
    if "&" in text or "<" in text:
        text = _TEXT_PART.sub(_plain, text)
    return text.strip()


def _plain(part: re.Match[str]) -> str:
    cdata, entity = part.groups()
    if entity is None:
        return cdata or ""
    if entity[0] == "#":
        with suppress(ValueError, OverflowError):
            return chr(int(entity[2:], 16) if entity[1] in "xX" else int(entity[1:]))
    return _ENTITIES.get(entity, part[0])


def _root_of(head: str) -> tuple[str, str]:
    """Return the namespace prefix and the name of the first element."""
    for match in _FIRST_ELEMENT.finditer(head):
        if match[2]:
            return match[1] or "", match[2].lower()
    return "", ""


def _texts(body: bytes, limit: int) -> Iterator[str]:
    return iterdecode(_chunks(body, limit), "utf-8-sig", "replace")


def _chunks(body: bytes, limit: int) -> Iterator[bytes]:
    stream = GzipFile(fileobj=BytesIO(body)) if body.startswith(_GZIP) else BytesIO(body)
    chunk, total = b"", 0
    # Unlike read(), read1() hands over what it unpacked before it meets damage.
    with suppress(BadGzipFile, EOFError, zlib.error):
        while piece := stream.read1(_CHUNK):
            total += len(piece)
            if total > limit:
                raise SitemapTooLarge(f"the sitemap is larger than {limit:,} bytes unpacked")
            chunk += piece
            if len(chunk) >= _CHUNK:
                yield chunk
                chunk = b""
    yield chunk


def _end_of(body: bytes) -> bytes | None:
    """The last of a file's unpacked bytes, or None if its gzip data breaks off."""
    if not body.startswith(_GZIP):
        return body[-_CHUNK:]
    end = b""
    try:
        # Stray bytes after the data, which some servers add, are no damage.
        with suppress(BadGzipFile), GzipFile(fileobj=BytesIO(body)) as stream:
            while stream.tell() <= MAX_SIZE and (piece := stream.read1(_CHUNK)):
                end = (end + piece)[-_CHUNK:]
    except (EOFError, zlib.error):
        return None
    return end
