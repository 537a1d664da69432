"""An item as a Markdown file, with its fields as YAML front matter."""

import json
import re
from collections.abc import Sequence

from crawlpolicy.store.catalog import CatalogEntry
from crawlpolicy.store.items import Fields

# What JSON leaves as it is, and YAML does not take or reads as a line's end.
_NOT_IN_YAML = re.compile("[\x7f-\x9f\u2028\u2029\ud800-\udfff\ufeff\ufffe\uffff]")
_PLAIN_KEY = re.compile(r"(?!(?:y|n|yes|no|on|off|true|false|null)$)[a-z_][a-z0-9_]*")
_BODIES = ("markdown", "text", "html")


def page_fields(url: str, entries: Sequence[CatalogEntry]) -> Fields:
    """A page's own item. Its other items are listed in `records`, and their texts are its body."""
    own = next((entry.fields() for entry in entries if entry.is_of_page), {"url": url})
    others = [entry.fields() for entry in entries if not entry.is_of_page]
    if not others:
        return own
    records = [{name: each[name] for name in each if name not in _BODIES} for each in others]
    bodies = filter(None, map(body_of, (own, *others)))
    return own | {"records": records, "markdown": "\n\n".join(bodies)}


def markdown_file(fields: Fields) -> bytes:
    """JSON is YAML too, and keeps any text a text."""
    lines = [
        f"{name if _PLAIN_KEY.fullmatch(name) else _yaml(name)}: {_yaml(value)}"
        for name, value in fields.items()
        if name not in _BODIES
    ]
    return "\n".join(["---", *lines, "---", "", body_of(fields), ""]).encode(errors="replace")


def body_of(fields: Fields) -> str:
    if fields.get("markdown") or not fields.get("text"):
        return str(fields.get("markdown") or "")
    # Only a job that needs it pays for importing the Markdown writer.
    from crawlpolicy.extraction.markdown.syntax import from_plain_text

    return from_plain_text(str(fields["text"]))


def _yaml(value: object) -> str:
    text = json.dumps(value, ensure_ascii=False)
    return _NOT_IN_YAML.sub(lambda found: f"\\u{ord(found[0]):04x}", text)
