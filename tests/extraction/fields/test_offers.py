"""A product's values are those of one current offer, however its data is written."""

import pytest

import crawlpolicy
from tests.extraction.pages import PROSE, busy, fields_of, framed, json_ld, subset
from tests.harness import recorded

SHOP = "https://shop.example"


def kettle(shown, *offers, **more):
    return framed(
        f"<h1>Kettle</h1>{shown}{PROSE}",
        json_ld({"@type": "Product", "name": "Kettle", "offers": list(offers), **more}),
    )


USED = {"price": 15, "itemCondition": "https://schema.org/UsedCondition", "sku": "U"}
GONE, THERE = {"price": 5, "availability": "OutOfStock"}, {"price": 10, "availability": "InStock"}
EXPIRED = {"price": 7, "priceValidUntil": "2020-01-31"}
SOLD_OUT = "<p>Out of stock</p><button disabled>Add to cart</button>"


@pytest.mark.parametrize(
    ("shown", "offers", "expected"),
    [
        ("<p>$49</p>", [USED, {"price": 49, "sku": "N"}], {"price": "49", "sku": "N"}),
        ("<p>$15</p>", [{"price": 49, "sku": "N"}, USED], {"price": "15", "sku": "U"}),
        ("", [GONE, THERE], {"price": "10", "availability": "InStock"}),
        ("<p>$5</p><p>$10</p>", [GONE, THERE], {"price": "10", "availability": "InStock"}),
        ("<p>$5</p>", [GONE, THERE], {"price": "5", "availability": "OutOfStock"}),
        ("", [EXPIRED, {"price": 9}], {"price": "9"}),
        ("", [{"price": 3, "validFrom": "2999-01-01"}, {"price": 9}], {"price": "9"}),
        ("", [{"priceSpecification": [EXPIRED, {"price": 9}]}], {"price": "9"}),
        ("", [EXPIRED], {"price": "7"}),
        (SOLD_OUT, [THERE], {"availability": "OutOfStock"}),
        ("<button disabled>Sold out</button>", [THERE], {"availability": "OutOfStock"}),
        ("<p>Red: sold out</p><button>Add to cart</button>", [THERE], {"availability": "InStock"}),
        ("<p class=price>$18.00 – $45.00</p>", [], {"price": "18.00", "regular_price": None}),
        (
            "<p class=standard-price>$30.00</p><p class=sale-price>$24.00</p>",
            [],
            {"price": "24.00", "regular_price": "30.00"},
        ),
        ("<p class=price>$24.00</p><p>Not deliverable</p>", [], {"availability": "OutOfStock"}),
        (
            "<p>Unavailable</p><p>Soon back in stock</p>",
            [],
            {"availability": "OutOfStock"},
        ),
        ("<ul><li>Product Code: Product 15</ul>", [], {"sku": "Product 15"}),
        ("<p>SKU: steel-kettle</p>", [], {"sku": "steel-kettle"}),
        ("<p>Product code: see the label</p>", [], {"sku": None}),
    ],
)
def test_offers(shown, offers, expected):
    assert subset(fields_of(kettle(shown, *offers), "product"), expected) == expected


@pytest.mark.parametrize(
    ("addresses", "url"),
    [
        (("/kettle/red", "/kettle/blue"), "/kettle/blue"),
        (("/kettle?c=red", "/kettle?c=blue&l=2"), "/kettle?l=2&c=blue&utm_source=a"),
    ],
)
def test_a_variants_own_url(addresses, url):
    variants = [
        {"@type": "Product", "name": name, "sku": name[:3], "offers": offer | {"url": address}}
        for name, offer, address in zip(("Red", "Blue"), (THERE, GONE), addresses, strict=True)
    ]
    group = {"@type": "ProductGroup", "name": "Kettle", "sku": "K", "hasVariant": variants}
    expected = {"name": "Blue", "sku": "Blu", "price": "5", "availability": "OutOfStock"}
    assert subset(fields_of(json_ld(group), "product", url=SHOP + url), expected) == expected


