"""The sites, and what is wanted from each."""

from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple
from urllib.parse import unquote

from benchmarks.order import generated

ORIGIN = "http://site.test"
DOCS = Path("/usr/share/doc")


class Site(NamedTuple):
    name: str
    #: The markup at a path, or something false.
    markup: Callable
    start: str = "/"
    #: Where the Debian package of this name puts it.
    folder: Path | None = None


class Task(NamedTuple):
    site: Site
    #: A `process_regex`.
    wanted: str
    #: How many pages that is, on a generated site.
    count: int | None = None
    #: It was first run after the order had been tuned.
    held_out: bool = False

    @property
    def name(self):
        return f"{self.site.name} {self.wanted}"


def manual(package, folder, start="/index.html"):
    folder = DOCS / folder

    def markup(target):
        file = folder / unquote(target.partition("?")[0]).lstrip("/")
        file = file / "index.html" if file.is_dir() else file
        return file.is_file() and (file.read_bytes() if file.suffix == ".html" else b" ")

    return Site(package, markup, start, folder)


POSTGRESQL = manual("postgresql-doc-15", "postgresql-doc-15/html")
SQLITE = manual("sqlite3-doc", "sqlite3")
PYTHON = manual("python3.11-doc", "python3.11/html")
APACHE = manual("apache2-doc", "apache2-doc/manual", "/en/index.html")
MATH = manual("libcommons-math3-java-doc", "libcommons-math3-java/api")
DJANGO = manual("python-django-doc", "python-django-doc/html")
CMAKE = manual("cmake-doc", "cmake-doc/html")
SHOP = Site("shop", generated.shop)
MAGAZINE = Site("magazine", generated.magazine)
FORGE = Site("forge", generated.forge)
FORUM = Site("forum", generated.forum)

TASKS = [
    Task(POSTGRESQL, "/sql-"),
    Task(POSTGRESQL, "/catalog-pg-"),
    Task(POSTGRESQL, "/functions-"),
    Task(SQLITE, "/c3ref/"),
    Task(SQLITE, "/releaselog/"),
    Task(SQLITE, "/syntax/"),
    Task(PYTHON, "/library/asyncio"),
    Task(APACHE, "/en/mod/mod_"),
    Task(MATH, r"/distribution/\w+Distribution\.html"),
    Task(SHOP, "/product/", 4000),
    Task(SHOP, "/guide/", 300),
    Task(MAGAZINE, r"/\d{4}/\d\d/", 5000),
    Task(MAGAZINE, "/listen/", 400),
    Task(FORGE, "/commit/", 4000),
    Task(FORGE, r"/issues/\d", 1200),
    Task(DJANGO, "/ref/contrib/gis/", held_out=True),
    Task(DJANGO, "/releases/", held_out=True),
    Task(CMAKE, "/policy/", held_out=True),
    Task(CMAKE, "/module/Find", held_out=True),
    Task(FORUM, r"/thread\.php", 6000, held_out=True),
]
