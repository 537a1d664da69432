import io
import json
from typing import get_args

import pytest
from itemadapter import ItemAdapter
from scrapy.exporters import CsvItemExporter, JsonLinesItemExporter, XmlItemExporter

from crawlpolicy import items
from crawlpolicy.extraction.item import extract_item
from crawlpolicy.extraction.plan import Plan, ResponseFacts, TypeName
from crawlpolicy.extraction.types.table import PAGE_TYPES
from crawlpolicy.items import ITEM_CLASSES
from tests.extraction.pages import document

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


@pytest.mark.parametrize("name", get_args(TypeName))
def test_each_type_has_a_reader_and_an_item_class_with_the_readers_fields(name):
    assert PAGE_TYPES.keys() == ITEM_CLASSES.keys() == set(get_args(TypeName))
    item = extract_item(document("<p>Ice"), ResponseFacts(), Plan(kind=name)).fields
    assert item.keys() <= ITEM_CLASSES[name].fields.keys()
