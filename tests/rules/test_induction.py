"""Rules are learned from one page of a small site, and must be right on the site's other pages."""

import json
import random
from dataclasses import replace
from html import escape

import pytest

from crawlpolicy.rules.induction import Example, ExampleError, learn
from examples import shop
from tests.extraction.pages import PARAGRAPHS, document, fields_of, framed, json_ld

SITE = "https://site.example"
KEYS = ("id", "name", "brand", "price", "weight", "date", "tags")
GOODS = [
    dict(zip(KEYS, row, strict=True))
    for row in [
        (4101, "Copper Kettle", "Acme", "39.50", "1.2 kg", "4 March 2024", ["tea", "copper"]),
        (4177, "Anti-glare Desk Lamp", "Lumen & Co", "1,254.00", "3 kg", "21 May 2023", ["light"]),
        (5230, "Planter", "Grün", "8.99", "450 g", "12 August 2024", ["herbs", "clay", "pots"]),
        (6002, "Oak Tray No. 2", "Acme", "112.00", "0.8 kg", "1 June 2022", ["wood", "tea"]),
        (7345, "Cook's Knife", "North Forge", "64.25", "210 g", "9 April 2021", ["steel", "sharp"]),
    ]
]


def url(number):
    return f"{SITE}/goods/{number}"


def learned(pages, *values, others=True):
    documents = [document(page, url(number)) for number, page in enumerate(pages)]
    examples = [Example(page, each) for page, each in zip(documents, values, strict=False)]
    return learn(examples, documents if others else [])


def extracted(result, pages):
    """What a crawl would give with the rules, once they have been through a file."""
    rules = json.loads(json.dumps(result.rules))
    return [fields_of(page, "custom", url=url(n), rules=rules) for n, page in enumerate(pages)]


def rows(template, good):
    """Rows that stand at another position on each page."""
    facts = [("Brand", escape(good["brand"])), ("Weight", good["weight"])]
    facts += [("Colour", "Red"), ("Origin", "Peru"), ("Care", "Wipe clean")][: good["id"] % 4]
    random.Random(good["id"]).shuffle(facts)
    return "".join(template.format(*fact) for fact in facts)


def each(template, items, separator=""):
    return separator.join(template.format(item) for item in items)


def utility_classes(good):
    row = """<div class="flex justify-between py-2"><span class="text-gray-500">{}</span>
        <span class="font-medium md:w-1/2">{}</span></div>"""
    return f"""<div class="mx-auto max-w-7xl"><h1 class="text-3xl font-bold">{good["name"]}</h1>
    {'<p class="mt-2 text-sm">New this week</p>' * (good["id"] % 2)}
    <p class="mt-2 text-2xl font-semibold">${good["price"]}</p><div class="mt-6">{rows(row, good)}
    </div><div class="flex gap-2">{each('<a class="px-2" href="/tag/{0}">{0}</a>', good["tags"])}
    </div></div>"""


def hashed_classes(good):
    build = f"x{good['id']}Q"
    return f"""<div class="css-1{build}"><h2 class="Title_title__{build}">{good["name"]}</h2>
    <span class="sc-b{build}" data-testid="maker">{escape(good["brand"])}</span>
    {'<span class="Badge_badge__a1B2c">Sale</span>' * (good["id"] % 2)}
    <span class="Price_amount__{build}"><span>$</span>{good["price"]}</span></div>"""


def definition_list(good):
    tags = each("<dd>{}</dd>", good["tags"])
    return f"<dl>{rows('<dt>{}</dt><dd>{}</dd>', good)}<dt>Tags</dt>{tags}<dt>Tax</dt><dd>Paid</dl>"


def table(good):
    return f"<table>{rows('<tr><td>{}</td><td>{}</td></tr>', good)}</table>"


def columns(good):
    heads = rows("<th>{0}</th>", good)
    return f"<table><tr>{heads}</tr><tr>{rows('<td>{1}</td>', good)}</tr></table>"


def bold_labels(good):
    return "<p>" + rows("<b>{}:&nbsp;</b>\n  {}<br>", good) + "</p>"


def inline_labels(good):
    return f"<ul>{rows('<li>{}: {}</li>', good)}</ul>"


