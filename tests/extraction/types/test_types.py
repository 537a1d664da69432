"""Each type is detected and read, from structured data and from the page alone."""

import pytest

from tests.extraction.pages import PARAGRAPHS, PROSE, fields_of, framed, json_ld, subset

SITE = "https://site.example"
CRUMBS = {
    "@type": "BreadcrumbList",
    "itemListElement": [
        {"@type": "ListItem", "position": 2, "item": {"@id": "/b", "name": "Coast"}},
        {"@type": "ListItem", "position": 1, "name": "News"},
    ],
}
PLACE = {
    "@type": "Place",
    "name": "Town Hall",
    "address": {"streetAddress": "1 Quay", "addressLocality": "Bergen", "addressCountry": "NO"},
}
POSTS = [
    {"author": "ann", "date": "2024-03-01", "text": "My bread never rises. What am I doing wrong?"},
    {"author": "bob", "date": "2024-03-02", "text": "Your yeast is probably too old."},
    {"author": "ann", "date": "2024-03-03", "text": "That was it, thanks."},
]
ENTRIES = [
    {
        "title": f"Walk number {n}",
        "url": f"{SITE}/walks/{n}",
        "summary": f"A walk of {n} miles along the shore.",
        "image": f"{SITE}/{n}.jpg",
    }
    for n in range(2, 7)
]


def repeat(template, values):
    return "".join(template.format(**each) for each in values)


