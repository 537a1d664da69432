"""A small shop is redesigned, and its rules must give today's values from yesterday's."""

import json

import pytest

from crawlpolicy.rules import Rules
from crawlpolicy.rules.induction.regions import Region
from crawlpolicy.rules.repair import RememberedPage, repair
from tests.extraction.pages import document, framed

THINGS = "Kettle Lamp Planter Tray Knife Teapot Ladle Sieve Whisk Grater Colander Mortar"
YESTERDAY = [
    {
        "id": n,
        "name": f"Copper {thing}",
        "price": f"{1000 + 37 * n:,}.50",
        "was": f"{1500 + 41 * n:,}.00" if n % 4 == 1 else None,
        "stock": "Sold out" if n % 3 == 0 else "In stock",
        "reviews": [(f"Buyer {chr(65 + n)}{k}", f"Good {thing}, {k} of 5") for k in range(n % 4)],
    }
    for n, thing in enumerate(THINGS.split())
]
DIGITS = {"type": "replace", "args": ["[^0-9.]", ""]}
PRICE = {"selector": ".price", "filters": [DIGITS]}


def today(**changes):
    """The goods, with the fields of some changed: `today(price={3: "9.00"})`."""
    return [
        good | {name: each[good["id"]] for name, each in changes.items() if good["id"] in each}
        for good in YESTERDAY
    ]


def when(value, template):
    return template.format(value) if value else ""


def old(good):
    reviews = "".join(f"<p class=review><b>{by}</b> <q>{text}</q>" for by, text in good["reviews"])
    return f"""<div class=good><h1>{good["name"]}</h1><img class=main src=/{good["id"]}.jpg>
    <span class=price>${good["price"]}</span>{when(good["was"], "<i class=rrp>${}</i>")}
    <p class=stock>{good["stock"]}</p><div class=about><p>The {good["name"]} is made by hand.
    <p class=ad>Buy two</p><p>It lasts for {good["id"] + 2} years.</div>{reviews}</div>"""


def new(good):
    reviews = "".join(f"<li><em>{text}</em><cite>{by}</cite>" for by, text in good["reviews"])
    return f"""<section class=k1><h1>{good["name"]}</h1><figure><img src=/{good["id"]}.jpg></figure>
    <div class=k2>{when(good["was"], "<del><b>${}</b></del>")} <b>${good["price"]}</b></div>
    <select><option>In stock</select><span class=k3>{good["stock"]}</span>
    <div class=k4><p>The {good["name"]} is made by hand.</p><aside class=promo>Join us</aside>
    <p>It lasts for {good["id"] + 2} years.</div><ol>{reviews}</ol></section>"""


def pages(layout, goods, per_page=1):
    groups = (goods[start : start + per_page] for start in range(0, len(goods), per_page))
    return [
        document(framed("".join(map(layout, group))), f"https://shop.example/p/{number}")
        for number, group in enumerate(groups)
    ]


def items(source, page):
    rules, region = Rules.parse(json.loads(json.dumps(source))), Region.of(page)
    rules.prefilter(region.tree, page.url)
    starts = region.records(rules.rows) if rules.rows else [region]
    return [rules.apply(region.tree, page.url, each.record) for each in starts]


def repaired(source, layout=new, goods=YESTERDAY, per_page=1):
    both = zip(pages(old, YESTERDAY, per_page), pages(layout, goods, per_page), strict=True)
    return repair(Rules.parse(source), [RememberedPage(b, items(source, a)) for a, b in both])


def check(source, layout=new, goods=YESTERDAY, per_page=1):
    """The new rules must give what the old ones would, had the site kept its design."""
    result = repaired(source, layout, goods, per_page)
    found = [items(result.rules, page) for page in pages(layout, goods, per_page)]
    assert found == [items(source, page) for page in pages(old, goods, per_page)], result
    return result


def states(result):
    return {finding.name: finding.state for finding in result.findings}


