"""Large sites, each a function from a path to its markup. Every page has text of its own."""

import random
import re
from functools import cache
from urllib.parse import parse_qsl, urlencode

from tests.harness.pages import WORDS, prose

NOUNS = WORDS.split()


def slug(number):
    first, rest = divmod(number, len(NOUNS))
    return f"{NOUNS[rest]}-{NOUNS[first % len(NOUNS)]}-{number}"


def number_in(text):
    return int(re.findall(r"\d+", text)[-1])


def some(seed, count, among):
    return random.Random(seed).sample(range(among), count)


@cache
def groups(name, members, count, each):
    """Who belongs to which of `count` groups, when every member is in `each` of them."""
    found = [[] for _ in range(count)]
    for member in range(members):
        for group in some(f"{name}{member}", each, count):
            found[group].append(member)
    return found


def block(name, links):
    """A list of links, each a path or a path with its text."""
    pairs = [(each, None) if isinstance(each, str) else each for each in links]
    items = "".join(
        f'<li><a href="{path}">{text or path.strip("/").split("/")[-1].replace("-", " ")}</a></li>'
        for path, text in pairs
    )
    return f'<ul class="{name}">{items}</ul>'


def paged(members, number, size, link, address, reach=0):
    """One page of a listing, with a link to the next and to `reach` neighbours on each side."""
    last = max(1, -(-len(members) // size))
    near = range(max(1, number - reach), min(last, number + reach) + 1)
    pager = [(address(each), str(each)) for each in near if each != number]
    pager += [(address(number + 1), "Next")] * (number < last)
    shown = members[(number - 1) * size : number * size]
    return block("results", map(link, shown)) + block("pager", pager)


def site(*menu):
    """Wrap a function that gives a page's main part in the site's template."""
    chores = ["/about", "/contact", "/privacy", "/terms", "/login"]

    def wrap(main):
        def markup(target):
            path, _, query = target.partition("?")
            body = (
                "" if path in chores else main(path.strip("/").split("/"), dict(parse_qsl(query)))
            )
            return body is not None and (
                f"<!doctype html><title>{target}</title><header>{block('menu', menu)}</header>"
                f"<main><p>{prose(target, 2)}</p>{body}</main>"
                f"<footer>{block('small', chores)}</footer>"
            )

        return markup

    return wrap


def in_query(path, query=()):
    def address(number):
        pairs = sorted((dict(query) | {"page": number}).items())
        text = urlencode([pair for pair in pairs if pair != ("page", 1)])
        return f"{path}?{text}" if text else path

    return address


def in_path(path):
    return lambda number: f"{path}page/{number}/" if number > 1 else path


def page_of(parts, query):
    return int(parts[-1] if parts[-2:-1] == ["page"] else query.get("page", 1))


@site("/departments", "/brands", "/members", "/guides")
def shop(parts, query):
    """4,000 products in 20 departments with facets, 300 brands, 9,000 members, 300 guides."""
    page, path = page_of(parts, query), "/" + "/".join(parts)
    product, member = (lambda n: f"/product/{slug(n)}"), (lambda n: f"/member/{slug(n)}")
    match parts:
        case [""] | ["departments"]:
            return block("tiles", [f"/c/{slug(n)}" for n in range(20)])
        case ["c", name]:
            members = groups("department", 4000, 20, 1)[number_in(name)]
            filters = {key: value for key, value in query.items() if key != "page"}
            for key, value in filters.items():
                if key == "sort":
                    members = random.Random(value).sample(members, len(members))
                else:
                    members = [n for n in members if (n >> len(key)) % 4 == int(value)]
            facets = [
                (in_query(path, filters | {key: value})(1), f"{key} {NOUNS[value]}")
                for key in ("sort", "size", "color", "finish")
                for value in range(4)
                if key not in filters
            ]
            listing = paged(members, page, 24, product, in_query(path, filters), 2)
            return block("facets", facets) + listing
        case ["product", name]:
            n = number_in(name)
            reviews = [(f"/reviews/{n}", "Reviews"), f"/brand/{slug(n % 300)}"]
            return block("more", reviews) + block("by", map(member, some(n, 2, 9000)))
        case ["reviews", _]:
            return block("by", map(member, some(path, 4, 9000)))
        case ["brands"]:
            return paged(range(300), page, 50, lambda n: f"/brand/{slug(n)}", in_query(path))
        case ["brand", name]:
            return block("best", map(product, range(number_in(name), 900, 300)))
        case ["members"]:
            return paged(range(9000), page, 50, member, in_query(path), 3)
        case ["member", _]:
            return block("friends", map(member, some(path, 5, 9000)))
        case ["guides"]:
            return paged(range(300), page, 10, lambda n: f"/guide/{slug(n)}", in_query(path))
        case ["guide", _]:
            return block("picks", map(product, some(path, 1, 4000)))


@site("/latest/", "/topics/", "/people/", "/media/")
def magazine(parts, query):
    """5,000 stories in one long listing, 12,000 tags, 14,000 readers and 400 podcasts."""
    page = page_of(parts, query)
    story = lambda n: f"/{2000 + n // 240}/{n // 20 % 12 + 1:02}/{slug(n)}/"  # noqa: E731
    tag, reader = (lambda n: f"/t/{slug(n)}/"), (lambda n: f"/u/{slug(n)}/")
    match parts:
        case [""]:
            return block("top", map(story, range(12))) + block("cloud", map(tag, range(60)))
        case ["latest", *_]:
            return paged(range(5000), page, 25, story, in_path("/latest/"))
        case ["topics", *_]:
            return paged(range(12000), page, 100, tag, in_path("/topics/"), 3)
        case ["people", *_]:
            return paged(range(14000), page, 100, reader, in_path("/people/"), 3)
        case ["t", name, *_]:
            n = number_in(name)
            stories = groups("tag", 5000, 12000, 2)[n]
            related = block("cloud", map(tag, some(name, 6, 12000)))
            return paged(stories, page, 10, story, in_path(tag(n))) + related
        case ["u", name]:
            return block("follows", map(reader, some(name, 6, 14000)))
        case ["media"]:
            return block("tiles", ["/media/photos/", "/media/shows/", "/media/press/"])
        case ["media", "shows"]:
            return block("tiles", [f"/show/{slug(n)}/" for n in range(8)])
        case ["show", name, *_]:
            n = number_in(name)
            episode = lambda each: f"/listen/{slug(each)}/"  # noqa: E731
            return paged(range(n, 400, 8), page, 10, episode, in_path(f"/show/{name}/"))
        case ["media" | "listen", _]:
            return block("cloud", map(tag, some(parts[1], 3, 12000)))
        case [_, _, name]:
            tags = map(tag, some(f"tag{number_in(name)}", 2, 12000))
            return block("tags", tags) + block("comments", map(reader, some(name, 3, 14000)))


@site("/explore", "/topics", "/developers")
def forge(parts, query):
    """40 repositories with 4,000 commits and 1,200 issues, beside files and 12,000 profiles."""
    page, path = page_of(parts, query), "/" + "/".join(parts)
    person = lambda n: f"/{slug(n)}"  # noqa: E731
    repository = lambda n: f"{person(n)}/{NOUNS[n]}"  # noqa: E731
    root = "/" + "/".join(parts[:2])
    match parts:
        case [""] | ["explore"]:
            return paged(range(40), page, 10, repository, in_query("/explore"))
        case ["topics"] | ["developers"]:
            return paged(range(12000), page, 40, person, in_query(path), 2)
        case [name]:
            own = [repository(n) for n in [number_in(name)] if n < 40]
            return block("repos", own) + block("followers", map(person, some(name, 8, 12000)))
        case [_, _]:
            tabs = [f"{path}/{tab}" for tab in ("tree", "issues", "commits", "stargazers", "wiki")]
            return block("tabs", tabs)
        case [_, _, "commits"]:
            commit = lambda n: (f"{root}/commit/{n * 2654435761 % 16**8:08x}", slug(n))  # noqa: E731
            return paged(range(100), page, 35, commit, in_query(path))
        case [_, _, "issues"]:
            return paged(range(30), page, 25, lambda n: (f"{path}/{n}", slug(n)), in_query(path))
        case [_, _, "stargazers"]:
            return paged(some(root, 300, 12000), page, 30, person, in_query(path))
        case [_, _, "tree", *below]:
            names = [NOUNS[6 * len(below) + n] for n in range(6)] * (len(below) < 3)
            return block("files", [f"{path}/{name}" for name in names])
        case [_, _, "commit", sha]:
            return block("meta", [(f"{root}/patch/{sha}", "Patch"), person(int(sha, 16) % 12000)])
        case _:
            return block("meta", map(person, some(path, 2, 12000)))


@site(("/index.php", "Board"), ("/memberlist.php", "Members"), ("/labels.php", "Labels"))
def forum(parts, query):
    """6,000 threads in 24 boards, 18,000 members and 6,000 labels, all behind queries."""
    page, n = page_of(parts, query), int(query.get("id", 0))

    def link(script):
        return lambda each: (f"/{script}.php?id={each}", slug(each).replace("-", " "))

    match parts[0].removesuffix(".php"):
        case "" | "index":
            return block("areas", map(link("area"), range(4))) + block(
                "online", map(link("person"), range(80))
            )
        case "area":
            return block("areas", map(link("board"), range(n, 24, 4)))
        case "board":
            threads = groups("board", 6000, 24, 1)[n]
            kept = {key: value for key, value in query.items() if key != "page"}
            if "by" in query:
                threads = random.Random(query["by"]).sample(threads, len(threads))
            orders = [(f"/board.php?by={by}&id={n}", by) for by in ("views", "replies", "title")]
            return block("head", orders) + paged(
                threads, page, 40, link("thread"), in_query("/board.php", kept), 1
            )
        case "thread":
            labels = block("labels", map(link("label"), some(f"label{n}", 1, 6000)))
            return block("posts", map(link("person"), some(n, 5, 18000))) + labels
        case "memberlist":
            return paged(range(18000), page, 50, link("person"), in_query("/memberlist.php"), 4)
        case "labels":
            return paged(range(6000), page, 100, link("label"), in_query("/labels.php"), 4)
        case "label":
            return block("results", map(link("thread"), groups("label", 6000, 6000, 1)[n]))
        case "person":
            return block("friends", map(link("person"), some(-n, 4, 18000)))
