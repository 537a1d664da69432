import pytest

from crawlpolicy.policy.changes import Census, Drop, emptied_fields, excessive_drops


def census(**items_by_fields):
    made = Census()
    for fields, count in items_by_fields.items():
        made.add(fields.split("__"), count)
    return made


@pytest.mark.parametrize(
    ("before", "after", "drops"),
    [
        ({"name": 12}, {"name": 6}, []),
        ({"name": 12}, {"name": 5}, [Drop(None, 12, 5)]),
        ({"name": 2}, {}, []),
        ({"name": 3}, {}, [Drop(None, 3, 0)]),
        ({"name__price": 9, "name": 1}, {"name": 10}, [Drop("price", 9, 0)]),
        ({"name__price": 8, "name": 2}, {"name": 10}, []),
        ({"name__regular_price": 10}, {"name": 10}, []),
        ({}, {"name": 4}, []),
    ],
)
def test_what_is_too_much_to_lose(before, after, drops):
    assert excessive_drops(census(**before), census(**after), 0.5) == drops
    assert excessive_drops(census(**before), census(**after), 1) == []


def test_zero_and_false_are_values():
    old = {"stock": 3, "remote": True, "tags": ["a"], "text": "b", "sku": "c"}
    new = {"stock": 0, "remote": False, "tags": [], "text": ""}
    assert emptied_fields(old, new) == ["tags", "text", "sku"]
