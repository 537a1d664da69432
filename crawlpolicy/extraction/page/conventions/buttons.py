"""Buttons that hold content, such as an endpoint or a question, become plain text."""

from turbohtml import Document, Element, Text

from crawlpolicy.extraction.values.stock import BUY

_HEADINGS = "h2, h3, h4, h5, h6"
_CONTROLS = (
    'form, nav, footer, body > header, dialog, pre, [role="dialog"], [role="tab"], [role="menu"], '
    '[role="listbox"], [role="option"], [role="radio"], [aria-haspopup], [type="submit"]'
)
_UNSEEN = 'svg, style, i, [hidden], [aria-hidden="true"], [class*="hidden"], [class*="sr-only"]'
# A label with fewer words only says what a click does.
_LEAST_WORDS = 4


def rewrite_buttons(tree: Document) -> None:
    for button in tree.select("button"):
        text = button.text
        if len(text.strip()) < 4 or button.closest(_CONTROLS):
            continue
        if _holds_content(button, text) and not BUY.search(text):
            _rewrite(button)


def _holds_content(button: Element, text: str) -> bool:
    if button.closest(f"{_HEADINGS}, dt, th"):
        return True
    if "aria-expanded" in button.attrs and (len(text.split()) >= _LEAST_WORDS or "?" in text):
        return True
    return button.select_one(_HEADINGS) is not None or _has_parts(button)


def _has_parts(button: Element) -> bool:
    """Whether two elements in it say different things, as a method and its path do."""
    parts = []
    for node in button.descendants:
        if type(node) is Text and (part := node.data.split()):
            parent = node.parent
            if isinstance(parent, Element) and parent != button and not parent.matches(_UNSEEN):
                parts.append(part)
    # "Show more" and "Show less" are two states of one label, and a number after it is a count.
    return any(part[0] != parts[0][0] and any(map(str.isalpha, "".join(part))) for part in parts)


def _rewrite(button: Element) -> None:
    # What follows it is known to be folded by this.
    button.attrs["aria-expanded"] = button.attr("aria-expanded") or "false"
    if button.select_one(f"{_HEADINGS}, pre, table, ul"):
        button.tag = "div"
        return
    for part in button.select(":scope > *, :scope > :only-child > *, div, p"):
        part.insert_before(Text(" "))
        part.insert_after(Text(" "))
        if part.tag in ("div", "p"):
            part.tag = "span"
    button.tag = "span" if button.closest(f"{_HEADINGS}, p, dt, td, th, summary") else "p"