def labelled_lines(good):
    return "<p class=facts>" + rows("{}:\n {}<br>", good) + "</p>"


def byline(good):
    return f"""<h1>{good["name"]} <small>#{good["id"]}</small></h1>
    <p class="meta">By {escape(good["brand"])} · {good["date"]} · {good["id"] % 9} min read</p>
    <p class="offer">Now ${good["price"]} (incl. VAT)</p>"""


def only_json_ld(good):
    maker = {"@type": "Brand", "name": good["brand"].replace("ü", "u")}
    offer = {"@type": "Offer", "price": good["price"]}
    product = {"@type": "Product", "brand": maker, "name": good["name"], "offers": offer}
    return json_ld({"@type": "WebSite", "name": "Site"}, product | {"sku": good["id"]})


def attributes(good):
    return f"""<img src="/icons/share.svg"><figure><img src="../img/{good["id"]}.jpg" alt="">
    </figure><a href="/help">Help</a> <a class="manual" href="/files/{good["id"]}.pdf">Manual</a>
    <a href="mailto:{good["tags"][0]}@site.example">Write</a>
    <time datetime="2024-01-0{good["id"] % 9 + 1}">Lately</time>"""


def paragraphs(good):
    text = each("<p>All about {}.</p>", [good["name"], *good["tags"]])
    return f"<article><h1>Notes</h1><div>Share this</div>{text}<div>Comments</div></article>"


def related_goods(good):
    card = '<li><h3>{name}</h3><span class="price">${price}</span></li>'
    cards = "".join(card.format(**other) for other in GOODS[:3])
    return f"""<ul class="popular">{cards}</ul>
    <section class="product"><h1>{good["name"]}</h1><span class="price">${good["price"]}</span>"""


def pick(*names):
    return lambda good: {name: good[name] for name in names}


def priced(*names):
    return lambda good: pick(*names)(good) | {"price": f"${good['price']}"}


LAYOUTS = {
    utility_classes: lambda good: priced("name", "brand", "weight")(good) | {"kinds": good["tags"]},
    hashed_classes: priced("name", "brand"),
    definition_list: pick("brand", "weight", "tags"),
    table: pick("brand", "weight"),
    columns: pick("brand", "weight"),
    bold_labels: pick("brand", "weight"),
    inline_labels: pick("brand", "weight"),
    labelled_lines: pick("brand", "weight"),
    byline: pick("name", "brand", "date", "price"),
    only_json_ld: lambda good: {
        "maker": good["brand"].replace("ü", "u"),
        "sku": str(good["id"]),
        **pick("name", "price")(good),
    },
    attributes: lambda good: {
        "photo": f"{SITE}/img/{good['id']}.jpg",
        "manual": f"{SITE}/files/{good['id']}.pdf",
        "email": f"{good['tags'][0]}@site.example",
        "day": f"2024-01-0{good['id'] % 9 + 1}",
    },
    paragraphs: lambda good: {"body": each("All about {}.", [good["name"], *good["tags"]], "\n")},
    related_goods: priced("name"),
}


@pytest.mark.parametrize("others", [True, False], ids=["with other pages", "alone"])
@pytest.mark.parametrize("first", [0, 1])
@pytest.mark.parametrize("layout", LAYOUTS, ids=lambda layout: layout.__name__)
def test_one_example_gives_rules_for_the_other_pages(layout, first, others):
    goods = GOODS[first:] + GOODS[:first]
    pages = [framed(layout(good)) for good in goods]
    wanted = [LAYOUTS[layout](good) for good in goods]
    result = learned(pages, wanted[0], others=others)
    assert extracted(result, pages) == wanted, result.rules
    assert result.warnings == ()


def test_the_example_shop_gets_rules_that_a_person_would_write():
    pages = {path: document(page, SITE + path) for path, page in shop.PAGES.items()}
    values = {"name": "Copper Kettle", "price": "€42.50", "sku": "SHOP-001", "stock": "In stock"}
    result = learn([Example(pages["/product/1"], values)], pages.values())
    assert result.rules == {"name": "h1", "price": ".price", "sku": "#sku", "stock": ".stock"}
    assert result.found[f"{SITE}/product/5"]["stock"] == "Sold out"
    assert set(result.ignored) == {SITE + path for path in pages if "/product/" not in path}
    assert result.warnings == ()


