import io
import json

import pytest
from itemadapter import ItemAdapter
from scrapy.exporters import CsvItemExporter, JsonLinesItemExporter, XmlItemExporter

from crawlpolicy import items

FIELDS = {"type": "list", "url": "u", "items": [{"title": "t"}], "colour": "red"}


def exported(exporter_class, **options):
    file = io.BytesIO()
    exporter = exporter_class(file, **options)
    exporter.start_exporting()
    exporter.export_item(items.make_item(FIELDS))
    exporter.finish_exporting()
    return file.getvalue().decode()


@pytest.mark.parametrize(
    ("fields", "item_class"),
    [
        (FIELDS, items.ListItem),
        ({"type": "product", "price": "1"}, items.ProductItem),
        ({"url": "u", "parent_url": None, "hop": 0}, items.UrlItem),
        ({"url": "u", "type": ["a rule's own"]}, items.CustomItem),
    ],
)
def test_an_item_holds_exactly_its_fields(fields, item_class):
    item = items.make_item(fields)
    assert type(item) is item_class
    ItemAdapter(item)["added later"] = 1
    assert ItemAdapter(item).asdict() == fields | {"added later": 1}
    assert "added later" not in item_class.fields


def test_exporters_write_custom_fields():
    assert json.loads(exported(JsonLinesItemExporter)) == FIELDS
    assert "<colour>red</colour>" in exported(XmlItemExporter)
    columns = items.columns("custom", rule_names=["colour", "size"])
    assert exported(CsvItemExporter, fields_to_export=columns).split() == [
        "url,colour,size",
        "u,red,",
    ]


def test_columns():
    assert items.columns("url", ["html"], ["a"]) == ["url", "parent_url", "hop"]
    assert items.columns("event", ["links", "html"], ["name", "a"])[-4:] == [
        "address",
        "a",
        "html",
        "links",
    ]
    every = {name for kind in items.ITEM_CLASSES for name in items.columns(kind)}
    assert sorted(items.columns("auto")) == sorted(every)
