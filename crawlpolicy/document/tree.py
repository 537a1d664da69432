"""HTML as a tree."""

import re
from collections import Counter
from html import escape

from turbohtml import Document, TokenType, parse, tokenize

# HTML ignores the slash, so that all the rest of the page would be the element's raw text.
_SELF_CLOSED = re.compile(r"<((?i:iframe|textarea))(\s[^<>]{0,2000})?/>")
_FRAME = re.compile("<[fF](?i:rame)")
# Tree building searches the open elements at many tags, which takes seconds when both are many.
_MANY_TAGS = 20_000
_DEEPEST = 512
_NEVER_NESTED = frozenset(
    {"area", "base", "br", "col", "embed", "hr", "img", "input", "link", "meta", "source", "wbr"}
    | {"a", "dd", "dt", "li", "option", "p", "param", "td", "th", "tr", "track"}
)
_KEPT_WHEN_FLAT = frozenset(
    {"a", "area", "base", "frame", "iframe", "link", "meta", "script", "style", "title"}
)


def parse_html(markup: str) -> Document:
    tree = _parse(markup)
    # The tree is quicker to ask than the markup is, and has an index of its tags.
    holds_text = any(len(each) for tag in ("iframe", "textarea") for each in tree.select(tag))
    if (holds_text or tree.select_one("template")) and _SELF_CLOSED.search(markup):
        return _parse(_SELF_CLOSED.sub(r"<\1\2></\1>", markup))
    return tree


def needs_flattening(markup: str) -> bool:
    # The standard's tree drops frames outside a frameset, and everything else inside one.
    return bool(_FRAME.search(markup)) or _is_too_deep(markup)


def _parse(markup: str) -> Document:
    return parse(markup, positions=False, allow_declarative_shadow_roots=False)


def _is_too_deep(markup: str) -> bool:
    if len(markup) < 5 * _MANY_TAGS or markup.count("<") < _MANY_TAGS:
        return False
    depth = 0
    unclosed: Counter[str] = Counter()
    for token in tokenize(markup, capture_attributes=False):
        tag = token.tag
        if tag is None or tag in _NEVER_NESTED:
            continue
        if token.type is TokenType.START_TAG:
            unclosed[tag] += 1
            depth += 1
            if depth > _DEEPEST:
                return True
        elif unclosed[tag]:
            unclosed[tag] -= 1
            depth -= 1
    return False


def flattened(markup: str) -> str:
    """Return *markup* with only its text and the elements that a scan reads."""
    parts = []
    for token in tokenize(markup):
        tag = token.tag
        if tag is None:
            if token.type is TokenType.TEXT:
                parts.append(escape(token.data or ""))
        elif tag not in _KEPT_WHEN_FLAT:
            parts.append(" ")
        elif token.type is TokenType.END_TAG:
            parts.append(f"</{tag}>")
        else:
            attributes = "".join(f' {name}="{escape(value)}"' for name, value in token.attrs or ())
            parts.append(
                f"<iframe{attributes}></iframe>" if tag == "frame" else f"<{tag}{attributes}>"
            )
    return "".join(parts)
