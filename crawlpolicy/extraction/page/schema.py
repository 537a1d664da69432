"""schema.org data from JSON-LD, microdata and RDFa, brought into one form as it is read."""

from __future__ import annotations

import re
from datetime import date
from functools import lru_cache
from html import escape, unescape
from typing import Any

from turbohtml import Element, parse_fragment

from crawlpolicy.document.json_ld import entries_of
from crawlpolicy.document.text import line_of, squeeze, text_of

_VOCABULARY = re.compile(r".*[/:#]")
_SURROGATE = re.compile("[\ud800-\udfff]")
_VALUE_ATTRIBUTES = {"link": "href", "time": "datetime", "data": "value", "meter": "value"}
_VALUE_ATTRIBUTES |= dict.fromkeys(("img", "source", "video", "iframe", "embed"), "src")
_URL_PROPERTIES = frozenset({"url", "item", "image", "contentUrl", "embedUrl", "availability"})
# What a template leaves where it has no value.
_PLACEHOLDER = re.compile(
    r"null|undefined|n/a|nan|\[object \w+\]|.*\{\{.*\}\}.*|\$\{.*\}", re.IGNORECASE
)
_VALIDITY = frozenset({"validfrom", "validthrough", "pricevaliduntil"})
_DAY = re.compile(r"\d{4}-\d\d-\d\d")
_WRAPPERS = frozenset({"@value", "@list", "@set"})


class Thing:
    """One schema.org object. Any property may be absent, single or repeated."""

    __slots__ = ("element", "is_current", "is_subject", "properties", "types")

    def __init__(self, types: frozenset[str] = frozenset(), *, is_subject: bool = False) -> None:
        #: Like the names of the properties, in lower case and without the vocabulary.
        self.types = types
        self.properties: dict[str, list[Thing | Element | str]] = {}
        #: Whether the page is about it, as opposed to a thing that another mentions.
        self.is_subject = is_subject
        #: False for an offer or a price that has expired, or is yet to begin.
        self.is_current = True
        self.element: Element | None = None

    def __bool__(self) -> bool:
        return bool(self.types or self.properties)

    def has(self, name: str) -> bool:
        return bool(self._values(name))

    def things(self, *names: str) -> list[Thing]:
        return [each for name in names for each in self._values(name) if type(each) is Thing]

    def thing(self, *names: str) -> Thing:
        return next(iter(self.things(*names)), NOTHING)

    def listed(self, name: str) -> list[str]:
        """As `texts`. In microdata one element may hold a list, whose items are then the values."""
        for holder in self._values(name):
            if isinstance(holder, Element) and not holder.attr("content"):
                parts = holder.select("a") or holder.select("li") or holder.select(":scope > span")
                if len(texts := list(filter(None, map(line_of, parts)))) > 1:
                    return texts
        return self.texts(name)

    def texts(self, name: str, inner: str = "name") -> list[str]:
        """The property's values; an object stands for its property *inner*."""
        texts = []
        for value in self._values(name):
            if isinstance(value, Thing):
                value = next(iter(value._values(inner)), "")
            if isinstance(value, Element):
                value = _element_value(value, name)
            text = squeeze(unescape(value)) if isinstance(value, str) else ""
            if text and (len(text) > 60 or not _PLACEHOLDER.fullmatch(text)):
                texts.append(_SURROGATE.sub("", text))
        return texts

    def text(self, *names: str, inner: str = "name") -> str | None:
        """The first value of the first of these properties that has one."""
        for name in names:
            if name.lower() in self.properties and (texts := self.texts(name, inner)):
                return texts[0]
        return None

    def markup(self, name: str) -> Element | None:
        """A longer text, which may be written as HTML, as escaped HTML or as plain lines."""
        value = next(iter(self._values(name)), None)
        if isinstance(value, Element):
            value = value.attr("content") or value
        if not isinstance(value, str):
            return value if isinstance(value, Element) else None
        value = _SURROGATE.sub("", value)
        if "&lt;/" in value and "</" not in value:
            value = unescape(value)
        if "</" not in value and "<br" not in value:
            value = "".join(f"<p>{escape(line)}" for line in unescape(value).splitlines())
        return parse_fragment(value)

    def passage(self, name: str) -> str | None:
        """A longer text, which keeps its lines and loses any markup."""
        markup = self.markup(name)
        return (markup and text_of(markup)) or None

    def inherit(self, other: Thing) -> None:
        """Take the properties of *other* that it lacks itself."""
        self.properties = other.properties | self.properties

    def _values(self, name: str) -> list[Thing | Element | str]:
        return self.properties.get(name.lower(), [])


class Schema:
    """All that a page declares, given as JSON-LD's values."""

    def __init__(self, roots: list[Any], today: date) -> None:
        found = _normalised(roots)
        #: Outermost first.
        self.things = [thing for thing in found if thing.types]
        _resolve_references(found)
        for thing in found:
            if not _VALIDITY.isdisjoint(thing.properties):
                thing.is_current = _is_valid(thing, today.isoformat())
        self.things = _with_variants_in_groups(self.things)
        self.subjects = [thing for thing in self.things if thing.is_subject]

    def all(self, types: frozenset[str]) -> list[Thing]:
        return [thing for thing in self.things if not types.isdisjoint(thing.types)]

    def first(self, types: frozenset[str]) -> Thing:
        return next((each for each in self.things if not types.isdisjoint(each.types)), NOTHING)


