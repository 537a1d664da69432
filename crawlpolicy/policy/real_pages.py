"""How a bot challenge, a sign-in form or a "not found" page differs from a real page.

Each is known by two things together: a sign of its kind, and that the page says little else.
A page that writes about such things has the first, but not the second.
"""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Protocol
from urllib.parse import unquote, urlsplit

from crawlpolicy.policy.outcomes import Outcome, Verdict

CHALLENGE = Verdict(Outcome.ACCESS_DENIED, "a bot challenge in place of the page")
SIGN_IN_FORM = Verdict(Outcome.ACCESS_DENIED, "a sign-in form in place of the page")
SOFT_404 = Verdict(Outcome.HTTP_ERROR, 'a "not found" page with status 200 (a soft 404)')
NOT_LOADED = Verdict(Outcome.HTTP_ERROR, "its scripts could not load its content")

#: With these, a firewall says by itself that it has sent a challenge.
CHALLENGE_HEADERS = (b"Cf-Mitigated", b"X-Amzn-Waf-Action", b"X-Vercel-Mitigated")

# In characters.
_NEXT_TO_NOTHING = 80
_A_NOTICE = 400
_A_LONG_NOTICE = 1200
_FEW_LINKS = 12


def _any_of(*phrases: str) -> re.Pattern[str]:
    return re.compile("|".join(phrases).replace("'", "['\u2019]"), re.IGNORECASE)


# Only what a challenge's own page holds: the same firms' sensors are in ordinary pages too.
_CHALLENGE_MARKUP = (
    *(b"_cf_chl_opt", b"cf-browser-verification", b"captcha-delivery.com", b"px-captcha"),
    *(b"anubis_challenge", b"gokuProps", b"/errors/validateCaptcha", b"sec-if-cpt-container"),
    *(b"/sgcaptcha/", b"ddos-guard/js-challenge", b"sucuri_cloudproxy_js", b"Resource?CWUDNSAI"),
    *(b"Resource?SWUDNSAI", b"/_fs-ch-", b"/orchestrate/chl_page/"),
)
_CHALLENGE_TITLE = _any_of(
    r"(?:just a|one) moment(?:, please)?|one more step|attention required|please wait",
    r"un (?:instant|momento)|nur einen moment|um momento|even geduld|один момент|请稍候",
    r"checking (?:your browser.*|if the site connection is secure)|ddos-guard",
    r"(?:human|bot|browser|security|robot) (?:verification|check|checkpoint|challenge)",
    r"(?:client )?challenge(?: validation)?|captcha|vercel security checkpoint",
    r"(?:verification|captcha) required|access denied|access to this page has been denied",
    r"are you (?:a )?(?:human|robot)|(?:please )?verify(?:ing)? (?:that )?you(?: are|'re) .*",
    r"making sure you're not a bot|pardon our interruption|you are being redirected",
    r"request rejected|robot or human",
)
_SURE_TITLE = _any_of(r"just a moment(?:\.\.\.|…)", r"attention required! \| cloudflare")
_CHALLENGE_TEXT = _any_of(
    r"(?:verify|verifying|confirm|prove|sure) (?:that )?you(?: are|'re) (?:not )?(?:a )?"
    r"(?:human|robot|bot)",
    r"checking (?:your browser|if the site connection)|review the security of your connection",
    r"enable (?:javascript|js) and (?:cookies|disable any ad)|press (?:&|and) hold",
    r"unusual (?:traffic|activity) from your|complete the (?:security check|captcha)",
    r"think you were a bot|incapsula incident id|ddos protection by|request is being verified",
    r"your support id is|reference #\d+\.[\da-f]+\.\d+",
)
_WIDGETS = (b"captcha", b"turnstile", b"challenge")

