"""One example gives its kind, whatever the site's URLs and however plain its markup."""

import random
import re
from urllib.parse import urljoin

import pytest

from crawlpolicy.discovery.kinds import Kinds, Sample, SampledPage, features_of
from crawlpolicy.document.parsed import ParsedPage
from crawlpolicy.document.scan import scan
from tests.harness import prose
from tests.harness.pages import WORDS

SITE = "https://x.test"
SECTIONS = ("news", "sport", "world-affairs", "arts")

#: An item's path, and those of a tag's listing, of its later pages and of a standing page.
SPELLINGS = [
    ("/{year}/{month:02}/{slug}/", "/tag/{tag}/", "{0}page/{1}/", "/{}/"),
    ("/{year}/{slug}.html", "/{year}/{tag}/", "{0}?page={1}", "/{}.html"),
    ("/{slug}", "/{tag}", "{0}?page={1}", "/{}"),
    ("/{slug}-{id}.html", "/{tag}.html", "{0}?p={1}", "/{}.html"),
    ("/{section}/{slug}", "/tags/{tag}", "{0}/page/{1}", "/info/{}"),
    ("/{section}/{year}/{slug}-{id}", "/{section}/{tag}", "{0}/page/{1}", "/{}"),
    ("/blog/{slug}/", "/blog/tag/{tag}/", "{0}page/{1}/", "/{}/"),
    ("/blog/{slug}", "/blog/{tag}", "{0}?page={1}", "/{}"),
    ("/shop/{section}/{slug}/", "/shop/{tag}/", "{0}?page={1}", "/shop/help/{}/"),
    ("/en/p/{id}/{slug}", "/en/c/{tag}", "{0}?start={1}0", "/en/{}"),
    ("/?p={id}", "/?tag={tag}", "{0}&paged={1}", "/?page_id={}"),
    ("/index.php?view=item&id={id}", "/index.php?view=tag&id={tag}", "{0}&page={1}", "/{}.php"),
]
#: An item, a listing's entry and a standing page.
MARKUP = {
    "classes": (
        '<article class="post"><h1>{title}</h1><time>2021-05-06</time><p>{text}</p></article>',
        '<div class="teaser"><h2>{link}</h2><time>2021-05-06</time><p>{text}</p></div>',
        '<article class="page"><h1>{title}</h1><p>{text}</p></article>',
    ),
    "bare tags": (
        "<h1>{title}</h1><article><p>{text}</p><p>{text}</p></article>",
        "<ul><li>{link}</li></ul>",
        "<h1>{title}</h1><p>{text}</p>",
    ),
    "products": (
        '<h1>{title}</h1><span class="price">4.50</span><div class="about">{text}</div><button>',
        '<div class="card">{link}<span class="price">4.50</span></div>',
        "<h1>{title}</h1><p>{text}</p>",
    ),
}


def link(path):
    return f'<a href="{path}">more</a>'


def document(title, main, menu=()):
    nav = "".join(map(link, menu))
    return f"<title>{title} | Site</title><body><nav>{nav}</nav><main>{main}</main></body>"


