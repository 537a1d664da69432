"""URLs as a browser reads them, in the one spelling that the rest of the crawler relies on."""

import re
from codecs import lookup
from collections.abc import Iterable
from functools import lru_cache
from urllib.parse import quote_from_bytes

from ada_url import join_url, normalize_url

WEB_SCHEMES = ("http://", "https://")
#: PostgreSQL cannot index much more.
LONGEST_URL = 2083

_SCHEME = re.compile(r"[\x00-\x20]*([a-z][a-z0-9+.-]*):", re.IGNORECASE)
_USER = re.compile(r"^(https?://)[^/]*@")
_UP_TO_AT = re.compile(r"^((?:https?:)?[/\\]*+).*@", re.IGNORECASE | re.DOTALL)
_QUERY = re.compile(r"([^?#]*\?)([^#]*)(.*)", re.DOTALL)
_NON_ASCII = re.compile(r"[^\x00-\x7f]+")
_CHARACTER_REFERENCE = re.compile(rb"&#(\d+);")
_LINK = re.compile(r'<([^<>]*)>((?:"[^"]*"|[^",<])*)')
_LINK_PARAMETER = re.compile(r';\s*([\w*-]+)\s*=\s*(?:"([^"]*)"|([^;]*))')
_SESSION_ID = re.compile(
    r"""(?:\w*phpsessid|jsessionid|aspsessionid\w*|oscsid|zenid|xtcsid|modsid|cftoken)=[^&;/?]*
    | cfid=\d+(?=&cftoken=) | aspxautodetectcookiesupport=1
    # Stories and conference talks have ids of these names too: shorter ones, or UUIDs.
    | (?:force_)?sid=(?=[a-z]*\d)[a-z\d]{26,}
    | \w*sess(?:ion)?_?(?:id)?=(?=[a-z]*\d)(?![\da-f]{24}\b|\d{1,25}\b)[a-z\d]{16,}""",
    re.IGNORECASE | re.VERBOSE,
)
_SESSION_IN_PATH = re.compile(
    rf"/\((?:[A-Z]\([\w-]+\))+\)(?=/)|;(?:{_SESSION_ID.pattern})(?![^;/])", _SESSION_ID.flags
)
_SESSION_IN_QUERY = re.compile(rf"[&;](?:{_SESSION_ID.pattern})(?![^&;])", _SESSION_ID.flags)

# Together these keep the cache of resolved links within some 20 MB, and usually a third of that.
_CACHED_LINKS = 20_000
_LONGEST_CACHED = 300


def resolve(href: str, base: str | None = None, routes: bool = False) -> str | None:
    """Return *href* as an absolute URL without credentials, and with no fragment but *routes*.

    Return None if it is not meant as http(s), and raise ValueError if it is malformed.
    """
    try:
        url = normalize_url(href) if base is None else join_url(base, href)
    except ValueError:
        scheme = _SCHEME.match(href)
        if scheme and scheme[1].lower() not in ("http", "https"):
            return None
        raise ValueError(f"malformed URL: {fit_to_show(href)}") from None
    if not url.startswith(WEB_SCHEMES):
        return None
    if "#" in url:
        document, _, fragment = url.partition("#")
        url = with_route(document, fragment) if routes else document
    return without_credentials(url)


def resolve_page(href: str, base: str | None = None, routes: bool = False) -> str | None:
    """As `resolve`, but the URL that names the page, and so without a session id."""
    url = resolve(href, base, routes)
    return url and without_session(url)


def with_route(document: str, fragment: str) -> str:
    """A fragment that starts with `/` or `!` is a route: a page that scripts show."""
    route = fragment.partition("#")[0]
    # The empty route is the document's own page.
    if route.startswith(("/", "!")) and route.strip("/!?"):
        return f"{document}#{route}"
    return document


def without_route(url: str) -> str:
    return url.partition("#")[0]


def without_credentials(url: str) -> str:
    return _USER.sub(r"\1", url) if "@" in url else url


