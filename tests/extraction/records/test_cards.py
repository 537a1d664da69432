"""Which boxes of a page are its cards, and what each one says."""

import json

import pytest

from tests.extraction.pages import PROSE, busy, fields_of, framed, json_ld
from tests.extraction.records.rows import SITE, column, fields, read, several

CARD = (
    '<div class="card"><a href="/p/{n}"><img src="/{n}.jpg"></a><h3><a href="/p/{n}">Kettle {n}'
    '</a></h3><span class="price">£{n}9.00</span></div>'
)
LAYOUTS = {
    "cards": CARD,
    "a link around each": '<a href="/p/{n}"><div><img src="/{n}.jpg"></div><div>Kettle {n}</div>'
    "<div>£{n}9.00</div></a>",
    "inline links": '<a class="c" href="/p/{n}"><img src="/{n}.jpg"><span>Kettle {n}</span> '
    "<span>£{n}9.00</span></a>",
    "a button for a link": '<div class="x"><div>Neu</div><div>Kettle {n}</div><div>{n}9,00 €</div>'
    '<a href="/p/{n}">Zum Angebot</a></div>',
    "a file for a link": '<li><b>Kettle {n}</b> <a href="/p/{n}">PDF</a></li>',
    "a brand above the name": '<li><a href="/brand/{n}" class="brand-name">Maker {n}</a><p>'
    '<a href="/p/{n}">Kettle {n}</a></p><a href="/cart?add={n}">Add to basket</a></li>',
    "headings and paragraphs": '<h3><a href="/p/{n}">Kettle {n}</a></h3><p>Boils {n} litres of '
    "water in less time than it takes to find the tea.</p>",
    "terms": '<dt><a href="/p/{n}">Kettle {n}</a></dt><dd>Boils {n} litres of water at once.</dd>',
    "lines": '0{n}.05.2024 <a href="/p/{n}">Kettle {n}</a> (steel)<br>',
    "a script for a link": '<div class="c" data-href="/p/{n}"><h3>Kettle {n}</h3><p>£9</p></div>',
}


@pytest.mark.parametrize("frame", [framed, busy])
@pytest.mark.parametrize("layout", LAYOUTS)
def test_layout(frame, layout):
    found = fields(frame(f"<h1>Kettles</h1><div>{several(LAYOUTS[layout])}</div>"))
    assert [(each["title"], each["url"]) for each in found] == [
        (f"Kettle {n}", f"{SITE}/p/{n}") for n in range(1, 6)
    ]


@pytest.mark.parametrize("frame", [framed, busy])
@pytest.mark.parametrize("count", [0, 1, 2])
def test_a_last_page_with_few_cards(frame, count):
    cards = several(CARD, range(count)) or "<p>Nothing was found.</p>"
    found = read(frame(f'<h1>Kettles</h1><div class="grid">{cards}</div>'))
    assert [each.link for each in found.records] == [f"{SITE}/p/{n}" for n in range(count)]
    assert bool(found.note) == (count == 0)


@pytest.mark.parametrize("frame", [framed, busy])
def test_a_text_has_no_records(frame):
    parts = several(f'<div class="part"><h2>Part {{n}}</h2>{PROSE}</div>', (1, 2, 3))
    cited = several(f'<p>{PROSE[3:140]} <a href="/source/{{n}}">here</a>.</p>')
    assert fields(frame(f"<h1>Ice</h1>{parts}")) == []
    assert fields(frame(f"<h1>Ice</h1>{cited}")) == []


