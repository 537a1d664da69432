"""The rows of tables and of JSON answers."""

import json

import pytest

from tests.extraction.pages import busy, framed
from tests.extraction.records.rows import SITE, fields, read

TEAS = [{"Name": "Assam", "Price": "3"}, {"Name": "Sencha", "Price": "4"}]
BODY = "<tr><td>Assam<td>3<tr><td>Sencha<td>4"


def cells(role, *texts, start=1):
    return "".join(
        f'<div role="{role}" aria-colindex="{n}"><span>{text}</span></div>'
        for n, text in enumerate(texts, start)
    )


def row(index, content):
    return f'<div role="row" aria-rowindex="{index}">{content}</div>'


TABLES = {
    "plain": (f"<table><tr><th>Name<th>Price{BODY}</table>", TEAS),
    "a head of td": (f"<table><tr><td><b>Name</b><td><b>Price</b>{BODY}</table>", TEAS),
    "a title, sort marks, a group and a sum": (
        '<table><thead><tr><th colspan=2>Teas<tr><th><a href="?sort=name">Name ▼</a><th>Price'
        f'<span class="sr-only">, sortable</span><tbody><tr><td colspan=2>Asia{BODY}'
        "<tr><th>Name<th>Price<tfoot><tr><td>Sum<td>7</table>",
        TEAS,
    ),
    "one in parts": (
        "<h2>India</h2><table><tr><th>Name<th>Price<tr><td>Assam<td>3</table>"
        "<h2>Japan</h2><table><tr><th>Name<th>Price<tr><td>Sencha<td>4</table>",
        TEAS,
    ),
    "one row": ("<table><tr><th>Name<th>Price<tr><td>Assam<td>3</table>", TEAS[:1]),
    "no row": ("<table><tr><th>Name<th>Price<tr><td colspan=2>Nothing was found</table>", []),
    "headings of rows": (
        "<table><tr><th>Name<th>Price<tr><th>Assam<td>3<tr><th>Sencha<td>4</table>",
        TEAS,
    ),
    "spans": (
        "<table><tr><th rowspan=2>Land<th colspan=2>Price<tr><th>Low<th>High"
        "<tr><td rowspan=2>India<td>1<td>2<tr><td>3<td></table>",
        [
            {"Land": "India", "Price Low": "1", "Price High": "2"},
            {"Land": "India", "Price Low": "3", "Price High": None},
        ],
    ),
    "names that clash": (
        "<table><tr><th>url<th>key<th>a<th>a<th><th><tr><td>1<td>2<td>0042<td>4<td>5<td></table>",
        [{"url_2": "1", "key_2": "2", "a": "0042", "a_2": "4", "column_5": "5"}],
    ),
    "icons and labels": (
        "<table><tr><th>Name<th>Bio<tr><td><b>Name:</b> Assam<td>"
        '<svg aria-label="Yes"></svg></table>',
        [{"Name": "Assam", "Bio": "Yes"}],
    ),
    "roles": (
        '<div role="table"><div role="row"><span role="columnheader">Name</span>'
        '<span role="columnheader">Price</span></div><div role="row"><span role="cell">Assam</span>'
        '<span role="cell">3</span></div></div>',
        TEAS[:1],
    ),
    "a head that is drawn last": (
        f'<div role="table"><div role="row">{cells("cell", "Assam", "3")}</div>'
        f'<div role="row">{cells("columnheader", "Name", "Price")}</div></div>',
        TEAS[:1],
    ),
    "a virtual grid with a pinned column": (
        '<div role="treegrid"><div>'
        + row(1, cells("columnheader", "Name"))
        + row(1, cells("columnheader", "Price", start=2))
        + "</div><div>"
        + row(3, cells("gridcell", "Sencha"))
        + row(2, cells("gridcell", "Assam"))
        + "</div><div>"
        + row(3, cells("gridcell", 4, start=2))
        + row(2, cells("gridcell", 3, start=2))
        + "</div></div>",
        TEAS,
    ),
}


@pytest.mark.parametrize("frame", [framed, busy])
@pytest.mark.parametrize("case", TABLES)
def test_table(frame, case):
    markup, expected = TABLES[case]
    assert fields(frame(f"<h1>Teas</h1>{markup}")) == [
        {"url": f"{SITE}/list"} | e for e in expected
    ]


def test_a_virtual_grid_s_filters_sort_order_and_numbering_are_no_data():
    name = 'Name<span aria-hidden="true">1</span>'
    head = row(1, cells("columnheader", name, "Bio"))
    head += row(2, cells("gridcell", '<input type="text" aria-label="Filter">', ""))
    body = row(3, cells("gridcell", "Assam", '<input type="checkbox" disabled checked>'))

    def grid(number):
        rows = body.replace('role="row"', f'role="row" row-id="{number}"')
        groups = f'<div role="rowgroup">{head}</div><div role="rowgroup">{rows}</div>'
        return read(f'<div role="grid" aria-rowcount="302">{groups}</div>')

    [record] = grid(7).records
    assert record.fields == {"url": f"{SITE}/list", "Name": "Assam", "Bio": "true"}
    assert (grid(8).records[0].key, grid(7).stated_total) == (record.key, 300)