def test_pages_of_another_kind_have_no_say_however_many_they_are():
    pages = {path: document(page, SITE + path) for path, page in shop.PAGES.items()}
    values = {"title": "How to descale a kettle", "by": "Robin Example", "date": "2024-03-04"}
    result = learn([Example(pages["/blog/descaling"], values)], pages.values())
    wanted = {"title": "Choosing a light to read by", "by": "Robin Example", "date": "2024-05-21"}
    assert result.found[f"{SITE}/blog/reading-light"] == wanted
    assert result.found[f"{SITE}/product/1"]["by"] is None
    assert result.warnings == ()


def test_the_order_of_the_other_pages_does_not_matter():
    first, *others = (document(framed(utility_classes(good)), url(good["id"])) for good in GOODS)
    examples = [Example(first, {"price": "$39.50", "brand": "Acme"})]
    assert learn(examples, others) == learn(examples, others[::-1])


@pytest.mark.parametrize("others", [True, False])
def test_a_missing_row_gives_nothing_and_not_its_neighbour(others):
    table = "<table><tr><th>Maker<td>{}{}<tr><th>Origin<td>Peru</table>"
    materials = ["Steel", None, "Oak", None, None]
    pages = [
        framed(table.format(good["brand"], f"<tr><th>Made of<td>{stuff}" if stuff else ""))
        for good, stuff in zip(GOODS, materials, strict=True)
    ]
    result = learned(pages, {"material": "Steel"}, others=others)
    assert [fields["material"] for fields in extracted(result, pages)] == materials
    warning = "field 'material': the rules find nothing on 3 of 4 other pages"
    assert result.warnings == (warning,) * others


def test_a_text_without_the_label_gives_nothing_and_not_the_whole_text():
    texts = ["Ref: A-17, in stock", "Ref: B-2, sold out", "Ask us for details"]
    pages = [framed(f'<p class="note">{text}</p>') for text in texts]
    result = learned(pages, {"ref": "A-17"})
    assert [fields["ref"] for fields in extracted(result, pages)] == ["A-17", "B-2", None]


def test_two_examples_may_come_from_two_templates():
    usual = '<h1>Mug</h1><p><span class="price">{}</span></p>'
    sale = '<h1>Jug</h1><div><del class="price">$99</del> <ins class="now">{}</ins></div>'
    pages = [usual.format("$5"), sale.format("$6"), sale.format("$7"), usual.format("$8")]
    result = learned(pages, {"cost": "$5"}, {"cost": "$6"})
    assert [fields["cost"] for fields in extracted(result, pages)] == ["$5", "$6", "$7", "$8"]


def test_an_empty_value_says_that_the_page_lacks_the_field():
    pages = ['<p><b class="note">Fragile</b>', '<div><b class="note">Advert</b></div>']
    result = learned(pages, {"note": "Fragile"}, {"note": None})
    assert extracted(result, pages) == [{"note": "Fragile"}, {"note": None}]


def test_examples_that_no_rule_can_both_meet_give_a_warning():
    page = "<p class=a>One</p><p class=b>Two</p>"
    result = learned([page, page], {"word": "One"}, {"word": "Two"})
    (warning,) = result.warnings
    assert "'word'" in warning and "differs from the example" in warning


def test_the_first_items_of_a_list_ask_for_all_of_it():
    pages = [framed(f"<ol class=steps>{each('<li>Step {}', range(n))}</ol>") for n in (4, 2)]
    result = learned(pages, {"steps": ["Step 0", "Step 1"]})
    assert [len(fields["steps"]) for fields in extracted(result, pages)] == [4, 2]
    assert "Step 3" in result.warnings[0]


def test_a_list_that_is_one_text_comes_whole_with_a_warning():
    result = learned([framed("<p class=sizes>Small, Large</p>")], {"sizes": ["Small", "Large"]})
    assert result.found[url(0)] == {"sizes": ["Small, Large"]}
    assert "'Small, Large'" in result.warnings[0]


