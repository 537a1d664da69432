"""A shop that is drawn by scripts, its static twin, and a way to see a crawl's processes."""

import json
from contextlib import suppress
from pathlib import Path

from tests.harness import Response, page, prose

# On a busy machine a render may take any time.
PATIENT = {"CRAWLPOLICY_RENDER_TIMEOUT": 200}

_HEAD = '<!doctype html><html lang="en"><head><meta charset="utf-8">'
_APP = """
const view = document.getElementById("app");
const get = (url) => new Promise((done) => {
  const request = new XMLHttpRequest();
  request.open("GET", url);
  request.onload = () => done(JSON.parse(request.responseText));
  request.send();
});
async function route() {
  const page = await get("/api" + location.pathname);
  document.title = page.title;
  view.innerHTML = page.markup;
  let next = page.next, busy = false;
  new IntersectionObserver(async ([end]) => {
    if (!end.isIntersecting || !next || busy) return;
    busy = true;
    const more = await (await fetch(next)).json();
    view.querySelector("ul").insertAdjacentHTML("beforeend", more.markup);
    [next, busy] = [more.next, false];
  }).observe(document.querySelector("footer"));
}
addEventListener("click", (event) => {
  event.preventDefault();
  history.pushState(null, "", event.target.href);
  route();
});
addEventListener("popstate", route);
route();
"""


def script(code, **options):
    return Response(code, content_type="text/javascript", **options)


def data(value, **options):
    return Response(json.dumps(value), content_type="application/json", **options)


def shell(code, head="", **options):
    """A page with nothing but a script, which may call `show` with markup."""
    show = "const show = (markup) => document.getElementById('app').innerHTML += markup;"
    return Response(
        f'{_HEAD}{head}</head><body><div id="app"></div><script>{show}{code}</script>', **options
    )


def _views(products):
    """Each page's title, its markup, and the entries of its list."""
    entries = [
        f'<li style="height:900px"><a href="/product/{n}">Kettle {n}</a></li>'
        for n in range(products)
    ]
    yield "/", "Kettles", "<h1>Kettles</h1><ul>{}</ul>", entries
    for n in range(products):
        markup = (
            f'<h1>Théière {n}</h1><img src="/photo/{n}.jpg" width="600" height="400" '
            f'onerror="this.src=\'/none.png\'"><p class="price">€{20 + n}.50</p>'
            f"<button>Add to cart</button><p>{prose(n)}</p>"
        )
        yield f"/product/{n}", f"Théière {n}", markup, []


def _document(head, main, tail=""):
    return f'{_HEAD}{head}</head><body><main id="app">{main}</main><footer>©</footer>{tail}'


def static_shop(products):
    return {
        path: _document(f"<title>{title}</title>", markup.format("".join(entries)))
        for path, title, markup, entries in _views(products)
    }


def scripted_shop(products):
    """Every path serves the same shell, and the list loads more as it is scrolled."""
    same = Response(_document("", "", '<script src="/app.js"></script>'), etag=True)
    routes = {"/app.js": script(_APP, headers={"Cache-Control": "no-store"})}
    for path, title, markup, entries in _views(products):
        routes[path] = same
        for n, entry in enumerate(entries or [""]):
            routes[f"/api{path}?from={n}" if n else f"/api{path}"] = data(
                {
                    "title": title,
                    "markup": entry if n else markup.format(entry),
                    "next": f"/api{path}?from={n + 1}" if n + 1 < len(entries) else None,
                }
            )
    return routes


def bundled_site(pages):
    """A static site whose pages each have a script of their own, which writes nothing on load."""
    paths = [f"/{('guide', 'blog', 'api')[n % 3]}/page-{n}" for n in range(pages)]
    routes = {"/": page(*paths)}
    for n, path in enumerate(paths):
        markup = f'<div class="toast"></div><script src="/assets/page-{n}.js"></script>'
        routes[path] = page(body=markup, etag=True)
        copying = f"onclick = (event) => event.target.innerHTML = 'Copied {n}'"
        routes[f"/assets/page-{n}.js"] = script(copying if n % 2 else f"window.id = {n}")
    return routes


def bundled_apps(pages):
    """Pages with a script of their own that they do need: shells, and texts with an empty list."""
    routes = {}
    for n in range(pages):
        tag = f'<script src="/assets/app-{n}.js"></script>'
        path = f"/guide/page-app-{n}"
        routes[path] = page(body=f'<ul id="app"></ul>{tag}') if n % 2 else _document("", "", tag)
        code = f"document.getElementById('app').innerHTML = '<li>Drawn: {prose(n)}'"
        routes[f"/assets/app-{n}.js"] = script(code)
    return routes


def family(pid):
    """The command line of each live process that descends from *pid*, by its own id."""
    children, found, todo = {}, {}, [pid]
    for folder in Path("/proc").glob("[0-9]*"):
        if parent := _status(folder.name).get("PPid"):
            children.setdefault(int(parent), []).append(int(folder.name))
    while todo:
        for child in children.get(todo.pop(), ()):
            todo.append(child)
            with suppress(OSError):
                found[child] = Path(f"/proc/{child}/cmdline").read_text().replace("\0", " ")
    return {child: words for child, words in found.items() if is_alive(child)}


def is_alive(pid):
    return not _status(pid).get("State", "Z").startswith("Z")


def _status(pid):
    with suppress(OSError):
        lines = Path(f"/proc/{pid}/status").read_text().splitlines()
        return {name: value.strip() for name, _, value in (each.partition(":") for each in lines)}
    return {}
