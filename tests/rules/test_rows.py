"""Rules that start from each record of a page."""

import json

import pytest

from crawlpolicy.document.tree import parse_html
from crawlpolicy.rules import Rules
from crawlpolicy.rules.selector import compiled

URL = "https://shop.example/kettles"
GOODS = [
    {"name": "Mug", "offer": {"price": 4.5}, "sizes": [{"cm": 8}, {"cm": 9}], "new": True},
    {"brand": {"name": "Acme"}, "offer": {"price": 0}},
]
PAGE = parse_html(f"""<h1>Kettles</h1><script>{json.dumps({"data": {"goods": GOODS}})}</script>
<a class=card href=/1><b>Mug</b> <i>$4</i></a><a class=card href=/2><b>Jug</b></a>""")


def column(rows, rule, start=PAGE):
    rules = Rules.parse({"rows": rows, "rules": {"x": rule}})
    return [rules.apply(PAGE, URL, each)["x"] for each in compiled(rules.rows).records(start)]


@pytest.mark.parametrize(
    ("rule", "expected"),
    [
        ("i", ["$4", None]),
        (".//i/text()", ["$4", None]),
        ("//i/text()", ["$4", None]),
        ("normalize-space(//u | //i)", ["$4", None]),
        ("concat('(//', //b)", ["(//Mug", "(//Jug"]),
        ("/html//h1", ["Kettles", "Kettles"]),
        ("a::attr(href)", ["https://shop.example/1", "https://shop.example/2"]),
        ("::attr(href)", ["https://shop.example/1", "https://shop.example/2"]),
        (["b, i"], [["Mug", "$4"], ["Jug"]]),
    ],
)
def test_rules_start_from_each_element(rule, expected):
    assert column(".card", rule) == expected


@pytest.mark.parametrize("start", [PAGE, {"data": {"goods": GOODS}}], ids=["script", "answer"])
@pytest.mark.parametrize(
    ("rule", "expected"),
    [
        ("::json(name)", ["Mug", None]),
        ("offer.price", ["4.5", "0"]),
        ("new", ["true", None]),
        ("brand", [None, None]),
        ("h1::text", [None, None]),
        (["::json(sizes.cm)"], [["8", "9"], None]),
        ({"selector": "::json(sizes)", "rules": {"w": "cm"}}, [[{"w": "8"}, {"w": "9"}], None]),
    ],
)
def test_rules_start_from_each_json_entry(rule, expected, start):
    assert column("::json(goods)", rule, start) == expected


def test_the_entries_of_a_script_keep_their_numbers():
    assert compiled("script::json(data.goods)").records(PAGE) == GOODS


def test_rows_is_a_key_of_a_rule_set_and_a_field_of_the_short_form():
    assert Rules.parse([{"rules": {"a": "b"}}, {"rows": "posts", "rules": []}]).rows == "posts"
    short = Rules.parse({"rows": "tr", "name": "h1"})
    assert (short.rows, short.names) == (None, ("rows", "name"))


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        (["li["], "rows: bad selector"),
        ([["li"]], "rows: expected auto, posts, variants, sections or a selector"),
        (["li::text"], "selects text"),
        (["//a/@href"], "selects text"),
        (["li", "tr"], 'differ in "rows"'),
    ],
)
def test_wrong_rows_are_refused(rows, message):
    with pytest.raises(ValueError, match=message):
        Rules.parse([{"rows": each, "rules": {"a": "b"}} for each in rows])
