"""A site's own Markdown file, made as safe as the Markdown of its pages."""

import re
from functools import partial

from cmarkgfm import markdown_to_html_with_extensions  # type: ignore[import-untyped]
from cmarkgfm.cmark import Options  # type: ignore[import-untyped]
from turbohtml import Element

from crawlpolicy.document.references import absolute
from crawlpolicy.document.text import squeeze
from crawlpolicy.document.tree import parse_html
from crawlpolicy.extraction.markdown.blocks import rewrite_tasks, rewrite_terms, rewrite_tex
from crawlpolicy.extraction.markdown.footnotes import rewrite_footnotes
from crawlpolicy.extraction.markdown.writer import blocks_of, joined

_FRONT_MATTER = re.compile(r"---[ \t]*\r?\n((?:[\w-]+:.*\n)(?:.*\n){0,200}?)---[ \t]*(?:\r?\n|$)")
_TITLE = re.compile(r"""^title:[ \t]*(["']?)([^|>\s].*?)\1\s*$""", re.MULTILINE)
_TAG = re.compile(r"<[A-Za-z/!?]")
_KEPT_LINKS = ("http://", "https://", "mailto:", "#")
_EXTENSIONS = ["table", "strikethrough", "tasklist"]


class MarkdownFile:
    """The file as GitHub's parser reads it, without its front matter."""

    def __init__(self, text: str, url: str) -> None:
        front = _FRONT_MATTER.match(text)
        self._front = front[1] if front else ""
        self._source = text[front.end() :].strip() if front else text
        self._url = url
        self._body = self._rendered(Options.CMARK_OPT_UNSAFE)

    def title(self) -> str | None:
        if declared := _TITLE.search(self._front):
            return declared[2]
        heading = self._body.select_one("h1") or self._body.select_one("h2, h3")
        return squeeze(heading.text if heading else None) or None

    def markdown(self) -> str:
        """As its author wrote it, unless it has HTML or relative links."""
        if self._is_plain():
            return self._source
        rewrite_tex(self._body)
        rewrite_tasks(self._body)
        rewrite_footnotes(self._body)
        rewrite_terms(self._body)
        return joined(blocks_of(self._body, partial(absolute, self._url)))

    def _is_plain(self) -> bool:
        for each in self._body.select("a, img"):
            if not (each.attr("href") or each.attr("src") or "").startswith(_KEPT_LINKS):
                return False
        tags = len(_TAG.findall(self._source))
        # Without the HTML, only Markdown's own code is `code`.
        code = self._rendered(0).select("code") if tags else ()
        return tags == sum(len(_TAG.findall(each.text)) for each in code)

    def _rendered(self, options: int) -> Element:
        options |= Options.CMARK_OPT_FOOTNOTES
        markup = markdown_to_html_with_extensions(self._source, options, _EXTENSIONS)
        return parse_html(f"<body>{markup}").select_one("body") or Element("body")
