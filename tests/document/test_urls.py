import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from crawlpolicy.document.urls import (
    Resolver,
    from_link_header,
    host_of,
    origin_of,
    resolve,
    without_session,
)

BASE = "https://x.test/a/b?q=1"


@pytest.mark.parametrize(
    ("href", "expected"),
    [
        ("c", "https://x.test/a/c"),
        ("../../C/", "https://x.test/C/"),
        ("?z=2&a=1", "https://x.test/a/b?z=2&a=1"),
        ("#top", BASE),
        (" /a\n/b c ", "https://x.test/a/b%20c"),
        ("\\\\y.test\\p", "https://y.test/p"),
        ("HTTP://Bücher.TEST:80", "http://xn--bcher-kva.test/"),
        ("http://0x7f.1/", "http://127.0.0.1/"),
        ("//ann:secret@y.test/@ann?to=a@b", "https://y.test/@ann?to=a@b"),
        ("mailto:ann@x.test", None),
        ("javascript:go('//')", None),
        ("ftp://[", None),
    ],
)
def test_resolve(href, expected):
    assert resolve(href, BASE) == expected


@pytest.mark.parametrize("href", ["http://", "/no/base", "https://x.test:99999/", "http://a b/"])
def test_malformed(href):
    with pytest.raises(ValueError, match="malformed URL"):
        resolve(href)


def test_error_holds_no_password():
    with pytest.raises(ValueError, match=r"^malformed URL: https://x\.test/$"):
        resolve("https://ann:se/cret@x.test/")


@pytest.mark.parametrize(
    ("url", "host", "origin"),
    [
        ("http://a/", "a", "http://a"),
        ("https://x.test:8443/a:b/c?d=//", "x.test", "https://x.test:8443"),
        ("http://[::1]:81/", "::1", "http://[::1]:81"),
        ("https://x.test", "x.test", "https://x.test"),
    ],
)
def test_host_and_origin(url, host, origin):
    assert (host_of(url), origin_of(url)) == (host, origin)


@pytest.mark.parametrize(
    ("values", "expected"),
    [
        (['</c>; rel="canonical"'], "https://x.test/c"),
        (["</s.css>; rel=preload, </c,d>; REL=Canonical"], "https://x.test/c,d"),
        (["</n>; rel=next", '</c>; title="a, <b>"; rel="x canonical"'], "https://x.test/c"),
        (['</c>; title="; rel=canonical"'], None),
        (["<http://>; rel=canonical"], None),
        ([], None),
    ],
)
def test_from_link_header(values, expected):
    assert from_link_header(values, BASE, "canonical") == expected


def attempt(function, *args):
    try:
        return function(*args)
    except ValueError:
        return ValueError


@settings(derandomize=True, max_examples=400, deadline=None)
@given(
    st.lists(st.sampled_from([*"/\\.?#: \ta@é", "..", "https:", "http://", "%2e"]), max_size=6),
    st.sampled_from([BASE, "http://x.test/", "https://x.test/a/?p=/q/r#/s/", "ftp://x.test/a/b"]),
)
def test_the_cache_never_changes_an_answer(pieces, base):
    href = "".join(pieces)
    assert attempt(Resolver(base, "utf-8").resolve, href) == attempt(resolve, href, base)


HEX = "3f9a0c77b2e14d56" * 2


@pytest.mark.parametrize(
    ("path", "expected"),
    [
        ("/a?PHPSESSID=3f9a0c77&b=1", "/a?b=1"),
        ("/a?b=1&PHPSESSID=x#top", "/a?b=1#top"),
        ("/a?PHPSESSID=", "/a"),
        (f"/index.php?PHPSESSID={HEX};topic=3.0", "/index.php?topic=3.0"),
        ("/a;jsessionid=3F9A0C77.n1?b=1", "/a?b=1"),
        ("/a;JSESSIONID=3F9A!-17;v=2/b", "/a;v=2/b"),
        (f"/viewtopic.php?f=2&sid={HEX}&t=5", "/viewtopic.php?f=2&t=5"),
        ("/?osCsid=a1&zenid=b2", "/"),
        ("/a.cfm?CFID=12&CFTOKEN=9f-1&id=3", "/a.cfm?id=3"),
        ("/(S(lit3py55t21z5v55vlm25s55))/a.aspx", "/a.aspx"),
        ("/shop/(X(1)S(lit3py55))/?AspxAutoDetectCookieSupport=1", "/shop/"),
        ("/a?session_id=3f9a0c77b2e14d56", "/a"),
        ("/story?sid=123", None),
        ("/story?sid=5f3a9c0e7b1d2a4c6e8f0a1b", None),
        (f"/a?newsid={HEX}&id={HEX}", None),
        ("/talk?sessionid=123456&session=2019-2020", None),
        ("/talk?session=openingkeynoteaddress", None),
        ("/talk?sessionId=5f3a9c0e7b1d2a4c6e8f0a1b", None),
        ("/talk?session_id=3f9a0c77-b2e1-4d56-3f9a-0c77b2e14d56", None),
        ("/field?cfid=12", None),
        ("/search?q=PHPSESSID=1&&", None),
        ("/wiki/(S)/a=b?", None),
    ],
)
def test_session_ids(path, expected):
    assert without_session(f"https://x.test{path}") == f"https://x.test{expected or path}"
