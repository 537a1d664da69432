"""Which of a page's requests only ask for something, and which would change the site."""

import json
import re
from collections.abc import Iterator
from urllib.parse import parse_qsl, urlsplit

_DEEPEST = 20
_GRAPHQL_NOISE = re.compile(r'"""(?:\\"""|.)*?"""|"(?:\\.|[^"\\\n])*"|#[^\n\r]*', re.DOTALL)
_MUTATION = re.compile(r"(?:^|\})[\s,\ufeff]*mutation\b[\s,\w]*[({@]")
_PART = re.compile(r'; name="([^"]*)"([^\r\n]*)\r\n(?:[^\r\n]+\r\n)*\r\n(.*?)\r\n--', re.DOTALL)
_STORED_QUERY = {"persistedquery", "doc_id", "documentid", "queryid"}
_FORM_FIELD = re.compile(r"_method|filename|pass(?:word|wd)?|pwd")
_QUERY_FIELD = re.compile(
    r"query|requests|searches|q|search|filters?|facets|sort|page\w*|per_?page|offset|limit|start"
    r"|skip|from|size|cursor|after"
)
_EVENT_FIELD = re.compile(r"events?|event_?(?:name|type)|page_?view|referr?er|metrics?|batch")
_TRACKER_PATH = re.compile(
    r"\b(?:analytics|beacon|collect|events?|hit|logs?|metrics|ping|pixel|rum|stats|telemetry"
    r"|track(?:ing|er)?|envelope|vitals)\b",
    re.IGNORECASE,
)

Fields = list[tuple[str, str]]


def fields_of(url: str, body: bytes = b"") -> Fields:
    """Every name, in lower case, and every text of a request, however they are packed.

    A server may read a body as any type, whatever its Content-Type says, so all are tried.
    """
    text = body.decode(errors="replace")
    packed = [*parse_qsl(urlsplit(url).query), ("", text)]
    if not text.lstrip().startswith(("{", "[")):
        packed += parse_qsl(text)
    for name, rest, value in _PART.findall(text):
        packed += [(name, value), *[("filename", "")] * ("filename=" in rest)]
    return [each for name, value in packed for each in _unpacked(name, value, _DEEPEST)]


def why_not_sent(method: str, url: str, body: bytes) -> str | None:
    """Why a request may not be sent whatever the user allows, if it may not."""
    fields = fields_of(url, body)
    if any(_is_mutation(value) for _, value in fields):
        return "a GraphQL mutation is never sent"
    if method != "POST":
        return None
    names = {name for name, _ in fields}
    if any(map(_FORM_FIELD.fullmatch, names)):
        return "a form is never sent"
    has_text = any(name == "query" and "{" in value for name, value in fields)
    if names & _STORED_QUERY and not has_text:
        return "a stored GraphQL operation may be a mutation, which is never sent"
    if b"\0" in body or "\ufffd" in body.decode(errors="replace"):
        return "a body that is not text may hold a mutation, which is never sent"
    return None


def is_query(url: str, body: bytes) -> bool:
    """Whether a POST searches or pages through something, as far as its fields tell."""
    names = {name for name, _ in fields_of(url, body)}
    return any(map(_QUERY_FIELD.fullmatch, names)) and not is_tracking(url, body)


def is_tracking(url: str, body: bytes) -> bool:
    """Whether a request reports on the visit. A site may have `/api/events` of its own, too."""
    fields = fields_of(url, body)
    if any(name == "query" and "{" in value for name, value in fields):
        return False
    if any(_EVENT_FIELD.fullmatch(name) for name, _ in fields):
        return True
    pages = any(_QUERY_FIELD.fullmatch(name) and value.isdigit() for name, value in fields)
    return not pages and bool(_TRACKER_PATH.search(url.partition("?")[0]))


def _unpacked(name: str, value: object, depth: int) -> Iterator[tuple[str, str]]:
    if isinstance(value, str) and value.lstrip("\ufeff \t\r\n").startswith(("{", "[")):
        yield name.lower(), value
        try:
            # As pairs, since a server may take either value of a repeated name.
            value = json.loads(value.lstrip("\ufeff"), object_pairs_hook=tuple, strict=False)
        except (ValueError, RecursionError):
            return
    if isinstance(value, tuple | list):
        yield name.lower(), ""
        pairs = value if isinstance(value, tuple) else [(name, each) for each in value]
        for key, each in pairs if depth else ():
            yield from _unpacked(key, each, depth - 1)
    else:
        yield name.lower(), str(value)


def _is_mutation(text: str) -> bool:
    return "mutation" in text and bool(_MUTATION.search(_GRAPHQL_NOISE.sub(" ", text)))
