"""Each function fills an empty folder with a blog, in its generator's default theme."""

import json
import os
import pwd
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from benchmarks.manuals.building import npm_install, pip_install, run, unpack
from benchmarks.sites.serving import ORIGIN, Answer, application, running
from benchmarks.sites.texts import Text, standing_pages, texts
from tests.harness import wait_until

SAMPLES = Path(__file__).with_name("samples")


def posts(site: str) -> list[Text]:
    return texts("article", 120, site)


def write(path: Path, text: str) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text)


def _with_front_matter(body: str, **fields: object) -> str:
    return f"---\n{json.dumps(fields, default=str)}\n---\n{body}\n"


def _markdown(post: Text, **fields: object) -> str:
    fields |= {"title": post.title, "date": post.day, "author": post.author}
    return _with_front_matter(post.body, tags=post.tags, categories=[post.section], **fields)


def pelican(folder: Path) -> None:
    pip_install(folder, "pelican[markdown]~=4.11")
    for post in posts("pelican"):
        head = f"Title: {post.title}\nSlug: {post.slug}\nDate: {post.day}\nAuthor: {post.author}"
        head += f"\nCategory: {post.section}\nTags: {', '.join(post.tags)}"
        write(folder / f"content/{post.slug}.md", f"{head}\n\n{post.body}")
    for title, body in standing_pages().items():
        write(folder / f"content/pages/{title}.md", f"Title: {title}\n\n{body}")
    run(folder, "venv/bin/pelican", "content", "-o", "site", "-e", "DEFAULT_PAGINATION=10")


def hexo(folder: Path) -> None:
    generators = [f"hexo-generator-{name}" for name in ("index", "archive", "category", "tag")]
    renderers = [f"hexo-renderer-{name}" for name in ("ejs", "marked", "stylus")]
    npm_install(folder, "hexo@7", "hexo-theme-landscape@1", *generators, *renderers)
    package = json.loads((folder / "package.json").read_text()) | {"hexo": {"version": "7.3.0"}}
    write(folder / "package.json", json.dumps(package))
    write(folder / "_config.yml", f"url: {ORIGIN}\npublic_dir: site\n")
    for post in posts("hexo"):
        write(folder / f"source/_posts/{post.slug}.md", _markdown(post))
    run(folder, "npx", "hexo", "generate")


def jekyll(folder: Path) -> None:
    """Needs Debian's jekyll and jekyll-theme-minima."""
    write(folder / "_config.yml", f"title: Notes\nurl: {ORIGIN}\ntheme: minima\n")
    write(folder / "index.md", _with_front_matter("", layout="home"))
    for post in posts("jekyll"):
        write(folder / f"_posts/{post.day}-{post.slug}.md", _markdown(post, layout="post"))
    for title, body in standing_pages().items():
        page = _with_front_matter(body, layout="page", title=title, permalink=f"/{title.lower()}/")
        write(folder / f"{title}.md", page)
    run(folder, "jekyll", "build", "--destination", "site")


def nikola(folder: Path) -> None:
    pip_install(folder, "nikola~=8.3")
    run(folder, "venv/bin/nikola", "init", "-q", ".")
    with (folder / "conf.py").open("a") as settings:
        settings.write(f"\nSITE_URL = '{ORIGIN}/'\nOUTPUT_FOLDER = 'site'\n")
    for post in posts("nikola"):
        head = f".. title: {post.title}\n.. date: {post.day}\n.. author: {post.author}"
        head += f"\n.. category: {post.section}\n.. tags: {', '.join(post.tags)}"
        write(folder / f"posts/{post.slug}.md", f"<!--\n{head}\n-->\n\n{post.body}")
    for title, body in standing_pages().items():
        write(folder / f"pages/{title.lower()}.md", f"<!--\n.. title: {title}\n-->\n\n{body}")
    run(folder, "venv/bin/nikola", "build", "-q")


def write_content(folder: Path, **lists: list[Text]) -> None:
    """content.json, for the script that fills an application's database."""
    names = "title", "slug", "markup", "day", "section", "tags", "author", "price"
    content: dict[str, object] = {"pages": standing_pages()}
    for key, some in lists.items():
        content[key] = [{name: getattr(each, name) for name in names} for each in some]
    write(folder / "content.json", json.dumps(content, default=str))


def wordpress(folder: Path, theme: str, permalinks: str) -> None:
    """Needs Debian's php-cli, php-mysql, php-xml and mariadb-server-core."""
    unpack(folder, "wordpress", f"wordpress-theme-{theme}")
    site = folder / "usr/share/wordpress"
    for link in [path for path in site.rglob("*") if path.is_symlink() and not path.exists()]:
        link.unlink()
    (site / "wp-config.php").unlink()
    shutil.copy(SAMPLES / "wp-config.php", site)
    write_content(folder, posts=posts(folder.name))
    run(folder, "mariadb-install-db", "--no-defaults", f"--datadir={folder}/data")
    with _mariadb(folder):
        for step in "install", "fill":
            run(folder, "php", SAMPLES / "wordpress.php", step, theme, permalinks)


@contextmanager
def serve_wordpress(folder: Path) -> Iterator[Answer]:
    php = "php", "-d", "opcache.enable_cli=1", "-S", "{address}", "-t", "usr/share/wordpress"
    with _mariadb(folder), application(folder, *php, str(SAMPLES / "wp-router.php")) as answer:
        yield answer


@contextmanager
def _mariadb(folder: Path) -> Iterator[None]:
    options = f"--datadir={folder}/data", f"--socket={folder}/socket", "--skip-networking"
    user = f"--user={pwd.getpwuid(os.getuid()).pw_name}"
    with running(
        folder, "/usr/sbin/mariadbd", "--no-defaults", *options, user, "--skip-grant-tables"
    ):
        wait_until((folder / "socket").exists, 60)
        yield
