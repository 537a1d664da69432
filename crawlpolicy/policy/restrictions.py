"""The effect of a page's directives on its item, whichever extractor or rule made the fields."""

import re
from collections.abc import Container, Mapping, MutableMapping
from typing import Any

from crawlpolicy.policy.directives import Directives
from crawlpolicy.policy.outcomes import Outcome, Verdict

_IMAGE_FIELDS = ("images", "preview_image", "image_url")
#: The fields that a directive can take away.
RESTRICTED_FIELDS = frozenset({*_IMAGE_FIELDS, "image", "thumbnail", "snippet", "html", "markdown"})
_ALLOWED = Verdict(Outcome.OK, "no directive forbids it")

_LABEL = r"(?<!\\)\[((?:\\.|[^\[\]\\]|\[[^\[\]]*+\])*+)\]"
_TARGET = (
    r"""\(\s*+(<[^<>\n]*+>|(?:\\.|[^\s()\\]|\([^\s()]*+\))*+)(?:\s++"(?:\\.|[^"\\])*+")?[^()]*+\)"""
)
_INLINE_IMAGE = re.compile(rf"!{_LABEL}{_TARGET}")
_REFERENCE_IMAGE = re.compile(rf"!{_LABEL}(?:\[([^\[\]]*+)\])?")
_INLINE_LINK = re.compile(rf"{_LABEL}{_TARGET}")
_DEFINITION = re.compile(r"^ {0,3}\[([^\[\]]++)\]:\s*+(\S++).*\n?", re.MULTILINE)
_IMAGE_TAG = re.compile(r"""<(?:img|source|image)\b(?:"[^"]*+"|'[^']*+'|[^<>])*+>""", re.IGNORECASE)
_BARE_URL = re.compile(r"<https?://[^\s<>]++>|https?://[^\s<>()\[\]]++")
_IMAGE_FILE = re.compile(
    r"\.(?:avif|bmp|gif|ico|jpe?g|png|svg|tiff?|webp)(?:[?#]|$)", re.IGNORECASE
)


def judge_item(fields: Mapping[str, Any], directives: Directives) -> Verdict:
    if directives.noimageindex and fields.get("type") == "image":
        return Verdict(Outcome.META_BLOCKED, "noimageindex forbids an item of type image")
    return _ALLOWED


def restrict(
    fields: MutableMapping[str, Any], directives: Directives, keep: Container[str] = ()
) -> None:
    """Remove from *fields* what *directives* forbid, and cut down what they limit.

    `thumbnail` only serves this function, unless it is among the user's own fields to *keep*.
    """
    thumbnail = fields.get("thumbnail")
    if "thumbnail" not in keep or directives.noimageindex:
        fields.pop("thumbnail", None)
    if directives.noarchive:
        fields.pop("html", None)
    _limit_snippet(fields, 0 if directives.nosnippet else directives.max_snippet)
    _limit_video(fields, directives.max_video_preview)
    if directives.noimageindex:
        _remove_images(fields, thumbnail)
    elif directives.max_image_preview == "none":
        fields.pop("preview_image", None)
    elif directives.max_image_preview == "standard" and thumbnail:
        fields["preview_image"] = thumbnail
    # An item made of custom rules alone has no type, nor any other common field.
    if "type" in fields:
        fields["translatable"] = not directives.notranslate
        fields["directives"] = directives.as_dict()


def restrict_record(
    fields: MutableMapping[str, Any], directives: Directives, included: Container[str]
) -> None:
    """The same for a record, whose site names its fields: `html` is markup only if *included*."""
    if directives.noarchive and "html" in included:
        fields.pop("html", None)
    _limit_snippet(fields, 0 if directives.nosnippet else directives.max_snippet)
    if directives.noimageindex:
        _remove_images(fields, fields.pop("image", None))
        for name in fields.keys() - {"url"}:
            fields[name] = _without_image_urls(fields[name])


def _without_image_urls(value: Any) -> Any:
    if isinstance(value, dict):
        return {name: _without_image_urls(each) for name, each in value.items()}
    if isinstance(value, list):
        return [_without_image_urls(each) for each in value if not _is_image_url(each)]
    return None if _is_image_url(value) else value


def _is_image_url(value: object) -> bool:
    is_url = isinstance(value, str) and value.startswith(("http", "/")) and " " not in value
    return is_url and _IMAGE_FILE.search(str(value)) is not None


def _limit_snippet(fields: MutableMapping[str, Any], limit: int | None) -> None:
    snippet = fields.get("snippet")
    if limit is None:
        return
    if limit == 0 or not isinstance(snippet, str):
        fields.pop("snippet", None)
    elif len(snippet) > limit:
        whole_words = snippet[: limit + 1].rpartition(" ")[0].rstrip()
        # Not every script puts spaces between words.
        fields["snippet"] = whole_words if 2 * len(whole_words) > limit else snippet[:limit]


def _limit_video(fields: MutableMapping[str, Any], limit: int | None) -> None:
    if fields.get("type") != "video" and (limit is None or "preview_seconds" not in fields):
        return
    bounds = (fields.get("duration"), fields.get("preview_seconds"), limit)
    if numbers := [bound for bound in bounds if isinstance(bound, int | float)]:
        fields["preview_seconds"] = min(numbers)


def _remove_images(fields: MutableMapping[str, Any], thumbnail: object) -> None:
    removed = [thumbnail]
    for name in _IMAGE_FIELDS:
        value = fields.pop(name, None)
        removed += value if isinstance(value, list) else [value]
    if isinstance(entries := fields.get("items"), list):
        removed += [entry.pop("image", None) for entry in entries if isinstance(entry, dict)]
    if isinstance(markdown := fields.get("markdown"), str):
        known = {url for url in removed if isinstance(url, str)}
        fields["markdown"] = _without_images(markdown, known)
    else:
        fields.pop("markdown", None)


def _without_images(markdown: str, known: set[str]) -> str:
    """Remove images, and links to them: a gallery wraps each thumbnail in one."""
    labels: set[str] = set()

    def is_image(target: str) -> bool:
        url = target.strip("<>").rstrip(".,;")
        return url in known or bool(_IMAGE_FILE.search(url))

    def drop_reference(image: re.Match[str]) -> str:
        label = (image[2] or image[1]).casefold()
        if label not in defined:
            return image[0]
        labels.add(label)
        return ""

    defined = {label.casefold() for label, _ in _DEFINITION.findall(markdown)}
    markdown = _IMAGE_TAG.sub("", _INLINE_IMAGE.sub("", markdown))
    markdown = _REFERENCE_IMAGE.sub(drop_reference, markdown)
    markdown = _DEFINITION.sub(
        lambda line: "" if line[1].casefold() in labels or is_image(line[2]) else line[0], markdown
    )
    markdown = _INLINE_LINK.sub(lambda link: link[1] if is_image(link[2]) else link[0], markdown)
    return _BARE_URL.sub(lambda url: "" if is_image(url[0]) else url[0], markdown)
