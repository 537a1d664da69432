"""A short regex that admits some URLs and their likes, and none of certain others."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from crawlpolicy.discovery.kinds.addresses import Address, Frame, is_numeric, prefix_of

_SEGMENT = "[^/?]"
_VALUE = "[^&]"
_SPECIAL = re.compile(r"[.^$*+?{}\[\]\\|()]")
_DIGITS = re.compile(r"\d+")
_ENDS_IN_NUMBER = re.compile(r"((?:[-_.,][a-z]{0,3})?)\d+$")
#: A name says nothing about URLs not yet seen, so listing the wanted ones is the last resort.
_COST_OF_NAMING = 4
_MOST_TERMS = 200


class _Term(NamedTuple):
    """A condition on one part of a URL."""

    #: It fits one URL, or a few by chance.
    is_name: bool
    position: int
    expression: str


def expression_for(wanted: Sequence[Address], unwanted: Sequence[Address]) -> str:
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


def _paths(wanted: Sequence[Address], unwanted: Sequence[Address]) -> Iterator[str]:
    trees = _trees(wanted, unwanted)
    for folder, extension in sorted(trees):
        yield f"/{_escape(folder)}/[^?]+{_escape(extension)}"
    frames: defaultdict[Frame, list[Address]] = defaultdict(list)
    for each in wanted:
        if _tree_of(each) not in trees:
            frames[each.frame].append(each)
    for frame in sorted(frames):
        yield from _in_frame(frames[frame], [each for each in unwanted if each.frame == frame])


def _tree_of(address: Address) -> tuple[str, str] | None:
    if address.frame.depth < 2 or address.frame.keys or is_numeric(address.parts[0]):
        return None
    return address.parts[0], address.frame.extension


def _trees(wanted: Sequence[Address], unwanted: Sequence[Address]) -> set[tuple[str, str]]:
    """The folders that hold wanted URLs at several depths and no others, and so at any depth."""
    depths = defaultdict(set)
    for each in wanted:
        depths[_tree_of(each)].add(each.frame.depth)
    spoilt = {tree for tree in map(_tree_of, unwanted) if tree}
    spoilt |= {(folder, "") for folder, _ in spoilt}
    return {tree for tree in depths if tree and len(depths[tree]) > 1 and tree not in spoilt}


def _in_frame(wanted: Sequence[Address], unwanted: Sequence[Address]) -> Iterator[str]:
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


def _common_parts(wanted: Sequence[Address]) -> list[str]:
    frame, parts = wanted[0].frame, []
    for position, values in enumerate(zip(*(each.parts for each in wanted), strict=True)):
        forms = {_DIGITS.sub(r"\\d+", _escape(value)) for value in values}
        is_own_name = len(wanted) == 1 and position == len(wanted[0].parts) - 1
        if len(set(values)) == 1 and not (is_numeric(values[0]) or is_own_name):
            parts.append(_escape(values[0]))
        elif len(forms) == 1 and (is_numeric(values[0]) or len(set(values)) > 2):
            parts.append(forms.pop())
        elif all(values):
            parts.append(f"{_letter(frame, position)}+")
        else:
            parts.append(f"{_letter(frame, position)}*")
    return parts


def _cover(some: Sequence[Address], others: Sequence[Address]) -> tuple[list[_Term], list[Address]]:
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
        best = min(useful, key=lambda term: (-counts[term], not term.is_name, term))
        chosen.append(best._replace(is_name=counts[best] == 1))
        left = {each: terms for each, terms in left.items() if best not in terms}
    return chosen, sorted(left)


def _terms(address: Address) -> Iterator[_Term]:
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
