"""What one answer shows by itself: a bot challenge, a wall or a "not found" page.

Each is known by two things together: a sign of its kind, and that the page says little else.
A page that writes about such things has the first, but not the second. `stand_ins` has what only
a comparison with other answers shows.
"""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import islice
from urllib.parse import urlsplit

from crawlpolicy.policy.outcomes import Outcome, Verdict
from crawlpolicy.policy.stand_ins import SHORT, Seen, carries_along, name_of

CHALLENGE = Verdict(Outcome.ACCESS_DENIED, "a bot challenge in place of the page")
SIGN_IN_FORM = Verdict(Outcome.ACCESS_DENIED, "a sign-in form in place of the page")
CONSENT_WALL = Verdict(Outcome.ACCESS_DENIED, "a consent wall in place of the page")
OTHER_WALL = Verdict(
    Outcome.ACCESS_DENIED, "a stand-in for the page: a wall that is told which URL was asked for"
)
#: They keep a visitor from one page, and say nothing of the rest of its site.
WALLS = (SIGN_IN_FORM, CONSENT_WALL, OTHER_WALL)
SOFT_404 = Verdict(Outcome.HTTP_ERROR, 'a "not found" page with status 200 (a soft 404)')
NOT_LOADED = Verdict(Outcome.HTTP_ERROR, "its scripts could not load its content")

#: With these, a firewall says by itself that it has sent a challenge.
CHALLENGE_HEADERS = (b"Cf-Mitigated", b"X-Amzn-Waf-Action", b"X-Vercel-Mitigated")

