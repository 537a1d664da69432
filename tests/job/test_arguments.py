import json
import re
import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from crawlpolicy.job import ArgumentError, Job, Repeated, parse_job
from crawlpolicy.job.names import ALIASES


@pytest.fixture(autouse=True)
def _scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def job(**arguments):
    return parse_job({"seeds": "a.test", **arguments})[0]


def error(**arguments):
    with pytest.raises(ArgumentError) as raised:
        job(**arguments)
    assert "\n" not in str(raised.value)
    return str(raised.value)


@pytest.mark.parametrize(
    ("name", "value", "expected"),
    [
        ("seeds", "B.test/x#top", ("https://b.test/x",)),
        ("seeds", "b.test c.test||d.test\nb.test", tuple(f"https://{x}.test/" for x in "bcd")),
        ("seeds", "localhost:81 [::1]:81", ("https://localhost:81/", "https://[::1]:81/")),
        ("seeds", "http://ann:pw@b.test/x,y", ("http://ann:pw@b.test/x,y",)),
        ("seeds", '["bücher.test/a b"]', ("https://xn--bcher-kva.test/a%20b",)),
        ("crawl_patterns", "/a b/ || /c,d\r\n!/e", ("/a b/", "/c,d", "!/e")),
        ("crawl_patterns", '["/a||b", " c"]', ("/a||b", " c")),
        ("crawl_patterns", "['/a', \"/b'\"]", ("/a", "/b'")),
        ("crawl_patterns", "[id]", ("[id]",)),
        ("crawl_patterns", "[]", ()),
        ("crawl_patterns", ["/a", 2024], ("/a", "2024")),
        ("crawl_patterns", Repeated(["/a||/b", "", '["/c"]']), ("/a", "/b", "/c")),
        ("pattern", "a.test/a b/* https://b.test/*", ("a.test/a b/*", "https://b.test/*")),
        ("crawl_regex", "a||b c", "a||b c"),
        ("crawl_regex", '["a"]', '["a"]'),
        ("include", "html, Links", ("html", "links")),
        ("allowed_domains", "*.B.test,https://c.test/ [::1]:81", ("b.test", "c.test", "[::1]:81")),
        ("max_crawl", "10", 10),
        ("max_crawl", Repeated(["1", "2"]), 2),
        ("max_crawl", -1, None),
        ("max_crawl", "", None),
        ("max_depth", 0, 0),
        ("delay", "0.5", 0.5),
        ("delay", 0, 0),
        ("use_canonical", "0", False),
        ("only_new", "True", True),
        ("sitemaps", True, "true"),
        ("sitemaps", "only", "only"),
        ("order", "", "learned"),
        ("headers", "A: b: c\nD:e", {"A": "b: c", "D": "e"}),
        ("headers", Repeated(['{"A": 1}', "B: x||y||C: z"]), {"A": "1", "B": "x||y", "C": "z"}),
        ("headers", "['A: b']", {"A": "b"}),
        ("report", "out.CSV", Path("out.CSV")),
        ("state", Path("state"), "state"),
    ],
)
def test_values(name, value, expected):
    assert getattr(job(**{name: value}), name) == expected


def test_aliases():
    parsed = job(startUrls=["b.test"], maxToCrawl="5", crawlDelay="1", _job="x", _version="1")
    assert parsed.seeds == ("https://a.test/", "https://b.test/")
    assert (parsed.max_crawl, parsed.delay) == (5, 1)
    assert set(ALIASES.values()) <= set(Job.model_fields)


def test_sitemaps_are_read_by_default_only_without_seeds():
    assert job().sitemaps == "false"
    assert job(seeds="", pattern="a.test/*").sitemaps == "true"


@pytest.mark.parametrize(("value", "in_scope"), [("0", True), (1, False), ("host", False)])
def test_restrict_domain(value, in_scope):
    roles = job(restrictDomain=value).roles()
    assert roles.judge("https://b.test/", 1, on_seed_page=True).in_scope is in_scope


