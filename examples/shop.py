"""A small shop to try the crawler on. It listens on 127.0.0.1 and needs only Python.

python examples/shop.py [PORT]

Some parts are for the manual's recipes, and the shop does not link to them:

/app/       the products again, drawn by a script, with a button that loads more
/docs/      a manual of three pages
/staging/   pages that need a cookie, and that crawlers are told to leave alone
/next-day   changes the blog: one post is added, one edited and one removed
/redesign   gives the products' prices other markup
"""

import argparse
import json
import zlib
from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass
from html import escape
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from itertools import product
from typing import cast

DEFAULT_PORT = 8765
PER_PAGE = 4

CATEGORIES = {
    "kettles": ("Kettle", 39, "boils a litre of water in three minutes and pours without a drip"),
    "lamps": ("Lamp", 54, "throws a warm, even light across a desk and dims to a glow"),
    "planters": ("Planter", 18, "drains into its own saucer and suits herbs on a windowsill"),
}
MATERIALS = {
    "Copper": "Copper darkens with use; half a lemon and some salt bring the shine back.",
    "Steel": "Brushed steel hides fingerprints and needs nothing but a damp cloth.",
    "Enamel": "Two coats of enamel are fired on, so the colour will not fade in the sun.",
    "Brass": "The brass is left unlacquered and takes on a deeper tone every year.",
    "Stoneware": "Each stoneware piece is thrown by hand, and no two glazes are alike.",
    "Glass": "Thick borosilicate glass shrugs off both heat and the odd knock.",
}
POSTS = {
    "descaling": (
        "How to descale a kettle",
        "2024-03-04",
        "Hard water leaves chalk on the element, and a furred kettle is slow and loud. Fill it "
        "with equal parts of water and white vinegar, bring it to the boil, and let it stand.",
        "After an hour, pour it out and rinse twice. Boil one kettle of fresh water and throw "
        "that away too. Once a month is enough, even where the water is very hard.",
    ),
    "reading-light": (
        "Choosing a light to read by",
        "2024-05-21",
        "A reading lamp belongs beside your shoulder, with the lower edge of its shade at eye "
        "level. From there it lights the page and leaves no glare on the paper.",
        "Four hundred lumens will do for most eyes. Pick a warm bulb for the evening, and keep "
        "a second light on in the room so that the page is not the only bright thing in it.",
    ),
    "windowsill-herbs": (
        "Five herbs for a windowsill",
        "2024-08-12",
        "Basil, chives, mint, parsley and thyme all grow indoors, given half a day of sun. "
        "Give the mint a pot of its own, because it crowds out whatever shares its soil.",
        "Water when the top of the compost is dry, and cut often: a herb that is picked every "
        "week stays bushy, while one that is left alone runs to seed.",
    ),
}
NEXT_DAYS_POSTS = {
    "descaling": (*POSTS["descaling"], "Citric acid works as well as vinegar, and has no smell."),
    "reading-light": POSTS["reading-light"],
    "repotting": (
        "When to repot a plant",
        "2024-09-02",
        "Roots that show through the drainage hole are asking for more room. Choose a planter "
        "two fingers wider than the old one, since a much larger one stays wet for too long.",
        "Spring is the best time. Loosen the roots, fill the gap with fresh compost, water well "
        "and keep the plant out of full sun for a week.",
    ),
}
DOCS = {
    "/docs/": (
        "The shop's API",
        """<p>Programs can read the catalogue and place orders.</p>
<ul><li><a href="products">Listing products</a></li><li><a href="errors">Errors</a></li></ul>""",
    ),
    "/docs/products": (
        "Listing products",
        """<p>Ask for one category at a time.</p>
<pre><code class="language-python">kettles = shop.products(category="kettles")</code></pre>
<div class="admonition warning"><p class="admonition-title">Warning</p>
<p>Prices include tax.</p></div>""",
    ),
    "/docs/errors": (
        "Errors",
        """<p>A request that fails has one of these codes.</p>
<table><tr><th>Code</th><th>Meaning</th></tr>
<tr><td><code>sold_out</code></td><td>The product is not in stock.</td></tr></table>""",
    ),
}
STAGING_COOKIE = "session=letmein"
STAGING = {
    "/staging/": (
        "Next season",
        """<p>Coming soon: <a href="teapots">teapots</a> and <a href="vases">vases</a>.</p>
<p><a href="logout">Sign out</a></p>""",
    ),
    "/staging/teapots": ("Teapots", "<p>Each holds four cups and comes with a strainer.</p>"),
}
APP = """<!doctype html>
<html lang="en">
<head><meta charset="utf-8"><title>All products</title></head>
<body>
<div id="app"></div>
<script>
app.innerHTML = "<h1>All products</h1><ul></ul><button>Load more</button>";
const [, list, button] = app.children;
let next = "/app/products.json";
async function load() {
  const page = await (await fetch(next)).json();
  for (const {name, price, url} of page.products) {
    list.insertAdjacentHTML("beforeend", `<li><a href="${url}">${name}</a> €${price}</li>`);
  }
  next = page.next;
  button.hidden = !next;
}
button.onclick = load;
load();
</script>
</body>
</html>
"""
NOINDEX = '<meta name="robots" content="noindex">'