def without_session(url: str) -> str:
    """Drop session ids, such as `;jsessionid=…`, `PHPSESSID=…` and ASP.NET's `/(S(…))/`."""
    if "=" not in url and "/(" not in url:
        return url
    document, hash_sign, fragment = url.partition("#")
    path, mark, query = document.partition("?")
    rest, count = _SESSION_IN_QUERY.subn("", f"&{query}")
    if count and not rest[1:]:
        mark = ""
    return _SESSION_IN_PATH.sub("", path) + mark + rest[1:] + hash_sign + fragment


def fit_to_show(href: str) -> str:
    """Make a malformed URL fit to show. A password may hold anything, so all before an @ goes."""
    return _UP_TO_AT.sub(r"\1", href.strip())


def origin_of(url: str) -> str:
    """Return ``scheme://host[:port]`` of a URL that `resolve` gave."""
    end = url.find("/", len("https://"))
    return url if end < 0 else url[:end]


def authority_of(url: str) -> str:
    return url.split("/", 3)[2]


def host_of(url: str) -> str:
    """Return the host name or bare IP address of a URL that `resolve` gave."""
    authority = authority_of(url)
    if authority[0] == "[":
        return authority[1 : authority.index("]")]
    return authority.partition(":")[0]


@lru_cache(maxsize=256)
def is_host_name(host: str) -> bool:
    """The URL standard allows empty and overlong labels, which DNS and TLS do not."""
    return all(0 < len(label) < 64 for label in host.split("."))


def from_link_header(values: Iterable[str], url: str, relation: str) -> str | None:
    """Return the URL that the Link headers of the response from *url* name with this `rel`."""
    for value in values:
        for target, parameters in _LINK.findall(value):
            for name, quoted, bare in _LINK_PARAMETER.findall(parameters):
                if name.lower() == "rel" and relation in (quoted or bare).lower().split():
                    try:
                        return resolve_page(target, url)
                    except ValueError:
                        break
    return None


class Resolver:
    """Resolves the links of one page, reusing what was worked out for the pages before it."""

    __slots__ = ("_base", "_folder", "_legacy_encoding", "_root", "_routes")

    def __init__(self, base: str, encoding: str, *, routes: bool = False) -> None:
        self._routes = routes
        self._base = self._folder = self._root = base
        if base.startswith(WEB_SCHEMES):
            self._root = origin_of(base) + "/"
            path = base.partition("#")[0].partition("?")[0]
            self._folder = max(path[: path.rfind("/") + 1], self._root, key=len)
        self._legacy_encoding = None if lookup(encoding).name.startswith("utf") else encoding

    def resolve(self, href: str) -> str | None:
        if self._legacy_encoding and not href.isascii():
            href = _with_encoded_query(href, self._legacy_encoding)
        if "#" in href:
            if self._routes:
                return resolve_page(href, self._base, routes=True)
            href = href[: href.index("#") + 1]
        # The less of the base is in the cache's key, the more pages share the entry.
        first = href[:1]
        if first == "/" or href.startswith(WEB_SCHEMES):
            base = self._root
        elif (first.isalnum() or first == ".") and ":" not in href:
            base = self._folder
        else:
            return resolve_page(href, self._base)
        if len(href) + len(base) > _LONGEST_CACHED:
            return resolve_page(href, base)
        return _resolve_cached(href, base)


_resolve_cached = lru_cache(maxsize=_CACHED_LINKS)(resolve_page)


def _with_encoded_query(href: str, encoding: str) -> str:
    """Browsers send a query in the encoding of its page, whereas ada always uses UTF-8."""

    def escape(match: re.Match[str]) -> str:
        encoded = match[0].encode(encoding, "xmlcharrefreplace")
        # The second byte of a character may be ASCII, which browsers leave as it is.
        escaped = _CHARACTER_REFERENCE.sub(rb"%26%23\1%3B", encoded)
        return quote_from_bytes(escaped, safe="!$%&()*+,/:;=?@[\\]^`{|}")

    parts = _QUERY.match(href)
    return parts[1] + _NON_ASCII.sub(escape, parts[2]) + parts[3] if parts else href
