"""What the plain HTML tells of a page that scripts fill."""

import pytest

from crawlpolicy.document.parsed import ParsedPage
from crawlpolicy.rendering.controls import has_load_more, may_load_more
from crawlpolicy.rendering.shells import has_data, is_empty_shell
from tests.harness import prose

MENU = "<header><a href=/>Shop</a><nav><a href=/about>About</a></nav></header>"
CARDS = "".join(f"<div class=card><a href=/p/{n}>Kettle {n}</a></div>" for n in range(6))
LIST = f"<div class=grid>{CARDS}</div>"


def parsed(body):
    return ParsedPage(f"<body>{body}<script src=/app.js></script>".encode(), "https://a.test/")


@pytest.mark.parametrize(
    ("body", "is_empty"),
    [
        ("<div id=swagger-ui></div>", True),
        ("<noscript>You need to enable JavaScript to run this app.</noscript><div id=root>", True),
        ("<p>Bitte aktivieren Sie <a href=//js.test>JavaScript</a>, um fortzufahren.</p>", True),
        ("<app-root>Chargement…</app-root>", True),
        ("<div id=app><div class=spinner><img src=wait.gif> Ladataan</div></div>", True),
        (f"{MENU}<div id=root></div><footer>© Shop</footer>", True),
        (f"{MENU}<main></main>", True),
        ("<h1>Kettles</h1><div id=app></div>", False),
        ("<p>Closed today</p>", False),
        ("<img src=poster.jpg>", False),
        ("<iframe src=/docs></iframe>", False),
        ("<a href=/en>English</a>", False),
        (MENU, False),
        (f"<noscript>{prose(1)}</noscript><div id=app></div>", False),
        ("<h1>JavaScript</h1><p>You need a text editor.</p>", False),
    ],
)
def test_an_empty_shell(body, is_empty):
    assert is_empty_shell(parsed(body)) is is_empty


def test_a_page_with_no_script_is_no_shell():
    assert not is_empty_shell(ParsedPage(b"<div id=app></div>", "https://a.test/"))


@pytest.mark.parametrize(("kind", "found"), [("JobPosting", True), ("WebSite", False)])
def test_data_about_the_site_is_none_of_the_pages_own(kind, found):
    page = parsed(
        f'<script type=application/ld+json>{{"@graph": [{{"@type": "{kind}"}}]}}</script>'
    )
    assert has_data(page.tree) is found


@pytest.mark.parametrize(
    ("body", "found"),
    [
        (f"{LIST}<button>Load more</button>", True),
        (f"{LIST}<p>6 of 300</p><div><button>Mehr Produkte laden</button></div>", True),
        (f"{CARDS}<a href=#>もっと見る</a>", True),
        (f"{LIST}<button class=btn-load-more>Jatka</button>", True),
        (f"{LIST}<nav><button disabled>Previous</button><button>Next</button></nav>", True),
        (f"{LIST}<div hx-get=?page=2 hx-trigger=revealed></div>", True),
        (f"{LIST}<button disabled>Load more</button>", False),
        (f"{LIST}<a href=?page=2>Load more</a>", False),
        (f"{LIST}<button>Load more</button><a rel=next href=?page=2>2</a>", False),
        (f"{LIST}<button>Subscribe</button>", False),
        (f"<div class=carousel>{LIST}<button>Next</button></div>", False),
        ("<div><p>One.</p><p>Two.</p><p>Three.</p></div><button>Show more</button>", False),
        ("<ul><li>A<li>B<li>C<li hidden>D</ul><button>Show more</button>", False),
    ],
)
def test_a_control_that_says_it_loads_more(body, found):
    assert has_load_more(parsed(body).tree) is found


@pytest.mark.parametrize(
    ("body", "found"),
    [
        (f"{LIST}<button>Jatka</button>", True),
        ("<button role=tab aria-controls=care>Care</button><div id=care></div>", True),
        ("<button role=tab aria-controls=care>Care</button><div id=care>Rinse</div>", False),
        ("<details><summary>Care</summary></details>", True),
        ("<details><summary>Care</summary>Rinse</details>", False),
    ],
)
def test_a_control_that_may_load_more(body, found):
    assert may_load_more(parsed(body).tree) is found
