"""Pages marked up as common publishing systems do it, in a small site's frame and a large one's."""

import pytest

from tests.extraction.pages import PARAGRAPHS, PROSE, busy, fields_of, framed, json_ld, subset

SITE = "https://site.example"
ABOUT_THE_SITE = (
    {"@type": "WebSite", "@id": "#site", "name": "Site"},
    {"@type": "Organization", "@id": "#us", "name": "Site Ltd", "logo": {"@id": "#logo"}},
    {"@type": "ImageObject", "@id": "#logo", "url": "/logo.png", "caption": "Site"},
    {"@type": "WebPage", "isPartOf": {"@id": "#site"}},
)


def metas(**values):
    return "".join(
        f'<meta property="{name.replace("__", ":")}" content="{value}">'
        for name, value in values.items()
    )


def several(template, count=6):
    return "".join(template.format(n=n) for n in range(1, count + 1))


CASES = {
    "event, in a graph": (
        f"<h1>Jazz by the quay</h1>{PROSE}",
        json_ld(
            *ABOUT_THE_SITE,
            {"@type": "Article", "headline": "Jazz by the quay"},
            {"@type": "Place", "@id": "#hall", "name": "Blue Hall", "address": "2 Quay, Cork"},
            {
                "@type": ["Event", "MusicEvent"],
                "name": "Jazz by the quay",
                "startDate": "2025-06-01T20:00:00+01:00",
                "location": [{"@type": "VirtualLocation", "url": "/live"}, {"@id": "#hall"}],
                "offers": {"@type": "Offer", "price": "15"},
                "subEvent": [{"@type": "Event", "name": "Warm-up"}],
            },
        ),
        {"start": "2025-06-01T20:00:00+01:00", "venue": "Blue Hall", "address": "2 Quay, Cork"},
    ),
    "event, microdata": (
        '<div itemscope itemtype="https://schema.org/TheaterEvent"><h1 itemprop="name">Hamlet</h1>'
        '<time itemprop="startDate" datetime="2025-06-01T19:30">Sunday</time>'
        '<div itemprop="location" itemscope itemtype="https://schema.org/Place">'
        '<b itemprop="name">Old Mill</b><p itemprop="address" itemscope>'
        '<span itemprop="streetAddress">3 Weir Lane</span>, '
        f'<span itemprop="addressLocality">Bath</span></p></div>{PROSE}</div>',
        "",
        {"name": "Hamlet", "start": "2025-06-01T19:30", "address": "3 Weir Lane, Bath"},
    ),
    "event, named classes": (
        '<div class="event-detail"><h1 class="event-title">Seed swap</h1>'
        '<p class="event-date">Saturday 14 June 2025, 10:00 – 16:30</p>'
        '<p class="event-venue">Corn Exchange</p><address>9 Market Street, Leeds</address>'
        f'{PROSE}<a class="btn" href="/tickets">Get tickets</a></div>',
        "",
        {
            "start": "2025-06-14T10:00:00",
            "end": "2025-06-14T16:30:00",
            "venue": "Corn Exchange",
            "address": "9 Market Street, Leeds",
        },
    ),
    "event, German labels": (
        "<h1>Hafenfest</h1><table><tr><th>Datum</th><td>12.–14. September 2025</td></tr>"
        f"<tr><th>Ort</th><td>Alter Hafen</td></tr></table>{PROSE}",
        "",
        {"start": "2025-09-12", "end": "2025-09-14", "venue": "Alter Hafen"},
    ),
    "event, date and time apart": (
        "<h1>Quiz night</h1><p><b>Date:</b> March 3, 2025<br><b>Time:</b> 7:00 PM - 9:30 PM<br>"
        f"<b>Location:</b> The Anchor</p>{PROSE}",
        "",
        {"start": "2025-03-03T19:00:00", "end": "2025-03-03T21:30:00", "venue": "The Anchor"},
    ),
    "event, OpenGraph": (
        f"<h1>Regatta</h1>{PROSE}",
        metas(og__type="event", event__start_time="2025-07-05T09:00:00Z"),
        {"name": "Regatta", "start": "2025-07-05T09:00:00Z"},
    ),
    "job, under another heading": (
        f"<h1>Work with us</h1>{PROSE}",
        json_ld(
            *ABOUT_THE_SITE,
            {
                "@type": "JobPosting",
                "title": "Data engineer",
                "hiringOrganization": {"@id": "#us"},
                "jobLocationType": "TELECOMMUTE",
                "baseSalary": {"currency": "USD", "value": {"value": 60, "unitText": "HOUR"}},
            },
        ),
        {"name": "Data engineer", "employer": "Site Ltd", "salary": "60 USD per hour"},
    ),
    "job, microdata": (
        '<div itemscope itemtype="http://schema.org/JobPosting"><h1 itemprop="title">Baker</h1>'
        '<p itemprop="hiringOrganization">Crust</p><p itemprop="jobLocation" itemscope>'
        '<span itemprop="address" itemscope><span itemprop="addressLocality">York</span></span></p>'
        f'<meta itemprop="datePosted" content="2025-01-09">{PROSE}</div>',
        "",
        {"employer": "Crust", "locations": ["York"], "date_published": "2025-01-09"},
    ),
    "job, a board's page": (
        '<h1 class="app-title">Backend engineer</h1><span class="company-name">at Tidal</span>'
        f'<div class="location">Remote, Europe</div>{PROSE}<h3>What you’ll do</h3>'
        "<ul><li>Run the fleet's services</li></ul><h3>Who you are</h3><ul><li>Curious</li></ul>"
        "<p>The salary range for this role is €70,000 – €90,000 per year.</p>"
        '<a class="button" href="#form">Apply for this job</a>',
        "",
        {
            "employer": "Tidal",
            "locations": ["Remote, Europe"],
            "remote": True,
            "salary": "€70,000 – €90,000 per year",
        },
    ),
    "video, OpenGraph": (
        '<div id="player"></div><h1>Tying knots</h1><p>Five knots for sailors.</p>',
        metas(og__type="video.other", og__video=f"{SITE}/k.mp4", video__duration=95),
        {"video_url": f"{SITE}/k.mp4", "duration": 95},
    ),
    "video, microdata": (
        '<div itemscope itemtype="http://schema.org/VideoObject"><h1 itemprop="name">Knots</h1>'
        '<meta itemprop="duration" content="PT4M13S"><link itemprop="embedUrl" href="/embed/1">'
        '<meta itemprop="uploadDate" content="2024-02-02"><p>Five knots.</p></div>',
        "",
        {"embed_url": f"{SITE}/embed/1", "duration": 253, "date_published": "2024-02-02"},
    ),
    "video, an embedded player": (
        '<h1>Knots</h1><iframe src="https://tube.example/embed/9"></iframe><p>Five knots.</p>',
        "",
        {"embed_url": "https://tube.example/embed/9", "video_url": None},
    ),
    "image, in a graph": (
        '<h1>Harbour at dawn</h1><img src="/dawn-800.jpg" alt="Boats">',
        json_ld(
            *ABOUT_THE_SITE,
            {"@type": "ImageObject", "name": "Harbour at dawn", "contentUrl": "/dawn.jpg"},
        ),
        {"image_url": f"{SITE}/dawn.jpg"},
    ),
    "image, a gallery's page": (
        '<h1>Dawn</h1><div class="photo"><img src="/dawn.jpg" width="1600" height="900">'
        '<p class="caption">Boats at dawn</p></div><a href="/next">Next</a>',
        "",
        {"image_url": f"{SITE}/dawn.jpg", "caption": "Boats at dawn", "height": 900},
    ),
    "discussion, questions and answers": (
        f"<h1>Why does ice float?</h1>{PROSE}",
        json_ld(
            {
                "@type": "QAPage",
                "mainEntity": {
                    "@type": "Question",
                    "name": "Why does ice float?",
                    "text": PARAGRAPHS[0],
                    "author": {"name": "ann"},
                    "acceptedAnswer": {"text": PARAGRAPHS[1], "author": {"name": "bob"}},
                },
            }
        ),
        {"participants": ["ann", "bob"]},
    ),
    "discussion, a bulletin board": (
        "<h2>Frozen harbour</h2>"
        + several(
            '<div id="p{n}" class="post bg{n}"><dl class="postprofile"><dt>'
            '<a class="username" href="/memberlist.php?u={n}">user{n}</a></dt><dd>Posts: {n}0</dd>'
            "<dd>Joined: Mon Jan 01, 2018</dd></dl>"
            '<div class="postbody"><h3>Re: Frozen harbour</h3>'
            '<p class="author">by user{n} » Tue Mar 0{n}, 2024 4:15 pm</p>'
            '<div class="content">It froze for {n} weeks, as far as I remember.</div>'
            '<div class="signature">Sail on</div></div></div>',
            2,
        ),
        "",
        {
            "posts": [
                {
                    "author": f"user{n}",
                    "date": f"2024-03-0{n}T16:15:00",
                    "text": f"It froze for {n} weeks, as far as I remember.",
                }
                for n in (1, 2)
            ]
        },
    ),
    "list, of products": (
        '<h1>Hats</h1><ul class="products">'
        + several(
            '<li class="product"><a href="/hat-{n}"><img src="/{n}.jpg"><h2>Hat {n}</h2>'
            '<span class="price">£{n}9.00</span></a><a href="?add={n}">Add to basket</a></li>'
        )
        + "</ul>",
        json_ld(*ABOUT_THE_SITE),
        {
            "items": [
                {
                    "title": f"Hat {n}",
                    "url": f"{SITE}/hat-{n}",
                    "summary": None,
                    "image": f"{SITE}/{n}.jpg",
                    "price": f"{n}9.00",
                    "currency": "GBP",
                    "availability": "InStock",
                }
                for n in range(1, 7)
            ]
        },
    ),
    "list, of declared events": (
        "<h1>What's on</h1>"
        + several('<div class="show"><h3><a href="/s/{n}">Show {n}</a></h3><p>{n} May</p></div>'),
        json_ld(*({"@type": "Event", "name": f"Show {n}"} for n in range(1, 7))),
        {},
    ),
    "product, French and unmarked": (
        '<h1>Bouilloire</h1><p class="prix">1\u202f049,90\xa0€ TTC</p><p>Réf. : BO-17</p>'
        f'<p hidden>Épuisé</p><a class="btn" href="/panier">Ajouter au panier</a>{PROSE}',
        "",
        {"price": "1049.90", "currency": "EUR", "sku": "BO-17", "availability": "InStock"},
    ),
    "product, declared amid prose": (
        f"<h1>Sea chart</h1>{PROSE * 3}",
        json_ld(
            *ABOUT_THE_SITE,
            {"@type": "Product", "name": "Sea chart", "offers": {"lowPrice": 8, "highPrice": 9}},
        ),
        {"price": "8"},
    ),
    "article, with a film and comments": (
        '<article><h1>The frozen harbour</h1><p class="byline">By Ann Berg</p>'
        f'<iframe src="https://tube.example/embed/9"></iframe>{PROSE}</article><div id="comments">'
        + several('<div class="comment"><b class="author">u{n}</b><p>Well told, {n}.</p></div>')
        + "</div>",
        metas(og__type="article", article__published_time="2024-03-01"),
        {"authors": ["Ann Berg"], "text": "\n".join(PARAGRAPHS)},
    ),
}