def test_broken_rules_are_mended_though_some_values_have_changed():
    source = {"name": "h1", "price": PRICE, "rrp": ".rrp", "stock": ".stock", "shop": {"value": 1}}
    goods = today(price={0: "7.00", 7: "2,001.00"}, stock={4: "Sold out"})
    result = check(source, goods=goods)
    assert list(result.rules) == list(source)
    assert [name for name, state in states(result).items() if state == "kept"] == ["name", "shop"]
    assert DIGITS in result.rules["price"]["filters"]
    price = result.findings[1]
    assert price.agreement == (10, 12) and 0 < price.checked[1] <= 6
    assert not [each for each in result.warnings if "'stock'" not in each]


@pytest.mark.parametrize("form", ["Sold out: {}", "{} [updated]"])
@pytest.mark.parametrize("changed", [[0], [1, 4], [2, 7, 11]])
def test_what_has_been_added_to_a_few_values_is_not_cut_off_again(form, changed):
    goods = today(name={n: form.format(YESTERDAY[n]["name"]) for n in changed})

    def layout(good):
        return f"<h2 class=k>{good['name']}</h2><p>${good['price']}"

    result = check({"name": ".good h1"}, layout, goods)
    assert result.findings[0].agreement == (12 - len(changed), 12)
    assert "gives more than the old value" in result.warnings[0]


@pytest.mark.parametrize("grown", [range(3), range(4, 7), range(9, 12)])
def test_a_text_is_not_cut_to_its_first_paragraph_where_most_have_only_one(grown):
    def text(good, more=""):
        second = f"<p>It lasts for {good['id'] + 2} years." * (good["id"] % 6 == 1)
        return f"<p>The {good['name']} is made by hand.{second}{more}"

    def layout(good):
        return f"<div class=k>{text(good, '<p>Now in blue.' * (good['id'] in grown))}</div>"

    before = pages(lambda good: f"<div class=about>{text(good)}</div>", YESTERDAY)
    now = pages(layout, YESTERDAY)
    source = {"text": ".about"}
    remembered = [RememberedPage(b, items(source, a)) for a, b in zip(before, now, strict=True)]
    rules = repair(Rules.parse(source), remembered).rules
    assert [items(rules, page) for page in now] == [items({"text": ".k"}, page) for page in now]


def test_rules_that_work_are_left_as_they_are_whatever_has_changed():
    source = [{"urlPattern": "/p/", "api": "x", "rules": [{"name": "price", **PRICE}]}]
    result = repaired(source, old, today(price={n: f"{n}.10" for n in range(12)}))
    assert result.rules == source[0]
    assert result.warnings == ("the rule for 'price' agrees on only 0 of 12 pages",)


def test_the_long_form_keeps_its_form_and_its_filters():
    photo = {"type": "attribute", "args": ["src"]}
    rules = [
        {"name": "photo", "selector": "img.main", "filters": [photo]},
        {"name": "about", "selector": ".about", "filters": [{"type": "exclude", "args": [".ad"]}]},
        {"name": "stock", "selector": ".stock"},
    ]
    result = check({"urlPattern": "/p/", "prefilters": ["nav"], "rules": rules})
    assert (result.rules["urlPattern"], result.rules["prefilters"]) == ("/p/", ["nav"])
    assert result.rules["rules"][0]["filters"] == [photo]


@pytest.mark.parametrize(
    ("form", "reduced"),
    [
        ("<s>${}</s>", [2]),
        ("<s>${}</s>", [3]),
        ("<b class=oldPrice>${}</b>", [6, 7, 11]),
        ("Was: <b>${}</b>", [3]),
        ("<b class=price--regular>${}</b>", [2]),
        ("<b>RRP ${}</b>", [6, 7, 11]),
    ],
)
def test_a_sale_gives_the_new_price_and_not_the_one_that_is_remembered(form, reduced):
    def layout(good):
        was = YESTERDAY[good["id"]]["price"] if good["id"] in reduced else None
        return f"<h1>{good['name']}</h1><p class=k>{when(was, form)} <b>${good['price']}</b></p>"

    goods = today(price=dict.fromkeys(reduced, "800.00"))
    check({"price": PRICE}, layout, goods)


