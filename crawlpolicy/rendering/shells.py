"""What a page is without its scripts."""

import re
from itertools import islice

from turbohtml import Document, Element

from crawlpolicy.document.json_ld import entries_of, json_ld_in, objects_of
from crawlpolicy.document.parsed import ParsedPage

_SCRIPTS = (
    "script:is(:not([type]), [type=''], [type=module], [type*=script i]), body[onload], "
    "link[rel=modulepreload]"
)
_UNSEEN = "script, style, template, svg, dialog, [hidden], [style*='display:none']"
_FURNITURE = "nav, header, footer, [role=navigation], [role=banner], [role=contentinfo]"
_MOUNTS = (
    "#app, #root, #__next, #__nuxt, #___gatsby, #svelte, #q-app, app-root, [ng-app], [ng-view], "
    "[data-reactroot], [v-cloak]"
)
_BUSY = (
    ":is([class*=load i], [id*=load i], [class*=spinner i], [class*=splash i], [aria-busy=true])"
)
_CONTENT = "a[href]:not([href^='#']), img, video, audio, iframe, embed, object, input, textarea"
_PLACEHOLDER = re.compile(r".{0,40}(?:\.\.\.|…)|loading\b.{0,30}|please wait\W*", re.IGNORECASE)
_PLEA = re.compile(r"(?i)enabl|turn on|requir|need|disabled|aktivier|activ|abilit|включ|启用|有効")
_OF_THE_SITE = ("WebSite", "WebPage", "WebApplication", "Organization", "BreadcrumbList")
_LONGEST_PLEA = 300
#: More paragraphs and entries than a shell's menus and footer have.
_MANY_BLOCKS = 80


def has_scripts(body: bytes) -> bool:
    markup = body.lower()
    return b"<script" in markup or b"onload" in markup


def is_empty_shell(page: ParsedPage) -> bool:
    """Whether it has scripts, and nothing of its own but a placeholder or a plea to run them."""
    if _has_plenty(page.tree) or page.tree.select_one(_SCRIPTS) is None:
        return False
    body = page.copy_of_tree().select_one("body")
    if body is None:
        return False
    _remove(body.select(_UNSEEN))
    _remove([each for each in body.select("noscript") if _is_plea(each)])
    _remove([each for each in body.select(_BUSY) if _is_placeholder(each)])
    # A page may well consist of a menu. That is an application's frame only beside its empty root.
    if any(map(_is_placeholder, body.select(f"{_MOUNTS}, main"))):
        _remove([each for each in body.select(_FURNITURE) if not each.closest("main, article")])
        _remove([each for each in body.select(_MOUNTS) if _is_placeholder(each)])
    text = _text_of(body)
    if "javascript" in text.lower() and len(text) < _LONGEST_PLEA and not body.select_one("h1 ~ p"):
        return len(body.select(_CONTENT)) <= 1 and bool(_PLEA.search(text))
    return body.select_one(_CONTENT) is None and (not text or bool(_PLACEHOLDER.fullmatch(text)))


def has_data(tree: Document) -> bool:
    """Whether its structured data describes something other than the site itself."""
    if tree.select_one("meta[property$='price:amount'], [itemscope] meta[itemprop=name]"):
        return True
    return any(
        str(kind).rpartition("/")[2] not in _OF_THE_SITE
        for key, each in objects_of(json_ld_in(tree.select("script")))
        if key in ("", "@graph", "mainEntity")
        for kind in entries_of(each.get("@type", []))
    )


def _has_plenty(tree: Document) -> bool:
    """Most pages show at their first paragraphs that they are no shell, which saves a copy."""
    for count, each in enumerate(islice(tree.iter_elements(("p", "h1", "td", "li")), _MANY_BLOCKS)):
        if count == _MANY_BLOCKS - 1:
            return True
        text = each.text
        is_own = len(text) > 50 and "javascript" not in text.lower()
        if is_own and not each.closest(f"{_UNSEEN}, {_FURNITURE}, noscript"):
            return True
    return False


def _is_plea(fallback: Element) -> bool:
    """A long `noscript`, or one with several links, is the page as it is served to crawlers."""
    return len(_text_of(fallback)) < _LONGEST_PLEA and len(fallback.select("a[href]")) <= 1


def _is_placeholder(element: Element) -> bool:
    if element.select_one("a[href], h1, h2, iframe") or len(element.select("img")) > 1:
        return False
    text = _text_of(element)
    if not text:
        return element.matches(_BUSY) or not element.select_one(_CONTENT)
    return bool(_PLACEHOLDER.fullmatch(text)) or (len(text) < 30 and element.matches(_BUSY))


def _text_of(element: Element) -> str:
    return " ".join(element.text.split())


def _remove(elements: list[Element]) -> None:
    for each in elements:
        each.extract()
