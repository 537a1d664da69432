import io
from xml.etree import ElementTree

from hypothesis import given, settings
from hypothesis import strategies as st

from crawlpolicy.export.xml import XmlExporter


def export(item, **options):
    file = io.BytesIO()
    exporter = XmlExporter(file, **options)
    exporter.start_exporting()
    exporter.export_item(item)
    exporter.finish_exporting()
    return ElementTree.fromstring(file.getvalue())[0]


def test_a_name_that_no_element_can_have_is_kept_in_an_attribute():
    item = export({"specs": {"Größe (cm)": "3", "4K": "yes"}, "tags": ["a", "b"]}, indent=2)
    assert [(each.tag, each.get("name")) for each in item[0]] == [
        ("Gr__e__cm_", "Größe (cm)"),
        ("_4K", "4K"),
    ]
    assert [each.text for each in item.find("tags")] == ["a", "b"]
    assert item.find("tags").attrib == {}


def test_text_stays_text_and_nothing_is_empty():
    item = export({"title": "<b>&\x0c\x00</b>", "price": None})
    assert [each.text for each in item] == ["<b>&\ufffd\ufffd</b>", None]


@settings(max_examples=60, deadline=None, database=None)
@given(st.dictionaries(st.text(st.characters()), st.text(st.characters()), max_size=4))
def test_any_names_and_values_parse(fields):
    assert len(export(fields)) == len(fields)