@pytest.mark.parametrize(
    "markup",
    [
        """<div typeof="schema:Product"><h1 property="schema:name">Kettle</h1>
        <div rel="schema:offers"><div typeof="schema:Offer">
        <div property="schema:price" content="9.50"></div>
        <div rel="schema:availability" resource="https://schema.org/InStock"></div></div></div>""",
        """<div itemscope itemtype="https://schema.org/Product" itemref="a b"></div>
        <h1 id=a itemprop=name>Kettle</h1><div id=b><p itemprop=offers itemscope itemref=c>
        <meta itemprop=price content=9.50></div><link id=c itemprop=availability href=InStock>""",
        json_ld(
            {
                "@type": "schema:Product",
                "schema:name": {"@value": "Kettle", "@language": "en"},
                "schema:offers": {"@list": [{"@id": "#o"}]},
            },
            {
                "@type": "http://schema.org/Offer",
                "@id": "#o",
                "http://schema.org/price": "9.50",
                "schema:availability": {"@id": "schema:InStock"},
            },
        ),
    ],
)
def test_every_spelling_of_structured_data(markup):
    expected = {"type": "product", "name": "Kettle", "price": "9.50", "availability": "InStock"}
    assert subset(fields_of(markup), expected) == expected


CARDS = {
    "declared": """<li itemscope itemtype="https://schema.org/Product"><a href="/p/{0}">
        <img src="/{0}.jpg"><span itemprop=name>Mug {0}</span></a> <b>${0}.00</b></li>""",
    "titled": """<div><div><a href="/p/{0}"><img src="/{0}.jpg"></a></div>
        <h4><a href="/p/{0}">Mug {0}</a></h4><p>A mug that holds {0} cups of tea, and keeps them
        warm for the whole of an afternoon.</p><p>${0}.00</p><p>Sold out</p></div>""",
}


@pytest.mark.parametrize("frame", [framed, busy])
@pytest.mark.parametrize("card", CARDS)
def test_a_shelf_of_other_products_is_no_part_of_the_item(frame, card):
    def item(*numbers):
        own = f"""<div itemscope itemtype="https://schema.org/Product"><h1 itemprop=name>Kettle</h1>
            <img src="/kettle.jpg"><p itemprop=offers itemscope><b itemprop=price>$30.00</b></p>
            <button>Add to cart</button>{PROSE}</div>"""
        shelf = "".join(map(CARDS[card].format, numbers))
        return fields_of(frame(f"{own}<h3>Also nice</h3><ul>{shelf}</ul>"), include=["markdown"])

    today = item(1, 2, 3, 4)
    assert today == item(7, 5, 6, 2) == item(8)
    assert (today["type"], today["price"], len(today["images"])) == ("product", "30.00", 1)
    assert "Mug" not in today["markdown"] and "Also nice" not in today["text"]


def items_of(site):
    answers = recorded.sites()[site]["responses"]
    pages = (each for each in answers if each["status"] == 200 and "html" in each["content_type"])
    return {
        each["path"]: crawlpolicy.extract(each["body"], recorded.ORIGIN + each["path"])
        for each in pages
    }


@pytest.mark.parametrize(("site", "count"), [("opencart", 18), ("woocommerce", 17)])
def test_the_products_of_real_shops(site, count):
    items = items_of(site)
    products = {path: item for path, item in items.items() if item["type"] == "product"}
    assert products.keys() == {
        path for path in items if "product_id=" in path or path.startswith("/product/")
    }
    assert len({item["name"] for item in products.values()}) == count
    found = {(item["name"], item["sku"]): item for item in products.values()}
    # The others are variants, which have no page.
    for truth in (each for each in recorded.truth(site) if " - " not in each["name"]):
        item = found[truth["name"], truth["sku"]]
        assert float(item["price"]) == float(truth.get("price", item["price"]))
        assert item["availability"] == truth.get("availability", item["availability"])


def test_the_types_of_a_real_sites_pages():
    types = {path: item["type"] for path, item in items_of("wagtail").items()}
    assert {types[path] for path in types if path.count("/") == 3 and "/breads/" in path} == {
        "page"
    }
    assert {types[path] for path in ("/blog/", "/recipes/", "/blog/tags/baking/")} == {"list"}


def test_a_heading_that_is_called_the_products_name_beats_the_windows_title():
    main = f'<h3 class="product-title">Steel kettle</h3><p class="price">$24.00</p>{PROSE}'
    page = framed(main, "<title>Details of an article</title>")
    assert fields_of(page, "product")["name"] == "Steel kettle"
