"""A short regex that admits some URLs and their likes, and none of certain others."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import takewhile
from typing import NamedTuple

from crawlpolicy.discovery.kinds.shapes import is_edition, is_numeric, noun_of, prefix_of
from crawlpolicy.discovery.urls.template import Frame, UrlTemplate

_SEGMENT = "[^/?]"
_VALUE = "[^&]"
_SPECIAL = re.compile(r"[.^$*+?{}\[\]\\|()]")
_DIGITS = re.compile(r"\d+")
_ENDS_IN_NUMBER = re.compile(r"((?:[-_.,][a-z]{0,3})?)\d+$")
#: A name says nothing about URLs not yet seen, so listing the wanted ones is the last resort.
_COST_OF_NAMING = 4
_MOST_TERMS = 200
_MOST_WORDS = 8
#: So many names that all begin alike do not do so by chance.
_SHARED_BY = 5


class _Term(NamedTuple):
    """A condition on one part of a URL."""

    #: It fits one URL, or a few by chance.
    is_name: bool
    position: int
    expression: str


def expression_for(wanted: Sequence[UrlTemplate], unwanted: Sequence[UrlTemplate]) -> str:
    """As wide as the wanted URLs' variety suggests: `/2023/a` and `/2024/b` give `/\\d+/[^/?]+`."""
    sites = []
    for site in sorted({each.frame.site for each in wanted}):
        ours = [each for each in wanted if each.frame.site == site]
        paths = list(_paths(ours, [each for each in unwanted if each.frame.site == site]))
        www = ""
        if not re.fullmatch(r"[\d.:]+|\[.*|[^.]+", site):
            www = r"(?:www\.)?"
        sites.append(f"{www}{_escape(site)}{_either(paths)}")
    return f"^https?://{_either(sites)}$"


def _paths(wanted: Sequence[UrlTemplate], unwanted: Sequence[UrlTemplate]) -> Iterator[str]:
    trees = defaultdict(list)
    for each in wanted:
        trees[_tree_of(each)].append(each)
    frames: defaultdict[Frame, list[UrlTemplate]] = defaultdict(list)
    for tree, members in trees.items():
        if tree and (expression := _at_any_depth(members, unwanted)):
            yield expression
            continue
        for each in members:
            frames[each.frame].append(each)
    for frame in sorted(frames):
        members, rivals = frames[frame], [each for each in unwanted if each.frame == frame]
        if len(members) == 1 < len(wanted) and not frame.keys:
            # One URL beside a crowd of others, such as their index, shows no pattern.
            yield _written(frame, [*map(_escape, members[0].parts)])
        else:
            yield from (_guarded(each, frame, unwanted) for each in _in_frame(members, rivals))


def _guarded(expression: str, frame: Frame, unwanted: Sequence[UrlTemplate]) -> str:
    """Any name would also fit one with an extension, such as `feed.xml`."""
    matches = re.compile(f"https?://[^/]+{expression}").fullmatch
    others = (each for each in unwanted if each.frame.extension != frame.extension)
    extensions = sorted({_escape(each.frame.extension) for each in others if matches(each.url)})
    if extensions:
        return rf"(?![^?]*{_either(extensions)}(?:\?|$)){expression}"
    return expression


def _tree_of(address: UrlTemplate) -> tuple[str, str] | None:
    if address.frame.depth < 2 or address.frame.keys or is_numeric(address.parts[0]):
        return None
    return address.parts[0], address.frame.extension


def _at_any_depth(wanted: Sequence[UrlTemplate], unwanted: Sequence[UrlTemplate]) -> str | None:
    """For a folder that has wanted URLs at several depths, if a few words tell them from others."""
    if len({each.frame.depth for each in wanted}) < 2:
        return None
    levels = zip(*(each.parts[:-1] for each in wanted), strict=False)
    top = [level[0] for level in takewhile(lambda level: len(set(level)) == 1, levels)]
    start = "".join(f"/{_escape(part)}" for part in top)
    end = _escape(wanted[0].frame.extension) or "/?"
    below = {each: each.parts[len(top) :] for each in wanted}
    rest = r"/[^?]+"
    if len(names := {parts[-1] for parts in below.values()}) == 1:
        rest = rf"(?:/[^?]+)?/{_escape(names.pop())}"
    elif len(folders := {parts[-2:-1] for parts in below.values()}) == 1 and all(folders):
        rest = rf"(?:/[^?]+)?/{_escape(folders.pop()[0])}/{_SEGMENT}+"
    matches = re.compile(f"https?://[^/]+{start}{rest}{end}").fullmatch
    barred = {word for parts in below.values() for word in parts}
    left = [{*each.parts[len(top) :]} - barred for each in unwanted if matches(each.url)]
    words: list[str] = []
    while left and all(left) and len(words) < _MOST_WORDS:
        counts = Counter(word for each in left for word in each)
        words.append(min(counts, key=lambda word: (-counts[word], word)))
        left = [each for each in left if words[-1] not in each]
    if left:
        return None
    if words:
        start += f"(?!.*/{_either(sorted(map(_escape, words)))}(?:/|{end}$))"
    return start + rest + end