def test_roles_follow_the_arguments():
    roles = job(pattern="b.test/p/*", url_priority="{'skip': '*/p/2'}", max_depth="0").roles()
    assert roles.judge("https://b.test/p/1", 1)[:3] == (True, False, True)
    assert roles.judge("https://b.test/p/2", 1).excluded


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ({"proces_patterns": "x"}, ["proces_patterns", "process_patterns"]),
        ({"max_pages": "1"}, ["max_crawl"]),
        ({"maxtocrawl": "1"}, ["maxToCrawl", "max_crawl"]),
        ({"name": "x"}, ["job_name"]),
        ({"proxy": "x"}, ["https_proxy"]),
        ({"seeds": ""}, ["seeds, seeds_file, pattern or like"]),
        ({"seeds": "", "pattern": "*/p/*"}, ["pattern", "no site"]),
        ({"seeds": "ftp://a.test/"}, ["seeds", "ftp://a.test/"]),
        ({"seeds": "mailto:ann@a.test"}, ["seeds"]),
        ({"seeds": "/about"}, ["seeds"]),
        ({"seeds": "a.test,b.test"}, ["commas"]),
        ({"seeds": "urls.txt"}, ["seeds_file"]),
        ({"seeds": '["a.test"'}, ["seeds", "JSON"]),
        ({"seeds_file": "gone.txt"}, ["seeds_file", "gone.txt"]),
        ({"pattern": "!a.test/*"}, ["pattern", "skip"]),
        ({"crawl_patterns": "!"}, ["crawl_patterns"]),
        ({"urlCrawlRegEx": "(a"}, ["urlCrawlRegEx", "crawl_regex", "missing )"]),
        ({"process_regex": ["a", "b"]}, ["one regex"]),
        ({"max_crawl": "ten"}, ["max_crawl", "ten"]),
        ({"max_crawl": "-2"}, ["max_crawl"]),
        ({"max_crawl": 1.5}, ["max_crawl"]),
        ({"max_crawl": True}, ["max_crawl"]),
        ({"max_crawl": "1", "max_visits": "2"}, ["max_crawl", "max_visits"]),
        ({"delay": "nan"}, ["delay"]),
        ({"delay": "-1"}, ["delay"]),
        ({"concurrency": "0"}, ["concurrency"]),
        ({"extract": "artcle"}, ["extract", "did you mean article"]),
        ({"extract": "custom"}, ["rules"]),
        ({"rules": "gone.json"}, ["rules", "gone.json"]),
        ({"rules": '{"price": "[["}'}, ["rules"]),
        ({"restart": "maybe"}, ["restart"]),
        ({"url_priority": '{"skp": []}'}, ["url_priority", "did you mean skip"]),
        ({"url_priority": {"low": ["ftp://x/"]}}, ["url_priority: low"]),
        ({"headers": "User-Agent: Mozilla"}, ["bot_name"]),
        ({"headers": "host: b.test"}, ["headers", "host"]),
        ({"bot_name": "my bot"}, ["bot_name"]),
        ({"job_name": "../x"}, ["job_name"]),
        ({"report": "out.xlsx"}, ["report", ".csv"]),
        ({"report": "gone/out.csv"}, ["report", "gone"]),
        ({"warc": "out.warc"}, [".warc.gz"]),
        ({"job": "gone.toml"}, ["job", "gone.toml"]),
        ({"job": '{"restart": true,}'}, ["job", "comma"]),
        ({"job": "[1]"}, ["job", "object"]),
        ({"job": '{"maxHop": 1}'}, ["in job", "max_hops"]),
        ({"job": '{"delay": 1, "delay": 2}'}, ["delay", "two values"]),
    ],
)
def test_errors_name_the_argument_and_the_cause(arguments, words):
    message = error(**arguments)
    assert [word for word in words if word not in message] == [], message


@pytest.mark.parametrize(
    "arguments",
    [
        {"seeds": "ftp://ann:hunter2@a.test/"},
        {"seeds": "https://ann:hunter2/#x@a.test/"},
        {"seeds": "https://ann:hunter2 x@a.test/"},
        {"seeds": "ann:hunter2@a,test"},
        {"pattern": "https://ann:hunter2@a.test/*"},
        {"headers": "Bearer hunter2"},
        {"headers": "Bearer hunter2: x"},
        {"headers": "Host: hunter2"},
        {"headers": {"A": "hunter2\r\nB: c"}},
        {"headers": '{"A": "hunter2"'},
        {"state": "mysql://ann:hunter2@db/x"},
        {"webhook": "ftp://a.test/hunter2"},
        {"job": '{"token": "hunter2",'},
        {"job": "token=hunter2&seeds=a.test"},
    ],
)
def test_errors_hold_no_secret(arguments):
    assert "hunter2" not in error(**arguments)