_SIGN_IN = (
    r"(?:sign|log)[ _-]?(?:in|on)|anmeld(?:en|ung)|einloggen|connexion|se connecter"
    r"|iniciar[ _-]sesi[oó]n|inloggen|accedi|entrar|войти|вход|登录|ログイン"
)
_SIGN_IN_HEADING = _any_of(
    rf"(?:(?:please|members?|user|customer|account|staff|admin) )?(?:{_SIGN_IN})"
    r"(?: (?:to|or|with|required|page)\b.*)?",
    r"\w+ (?:login|sign[ -]in)|authentication required|password (?:required|protected)",
    r"protected: .*|members only|welcome back",
)
_SIGN_IN_TEXT = _any_of(
    r"(?:sign|log)(?:ed|ged)?[ -]?in (?:to|before you) (?:continue|view|see|access|your account)",
    r"password[ -]protected|enter (?:the|your) password|session has expired",
)
_PASSWORD_FIELD = re.compile(rb"""type=["']?password""")
_SIGN_IN_URL = _any_of(
    rf"[/_=.-](?:{_SIGN_IN}|servicelogin|userlogin|sso|authorize|sessions?/new)"
    r"(?:\.\w{2,5})?/?(?:[?&;]|$)",
    r"[/_-](?:sign[_-]?in|login)/|special(?::|%3a)userlogin|/(?:auth|password)/?(?:\?|$)",
)
_SIGN_OUT_URL = _any_of(
    r"(?:[/?&=]|\b(?:wp|user|do|customer|account)[_-]?|(?::|%3a)user)"
    r"(?:(?:sign|log)[_-]?(?:out|off)|abmelden|d[eé]connexion|cerrar[_-]sesion|end_?session)"
    r"(?:\.\w{2,5})?(?:[/?&=;]|$)"
)

_MISSING = (
    r"not found|(?:could|can) ?(?:not|n?'t) be found|(?:does ?n[o']t|no longer) exists?"
    r"|nicht gefunden|introuvable|non trouvée?|no encontrad[ao]|non trovat[ao]|niet gevonden"
    r"|não encontrad[ao]|не найден[ао]?"
)
_THING = (
    r"page|file|document|product|item|article|post|content|resource|url|listing|job"
    r"|seite|p[aá]gina|страница"
)
_NOT_FOUND_HEADING = _any_of(
    r"(?:(?:wh)?oo+ps|sorry|error|404|\W)*"
    rf"(?:(?:(?:the|that|this) )?(?:requested )?(?:{_THING}) "
    rf"(?:you (?:\w+ ){{1,3}})?(?:was |is )?)?(?:{_MISSING})(?:error|404|\W)*",
    r"(?:(?:wh)?oo+ps|sorry|\W)*we (?:could|can) ?(?:not|n?'t) find (?:that|this|the) page.*",
    r"nothing found for .*|sorry, this page is ?n[o']t available",
    r"(?:error|erreur|fehler) 404(?: \(not found\).*)?|404 error",
    r"页面不存在|页面未找到|ページが見つかりません",
)
_SUBHEADING = re.compile(rb"<[hH][23]\b[^<>]*>([^<]{0,100})<")
_PRICE = re.compile(r"[$€£¥₹] ?\d|\d ?[€£]")
_NOT_FOUND_TEXT = _any_of(_MISSING, r"(?:could|can) ?(?:not|n?'t) find")
_NOT_FOUND_URL = _any_of(r"(?<!\d)404(?!\d)|not[_ -]?found")
_TITLE_PARTS = re.compile(r"\s[-\u2013\u2014·•«»\u2039\u203a/]+\s|\s*(?:\||::)\s*")


class Seen(Protocol):
    """What a visitor sees of a page, as in `document.appearance.Appearance`."""

    @property
    def text(self) -> str: ...
    @property
    def prose(self) -> str: ...
    @property
    def links(self) -> int: ...
    @property
    def fields(self) -> Sequence[str]: ...


@dataclass(frozen=True, slots=True, kw_only=True)
class Answer:
    """An HTML response that may or may not be the page that was asked for."""

    #: The URL that was asked for, and the one that answered after any redirects.
    asked: str
    url: str
    status: int
    body: bytes
    #: The title and the first `h1`.
    headings: Sequence[str]
    #: Parsing is dear, so it is done only for a page that shows some sign.
    look: Callable[[], Seen]

    def is_headed(self, pattern: re.Pattern[str]) -> bool:
        """Whether a heading, or a part of one such as that before a site's name, says just this."""
        parts = (part for heading in self.headings for part in _TITLE_PARTS.split(heading))
        return any(pattern.fullmatch(part.strip(" .…!?")) for part in parts)


def judge_answer(answer: Answer) -> Verdict | None:
    """Why the answer is no real page, if it is not."""
    if _is_challenge(answer):
        return CHALLENGE
    if 200 <= answer.status < 300:
        if _is_sign_in_form(answer):
            return SIGN_IN_FORM
        if _says_not_found(answer):
            return SOFT_404
    return None


def is_bare(seen: Seen) -> bool:
    return len(seen.text) < _NEXT_TO_NOTHING


