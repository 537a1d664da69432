"""The language of a page, as a BCP 47 tag: the one it declares, or the one its text is in."""

import re

from turbohtml.detect import LanguageDetection, detect_language

_TAG = re.compile(
    r"\s*([a-z]{2,3})(?:[-_]([a-z]{4})(?![a-z\d]))?(?:[-_]([a-z]{2,3}|\d{3})(?![a-z\d]))?"
    r"((?:-(?:[a-z\d]{5,8}|\d[a-z\d]{3})\b)*)(?![a-z{])",
    re.ASCII | re.IGNORECASE,
)
# The detector answers in ISO 639-3, and a tag uses the two-letter code where there is one.
_CODES = """
afr:af aka:ak amh:am ara:ar aze:az bel:be ben:bn bul:bg cat:ca ces:cs cmn:zh cym:cy dan:da deu:de
ell:el eng:en epo:eo est:et fin:fi fra:fr guj:gu heb:he hin:hi hrv:hr hun:hu hye:hy ind:id ita:it
jav:jv jpn:ja kan:kn kat:ka khm:km kor:ko lat:la lav:lv lit:lt mal:ml mar:mr mkd:mk mya:my nep:ne
nld:nl nob:nb ori:or pan:pa pes:fa pol:pl por:pt ron:ro rus:ru sin:si slk:sk slv:sl sna:sn spa:es
srp:sr swe:sv tam:ta tel:te tgl:tl tha:th tuk:tk tur:tr ukr:uk urd:ur uzb:uz vie:vi yid:yi zul:zu
"""
_SHORT_CODES = dict(pair.split(":") for pair in _CODES.split())
# In a short text, the detector's letter triples do not tell these languages apart.
_NOT_IN_ALPHABET = {
    "srp": "йяьыіъ", "mkd": "йяьыіъ", "bul": "ыэёіїє", "ukr": "ыэёъ",
    "bel": "ищъ", "rus": "іїєўјљњ",
}  # fmt: skip
_SAMPLE_LENGTH = 800
_LEAST_CONFIDENCE = 0.8
# So many languages share the Latin alphabet that the detector is sure, and wrong, of a few words.
_LEAST_LATIN_LETTERS = 45


def language_tag(text: str | None) -> str | None:
    """`en_us, fr` gives `en-US`."""
    match = _TAG.match(text or "")
    if match is None:
        return None
    language, script, region, variants = match.groups("")
    return (
        "-".join(filter(None, (language.lower(), script.title(), region.upper())))
        + variants.lower()
    )


def language_of(text: str) -> str | None:
    """None if *text* is too short or too mixed to tell."""
    sample = text[:_SAMPLE_LENGTH]
    excluded = [code for code, letters in _NOT_IN_ALPHABET.items() if _uses(sample, letters)]
    match = detect_language(sample, LanguageDetection(excluded=frozenset(excluded)))
    # Among Chinese characters the detector gives a half for any doubt, such as wide punctuation.
    is_sure = match.confidence >= _LEAST_CONFIDENCE or match.script == "Mandarin"
    if match.script == "Latin" and sum(map(str.isalpha, sample[:200])) < _LEAST_LATIN_LETTERS:
        return None
    if match.language is None or not is_sure:
        return None
    return _SHORT_CODES.get(match.language, match.language)


def _uses(text: str, letters: str) -> bool:
    """More often than a quoted name would explain."""
    return sum(map(text.count, letters)) * 200 > len(text)
