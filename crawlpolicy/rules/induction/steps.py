"""The ways to name one element, each with a cost: how likely it is to fail on another page."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import combinations

from turbohtml import Element

from crawlpolicy.rules.induction.regions import parent_of

_IDENTIFIER = re.compile(r"[A-Za-z_][\w-]*")
_PLAIN_VALUE = re.compile(r"[\w :./#@+-]{1,60}")
_WORD = re.compile(r"[A-Z]?[a-z]+|[^\W\d_]+")
_TAG_COSTS = {"h1": 0.5, "title": 1.0, "time": 1.2, "address": 1.2, "main": 1.5, "article": 1.5}
_NAMING_ATTRIBUTES = re.compile(
    r"property|name|rel|role|slot|itemtype|aria-label|headers|data-[a-z-]+"
)
# Classes that say how an element looks, as Tailwind's and Bootstrap's do, and not what it is.
_UTILITY = re.compile(
    r"""(?:[mp][trblxyse]?|[whdz]|min|max|gap|space|text|font|bg|border|rounded|shadow|flex|grid
    |items|justify|self|align|leading|tracking|opacity|overflow|object|float|pull|fw|fs)-.*
    |col-(?:\d|(?:xs|sm|md|lg|x+l|auto|span|start|end)\b).*
    |flex|grid|block|inline(?:-\w+)?|relative|absolute|hidden|border|rounded|shadow|truncate
    |uppercase|italic|underline|bold|small|large|left|right|center|clear(?:fix)?|row|col|container
    |odd|even|first|last|active|selected""",
    re.VERBOSE,
)
# Names that a build or a database made up. They change with each release, or each page.
_GENERATED = re.compile(r"^(?:css|sc|jsx|svelte|astro)-|\d{3}|\d[a-zA-Z]|(?:[A-Z][a-z]?){3}")
_MODULE_CLASS = re.compile(r"([A-Za-z][\w-]{3,}?(?:__|--|_))(?=[\w-]*[\dA-Z])[A-Za-z\d_-]{5,8}")


@dataclass(frozen=True, slots=True)
class Step:
    """A test of one element, in both languages."""

    css: str
    xpath: str
    cost: float


@dataclass(frozen=True, slots=True)
class NameHints:
    """What the user has told us about a field, to judge the names around its value."""

    field: str
    value: str

    def adjustment(self, name: str) -> float:
        """A name like the field's is good. One like the value will change with the value."""
        own, value = _stems(name), _stems(self.value)
        if value and value <= own and not value <= _stems(self.field):
            return 2.5
        shared = own & _stems(self.field)
        if shared:
            return -0.2 - 0.5 * len(shared) / len(own)
        return 0.0


def steps_for(element: Element, hints: NameHints) -> list[Step]:
    """The best few tests that *element* passes. The last is its bare tag."""
    named = sorted(_named_steps(element, hints), key=lambda step: step.cost)
    tag = tag_of(element)
    return [*named[:4], Step(tag, tag, _TAG_COSTS.get(tag, 2.5))]


def tag_of(element: Element) -> str:
    if _IDENTIFIER.fullmatch(element.tag):
        return element.tag
    return "*"


def position_of(element: Element) -> int | None:
    """Its number among siblings of the same tag; None where it is the only one."""
    alike = [
        each for each in parent_of(element) if isinstance(each, Element) and each.tag == element.tag
    ]
    if len(alike) < 2:
        return None
    return alike.index(element) + 1


def literal(text: str) -> str:
    """*text* as an XPath string, which has no escapes."""
    if '"' not in text:
        return f'"{text}"'
    if "'" not in text:
        return f"'{text}'"
    return 'concat("' + '", \'"\', "'.join(text.split('"')) + '")'


def _named_steps(element: Element, hints: NameHints) -> Iterator[Step]:
    tag = tag_of(element)
    yield from _class_steps(element, hints)
    for name in element.attrs:
        value = element.attr(name) or ""
        test = f"{tag}[@{name}={literal(value)}]"
        if name == "id" and _IDENTIFIER.fullmatch(value):
            yield Step(f"#{value}", test, 0.5 + _instability(value) + hints.adjustment(value))
        elif name == "href":
            section = re.match(r"mailto:|tel:|(?:https?://[^/]+)?(/[A-Za-z_-]+/)(?=.)", value)
            if section:
                part = section[1] or section[0]
                cost = 1.6 + hints.adjustment(part)
                yield Step(f'{tag}[href*="{part}"]', f'{tag}[contains(@href, "{part}")]', cost)
        elif name == "itemprop" and _PLAIN_VALUE.fullmatch(value):
            yield Step(f'[itemprop="{value}"]', test, 0.3 + hints.adjustment(value))
        elif _NAMING_ATTRIBUTES.fullmatch(name):
            if _PLAIN_VALUE.fullmatch(value):
                cost = 0.9 + 2.5 * bool(re.search(r"\d", value)) + hints.adjustment(value)
                yield Step(f'{tag}[{name}="{value}"]', test, cost)
            if name.startswith("data-") and not _GENERATED.search(name):
                yield Step(f"{tag}[{name}]", f"{tag}[@{name}]", 1.8 + hints.adjustment(name))


def _class_steps(element: Element, hints: NameHints) -> Iterator[Step]:
    tag = tag_of(element)
    costs = {}
    for name in filter(_IDENTIFIER.fullmatch, (element.attr("class") or "").split()[:12]):
        module = _MODULE_CLASS.fullmatch(name)
        if module and re.search(r"\d|.[A-Z].*[A-Z]", name[module.end(1) :]):
            stem = module[1]
            cost = 0.9 + hints.adjustment(stem)
            yield Step(f'[class*="{stem}"]', f'{tag}[contains(@class, "{stem}")]', cost)
            continue
        if _UTILITY.fullmatch(name):
            costs[name] = 2.0
        else:
            costs[name] = 0.8 + _instability(name) + hints.adjustment(name)
        # A heading's rank says more than most classes do.
        prefix = tag if re.fullmatch(r"h\d", tag) else ""
        yield Step(f"{prefix}.{name}", f'{tag}[has-class("{name}")]', costs[name])
    for first, second in combinations(costs, 2):
        cost = max(costs[first], costs[second]) + 0.1
        yield Step(f"{tag}.{first}.{second}", f'{tag}[has-class("{first}", "{second}")]', cost)


def _instability(name: str) -> float:
    if _GENERATED.search(name):
        return 2.2
    # A number in a name is often a position, as in "row-3".
    return 1.2 * any(map(str.isdigit, name))


def _stems(text: str) -> set[str]:
    return {word.lower()[:5].removesuffix("s") for word in _WORD.findall(text[:200]) if word[2:]}