def generated(spelling, markup):
    """The pages by path, and the items' paths."""
    item_path, tag_path, later_path, standing_path = spelling
    item, entry, standing = MARKUP[markup]
    chance, pages, items = random.Random(1), {}, {}
    tags = {
        tag_path.format(tag=tag, year=2020 + number % 3, section=SECTIONS[number % 4]): tag
        for number, tag in enumerate(WORDS.split()[:8])
    }
    standing_paths = [standing_path.format(name) for name in ("about", "contact", "our-terms")]
    menu = ["/", *standing_paths, *list(tags)[:4]]
    for number in range(150):
        words = chance.sample(WORDS.split(), chance.randint(2, 5))
        path = item_path.format(
            slug="-".join(words),
            id=100 + number,
            year=2020 + number % 3,
            month=1 + number % 11,
            section=chance.choice(SECTIONS),
        )
        items[path], title = chance.choice(list(tags)), " ".join(words)
        text = prose(number, 1) + chance.choice(["", "<ul><li>One</ul>", "<table><td>1</table>"])
        footer = f"<footer>{link(items[path])}{link(chance.choice(list(tags)))}</footer>"
        main = item.format(title=title, text=text) + footer
        pages[path] = document(title, main, menu)
    for first, title in [*tags.items(), ("/", "Home")]:
        listed = [path for path in items if first in ("/", items[path])]
        for start in range(0, len(listed) if first != "/" else 10, 10):
            entries = [entry.format(link=link(path), text="Read") for path in listed[start:][:10]]
            if start + 10 < len(listed) and first != "/":
                entries.append(link(later_path.format(first, start // 10 + 2)))
            path = later_path.format(first, start // 10 + 1) if start else first
            pages[path] = document(title, f"<h1>{title}</h1>{''.join(entries)}", menu)
    for path in standing_paths:
        pages[path] = document("Us", standing.format(title="Us", text=prose(path)), menu)
    return pages, sorted(items)


def sampled(pages, *examples, detect=lambda path: {}):
    """*detect* gives what extraction would say of a path's page."""
    sample = Sample(examples=[SITE + path for path in examples])
    urls = [*sample.examples, f"{SITE}/"]
    while urls:
        for url in urls:
            markup = pages[url.removeprefix(SITE)]
            found = scan(ParsedPage(markup.encode(), url, "utf-8"))
            places = (place for place, _ in found.contexts(found.links))
            page = SampledPage(features=features_of(found.page), **detect(url.removeprefix(SITE)))
            sample.add_page(url, page, zip(found.links, places, strict=True))
        urls = sample.next_urls(min(4, 60 - len(sample.pages)))
    return sample


def liked(pages, example):
    """The paths that `like` would take."""
    sample = sampled(pages, example)
    regex = Kinds(sample).like(sample.examples)
    print(regex)
    return sorted(path for path in pages if re.search(regex, SITE + path))


@pytest.mark.parametrize("markup", MARKUP)
@pytest.mark.parametrize("spelling", SPELLINGS, ids=lambda spelling: spelling[0])
def test_an_item_stands_for_all_items(spelling, markup):
    pages, items = generated(spelling, markup)
    assert liked(pages, items[7]) == items


def test_a_form_on_a_products_page_is_another_kind():
    pages, items = generated(SPELLINGS[6], "products")
    for path in items:
        pages[f"{path}review/"] = pages[path].replace("<button>", "<button><form></form>")
        pages[path] = pages[path].replace("<footer>", f"<footer>{link('review/')}")
    assert liked(pages, items[7]) == items


def test_a_commit_stands_for_those_of_every_repository():
    pages, commits = {}, []
    repositories = [f"/{owner}/tool" for owner in ("ann", "bob", "cyd")]
    for base in repositories:
        own = [f"{base}/commit/{number * 7919**2:07x}" for number in range(1, 30)]
        others = [f"{base}/issues/{number}" for number in range(1, 30)]
        pages[base] = document("Tool", "<h1>Tool</h1>" + "".join(map(link, own + others)))
        pages |= dict.fromkeys(own + others, document("One", "<h1>One</h1><p>A text.</p>"))
        commits += own
    pages["/"] = document("Home", "<h1>Home</h1>" + "".join(map(link, repositories)))
    assert liked(pages, commits[0]) == sorted(commits)


@pytest.mark.parametrize("form", ["/{}/{}.html", "/docs/{}/{}/", "/en/2.1/{}/{}", "/{}-{}.html"])
def test_in_a_manual_a_page_stands_for_its_part(form):
    chance = random.Random(1)
    extras = ["<pre>x</pre>", '<dl class="api"><dt>x<dd>y</dl>', '<div class="note">x</div>', ""]
    parts = {
        part: [form.format(part, name) for name in chance.sample(WORDS.split(), 25)]
        for part in ("guide", "api", "howto", "releases")
    }
    indexes = {part: urljoin(form.format(part, "x").rstrip("/"), ".") for part in parts}
    if "-" in form:
        indexes = {part: f"/{part}.html" for part in parts}
    pages = {"/": document("Manual", "<h1>Manual</h1>" + "".join(map(link, indexes.values())))}
    for part, paths in parts.items():
        pages[indexes[part]] = document(part, f"<h1>{part}</h1>" + "".join(map(link, paths)))
        for path in paths:
            main = f"<h1>Topic</h1><p>{prose(path, 1)}</p>{''.join(chance.sample(extras, 2))}"
            pages[path] = document("Topic", main)
    assert set(liked(pages, parts["api"][3])) - {indexes["api"]} == set(parts["api"])


def types_of(pages, detect, *paths):
    kinds = [kind for kind in Kinds(sampled(pages, detect=detect)).all() if kind.is_typed]
    return [[kind.type for kind in kinds if re.search(kind.regex, SITE + path)] for path in paths]


def test_where_all_pages_look_like_articles_only_the_posts_are():
    pages, items = generated(SPELLINGS[0], "classes")

    def detect(path):
        return {"type": "article", "is_complete": path in items}

    found = types_of(pages, detect, items[0], "/tag/amber/page/2/", "/about/")
    assert found == [["article"], ["list"], ["page"]]


def test_pages_with_a_price_and_a_cart_are_products_however_long_their_text():
    pages, items = generated(SPELLINGS[4], "products")
    cart = "<button class=add-to-cart>"
    pages = {path: markup.replace("<button>", cart) for path, markup in pages.items()}
    assert types_of(pages, lambda path: {"type": "page"}, items[0]) == [["product"]]


def test_a_front_page_that_shows_whole_posts_is_none_of_them():
    pages, items = generated(SPELLINGS[6], "classes")
    links = "".join(map(link, items[:10]))
    pages["/blog/"] = pages[items[0]].replace("</article>", f"{links}</article>")
    pages["/"] = pages["/"].replace("</nav>", f"{link('/blog/')}</nav>")

    def detect(path):
        return {"type": "article" if path in items else "list", "is_complete": path in items}

    assert types_of(pages, detect, items[0], "/blog/") == [["article"], []]
