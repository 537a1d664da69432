"""A folder that is kept as a Markdown copy of a job's items."""

import hashlib
import logging
import unicodedata
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from itertools import count
from pathlib import Path, PurePosixPath

from crawlpolicy.document.formats import DOCUMENT_SUFFIXES
from crawlpolicy.export.front_matter import body_of, markdown_file, page_fields
from crawlpolicy.export.manifest import Listed, Manifest
from crawlpolicy.export.output import remove_drafts, write_if_different
from crawlpolicy.export.paths import stem_for
from crawlpolicy.store.catalog import CatalogEntry
from crawlpolicy.store.items import Fields

logger = logging.getLogger(__name__)

#: Each page's URL with its catalog entries, the deleted ones too.
Pages = Callable[[], Iterable[tuple[str, list[CatalogEntry]]]]


class Folder:
    """Its own files are listed in a manifest, and no other file is ever changed or removed."""

    def __init__(self, root: Path, job: str) -> None:
        self._root = root
        self._own = root / ".crawlpolicy" / _digest(job)
        self._manifest = self._own / "files.jsonl"
        self._files = Manifest(self._manifest)
        self._taken: set[str] = set()

    def has_document(self, url: str) -> bool:
        names = self._files[url].names[1:] if url in self._files else []
        return any(path.exists() for path in (self._staged(url), *map(self._root.joinpath, names)))

    def stage_document(self, url: str, body: bytes) -> None:
        """Keep a document's own file until its item is written."""
        write_if_different(self._staged(url), body)

    def update(
        self, pages: Pages, token: str, is_forbidden: Callable[[str], bool] = lambda url: False
    ) -> None:
        """Write the catalog's pages, and remove those that it has deleted.

        A page that the job of this *token* has never had stays, unless its site now forbids it.
        """
        with self._locked():
            files = self._files = Manifest(self._manifest)
            is_first = not files
            with files.editing():
                # Removals come first, so that a page that has moved can have the old name.
                self._remove_gone(pages, token, is_forbidden)
                self._remove_drafts()
                self._taken = {_key(name) for each in files.values() for name in each.names}
                for url, entries in pages():
                    if kept := _kept(entries):
                        self._write(url, page_fields(url, kept), token)
            if is_first:
                self._warn_of_copies()
        if unknown := sum(each.token != token for each in files.values()):
            logger.info(
                "%s keeps %d pages from an earlier state that this one has not read.",
                self._root,
                unknown,
            )

    def drop_staged(self) -> None:
        """At a round's end, these are of pages that gave no item."""
        for path in self._own.glob("*.staged"):
            path.unlink()

    @contextmanager
    def _locked(self) -> Iterator[None]:
        """Other workers and other jobs may keep the same folder."""
        import fcntl  # Windows has none, and must get as far as being told so.

        self._own.mkdir(parents=True, exist_ok=True)
        with (self._own.parent / "lock").open("w") as lock:
            fcntl.flock(lock, fcntl.LOCK_EX)
            yield

    def _remove_gone(self, pages: Pages, token: str, is_forbidden: Callable[[str], bool]) -> None:
        files, unmentioned, gone = self._files, set(self._files), []
        for url, entries in pages() if files else ():
            unmentioned.discard(url)
            if url in files and not _kept(entries):
                gone.append(url)
        gone += (url for url in unmentioned if files[url].token == token or is_forbidden(url))
        for url in gone:
            for name in files.pop(url).names:
                self._remove(name)

    def _remove_drafts(self) -> None:
        """A kill may have left one beside a file that needs no writing now."""
        for folder in {(self._root / each.names[0]).parent for each in self._files.values()}:
            remove_drafts(folder)

    def _write(self, url: str, fields: Fields, token: str) -> None:
        staged, listed = self._staged(url), self._files.get(url, Listed([]))
        if listed.token != token and len(listed.names) > 1 and not body_of(fields):
            return  # A document that could not be read replaces none that was.
        names = self._names(url, listed.names, is_document=staged.exists() or len(listed.names) > 1)
        for old, new in zip(listed.names, names, strict=False):
            if old != new and (self._root / old).exists():
                (self._root / old).rename(self._root / new)
        if listed != (names, token):
            self._files.add(url, Listed(names, token))
        write_if_different(self._root / names[0], markdown_file(fields))
        if staged.exists():
            write_if_different(self._root / names[1], staged.read_bytes())
            staged.unlink()

    def _names(self, url: str, own: list[str], *, is_document: bool) -> list[str]:
        """The first names that no other URL's files have in any case, and no file of the user's."""
        suffix = PurePosixPath(url.partition("?")[0]).suffix.lower()
        if suffix not in DOCUMENT_SUFFIXES:
            suffix = ".bin"
        stems = (stem_for(url, variant) for variant in count())
        while True:
            stem = next(stems)
            document = stem if stem.lower().endswith(suffix) else stem + suffix
            names = [f"{stem}.md", document][: 1 + is_document]
            if all(name in own or self._is_free(name) for name in names):
                self._taken.update(map(_key, names))
                return names

    def _is_free(self, name: str) -> bool:
        return _key(name) not in self._taken and not (self._root / name).exists()

    def _warn_of_copies(self) -> None:
        others = set(self._own.parent.glob(f"*/{self._manifest.name}")) - {self._manifest}
        if copies := self._files.keys() & (url for each in others for url in Manifest(each)):
            logger.warning(
                "%s now holds %d pages twice, since another job has written them too. To change "
                "a job's rules and keep its files, give it a job_name, and then restart=true.",
                self._root,
                len(copies),
            )

    def _remove(self, name: str) -> None:
        path = self._root / name
        if path.parent.resolve().is_relative_to(self._root.resolve()):
            path.unlink(missing_ok=True)
            remove_drafts(path.parent)
            with suppress(OSError):
                for folder in PurePosixPath(name).parents[:-1]:
                    (self._root / folder).rmdir()

    def _staged(self, url: str) -> Path:
        return self._own / f"{_digest(url)}.staged"


def _kept(entries: list[CatalogEntry]) -> list[CatalogEntry]:
    return [entry for entry in entries if entry.fingerprint and not entry.noarchive]


def _key(name: str) -> str:
    return unicodedata.normalize("NFKD", name).casefold()


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:24]