@dataclass(frozen=True)
class Product:
    number: int
    category: str
    material: str

    @property
    def name(self) -> str:
        return f"{self.material} {CATEGORIES[self.category][0]}"

    @property
    def price(self) -> str:
        return f"{CATEGORIES[self.category][1] + 3 * (self.number % 7)}.50"

    @property
    def description(self) -> str:
        does = CATEGORIES[self.category][2]
        return f"The {self.name} {does}. {MATERIALS[self.material]}"


THREAD = [
    (
        "copperpot",
        "Our water is very hard, and my last kettle furred up within a year. Any advice?",
    ),
    ("teafan", "Take a steel one with a wide lid, so that you can reach in and wipe it."),
    ("limescale", "The material matters less than the habit. Empty it after every use."),
    ("copperpot", "Thank you both. How often would you descale it, with water like ours?"),
    ("teafan", "About once a month, with citric acid. It takes ten minutes."),
]
SHEETS = {
    f"/care/{category}.txt": f"Caring for {category}. Wipe them with a damp cloth.\n"
    for category in CATEGORIES
}
PRODUCTS = [Product(n, *kind) for n, kind in enumerate(product(CATEGORIES, MATERIALS), 1)]


def layout(title: str, main: str, head: str = "") -> str:
    menu = " ".join(f'<a href="/category/{name}/">{name.title()}</a>' for name in CATEGORIES)
    return f"""<!doctype html>
<html lang="en">
<head><meta charset="utf-8"><title>{escape(title)}</title>{head}</head>
<body>
<nav><a href="/">Home</a> {menu} <a href="/blog/">Blog</a> <a href="/cart">Cart</a></nav>
<main>
<h1>{escape(title)}</h1>
{main}
</main>
<footer><a href="/about">About</a> <a href="/newsletter">Newsletter</a>
<a href="https://social.example/example-shop">Follow us</a></footer>
</body>
</html>
"""


def json_ld(kind: str, **fields: object) -> str:
    data = {"@context": "https://schema.org", "@type": kind, **fields}
    return f'<script type="application/ld+json">{json.dumps(data)}</script>'


def product_page(item: Product) -> str:
    sku, in_stock = f"SHOP-{item.number:03}", item.number % 5 != 0
    offer = {
        "@type": "Offer",
        "price": item.price,
        "priceCurrency": "EUR",
        "availability": f"https://schema.org/{'InStock' if in_stock else 'OutOfStock'}",
    }
    brand = {"@type": "Brand", "name": "Example Works"}
    data = json_ld(
        "Product", name=item.name, description=item.description, sku=sku, brand=brand, offers=offer
    )
    main = f"""<p class="price">€{item.price}</p>
<p class="stock">{"In stock" if in_stock else "Sold out"}</p>
<p class="description">{item.description}</p>
<p>Article number: <span id="sku">{sku}</span></p>
<p><a href="/category/{item.category}/">More {item.category}</a></p>"""
    return layout(item.name, main, data)


def redesigned(page: str) -> str:
    return page.replace('<p class="price">', '<p class="offer-amount">')