# In characters.
_NEXT_TO_NOTHING = 80
_A_PLEA = 120
_A_NOTICE = 400
#: No more of a page is looked at.
LONGEST_WALL = 4000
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
    r"checking your browser.*|ddos-guard|(?:client )?challenge(?: validation)?|captcha",
    r"(?:human|bot|browser|security|robot) (?:verification|check|checkpoint|challenge)",
    r"access denied|request rejected|pardon our interruption|robot or human",
    r"are you (?:a )?(?:human|robot)|(?:please )?verify(?:ing)? (?:that )?you(?: are|'re) .*",
)
_SURE_TITLE = _any_of(r"just a moment(?:\.\.\.|…)", r"attention required! \| cloudflare")
_CHALLENGE_TEXT = _any_of(
    r"(?:verify|verifying|confirm|prove|sure) (?:that )?you(?: are|'re) (?:not )?(?:a )?"
    r"(?:human|robot|bot)",
    r"checking (?:your browser|if the site connection)|enable (?:javascript|js) and cookies",
    r"unusual (?:traffic|activity) from your|think you were a bot",
    r"incapsula incident id|your support id is|reference #\d+\.[\da-f]+\.\d+",
)
_LINK = re.compile(rb"<a ")
_WIDGET = re.compile(rb"""(?:class|id|src)=["']?[^"'<>]{0,100}(?:captcha|turnstile)""")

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
_SENTENCE = re.compile(r"[^.!?\n]+")
_PLEA_TO_SIGN_IN = _any_of(
    r"\b(?:sign|log)(?:ed|ged)?[ -]?in\b|session has expired",
    r"\b(?:your|forgot|enter|invalid|wrong)\b.*\bpassword\b|\bpassword[ -](?:protected|required)",
)
# A search for the rarer word is the quicker.
_PASSWORD_FIELD = re.compile(rb"""password(?:(?<=type=password)|(?<=type=["']password))""")
_SIGN_IN_URL = _any_of(
    rf"[/_=.-](?:{_SIGN_IN}|servicelogin|userlogin|sso|authorize|sessions?/new)"
    r"(?:\.\w{2,5})?/?(?:[?&;]|$)",
    r"[/_-](?:sign[_-]?in|login)/|special(?::|%3a)userlogin",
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
        return any(_has_part(heading, pattern) for heading in self.headings)


def judge_answer(answer: Answer) -> Verdict | None:
    """Why the answer is no real page, if it is not."""
    if _is_challenge(answer):
        return CHALLENGE
    if 200 <= answer.status < 300:
        if _is_sign_in_form(answer):
            return SIGN_IN_FORM
        if wall := _wall_of(answer):
            return wall
        if _says_not_found(answer):
            return SOFT_404
    return None


def judge_unseen(asked: str, target: str) -> Verdict | None:
    """The same for a redirect whose target may not be fetched."""
    if is_sign_in_url(target) and not is_sign_in_url(asked):
        return Verdict(Outcome.ACCESS_DENIED, "it redirects to a sign-in page")
    if carries_along(target, asked):
        return _wall_named(name_of(target.partition("?")[0]))
    return None


def is_bare(seen: Seen) -> bool:
    return len(seen.text) < _NEXT_TO_NOTHING


def is_sign_in_url(url: str) -> bool:
    return bool(_SIGN_IN_URL.search(_path_and_query(url)))


def is_sign_out_url(url: str) -> bool:
    return bool(_SIGN_OUT_URL.search(_path_and_query(url)))


def _is_challenge(answer: Answer) -> bool:
    body, is_titled = answer.body, answer.is_headed(_CHALLENGE_TITLE)
    if not is_titled and next(islice(_LINK.finditer(body), _FEW_LINKS, None), None):
        return False
    marks = [mark.decode() for mark in _CHALLENGE_MARKUP if mark in body]
    is_refusal = answer.status >= 400
    has_widget = (b"captcha" in body or b"turnstile" in body) and bool(_WIDGET.search(body))
    if not (is_titled or marks or has_widget or is_refusal):
        return False
    seen = answer.look()
    # A form that asks for more than a captcha's answer has a purpose of its own.
    if _says_more(seen, SHORT) or any("captcha" not in each for each in seen.fields):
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
    if not (was_sent or _PASSWORD_FIELD.search(answer.body)) or is_sign_in_url(answer.asked):
        return False
    seen, (title, heading) = answer.look(), answer.headings
    is_titled = _has_part(title or heading, _SIGN_IN_HEADING)
    if was_sent and not (seen.prose or seen.links):
        return True  # A script draws the form.
    if was_sent and is_titled:
        return bool(seen.fields) and not _says_more(seen, SHORT)
    if sum(each.startswith("password") for each in seen.fields) != 1 or _says_more(seen, _A_NOTICE):
        return False
    if is_titled:
        return not heading or heading in title or _has_part(heading, _SIGN_IN_HEADING)
    # Beside the box of a real page, however short, stands something of the page's own.
    beside = seen.beside_forms.replace(heading, "", 1)
    sentences = [each for each in _SENTENCE.findall(beside) if any(map(str.isalnum, each))]
    if not all(len(each) <= _A_PLEA and _PLEA_TO_SIGN_IN.search(each) for each in sentences):
        return False
    is_unnamed = not heading or _has_part(heading, _SIGN_IN_HEADING)
    return was_sent or is_unnamed or bool(sentences)


def _wall_of(answer: Answer) -> Verdict | None:
    """For a page with little on it, to which a redirect has carried the asked URL along."""
    if not carries_along(answer.url, answer.asked):
        return None
    seen = answer.look()
    asks_name = bool(seen.fields) and is_sign_in_url(answer.url)
    asks_password = asks_name or any(each.startswith("password") for each in seen.fields)
    words = " ".join([*answer.headings, urlsplit(answer.url).path, seen.prose[:_A_NOTICE]])
    wall = _wall_named(name_of(words, asks_password=asks_password))
    if wall is CONSENT_WALL and not seen.is_cut:
        return wall  # These list all that they ask for.
    is_little = len(seen.text) <= SHORT or (not _says_more(seen, _A_NOTICE) and bool(seen.fields))
    return wall if is_little and not seen.is_cut else None


def _wall_named(name: str) -> Verdict:
    return next((wall for wall in WALLS if wall.reason.startswith(name)), OTHER_WALL)


def _says_more(seen: Seen, most: int) -> bool:
    return seen.is_cut or len(seen.prose) > most


def _has_part(heading: str, pattern: re.Pattern[str]) -> bool:
    """Whether a heading, or a part of one such as that before a site's name, says just this."""
    return any(pattern.fullmatch(part.strip(" .…!?")) for part in _TITLE_PARTS.split(heading))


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
    if _says_more(seen, _A_NOTICE + len(answer.url)):
        return False
    # These two words alone can be the name of what is for sale.
    if answer.headings[1].lower() == "not found" and _PRICE.search(seen.prose):
        return False
    return is_titled or bool(_NOT_FOUND_TEXT.search(seen.prose))


def _path_and_query(url: str) -> str:
    return "/" + url.partition("://")[2].partition("/")[2]
