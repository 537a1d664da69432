"""The names in a byline, without the dates, job titles and labels around them."""

import re

from crawlpolicy.document.text import squeeze, words
from crawlpolicy.extraction.values.date_words import folded
from crawlpolicy.extraction.values.dates import DateParser

_VERB = (
    r"written|posted|published|uploaded|submitted|reported|reporting|authored|articles?|words|story"
    r"|text|geschrieben|verfasst|veröffentlicht|erstellt|gepostet|beitrag|artikel|kommentar|bericht"
    r"|interview|écrit|publié|rédigé|posté|escrito|publicado|scritto|pubblicato|geschreven"
    r"|skrevet|skriven|napisane"
)
_BY = r"by|von|par|por|door|av|af|przez"
_NOUN = (
    r"auth?or(?:s|\(s\)|in|innen|en|a|es|e|ka)?|auteure?s?|autrice|szerző|yazar|penulis"
    r"|tác giả|författare|kirjoittaja|автор[ыи]?|συντάκτης|γράφει"
)
_CREDIT = r"te(?:xt|kst|st(?=o))[eo]?(?: (?:und|and|&) \w+)?|words|interview|текст"
#: The words that announce a name.
LEAD_IN = re.compile(
    rf"(?:(?:{_VERB})(?: (?:and|und|&) \w+)? (?:{_BY}|di|da)|{_BY}|{_NOUN})(?:\s*:\s*|\s+|$)"
    rf"|(?:{_CREDIT})\s*:\s*|about the authors?\W*|über (?:den autor|die autorin)\W*"
    r"|(?:作者|记者|記者|撰文|著者|筆者|执笔|글|بقلم|كتبت?|מאת|โดย)\s*[:：/／ ]\s*"
    r"|[记記]者|文\s*[:：/／]\s*",
    re.IGNORECASE,
)
# Within a line, a bare "by" is as likely to be part of a title or a photo's credit.
_SIGNED = re.compile(
    rf"(?:^|[|·•,(（/／╱»—–-] ?|\d "
    rf"|(?=(?:{_VERB}) (?:{_BY})\b|(?:{_NOUN}|{_CREDIT}) ?:|作者|[记記]者))"
    rf"(?<![a-z])(?:{LEAD_IN.pattern})",
    re.IGNORECASE,
)
# Far quicker to look for, and in every text that has a lead-in.
_HINT = re.compile(
    rf"(?<![a-z])(?:{_BY}|di|da|{_NOUN}|{_CREDIT}|über)(?![a-z])|[^\0-\u052f\u2000-\u2fff]"
)
_END = re.compile(
    r"^[^\s:：]+：|[|·•⋅●▪»›(\[（【】)）／╱@©\n]| [-–—] |/(?! ?\w+ \w)"
    r"|(?<!\S)\d|(?<=\w{4})(?<!Prof)\. |[:：]$| \S+[:：]"
    r"| (?:on|in|at|am|um|le|el|em|op|for|für|pour|from|aus|with|under|is|ist|says)(?: |$)"
    r"| (?i:updated|publi(?:shed|é|cado)|posted|aktualisiert|veröffentlicht|follow|edited|reviewed"
    r"|fact|photo\w*|fotos?|illustration\w*|view|share)\b"
)
_AND = re.compile(r",? (?:and|und|et|&|и|και|och|og|oraz) |; ?|、| ?/ ?", re.IGNORECASE)
# In English these are initials or parts of a name, so they count only between two whole names.
_SHORT_AND = re.compile(r"(?<=\w) (?:y|e|i|a|en|ve|ja) (?=\S+ \S)")
_JOB_TITLE = re.compile(
    r"\b(?:writer|reporter|editor|correspondent|columnist|contributor|journalist|director|manager"
    r"|head|chief|founder|president|officer|expert|specialist|analyst|professor|senior|university"
    r"|representative|\w*redakteur\w*|\w*korrespondent\w*|\w*leiter(?:in)?|correspondante?)\b",
    re.IGNORECASE,
)
_ORGANISATION = re.compile(
    r"\b(?:for|für|of|pour|team|staff|redaktion|gmbh|inc|ltd|llc|e\.v)\b", re.IGNORECASE
)
_LABELS = words(
    folded(
        """about all alle the this our by von par more mehr über author authors autor autorin
    autoren auteur posted published veröffentlicht written geschrieben article articles artikel
    beiträge posts post follow share teilen home contact kontakt comments kommentare login log sign
    in up read view profile bio website email e-mail twitter facebook linkedin instagram subscribe
    staff senior contributing managing writer reporter editor null none undefined unknown n/a name
    text foto photo image user datum date updated uncategorized allgemein news blog print drucken
    min reply quote full last & autorenseite"""
    )
)
_PARTICLES = words("von van der den de del della di da dos du la le el al bin ten ter zu v. y")
_PHOTO_CREDIT = re.compile(
    r"^(?:photo|foto|bild|image|фото|图|圖|©)\w*\b|[摄攝][)）]?$", re.IGNORECASE
)
_COMPANY = re.compile(
    r"\b(?:GmbH|AG|Inc|Ltd|LLC|S\.A|B\.V|s\.r\.[lo]|[sS]p\. z o\.o|ООО|Α\.Ε)\b|公司"
)
# A sentence's full stop, or the number of a footnote after a surname.
_TRAILER = re.compile(r"(?<=\w{3})\.$|(?<=[^\W\d]{2})\d$")
# A name for the eye beside one for screen readers, or for a picture.
_TWICE = re.compile(r"(\S+ .{2,40}?) ?\1")
_FIRM = re.compile(r"(?:Co|Company|Sons?|Partners?|Associates)\b")
_ADDRESS = re.compile(r"://|^www\.|\S@\S|\[at\]|[<>{}=_]{2}|[{}<>]|\w+(?:\.\w\w+){2,}")


