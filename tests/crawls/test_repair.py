"""`repair` mends a job's rules from its kept pages, after a redesign has got a round held."""

import json
import re
from types import SimpleNamespace

from tests.harness import page
from tests.harness.listing import Listing
from tests.harness.responses import Response

RULES = {
    "name": "h2",
    "price": {"selector": ".price", "filters": [{"type": "replace", "args": ["€", ""]}]},
    "maker": ".maker",
}
OLD = "<h2>{name}</h2><p class=price>€{price}</p><p class=maker>Works {n}</p>"
NEW = "<h2>{name}</h2><div class=offer>{was}<b>€{price}</b></div><dl><dt>By<dd>Works {n}</dl>"


def goods(reduced=()):
    for n in range(12):
        usual = f"{20 + 3 * n}.50"
        price, was = ("9.99", f"<s><b>€{usual}</b></s>") if n in reduced else (usual, "")
        yield {"n": n, "name": f"Kettle {'ABCDEFGHIJKL'[n] * 3}", "price": price, "was": was}


def shop(template, reduced=()):
    routes = {f"/p/{good['n']}": page(template.format(**good)) for good in goods(reduced)}
    return routes | {"/": page("".join(f"<a href={path}>More</a>" for path in routes))}


def test_a_held_job_goes_on_with_its_mended_rules(serve, crawl, tmp_path):
    site, mended = serve(shop(OLD)), tmp_path / "rules.json"
    job = {"seeds": site.url("/"), "process_patterns": "/p/", "extract": "custom", "job_name": "a"}
    crawl(**job, rules=RULES)
    site.routes.update(shop(NEW, reduced=[4]))
    assert "repair -a job_name=a" in crawl(**job, rules=RULES, code=4).stderr
    requests = len(site.pages())
    run = crawl.command("repair", "-O", mended)
    assert "name   kept: agrees on 12 of 12 pages" in run.stdout
    assert "price  repaired: agrees on 11 of 12 pages" in run.stdout
    assert list(json.loads(mended.read_text())) == list(RULES)
    learned = crawl.command("learn", examples={site.url("/p/1"): {"by": "Works 1"}})
    assert '"Works 1"' in learned.stderr and "untried" not in learned.stderr
    assert len(site.pages()) == requests
    run = crawl(**job, rules=mended, restart=True)
    found = {item["name"]: (item["price"], item["maker"]) for item in run.items}
    assert found == {good["name"]: (good["price"], f"Works {good['n']}") for good in goods([4])}


def test_a_value_that_is_gone_gets_no_rule_and_exit_code_1(serve, crawl, tmp_path):
    site, mended = serve(shop(OLD)), tmp_path / "rules.json"
    job = {"seeds": site.url("/"), "process_patterns": "/p/", "extract": "custom", "rules": RULES}
    crawl(**job)
    site.routes.update(shop(NEW, reduced=range(12)))
    crawl(**job, code=4)
    run = crawl.command("repair", "-O", mended, code=1)
    assert "before a reduction" in run.stdout and "no rule is written for 'price'" in run.stderr
    assert list(json.loads(mended.read_text())) == ["name", "maker"]


def test_rows_are_learned_from_one_example_and_mended_after_a_redesign(serve, crawl, tmp_path):
    listing, rules = Listing({n: 10 + 3 * n for n in range(12)}), tmp_path / "rules.json"
    site = serve(listing)
    row = {"name": "Kettle 1", "cost": "$13.00"}
    crawl.command("learn", "-O", rules, examples={site.url("/list"): [row]}, delay=0, max_crawl=1)
    job = {"seeds": site.url("/list"), "rules": rules, "extract": "custom", "job_name": "a"}
    crawl(**job)
    listing.prices[5] = 99
    for path in "/list", "/list?page=2", "/list?page=3":
        markup = listing(SimpleNamespace(path=path)).body
        listing.instead[path] = Response(re.sub("=(card|price)", r"=new\1", markup))
    crawl(**job, code=4)
    run = crawl.command("repair", "-O", rules)
    assert "cost  repaired" in run.stdout and "warning" not in run.stderr
    found = {item["name"]: item["cost"] for item in crawl(**job, restart=True).items}
    assert found == {f"Kettle {n}": f"${price}.00" for n, price in listing.prices.items()}


def test_a_job_without_rules_or_copies_is_told_what_it_lacks(serve, crawl):
    site = serve(shop(OLD))
    job = {"seeds": site.url("/p/1"), "keep_pages": False}
    for more, cause in ({}, "has no rules"), ({"rules": RULES}, "keep_pages=true"):
        crawl(**job, **more)
        assert cause in crawl.command("repair", code=1).stderr
