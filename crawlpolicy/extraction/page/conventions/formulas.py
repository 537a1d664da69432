"""Formulas become their TeX, once, however many renderings of each the page holds."""

import re

from turbohtml import Element, Text

from crawlpolicy.document.text import squeeze
from crawlpolicy.extraction.page.snippet import carry_mark

#: The element that holds a formula, with its dollar signs.
TEX = "tex"

FORMULAS = 'math, script[type^="math/tex"], .math, .arithmatex, img.latex, .formulaInl, .formulaDsp'
_WRAPPERS = ".katex-display, .katex, .mwe-math-element, mjx-container"
_RENDERED = '[class^="MathJax"]'
_DISPLAYED = '[display="block"], [type*="display"], .formulaDsp, div, div.math img'
_DELIMITED = re.compile(r"\\\((.*)\\\)|\\\[(.*)\\\]|\$\$(.*)\$\$|\$(.*)\$|(\\begin\{.*\})")
_DISPLAY_STYLE = re.compile(r"\{\\(?:display|text)style (.*)\}")
_MATHML = {
    ("mfrac", 2): r"\frac{{{0}}}{{{1}}}",
    ("mroot", 2): r"\sqrt[{1}]{{{0}}}",
    ("msup", 2): "{0}^{{{1}}}",
    ("msub", 2): "{0}_{{{1}}}",
    ("msubsup", 3): "{0}_{{{1}}}^{{{2}}}",
    ("mover", 2): r"\overset{{{1}}}{{{0}}}",
    ("munder", 2): r"\underset{{{1}}}{{{0}}}",
    ("munderover", 3): "{0}_{{{1}}}^{{{2}}}",
}
_MATHML_GROUPS = {
    "msqrt": (r"\sqrt{", "", "}"),
    "mtable": (r"\begin{matrix}", r" \\ ", r"\end{matrix}"),
    "mtr": ("", " & ", ""),
}


def rewrite_formulas(sources: list[Element]) -> None:
    # From the inside out, so that a wrapper is not taken for a second formula.
    for source in reversed(sources):
        if source.parent is None or source.select_one(TEX):
            continue
        if source.tag != "img" and source.matches(".math"):
            source = source.select_one("img[alt]") or source
        tex = _tex_of(source)
        if not tex:
            continue
        is_displayed = source.matches(_DISPLAYED) or source.closest(".katex-display") is not None
        formula = formula_of(tex, is_displayed)
        if source.tag == "script":
            _remove_renderings(source)
        carry_mark(source, formula)
        (source.closest(_WRAPPERS) or source).replace_with(formula)


def formula_of(tex: str, is_displayed: bool) -> Element:
    formula = Element(TEX)
    formula.append(Text(f"$${tex}$$" if is_displayed else f"${tex}$"))
    if not is_displayed:
        return formula
    block = Element("div")
    block.append(formula)
    return block


def _tex_of(source: Element) -> str | None:
    if source.tag == "math":
        annotation = source.select_one('annotation[encoding*="tex" i]')
        if annotation is None:
            tex = squeeze(source.attr("alttext") or _from_mathml(source))
        else:
            tex = squeeze(annotation.text)
        styled = _DISPLAY_STYLE.fullmatch(tex)
        return styled[1].strip() if styled else tex
    if source.tag == "script":
        return squeeze(source.text)
    if source.tag == "img":
        return _undelimited(source.attr("alt")) or squeeze(source.attr("alt"))
    for number in source.select(".eqno"):
        source.insert_before(number.extract())
    return _undelimited(source.text)


def _undelimited(text: str | None) -> str | None:
    match = _DELIMITED.fullmatch(squeeze(text))
    if match is None:
        return None
    return "".join(filter(None, match.groups())).strip()


def _from_mathml(element: Element) -> str:
    parts = []
    for child in element:
        if isinstance(child, Element) and not child.tag.startswith("annotation"):
            parts.append(_from_mathml(child))
    if not parts:
        return re.sub(r"[{}$%#&]", r"\\\g<0>", element.text.strip())
    if (element.tag, len(parts)) in _MATHML:
        return _MATHML[element.tag, len(parts)].format(*parts)
    opening, separator, closing = _MATHML_GROUPS.get(element.tag, ("", "", ""))
    return opening + separator.join(parts) + closing


def _remove_renderings(script: Element) -> None:
    """MathJax 2 leaves its preview and its output just before the source."""
    before = script.previous_sibling
    while isinstance(before, Element) and before.matches(_RENDERED):
        before.extract()
        before = script.previous_sibling