def thing_of(data: dict[str, Any]) -> Thing:
    """Any JSON object, to be read as forgivingly as a declared one."""
    return next(iter(_normalised([data])), NOTHING)


def _normalised(roots: list[Any]) -> list[Thing]:
    """Every object, breadth first, with a flat list of values under each plain name."""
    things: dict[int, Thing] = {}
    queue: list[tuple[dict[str, Any], Thing]] = []

    def thing_for(data: dict[str, Any], is_subject: bool) -> Thing:
        # In microdata, several objects may refer to one.
        if id(data) not in things:
            names = entries_of(data.get("@type", data.get("type")))
            types = frozenset([_local(name) for name in names if isinstance(name, str)])
            things[id(data)] = Thing(types, is_subject=is_subject)
            queue.append((data, things[id(data)]))
        return things[id(data)]

    for root in _flattened(roots):
        if isinstance(root, dict):
            thing_for(root, True)
    for data, thing in queue:
        for key, value in data.items():
            name = _local(key)
            if name == "@element" and isinstance(value, Element):
                thing.element = value
            elif name not in ("@context", "@type") and (values := _flattened(value)):
                is_subject = thing.is_subject and name in ("@graph", "mainentity")
                thing.properties.setdefault(name, []).extend(
                    [
                        thing_for(each, is_subject) if isinstance(each, dict) else each
                        for each in values
                    ]
                )
    return list(things.values())


def _flattened(value: object) -> list[dict[str, Any] | Element | str]:
    """The values that are not empty, out of any lists and of wrappers such as `@value`."""
    if type(value) is str and value:
        return [value]
    values: list[dict[str, Any] | Element | str] = []
    pending = [value]
    while pending:
        value = pending.pop()
        if isinstance(value, list):
            pending += reversed(value)
        elif isinstance(value, dict) and not _WRAPPERS.isdisjoint(value):
            pending += [value[name] for name in _WRAPPERS & value.keys()]
        elif isinstance(value, dict | Element):
            values.append(value)
        elif value is not None and value != "":
            values.append(str(value))
    return values


def _resolve_references(things: list[Thing]) -> None:
    """An object that names an `@id` stands for the fullest one of that `@id`."""
    named = [(key, each) for each in things if isinstance(key := _id_of(each), str)]
    by_size = sorted(named, key=lambda pair: -len(pair[1].properties))
    fullest = {key: each for key, each in reversed(by_size) if each.types}
    for key, thing in named:
        if (other := fullest.get(key, thing)) is not thing:
            thing.inherit(other)
            thing.types = thing.types or other.types


def _is_valid(thing: Thing, day: str) -> bool:
    first = _DAY.match(thing.text("validFrom") or "")
    last = _DAY.match(thing.text("priceValidUntil", "validThrough") or "")
    return not ((first and first[0] > day) or (last and last[0] < day))


def _id_of(thing: Thing) -> Thing | Element | str | None:
    return thing.properties.get("@id", [None])[0]


def _with_variants_in_groups(things: list[Thing]) -> list[Thing]:
    """List each product that names its group by `isVariantOf` in that group's `hasVariant`."""
    members = [
        (key, each)
        for each in things
        if each.is_subject and (each.has("isVariantOf") or each.has("inProductGroupWithID"))
        if (key := _group_key(each)) not in (each.text("@id"), each.text("productGroupID"))
    ]
    if not members:
        return things
    declared = {each.text(name): each for name in ("productGroupID", "@id") for each in things}
    variants_by_key: dict[str, list[Thing]] = {}
    for key, variant in members:
        variants_by_key.setdefault(key, []).append(variant)
    for key, variants in variants_by_key.items():
        group = declared.get(key) or variants[0].thing("isVariantOf") or Thing()
        # A lone variant is on a page of its own, and its group only adds what all have in common.
        if len(variants) == 1 and not group.has("hasVariant"):
            variants[0].inherit(group)
            things = [each for each in things if each is not group]
        elif len(variants) > 1:
            if group not in things:
                # The page only refers to the group, and declares it elsewhere.
                group.types = frozenset({"productgroup"})
                group.properties.setdefault("brand", variants[0].properties.get("brand", []))
                things = [group, *things]
            if not any(each.has("offers") for each in group.things("hasVariant")):
                group.properties["hasvariant"] = [*variants]
            group.is_subject = True
            for variant in variants:
                variant.is_subject = False
    return things


def _group_key(variant: Thing) -> str:
    """The same for all variants of a group, however each spells the group out."""
    group = variant.thing("isVariantOf")
    named = group.text("@id", "productGroupID", "name")
    return named or variant.text("isVariantOf", "inProductGroupWithID") or ""


@lru_cache(maxsize=4096)
def _local(name: str) -> str:
    """`schema:offers` and `https://schema.org/offers` are `offers`."""
    return _VOCABULARY.sub("", name.strip().rstrip("/")).lower()


def _element_value(element: Element, name: str) -> str:
    attribute = "href" if name in _URL_PROPERTIES and element.tag == "a" else None
    attribute = attribute or _VALUE_ATTRIBUTES.get(element.tag, "value")
    stated = element.attr("content") or element.attr("resource") or element.attr(attribute)
    return stated or line_of(element)


NOTHING = Thing()
