"""A product's price and code, where the page offers another number in their place."""

import pytest

from tests.extraction.pages import PROSE, busy, fields_of, framed, json_ld, subset

CART = "<button>Add to cart</button>"


def product(markup, *declared, lang="en", kind="product", frame=framed):
    return fields_of(frame(f"<h1>Kettle</h1>{markup}{CART}{PROSE}", json_ld(*declared), lang), kind)


@pytest.mark.parametrize(
    ("lang", "shown", "price", "currency"),
    [
        ("en-GB", "£0.125", "0.125", "GBP"),
        ("en-GB", "£1.459", "1.459", "GBP"),
        ("en-GB", "£1,459", "1459", "GBP"),
        ("en", "$0.0125", "0.0125", "USD"),
        ("en", "$1,234.567", "1234.567", "USD"),
        ("de", "0,125 €", "0.125", "EUR"),
        ("de", "1.459 €", "1459", "EUR"),
        ("de", "1,459 €", "1.459", "EUR"),
        ("en-GB", "£12.3456", "12.3456", "GBP"),
        ("ja", "1.2万円", "12000", "JPY"),
        ("ja", "3万9800円", "39800", "JPY"),
        ("ar", "١٬٤٩٩٫٥٠ ر.س", "1499.50", "SAR"),
        ("ar", "\u200f١٢٫٧٥٠ د.ك.\u200f", "12.750", "KWD"),
        ("fa", "۱۲۰٬۰۰۰ ریال", "120000", "IRR"),
        ("ja", "１，９８０円", "1980", "JPY"),
        ("th", "1,290 บาท", "1290", "THB"),
    ],
)
def test_shown_price(lang, shown, price, currency):
    fields = fields_of(framed(f'<h1>Kettle</h1><p class="price">{shown}</p>', "", lang), "product")
    assert (fields["price"], fields["currency"]) == (price, currency)


@pytest.mark.parametrize(
    "charge",
    [
        '<p class="price">Delivery: £4.95</p>',
        "<p>£4.95 delivery</p>",
        "<p>£4.95 standard delivery</p>",
        '<dl><dt>Versandkosten</dt><dd class="price">£4.95</dd></dl>',
        '<table><tr><th>送料</th><td class="price">£4.95</td></tr></table>',
    ],
)
def test_a_delivery_charge_is_no_price(charge):
    assert product(f"{charge}<p>£100</p>")["price"] == "100"
    assert product(charge)["price"] is None


@pytest.mark.parametrize(
    "shown", ["£100 incl. delivery", "Free delivery £100", "£100 Delivery £5", "£100 plus postage"]
)
def test_a_price_beside_a_word_on_delivery(shown):
    assert product(f'<p class="price">{shown}</p>')["price"] == "100"


@pytest.mark.parametrize(
    "other",
    [
        {"@type": "DeliveryChargeSpecification"},
        {"@type": "PriceSpecification", "name": "Versand"},
        {"@type": "UnitPriceSpecification", "priceComponentType": "https://schema.org/Installment"},
        {"@type": "UnitPriceSpecification", "validForMemberTier": {"name": "Gold"}},
    ],
)
def test_a_declared_charge_before_the_price(other):
    prices = [
        {**other, "price": 4.95, "priceCurrency": "GBP"},
        {"@type": "UnitPriceSpecification", "price": 100, "priceCurrency": "EUR"},
    ]
    fields = product("", {"@type": "Product", "offers": {"priceSpecification": prices}})
    assert (fields["price"], fields["currency"]) == ("100", "EUR")


GROUP = {
    "@type": "ProductGroup",
    "@id": "#g",
    "productGroupID": "K",
    "name": "Kettle",
    "brand": "B",
}
VARIANTS = [
    {
        "@type": "Product",
        "name": f"Kettle, {size} l",
        "sku": f"K-{size}",
        "offers": {"price": size * 20, "priceCurrency": "CAD", "availability": stock},
    }
    for size, stock in ((1, "OutOfStock"), (2, "InStock"), (3, "OutOfStock"))
]


@pytest.mark.parametrize("frame", [framed, busy])
@pytest.mark.parametrize(
    ("link", "others"),
    [
        ({"isVariantOf": {"@id": "#g"}}, [GROUP]),
        ({"isVariantOf": "#g"}, [GROUP]),
        ({"inProductGroupWithID": "K"}, [GROUP]),
        ({"isVariantOf": GROUP}, []),
    ],
)
def test_variants_that_name_their_group(frame, link, others):
    nested = product("", GROUP | {"hasVariant": VARIANTS}, kind="auto", frame=frame)
    linked = product("", *(each | link for each in VARIANTS), *others, kind="auto", frame=frame)
    assert linked == nested
    assert (linked["type"], linked["currency"], len(linked["variants"])) == ("product", "CAD", 3)


@pytest.mark.parametrize("link", [{"isVariantOf": {"@id": "/k#g"}}, {"inProductGroupWithID": "K"}])
def test_variants_of_a_group_that_is_declared_elsewhere(link):
    fields = product("", *(each | link for each in VARIANTS), kind="auto")
    expected = {"type": "product", "name": "Kettle", "price": "40", "availability": "InStock"}
    assert subset(fields, expected) == expected
    assert [each["sku"] for each in fields["variants"]] == ["K-1", "K-2", "K-3"]


def test_a_variant_on_a_page_of_its_own():
    expected = {"name": "Kettle, 2 l", "sku": "K-2", "price": "40", "brand": "B"}
    assert subset(product("", VARIANTS[1] | {"isVariantOf": GROUP}), expected) == expected


@pytest.mark.parametrize(
    ("shown", "price"), [("", None), ("<p>Free</p>", "0"), ("<p>$0.00</p>", "0")]
)
def test_a_price_of_zero_must_be_shown(shown, price):
    assert product(shown, {"@type": "Product", "offers": {"price": 0}})["price"] == price


@pytest.mark.parametrize("sku", ["null", "N/A", "{{product.sku}}", "0", "https://site.example/1"])
def test_a_placeholder_is_no_sku(sku):
    assert product("", {"@type": "Product", "sku": sku})["sku"] is None
