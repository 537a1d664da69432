"""Listings that are drawn by real front ends from npm, each with the routes that serve it."""

import json
from collections.abc import Callable
from typing import NamedTuple
from urllib.parse import parse_qsl, urlsplit

from tests.harness import Response
from tests.harness.pages import WORDS
from tests.rendering.sites import data, script

_WORDS = WORDS.split()


class FrontEnd(NamedTuple):
    #: For each script's name on the site, its npm package and its path in that.
    files: dict[str, tuple[str, str]]
    #: Gives the routes for a list of products.
    site: Callable[[list[dict]], dict]
    allow_post: str | None = None

    def routes(self, count, folder_of):
        """*folder_of* says where a package is unpacked."""
        routes = self.site(products(count))
        for name, (package, path) in self.files.items():
            code = (folder_of(package) / path).read_text()
            is_style = name.endswith(".css")
            routes[f"/{name}"] = (
                Response(code, content_type="text/css") if is_style else script(code)
            )
        return routes


def products(count):
    return [
        {
            "id": n,
            "name": f"Kettle {n:03} {_WORDS[n % len(_WORDS)]}",
            "price": f"{10 + n % 7}.50",
            "url": f"/product/{n}",
        }
        for n in range(count)
    ]


def document(code, *scripts, body='<div id="app"></div>', head="", module=False):
    tags = "".join(f'<script src="/{each}"></script>' for each in scripts)
    return (
        f'<!doctype html><html lang="en"><head><meta charset="utf-8"><title>Kettles</title>{head}'
        f"</head><body><noscript>You need to enable JavaScript to run this app.</noscript>{body}"
        f"{tags}<script{' type=module' * module}>{code}</script></body></html>"
    )


