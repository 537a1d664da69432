"""Each function here fills an empty folder with a manual, from Debian, PyPI or npm."""

import os
import re
import shutil
import socket
import subprocess
import sys
import time
from pathlib import Path
from urllib.request import ProxyHandler, build_opener

#: A page for each generator, in its own syntax, with tabs, notes, formulas and the like.
_SAMPLES = Path(__file__).with_name("samples")
_FRONT_MATTER = re.compile(r"\A---\n.*?title: (.*?)\n.*?---\n", re.DOTALL)


def run(folder: Path, *command: str | Path) -> None:
    subprocess.run(command, cwd=folder, check=True, stdout=subprocess.DEVNULL)


def unpack(folder: Path, *packages: str) -> None:
    """Debian's packages, unpacked and not installed."""
    run(folder, "apt-get", "download", "-qq", *packages)
    for package in folder.glob("*.deb"):
        run(folder, "dpkg", "-x", package, ".")
        package.unlink()


def _npm_manual(folder: Path, target: Path) -> None:
    """npm's manual is plain Markdown, which every generator takes."""
    run(folder, "npm", "pack", "--silent", "npm@10.9.2")
    run(folder, "tar", "xf", "npm-10.9.2.tgz", "package/docs/content")
    target.mkdir(parents=True, exist_ok=True)
    for path in folder.glob("package/docs/content/*/*.md"):
        (target / f"{path.parent.name}-{path.name}").write_text(path.read_text())


def npm_install(folder: Path, *packages: str) -> None:
    (folder / "package.json").write_text("{}")
    run(folder, "npm", "install", "--silent", "--no-audit", "--no-fund", *packages)


def pip_install(folder: Path, *packages: str) -> None:
    run(folder, sys.executable, "-m", "venv", "venv")
    run(folder, "venv/bin/pip", "install", "-q", "--no-compile", *packages)


def mkdocs_material(folder: Path) -> None:
    pip_install(folder, "mkdocs-material~=9.6")
    source = "--no-deps", "--no-binary", "pymdown-extensions", "pymdown-extensions==10.14"
    run(folder, "venv/bin/pip", "download", "-q", *source)
    run(folder, "tar", "xf", "pymdown_extensions-10.14.tar.gz")
    shutil.copytree(folder / "pymdown_extensions-10.14/docs/src/markdown", folder / "docs")
    shutil.copy(_SAMPLES / "mkdocs.md", folder / "docs/sample.md")
    shutil.copy(_SAMPLES / "mkdocs.yml", folder)
    run(folder, "venv/bin/mkdocs", "build", "-q")


def vitepress(folder: Path) -> None:
    npm_install(folder, "vitepress@1", "markdown-it-mathjax3@4")
    _npm_manual(folder, folder / "docs")
    for path in folder.glob("docs/*.md"):
        # Vue would take a bare <placeholder> for a component.
        text = re.sub(r"(?m)^(?!    |```)([^`\n<]*)<(?=\w)", r"\1&lt;", path.read_text())
        path.write_text(_FRONT_MATTER.sub(r"# \1\n", text))
    shutil.copy(_SAMPLES / "vitepress.md", folder / "docs/sample.md")
    (folder / "docs/.vitepress").mkdir()
    shutil.copy(_SAMPLES / "vitepress.mjs", folder / "docs/.vitepress/config.mjs")
    run(folder, "npx", "vitepress", "build", "docs", "--outDir", "site")


def docusaurus(folder: Path) -> None:
    packages = "@docusaurus/core@3", "@docusaurus/preset-classic@3", "react@18", "react-dom@18"
    npm_install(folder, *packages, "remark-math@6", "rehype-katex@7")
    _npm_manual(folder, folder / "docs")
    shutil.copy(_SAMPLES / "docusaurus.mdx", folder / "docs/sample.mdx")
    shutil.copy(_SAMPLES / "docusaurus.mjs", folder / "docusaurus.config.mjs")
    run(folder, "npx", "docusaurus", "build", "--no-minify", "--out-dir", "site")


