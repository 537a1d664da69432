import json
import re

import pytest

from crawlpolicy.job import differences, parse_job

BASE = {"seeds": "www.shop.test z.test", "crawl_patterns": "/a||/b"}


def job(**arguments):
    return parse_job(BASE | arguments)[0]


@pytest.mark.parametrize(
    "arguments",
    [
        {"seeds": "", "start_urls": ["https://z.test/#x", "https://ann:pw@WWW.shop.test"]},
        {"crawl_patterns": "/b||/a", "scope": "auto", "sitemaps": "false"},
        {"max_crawl": 1, "max_process": 1, "max_crawl_per_host": 1, "max_process_per_host": 1},
        {"delay": 9, "concurrency": 2, "on_503": "wait", "headers": "Authorization: x"},
        {"order": "depth", "url_priority": {"high": ["*/x"]}, "only_new": True, "restart": True},
        {"state": "elsewhere", "webhook": "https://b.test/", "report": "out.csv"},
    ],
)
def test_the_same_job(arguments):
    assert job(**arguments).identity() == job().identity()
    assert job(**arguments).name == job().name


@pytest.mark.parametrize(
    ("arguments", "phrase"),
    [
        ({"crawl_patterns": "/a||/c"}, "crawl_patterns gained /c and lost /b"),
        ({"max_depth": 2}, "max_depth was not set and is now 2"),
        ({"extract": "url"}, "extract was auto and is now url"),
        ({"restrictDomain": 0}, "restrictDomain was true and is now false"),
        ({"url_priority": {"skip": ["*/x"]}}, "url_priority.skip gained */x"),
        ({"rules": {"price": ".price"}}, "rules was added"),
    ],
)
def test_another_job(arguments, phrase):
    stored = json.loads(json.dumps(job().identity()))
    assert differences(stored, job(**arguments).identity()) == [phrase]
    assert job(**arguments).name != job().name


@pytest.mark.parametrize(
    ("arguments", "label"),
    [
        ({}, "shop.test"),
        ({"seeds": "http://127.0.0.1:81/"}, "127.0.0.1"),
        ({"seeds": "", "pattern": "*.blog.test/*"}, "blog.test"),
    ],
)
def test_derived_names_are_readable(arguments, label):
    assert re.fullmatch(rf"{label}-[0-9a-f]{{8}}", job(**arguments).name)


def test_a_seed_file_counts_by_its_urls(tmp_path):
    texts = ["a.test\nb.test\n", "name,url\nB,https://b.test/\nA,a.test\n", "a.test\nc.test\n"]
    names = []
    for number, text in enumerate(texts):
        (path := tmp_path / str(number)).write_text(text)
        names.append(job(seeds="", seeds_file=path).name)
    assert names[0] == names[1] != names[2]