@pytest.mark.parametrize(
    ("markup", "expected"),
    [
        ("<del>£30.00</del> <ins>£24.50</ins>", {"price": "24.50", "regular_price": "30.00"}),
        ("<p>Was $30</p><p>Now $24</p>", {"price": "24", "regular_price": "30", "currency": "USD"}),
        ("<p class=price>$18.00 – $45.00</p>", {"price": "18.00", "regular_price": None}),
        ("<p>Save $5</p><p>$24</p><p>+ $3 shipping</p>", {"price": "24"}),
        ("<p>1.299,00 €</p><p>Ausverkauft</p>", {"price": "1299.00", "availability": "OutOfStock"}),
        (
            "<p>$9</p><button>Add to cart</button><p hidden>Sold out</p>",
            {"availability": "InStock"},
        ),
        ("<p>The town paid $40 for each of its new lamps.</p>", {"price": None}),
        ("<p>3 March 2024</p>", {"date": "2024-03-03", "summary": None}),
        ("<p>2 days ago</p>", {"date": "2025-06-08"}),
        ('<time datetime="2024-03-03T10:00">Sunday</time>', {"date": "2024-03-03T10:00"}),
        ('<img src="/blank.gif" data-src="/k.jpg">', {"image": f"{SITE}/k.jpg"}),
    ],
)
def test_fields(markup, expected):
    page = framed(f'<div class="k"><h3><a href="/p/1">Kettle</a></h3>{markup}</div>')
    [found] = fields(page, ".k")
    assert {name: found[name] for name in expected} == expected


def test_a_lead_story_above_a_grid():
    story = '<article><h3><a href="/news/{n}">Story {n}</a></h3><p>On day {n}.</p></article>'
    lead = '<div class="hero"><img src="/0.jpg"><h2><a href="/news/0">The big one</a></h2></div>'
    advert = '<div><img src="/a.jpg"><h2><a href="/shop/offers/1">Subscribe now</a></h2></div>'
    page = framed(f"<h1>News</h1>{advert}{lead}<section>{several(story)}</section>")
    assert column("title", page) == ["The big one", *(f"Story {n}" for n in range(1, 6))]


def test_the_rows_of_a_grid_are_not_its_cards():
    rows = (f'<div class="row">{several(CARD, range(n, n + 3))}</div>' for n in (1, 4, 7))
    assert len(fields(busy(f"<h1>Kettles</h1>{''.join(rows)}"))) == 9


def test_the_sections_of_a_long_listing_are_not_its_cards():
    shelves = (
        f'<div class="shelf"><h2>Shelf</h2>{several(CARD, range(n, n + 2))}</div>'
        for n in range(0, 80, 2)
    )
    assert len(fields(framed(f"<h1>Kettles</h1>{''.join(shelves)}"))) == 80


def test_cards_that_lead_nowhere():
    quote = (
        '<div class="quote"><span class="text">Saying number {n} is as true as any.</span>'
        '<p>by <small>Ann</small> <a href="/author/ann-{n}">(about)</a></p></div>'
    )
    found = read(framed(f"<h1>Sayings</h1>{several(quote)}")).records
    assert [each.link for each in found] == [None] * 5
    assert len({each.key for each in found}) == 5


def test_what_is_declared_fills_the_cards_in():
    listed = [
        {"item": {"name": f"Kettle {n}", "url": f"/p/{n}", "offers": {"availability": "SoldOut"}}}
        for n in (1, 2, 6)
    ]
    page = framed(several(CARD), json_ld({"@type": "ItemList", "itemListElement": listed}))
    assert column("availability", page) == ["OutOfStock"] * 2 + [None] * 3 + ["OutOfStock"]


@pytest.mark.parametrize(
    "script",
    [
        '<script id="__NEXT_DATA__" type="application/json">{}</script>',
        "<script>window.__STATE__ = {};</script>",
    ],
)
def test_the_data_of_an_empty_shell(script):
    entries = [{"id": n, "name": f"Kettle {n}", "price": n + 0.5} for n in range(3)]
    menu = [{"name": f"Topic {n}", "href": f"/t/{n}"} for n in range(20)]
    data = {"props": {"menu": {"items": menu}, "queries": [{"state": {"kettles": entries}}]}}
    page = f'<div id="root"></div>{script.format(json.dumps(data))}'
    assert fields(page) == [{"url": f"{SITE}/list"} | entry for entry in entries]


def test_a_list_has_the_same_fields_in_its_items():
    page = framed(f"<h1>Kettles</h1>{several(CARD)}<a href='?page=2'>Next</a>")
    item = fields_of(page, "list", url=f"{SITE}/list")
    assert item["next_page"] == f"{SITE}/list?page=2"
    for entry, record in zip(item["items"], fields(page), strict=True):
        assert {name: entry.get(name) for name in record} == record