def listing_pages(category: str) -> dict[str, str]:
    items = [item for item in PRODUCTS if item.category == category]
    pages = {}
    for number, first in enumerate(range(0, len(items), PER_PAGE), 1):
        rows = "".join(
            f'<li><a href="/product/{item.number}">{item.name}</a> €{item.price}</li>\n'
            for item in items[first : first + PER_PAGE]
        )
        main = f"<ul>\n{rows}</ul>"
        if first + PER_PAGE < len(items):
            main += f'\n<a rel="next" href="?page={number + 1}">Next page</a>'
        query = f"?page={number}" if number > 1 else ""
        pages[f"/category/{category}/{query}"] = layout(f"{category.title()}, page {number}", main)
    return pages


def app_data() -> dict[str, str]:
    """The JSON that the application asks for, a page at a time."""
    entries = [
        {"name": item.name, "price": item.price, "url": f"/product/{item.number}"}
        for item in PRODUCTS
    ]
    firsts = range(0, len(entries), PER_PAGE)
    paths = [f"/app/products.json?from={first}".removesuffix("?from=0") for first in firsts]
    return {
        path: json.dumps({"products": entries[first : first + PER_PAGE], "next": following})
        for first, path, following in zip(firsts, paths, [*paths[1:], None], strict=True)
    }


def post_page(title: str, date: str, *paragraphs: str) -> str:
    author = {"@type": "Person", "name": "Robin Example"}
    data = json_ld("BlogPosting", headline=title, datePublished=date, author=author)
    text = "\n".join(f"<p>{paragraph}</p>" for paragraph in paragraphs)
    byline = f'<p>By {author["name"]}, <time datetime="{date}">{date}</time></p>'
    return layout(title, f"<article>\n{byline}\n{text}\n</article>", data)


def thread_pages() -> dict[str, str]:
    posts = [
        f'<div class="post" id="post-{day}"><span class="author">{author}</span> '
        f'<time datetime="2026-01-0{day}">{day} January 2026</time><p>{text}</p></div>\n'
        for day, (author, text) in enumerate(THREAD, 5)
    ]
    title, more = "Which kettle for hard water?", '<a rel="next" href="?page=2">Next page</a>'
    return {
        "/forum/thread/1": layout(title, "".join(posts[:3]) + more),
        "/forum/thread/1?page=2": layout(title, "".join(posts[3:])),
    }


def care_page() -> str:
    links = "".join(
        f'<li><a href="{path}">{text.partition(".")[0]}</a></li>' for path, text in SHEETS.items()
    )
    return layout("Care sheets", f"<ul>{links}</ul>")


def all_pages(posts: Mapping[str, tuple[str, ...]]) -> dict[str, str]:
    links = "".join(
        f'<li><a href="/blog/{slug}">{post[0]}</a></li>' for slug, post in posts.items()
    )
    welcome = '<p>Kettles, lamps and planters, made to last. See <a href="/sale">the sale</a>.</p>'
    pages = {
        "/": layout("Example Shop", welcome),
        "/about": layout("About us", "<p>This shop sells nothing. It is here to be crawled.</p>"),
        "/cart": layout("Your cart", "<p>Your cart is empty.</p>"),
        "/newsletter": layout(
            "Newsletter",
            "<p>One letter a month, which this page asks crawlers not to index.</p>",
            NOINDEX,
        ),
        "/blog/": layout("Blog", f"<ul>{links}</ul>"),
    }
    for category in CATEGORIES:
        pages |= listing_pages(category)
    pages |= {f"/product/{item.number}": product_page(item) for item in PRODUCTS}
    return pages | {f"/blog/{slug}": post_page(*post) for slug, post in posts.items()}


PAGES = all_pages(POSTS)
UNLINKED_PAGES = {path: layout(*page) for path, page in DOCS.items()} | {
    path: layout(*page, NOINDEX) for path, page in STAGING.items()
}
APP_DATA = app_data()
UNLINKED_PAGES |= thread_pages() | {"/care/": care_page()}
REDIRECTS = {"/sale": "/category/lamps/"} | {
    path.removesuffix("/"): path for path in PAGES if path.endswith("/") and path != "/"
}


