from html import escape

import pytest

from crawlpolicy.document.appearance import appearance_of, headings_of
from crawlpolicy.document.parsed import ParsedPage
from crawlpolicy.document.text import title_of
from crawlpolicy.policy.real_pages import (
    CHALLENGE,
    LONGEST_WALL,
    SIGN_IN_FORM,
    SOFT_404,
    Answer,
    is_sign_out_url,
    judge_answer,
)
from tests import data
from tests.harness import need, prose

FORM = "<form><label>Name</label><input name=u><input type=password name=p><button>Go</form>"
MENU = "<nav>" + "<a href=/x>Aisle</a>" * 30 + "</nav>"
LONG = f"<p>{prose(1, 30)}</p>"


def judge(markup, status=200, asked="https://a.test/p/7", url=None):
    body = markup.encode(errors="replace")
    answer = Answer(
        asked=asked,
        url=url or asked,
        status=status,
        body=body,
        headings=headings_of(body, "utf-8"),
        look=lambda: appearance_of(ParsedPage(body, asked).tree, LONGEST_WALL),
    )
    return judge_answer(answer)


def titled(title, body=""):
    return f"<title>{title}</title>{MENU}<main><h1>{title}</h1>{body}</main>"


@pytest.mark.parametrize(
    ("markup", "status"),
    [
        ("<title>Just a moment...</title>", 200),
        ("<title>Just a moment...</title><p>Checking your browser before you go on.", 503),
        ("<title>a.test</title><script>window._cf_chl_opt = {}</script>", 403),
        ("<title>a.test</title><script src=//ct.captcha-delivery.com/c.js></script>", 200),
        ("<title>Making sure you&#39;re not a bot!</title><script id=anubis_challenge>", 200),
        ("<title>Security check</title><div class=g-recaptcha></div>", 200),
        ("<title>Acme</title><p>Please verify that you are a human.<div class=h-captcha>", 200),
        ("<title>Pardon Our Interruption</title><p>Something made us think you were a bot.", 405),
        ("<title>Request Rejected</title>The URL was rejected. Your support ID is: 123", 200),
        ("<title>Access Denied</title><p>Reference #18.2d351ab8.1557333295.a4e16ab", 200),
        ("<title>Robot or human?</title><p>Hold the button to confirm that you're human.", 200),
    ],
)
def test_challenges(markup, status):
    assert judge(markup, status) == CHALLENGE


@pytest.mark.parametrize(
    ("markup", "url"),
    [
        (titled("Sign in", FORM), None),
        (titled("Anmelden | Acme", FORM), None),
        (titled("Acme", f"<p>Please log in to continue.</p>{FORM}"), None),
        (f"<title>Acme</title>{FORM}", None),
        (f"<title>Acme</title><p>Enter your name and password.</p>{FORM}", None),
        (titled("Acme", "<input name=email>"), "https://a.test/users/sign_in?next=/p/7"),
        (f"<h1>Acme portal</h1>{FORM}", "https://a.test/portal?ReturnUrl=%2Fp%2F7"),
    ],
)
def test_sign_in_forms(markup, url):
    assert judge(markup, url=url) == SIGN_IN_FORM


@pytest.mark.parametrize(
    "markup",
    [
        titled("404 - Page not found", "<p>Nothing is at /p/7."),
        titled("Page Not Found | Acme"),
        titled("Oops! That page can’t be found."),
        titled("Seite nicht gefunden"),
        titled("404", "<p>We couldn't find what you were looking for."),
        "<title>Acme</title><h1>Product not found</h1>",
        "<title>Acme</title><h2>Page not found</h2><p>Try the search.",
        "<title>Error 404 (Not Found)!!1</title><p>That is an error.",
        "<title>Nothing found for P 7 - Acme</title><h1>Nothing Found</h1>",
        "<title>Acme</title><h1><a href=/>Acme</a></h1><h1>404 - Not found</h1>",
    ],
)
def test_soft_404s(markup):
    assert judge(markup) == SOFT_404