CASES = {
    "article, declared": (
        f"<article><h1>The frozen harbour</h1>{PROSE}</article>",
        "<title>The frozen harbour | Courier</title>"
        '<meta property="og:site_name" content="Courier">'
        + json_ld(
            {
                "@type": "NewsArticle",
                "author": [{"@id": "#ann"}, "Bo Li"],
                "datePublished": "2024-03-01T10:00:00Z",
                "dateModified": "2024-03-02 08:00:00+0100",
                "keywords": "ice, ferries",
            },
            {"@type": "Person", "@id": "#ann", "name": "Ann Berg"},
            CRUMBS,
        ),
        {
            "title": "The frozen harbour",
            "text": "\n".join(PARAGRAPHS),
            "authors": ["Ann Berg", "Bo Li"],
            "date_published": "2024-03-01T10:00:00Z",
            "date_modified": "2024-03-02T08:00:00+01:00",
            "site_name": "Courier",
            "tags": ["ice", "ferries"],
            "breadcrumbs": ["News", "Coast"],
        },
    ),
    "article, shown": (
        '<p class="breadcrumbs"><a href="/">Home</a> › <a href="/n">News</a></p>'
        "<h1>The frozen harbour</h1><p>By Ann Berg and Bo Li on 1 March 2024</p>"
        f'{PROSE}<p><a rel="tag" href="/t">ice</a></p>',
        "",
        {
            "authors": ["Ann Berg", "Bo Li"],
            "date_published": "2024-03-01",
            "date_modified": None,
            "tags": ["ice"],
            "breadcrumbs": ["Home", "News"],
        },
    ),
    "product, declared": (
        "<h1>Wool hat</h1><p>A warm hat.</p>",
        json_ld(
            {
                "@type": "ProductGroup",
                "name": "Wool hat",
                "brand": {"@type": "Brand", "name": "Nord"},
                "aggregateRating": {"ratingValue": 4.5},
                "additionalProperty": [{"name": "Material", "value": "Wool"}],
                "hasVariant": [
                    {
                        "@type": "Product",
                        "sku": sku,
                        "gtin13": "4006381333931",
                        "offers": {"price": price, "priceCurrency": "EUR", "availability": stock},
                    }
                    for sku, price, stock in [
                        ("H-S", "19.90", "https://schema.org/InStock"),
                        ("H-L", 21, "http://schema.org/SoldOut"),
                    ]
                ],
            }
        ),
        {
            "name": "Wool hat",
            "price": "19.90",
            "currency": "EUR",
            "availability": "InStock",
            "sku": "H-S",
            "gtin": "4006381333931",
            "brand": "Nord",
            "rating": 4.5,
            "specs": {"Material": "Wool"},
            "variants": [
                {"sku": "H-S", "price": "19.90", "availability": "InStock"},
                {"sku": "H-L", "price": "21", "availability": "OutOfStock"},
            ],
        },
    ),
    "product, microdata": (
        '<div itemscope itemtype="http://schema.org/Product"><h1 itemprop="name">Kettle</h1>'
        '<span itemprop="sku">K1</span><div itemprop="offers" itemscope>'
        '<span itemprop="price" content="1299.50">1.299,50</span>'
        '<meta itemprop="priceCurrency" content="SEK">'
        '<link itemprop="availability" href="https://schema.org/OutOfStock"></div></div>',
        "",
        {"price": "1299.50", "currency": "SEK", "sku": "K1", "availability": "OutOfStock"},
    ),
    "product, OpenGraph": (
        "<h1>Kettle</h1>",
        '<meta property="og:type" content="product">'
        '<meta property="product:price:amount" content="24.00">'
        '<meta property="product:price:currency" content="GBP">',
        {"name": "Kettle", "price": "24.00", "currency": "GBP", "sku": None, "availability": None},
    ),
    "product, shown": (
        "<h1>Wasserkocher</h1><p>Versand ab 4,95 €</p>"
        "<p><del>1.499,00 €</del> <b>1.299,00 €</b></p><p>Art.-Nr.: WK-200</p>"
        "<button>In den Warenkorb</button>"
        "<table><tr><th>Marke</th><td>Nord</td></tr><tr><th>EAN</th><td>4006381333931</td></tr>"
        "</table>",
        "",
        {
            "price": "1299.00",
            "regular_price": "1499.00",
            "currency": "EUR",
            "sku": "WK-200",
            "gtin": "4006381333931",
            "brand": "Nord",
            "availability": "InStock",
            "specs": {"Marke": "Nord", "EAN": "4006381333931"},
        },
    ),
    "image, declared": (
        '<h1>Harbour at dawn</h1><img src="/small.jpg">',
        json_ld(
            {
                "@type": "ImageObject",
                "contentUrl": "/full.jpg",
                "caption": "Boats",
                "width": "4000 px",
                "height": {"@type": "QuantitativeValue", "value": 3000},
            }
        ),
        {"image_url": f"{SITE}/full.jpg", "caption": "Boats", "width": 4000, "height": 3000},
    ),
    "image, shown": (
        '<h1>Dawn</h1><figure><img src="/dawn.jpg" width="1200" height="800">'
        "<figcaption>Boats at dawn</figcaption></figure>",
        "",
        {"image_url": f"{SITE}/dawn.jpg", "caption": "Boats at dawn", "width": 1200},
    ),
    "video, declared": (
        "<h1>Tying knots</h1><p>Five knots.</p>",
        json_ld(
            {
                "@type": "VideoObject",
                "name": "Tying knots",
                "contentUrl": "/knots.mp4",
                "embedUrl": "/embed/7",
                "duration": "PT1M30S",
                "uploadDate": "2024-03-01",
                "author": {"name": "Ann"},
            }
        ),
        {
            "video_url": f"{SITE}/knots.mp4",
            "embed_url": f"{SITE}/embed/7",
            "duration": 90,
            "authors": ["Ann"],
            "date_published": "2024-03-01",
        },
    ),
    "video, shown": (
        '<h1>Knots</h1><video><source src="k.webm"></video><span class="duration">2:05</span>',
        "",
        {"video_url": f"{SITE}/section/k.webm", "embed_url": None, "duration": 125},
    ),
    "discussion, declared": (
        "<h1>Flat bread</h1>",
        json_ld(
            {
                "@type": "DiscussionForumPosting",
                "author": {"name": "ann"},
                "datePublished": "2024-03-01",
                "text": f"<p>{POSTS[0]['text']}</p>",
                "comment": [
                    {"author": post["author"], "dateCreated": post["date"], "text": post["text"]}
                    for post in POSTS[1:]
                ],
            }
        ),
        {"posts": POSTS, "participants": ["ann", "bob"]},
    ),
    "discussion, shown": (
        "<h1>Flat bread</h1>"
        + repeat(
            '<div class="post"><div><a class="username" href="/u/{author}">{author}</a>'
            '<p>Posts: 12</p><time datetime="{date}">a while ago</time></div>'
            '<div class="post-body"><p>{text}</p></div><a href="#r">Reply</a></div>',
            POSTS,
        ),
        "",
        {"posts": POSTS, "participants": ["ann", "bob"]},
    ),
    "discussion, nested": (
        "<h1>Flat bread</h1>"
        + repeat('<div class="comment"><b class="author">{author}</b> {date}<p>{text}</p>', POSTS)
        + "</div>" * 3,
        "",
        {"posts": POSTS},
    ),
    "list, declared": (
        "<h1>Walks</h1>",
        json_ld(
            {
                "@type": "ItemList",
                "itemListElement": [
                    {"item": {**entry, "name": entry["title"], "description": entry["summary"]}}
                    for entry in ENTRIES
                ],
            }
        ),
        {"items": ENTRIES},
    ),
    "list, shown": (
        "<h1>Walks</h1>"
        + repeat(
            '<article><img src="{image}"><h2><a href="{url}">{title}</a></h2><p>{summary}</p>'
            '<span class="author">Ann</span></article>',
            ENTRIES,
        ),
        "",
        {"items": ENTRIES},
    ),
    "list, of linked cards": (
        "<h1>Walks</h1>"
        + repeat(
            '<a href="{url}"><div class="card"><img data-src="{image}"><h3>{title}</h3>'
            '<p class="price">$5</p><p>{summary}</p></div></a>',
            ENTRIES,
        ),
        "",
        {"items": [entry | {"price": "5", "currency": "USD"} for entry in ENTRIES]},
    ),
    "event, declared": (
        "<h1>Spring concert</h1>",
        json_ld(
            {
                "@type": "MusicEvent",
                "name": "Spring concert",
                "startDate": "2025-05-01T19:00+02:00",
                "endDate": "2025-05-02",
                "location": PLACE,
            }
        ),
        {
            "name": "Spring concert",
            "start": "2025-05-01T19:00+02:00",
            "end": "2025-05-02",
            "venue": "Town Hall",
            "address": "1 Quay, Bergen, NO",
        },
    ),
    "event, shown": (
        "<h1>Spring concert</h1><dl><dt>When</dt><dd>May 1, 2025 at 7:30 pm</dd>"
        "<dt>Venue</dt><dd>Town Hall</dd><dt>Address</dt><dd>1 Quay, Bergen</dd></dl>",
        "",
        {
            "start": "2025-05-01T19:30:00",
            "end": None,
            "venue": "Town Hall",
            "address": "1 Quay, Bergen",
        },
    ),
    "job, declared": (
        "<h1>Pilot</h1>",
        json_ld(
            {
                "@type": "JobPosting",
                "title": "Pilot",
                "hiringOrganization": {"name": "Port of Bergen"},
                "jobLocation": [PLACE],
                "jobLocationType": "TELECOMMUTE",
                "datePosted": "2024-03-01",
                "baseSalary": {
                    "currency": "EUR",
                    "value": {"minValue": 50000, "maxValue": 70000, "unitText": "YEAR"},
                },
            }
        ),
        {
            "name": "Pilot",
            "employer": "Port of Bergen",
            "locations": ["1 Quay, Bergen, NO"],
            "remote": True,
            "salary": "50000-70000 EUR per year",
            "date_published": "2024-03-01",
        },
    ),
    "job, shown": (
        "<h1>Pilot</h1><p>Company: Port of Bergen</p><p>Location: Bergen; Oslo</p>"
        "<p>Salary: €50,000 a year</p><h2>Requirements</h2><p>A licence.</p>"
        '<a href="/apply">Apply now</a>',
        "",
        {
            "employer": "Port of Bergen",
            "locations": ["Bergen", "Oslo"],
            "remote": None,
            "salary": "€50,000 a year",
        },
    ),
    "page, with nothing more": (
        "<h1>Contact</h1><p>Write to us.</p>",
        "",
        {"title": "Contact", "text": "Contact\nWrite to us.", "price": "absent"},
    ),
}


