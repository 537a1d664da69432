"""The loose CSS of Diffbot's rules (jsoup's and jQuery's), rewritten as CSS that parses."""

import re

_PART = re.compile(
    r"""
      "[^"]*" | '[^']*'
    | \[\s*(?P<searched>[\w:-]+)\s*~=\s*
        (?P<regex>(?!["']|[\w-]+\s*(?:\s[is])?\])(?:\\.|\[(?:\\.|[^\]\\])*\]|[^\[\]\\])+)\]
    | \[\s*\^(?P<prefix>[\w:-]*)\s*\]
    | (?<![\w\[-])(?P<namespace>[\w-]+)\|(?=[A-Za-z])
    | \[\s*(?P<name>[\w:-]+)\s*(?P<operator>[~|^$*!]?=)\s*(?P<value>[^\]"'\s][^\]"']*)\]
    | :(?P<index>eq|lt|gt)\(\s*(?P<number>\d+)\s*\)
    | :(?P<search>contains|containsOwn|matches|matchesOwn)
        \((?P<words>(?!\s*["'])(?:\\.|[^()\\]|\((?:\\.|[^()\\])*\))*)\)
    | :(?P<edge>first|last)(?=[\s>+~,.\[])
    | (?P<start>^|,\s*)>
    """,
    re.VERBOSE,
)


def standard_css(selector: str) -> str:
    return _PART.sub(_rewrite, selector)


def _rewrite(part: re.Match[str]) -> str:
    if part["searched"]:
        # jsoup reads ~= as a search for a regex. A plain word keeps its meaning in CSS.
        return f':attribute-regex("{part["searched"]} {_quoted(part["regex"].strip())}")'
    if part["prefix"] is not None:
        return f':attribute-prefix("{part["prefix"]}")'
    if part["namespace"]:
        # To an HTML parser, <fb:name> is a tag with a colon in its name.
        return f"{part['namespace']}\\:"
    if part["name"] and not part["value"].endswith((" i", " s")):
        return f'[{part["name"]}{part["operator"]}"{part["value"].strip()}"]'
    if part["index"]:
        # As in jsoup, the number is a position among siblings, from zero.
        number = int(part["number"])
        formula = {"eq": f"{number + 1}", "lt": f"-n+{number}", "gt": f"n+{number + 2}"}
        return f":nth-child({formula[part['index']]})"
    if part["search"]:
        # cssselect keeps the name `matches` for an old spelling of :is().
        return f':{part["search"].replace("matches", "regex")}("{_quoted(part["words"])}")'
    if part["edge"]:
        return f":{part['edge']}-of-type"
    if part["start"] is not None:
        return f"{part['start']}:scope >"
    return part[0]


def _quoted(text: str) -> str:
    # cssselect unescapes a string twice, code points first, so a backslash needs two.
    return text.replace("\\", r"\5c \5c ").replace('"', '\\"')