@pytest.mark.parametrize(
    ("markup", "typed", "found"),
    [
        ("12&nbsp;kg", " 12 kg\n", "12 kg"),
        ("12 kg", "12\xa0kg", "12 kg"),
        ("It’s “new” – really…", 'It\'s "new" - really...', "It’s “new” – really…"),
        ("It's", "It’s", "It's"),
        ("Tee&shy;kanne", "Teekanne", "Tee\xadkanne"),
        ("Cafe\u0301", "Café", "Cafe\u0301"),
        ("In stock", "IN STOCK", "In stock"),
        ("Salt &amp; pepper", "Salt &amp; pepper", "Salt & pepper"),
        ("<b>€</b><b>12</b>", "€ 12", "€12"),
        ("2024", 2024, "2024"),
        ("$39.50", 39.5, "39.50"),
        ("1.299,00 €", 1299, "1.299,00"),
        ("1&#8239;299 kr", 1299, "1 299"),
        ("-4 °C", -4, "-4"),
        ("0 left", 0, "0"),
        ("价格：128元", "128", "128"),
        ("作者张三报道", "张三", "张三"),
        ('<img src="/a b.png">', "/a b.png", f"{SITE}/a%20b.png"),
    ],
)
def test_values_are_read_as_people_type_them(markup, typed, found):
    result = learned([framed(f"<div class=fact>{markup}</div>")], {"fact": typed})
    assert result.found[url(0)] == {"fact": found}
    assert result.warnings == ()


@pytest.mark.parametrize(
    ("values", "message"),
    [
        ({"name": "Coper Kettel"}, "'name': 'Coper Kettel' is not on .* is 'Copper Kettle'"),
        ({"price": "$39.95"}, r"nearest text is '\$39.50'"),
        ({"price": "9.50"}, "is not on the page"),
        ({"price": 39}, "is not on the page"),
        ({"name": "Kett"}, "is not on the page"),
        ({"kinds": ["tea", "Akme"]}, "'Akme' is not on .* is 'Acme'"),
        ({"a": "Nowhere", "b": "Absent"}, "'a'.*\n.*'b'"),
        ({"name": "\x1b[2Jnothing"}, r"\\x1b"),
        ({"name": True}, "expected text, a number or a list"),
        ({"name": {"a": "tea"}}, "expected text, a number or a list"),
        ({"name": float("nan")}, "expected text, a number or a list"),
        ({"name": " "}, "has no value in any example"),
        ({" ": "tea"}, "needs a name"),
        ({}, "name no field"),
    ],
)
def test_a_wrong_example_is_an_error_that_names_the_cause(values, message):
    with pytest.raises(ExampleError, match=message):
        learned([framed(utility_classes(GOODS[0]))], values)


def test_only_html_can_be_an_example():
    page = document("<h1>Mug</h1>", url(0))
    pdf = replace(page, url=url(1), media_type="application/pdf")
    assert learn([Example(page, {"name": "Mug"})], [pdf]).ignored == (url(1),)
    with pytest.raises(ExampleError, match="not an HTML page"):
        learn([Example(pdf, {"name": "Mug"})])


@pytest.mark.parametrize("name", ["rules", "urlPattern", "prefilters", "selector", 'a "b"'])
def test_any_name_can_be_a_field(name):
    result = learned(["<h1>Mug</h1>", "<h1>Jug</h1>"], {name: "Mug", "name": "Mug"})
    assert result.found[url(1)] == {name: "Jug", "name": "Jug"}


@pytest.mark.parametrize("seed", range(25))
def test_text_stays_text_in_selectors_and_regexes(seed):
    chance = random.Random(seed)
    signs = [*"\"'\\()[]{}|*+?.^$/<>&#@,\xa0", "$1", "::text", '"]|//*["', "(?i)", "/tr"]

    def noise():
        return escape("".join(chance.choices(signs, k=4)))

    label, name, tail = f"Lot{noise()}code:", noise(), noise()
    template = chance.choice(
        [
            '<dl class="{name}"><dt>{label}</dt><dd data-x="{name}">{value}</dd></dl>',
            '<o:p id="{name}">{label} {value} {tail}</o:p>',
            '<p itemprop="{name}"><b>{label}</b> {value}</p>',
        ]
    )
    values = ["Alpha", "Beta", "Gamma"]
    pages = [
        template.format(name=name, label="Other:", value="Decoy", tail="") * number
        + template.format(name=name, label=label, value=value, tail=tail)
        for number, value in enumerate(values)
    ]
    result = learned(pages, {"lot": "Alpha"})
    assert [fields["lot"] for fields in extracted(result, pages)] == values, result.rules