def test_a_list_price_that_agrees_on_every_page_is_not_the_price():
    def layout(good):
        usual = YESTERDAY[good["id"]]["price"]
        return f"<p>List price: <i class=price>${usual}</i><p><b class=k>${good['price']}</b>"

    goods = today(price={3: "900.00"})
    result = repaired({"cost": ".good > span"}, layout, goods)
    assert result.rules == {"cost": ".k"}


@pytest.mark.parametrize(
    ("markup", "cause"),
    [
        ("<del>${price}</del> <b>$5.00</b>", "before a reduction"),
        ("<p>Ask us for the price", "not found"),
        ("<p class=bestseller>$1,037.50", "agrees on only 1 of 12"),
    ],
)
def test_no_rule_is_written_for_a_value_that_is_gone(markup, cause):
    result = repaired(
        {"name": "h1", "price": PRICE}, lambda g: f"<h1>{g['name']}</h1>{markup}".format(**g)
    )
    assert result.rules == {"name": "h1"}
    assert result.findings[1].state == "unsupported" and cause in result.findings[1].detail


def test_a_field_is_not_mended_with_another_that_is_mostly_the_same():
    source = [{"rules": {"cost": ".price", "usual": ".price"}}, {"rules": {"usual": ".rrp"}}]
    result = repaired(source, lambda good: f"<b class=k>${good['was'] or good['price']}</b>")
    assert result.rules == {"rules": {"usual": ".k"}}
    assert "values of 'usual'" in result.findings[0].detail


def test_a_menu_is_not_taken_for_a_value_that_most_pages_had():
    result = repaired({"stock": ".stock"}, lambda good: "<p class=filter>In stock</p>")
    assert (result.rules, states(result)) == (None, {"stock": "unsupported"})


def test_a_rule_that_now_finds_something_else_is_replaced():
    def layout(good):
        return f"<b class=price>${good['id']}.99</b> to send. <i class=k>${good['price']}</i>"

    assert check({"price": ".price"}, layout).rules == {"price": ".k"}


def test_an_old_rule_stays_for_the_pages_that_are_not_yet_redesigned():
    result = check({"stock": ".stock", "price": PRICE}, lambda g: (old, new)[g["id"] % 2](g))
    assert Rules.parse(result.rules).names == ("stock", "price")


def test_each_url_pattern_is_mended_from_its_own_pages():
    source = [{"rules": {"x": "h1"}}, {"urlPattern": r"/p/\d$", "rules": {"x": ".stock"}}]
    assert check(source).rules[0] == source[0]


def test_lists_and_nested_rules_are_mended():
    reviews = {
        "selector": ".review",
        "rules": [{"name": "by", "selector": "b"}, {"name": "text", "selector": "q"}],
    }
    goods = today(reviews={3: [("Newcomer", "Fine"), *YESTERDAY[3]["reviews"]]})
    result = check({"reviews": reviews, "buyers": [".review b"]}, goods=goods)
    assert set(states(result)) == {"reviews", "reviews.by", "reviews.text", "buyers"}


@pytest.mark.parametrize("per_page", [4, 12])
def test_rows_are_found_again_though_they_have_moved(per_page):
    source = {"rows": ".good", "rules": {"name": "h1", "price": PRICE, "rrp": ".rrp"}}
    goods = today(price={5: "7.00"})
    result = check(source, goods=[goods[-1], *goods[:-1]], per_page=per_page)
    assert states(result) == dict.fromkeys(["rows", "price", "rrp"], "repaired") | {"name": "kept"}


def test_the_rules_for_the_records_own_pages_are_left_alone():
    source = [{"rows": ".good", "rules": {"name": "h1"}}, {"rules": {"sku": ".sku"}}]
    (page,), rows = pages(new, YESTERDAY, 12), [{"name": g["name"], "sku": "K"} for g in YESTERDAY]
    result = repair(Rules.parse(source), [RememberedPage(page, rows)], has_details=True)
    assert (result.findings[0].agreement, result.rules[1]) == ((12, 12), source[1])
    assert result.warnings == ("the rules for the records' own pages are not checked",)


def test_rows_that_are_gone_leave_no_rules():
    result = repaired({"rows": ".good", "rules": {"name": "h1"}}, lambda g: "<p>Shut", per_page=6)
    assert (result.rules, states(result)) == (None, {"rows": "unsupported"})