@pytest.mark.parametrize(
    ("words", "total"),
    [
        ("Showing 1–5 of 300 results", 300),
        ("Showing <b>1</b> to <b>5</b> of <b>1,234</b>", 1234),
        ("Artikel 1-5 von 1.234", 1234),
        ("Näytetään 1–5, yhteensä 77", 77),
        ("全300件中 1～5件", 300),
        ("Showing 1–6 of 300", 300),
        ("Showing 5 of 300 kettles", 300),
        ("230 rows", 230),
        ("Найдено 41 товар", 41),
        ("Page 5 of 9", None),
        ("Today is 01-05-2026", None),
        ("Pages 1-5 of 9", None),
        ("About 300 results", None),
        ("1,000+ results", None),
        ("24 products per page", None),
        ("Rated 4.5 of 5, or 5 of 10", None),
        ("Delivery in 1-5 days for orders of 50", None),
        ("40 products</p><p>90 products", None),
        ('<a href="/sale">40 products</a>', None),
    ],
)
def test_stated_total(words, total):
    page = framed(f"<h1>Kettles</h1><p>{words}</p><div>{several(CARD)}</div>")
    assert read(page).stated_total == total


def test_a_summary_that_most_cards_share_is_kept_and_a_label_that_all_have_is_not():
    card = CARD.replace("</div>", '<p class="about">{{}}</p><p class="more">See it here</p></div>')
    texts = ["A plain steel kettle"] * 4 + ["A kettle of copper"]
    page = framed(f"<h1>Kettles</h1><div>{several(card).format(*texts)}</div>")
    assert column("summary", page) == texts


def test_a_card_whose_title_links_to_itself_has_that_address():
    card = (
        '<article><h2 id="k{n}"><a href="#k{n}">Kettle {n}</a></h2><p>It boils {n} litres, as '
        '<a href="/tests/{n}">our test</a> has shown.</p></article>'
    )
    page = framed(f"<h1>Kettles</h1><div>{several(card)}</div>")
    assert column("url", page, "article") == [f"{SITE}/list#k{n}" for n in range(1, 6)]


@pytest.mark.parametrize(
    ("markup", "expected"),
    [
        ('<p>Unavailable</p><span class="btn disabled">Add to cart</span>', "OutOfStock"),
        ('<p class="outofstock">Loppu</p><button>Add to cart</button>', "OutOfStock"),
        ('<p><a class="btn disabled">Add to cart</a></p>', None),
        ("<p>Back in stock</p>", "InStock"),
        ("<p>Tell me when it is back in stock</p>", None),
        ("<p>Available</p>", "InStock"),
    ],
)
def test_a_cards_stock(markup, expected):
    cards = several(CARD.replace("</div>", f"{markup}</div>"))
    assert column("availability", framed(f"<h1>Kettles</h1><div>{cards}</div>")) == [expected] * 5


@pytest.mark.parametrize("long", [[1], [1, 2, 3, 4]])
def test_a_title_that_is_cut_short_is_given_whole(long):
    titles = [f"A kettle for the {n} cups" if n in long else f"Pot {n}" for n in range(1, 6)]
    cards = "".join(
        CARD.replace(">Kettle {n}", f' title="{title}">{title[:16]}{" …" * (n in long)}')
        .replace("<img", f'<img alt="{title}"')
        .format(n=n)
        for n, title in enumerate(titles, 1)
    )
    found = fields(framed(f"<h1>Kettles</h1><div>{cards}</div>"))
    assert [(each["title"], each["summary"]) for each in found] == [(t, None) for t in titles]


@pytest.mark.parametrize("age", ["a minute ago", "5 minutes ago", "1 week, 1 day ago"])
def test_an_age_is_no_summary(age):
    cards = several(CARD, [1]).replace("</div>", f"<p>{age}</p></div>") + several(CARD, [2, 3])
    assert column("summary", framed(f"<h1>Kettles</h1><div>{cards}</div>")) == [None] * 3