def is_sign_in_url(url: str) -> bool:
    return bool(_SIGN_IN_URL.search(_path_and_query(url)))


def is_sign_out_url(url: str) -> bool:
    return bool(_SIGN_OUT_URL.search(_path_and_query(url)))


def _is_challenge(answer: Answer) -> bool:
    body, is_titled = answer.body, answer.is_headed(_CHALLENGE_TITLE)
    if not is_titled and body.count(b"<a ") > _FEW_LINKS:
        return False
    marks = [mark.decode() for mark in _CHALLENGE_MARKUP if mark in body]
    is_refusal = answer.status >= 400
    has_widget = any(widget in body for widget in _WIDGETS)
    if not (is_titled or marks or has_widget or is_refusal):
        return False
    seen = answer.look()
    # A form that asks for more than a captcha's answer has a purpose of its own.
    if len(seen.prose) > _A_LONG_NOTICE or any("captcha" not in each for each in seen.fields):
        return False
    if any(mark not in seen.text for mark in marks):
        return True
    if _CHALLENGE_TEXT.search(" ".join([seen.text, answer.headings[0]])):
        return is_titled or is_refusal or (len(seen.prose) < _A_NOTICE and seen.links <= 2)
    if _SURE_TITLE.fullmatch(answer.headings[0]):
        return len(seen.prose) < _NEXT_TO_NOTHING or has_widget
    return is_titled and has_widget and len(seen.prose) < _NEXT_TO_NOTHING


def _is_sign_in_form(answer: Answer) -> bool:
    was_sent = answer.url != answer.asked and is_sign_in_url(answer.url)
    is_titled = answer.is_headed(_SIGN_IN_HEADING)
    if not (was_sent or is_titled or _may_ask_for_password(answer)):
        return False
    if is_sign_in_url(answer.asked):
        return False
    seen = answer.look()
    passwords = sum(each.startswith("password") for each in seen.fields)
    if was_sent:
        # Many ask for the name first, or draw their form with a script.
        return len(seen.prose) < _A_LONG_NOTICE and bool(is_titled or seen.fields or not seen.prose)
    if passwords != 1 or len(seen.prose) > _A_NOTICE:
        return False
    if is_titled or _SIGN_IN_TEXT.search(seen.prose) or _is_only_a_form(answer, seen):
        return True
    # A form at any URL is one if it is told where to send the visitor back to.
    path = urlsplit(answer.asked).path
    return answer.url != answer.asked and f"={path}" in unquote(urlsplit(answer.url).query)


def _may_ask_for_password(answer: Answer) -> bool:
    """Many sites have a hidden sign-in form on every page, and not all of those need parsing."""
    body = answer.body
    field = _PASSWORD_FIELD.search(body) if b"password" in body else None
    if field is None:
        return False
    if body.count(b"<a ") <= _FEW_LINKS or not answer.headings[1]:
        return True
    before = body[max(0, field.start() - _A_LONG_NOTICE) : field.start()]
    return bool(_SIGN_IN_TEXT.search(before.decode("latin-1")))


def _is_only_a_form(answer: Answer, seen: Seen) -> bool:
    return not answer.headings[1] and len(seen.prose) < _NEXT_TO_NOTHING // 2 and seen.links <= 3


def _says_not_found(answer: Answer) -> bool:
    is_titled = answer.is_headed(_NOT_FOUND_HEADING)
    if not (is_titled or answer.headings[1]):
        subheading = _SUBHEADING.search(answer.body)
        words = subheading[1].decode(errors="replace").strip() if subheading else ""
        # A bare "Not found" there may be about one part of the page.
        is_titled = "page" in words.lower() and bool(_NOT_FOUND_HEADING.fullmatch(words))
    if not (is_titled or "404" in answer.headings):
        return False
    # Such a URL names the page's subject, unless the page only echoes it.
    path = urlsplit(answer.asked).path
    seen = answer.look()
    if _NOT_FOUND_URL.search(path) and path not in seen.text:
        return False
    if len(seen.prose) > _A_NOTICE + len(answer.url):
        return False
    # These two words alone can be the name of what is for sale.
    if answer.headings[1].lower() == "not found" and _PRICE.search(seen.prose):
        return False
    return is_titled or bool(_NOT_FOUND_TEXT.search(seen.prose))


def _path_and_query(url: str) -> str:
    return "/" + url.partition("://")[2].partition("/")[2]