def test_a_job_shows_no_secret():
    parsed, warnings = parse_job(
        {
            "seeds": "https://ann:hunter2@a.test/docs/",
            "headers": "Authorization: hunter2",
            "state": "postgresql://ann:hunter2@db/x",
            "webhook": "https://b.test/hunter2",
        }
    )
    assert "hunter2" not in f"{parsed!r} {parsed.identity()} {parsed.name} {warnings}"


@pytest.mark.parametrize(
    ("arguments", "word"),
    [
        ({"crawl_patterns": "/a/,/b/"}, "comma"),
        ({"process_patterns": "/p/*"}, "no wildcard"),
        ({"process_patterns": r"/p/\d+"}, "process_regex"),
        ({"process_patterns": "^/p/"}, "never matches"),
        ({"crawl_patterns": "/a", "crawl_regex": "b"}, "ignored"),
        ({"seeds": "a.test/docs/"}, "scope=subtree"),
        ({"seeds": "a.test/p/*", "scope": "subtree"}, "pattern"),
        ({"url_priority": {"skip": ["*.pdf"]}}, "no path"),
        ({"delay": "1", "concurrency": "4"}, "delay=0"),
    ],
)
def test_slips(arguments, word):
    (warning,) = parse_job({"seeds": "a.test", **arguments})[1]
    assert word in warning


@pytest.mark.parametrize(
    "arguments",
    [
        {"process_patterns": "^https://a.test/p?id=||.html$||!/old"},
        {"seeds": "a.test/docs/", "scope": "subtree"},
        {"seeds": "a.test/docs/", "max_hops": "0"},
        {"seeds": "a.test/index.html b.test/sitemap.xml"},
        {"seeds": "a.test a.test/docs/"},
    ],
)
def test_sound_arguments_give_no_warning(arguments):
    assert parse_job({"seeds": "a.test", **arguments})[1] == []


def test_a_fetchfox_request():
    body = {"pattern": "a.test/*", "startUrls": ["a.test"], "priority": {"low": ["*/tag/*"]}}
    parsed, warnings = parse_job({"job": json.dumps({**body, "maxVisits": 5, "proxy": "auto"})})
    assert (parsed.max_crawl, parsed.url_priority.low) == (5, ("*/tag/*",))
    assert [warning.split()[0] for warning in warnings] == ["proxy"]


def test_diffbot_parameters():
    body = {"token": "hunter2", "name": "shop", "seeds": "a.test b.test", "maxHops": -1}
    body |= {"apiUrl": "https://api.test/v3/product?fields=links", "repeat": 7.0}
    parsed, warnings = parse_job({"job": body})
    assert (parsed.name, parsed.extract, len(parsed.seeds)) == ("shop", "product", 2)
    assert [warning.split()[0] for warning in warnings] == ["token", "repeat"]
    assert "hunter2" not in str(warnings)


@pytest.mark.parametrize(
    ("given", "meant"),
    [
        ({"apiUrl": "https://api.test/v3/analyze"}, {"extract": "auto", "types": ()}),
        ({"apiUrl": "https://api.test/v3/analyze?x=1&mode=product"}, {"types": ("product",)}),
        ({"apiUrl": "/v3/analyze?mode=product", "types": "job"}, {"types": ("job",)}),
        ({"apiUrl": "/v3/product", "extract": "page"}, {"extract": "page"}),
        ({"restrictSubdomain": 0}, {"scope": "domain"}),
        ({"restrictSubdomain": "1"}, {"scope": "auto"}),
        ({"restrictSubdomain": ""}, {"scope": "auto"}),
        ({"scope": "any", "restrictSubdomain": False}, {"scope": "any"}),
    ],
)
def test_diffbot_values(given, meant):
    parsed, warnings = parse_job({"job": {"seeds": "blog.a.test", **given}})
    assert {name: getattr(parsed, name) for name in meant} == meant
    assert warnings == []


