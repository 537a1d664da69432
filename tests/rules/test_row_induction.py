"""A rule set is learned from a listing's first rows, and must be right on its other pages."""

import pytest

from crawlpolicy.rules import Rules
from crawlpolicy.rules.induction import Example, ExampleError, learn
from crawlpolicy.rules.induction.regions import Region
from tests.extraction.pages import document, framed

NAMES = "Kettle Lamp Planter Tray Knife Teapot Ladle Sieve Whisk Grater Colander Mortar"
GOODS = [
    {"name": f"Copper {name}", "price": f"${7 * n + 9}.50", "maker": ["Acme", "Grün", None][n % 3]}
    for n, name in enumerate(NAMES.split())
]


def cards(goods):
    def card(good):
        maker = f"<p class=by>{good['maker']}</p>" if good["maker"] else ""
        was = "<del><b>$999.00</b></del>" if good["name"].endswith(("Tray", "Sieve")) else ""
        return f"""<div class=tile><a href="/p/{good["name"]}"><h3>{good["name"]}</h3></a>{maker}
        <p class=cost>{was}<b>{good["price"]}</b></p></div>"""

    lines = (goods[start : start + 3] for start in range(0, len(goods), 3))
    grid = "".join(f"<div class=line>{''.join(map(card, line))}</div>" for line in lines)
    return f"<div id=results>{grid}</div><aside class=popular>{card(GOODS[4])}</aside>"


def table(goods):
    row = "<tr><td>{name}<td>{maker}<td>{price}"
    rows = "".join(row.format(**good | {"maker": good["maker"] or ""}) for good in goods)
    return f"<table><tr><th>Name<th>Maker<th>Price{rows}<tr><td colspan=3>Page 1 of 2</table>"


def labelled_links(goods):
    def entry(good):
        maker = f"<b>Maker:</b> {good['maker']}<br>" if good["maker"] else ""
        return f"<a href=/p><h2>{good['name']}</h2>{maker}<b>Price:</b> {good['price']}</a>"

    return f"<section>{''.join(map(entry, goods))}</section>"


def definitions(goods):
    entry = "<dt>{name}<dd><i>{price}</i> <u>{maker}</u>"
    return f"<dl>{''.join(entry.format(**g | {'maker': g['maker'] or ''}) for g in goods)}</dl>"


def pairs_of_rows(goods):
    def entry(good):
        maker = f"<tr class=note><td><td>Made by {good['maker']}" if good["maker"] else ""
        return (
            f"<tr class=good><td>*<td>{good['name']}{maker}<tr class=cost><td><td>{good['price']}"
        )

    return f"<table>{''.join(map(entry, goods))}</table>"


def pages_of(layout):
    halves = GOODS[:6], GOODS[6:]
    return [document(framed(layout(h)), f"https://a.example/{n}") for n, h in enumerate(halves)]


def rows_of(source, page):
    rules = Rules.parse(source)
    records = Region.of(page).records(rules.rows)
    return [rules.apply(each.tree, each.url, each.record) for each in records]


@pytest.mark.parametrize("given", [GOODS[:1], GOODS[1:3]], ids=["one row", "two rows"])
@pytest.mark.parametrize("layout", [cards, table, labelled_links, definitions, pairs_of_rows])
def test_example_rows_give_every_row_with_its_own_values(layout, given):
    first, second = pages_of(layout)
    result = learn([Example(first, given)])
    assert rows_of(result.rules, first) + rows_of(result.rules, second) == GOODS, result.rules
    assert (result.found, result.warnings) == ({first.url: GOODS[:6]}, ())


def test_one_column_of_a_table_gives_its_rows_and_not_its_cells():
    first, second = pages_of(table)
    about = document(framed("<table><tr><td>Open<td>9 to 5</table>"), "https://a.example/about")
    result = learn([Example(first, [{"name": "Copper Lamp"}])], [second, about])
    assert result.found[second.url] == [{"name": good["name"]} for good in GOODS[6:]]


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        ([{"name": "Coper Lamp"}], "nearest text is 'Copper Lamp'"),
        ([GOODS[0], {"name": "Copper Lamp", "price": GOODS[5]["price"]}], "stand together"),
        ([GOODS[0], {"name": None}], "shows no value"),
    ],
)
def test_wrong_rows_are_an_error_that_names_the_cause(rows, message):
    with pytest.raises(ExampleError, match=message):
        learn([Example(pages_of(table)[0], rows)])


def test_values_of_different_rows_give_a_warning():
    row = {"name": "Copper Lamp", "price": GOODS[5]["price"]}
    result = learn([Example(pages_of(table)[0], [row])])
    assert "no rows were found but the examples" in result.warnings


def test_rows_and_pages_cannot_be_mixed():
    first, second = pages_of(table)
    with pytest.raises(ExampleError, match="not both"):
        learn([Example(first, GOODS[:1]), Example(second, GOODS[6])])