@pytest.mark.parametrize(
    ("markup", "path"),
    [
        (titled("Just a moment...", LONG), "/poems/7"),
        (titled("Why you see “Just a moment...”", "<p>It is checking your browser."), "/faq"),
        (titled("Challenge", "<p>Run five miles a day for a month, and tell us."), "/june"),
        (titled("Firewalls", "<p>Look for <code>_cf_chl_opt</code> in the page."), "/help"),
        (titled("Contact", "<input name=email><textarea></textarea><div class=g-recaptcha>"), "/c"),
        (titled("Sign in", FORM), "/login"),
        (titled("Login", LONG + FORM), "/docs/forms"),
        (titled("Blue mug", f"<p>€9<aside>{FORM}</aside>"), "/p/7"),
        (titled("Blue mug", f"<p>A mug that holds a pint.{FORM}"), "/p/7"),
        (f"<title>Range</title><noscript>{LONG}</noscript>{FORM}", "/t/7"),
        (f"<title>Range</title><div style='display: none'>{FORM}</div>", "/t/7"),
        (titled("404 Not Found", LONG), "/status/missing"),
        (titled("404 Not Found", "<p>The server has no such resource."), "/status/404"),
        (titled("Peugeot 404", "<p>€9,000"), "/cars/7"),
        (titled("Not Found", "<p>A record with twelve tracks. $9.99"), "/records/7"),
        ("<title>Blue mug</title><p>Reviews<h3>Not found</h3>", "/p/7"),
        (titled("Request rejected", "<p>The council has turned the plan down."), "/news/7"),
        (titled("Love Not Found", "<p>€12"), "/books/7"),
        (f"<title>Mug</title><p>€9<div><h3>Sign in</h3>Log in to continue.{FORM}</div>", "/p/7"),
        ("<title>Timer</title><p>Press and hold the button to start the challenge.", "/timer"),
    ],
)
def test_pages_that_only_mention_such_things_are_real(markup, path):
    assert judge(markup, asked=f"https://a.test{path}") is None


@pytest.mark.parametrize("path", ["/docs/api/auth", "/docs/password", "/docs/sso"])
def test_a_page_about_signing_in_may_be_redirected_to(path):
    markup = titled("Authentication", "<input name=search><p>Send your token in a header.")
    assert judge(markup, url=f"https://a.test{path}") is None


@pytest.mark.parametrize(
    ("path", "signs_out"),
    [
        ("/logout", True),
        ("/users/sign_out", True),
        ("/wp-login.php?action=logout&_wpnonce=1", True),
        ("/index.php?title=Special:UserLogout", True),
        ("/blog/how-to-log-out-of-everything", False),
        ("/catalogout", False),
    ],
)
def test_sign_out_links(path, signs_out):
    assert is_sign_out_url(f"https://a.test{path}") is signs_out


def cut_down(markup, text=None):
    """A page's title and the first paragraph of its content, beside a sign-in box."""
    tree = ParsedPage(markup.encode(errors="replace"), "https://a.test/").tree
    # Without a label, the first short `p` is often the site's own plea to sign in.
    paragraphs, least = (text.splitlines(), 6) if text else (texts_of(tree, "p"), 12)
    first = next((each for each in paragraphs if len(each.split()) >= least), None)
    box = f"<div><h2>Sign in</h2><p>Log in to your account.</p>{FORM}</div>"
    title = f"<title>{escape(title_of(tree) or '')}</title>"
    return f"{title}<p>{escape(first)}</p>{box}" if first else ""


def texts_of(tree, tag):
    return (each.text.strip() for each in tree.iter_elements(tag))


def is_refused(markup, url, text=None):
    return bool(judge(markup, asked=url) or judge(cut_down(markup, text), asked=url))


@pytest.mark.parametrize(
    "name",
    [
        *("articles", "products", "pages", "passages", "forums", "languages"),
        *("listings", "pagers", "recipes"),
    ],
)
def test_no_public_page_is_refused(name):
    rows = data.rows(f"{name}.jsonl.xz")
    assert [
        row["url"] for row in rows if is_refused(row["html"], row["url"], row.get("text"))
    ] == []


@pytest.mark.parametrize("manual", ["postgresql-doc-15", "sqlite3-doc"])
def test_no_page_of_a_manual_is_refused(manual):
    for path in need(manual).rglob("*.html"):
        assert not is_refused(path.read_text(errors="replace"), f"https://a.test{path}"), path
