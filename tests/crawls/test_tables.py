"""Excel and Parquet feeds are whole or absent, whatever stops the crawl."""

import signal
import threading
from datetime import datetime

import openpyxl
import pyarrow.parquet

from tests.harness import fan, page, redirect
from tests.harness.runner import path_of

RULES = {"price": ".price::text", "code": ".code::text"}


def rows_of(path):
    if path.suffix == ".parquet":
        return pyarrow.parquet.read_table(path).to_pylist()
    names, *rows = openpyxl.load_workbook(path).active.values
    return [dict(zip(names, row, strict=True)) for row in rows]


def product(number):
    return page(body=f'<b class="price">{number}.50</b><i class="code">00{number}</i>')


def test_tables_outlast_a_kill_and_hold_every_item_after_it(serve, crawl, tmp_path):
    release = threading.Event()
    site = serve(fan(6) | {f"/p/{n}": product(n) for n in range(6)})
    site.routes["/p/4"] = lambda request: release.wait() and product(4)
    (folder := tmp_path / "out").mkdir()
    book, table = folder / "old.xlsx", folder / "new.parquet"
    book.write_bytes(b"yesterday's")
    job = {"seeds": site.url(), "process_patterns": "/p/", "extract": "page", "rules": RULES}
    job |= {"order": "breadth", "feed": None}
    settings = {"FEEDS": {str(book): {"overwrite": True}, str(table): {}}}
    process = crawl.start(**job, settings=settings)
    process.until(lambda: "/p/4" in site.pages() and len(list(folder.iterdir())) == 3)
    process.signal(signal.SIGKILL).wait()
    release.set()
    assert book.read_bytes() == b"yesterday's"
    assert not table.exists()

    crawl(**job, settings=settings)
    assert sorted(folder.iterdir()) == [table, book]
    crawl.command("export", "-O", folder / "a.xlsx", "-O", folder / "a.parquet")
    for path in folder.iterdir():
        rows = rows_of(path)
        found = sorted((path_of(row["url"]), row["price"], row["code"]) for row in rows)
        assert found == [(f"/p/{n}", n + 0.5, f"00{n}") for n in range(6)]
        assert {type(row["fetched_at"]) for row in rows} == {datetime}

    site.forget()
    assert "use -O" in crawl(**job, options=["-o", book], code=2).stderr
    assert "use -O" in crawl.command("export", "-o", table, code=2).stderr
    assert site.log == []


def test_a_table_that_cannot_be_finished_leaves_the_old_file_and_the_round(serve, crawl, tmp_path):
    book = tmp_path / "a.xlsx"
    book.write_bytes(b"yesterday's")
    # The state compresses these pages, and the workbook's temporary files do not.
    site = serve(fan(3) | {f"/p/{n}": page(body="<i></i>" * 200_000) for n in range(3)})
    job = {"seeds": site.url(), "extract": "custom", "rules": RULES, "include": "html"}
    job |= {"feed": None, "options": ["-O", book]}
    run = crawl(**job, max_file_size=2_000_000, code=3)
    assert "Cannot write the items to" in run.stderr
    assert "Traceback" not in run.stderr
    assert book.read_bytes() == b"yesterday's"

    assert "3 of html" in crawl(**job).stderr
    assert len(rows_of(book)) == len(site.pages()) == 4


def test_parquet_without_its_library_is_refused_before_any_request(serve, crawl, tmp_path):
    site = serve(fan(1))
    crawl.forks = None
    (tmp_path / "sitecustomize.py").write_text("import sys; sys.modules['pyarrow'] = None")
    options, env = ["-O", tmp_path / "a.parquet"], {"PYTHONPATH": str(tmp_path)}
    run = crawl(seeds=site.url(), feed=None, options=options, env=env, code=2)
    assert "pip install pyarrow" in run.stderr
    assert site.log == []


def test_a_workbook_of_seeds_gives_its_columns_to_items_and_records(serve, crawl, tmp_path):
    rows = "".join(f"<tr><td>Kettle {n}<td>00{n}<td>{n}.50" for n in range(4))
    table = f"<table><tr><th>Name<th>No.<th>Weight{rows}</table>"
    routes = {"/a": redirect("/b"), "/b": page("/c", body=table, etag=True), "/c": page(etag=True)}
    site, seeds, out = serve(routes | {"/d": page()}), tmp_path / "s.xlsx", tmp_path / "out.xlsx"
    job = {"seeds_file": seeds, "include": "input"}

    def save(first):
        book = openpyxl.Workbook()
        for row in ["Ref", "URL"], [first, site.url("/a")], [7, site.url("/d")]:
            book.active.append(row)
        book.save(seeds)

    for first, extract in ("0042", "page"), ("edited", "page"), ("0042", "url"):
        save(first)
        run = crawl(**job, extract=extract)
        inputs = {path_of(item["url"]): item["input"]["Ref"] for item in run.items}
        assert inputs == {"/b": first, "/c": first, "/d": "7"}

    crawl(**job, rows="auto", feed=None, options=["-O", out])
    found = [(row["Name"], row["No."], row["Weight"], row["input"]) for row in rows_of(out)]
    assert found == [(f"Kettle {n}", f"00{n}", n + 0.5, '{"Ref": "0042"}') for n in range(4)]
