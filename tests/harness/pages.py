"""Short ways to write the pages of a test site. Spare keywords go to `Response`."""

import random
from html import escape

from tests.harness.responses import Response

WORDS = """
    amber anchor autumn barley beacon bridge candle canyon cedar cellar cliff clover copper
    cotton delta ember engine falcon ferry forest garden glacier granite harbour hazel island
    kettle lantern ledge linen maple marble meadow mill orchard otter pebble pepper prairie
    quarry raven ribbon river saddle signal spruce summit thistle timber valley velvet willow
"""


def prose(seed, sentences=6):
    """Text that is the same for one seed and unlike the text of any other."""
    words, pick = WORDS.split(), random.Random(seed).choices
    pattern = "The {} by the {} has a {} and a {}, with {} {} for the {} {}."
    return " ".join(pattern.format(*pick(words, k=8)) for _ in range(sentences))


def page(*links, title=None, text=None, head="", body="", robots=None, canonical=None, **options):
    """An HTML page with links, each a URL or a piece of markup.

    Its title and text follow from the URL it is served at unless given, so no two pages are
    duplicates by accident.
    """
    if robots is not None:
        head += f'<meta name="robots" content="{escape(robots)}">'
    if canonical is not None:
        head += f'<link rel="canonical" href="{escape(canonical)}">'
    anchors = "\n".join(
        link if link.startswith("<") else f'<a href="{escape(link)}">more</a>' for link in links
    )

    def markup(request):
        name = escape(request.path if title is None else title)
        words = prose(request.host + request.path) if text is None else text
        return (
            f'<!doctype html>\n<html lang="en"><head><title>{name}</title>{head}</head>\n<body>'
            f"<main><h1>{name}</h1><p>{words}</p>{body}</main>\n<nav>{anchors}</nav></body></html>"
        )

    return Response(markup, **options)


def status(code, headers=None, **options):
    return Response(f"Status {code}", code, headers or {}, "text/plain", **options)


def redirect(location, code=302, **options):
    return status(code, {"Location": location}, **options)


def robots(*lines, **options):
    return Response("\n".join(lines) + "\n", content_type="text/plain", **options)


def sitemap(urls, **options):
    """A sitemap of some URLs, or of a dict from URL to lastmod. Paths are on the serving site."""
    dates = urls if isinstance(urls, dict) else dict.fromkeys(urls)

    def markup(request):
        entries = "".join(
            f"<url><loc>{escape(request.origin + url if url.startswith('/') else url)}</loc>"
            + (f"<lastmod>{date}</lastmod></url>" if date else "</url>")
            for url, date in dates.items()
        )
        return (
            '<?xml version="1.0" encoding="UTF-8"?>\n'
            f'<urlset xmlns="http://www.sitemaps.org/schemas/sitemap/0.9">{entries}</urlset>'
        )

    return Response(markup, content_type="application/xml", **options)


def fan(count, prefix="/p/", **options):
    """Routes for a home page that links to `count` leaves."""
    leaves = [f"{prefix}{n}" for n in range(count)]
    return {"/": page(*leaves, **options)} | dict.fromkeys(leaves, page(**options))


def chain(*paths, **options):
    """Routes for pages that each link to the next."""
    return {path: page(*paths[n + 1 : n + 2], **options) for n, path in enumerate(paths)}


def challenge(code=200, **options):
    """What a firewall shows a visitor whom it takes for a bot."""
    markup = (
        "<!doctype html><title>Just a moment...</title><h1>shop.test</h1>"
        "<noscript>Enable JavaScript and cookies to continue</noscript>"
    )
    return Response(markup, code, **options)


def sign_in(**options):
    markup = (
        "<!doctype html><title>Sign in | Acme</title><h1>Sign in</h1><form method=post>"
        "<input name=user><input type=password name=word><button>Go</button></form>"
    )
    return Response(markup, **options)


def soft_404(**options):
    def markup(request):
        return (
            "<!doctype html><title>404 - Page not found</title><h1>Page not found</h1>"
            f"<p>We have nothing at {escape(request.path)}.</p><a href=/>Home</a>"
        )

    return Response(markup, **options)