def hugo(folder: Path) -> None:
    """Hugo's own manual, which is only in Debian's source package."""
    unpack(folder, "hugo", "libsass1")
    query = "apt-get", "indextargets", "--format", "$(REPO_URI) $(RELEASE)", "Origin: Debian"
    archive = subprocess.check_output([*query, "Label: Debian"], text=True).splitlines()[0]
    key = "/usr/share/keyrings/debian-archive-keyring.gpg"
    (folder / "sources.list").write_text(f"deb-src [signed-by={key}] {archive} main\n")
    (folder / "lists/partial").mkdir(parents=True)
    places = {"Etc::SourceList": "sources.list", "Etc::SourceParts": "none"}
    places |= {"State::Lists": "lists", "Cache": "."}
    apt = ["apt-get", "-qq", *(f"-oDir::{name}={folder / path}" for name, path in places.items())]
    run(folder, *apt, "update")
    run(folder, *apt, "source", "--download-only", "hugo")
    run(folder, "tar", "xf", next(folder.glob("hugo_*.orig.tar.gz")), "--strip-components=1")
    # These fetch from other sites, which the build is not allowed to.
    remote = re.compile(r"getJSON|GetRemote|\{\{< *(?:tweet|instagram|vimeo|gist)")
    for path in [*folder.glob("docs/**/*.html"), *folder.glob("docs/content/**/*.md")]:
        if remote.search(path.read_text()):
            path.write_text("")
    libraries = next(folder.glob("usr/lib/*/libsass.so.1")).parent
    offline = ["env", f"LD_LIBRARY_PATH={libraries}", "HUGO_SECURITY_HTTP_URLS=none"]
    offline.append("HUGO_ENABLEGITINFO=false")
    run(folder / "docs", *offline, folder / "usr/bin/hugo", "--destination", folder / "site")


def install_mediawiki(folder: Path, origin: str, path: str, *options: str) -> Path:
    """Debian's MediaWiki on SQLite. Returns the folder of its code."""
    unpack(folder, "mediawiki", "mediawiki-classes")
    wiki = folder / "usr/share/mediawiki"
    for link in [path for path in wiki.iterdir() if path.is_symlink()]:
        link.unlink()  # These lead to where an installed package keeps its settings and data.
    (wiki / "extensions").symlink_to("extensions-core")
    run(
        wiki,
        *("php", "maintenance/install.php", "--dbtype=sqlite", f"--dbpath={folder}/data"),
        *(f"--server={origin}", f"--scriptpath={path}", f"--pass={os.urandom(12).hex()}"),
        *(*options, "--skins=Vector", "Notes", "Admin"),
    )
    return wiki


def mediawiki(folder: Path) -> None:
    """A wiki of MediaWiki's own release notes. Needs php-cli, -sqlite3, -xml, -mbstring, -intl."""
    with socket.create_server(("127.0.0.1", 0)) as probe:
        address = f"127.0.0.1:{probe.getsockname()[1]}"
    wiki = install_mediawiki(folder, f"http://{address}", "", "--extensions=Cite")
    (folder / "pages").mkdir()
    run(folder, "gunzip", "usr/share/doc/mediawiki/changelog.gz")
    history = (folder / "usr/share/doc/mediawiki/changelog").read_text()
    sections = re.split(r"(?m)^== ?(MediaWiki [\d.]+) ?==$", history)
    for title, text in list(zip(sections[1::2], sections[2::2], strict=True))[:40]:
        (folder / f"pages/{title.replace(' ', '_')}.txt").write_text(text)
    shutil.copy(_SAMPLES / "mediawiki.txt", folder / "pages/Sample.txt")
    pages = sorted(folder.glob("pages/*.txt"))
    run(wiki, "php", "maintenance/importTextFiles.php", *pages)
    (folder / "site").mkdir()
    fetch = build_opener(ProxyHandler({})).open
    with subprocess.Popen(["php", "-S", address], cwd=wiki, stderr=subprocess.DEVNULL) as server:
        try:
            time.sleep(3)
            for number, page in enumerate(pages):
                skin = ("vector", "vector-2022")[number % 2]
                with fetch(f"http://{address}/index.php?title={page.stem}&useskin={skin}") as reply:
                    (folder / f"site/{page.stem}.html").write_bytes(reply.read())
        finally:
            server.terminate()
