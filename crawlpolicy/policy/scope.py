"""Which sites a crawl may visit. Seeds open the scope; no crawl or process rule widens it."""

import re
from collections.abc import Iterable
from fnmatch import fnmatchcase
from functools import cache
from typing import TYPE_CHECKING, Literal

from ada_url import URL

from crawlpolicy.policy.outcomes import Outcome, Verdict
from crawlpolicy.policy.patterns import Wildcard

if TYPE_CHECKING:
    from tldextract import TLDExtract

Mode = Literal["auto", "host", "domain", "subtree", "any"]

_CACHED_AUTHORITIES = 50_000
_URL = re.compile(r"\w+://(?:[^/?#]*@)?([^/?#]*)([^?#]*)")
_EXTENTS = {
    "auto": "the seeds' sites",
    "host": "the seeds' hosts",
    "domain": "the seeds' domains",
    "subtree": "the seeds' folders",
    "any": "the whole web",
}


def registrable_domain(host: str) -> str:
    """The name that was registered: `example.co.uk` for `www.example.co.uk`.

    An IP address, a single label and a public suffix are their own domain.
    """
    host = _without_port(host.lower())
    if _is_address(host) or host.count(".") < 2:
        return host
    suffix = _suffix_list().extract_str(host).suffix
    return ".".join(host.split(".")[-(suffix.count(".") + 2) :])


def pattern_site(pattern: Wildcard) -> str | None:
    """The host, with its port, where a crawl for this pattern can start."""
    if "*" not in pattern.host:
        return pattern.host
    tail = pattern.host.rpartition("*")[2].partition(".")[2]
    name = _without_port(tail)
    if "." not in name or _is_address(name) or _suffix_list().extract_str(name).suffix == name:
        return None
    return tail


class Scope:
    """The part of the web that the seeds, the patterns' hosts and `allowed_domains` open."""

    def __init__(
        self,
        mode: Mode = "auto",
        allowed_domains: Iterable[str] = (),
        *,
        seed_links_leave: bool = False,
    ) -> None:
        self.mode = mode
        self.seed_links_leave = seed_links_leave
        allowed = frozenset(map(_site, allowed_domains))
        self._area = _Area(mode, allowed)
        self._http_area = _Area(mode, allowed)
        self._has_http_seed = False
        self._typed = {_without_port(domain) for domain in allowed}
        extent = _EXTENTS[mode] + (" and allowed_domains" if allowed else "") + f" (scope={mode})"
        self._inside = Verdict(Outcome.OK, f"within {extent}")
        self._outside = Verdict(Outcome.OUT_OF_SCOPE, f"outside {extent}")

    def open(self, url: str) -> None:
        """Add a seed that the user typed."""
        authority, path = _split(url)
        self._typed.add(_without_port(authority))
        for area in self._areas(http=url.startswith("http://")):
            area.add_seed(authority, path)

    def open_pattern(self, pattern: Wildcard) -> None:
        """Add a wildcard pattern's host. A bare `*` names no site, so it opens none."""
        path = URL(f"https://host{pattern.literal_path}").pathname
        if pattern.literal_path + "*" in pattern.text.replace(":*", "*"):
            # The wildcard completes the last segment, which is therefore no folder.
            path = path[: path.rindex("/") + 1]
        if site := pattern_site(pattern):
            self.open(f"{pattern.scheme or 'https'}://{site}{path}")
        if "*" in pattern.host and pattern.host.partition(":")[0].strip("*."):
            for area in self._areas(http=pattern.scheme == "http"):
                area.add_glob(pattern.host, path)

    def open_redirect(self, seed_url: str, target_url: str) -> str | None:
        """Follow a seed, as typed, to where it redirects. Return a warning if that is elsewhere."""
        authority, path = _split(target_url)
        areas = self._areas(http=seed_url.startswith("http://") and self.allows_http(seed_url))
        seed_authority, seed_path = _split(seed_url)
        if seed_path == f"{path}/":
            path = seed_path
        if self.mode == "subtree" and not self._area.holds(seed_url):
            # It was guessed from a pattern, and lies above the subtree.
            return None
        if seed_authority == authority or _domain(seed_authority) == _domain(authority):
            for area in areas:
                area.add_seed(authority, path)
            return None
        known = self._area.holds(target_url)
        for area in areas:
            area.add_folder(authority, path)
        if known:
            return None
        return (
            f"The seed {seed_authority}{seed_path} redirects to another domain, where only "
            f"{authority}{_folder(path)} and below is in scope; to crawl more of it, add "
            f"{_site(authority)} to allowed_domains"
        )

    def judge(self, url: str) -> Verdict:
        return self._inside if self._area.holds(url) else self._outside

    def allows_http(self, url: str) -> bool:
        """Whether a seed or pattern typed with `http://` brought this URL into scope."""
        if not self._has_http_seed:
            return False
        return self._http_area.holds(url) or (self.seed_links_leave and not self._area.holds(url))

    def typed(self, host: str) -> bool:
        """Whether the user named this very host, on any port."""
        if host.count(":") > 1 and not host.startswith("["):
            host = f"[{host}]"
        return _without_port(host.lower()) in self._typed

    def _areas(self, *, http: bool) -> tuple["_Area", ...]:
        self._has_http_seed |= http
        return (self._area, self._http_area) if http else (self._area,)


