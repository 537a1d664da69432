"""A product's variants, wherever its shop keeps them."""

import json
from html import escape

import pytest

from tests.extraction.pages import PROSE, fields_of, framed, json_ld
from tests.extraction.records.rows import SITE, fields, keys


def in_form(price):
    data = [
        {
            "attributes": {"attribute_pa_c": colour.lower()},
            "display_price": amount,
            "is_in_stock": is_in,
        }
        for colour, amount, is_in in (("Red", 20, True), ("Blue", price, False))
    ]
    return (
        f'<form data-product_variations="{escape(json.dumps(data))}"><label for="c">Colour</label>'
        '<select id="c" name="attribute_pa_c"><option value="red">Red<option value="blue">Blue'
        "</select></form>"
    )


def in_theme(price):
    def product(title, factor):
        variants = [
            {"id": n, "option1": colour, "price": int(amount * factor), "available": n == 1}
            for n, colour, amount in ((1, "Red", 20), (2, "Blue", price))
        ]
        data = {"title": title, "options": ["Colour"], "variants": variants}
        return f'<script type="application/json">{json.dumps(data)}</script>'

    return product("Tea towel", 300) + product("Kettle", 100)


def configured(price):
    choices = [{"label": "Red", "products": ["1"]}, {"label": "Blue", "products": ["2"]}]
    data = {
        "attributes": {"93": {"label": "Colour", "options": choices}},
        "optionPrices": {n: {"finalPrice": {"amount": a}} for n, a in (("1", 20), ("2", price))},
    }
    return f'<script type="text/x-magento-init">{json.dumps({"*": {"spConfig": data}})}</script>'


def declared(price):
    variants = [
        {"additionalProperty": {"name": "Colour", "value": colour}, "offers": offer}
        for colour, offer in (
            ("Red", {"price": 20, "availability": "InStock"}),
            ("Blue", {"price": price, "availability": "OutOfStock"}),
        )
    ]
    return json_ld({"@type": "ProductGroup", "name": "Kettle", "hasVariant": variants})


def in_list(price):
    return (
        '<label for="c">Colour</label><select id="c" name="o"><option value="">Choose<option>Red'
        f"<option disabled>Blue (+${price - 20:.2f})</select>"
        '<select name="shipping"><option>Post (+$3.00)<option>Van (+$9.00)</select>'
    )


def in_buttons(price):
    return (
        '<fieldset><legend>Colour</legend><label><input type="radio" name="c"> Red - $20.00</label>'
        f'<label><input type="radio" name="c"> Blue - ${price:.2f} - Sold out</label></fieldset>'
    )


def in_labelled_list(price):
    return in_list(price).replace("</label>", "").replace("</select>", "</select></label>", 1)


def in_rows(price):
    return (
        '<fieldset><legend>Colour</legend><table><tr><td><input type="radio" name="c"><td>Red'
        f'<td>$20.00<tr><td><input type="radio" name="c" disabled><td>Blue<td>${price:.2f}</table>'
        "</fieldset>"
    )


def product(markup):
    return framed(
        f'<h1>Kettle</h1><p class="price">$20.00</p>{markup}<button>Add to cart</button>{PROSE}'
    )


@pytest.mark.parametrize(
    "source",
    [in_form, in_theme, configured, declared, in_list, in_labelled_list, in_buttons, in_rows],
)
def test_variants(source):
    page = product(source(24.5))
    stock = "InStock" if source is configured else "OutOfStock"
    expected = [({"Colour": "Red"}, 20, "InStock"), ({"Colour": "Blue"}, 24.5, stock)]
    records = fields(page, "variants")
    for found in (records, fields_of(page, "product")["variants"]):
        assert [(e["options"], float(e["price"]), e["availability"]) for e in found] == expected
    assert {(each["name"], each["currency"]) for each in records} == {("Kettle", "USD")}
    own = keys(page, "variants")
    assert own == keys(product(source(26)), "variants")
    assert len({*own, *keys(page, "variants", path="/other")}) == 4


def test_a_product_with_none_is_one_row_and_another_page_none():
    assert keys(product(""), "variants") == [f"{SITE}/list"]
    assert keys(framed(f"<h1>About us</h1>{PROSE}"), "variants") == []


def test_offers_that_only_name_their_sellers_are_no_variants():
    sellers = [{"@type": "Offer", "seller": {"name": name}} for name in ("North", "South")]
    page = product(json_ld({"@type": "Product", "name": "Kettle", "offers": sellers}))
    assert keys(page, "variants") == [f"{SITE}/list"]
