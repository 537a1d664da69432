"""The words of dates: months, weekdays and phrases such as "3 days ago".

Common languages' months are known on any page. The rest comes from dateparser's data, for the
page's own languages only. Its parser is not used: it cannot find a date amid other words without
also reading "5 min" or "May" as one, and it takes a millisecond for each phrase.
"""

import re
import unicodedata
from collections.abc import Iterator, Mapping
from functools import cache, lru_cache
from importlib.machinery import PathFinder
from importlib.util import find_spec, module_from_spec
from pathlib import Path
from typing import Any

# A line a month, without accents. A word of three letters or more may also be an abbreviation.
_MONTH_NAMES = """
january januar janner janvier enero gennaio janeiro januari januara stycznia styczen ledna leden
 ocak ianuarie tammikuuta gener января январь січня ιανουαριου يناير ינואר जनवरी;
february februar fevrier febrero febbraio fevereiro februari februara lutego luty unora unor subat
 februarie helmikuuta febrer февраля февраль лютого φεβρουαριου فبراير פברואר फरवरी;
march marz maerz mrz mars marzo marco maart mrt marts maret marca marzec brezna brezen mart martie
 marcius maaliskuuta марта березня μαρτιου مارس מרץ मार्च;
april avril abril aprile aprila kwietnia kwiecien dubna duben nisan aprilie aprilis huhtikuuta
 апреля апрель квітня απριλιου ابريل אפריל अप्रैल;
may mai mayo maggio maio mei maj maja kvetna kveten mayıs majus toukokuuta maig мая май травня
 μαιου مايو מאי मई;
june juni juin junio giugno junho juna czerwca czerwiec cervna cerven haziran iunie junius
 kesakuuta juny июня июнь червня ιουνιου يونيو יוני जून;
july juli juillet julio luglio julho jula lipca lipiec cervence cervenec temmuz iulie julius
 heinakuuta juliol июля июль липня ιουλιου يوليو יולי जुलाई;
august aout agosto augustus augusti augusta agustus sierpnia sierpien srpna srpen agustos augusztus
 elokuuta августа серпня αυγουστου اغسطس אוגוסט अगस्त;
september septembre septiembre setiembre settembre setembro septembra wrzesnia wrzesien zari eylul
 septembrie szeptember syyskuuta setembre сентября сентябрь вересня σεπτεμβριου سبتمبر ספטמבר सितंबर;
october oktober octobre octubre ottobre outubro oktobra pazdziernika rijna rijen ekim octombrie
 lokakuuta октября октябрь жовтня οκτωβριου اكتوبر אוקטובר अक्टूबर;
november novembre noviembre novembro novembra listopada listopadu kasım noiembrie marraskuuta
 ноября ноябрь листопада νοεμβριου نوفمبر נובמבר नवंबर;
december dezember decembre diciembre dicembre dezembro desember decembra grudnia grudzien prosince
 prosinec aralık decembrie joulukuuta desembre декабря декабрь грудня δεκεμβριου ديسمبر דצמבר दिसंबर
"""
_MONTH_KEYS = """january february march april may june july august september october november
    december""".split()  # noqa: SIM905
_WEEKDAY_KEYS = ("monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday")
_UNITS = ("second", "minute", "hour", "day", "week", "month", "year")
# What sites write and dateparser's data lacks.
_MORE_WORDS = {
    "en": {"hour": ["hrs"], "week": ["w", "wks"], "year": ["y", "yrs"]},
    "zh": {"minute": ["分鐘"], "hour": ["小時"], "week": ["週"]},
}
_ALIASES = {"no": "nb", "iw": "he", "in": "id"}
_NUMBER_IN_DATA = r"(\d++[.,]?\d*+)"
# Letters of the scripts that set their words apart with spaces.
_LETTER = "[a-z\u00c0-\u06ff]"
_NOT_ASCII = re.compile(r"[^\0-\x7f]+")
_JOINT = r",? (?:(?:and|und|et|en|[yeiи]) )?"
_PART_BEFORE = re.compile(rf"\b(\d{{1,3}}) ?([^\W\d]+){_JOINT}$")
_PART_AFTER = re.compile(rf"{_JOINT}(\d{{1,3}}) ?([^\W\d]+)")
#: A pattern, with its unit, and with its count unless a group holds that.
_Phrase = tuple[str, str, int | None]