@pytest.mark.parametrize("frame", [framed, busy])
@pytest.mark.parametrize("case", CASES)
def test_type_and_fields(case, frame):
    main, head, expected = CASES[case]
    expected = {"type": case.partition(",")[0], **expected}
    assert subset(fields_of(frame(main, head)), expected) == expected


@pytest.mark.parametrize(
    ("host", "lang", "currency"),
    [
        ("shop.co", "en", "USD"),
        ("shop.co", "es-CO", "COP"),
        ("shop.com.co", "es", "COP"),
        ("shop.ca", "en", "CAD"),
        ("localhost", "ca", "USD"),
    ],
)
def test_whose_dollar_it_is(host, lang, currency):
    main = '<h1>Kettle</h1><p class="price">$24.00</p><button>Add to cart</button>'
    fields = fields_of(framed(main, lang=lang), "product", url=f"https://{host}/kettle")
    assert fields["currency"] == currency


def test_a_gallery_is_that_of_the_page_s_own_product():
    products = ({"@type": "Product", "name": n, "image": f"/{n}.jpg"} for n in ("Mug", "Kettle"))
    fields = fields_of(framed("<h1>Kettle</h1>", json_ld(*products)), "product")
    assert fields["images"] == [f"{SITE}/Kettle.jpg"]
