"""A blog with posts of several years, and the tag, archive and other pages around them."""

import json

from tests.harness.pages import prose

TAGS = ("travel", "cooking", "books", "garden")
YEARS = (2021, 2022, 2023)
_PER_PAGE = 8


def layout(title, kind, main, head=""):
    years = "".join(f'<li><a href="/{year}/">{year}</a></li>' for year in YEARS)
    tags = "".join(f'<li><a href="/tag/{tag}/">{tag}</a></li>' for tag in TAGS)
    return (
        f'<!doctype html><html lang="en"><head><title>{title}</title>{head}</head>'
        f'<body class="{kind}"><nav><a href="/">Home</a> <a href="/about/">About</a></nav>'
        f"<main><h1>{title}</h1>{main}</main><aside><ul>{years}{tags}</ul></aside></body></html>"
    )


def post(path, number):
    date, tag = f"{YEARS[number % 3]}-{number % 12 + 1:02}-15", TAGS[number % 4]
    title = title_of(number)
    data = {"@context": "https://schema.org", "@type": "BlogPosting", "headline": title}
    text = "".join(f"<p>{prose(path + str(n))}</p>" for n in range(3))
    main = (
        f'<article class="post"><p class="meta">By <span class="author">Writer {number % 5}</span> '
        f'on <time datetime="{date}">{date}</time>, {number + 3} minutes to read</p>'
        f'<div class="body">{text}</div><ul class="tags"><li><a href="/tag/{tag}/">{tag}</a></li>'
        f'<li><a href="/{date[:4]}/">{date[:4]}</a></li></ul></article>'
    )
    head = f'<script type="application/ld+json">{json.dumps(data)}</script>'
    return layout(title, "single", main, head)


def title_of(number):
    return " ".join(prose(number).split()[1:14:3]).replace(",", "").capitalize()


def plain_blog():
    """Its index pages show whole posts, and undated pages have the posts' markup and URLs."""

    def layout(*articles, more=""):
        menu = "".join(f'<a href="/{name}/">{name}</a> ' for name in ("download", "about", "faq"))
        return f"<title>Tool</title><nav>{menu}</nav><div>{''.join(articles)}{more}</div>"

    def article(path, date=""):
        time = date and f'<time class="published" datetime="{date}">{date}</time>'
        text = "".join(f"<p>{prose(path + str(n))}</p>" for n in range(3))
        return f'<article class="post"><h2><a href="{path}">{path}</a></h2>{time}{text}</article>'

    posts = [f"/{title_of(n).lower().replace(' ', '-')}/" for n in range(20)]
    whole = [article(path, f"2021-03-{n + 1:02}") for n, path in enumerate(posts)]
    routes = {path: layout(each) for path, each in zip(posts, whole, strict=True)}
    routes |= {f"/{name}/": layout(article(f"/{name}/")) for name in ("download", "about", "faq")}
    for n in range(4):
        older = f'<a href="/page/{n + 2}/">Older</a>' * (n < 3)
        routes[f"/page/{n + 1}/" if n else "/"] = layout(*whole[5 * n : 5 * n + 5], more=older)
    return routes, sorted(posts)


def listings(base, title, posts):
    """Pages of `posts`, which are numbers by path."""
    paths, pages = list(posts), {}
    for first in range(0, len(paths), _PER_PAGE):
        number = first // _PER_PAGE + 1
        main = "".join(
            f'<li class="teaser"><h2><a href="{path}">{title_of(posts[path])}</a></h2>'
            f'<p class="summary">{prose(path, 1)}</p></li>'
            for path in paths[first : first + _PER_PAGE]
        )
        main = f'<ul class="teasers">{main}</ul>'
        if first + _PER_PAGE < len(paths):
            main += f'<a class="older" href="{base}page/{number + 1}/">Older posts</a>'
        path = base if number == 1 else f"{base}page/{number}/"
        pages[path] = layout(f"{title}, page {number}", "archive", main)
    return pages


def blog(count=30, form="/{year}/{month:02}/{slug}/"):
    """The routes, and the sorted paths of the posts."""
    posts = {}
    for number in range(count):
        slug = title_of(number).lower().replace(" ", "-")
        path = form.format(year=YEARS[number % 3], month=number % 12 + 1, slug=slug, id=number)
        posts[path] = number
    routes = {path: post(path, number) for path, number in posts.items()}
    routes |= listings("/", "A blog", posts)
    for index, tag in enumerate(TAGS):
        routes |= listings(f"/tag/{tag}/", tag, {p: n for p, n in posts.items() if n % 4 == index})
    for index, year in enumerate(YEARS):
        routes |= listings(f"/{year}/", year, {p: n for p, n in posts.items() if n % 3 == index})
    about = (
        '<section class="static"><p>A blog kept since 2021.</p><address>Here</address></section>'
    )
    routes["/about/"] = layout("About", "page", about)
    return routes, sorted(posts)
