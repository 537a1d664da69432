"""What can be told of a page without running it."""

import pytest

from crawlpolicy.document.parsed import ParsedPage
from crawlpolicy.rendering.auto.signature import Script, ServedPage
from tests.harness import prose

URL = "https://shop.test/offers/7"
TEXT = f"<p>{prose(1)}</p>"
FILLS = "document.getElementById('list').innerHTML = rows"


def signature(body, *linked, url=URL):
    return ServedPage.of(ParsedPage(f"<html><body>{body}</body></html>".encode(), url)).signature(
        map(Script.of, linked)
    )


@pytest.mark.parametrize(
    "code",
    [
        "window.dataLayer = []; function gtag() { dataLayer.push(arguments) }",
        "new Image().src = '/hit?' + location.href + document.title",
        "fetch('/collect', {method: 'POST', body: location.pathname})",
        "var a = d.createElement(tag); a.src = '//www.google-analytics.test/analytics.js'",
        "var i = document.createElement('img'); i.src = '/pixel'; document.body.appendChild(i)",
        "if (location.href == last || el.innerHTML === '') menu.classList.toggle('open')",
    ],
)
def test_counters_and_menus_need_no_browser(code):
    assert signature(f"{TEXT}<script>{code}</script>") is None
    assert signature(TEXT, code) is None


@pytest.mark.parametrize(
    "code",
    [
        FILLS,
        "document.write(links)",
        "document.body.appendChild(document.createElement('a'))",
        "$('.more').append(rows)",
        "window.location = '/new'",
        "location.replace('/new')",
        "robots.content = 'noindex'",
        "import('./app.js')",
        "import {start} from './app.js'",
        "var s = document.createElement('script'); s.src = '/app.js'",
    ],
)
def test_scripts_that_can_change_a_page(code):
    assert signature(f"{TEXT}<script>{code}</script>")
    assert signature(f'{TEXT}<script type="text/template">{code}</script>') is None


@pytest.mark.parametrize(
    ("body", "is_strong"),
    [
        ("<noscript>You need to enable JavaScript to run this application.</noscript>", True),
        (f'{TEXT}<ul id="list"></ul>', True),
        (f'{TEXT}<div class="wide list">Loading offers…</div>', True),
        (f'{TEXT}<ul id="list"><li>One</li></ul>', False),
        (f'{TEXT}<div class="spacer"></div>', False),
    ],
)
def test_a_shell_or_an_empty_element_that_a_script_names_is_a_strong_sign(body, is_strong):
    assert signature(body, FILLS).is_strong is is_strong


def test_a_kind_is_its_scripts_and_what_they_name_but_not_their_data():
    def inline(number):
        return f"{TEXT}<script>var id = {number}, name = 'Kettle {number}'; {FILLS}</script>"

    routes = f"if (location.pathname.startsWith('/offers/')) {FILLS}"

    assert signature(inline(1)) == signature(inline(22))
    assert signature(inline(1)) != signature(inline(1) + '<ul id="list"><li>One</li></ul>')
    assert signature(TEXT, routes) != signature(TEXT, routes, url="https://shop.test/help/7")


def test_scripts_to_read_are_those_that_would_run_but_for_other_sites_counters():
    markup = """
        <base href="/v2/"><script src="app.js"></script><script src="app.js"></script>
        <script src="/analytics.js"></script><script src="//cdn.test/analytics.js"></script>
        <script nomodule src="/old.js"></script><script src="http://[broken"></script>
    """
    linked = ["https://shop.test/v2/app.js", "https://shop.test/analytics.js"]

    assert ServedPage.of(ParsedPage(markup.encode(), URL)).linked == linked
