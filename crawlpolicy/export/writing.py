"""Writing items to the files that a command names, through Scrapy's item exporters."""

import codecs
from collections.abc import Iterable, Mapping, Sequence
from contextlib import ExitStack
from io import BytesIO
from typing import IO, Any

from scrapy import Spider
from scrapy.crawler import Crawler
from scrapy.exporters import BaseItemExporter
from scrapy.settings import Settings
from scrapy.utils.conf import feed_complete_default_values_from_settings
from scrapy.utils.misc import build_from_crawler, load_object

from crawlpolicy.export import EXPORTERS, TABLE_EXPORTERS
from crawlpolicy.export.appending import check_appendable
from crawlpolicy.export.output import Output
from crawlpolicy.items import make_item
from crawlpolicy.job import ArgumentError


class ItemFiles:
    """The files of `-O` and `-o`. Making it checks them, and raises `ArgumentError`."""

    def __init__(self, settings: Settings, replaced: list[str], added_to: list[str]) -> None:
        self._settings = settings
        found = settings.getdict("FEED_EXPORTERS_BASE") | EXPORTERS
        found |= settings.getdict("FEED_EXPORTERS")
        self._exporters = {name: path for name, path in found.items() if path}
        try:
            codecs.lookup(settings["FEED_EXPORT_ENCODING"] or "utf-8")
        except LookupError as error:
            raise ArgumentError(f"FEED_EXPORT_ENCODING: {error}") from None
        #: Each with whether it is added to.
        self.outputs = {self._checked(text, "-O"): False for text in replaced}
        self.outputs |= {self._checked(text, "-o"): True for text in added_to}

    def write(self, items: Iterable[Mapping[str, Any]], columns: Sequence[str] | None) -> int:
        """Return how many there were. A failure leaves every older file as it was."""
        count = 0
        with ExitStack() as stack:
            exporters = [
                self._exporter(output, stack.enter_context(output.open(append=append)), columns)
                for output, append in self.outputs.items()
            ]
            for exporter in exporters:
                exporter.start_exporting()
            for fields in items:
                count += 1
                for exporter in exporters:
                    exporter.export_item(make_item(fields))
            for exporter in exporters:
                exporter.finish_exporting()
        return count

    def _checked(self, text: str, option: str) -> Output:
        try:
            output = Output.parse(text, self._exporters)
        except ValueError as error:
            raise ArgumentError(f"{option}: {error}") from None
        if output.format in TABLE_EXPORTERS:
            self._exporter(output, BytesIO(), None)  # Its library may be missing.
        if output.path and option == "-o":
            check_appendable(output.path, load_object(self._exporters[output.format]))
        return output

    def _exporter(
        self, output: Output, file: IO[bytes], columns: Sequence[str] | None
    ) -> BaseItemExporter:
        settings = self._settings.copy()
        settings.set("CRAWLPOLICY_COLUMNS", columns, "command")
        feed = feed_complete_default_values_from_settings({}, settings)
        exporter: BaseItemExporter = build_from_crawler(
            load_object(self._exporters[output.format]),
            Crawler(Spider, settings),
            file,
            fields_to_export=feed["fields"],
            encoding=feed["encoding"],
            indent=feed["indent"],
        )
        return exporter
