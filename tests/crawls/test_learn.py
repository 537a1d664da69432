"""`learn` writes rules from an example page and its values."""

import json

from tests.harness import recorded, robots
from tests.harness.blog import TAGS, blog, title_of


def test_its_rules_find_the_fields_on_every_other_page(serve, crawl, tmp_path):
    routes, posts = blog(30, "/posts/{id}")
    site = serve(routes)
    values = {"name": title_of(7), "by": "Writer 2", "minutes": "10", "filed": ["garden", "2022"]}
    examples, rules = tmp_path / "examples.json", tmp_path / "rules.json"
    examples.write_text(json.dumps({site.url("/posts/7"): values}), "utf-8-sig")
    learned = crawl.command("learn", "-O", rules, examples=examples, delay=0)
    assert "Writer" in learned.stdout
    assert len(site.pages()) < 20
    run = crawl(like=site.url("/posts/7"), rules=rules, extract="custom")
    assert run.paths == posts
    for number in range(30):
        assert run.item(f"/posts/{number}") == {
            "url": site.url(f"/posts/{number}"),
            "name": title_of(number),
            "by": f"Writer {number % 5}",
            "minutes": str(number + 3),
            "filed": [TAGS[number % 4], str(2021 + number % 3)],
        }


def test_a_value_that_is_not_on_its_page_shows_the_nearest_text(serve, crawl, tmp_path):
    routes, _ = blog(6, "/posts/{id}")
    site, rules = serve(routes), tmp_path / "rules.json"
    rules.write_text("as before")
    examples = {site.url("/posts/2"): {"by": "Writter 2"}}
    run = crawl.command("learn", "-O", rules, examples=examples, delay=0, code=2)
    assert "Writer 2" in run.stderr
    assert rules.read_text() == "as before"
    assert site.pages() == ["/posts/2"]


def test_it_obeys_robots_txt(serve, crawl):
    site = serve({"/robots.txt": robots("User-agent: *", "Disallow: /")})
    run = crawl.command("learn", examples={site.url("/a"): {"x": "y"}}, delay=0, code=1)
    assert "Disallow: /" in run.stderr
    assert site.pages() == []


def test_wrong_examples_get_one_line(crawl):
    for examples, cause in (None, "required"), ("nowhere.json", "nowhere.json"), ([1], "expected"):
        run = crawl.command("learn", examples=examples, code=2)
        assert cause in run.stderr
        assert len(run.stderr.splitlines()) == 1


def test_one_row_gives_a_rule_set_for_a_real_table(serve, crawl, tmp_path):
    proxy, rules = serve(recorded.routes("datasette")), tmp_path / "rules.json"
    examples = {f"{recorded.ORIGIN}/reg/packages": [{"name": "adduser", "section": "admin"}]}
    options = {"delay": 0, "max_crawl": 3, "proxy": proxy}
    learned = crawl.command("learn", "-O", rules, examples=examples, **options)
    assert 'name "adwaita-icon-theme"  section "gnome"' in learned.stdout
    assert "and 45 more" in learned.stdout
    assert json.loads(rules.read_text())["rules"] == {
        "name": ".col-name",
        "section": ".col-section",
    }
