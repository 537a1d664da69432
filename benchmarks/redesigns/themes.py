"""The same texts in several themes of Sphinx, MkDocs and Pelican, and rules for each theme."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from benchmarks.manuals.building import pip_install, run
from benchmarks.sites.blogs import write
from benchmarks.sites.texts import Text, texts

_PACKAGES = (
    *("sphinx~=9.0", "furo", "sphinx-rtd-theme", "pydata-sphinx-theme", "sphinx-book-theme"),
    *("mkdocs~=1.6", "mkdocs-material", "pelican[markdown]~=4.10"),
)
_PAGES = 80


def _sections(text: Text, heading: str) -> str:
    parts = []
    for number, paragraph in enumerate(text.paragraphs[:9]):
        if number % 3 == 1:
            parts.append(heading.format(" ".join(filter(str.isalpha, paragraph.split()[:5]))))
        parts.append(paragraph)
    return "\n\n".join(parts)


def sphinx(folder: Path, theme: str) -> None:
    for text in texts("article", _PAGES, "sphinx"):
        facts = f":Writer: {text.author}\n:Revised: {text.day}\n:Fee: ${text.price}"
        body = _sections(text, "On {}\n" + "-" * 99)
        write(folder / f"docs/{text.slug}.rst", f"{text.title}\n{'=' * 99}\n\n{facts}\n\n{body}\n")
    write(folder / "docs/index.rst", "Notes\n=====\n\n.. toctree::\n   :glob:\n\n   *\n")
    write(folder / "docs/conf.py", f"project = 'Notes'\nhtml_theme = {theme!r}\n")
    run(folder, "../venv/bin/sphinx-build", "-Q", "docs", "site")


def mkdocs(folder: Path, theme: str) -> None:
    for text in texts("article", _PAGES, "mkdocs"):
        facts = f"| Writer | Fee |\n|---|---|\n| {text.author} | ${text.price} |"
        body = _sections(text, "## On {}")
        write(folder / f"docs/{text.slug}.md", f"# {text.title}\n\n{facts}\n\n{body}\n")
    settings = f"site_name: Notes\nuse_directory_urls: false\ntheme:\n  name: {theme}\n"
    settings += "  features: [navigation.footer]\nmarkdown_extensions: [toc: {permalink: true}]\n"
    write(folder / "mkdocs.yml", settings)
    run(folder, "../venv/bin/mkdocs", "build", "-q")


def pelican(folder: Path, theme: str) -> None:
    for text in texts("article", _PAGES, "pelican"):
        head = f"Title: {text.title}\nSlug: {text.slug}\nDate: {text.day}\nAuthor: {text.author}"
        head += f"\nCategory: {text.section}\nTags: {', '.join(text.tags)}"
        write(folder / f"content/{text.slug}.md", f"{head}\n\n{text.body}")
    run(folder, "../venv/bin/pelican", "-q", "content", "-o", "site", "-t", theme)


@dataclass(frozen=True, slots=True)
class Theme:
    """One look of a site, with the rules that its scraper would have."""

    build: Callable[[Path, str], None]
    name: str
    rules: dict[str, Any]

    def pages(self, cache: Path) -> dict[str, str]:
        """The markup of each text, by URL."""
        folder = cache / f"{self.build.__name__}-{self.name}"
        if not (cache / "venv").exists():
            cache.mkdir(parents=True, exist_ok=True)
            pip_install(cache, *_PACKAGES)
        if not (folder / "site").exists():
            self.build(folder, self.name)
        names = [f"{text.slug}.html" for text in texts("article", _PAGES, self.build.__name__)]
        return {f"https://site.example/{n}": (folder / "site" / n).read_text() for n in names}


def _filtered(selector: str, kind: str, *args: str) -> dict[str, Any]:
    return {"selector": selector, "filters": [{"type": kind, "args": args}]}


def _manual(content: str, following: str | None, **facts: object) -> dict[str, Any]:
    rules = facts | {
        "title": _filtered(f"{content} h1", "exclude", ".headerlink"),
        "headings": [f"{content} h2::text"],
        "body": _filtered(content, "exclude", ".headerlink"),
    }
    return rules | ({"next": f"{following}::attr(href)"} if following else {})


def _sphinx(name: str, content: str, following: str) -> Theme:
    facts = {
        "writer": f"{content} .field-list dd",
        "revised": f"{content} .field-list dd:nth-of-type(2)",
        "fee": _filtered(f"{content} .field-list dd:nth-of-type(3)", "replace", "[^0-9.]", ""),
    }
    return Theme(sphinx, name, _manual(content, following, **facts))


def _mkdocs(name: str, content: str, following: str) -> Theme:
    fee = _filtered(f"{content} td:nth-child(2)", "replace", r"\$(.*)", "$1 USD")
    return Theme(mkdocs, name, _manual(content, following, writer=f"{content} td", fee=fee))


ALABASTER = _sphinx("alabaster", "div.body", "link[rel=next]")
CLASSIC = _sphinx("classic", ".bodywrapper > .body", "a[accesskey=N]")
READ_THE_DOCS = _sphinx("sphinx_rtd_theme", "[itemprop=articleBody]", "a.float-right")
FURO = _sphinx("furo", "#furo-main-content", "a.next-page")
PYDATA = _sphinx("pydata_sphinx_theme", "article.bd-article", "a.right-next")
BOOK = _sphinx("sphinx_book_theme", ".bd-article", "a.right-next")
MKDOCS = _mkdocs("mkdocs", ".col-md-9", "a.nav-link[rel=next]")
MKDOCS_RTD = _mkdocs("readthedocs", "[itemprop=articleBody]", "a.float-right")
MATERIAL = _mkdocs("material", ".md-content__inner", ".md-footer__link--next")
NOT_MY_IDEA = Theme(
    pelican,
    "notmyidea",
    {
        "title": "h1.entry-title",
        "date": _filtered(".post-info .published", "replace", "^Published: ", ""),
        "stamp": "abbr.published::attr(title)",
        "writer": ".vcard .fn",
        "section": ".post-info a[href*='/category/']",
        "tags": [".post-info a[href*='/tag/']"],
        "body": _filtered(".entry-content", "exclude", ".post-info"),
    },
)
SIMPLE = Theme(
    pelican,
    "simple",
    {
        "title": "article > header > h2",
        "date": "article time",
        "stamp": "article time::attr(datetime)",
        "writer": "article > footer > address > a",
        "section": "article > footer a[href*='/category/']",
        "tags": ["article > footer a[href*='/tag/']"],
        "body": {"selector": "main > article > p"},
    },
)
#: Redesigns, as the old theme and the new.
STUDIED = (
    (READ_THE_DOCS, FURO),
    (FURO, ALABASTER),
    (ALABASTER, READ_THE_DOCS),
    (MKDOCS, MKDOCS_RTD),
    (MATERIAL, MKDOCS),
    (NOT_MY_IDEA, SIMPLE),
)
#: These were not run while `repair` was written.
HELD_OUT = (
    (READ_THE_DOCS, PYDATA),
    (FURO, CLASSIC),
    (ALABASTER, BOOK),
    (MKDOCS_RTD, MATERIAL),
    (SIMPLE, NOT_MY_IDEA),
)
