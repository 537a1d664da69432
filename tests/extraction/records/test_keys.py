"""A record is known again wherever it lies in its listing, and is taken for no other."""

import json
import random

import pytest

import crawlpolicy
from crawlpolicy.extraction.values.relative_dates import without_relative_dates
from tests.extraction.pages import framed
from tests.extraction.records.rows import SITE, keys, read, several

# A record's markup, from its `name`, its `number` in the database and its `place` on the page.
RECORDS = {
    "a link": '<tr><td>{name}<td><a href="/tea/{number}">Details</a>',
    "an id": '<tr data-id="{number}"><td>{name}<td>{age} days ago',
    "a positional id": '<tr id="row-{place}"><td>{name}<td>{age} days ago',
    "an index for an id": '<tr id="tea_{index}"><td>{name}<td>black',
    "a running number": "<tr><td>{rank}.<td>{name}",
    "a card": '<div class="c"><h3>{name}</h3><p class="d">{age} days ago</p></div>',
}


def listing(layout, numbers, page, age, path="/list"):
    entries = "".join(
        RECORDS[layout].format(
            name=f"Tea {number}",
            number=number,
            place=n + 1,
            index=n,
            rank=page * 4 + n - 3,
            age=age,
        )
        for n, number in enumerate(numbers[page * 4 - 4 : page * 4])
    )
    head = "<th>#<th>Name" if "rank" in RECORDS[layout] else "<th>Name<th>Note"
    markup = entries if layout == "a card" else f"<table><tr>{head}{entries}</table>"
    found = read(framed(f"<h1>Teas</h1>{markup}"), path=f"{path}?page={page}").records
    return {each.key: without_relative_dates(each.fields, each.relative_dates) for each in found}


@pytest.mark.parametrize("layout", RECORDS)
def test_a_shuffled_listing_a_day_later_has_not_changed(layout):
    numbers = list(range(11, 19))
    before = listing(layout, numbers, 1, 2) | listing(layout, numbers, 2, 2)
    random.Random(1).shuffle(numbers)
    assert len(before) == len(numbers)
    assert listing(layout, numbers, 1, 3) | listing(layout, numbers, 2, 3) == before
    if layout != "a link":
        assert before.keys().isdisjoint(listing(layout, numbers, 1, 2, "/other"))


def test_an_id_outlasts_a_new_value():
    table = "<table><tr><th>ID<th>Price<tr><td>1<td>{0}<tr><td>2<td>{0}</table>"
    assert keys(table.format(3)) == keys(table.format(4))
    answers = [json.dumps([{"id": 1, "price": price}]) for price in (3, 4)]
    assert keys(answers[0]) == keys(answers[1]) != keys(answers[0], path="/users")
    assert keys(answers[0], path="/api?p=1") == keys(answers[0], path="/api?p=2")
    assert keys(answers[0], path="/api?type=tea") != keys(answers[0], path="/api?type=user")


def test_equal_rows_and_shared_links_all_stay():
    assert len(set(keys(f"<table><tr><th>Name<th>Price{'<tr><td>Tea<td>3' * 3}</table>"))) == 3
    found = read(several('<li><a href="/tea">Tea of {n}00 g</a></li>'), "li").records
    assert [each.fields["url"] for each in found] == [f"{SITE}/tea"] * 5
    assert len({each.key for each in found} - {f"{SITE}/tea"}) == 5


def test_a_key_is_short():
    found = keys(several(f'<li><a href="/{"x" * 900}{{n}}">Tea {{n}}</a></li>'), "li")
    assert len(set(found)) == 5
    assert max(map(len, found)) <= 500


def test_directives_bind_records():
    card = '<li><img src="/{n}.jpg"><a href="/p/{n}">Tea {n}</a><p>A fine tea.</p></li>'
    arguments = {"rows": "li", "include": "markdown,html", "rules": {"photo": "img::attr(src)"}}
    free = crawlpolicy.extract(several(card), SITE, **arguments)
    assert all(".jpg" in free[0][name] for name in ("image", "markdown", "html", "photo"))
    meta = '<meta name="robots" content="noimageindex, noarchive">'
    bound = crawlpolicy.extract(meta + several(card), SITE, **arguments)
    assert [each["key"] for each in bound] == [f"{SITE}/p/{n}" for n in range(1, 6)]
    assert bound[0]["directives"] == {"noimageindex": True, "noarchive": True}
    assert ".jpg" not in json.dumps(bound)


def test_a_wrong_selector_is_named():
    with pytest.raises(crawlpolicy.ArgumentError, match=r"rows.*div\["):
        crawlpolicy.extract("<p>", SITE, rows="div[")


def test_a_links_way_back_to_the_listing_is_no_part_of_its_key():
    row = '<tr><td>Tea {n}<td><a href="/tea?id={n}&url=%2Flist%3Fpage%3DPAGE&from=/home">View</a>'
    for page in "12":
        table = f"<table><tr><th>Name<th>Page{several(row, (1, 2)).replace('PAGE', page)}</table>"
        found = keys(table, path=f"/list?page={page}")
        assert found == [f"{SITE}/tea?id={n}&from=/home" for n in (1, 2)]