def test_a_passage_may_have_other_things_between_its_paragraphs():
    def story(lines):
        return framed(f"<article>{each('<p>{}</p>', lines, '<div>Advert</div>')}</article>")

    pages = [story(PARAGRAPHS), story(PARAGRAPHS[1:])]
    result = learned(pages, {"story": "\n\n".join(PARAGRAPHS)})
    assert extracted(result, pages)[1] == {"story": "\n".join(PARAGRAPHS[1:])}
    mistyped = " ".join(PARAGRAPHS).replace("Fishermen", "Fisherman")
    with pytest.raises(ExampleError, match=r"differs at 'Fisherman, .* text is 'Fishermen, "):
        learned(pages, {"story": mistyped})


def test_a_value_after_many_separators_gets_a_regex_that_ends_on_any_text():
    lines = ["a | " * 30 + "Oak | x", "b | " * 30 + "Ash | y", "c | " * 29]
    pages = [f"<p class=cells>{line}</p>" for line in lines]
    result = learned(pages, {"wood": "Oak"})
    assert [fields["wood"] for fields in extracted(result, pages)] == ["Oak", "Ash", None]


def test_a_value_in_json_gets_a_rule_that_a_person_can_read():
    pages = [json_ld({"@type": "Product", "name": name}) for name in ("Mug", 'A 3" jug', "Café")]
    result = learned(pages, {"name": "Mug"})
    assert result.rules == {"name": "script[type='application/ld+json']::json(Product.name)"}
    assert [result.found[url(n)]["name"] for n in (1, 2)] == ['A 3" jug', "Café"]


def test_a_label_may_be_singular_or_plural():
    labels = {"Ann": "Author", "Bob": "Authors", "Cyd": "Author", "Dee": "Author"}
    pages = [f"<p><b>{label}:</b> <i>{name}</i></p>" for name, label in labels.items()]
    result = learned(pages, {"by": "Ann"})
    assert [fields["by"] for fields in extracted(result, pages)] == list(labels)
    assert list(result.rules) == ["by"]


def test_an_address_that_the_page_shows_is_read_as_shown():
    pages = [f'<a id=home href="http://{n}.example">http://{n}.example</a>' for n in "ab"]
    result = learned(pages, {"site": "http://a.example"}, others=False)
    assert extracted(result, pages)[1] == {"site": "http://b.example"}


def test_a_template_is_not_part_of_the_page():
    page = '<p>Photo:</p><template><b>Photo:</b><img src="/a.png"></template><img src="/b.png">'
    assert learned([page], {"photo": "/b.png"}).warnings == ()
    with pytest.raises(ExampleError, match="is not on the page"):
        learned([page], {"photo": "/a.png"})


@pytest.mark.parametrize("usual", ["<dl><dt>Weight</dt><dd>{}</dd></dl>", "<p>Weight: {}</p>"])
def test_a_rule_that_is_null_beside_the_values_label_gives_a_warning(usual):
    facts = [usual.format("2 kg"), usual.format("3 kg"), "", "<ul><li><b>WEIGHT:</b> 4 kg</ul>"]
    pages = [framed(f"<h1>Mug {n}</h1>{each}") for n, each in enumerate([*facts, facts[1]])]
    (warning,) = learned(pages, {"name": "Mug 0", "weight": "2 kg"}).warnings
    assert "nothing on 1 of the pages that show 'Weight" in warning and url(3) in warning


def test_a_price_is_not_read_from_where_it_is_struck_through():
    prices = ["<b>$5</b>", "<s><b>$9</b></s> <b>$6</b>", "<b>$7</b>"]
    pages = [framed(f"<p class=price>{each}</p>") for each in prices]
    result = learned(pages, {"price": "$5"})
    assert [fields["price"] for fields in extracted(result, pages)] == ["$5", "$6", "$7"]