def sitemap(origin: str, paths: Iterable[str]) -> str:
    listed = [path for path in paths if path not in ("/cart", "/newsletter") and "?" not in path]
    entries = "".join(f"<url><loc>{origin}{path}</loc></url>\n" for path in listed)
    return (
        '<?xml version="1.0" encoding="UTF-8"?>\n'
        f'<urlset xmlns="http://www.sitemaps.org/schemas/sitemap/0.9">\n{entries}</urlset>\n'
    )


class Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def do_GET(self) -> None:
        shop = cast("Shop", self.server)
        if self.path == "/robots.txt":
            rules = "User-agent: *\nDisallow: /cart\nDisallow: /staging/\n"
            self.send_document(f"{rules}\nSitemap: {shop.origin}/sitemap.xml\n", "text/plain")
        elif self.path == "/sitemap.xml":
            self.send_document(sitemap(shop.origin, shop.pages), "application/xml")
        elif self.path == "/next-day":
            shop.pages = all_pages(NEXT_DAYS_POSTS)
            self.send_document("The blog has changed.\n", "text/plain")
        elif self.path == "/start-sale":
            reduced = shop.pages["/product/1"].replace("42.50", "39.00")
            shop.pages = shop.pages | {"/product/1": reduced}
            self.send_document("One kettle is cheaper.\n", "text/plain")
        elif self.path in SHEETS:
            self.send_document(SHEETS[self.path], "text/plain")
        elif self.path == "/redesign":
            shop.pages = {path: redesigned(page) for path, page in shop.pages.items()}
            self.send_document("The shop has a new design.\n", "text/plain")
        elif self.path.startswith("/staging/") and self.headers["Cookie"] != STAGING_COOKIE:
            self.send(HTTPStatus.FORBIDDEN, {"Content-Type": "text/plain"}, b"Staff only\n")
        elif self.path == "/app/":
            self.send_document(APP, "text/html")
        elif self.path in APP_DATA:
            self.send_document(APP_DATA[self.path], "application/json")
        elif self.path in REDIRECTS:
            self.send(HTTPStatus.MOVED_PERMANENTLY, {"Location": REDIRECTS[self.path]})
        elif page := (shop.pages | UNLINKED_PAGES).get(self.path.removesuffix("?page=1")):
            self.send_document(page, "text/html")
        else:
            self.send(HTTPStatus.NOT_FOUND, {"Content-Type": "text/plain"}, b"No such page\n")

    def send_document(self, text: str, kind: str) -> None:
        body = text.encode()
        etag = f'"{zlib.crc32(body):x}"'
        if self.headers["If-None-Match"] == etag:
            self.send(HTTPStatus.NOT_MODIFIED, {"ETag": etag})
        else:
            self.send(HTTPStatus.OK, {"ETag": etag, "Content-Type": f"{kind}; charset=utf-8"}, body)

    def send(self, status: HTTPStatus, headers: dict[str, str], body: bytes = b"") -> None:
        self.send_response(status)
        for name, value in headers.items():
            self.send_header(name, value)
        if status != HTTPStatus.NOT_MODIFIED:
            self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)

    def handle(self) -> None:
        with suppress(ConnectionError):  # a crawl that is stopped just hangs up
            super().handle()

    def log_message(self, format: str, *args: object) -> None:
        """Leave the terminal to the crawl."""


class Shop(ThreadingHTTPServer):
    """The shop on `port`, or on a free port if that is 0."""

    def __init__(self, port: int = DEFAULT_PORT) -> None:
        super().__init__(("127.0.0.1", port), Handler)
        self.origin = f"http://127.0.0.1:{self.server_port}"
        self.pages = PAGES


def main() -> None:
    parser = argparse.ArgumentParser(description="Serve the example shop on 127.0.0.1.")
    parser.add_argument("port", type=int, nargs="?", default=DEFAULT_PORT)
    port = parser.parse_args().port
    try:
        shop = Shop(port)
    except OSError as error:
        parser.exit(1, f"Cannot listen on port {port}: {error.strerror}. Name another port.\n")
    with shop, suppress(KeyboardInterrupt):
        print(f"The example shop is at {shop.origin}/ (Ctrl-C stops it)", flush=True)
        shop.serve_forever()


if __name__ == "__main__":
    main()
