import pickle

import pytest

from crawlpolicy.rules import Rules
from tests.extraction.pages import fields_of

PAGE = """<title>Hat | Shop</title><h1>Hat</h1>
<p class="price big"> <s>$30</s> $19.90 </p><span id="sku">H-1</span>
<img class="main" src="/hat.jpg" data-size="L"><div class="ad"><p class="note">Buy more</p></div>
<table><tr><th>Colour</th><td>Red</td></tr><tr><th>Size</th><td>Large</td></tr></table>
<div class="review"><b class="who">Ann</b><p class="note">Warm</p></div>
<div class="review"><b class="who">Bob</b></div><fb:name>Cy</fb:name>"""


def custom(rules):
    return fields_of(PAGE, "custom", rules=rules)


def rule(selector, *filters, **more):
    steps = [{"type": kind, "args": args} for kind, *args in filters]
    return {"rules": [{"name": "x", "selector": selector, "filters": steps, **more}]}


@pytest.mark.parametrize(
    ("selector", "expected"),
    [
        ("title::text", "Hat | Shop"),
        (".price::text", "$19.90"),
        (".price ::text", "$30"),
        (".price", "$30 $19.90"),
        ("img::attr(src)", "https://site.example/hat.jpg"),
        ("img::attr(data-size)", "L"),
        ("h2::text, h1::text", "Hat"),
        ("//span[@id='sku']/text()", "H-1"),
        ("(//b)[2]", "Bob"),
        ("//img/@src", "https://site.example/hat.jpg"),
        ("//p[has-class('big', 'price')]/s/text()", "$30"),
        ("//th[re:test(., '^S')]/following-sibling::td", "Large"),
        ("//table/tr[2]/td/text()", "Large"),
        ("table > tr > td::text", "Red"),
        ("count(//b)", "2"),
        ("normalize-space(//h1)", "Hat"),
        ([".who::text"], ["Ann", "Bob"]),
        (".missing::text", None),
        ("th:contains(size) + td", "Large"),
        ('th:contains("Size") + td::text', "Large"),
        ("p:containsOwn(19.9) s", "$30"),
        (r"span:matches(^H-\d+$)", "H-1"),
        ("tr:eq(1) td", "Large"),
        ("tr:gt(0) td", "Large"),
        (".who:last", "Bob"),
        ("img[src$=.jpg]::attr(data-size)", "L"),
        (r"img[src~=(?i)\.(png|JPE?G)]::attr(data-size)", "L"),
        (r"img[src~=\.png]", None),
        ("p[class~=big] s", "$30"),
        ("[^data-]::attr(data-size)", "L"),
        ("fb|name", "Cy"),
    ],
)
def test_selectors(selector, expected):
    assert custom({"x": selector}) == {"x": expected}


@pytest.mark.parametrize(
    ("rules", "expected"),
    [
        (rule(".who"), "Ann\nBob"),
        (rule("img.main", ("attribute", "src")), "https://site.example/hat.jpg"),
        (rule(".price", ("exclude", "s"), ("replace", "[^0-9.]", "")), "19.90"),
        (rule("#sku", ("replace", r"(\w)-(?<n>\d)", r"${n}\$$1")), "1$H"),
        (rule("h1", name=" x "), "Hat"),
        (rule("", value="shop"), "shop"),
        (rule("h1", value=""), "Hat"),
        (rule(".missing", value="yes"), None),
        (
            rule(
                ".review",
                rules=[{"name": "by", "selector": "> .who"}, {"name": "say", "selector": ".//p"}],
            ),
            [{"by": "Ann", "say": "Warm"}, {"by": "Bob", "say": None}],
        ),
        (rule(".note") | {"prefilters": [".ad"], "api": "/api/all", "notes": ["old"]}, "Warm"),
        ([rule("h1"), rule("#sku") | {"urlPattern": "/section/"}], "H-1"),
        ([rule("h1"), rule("#sku") | {"urlPattern": "/other/"}], "Hat"),
        ([rule("h1"), rule(".missing")], "Hat"),
    ],
)
def test_rule_sets(rules, expected):
    assert custom(rules) == {"x": expected}


def test_an_exclusion_is_for_its_own_rule():
    rules = rule(".price", ("exclude", "s"))
    rules["rules"].append({"name": "was", "selector": "s"})
    assert custom(rules) == {"x": "$19.90", "was": "$30"}


