"""anydoc drops superscripts, and so reads 10⁶ as 106. They get a `^` before it sees the file."""

import re
from io import BytesIO
from zipfile import ZipFile

# Not the end of `2nd`, a `®` or a word that is only set small.
_EXPONENT = "(?:[-+]|−)?(?:[0-9][0-9.,]*|[a-z])".encode()
_IN_RUN = re.compile(
    rb"""(?:<w:vertAlign\ w:val="superscript" | <a:rPr\ [^>]{0,200}baseline="[1-9])
    (?:(?!</[wa]:r>|</w:pPr>).){0,400}? <[wa]:t(?:\ [^>]*)?> (?=%b<)"""
    % _EXPONENT,
    re.VERBOSE | re.DOTALL,
)
_RAISED_STYLE = re.compile(
    rb'<style:style style:name="([^"]+)"[^>]*>\s*<[^>]*text-position="(?:super|[1-9])'
)
_IN_RTF = re.compile(rb"\\super(?:\\[a-z]+-?\d*)* (?=%b[\\}])" % _EXPONENT)
_TEXT_PART = re.compile(r"content\.xml|word/(?:document|\w+notes)\.xml|ppt/slides/\w+\.xml")


def with_marked_exponents(body: bytes) -> bytes:
    """Raise what `zipfile` does for a damaged archive."""
    if not body.startswith(b"PK"):
        return _IN_RTF.sub(rb"\g<0>^", body) if body.startswith(b"{\\rtf") else body
    with ZipFile(BytesIO(body)) as package:
        parts = {name: package.read(name) for name in package.namelist() if _TEXT_PART.match(name)}
        marked = {name: _marked(xml) for name, xml in parts.items()}
        if marked == parts:
            return body
        with ZipFile(result := BytesIO(), "w") as copy:
            for name in package.namelist():
                copy.writestr(name, marked.get(name) or package.read(name))
    return result.getvalue()


def _marked(xml: bytes) -> bytes:
    if styles := b"|".join(map(re.escape, _RAISED_STYLE.findall(xml))):
        span = rb'<text:span text:style-name="(?:%b)">(?=%b<)' % (styles, _EXPONENT)
        return re.sub(span, rb"\g<0>^", xml)
    return _IN_RUN.sub(rb"\g<0>^", xml)
