"""Adding items to a file that holds some already."""

import gzip
import os
import zlib
from collections.abc import Sequence
from pathlib import Path
from typing import IO, Any

from scrapy.exporters import JsonItemExporter, JsonLinesItemExporter, XmlItemExporter
from scrapy.extensions.postprocessing import Bz2Plugin, GzipPlugin, LZMAPlugin

from crawlpolicy.export.tables.exporter import TableExporter
from crawlpolicy.job import ArgumentError

COMPRESSORS = (GzipPlugin, Bz2Plugin, LZMAPlugin)
_DOCUMENTS = (JsonItemExporter, XmlItemExporter, TableExporter)


def is_one_document(exporter: Any) -> bool:
    """Whether a format has an end, after which nothing may follow."""
    return isinstance(exporter, type) and issubclass(exporter, _DOCUMENTS)


def has_content(path: Path) -> bool:
    return path.is_file() and path.stat().st_size > 0


def check_appendable(path: Path, exporter: Any, plugins: Sequence[Any] = ()) -> None:
    """Refuse to add to a file that would then be invalid. *plugins* post-process the feed."""
    if not has_content(path):
        return
    problem = f"{path} is not empty, and adding to it"
    if any(plugin in COMPRESSORS for plugin in plugins):
        if not (exporter is JsonLinesExporter and plugins == [GzipPlugin] and _is_whole_gzip(path)):
            raise ArgumentError(
                f'{problem} could make it unreadable; give the feed "overwrite": true, '
                "or put %(time)s in its name"
            )
    elif is_one_document(exporter):
        raise ArgumentError(
            f"{problem} would make it invalid; use -O to write it anew, or -o with .jsonl or .csv"
        )


def _is_whole_gzip(path: Path) -> bool:
    """A killed run leaves the file without its end, and nothing after that could be read."""
    try:
        with gzip.open(path) as file:
            file.seek(0, os.SEEK_END)
    except (gzip.BadGzipFile, EOFError, zlib.error):
        return False
    return True


def earlier_content(file: IO[bytes]) -> Path | None:
    """The path of a file that was opened by name, if it holds something."""
    name = getattr(file, "name", None)
    if isinstance(name, str | Path) and has_content(Path(name)):
        return Path(name)
    return None


class JsonLinesExporter(JsonLinesItemExporter):
    """Scrapy's, but it begins a line of its own in a file whose last line has no end."""

    def start_exporting(self) -> None:
        path = earlier_content(self.file)
        if path and os.access(path, os.R_OK):
            with path.open("rb") as file:
                file.seek(-1, os.SEEK_END)
                if file.read() != b"\n":
                    self.file.write(b"\n")