@pytest.mark.parametrize("case", CASES)
def test_type_and_fields(case):
    main, head, expected = CASES[case]
    fields = fields_of(framed(main, head))
    assert fields["type"] == case.partition(",")[0]
    assert subset(fields, expected) == expected


@pytest.mark.parametrize(
    ("markup", "price", "regular"),
    [
        ('<p class="price">$19<sup>99</sup></p>', "19.99", None),
        ('<p class="price"><span>1 299</span><span>,50</span> zł</p>', "1299.50", None),
        ('<p class="price">19€99</p>', "19.99", None),
        ('<p class="price">19<sup>€99</sup></p>', "19.99", None),
        ('<p class="price">$.99</p>', "0.99", None),
        ('<p class="price">KWD 12.500</p>', "12.500", None),
        ("<p>149,00 € <s>199,00 €</s></p>", "149.00", "199.00"),
        ("<p>Was £30.00</p><p>Now £25.00</p><p>You save £5.00</p>", "25.00", "30.00"),
        ('<p class="regular-price">$30</p><p class="sale-price">$25</p>', "25", "30"),
        ("<p>Free shipping over $50</p><p>$4.50/month</p><p>Price: $54</p>", "54", None),
        ('<div class="related"><p class="price">$9</p></div><p>Price: $54</p>', "54", None),
        ("<p>Weighs 12 kg and lasts 10 years.</p>", None, None),
    ],
)
def test_shown_price(markup, price, regular):
    fields = fields_of(framed(f"<h1>Kettle</h1>{markup}"), "product")
    assert (fields["price"], fields["regular_price"]) == (price, regular)


def test_recommended_products_are_not_the_product():
    things = [
        {"@type": "Product", "name": name, "offers": {"price": price}}
        for name, price in [("Toaster", "30"), ("Steel kettle", "45"), ("Blender", "60")]
    ]
    assert fields_of(framed("<h1>Steel kettle</h1>", json_ld(*things)), "product")["price"] == "45"


def test_the_url_selects_a_variant():
    offers = [{"sku": size, "price": price, "url": f"?size={size}"} for size, price in ("S1", "L2")]
    markup = framed("<h1>Hat</h1>", json_ld({"@type": "Product", "offers": offers}))
    fields = fields_of(markup, url=f"{SITE}/hat?size=L")
    assert (fields["sku"], fields["price"]) == ("L", "2")


def test_an_article_with_a_video_is_an_article():
    head = json_ld({"@type": "Article"}, {"@type": "VideoObject", "name": "Harbour"})
    assert fields_of(framed(f"<h1>Harbour</h1>{PROSE * 2}", head))["type"] == "article"


def test_an_undated_page_of_a_book_is_no_article():
    main = f"<article><h1>Ice</h1>{PROSE * 3}</article>"
    assert fields_of(framed(main))["type"] == "article"
    assert fields_of(framed(main, '<link rel="up" href="winter.html">'))["type"] == "page"