def _in_frame(wanted: Sequence[UrlTemplate], unwanted: Sequence[UrlTemplate]) -> Iterator[str]:
    """Either the few sorts that are wanted, or the whole frame less the sorts that are not."""
    frame, parts = wanted[0].frame, _common_parts(wanted)
    matches = re.compile(f"https?://[^/]+{_written(frame, parts)}").fullmatch
    strays = [each for each in unwanted if matches(each.url)]
    if not strays:
        yield _written(frame, parts)
        return
    exclusions, left_in = _cover(strays, wanted)
    inclusions, left_out = _cover(wanted, strays)
    cost = sum(1 + (_COST_OF_NAMING - 1) * term.is_name for term in inclusions)
    if not left_out and (left_in or cost <= max(2, len(exclusions))):
        for position, choices in _by_position(inclusions).items():
            yield _written(frame, [*parts[:position], choices, *parts[position + 1 :]])
        return
    for position, choices in _by_position(exclusions).items():
        parts[position] = f"(?!{choices}{_end_of(frame, position)}){parts[position]}"
    # These differ from wanted URLs only in how their parts are combined.
    rest = [_written(frame, [*map(_escape, each.parts)]) for each in left_in[:_MOST_TERMS]]
    if rest:
        yield f"(?!{_either(rest)}$){_written(frame, parts)}"
    else:
        yield _written(frame, parts)


def _common_parts(wanted: Sequence[UrlTemplate]) -> list[str]:
    frame, parts = wanted[0].frame, []
    for position, values in enumerate(zip(*(each.parts for each in wanted), strict=True)):
        forms = {_DIGITS.sub(r"\\d+", _escape(value)) for value in values}
        is_own_name = len(wanted) == 1 and position == len(wanted[0].parts) - 1
        # The sample may have met the commits of only one owner's repository.
        is_owner = bool(noun_of(wanted[0])) and frame.depth > 3 and position < frame.depth - 2
        if is_owner and not is_edition(values[0]):
            parts.append(f"{_SEGMENT}+")
        elif len(set(values)) == 1 and not (is_numeric(values[0]) or is_own_name):
            parts.append(_escape(values[0]))
        elif all(map(is_numeric, values)) and (marks := _DIGITS.sub("", "".join(values))):
            # A version may have more numbers than those seen so far.
            parts.append(rf"[\d{''.join(sorted(set(marks), reverse=True))}]+")
        elif len(forms) == 1 and (is_numeric(values[0]) or len(set(values)) > 2):
            parts.append(forms.pop())
        elif len(set(values)) >= _SHARED_BY and (prefix := _shared_prefix(values)):
            parts.append(f"{_escape(prefix)}{_letter(frame, position)}+")
        elif all(values):
            parts.append(f"{_letter(frame, position)}+")
        else:
            parts.append(f"{_letter(frame, position)}*")
    return parts


def _shared_prefix(values: Sequence[str]) -> str:
    prefix, *others = set(map(prefix_of, values))
    if others or prefix in values:
        return ""
    return prefix


def _cover(
    some: Sequence[UrlTemplate], others: Sequence[UrlTemplate]
) -> tuple[list[_Term], list[UrlTemplate]]:
    """Few terms that fit *some* and no *others*, and the URLs that they leave."""
    barred = {term[1:] for each in others for term in _terms(each)}
    left = {each: [term for term in _terms(each) if term[1:] not in barred] for each in some}
    chosen: list[_Term] = []
    while len(chosen) < _MOST_TERMS:
        counts = Counter(term for terms in left.values() for term in terms)
        # What one URL alone shows is no pattern.
        useful = [term for term in counts if term.is_name or counts[term] > 1]
        if not useful:
            break
        best = min(
            useful, key=lambda term: (-counts[term], not term.is_name, _is_ending(term), term)
        )
        chosen.append(best._replace(is_name=counts[best] == 1))
        left = {each: terms for each, terms in left.items() if best not in terms}
    return chosen, sorted(left)


def _is_ending(term: _Term) -> bool:
    """How a name ends says less than how it begins."""
    return term.expression.startswith("[")


def _terms(address: UrlTemplate) -> Iterator[_Term]:
    for position, part in enumerate(address.parts):
        letter = _letter(address.frame, position)
        yield _Term(True, position, _escape(part))
        if is_numeric(part):
            yield _Term(False, position, _DIGITS.sub(r"\\d+", _escape(part)))
            continue
        ending = _ENDS_IN_NUMBER.search(part)
        if ending:
            yield _Term(False, position, rf"{letter}*{_escape(ending[1])}\d+")
        if prefix := prefix_of(part):
            rest = f"{letter}*"
            if prefix[-1].isalpha() and not prefix.endswith("%3A"):
                rest = r"\d+"
            yield _Term(False, position, _escape(prefix) + rest)


def _by_position(terms: Iterable[_Term]) -> dict[int, str]:
    found = defaultdict(list)
    for term in terms:
        found[term.position].append(term.expression)
    return {position: _either(sorted(found[position])) for position in sorted(found)}


def _written(frame: Frame, parts: Sequence[str]) -> str:
    path = "".join(f"/{part}" for part in parts[: frame.depth])
    path += _escape(frame.extension) or "/?"
    pairs = zip(frame.keys, parts[frame.depth :], strict=True)
    if frame.keys:
        path += r"\?" + "&".join(_escape(key) + value for key, value in pairs)
    return path


def _letter(frame: Frame, position: int) -> str:
    if position < frame.depth:
        return _SEGMENT
    return _VALUE


def _end_of(frame: Frame, position: int) -> str:
    if position >= frame.depth:
        return "(?:&|$)"
    if position < frame.depth - 1:
        return "/"
    end = _escape(frame.extension) or "/?"
    if frame.keys:
        return rf"{end}\?"
    return f"{end}$"


def _either(choices: Sequence[str]) -> str:
    if len(choices) == 1:
        return choices[0]
    return f"(?:{'|'.join(choices)})"


def _escape(text: str) -> str:
    """`re.escape` would also escape hyphens, which makes a slug hard to read."""
    return _SPECIAL.sub(r"\\\g<0>", text)