def signed_names(text: str, dates: DateParser) -> list[str]:
    """The names that follow a lead-in such as "By", anywhere in *text*."""
    if not _HINT.search(text.lower()):
        return []
    text = without_dates(text, dates)
    for lead_in in _SIGNED.finditer(text):
        if names := _listed(text[lead_in.end() :], dates):
            return names
    return []


def is_company(name: str) -> bool:
    return _COMPANY.search(name) is not None


def is_photo_credit(text: str) -> bool:
    return _PHOTO_CREDIT.search(text) is not None


def shown_names(text: str, dates: DateParser) -> list[str]:
    """The names in a text that is known to be a byline."""
    if names := signed_names(text, dates):
        return names
    for part in re.split(r"[|·•●\n]| [-–—] ", without_dates(text, dates)):
        if names := _listed(part, dates):
            return names
    return []


def declared_names(text: str, dates: DateParser) -> list[str]:
    """The names in a value meant for machines, which may yet be a whole byline."""
    if "://" in text or (not text.isascii() and max(map(len, text.split() or [""])) > 30):
        return []
    text = text.strip("\"' ")
    if lead_in := LEAD_IN.match(text):
        text = text[lead_in.end() :]
    is_inverted = re.fullmatch(r"[^\s,]+, [^\s,]+(?: \w\.)?", text)
    if is_inverted or (_ORGANISATION.search(text) and "|" not in text and " - " not in text):
        names = [text]
        if _JOB_TITLE.search(text.partition(",")[2]):
            names = _listed(text, dates)
        return [name for name in names if may_be_name(name, dates)]
    is_account = text.lower() in ("editor", "staff")
    if is_account or (" " not in text and "/" not in text and may_be_name(text, dates)):
        return [text]
    # As in "The Herald - Ann Lee".
    parts = re.split(r" [-–—|] ", without_dates(text, dates))
    listed = [found for part in parts if (found := _listed(part, dates, is_declared=True))]
    people = (found for found in listed if all(map(looks_like_person, found)))
    return next(people, next(iter(listed), []))


def may_be_name(text: str, dates: DateParser) -> bool:
    """Whether *text* is anything but a label, a date, a number or an address."""
    if text.lower() == text.upper() and len(text) > 12 * len(text.split()):
        return False  # A sentence, in a script without spaces.
    if not 1 < len(text) < 80 or not any(map(str.isalpha, text)) or _ADDRESS.search(text):
        return False
    parts = [part.strip(".,:") for part in folded(text).split()]
    if all(part in _LABELS or part in dates.words.names or part.isdecimal() for part in parts):
        return False
    return not dates.find(text)


def looks_like_person(text: str) -> bool:
    """Two to four words with capitals, or a short word in a script that has no capitals."""
    parts = [part for part in text.split() if part not in _PARTICLES]
    if _JOB_TITLE.search(text) or _ORGANISATION.search(text) or re.search(r"[\d:：?!&]", text):
        return False
    if text.lower() == text.upper():
        return len(parts) <= 3 and len(text) <= 4 + 20 * (len(parts) > 1)
    if not all(part[0].isupper() and folded(part) not in _LABELS for part in parts):
        return False
    # Titles and initials do not make a name too long.
    return len(parts) > 1 and sum(not part.endswith(".") for part in parts) <= 4


def without_dates(text: str, dates: DateParser) -> str:
    """With a bar in the place of each date."""
    for match in reversed(dates.find(text)):
        text = f"{text[: match.start].rstrip()} | {text[match.end :].lstrip()}"
    return text


def _listed(text: str, dates: DateParser, *, is_declared: bool = False) -> list[str]:
    """The names that *text* starts with."""
    text = squeeze(_END.split(text.strip(" ,:-–—"), maxsplit=1)[0].replace("\xad", ""))
    if twice := _TWICE.fullmatch(text):
        text = twice[1]
    names: list[str] = []
    for position, clause in enumerate(re.split(r"[,，] ?(?!and |und )", text)):
        parts = [part.strip(" ,:-\"'“”") for part in _split_at_and(clause)]
        if position and _JOB_TITLE.search(clause):
            break  # What follows is the employer.
        for part in parts:
            name = part
            if " " in part or part.endswith("."):
                name = _TRAILER.sub("", part)
            if not may_be_name(name, dates) or (_is_phrase(name) and not is_declared):
                continue
            # After a comma, a single word is a degree, a town or an agency.
            if not position or looks_like_person(name):
                names.append(name)
        if not names:
            break
    return list(dict.fromkeys(names))


def _split_at_and(clause: str) -> list[str]:
    parts = _AND.split(clause)
    if len(parts) == 1:
        parts = _SHORT_AND.split(clause)
    # "Morgan & Morgan" is one name.
    if " & " in clause and (len(set(parts)) == 1 or _FIRM.match(parts[-1])):
        return [clause]
    return parts


def _is_phrase(text: str) -> bool:
    parts = [part for part in text.removeprefix("the ").split() if part not in _PARTICLES]
    if parts[1:] and parts[0].lower() in ("read", "see", "view", "more", "all", "alle", "mehr"):
        return True
    lower = sum(part.islower() for part in parts)
    return len(parts) > 5 or (len(parts) > 2 and lower > 1) or not parts