class _Folding(dict[int, str]):
    """A table for `str.translate` that fills itself."""

    def __missing__(self, code: int) -> str:
        character = chr(code)
        if character.isdecimal():
            plain = str(int(character))
        elif character.isspace() or unicodedata.category(character) == "Cf":
            plain = " "
        elif "\uac00" <= character <= "\ud7a3":  # Hangul would fall apart into its letters.
            plain = character
        else:
            plain = unicodedata.normalize("NFKD", character)[0].lower()[0]
        self[code] = plain
        return plain


# Persian is often typed with the Arabic forms of letters. Turkish "I" lowers to a dotless i.
_FOLDING = _Folding(str.maketrans({"ی": "ي", "ى": "ي", "ک": "ك", "’": "'", "،": ",", "ı": "i"}))


def folded(text: str) -> str:
    """In lower case, without accents and with ASCII digits. Each character keeps its place."""
    lower = text.lower()
    if text.isascii():
        return lower
    if len(lower) == len(text) and len(text) > 100:
        return _NOT_ASCII.sub(lambda run: run[0].translate(_FOLDING), lower)
    return text.translate(_FOLDING)


def numbered(names: str) -> dict[str, int]:
    """`a, b; c` gives a and b the number 1, and c the number 2."""
    groups = enumerate(folded(names).split(";"), 1)
    return {name.strip(): number for number, group in groups for name in group.split(",")}