def test_rules_add_to_and_override_automatic_fields():
    rules = {"name": "#sku", "price": ".missing", "images": "img::attr(src)", "colour": "td"}
    fields = fields_of(PAGE, "product", rules=rules)
    assert (fields["name"], fields["price"], fields["colour"]) == ("H-1", "19.90", "Red")
    assert fields["images"] == ["https://site.example/hat.jpg"]


def test_prefilters_hide_from_automatic_fields_too():
    assert "Buy more" not in fields_of(PAGE, "page", rules={"prefilters": [".review, .ad"]})["text"]
    assert "Warm" in fields_of(PAGE, "page")["text"]


def test_names_source_and_pickling():
    source = [{"a": "p", "b": "p"}, rule("p"), {"a": "b"}]
    rules = Rules.parse(source)
    assert (rules.names, rules.source) == (("a", "b", "x"), source)
    assert pickle.loads(pickle.dumps(rules)) == rules


@pytest.mark.parametrize(
    ("rules", "message"),
    [
        ("p", "expected a rule set"),
        ([], "expected a rule set"),
        ({"x": 5}, "rule 'x': expected a CSS or XPath selector"),
        ({"x": "p["}, "rule 'x': bad selector 'p['"),
        ({"x": "p::txt"}, "rule 'x': bad selector"),
        ({"x": "//p[\n"}, "rule 'x': bad selector"),
        ({"x": "//table[startswith(., 'a')]"}, "unknown function 'startswith'"),
        ({"x": "p:matches(*)"}, "rule 'x': bad selector"),
        ({"rules": 5}, '"rules" must be a list'),
        ({"rules": [{"selector": "p"}]}, "rule 1 has no name"),
        (rule(""), "rule 'x': needs a selector or a value"),
        (rule("p", ("upper", "a")), "rule 'x': unknown filter 'upper'"),
        (rule("p", ("attribute",)), "rule 'x': the attribute filter needs"),
        (rule("p", ("replace", "(", "")), "rule 'x': bad regex '('"),
        (rule("p", ("replace", "a", "$1")), "rule 'x': $1 names no group"),
        (rule("p", rules=[{"name": "y", "selector": "["}]), "rule 'x': rule 'y': bad selector"),
        (rule("p") | {"urlPattern": "*"}, "urlPattern: bad regex"),
        (rule("p") | {"prefilters": ["a["]}, "prefilters: bad selector"),
    ],
)
def test_mistakes_are_one_line(rules, message):
    with pytest.raises(ValueError) as raised:
        Rules.parse(rules)
    assert message in str(raised.value)
    assert "\n" not in str(raised.value)


DATA = r"""<script>var x = 1</script><script type="application/ld+json">{"@graph": [
  {"@type": "WebSite", "name": "Shop"},
  {"@type": ["Thing", "Product"], "brand": {"name": "Acme"}, "name": "Caf\u00e9 \"hat\"",
   "offers": [{"price": 19.90, "new": true}, {"price": "5"}], "odd": "\ud800", "none": null}]}
</script><div data-state='{"stock": 3}'></div>"""


@pytest.mark.parametrize(
    ("selector", "expected"),
    [
        ("script::json(name)", "Shop"),
        ("script::json(Product.name)", 'Café "hat"'),
        ("script::json(Product.brand.name)", "Acme"),
        ("//script::json(offers.price)", "19.90"),
        (["script::json(offers.price)"], ["19.90", "5"]),
        ("script::json(new)", "true"),
        ("script::json(odd)", "?"),
        ("script::json(none)", None),
        ("script::json(brand)", None),
        ("div::attr(data-state)::json(stock)", "3"),
    ],
)
def test_values_in_json(selector, expected):
    assert fields_of(DATA, "custom", rules={"x": selector}).get("x") == expected


def test_a_json_path_has_no_empty_key():
    with pytest.raises(ValueError, match=r"::json\(offers.price\)"):
        Rules.parse({"x": "script::json(offers..price)"})


def test_json_is_read_as_forgivingly_as_the_automatic_fields_read_it():
    script = '<script type="application/ld+json">{"@type": "Offer", "price": 4.50,}</script>'
    assert fields_of(script, "custom", rules={"cost": "script::json(price)"}) == {"cost": "4.50"}
