"""XML that parses, whatever a page holds and whatever its fields are called."""

import re
from collections.abc import Mapping
from typing import Any
from xml.sax.xmlreader import AttributesImpl

from scrapy.exporters import XmlItemExporter
from scrapy.utils.python import is_listlike

_FORBIDDEN = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
# Parsers disagree on which other letters a name may hold, and a feed's encoding may lack them.
_NOT_IN_A_NAME = re.compile(r"[^A-Za-z0-9_.-]")


class XmlExporter(XmlItemExporter):
    """A name that no element can have is changed, and kept in the attribute `name`."""

    def export_item(self, item: Any) -> None:
        self._write(self.item_element, dict(self.get_serialized_fields(item, default_value="")), 1)
        if self.indent == 0:
            self.xg.characters("\n")

    def _write(self, name: str, value: Any, depth: int) -> None:
        name = _legal(name)
        tag = _NOT_IN_A_NAME.sub("_", name)
        if not (tag[:1].isalpha() or tag.startswith("_")):
            tag = f"_{tag}"
        margin, line_end = " " * (self.indent or 0) * depth, "\n" if self.indent else ""
        self.xg.characters(margin)
        self.xg.startElement(tag, AttributesImpl({} if tag == name else {"name": name}))
        if isinstance(value, Mapping) or is_listlike(value):
            self.xg.characters(line_end)
            named = value.items() if isinstance(value, Mapping) else (("value", v) for v in value)
            for inner_name, inner in named:
                self._write(inner_name, inner, depth + 1)
            self.xg.characters(margin)
        elif value is not None:
            self.xg.characters(_legal(value))
        self.xg.endElement(tag)
        self.xg.characters(line_end)


def _legal(value: object) -> str:
    return _FORBIDDEN.sub("\ufffd", str(value))