def test_a_selector_also_takes_a_row_of_one_cell():
    page = f"<table><tr><th>Name<th>Price{BODY}<tr><td>Mate</table>"
    assert [each["Name"] for each in fields(page, "tr")] == ["Assam", "Sencha", "Mate"]


def test_a_rule_may_give_the_link():
    [record] = read('[{"slug": "assam"}]', rules={"url": "slug"}, path="/teas/").records
    assert record.key == record.link == record.fields["url"] == f"{SITE}/teas/assam"


def test_a_row_s_own_link_is_not_one_that_others_share():
    rows = "".join(
        f'<tr><td><a href="/land/{n // 3}">Land</a><td><a href="/tea/{n}">Tea {n}</a>'
        for n in range(6)
    )
    found = read(framed(f"<table><tr><th>Land<th>Name{rows}</table>")).records
    assert [each.key for each in found] == [f"{SITE}/tea/{n}" for n in range(6)]


def test_rules_start_from_each_row_and_columns_never_shift():
    page = framed(f'<table><tr><th>Name<th>Price{BODY}<tr><td><i>Mate</i><td class="p">5</table>')
    rules = {"first": "td::text", "marked": ".p::text"}
    assert fields(page, "tr", rules=rules, kind="custom") == [
        {"url": f"{SITE}/list", "first": first, "marked": marked}
        for first, marked in (("Assam", None), ("Sencha", None), ("5", "5"))
    ]
    assert fields(page, rules={"Price": "i::text"})[1:] == [
        {"url": f"{SITE}/list", "Name": "Sencha", "Price": "4"},
        {"url": f"{SITE}/list", "Name": "Mate", "Price": "Mate"},
    ]


ENTRIES = [
    {"id": 7, "name": "Assam", "sizes": [{"g": n} for n in range(9)]},
    {"id": 9, "name": "Mate"},
]
FACETS = [{"name": f"Land {n}", "count": n} for n in range(30)]


@pytest.mark.parametrize(
    ("answer", "entries", "following", "total"),
    [
        (ENTRIES, ENTRIES, None, None),
        ({"count": 40, "next": "?page=2", "results": ENTRIES}, ENTRIES, "/api?page=2", 40),
        ({"count": 1, "teas": ENTRIES[:1]}, ENTRIES[:1], None, None),
        ({"facets": FACETS, "lands": FACETS[:2], "items": [], "total": 0}, [], None, 0),
        (
            {"data": ENTRIES, "links": {"next": {"href": "/api?c=x"}}, "meta": {"total": 9}},
            ENTRIES,
            "/api?c=x",
            9,
        ),
        ({"value": ENTRIES, "links": [{"rel": "next", "href": "/b"}]}, ENTRIES, "/b", None),
        ({"data": {"teas": {"edges": [{"node": e} for e in ENTRIES]}}}, ENTRIES, None, None),
        ({"columns": ["a"], "rows": [[1], [2]], "next": "2"}, [{"a": 1}, {"a": 2}], None, None),
    ],
)
def test_a_json_answer(answer, entries, following, total):
    found = read(json.dumps(answer), path="/api", media_type="application/json")
    assert [each.fields for each in found.records] == [{"url": f"{SITE}/api"} | e for e in entries]
    assert (found.next_page, found.stated_total) == (following and SITE + following, total)


def test_a_json_entry_s_link_and_values_that_no_feed_could_write():
    answer = '{"a": {"b": [{"url": "/t/1", "x": NaN, "y": "\\ud800"}]}, "c": [{"d": 1}, {"d": 2}]}'
    assert fields(answer, "::json(a.b)", media_type="application/json") == [
        {"url": f"{SITE}/t/1", "url_2": "/t/1", "x": None, "y": "?"}
    ]


@pytest.mark.parametrize(
    ("query", "following"),
    [
        ("offset=0&limit=2&sort=name", "offset=2&limit=2&sort=name"),
        ("offset=3&limit=2", None),
        ("page=1&per_page=2", "page=2&per_page=2"),
        ("page=3&per_page=2", None),
        ("page=1&per_page=9", None),
        ("sort=name", None),
    ],
)
def test_a_json_answer_with_only_a_total_leads_on_by_the_numbers_in_its_url(query, following):
    answer = json.dumps({"total": 5, "rows": TEAS})
    found = read(answer, path=f"/api?{query}", media_type="application/json")
    assert found.next_page == (following and f"{SITE}/api?{following}")
