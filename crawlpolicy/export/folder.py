"""A folder that is kept as a Markdown copy of a job's items."""

import hashlib
import json
import logging
import re
import unicodedata
from collections.abc import Iterable
from contextlib import suppress
from itertools import count
from pathlib import Path, PurePosixPath

from crawlpolicy.document.formats import DOCUMENT_SUFFIXES
from crawlpolicy.export.output import Output
from crawlpolicy.export.paths import stem_for
from crawlpolicy.store.catalog import CatalogEntry
from crawlpolicy.store.items import Fields

logger = logging.getLogger(__name__)

# What JSON leaves as it is, and YAML does not take or reads as a line's end.
_NOT_IN_YAML = re.compile("[\x7f-\x9f\u2028\u2029\ud800-\udfff\ufeff\ufffe\uffff]")
_PLAIN_KEY = re.compile(r"(?!(?:y|n|yes|no|on|off|true|false|null)$)[a-z_][a-z0-9_]*")


class Folder:
    """Its own files are listed in a manifest, and no other file is ever changed or removed."""

    def __init__(self, root: Path, job: str) -> None:
        self._root = root
        self._own = root / ".crawlpolicy" / _digest(job)
        self._manifest = self._own / "files.jsonl"
        self._files = _read_manifest(self._manifest)

    def has_document(self, url: str) -> bool:
        files = [self._root / name for name in self._files.get(url, ())[1:]]
        return any(path.exists() for path in (self._staged(url), *files))

    def stage_document(self, url: str, body: bytes) -> None:
        """Keep a document's own file until its item is written."""
        _write(self._staged(url), body)

    def update(self, entries: Iterable[CatalogEntry]) -> None:
        """Make the folder hold these items and no other of the job's."""
        import fcntl  # Windows has none, and must get as far as being told so.

        self._own.mkdir(parents=True, exist_ok=True)
        # Other workers and other jobs may keep the same folder.
        with (self._own.parent / "lock").open("w") as lock:
            fcntl.flock(lock, fcntl.LOCK_EX)
            self._files = _read_manifest(self._manifest)
            is_first = not self._files
            self._update(entries)
            if is_first:
                self._warn_of_copies()

    def _warn_of_copies(self) -> None:
        others = set(self._own.parent.glob(f"*/{self._manifest.name}")) - {self._manifest}
        if copies := self._files.keys() & (url for each in others for url in _read_manifest(each)):
            logger.warning(
                "%s now holds %d pages twice, since another job has written them too. To change "
                "a job's rules and keep its files, give it a job_name, and then restart=true.",
                self._root,
                len(copies),
            )

    def _update(self, entries: Iterable[CatalogEntry]) -> None:
        files, kept = self._files, set()
        taken = {_key(name) for names in files.values() for name in names}
        with self._manifest.open("a", encoding="ascii") as manifest:
            for entry in entries:
                if entry.noarchive:
                    continue
                url, staged = entry.url, self._staged(entry.url)
                kept.add(url)
                if url not in files or (len(files[url]) == 1 and staged.exists()):
                    files[url] = self._allot(url, taken, is_document=staged.exists())
                    # Listed first, so that no kill can leave a file that belongs to nobody.
                    print("\n" + json.dumps([url, files[url]]), file=manifest, flush=True)
                _write(self._root / files[url][0], _markdown(entry.fields()))
                if staged.exists():
                    _write(self._root / files[url][1], staged.read_bytes())
                    staged.unlink()
        for url in files.keys() - kept:
            for name in files.pop(url):
                self._remove(name)
        _write(self._manifest, "".join(f"{json.dumps(each)}\n" for each in files.items()).encode())

    def drop_staged(self) -> None:
        """At a round's end, these are of pages that gave no item."""
        for path in self._own.glob("*.staged"):
            path.unlink()

    def _allot(self, url: str, taken: set[str], *, is_document: bool) -> list[str]:
        """Names that no other URL's files have in any case, and no file of the user's."""
        own = self._files.get(url, [])
        suffix = PurePosixPath(url.partition("?")[0]).suffix.lower()
        if suffix not in DOCUMENT_SUFFIXES:
            suffix = ".bin"
        stems = (stem_for(url, variant) for variant in count())
        while True:
            stem = next(stems)
            document = stem if stem.lower().endswith(suffix) else stem + suffix
            names = [f"{stem}.md", document][len(own) : 1 + is_document]
            if not any(_key(name) in taken or (self._root / name).exists() for name in names):
                taken.update(map(_key, names))
                return own + names

    def _remove(self, name: str) -> None:
        path = self._root / name
        if path.parent.resolve().is_relative_to(self._root.resolve()):
            path.unlink(missing_ok=True)
            with suppress(OSError):
                for folder in PurePosixPath(name).parents[:-1]:
                    (self._root / folder).rmdir()

    def _staged(self, url: str) -> Path:
        return self._own / f"{_digest(url)}.staged"


def _read_manifest(path: Path) -> dict[str, list[str]]:
    """Each URL's Markdown file, and its document if it is one."""
    files = {}
    with suppress(FileNotFoundError), path.open("rb") as lines:
        for line in lines:
            with suppress(ValueError):  # A kill may have torn it.
                url, names = json.loads(line)
                files[url] = names
    return files


def _markdown(fields: Fields) -> bytes:
    """JSON is YAML too, and keeps any text a text."""
    body = fields.pop("markdown", None) or fields.get("text") or ""
    lines = [
        f"{name if _PLAIN_KEY.fullmatch(name) else _yaml(name)}: {_yaml(value)}"
        for name, value in fields.items()
        if name not in ("text", "html")
    ]
    return "\n".join(["---", *lines, "---", "", str(body), ""]).encode(errors="replace")


def _yaml(value: object) -> str:
    text = json.dumps(value, ensure_ascii=False)
    return _NOT_IN_YAML.sub(lambda found: f"\\u{ord(found[0]):04x}", text)


def _write(path: Path, data: bytes) -> None:
    """Only a file that differs is written, and it is never seen half done."""
    if not (path.is_file() and path.stat().st_size == len(data) and path.read_bytes() == data):
        with Output(path, "").open() as file:
            file.write(data)


def _key(name: str) -> str:
    return unicodedata.normalize("NFKD", name).casefold()


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:24]