@pytest.mark.parametrize("name", ["folder", "changes", "report", "warc", "seeds_file", "state"])
@pytest.mark.parametrize("place", ["s3://key:hunter2@bucket/a", "gs://b/a", "https://a.test/a"])
def test_a_url_is_not_taken_for_a_local_path(name, place):
    with pytest.raises(ArgumentError, match=f"^{name}: .*(this machine|a folder or)") as raised:
        parse_job({"seeds": "a.test", name: place})
    assert "hunter2" not in str(raised.value)


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("job.json", '\ufeff{"start_urls": ["b.test"],\r\n "maxHops": 2, "max_crawl": 3}'),
        ("job", '# Shop\n{"seeds": "b.test",\n  // Shallow\n "max_hops": 2}'),
        ("job.toml", '\ufeff# Shop\r\nseeds = "b.test"\r\nmax_hops = 2\r\nmax_crawl = 3\r\n'),
    ],
)
def test_other_arguments_win_over_a_job_file(name, text):
    Path(name).write_bytes(text.encode())
    parsed = job(job=name, max_hops="", maxToCrawl="-1")
    assert (parsed.seeds, parsed.max_hops, parsed.max_crawl) == (("https://a.test/",), 2, None)


def test_a_job_file_finds_the_files_beside_it():
    Path("shop").mkdir()
    Path("shop/job.toml").write_text('seeds_file = "seeds.txt"\nrules = "rules.json"')
    Path("shop/seeds.txt").write_text("a.test")
    Path("shop/rules.json").write_text('{"price": ".price::text"}')
    parsed, _ = parse_job({"job": "shop/job.toml"})
    assert parsed.seeds_file == Path("shop/seeds.txt")
    assert list(parsed.rules.names) == ["price"]


def test_starts_can_be_optional():
    assert not parse_job({"process_patterns": "/p/"}, require_starts=False)[0].explicit


def test_a_plain_job_loads_no_heavy_library():
    script = (
        "import sys; from crawlpolicy.job import parse_job;"
        "parse_job({'seeds': 'http://127.0.0.1:81/'})[0].roles().judge('http://10.0.0.1/', 1);"
        "print({'scrapy', 'tldextract', 'regex', 'lxml'} & set(sys.modules))"
    )
    root = Path(__file__).parents[2]
    assert subprocess.check_output([sys.executable, "-c", script], cwd=root).strip() == b"set()"


_TEXT = st.text("ab1.:/*![]{}()\"',|@\\ \n\0é\udcff", max_size=12)
_JSON = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | _TEXT,
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(_TEXT, inner, max_size=2),
    max_leaves=3,
)


@settings(derandomize=True, max_examples=500, deadline=None)
@given(name=st.sampled_from([*Job.model_fields, "job"]), value=_TEXT | _JSON)
def test_any_value_gives_a_usable_job_or_one_line(name, value):
    try:
        parsed = job(**{name: value})
    except ArgumentError as problem:
        assert len(str(problem).splitlines()) == 1
    else:
        assert parsed.name
        assert parsed.roles().judge("https://a.test/", 0, seed=True).crawl


def test_diffbots_unset_delay_is_the_default():
    assert job(crawlDelay=-1).delay is None


@pytest.mark.parametrize(
    ("arguments", "advice"),
    [
        ({"extract": "markdown"}, "did you mean include=markdown?"),
        ({"extract": "products"}, "did you mean product?"),
        ({"max_pages": "5"}, "did you mean max_crawl?"),
        ({"scope": "everything"}, "subtree, any"),
        ({"colour": "red"}, "crawl --help lists the arguments"),
    ],
)
def test_a_suggestion_is_made_only_when_it_is_likely(arguments, advice):
    with pytest.raises(ArgumentError) as raised:
        parse_job({"seeds": "a.test"} | arguments)
    assert str(raised.value).endswith(advice)


def test_python_values_may_be_iterables_and_compiled_regexes():
    assert job(seeds=(f"{name}.test" for name in "ab")) == job(seeds=["a.test", "b.test"])
    assert job(process_regex=re.compile(r"/p/\d", re.IGNORECASE)).process_regex == r"(?i)/p/\d"


@pytest.mark.parametrize("name", ["-", "/dev/null"])
def test_the_change_file_is_a_regular_file(name):
    assert "is not a regular file" in error(changes=name)


@pytest.mark.parametrize(("render", "count"), [("never", 1), ("auto", 0)])
def test_a_route_without_rendering_gets_a_warning(render, count):
    warnings = parse_job({"seeds": "a.test/#/guide", "render": render})[1]
    assert ["rendering" in warning for warning in warnings] == [True] * count
