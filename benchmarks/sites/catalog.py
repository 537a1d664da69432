"""The sites, and each one's main kinds of page as its own software defines them."""

import re
import shutil
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import NamedTuple

from benchmarks.manuals.building import unpack
from benchmarks.sites import blogs, forges, shops, wikis
from benchmarks.sites.serving import Recording, Serve, files

CACHE = Path.home() / ".cache/crawlpolicy-sites"


class Kind(NamedTuple):
    name: str
    #: Matches the whole path and query of its pages.
    regex: str
    #: The value of `types` that should give these pages and no others, if one fits.
    type: str | None = None

    def has(self, path: str) -> bool:
        return re.fullmatch(self.regex, path) is not None


@dataclass(frozen=True, slots=True)
class Site:
    name: str
    build: Callable[[Path], None]
    serve: Serve
    kinds: tuple[Kind, ...]
    start: str = "/"
    #: It was first measured when the code had been tuned on the others.
    held_out: bool = False

    def open(self, cache: Path) -> Recording:
        folder = cache / self.name
        if not folder.exists():
            folder.mkdir(parents=True)
            try:
                self.build(folder)
            except BaseException:
                shutil.rmtree(folder)
                raise
        return Recording(folder, self.serve)


def _manual(package: str, root: str, *kinds: Kind, **options) -> Site:
    serve = files(f"usr/share/doc/{root}")
    return Site(package, lambda folder: unpack(folder, package), serve, kinds, **options)


def _wordpress(name: str, theme: str, permalinks: str, regex: str, **options) -> Site:
    build = partial(blogs.wordpress, theme=theme, permalinks=permalinks)
    return Site(name, build, blogs.serve_wordpress, _posts(regex), **options)


def _posts(regex: str) -> tuple[Kind]:
    return (Kind("posts", regex, "article"),)


_BUILT = files("site")
_NAME = r"[^/?]+"
_DAY = r"/\d{4}/\d\d/\d\d"

MEDIAWIKI = Site(
    "mediawiki",
    wikis.mediawiki,
    wikis.serve_mediawiki,
    (Kind("articles", r"/mediawiki/index\.php/[^:?]+"),),
    "/mediawiki/index.php/Main_Page",
)
DOKUWIKI = Site(
    "dokuwiki",
    wikis.dokuwiki,
    wikis.serve_dokuwiki,
    (Kind("articles", r"/doku\.php\?id=[\w:]+"),),
    "/doku.php?id=start",
    held_out=True,
)
CGIT = Site(
    "cgit",
    wikis.cgit,
    wikis.serve_cgit,
    (Kind("commits", r"/cgit/notes/commit/\?id=\w+"),),
    "/cgit/",
)
GITEA = Site(
    "gitea",
    forges.gitea,
    forges.serve_gitea,
    (Kind("commits", r"/ann/notes/commit/[\da-f]{40}"),),
)
SITES = (
    _wordpress(
        "wordpress-dated",
        "twentytwentyone",
        "/%year%/%monthnum%/%day%/%postname%/",
        f"{_DAY}/{_NAME}/",
    ),
    _wordpress(
        "wordpress-flat",
        "twentytwentythree",
        "/%postname%/",
        rf"/(?!wp-){_NAME}-{_NAME}/",
    ),
    _wordpress(
        "wordpress-sections",
        "twentytwentyone",
        "/%category%/%postname%/",
        f"/(?:home-and-garden|travel|work|science|food)/{_NAME}/",
    ),
    Site("pelican", blogs.pelican, _BUILT, _posts(rf"/{_NAME}-{_NAME}\.html")),
    Site("hexo", blogs.hexo, _BUILT, _posts(f"{_DAY}/{_NAME}/")),
    Site(
        "oscar",
        shops.oscar,
        shops.serve_django,
        (Kind("products", rf"/catalogue/{_NAME}_\d+/", "product"),),
    ),
    MEDIAWIKI,
    CGIT,
    _manual(
        "sqlite3-doc",
        "sqlite3",
        Kind("C interface", r"/c3ref/(?!intro|\w*list\.).*"),
        Kind("releases", r"/releaselog/.*"),
        Kind("syntax", r"/syntax/.*"),
    ),
    _manual(
        "postgresql-doc-15",
        "postgresql-doc-15/html",
        Kind("commands", r"/sql-(?!syntax|expressions|commands|keywords).*"),
        Kind("catalogs", r"/catalog-pg-.*"),
    ),
    _manual(
        "python3.11-doc",
        "python3.11/html",
        Kind("library", r"/library/.*"),
        Kind("C API", r"/c-api/.*"),
    ),
    _manual(
        "libcommons-lang3-java-doc",
        "libcommons-lang3-java/api",
        Kind("classes", r"/org/[a-z3/]+/[A-Z][\w.]*\.html"),
        Kind("uses", r".*/class-use/.*"),
    ),
    _wordpress("wordpress-plain", "twentytwentytwo", "", r"/\?p=\d+", held_out=True),
    Site("jekyll", blogs.jekyll, _BUILT, _posts(rf".*{_DAY}/{_NAME}"), held_out=True),
    Site("nikola", blogs.nikola, _BUILT, _posts(f"/posts/{_NAME}/"), held_out=True),
    Site(
        "cartridge",
        shops.cartridge,
        shops.serve_django,
        (Kind("products", f"/shop/product/{_NAME}/", "product"), *_posts(f"/blog/{_NAME}/")),
        held_out=True,
    ),
    DOKUWIKI,
    _manual(
        "python-django-doc",
        "python-django-doc/html",
        Kind("releases", r"/releases/.*"),
        Kind("reference", r"/ref/.*"),
        held_out=True,
    ),
    _manual(
        "cmake-doc",
        "cmake-data/html",
        Kind("commands", r"/command/.*"),
        Kind("policies", r"/policy/.*"),
        held_out=True,
    ),
)
