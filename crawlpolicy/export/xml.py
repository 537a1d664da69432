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

    def _export_xml_field(self, name: str, serialized_value: Any, depth: int) -> None:
        name = _legal(name)
        tag = _NOT_IN_A_NAME.sub("_", name)
        if not (tag[:1].isalpha() or tag.startswith("_")):
            tag = f"_{tag}"
        self._beautify_indent(depth)
        self.xg.startElement(tag, AttributesImpl({} if tag == name else {"name": name}))
        if isinstance(serialized_value, Mapping):
            self._export_children(list(serialized_value.items()), depth)
        elif is_listlike(serialized_value):
            self._export_children([("value", each) for each in serialized_value], depth)
        elif serialized_value is not None:
            self.xg.characters(_legal(serialized_value))
        self.xg.endElement(tag)
        self._beautify_newline()

    def _export_children(self, children: list[tuple[str, Any]], depth: int) -> None:
        self._beautify_newline()
        for name, value in children:
            self._export_xml_field(name, value, depth + 1)
        self._beautify_indent(depth)


def _legal(value: object) -> str:
    return _FORBIDDEN.sub("\ufffd", str(value))
