"""Single fields, on pages where something nearby could be taken for them."""

import pytest

from tests.extraction.pages import PROSE, fields_of, framed, json_ld, subset

CART = "<button>Add to cart</button>"
DATED = '<time datetime="2020-01-02">2 January 2020</time>'
AGENCY = {"@type": "Organization", "name": "Ports and Harbours Office"}
PEOPLE = [{"name": "García Márquez, Gabriel José"}, {"name": "Ann Lee"}]
UNPAID = {"currency": "GBP", "value": {"minValue": 0, "maxValue": "0.00", "unitText": "YEAR"}}
LAZY_PLAYER = '<iframe src="about:blank" data-src="https://tube.example/embed/9"></iframe>'
WEIGHT = {"name": "Weight", "value": 1.2, "unitText": "kg"}


def offer(price):
    return {"offers": {"price": price, "priceCurrency": "EUR"}}


@pytest.mark.parametrize(
    ("kind", "markup", "declared", "field", "expected"),
    [
        ("product", '<p class="price">1.299 €</p>', offer("1.299"), "price", "1299"),
        ("product", '<p class="price">24,99 €</p>', offer(24.992), "price", "24.99"),
        ("product", f"<p>Niet op voorraad</p>{CART}", {}, "availability", "OutOfStock"),
        ("product", f'{CART}<div class="related">Sold out</div>', {}, "availability", "InStock"),
        ("product", "", {"additionalProperty": WEIGHT}, "specs", {"Weight": "1.2 kg"}),
        ("article", f'{PROSE}<div id="comments">{DATED}</div>', {}, "date_published", None),
        ("article", f"{PROSE}<aside><ul><li>{DATED}</ul></aside>", {}, "date_published", None),
        ("article", f"<aside>{DATED}</aside>{PROSE}", {}, "date_published", "2020-01-02"),
        ("article", PROSE, {"author": AGENCY}, "authors", [AGENCY["name"]]),
        ("article", PROSE, {"author": PEOPLE}, "authors", [each["name"] for each in PEOPLE]),
        ("article", "<p>By Ann Lee, Staff Writer</p>", {}, "authors", ["Ann Lee"]),
        ("article", "<p>Par Jean Dupont, publié le 5 mars 2024", {}, "authors", ["Jean Dupont"]),
        ("video", '<video src="v.mp4"></video><p>Duration: 3:25</p>', {}, "duration", 205),
        ("job", "<p>Remote: Yes</p>", {}, "remote", True),
        ("job", "<p>Remote: No</p>", {}, "remote", False),
        ("job", "", {"@type": "JobPosting", "title": "Remote Sensing Analyst"}, "remote", None),
        ("job", "", {"@type": "JobPosting", "title": "Analyst (Remote)"}, "remote", True),
        ("job", "", {"@type": "JobPosting", "baseSalary": UNPAID}, "salary", None),
        ("video", LAZY_PLAYER, {}, "embed_url", "https://tube.example/embed/9"),
    ],
)
def test_field(kind, markup, declared, field, expected):
    head = json_ld({"@type": kind.title(), **declared}) if declared else ""
    assert fields_of(framed(f"<h1>Kettle</h1>{markup}", head), kind)[field] == expected


@pytest.mark.parametrize(
    ("markup", "expected"),
    [("", ["1.jpg", "2.jpg"]), ('<img src="pixel-8.jpg" width=800 height=800>', ["pixel-8.jpg"])],
)
def test_images_of_a_product(markup, expected):
    head = json_ld({"@type": "Product", "image": ["1.jpg", "2.jpg"]})
    images = fields_of(framed(f"<h1>Phone</h1>{markup}{PROSE}", head), "product")["images"]
    assert [url.rpartition("/")[2] for url in images] == expected


@pytest.mark.parametrize(
    ("language", "kind", "shown", "expected"),
    [
        ("en-ZA", "product", "R349.00", {"price": "349.00", "currency": "ZAR"}),
        ("en-ZA", "product", "R 1 349,50", {"price": "1349.50", "currency": "ZAR"}),
        ("en-ZA", "product", "Fits the Canon R50", {"price": None}),
        ("en-GB", "product", "£3.350", {"price": "3.35", "currency": "GBP"}),
        ("de-1996", "page", "", {"language": "de-1996"}),
        ("zh_hant_tw", "page", "", {"language": "zh-Hant-TW"}),
        ("es-419", "page", "", {"language": "es-419"}),
        ("tr", "article", "4 ARALIK 2024", {"date_published": "2024-12-04"}),
        ("tr", "article", "4 NİSAN 2024", {"date_published": "2024-04-04"}),
    ],
)
def test_local_conventions(language, kind, shown, expected):
    fields = fields_of(framed(f"<h1>Kettle</h1><p>{shown}</p>{PROSE}", lang=language), kind)
    assert subset(fields, expected) == expected


def test_the_label_of_a_trail_is_no_breadcrumb():
    trail = '<div class="breadcrumbs">You are here: <a href="/">Home</a> › <a href="/k">Kettles</a>'
    page = framed(f"{trail}</div><h1>Kettle</h1><p class=price>$24.00</p>")
    assert fields_of(page, "product")["breadcrumbs"] == ["Home", "Kettles"]


def test_the_items_of_a_check_list_are_content():
    tasks = '<li><label><input type="checkbox" checked>Boil the water</label>'
    tasks += '<li><label><input type="checkbox">Warm the pot</label>'
    page = framed(f"<h1>Tea</h1>{PROSE}<ul>{tasks}</ul>{PROSE}")
    markdown = fields_of(page, "page", include=["markdown"])["markdown"]
    assert "- [x] Boil the water\n- [ ] Warm the pot" in markdown


def test_a_logo_that_the_title_has_in_brackets_is_no_headline():
    page = (
        '<title>Notes [Pantry Wiki]</title><header><h1><a href="/wiki?id=start">Pantry Wiki</a>'
        f"</h1><h3>User Tools</h3></header><main><h1>Notes</h1>{PROSE}</main>"
    )
    fields = fields_of(page, "page")
    assert (fields["title"], "Tools" in fields["text"]) == ("Notes", False)