def paged(entries, size=12):
    """Answers `?page=N`, from 1."""

    def answer(request):
        number = int(dict(parse_qsl(urlsplit(request.path).query)).get("page", 1))
        part = entries[(number - 1) * size : number * size]
        return data({"items": part, "total": len(entries), "pages": -(-len(entries) // size)})

    return {f"/api/products?page={n}": answer for n in range(1, len(entries) // size + 3)}


_VUE = """
Vue.createApp({
  data: () => ({items: [], page: 0, pages: 0, total: 0, busy: false}),
  methods: {async load(page) {
    this.busy = true;
    const {items, pages, total} = await (await fetch("/api/products?page=" + page)).json();
    Object.assign(this, {items: KEPT.concat(items), page, pages, total, busy: false});
  }},
  mounted() { this.load(1) },
  template: `<header><a href="/">Shop</a> <button>Sign in</button></header>
    <main><h1>Kettles</h1><p>Page {{page}} of {{pages}}, with {{total}} products</p>
    <div class="grid"><div class="card" v-for="each in items">
      <h3><a :href="each.url">{{each.name}}</a></h3><span class="price">\\${{each.price}}</span>
      <button>Add to cart</button>
    </div></div>CONTROLS</main>`,
}).mount("#app");
"""


def _vue(kept, controls):
    code = _VUE.replace("KEPT", kept).replace("CONTROLS", controls)
    return lambda entries: {"/": document(code, "vue.js")} | paged(entries)


_REACT = """
const h = React.createElement;
function Shop() {
  const [page, setPage] = React.useState(1), [found, setFound] = React.useState(null);
  React.useEffect(() => {
    setFound(null);
    fetch("/api/products?page=" + page).then((each) => each.json()).then(setFound);
  }, [page]);
  if (!found) return h("p", null, "Loading…");
  const go = (by, label, disabled) =>
    h("button", {disabled, onClick: () => setPage(page + by)}, label);
  return h("main", null, h("h1", null, "Kettles"),
    h("ul", null, found.items.map((each) => h("li", {key: each.id},
      h("a", {href: each.url}, each.name), h("p", null, "$" + each.price)))),
    h("div", null, go(-1, "Previous", page === 1), `Page ${page}`,
      go(1, "Next", page === found.pages)));
}
ReactDOM.createRoot(document.getElementById("app")).render(h(Shop));
"""

_AG_GRID = """
fetch("/api/products").then((each) => each.json()).then((rowData) => {
  const link = ({data}) => `<a href="${data.url}">${data.name}</a>`;
  const columnDefs = [{field: "name", cellRenderer: link}, {field: "price"}, {field: "id"}];
  agGrid.createGrid(document.getElementById("app"), {rowData, columnDefs, OPTIONS});
});
"""


def _ag_grid(options):
    body = '<h1>Kettles</h1><div id="app" style="height:500px"></div>'
    page = document(_AG_GRID.replace("OPTIONS", options), "grid.js", body=body)
    return lambda entries: {"/": page, "/api/products": data(entries)}


def _datatables(entries):
    rows = "".join(
        f'<tr><td><a href="{each["url"]}">{each["name"]}</a><td>{each["price"]}' for each in entries
    )
    body = f'<h1>Kettles</h1><table id="all"><thead><tr><th>Name<th>Price<tbody>{rows}</table>'
    return {"/": document("new DataTable('#all')", "jquery.js", "tables.js", body=body)}


_INSTANTSEARCH = """
const hosts = [{url: location.host, protocol: "http"}];
const searchClient = algoliasearch("a", "k", {hosts});
const search = instantsearch({indexName: "kettles", searchClient});
const item = (hit, {html}) => html`<a href=${hit.url}>${hit.name}</a><p>$${hit.price}</p>`;
const {widgets} = instantsearch;
search.addWidgets([widgets.searchBox({container: "#box"}), WIDGETS]).start();
"""


def _instantsearch(widgets):
    def site(entries):
        def answer(request):
            results = []
            for each in json.loads(request.body)["requests"]:
                page = int(dict(parse_qsl(each["params"])).get("page", 0))
                hits = [one | {"objectID": str(one["id"])} for one in entries[page * 20 :][:20]]
                counts = {"nbHits": len(entries), "nbPages": -(-len(entries) // 20)}
                results.append({"hits": hits, "page": page, "hitsPerPage": 20, **counts})
            return data({"results": results})

        body = '<h1>Kettles</h1><div id="box"></div><div id="hits"></div><div id="pages"></div>'
        code = _INSTANTSEARCH.replace("WIDGETS", widgets)
        page = document(code, "algolia.js", "search.js", body=body)
        return {"/": page, "*": lambda request: answer(request) if request.body else 404}

    return site


_URQL = """
import {Client, fetchExchange} from "/urql.js";
const client = new Client({url: "/graphql", exchanges: [fetchExchange]});
const app = document.getElementById("app");
app.innerHTML = "<h1>Kettles</h1><ul></ul><button>Show more</button>";
let after = null;
async function load() {
  const query = "query ($after: Int) { products(after: $after) { nodes { name price url } end } }";
  const {nodes, end} = (await client.query(query, {after}).toPromise()).data.products;
  const markup = nodes.map((each) => `<li><a href="${each.url}">${each.name}</a> $${each.price}`);
  app.querySelector("ul").insertAdjacentHTML("beforeend", markup.join(""));
  app.querySelector("button").hidden = !(after = end);
}
(app.querySelector("button").onclick = load)();
"""


def _urql(entries):
    def answer(request):
        start = json.loads(request.body)["variables"]["after"] or 0
        end = start + 25 if start + 25 < len(entries) else None
        return data({"data": {"products": {"nodes": entries[start:end], "end": end}}})

    imports = {"imports": {"wonka": "/wonka.js", "@0no-co/graphql.web": "/graphql.js"}}
    head = f"<script type=importmap>{json.dumps(imports)}</script>"
    head += "<script>process = {env: {NODE_ENV: 'production'}}</script>"
    return {"/": document(_URQL, head=head, module=True), "/graphql": answer}


_TABULATOR = """
const link = {labelField: "name", urlField: "url"};
const columns = [{title: "Name", field: "url", formatter: "link", formatterParams: link},
  {title: "Price", field: "price"}];
new Tabulator("#app", {height: 400, ajaxURL: "/api/products", columns});
"""
_GRID_JS = """
const cells = (each) => [gridjs.html(`<a href="${each.url}">${each.name}</a>`), each.price];
const server = {url: "/api/products", then: (all) => all.map(cells)};
new gridjs.Grid({columns: ["Name", "Price"], server, pagination: true, search: true, sort: true})
  .render(document.getElementById("app"));
"""


def _table(code):
    page = document(code, "table.js", head='<link rel="stylesheet" href="/table.css">')
    return lambda entries: {"/": page, "/api/products": data(entries)}


_VUE_FILES = {"vue.js": ("vue@3.5.13", "dist/vue.global.prod.js")}
_GRID_FILES = {"grid.js": ("ag-grid-community@33.3.2", "dist/ag-grid-community.min.js")}
_SEARCH_FILES = {
    "algolia.js": ("algoliasearch@4.25.2", "dist/algoliasearch-lite.umd.js"),
    "search.js": ("instantsearch.js@4.79.0", "dist/instantsearch.production.min.js"),
}
_MORE = '<button v-if="page < pages" :disabled="busy" @click="load(page + 1)">Load more</button>'
_PAGER = """<nav><button :disabled="page < 2" @click="load(page - 1)">Previous</button>
    <button :disabled="page >= pages" @click="load(page + 1)">Next</button></nav>"""

LISTINGS = {
    "Vue, load more": FrontEnd(_VUE_FILES, _vue("this.items", _MORE)),
    "Vue, paging": FrontEnd(_VUE_FILES, _vue("[]", _PAGER)),
    "React, paging": FrontEnd(
        {
            "react.js": ("react@18.3.1", "umd/react.production.min.js"),
            "dom.js": ("react-dom@18.3.1", "umd/react-dom.production.min.js"),
        },
        lambda entries: {"/": document(_REACT, "react.js", "dom.js")} | paged(entries),
    ),
    "AG Grid": FrontEnd(_GRID_FILES, _ag_grid("")),
    "AG Grid, paging": FrontEnd(_GRID_FILES, _ag_grid("pagination: true")),
    "DataTables": FrontEnd(
        {
            "jquery.js": ("jquery@3.7.1", "dist/jquery.min.js"),
            "tables.js": ("datatables.net@2.3.2", "js/dataTables.min.js"),
        },
        _datatables,
    ),
    "InstantSearch, load more": FrontEnd(
        _SEARCH_FILES,
        _instantsearch('widgets.infiniteHits({container: "#hits", templates: {item}})'),
        "/queries",
    ),
    "InstantSearch, paging": FrontEnd(
        _SEARCH_FILES,
        _instantsearch(
            'widgets.hits({container: "#hits", templates: {item}}),'
            'widgets.pagination({container: "#pages"})'
        ),
        "/queries",
    ),
    "urql (GraphQL)": FrontEnd(
        {
            "urql.js": ("@urql/core@5.1.1", "dist/urql-core.mjs"),
            "urql-core-chunk.mjs": ("@urql/core@5.1.1", "dist/urql-core-chunk.mjs"),
            "wonka.js": ("wonka@6.3.5", "dist/wonka.mjs"),
            "graphql.js": ("@0no-co/graphql.web@1.1.2", "dist/graphql.web.mjs"),
        },
        _urql,
        "/graphql",
    ),
    "Tabulator": FrontEnd(
        {
            "table.js": ("tabulator-tables@6.3.1", "dist/js/tabulator.min.js"),
            "table.css": ("tabulator-tables@6.3.1", "dist/css/tabulator.min.css"),
        },
        _table(_TABULATOR),
    ),
    "Grid.js": FrontEnd(
        {
            "table.js": ("gridjs@6.2.0", "dist/gridjs.umd.js"),
            "table.css": ("gridjs@6.2.0", "dist/theme/mermaid.min.css"),
        },
        _table(_GRID_JS),
    ),
}


def _api_reference(code, body='<div id="app"></div>', head=""):
    """Each product becomes an operation, whose summary is the product's name."""

    def site(entries):
        paths = {}
        for each in entries:
            parameter = {"name": f"limit{each['id']}", "in": "query", "schema": {"type": "integer"}}
            method = ("get", "post", "put", "delete")[each["id"] % 4]
            operation = {"summary": each["name"], "tags": [f"group{each['id'] // 5}"]}
            operation |= {"parameters": [parameter], "responses": {"200": {"description": "Done"}}}
            paths[each["url"]] = {method: operation}
        spec = {"openapi": "3.0.0", "info": {"title": "Kettles", "version": "1"}, "paths": paths}
        return {"/": document(code, "docs.js", body=body, head=head), "/openapi.json": data(spec)}

    return site


API_REFERENCES = {
    "Swagger UI": FrontEnd(
        {
            "docs.js": ("swagger-ui-dist@5.25.2", "swagger-ui-bundle.js"),
            "docs.css": ("swagger-ui-dist@5.25.2", "swagger-ui.css"),
        },
        _api_reference(
            'SwaggerUIBundle({url: "/openapi.json", dom_id: "#app", deepLinking: true})',
            head='<link rel="stylesheet" href="/docs.css">',
        ),
    ),
    "Redoc": FrontEnd(
        {"docs.js": ("redoc@2.5.0", "bundles/redoc.standalone.js")},
        _api_reference("", body='<redoc spec-url="/openapi.json"></redoc>'),
    ),
}