class _Area:
    """A set of URLs, held so that adding to it and asking it cost the same at any size."""

    def __init__(self, mode: Mode, allowed: frozenset[str]) -> None:
        self._mode = mode
        self._allowed = allowed
        self._sites: set[str] = set()
        self._folders: set[str] = set()
        self._globs: list[tuple[str, str]] = []
        self._deepest = 0
        self._whole: dict[str, bool] = {}

    def add_seed(self, authority: str, path: str) -> None:
        if self._mode == "subtree":
            self.add_folder(authority, path)
            return
        site = _site(authority)
        if self._mode == "domain":
            site = _domain(site)
        elif self._mode == "auto" and site.startswith("www.") and _domain(site) == site[4:]:
            site = site[4:]
        if site not in self._sites:
            self._sites.add(site)
            self._whole.clear()

    def add_folder(self, authority: str, path: str) -> None:
        folder = _folder(path)
        self._folders.add(_site(authority) + folder)
        self._deepest = max(self._deepest, folder.count("/"))

    def add_glob(self, host: str, path: str) -> None:
        self._globs.append((host, _folder(path) if self._mode == "subtree" else "/"))

    def holds(self, url: str) -> bool:
        authority = url.split("/", 3)[2]
        whole = self._whole.get(authority)
        if whole is None:
            if len(self._whole) >= _CACHED_AUTHORITIES:
                self._whole.clear()
            whole = self._whole[authority] = self._holds_site(_site(_split(url)[0]))
        return whole or (bool(self._folders or self._globs) and self._holds_path(url))

    def _holds_site(self, site: str) -> bool:
        if self._mode == "any" or site in self._sites or site in self._allowed:
            return True
        if _is_address(host := _without_port(site)):
            return host in self._allowed
        parent = site
        while parent := parent.partition(".")[2]:
            if parent in self._allowed:
                return True
            # Names below a public suffix belong to strangers, wherever that suffix sits.
            if parent in self._sites and self._mode != "host" and _domain(parent) == _domain(site):
                return True
        return False

    def _holds_path(self, url: str) -> bool:
        authority, path = _split(url)
        prefix = site = _site(authority)
        for segment in path.split("/", self._deepest)[: self._deepest]:
            prefix += f"{segment}/"
            if prefix in self._folders:
                return True
        return any(
            (fnmatchcase(site, glob) or fnmatchcase(authority, glob))
            and f"{path}/".startswith(folder)
            for glob, folder in self._globs
        )


@cache
def _suffix_list() -> "TLDExtract":
    from tldextract import TLDExtract

    # The packaged copy of the list: any other setting downloads it.
    return TLDExtract(suffix_list_urls=(), cache_dir=None, include_psl_private_domains=True)


def _split(url: str) -> tuple[str, str]:
    """A URL's host and port, and its path."""
    found = _URL.match(url)
    return (found[1], found[2] or "/") if found else ("", "/")


def _without_port(authority: str) -> str:
    if authority.startswith("["):
        return authority.partition("]")[0] + "]"
    return authority.partition(":")[0].rstrip(".")


def _is_address(host: str) -> bool:
    return host == "localhost" or host.startswith("[") or host.rpartition(".")[2].isdigit()


def _site(authority: str) -> str:
    """A name is one site on every port; an address has another on each."""
    host = _without_port(authority)
    return authority if _is_address(host) else host


def _domain(authority: str) -> str:
    host = _without_port(authority)
    return authority if _is_address(host) else registrable_domain(host)


def _folder(path: str) -> str:
    parent, _, last = path.rpartition("/")
    # Nobody who asks for the subtree of /docs means the whole site.
    if last and not parent and "." not in last:
        return f"{path}/"
    return f"{parent}/"