class DateWords:
    """The date words of some languages, folded. Where those disagree, the first one counts."""

    def __init__(self, languages: tuple[str, ...]) -> None:
        self.months = dict(_common_months())
        #: The months and weekdays of these very languages.
        self.names: set[str] = set()
        self._counts: dict[str, int] = {}
        self._units: dict[str, str] = {}
        #: By a word of which each phrase has one, such as "ago".
        self._phrases: dict[str, list[_Phrase]] = {}
        for language in reversed(languages):
            data = _locale(language)
            for number, key in enumerate(_MONTH_KEYS, 1):
                self.months |= dict.fromkeys(_words(data, key), number)
            for key in (*_MONTH_KEYS, *_WEEKDAY_KEYS):
                self.names.update(_words(data, key))
            if data:
                self._add_phrases(data, _MORE_WORDS.get(language, {}))

    def ages(self, text: str) -> list[tuple[re.Match[str], int, str]]:
        """Each phrase such as "3 days ago" in folded *text*, with its count and its unit."""
        found = []
        for place, (pattern, unit, count) in self._clues(text):
            for match in _compiled(pattern).finditer(text, max(0, place - 25), place + 40):
                if not match.start() <= place < match.end():
                    continue
                written = next(filter(None, match.groups()), "1")
                if count is not None:
                    found.append((match, count, unit))
                elif written.isdecimal():
                    found.append((match, int(written), unit))
                else:
                    found.append((match, self._counts[written], unit))
        return found

    def other_part(self, age: re.Match[str], unit: str) -> tuple[re.Match[str], int, str] | None:
        """As the weeks of "3 weeks, 1 day ago" are, or the days of "vor 3 Wochen, 1 Tag"."""
        text, rank = age.string, _UNITS.index(unit)
        part = _PART_BEFORE.search(text, max(0, age.start() - 25), age.start())
        if part and self._units.get(part[2]) in _UNITS[rank + 1 : rank + 3]:
            return part, int(part[1]), self._units[part[2]]
        part = _PART_AFTER.match(text, age.end())
        # After "3 weeks ago" the phrase is over.
        ends_in_unit = age[0].rpartition(" ")[2] in self._units
        if part and ends_in_unit and self._units.get(part[2]) in _UNITS[max(0, rank - 2) : rank]:
            return part, int(part[1]), self._units[part[2]]
        return None

    def _clues(self, text: str) -> Iterator[tuple[int, _Phrase]]:
        """Looking for a whole phrase takes long, so that is done only near its telling word."""
        for word in filter(text.__contains__, self._phrases):
            end = 0
            while (start := text.find(word, end)) >= 0:
                end = start + len(word)
                # It is a whole word, as far as Latin letters beside it show.
                if not ("a" <= text[start - 1 : start] <= "z" or "a" <= text[end : end + 1] <= "z"):
                    for phrase in self._phrases[word]:
                        yield start, phrase

    def _add_phrases(self, data: Mapping[str, Any], more: Mapping[str, list[str]]) -> None:
        for simplification in data.get("simplifications", ()):
            for word, value in simplification.items():
                if word.isalpha() and str(value).isdecimal():
                    self._counts[folded(word)] = int(value)
        count = rf"(\d{{1,3}}|{_either([*self._counts])})"
        ago = [word for word in _words(data, "ago") if word != "before"]
        for unit in _UNITS:
            names = _words(data, unit) + more.get(unit, [])
            self._units |= dict.fromkeys(names, unit)
            units = _either(names)
            forms = [rf"{count} ?{units}\.? ?{_either(ago)}", rf"{_either(ago)} ?{count} ?{units}"]
            clues = ago.copy()
            for form in data.get("relative-type-regex", {}).get(rf"\1 {unit} ago", ()):
                before, _, after = folded(form).partition(_NUMBER_IN_DATA)
                if before != "–" and before != "-":
                    forms.append(rf"{re.escape(before)}(\d{{1,3}}){re.escape(after)}")
                    clues.append(max(before, after, key=len).strip())
            self._add_phrase(clues, "|".join(forms), unit, None)
        for days in range(3):
            if words := _words(data.get("relative-type", {}), f"{days} day ago"):
                self._add_phrase(words, _either(words), "named day", days)

    def _add_phrase(self, clues: list[str], form: str, unit: str, count: int | None) -> None:
        phrase = rf"(?<!{_LETTER})(?<!\d)(?:{form})(?!{_LETTER})", unit, count
        for word in dict.fromkeys(filter(None, clues)):
            self._phrases.setdefault(word, []).append(phrase)


@lru_cache(maxsize=64)
def date_words(languages: tuple[str, ...]) -> DateWords:
    return DateWords(languages)


_compiled = cache(re.compile)


@cache
def _locale(tag: str) -> Mapping[str, Any]:
    """Read from its file, since importing dateparser would cost each worker a tenth of a second."""
    package = find_spec("dateparser")
    assert package and package.origin
    folder = Path(package.origin).with_name("data") / "date_translation_data"
    spec = PathFinder.find_spec(_ALIASES.get(tag, tag), [str(folder)])
    if spec is None or spec.loader is None:
        return {}
    module = module_from_spec(spec)
    spec.loader.exec_module(module)
    data: Mapping[str, Any] = module.info
    return data


def _words(data: Mapping[str, Any], key: str) -> list[str]:
    return [folded(word) for word in data.get(key, ())]


def _either(words: list[str]) -> str:
    """A pattern for any of the words, which matches nothing if there are none."""
    longest_first = sorted(set(words), key=lambda word: (-len(word), word))
    return f"(?:{'|'.join(map(re.escape, longest_first)) or '(?!)'})"


@cache
def _common_months() -> dict[str, int]:
    groups = enumerate(folded(_MONTH_NAMES).split(";"), 1)
    named = [(name, number) for number, names in groups for name in names.split()]
    short = {name[:length]: number for name, number in reversed(named) for length in (3, 4, 5)}
    return short | dict(named)
