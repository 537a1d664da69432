"""Wikis and code browsers: sites with many views of each page."""

import random
import re
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path

from benchmarks.manuals.building import install_mediawiki, run, unpack
from benchmarks.sites.blogs import write
from benchmarks.sites.serving import ORIGIN, Answer, application, cgi
from benchmarks.sites.texts import SECTIONS, Text, texts

_PHP = "php", "-d", "opcache.enable_cli=1", "-S", "{address}"


def _linked(site: str, count: int) -> Iterator[tuple[Text, list[Text]]]:
    """Each article with those that it links to, among them always the next."""
    articles, chance = texts("article", count, site), random.Random(site)
    for number, article in enumerate(articles):
        yield article, [articles[(number + 1) % count], *chance.sample(articles, 2)]


def mediawiki(folder: Path) -> None:
    """Needs Debian's php-cli, php-sqlite3, php-xml, php-mbstring and php-intl."""
    wiki = install_mediawiki(folder, ORIGIN, "/mediawiki")
    articles = list(_linked("mediawiki", 33))
    for sections in 1, 2, 3:
        pages = {"Main Page": "".join(f"* [[{each.title}]]\n" for each, _ in articles[::4])}
        for number, (article, others) in enumerate(articles):
            text = article.paragraphs[0]
            for heading, part in list(enumerate(article.paragraphs[1:], 1))[:sections]:
                text += f"\n\n== Part {heading} ==\n{part}"
            text += "\n\nSee also " + ", ".join(f"[[{each.title}]]" for each in others)
            text += f", [[{article.tags[0]} (unwritten)]]" * (number % 3 == 0)
            pages[article.title] = text + f"\n[[Category:{article.section}]]"
        pages |= {f"Category:{name}": f"Articles on {name.lower()}." for name in SECTIONS}
        for title, text in pages.items():
            write(folder / f"pages/{title}.txt", text)
        files = sorted(folder.glob("pages/*.txt"))
        run(wiki, "php", "maintenance/importTextFiles.php", "--overwrite", "--rc", *files)
    run(wiki, "php", "maintenance/runJobs.php")


def serve_mediawiki(folder: Path):
    return application(folder, *_PHP, "-t", "usr/share")


def dokuwiki(folder: Path) -> None:
    """Needs Debian's php-cli and php-xml."""
    libraries = "libphp-simplepie", "php-geshi", "php-random-compat"
    unpack(folder, "dokuwiki", *libraries)
    # Only signing in needs this library, whose two packages cannot be unpacked side by side.
    (folder / "usr/share/php/phpseclib").unlink()
    write(folder / "usr/share/php/phpseclib/bootstrap.php", "")
    # The package is made for the root of the file system.
    for link in [path for path in folder.rglob("*") if path.is_symlink()]:
        if (target := link.readlink()).is_absolute():
            link.unlink()
            link.symlink_to(folder / target.relative_to("/"))
    for path in [*folder.glob("usr/share/dokuwiki/**/*.php"), *folder.glob("etc/dokuwiki/*.php")]:
        if path.is_file():
            code = re.sub(
                r"(?<=['\"])(?=/(?:etc/dokuwiki|var/lib/dokuwiki|usr/share/(?:php|dokuwiki)))",
                str(folder),
                path.read_text("latin-1"),
            )
            path.write_text(code, "latin-1")
    # Otherwise a page says noindex for its first five days.
    write(folder / "etc/dokuwiki/local.php", "<?php $conf['indexdelay'] = 0; $conf['useacl'] = 0;")
    pages = folder / "var/lib/dokuwiki/data/pages"

    def name(article: Text) -> str:
        return f"{article.section.split()[0].lower()}:{article.slug.replace('-', '_')}"

    articles = list(_linked("dokuwiki", 60))
    for article, others in articles:
        links = "".join(f"  * [[{name(each)}|{each.title}]]\n" for each in others)
        text = f"====== {article.title} ======\n{article.body}\n\n===== See also =====\n{links}"
        write(pages / f"{name(article).replace(':', '/')}.txt", text)
    write(pages / "start.txt", "".join(f"  * [[{name(each)}]]\n" for each, _ in articles[::4]))


def serve_dokuwiki(folder: Path):
    library = f"include_path=.:{folder}/usr/share/php"
    return application(folder, *_PHP, "-d", library, "-t", "usr/share/dokuwiki")


def repository(folder: Path, commits: int, seed: str) -> None:
    """So many commits to 40 files, in the folder `notes`."""
    git = "git", "-c", "user.name=Editor", "-c", "user.email=editor@site.test"
    run(folder, *git, "init", "-q", "notes")
    for number, text in enumerate(texts("article", commits, seed)):
        write(folder / f"notes/{SECTIONS[number % 4][:4].lower()}/{number % 40}.txt", text.body)
        run(folder / "notes", *git, "add", ".")
        run(folder / "notes", *git, "commit", "-qm", text.title, f"--date={text.day}T09:00")


def cgit(folder: Path) -> None:
    """Needs Debian's cgit."""
    repository(folder, 98, "cgit")
    # Its default is nofollow, which would end any crawl at the first page.
    settings = f"robots=index, follow\nvirtual-root=/cgit/\nrepo.url=notes\nrepo.path={folder}"
    write(folder / "cgitrc", f"{settings}/notes/.git\n")


@contextmanager
def serve_cgit(folder: Path) -> Iterator[Answer]:
    yield partial(cgi, "/usr/lib/cgit/cgit.cgi", "/cgit", CGIT_CONFIG=str(folder / "cgitrc"))
