"""The manuals, and the element in which each one's theme puts a page's content."""

import random
import re
import shutil
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from benchmarks.manuals import building

# Made of links or source code by the generator: indexes, searches and listings.
_GENERATED = re.compile(
    r"genindex|modindex|search\.html|404\.html|bookindex|print\.html|_modules/|_source\.html"
    r"|/page/\d|/all\.html"
)
_LONGEST = 5


@dataclass(frozen=True, slots=True)
class Manual:
    """A site to measure. A Debian package of that name is unpacked, unless it has a `build`."""

    name: str
    generator: str
    pages: str
    content: str
    #: What the theme puts inside the content element that is no part of the page's content.
    without: str | None = None
    build: Callable[[Path], None] | None = None
    #: Reported apart. docs/extraction.md says how far the rules were written without it.
    held_out: bool = False

    def sample(self, cache: Path, size: int, seed: int = 0) -> list[Path]:
        """The longest pages, which are the hardest, and others at random."""
        folder = cache / self.name
        if not folder.exists():
            self._fetch(folder)
        paths = [path for path in folder.glob(self.pages) if path.is_file()]
        paths = [path for path in paths if not _GENERATED.search(path.as_posix())]
        paths.sort(key=lambda path: (-path.stat().st_size, path))
        others = paths[_LONGEST:]
        random.Random(seed).shuffle(others)
        return (paths[:_LONGEST] + others)[:size]

    def _fetch(self, folder: Path) -> None:
        folder.mkdir(parents=True)
        try:
            if self.build is None:
                building.unpack(folder, self.name)
            else:
                self.build(folder)
        except BaseException:
            shutil.rmtree(folder)
            raise


_DOC = "usr/share/doc"
_BUILT = "site/**/*.html"
MANUALS = (
    Manual(
        "postgresql-doc-15", "DocBook", f"{_DOC}/*/html/*.html", "body", ".navheader, .navfooter"
    ),
    Manual(
        "debian-handbook",
        "Publican",
        f"{_DOC}/*/html/de-DE/*.html",
        "body",
        "#banner, #title, .docnav",
    ),
    Manual("python-django-doc", "Sphinx, own theme", f"{_DOC}/*/html/**/*.html", "#yui-main"),
    Manual("python3.11-doc", "Sphinx, classic", f"{_DOC}/python3.11/html/*/*.html", "div.body"),
    Manual("python-scrapy-doc", "Sphinx, Read the Docs", f"{_DOC}/*/html/**/*.html", "[role=main]"),
    Manual("git-doc", "AsciiDoc", f"{_DOC}/git-doc/**/*.html", "body", "#footer"),
    Manual("octave-doc", "Texinfo", f"{_DOC}/octave/octave.html/[A-W]*.html", "body", ".header"),
    Manual("libeigen3-doc", "Doxygen", f"{_DOC}/*/html/[cgT]*.html", "#doc-content"),
    Manual(
        "libcommons-lang3-java-doc", "Javadoc", f"{_DOC}/*/api/org/**/lang3/[A-Z]*.html", "main"
    ),
    Manual("rust-doc", "mdBook", f"{_DOC}/rust-doc/html/reference/**/*.html", "main"),
    Manual("cargo-doc", "rustdoc", f"{_DOC}/cargo/doc/[rs]*/**/*.html", "#main-content"),
    Manual(
        "sqlite3-doc",
        "Tcl scripts",
        f"{_DOC}/sqlite3/*.html",
        "body",
        "body > .nosearch:first-child",
    ),
    Manual("mkdocs_material", "MkDocs Material", _BUILT, "article", build=building.mkdocs_material),
    Manual("vitepress", "VitePress", _BUILT, ".vp-doc", build=building.vitepress),
    Manual("docusaurus", "Docusaurus", _BUILT, ".theme-doc-markdown", build=building.docusaurus),
    Manual("hugo", "Hugo", _BUILT, ".documentation-copy", build=building.hugo),
    Manual(
        "mediawiki", "MediaWiki", _BUILT, ".mw-parser-output", ".mw-editsection", building.mediawiki
    ),
    Manual(
        "apache2-doc",
        "Apache's XSLT",
        f"{_DOC}/*/manual/en/**/*.html",
        "#page-content",
        held_out=True,
    ),
    Manual(
        "nodejs-doc", "Node.js's doctool", f"{_DOC}/nodejs/api/*.html", "#apicontent", held_out=True
    ),
)
