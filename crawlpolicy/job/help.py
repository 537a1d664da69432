"""The list of arguments in `crawl --help`."""

import textwrap
from typing import Literal, get_args, get_origin

from crawlpolicy.job.model import Job

_MARGIN = 24


def arguments_help() -> str:
    lines = ["Arguments of the spider site, each given as -a NAME=VALUE:", ""]
    texts = {}
    for name, field in Job.model_fields.items():
        text = field.description or ""
        kinds = (field.annotation, *get_args(field.annotation))
        for choices in (get_args(kind) for kind in kinds if get_origin(kind) is Literal):
            text += f": {', '.join(choices)}"
        if isinstance(field.default, str | bool):
            text += f" (default: {str(field.default).lower()})"
        texts[name] = text
    texts["job"] = "Any of these at once: a JSON or TOML file, or inline JSON"
    for name, text in texts.items():
        first = f"  {name}".ljust(_MARGIN)
        lines += textwrap.wrap(text, 100, initial_indent=first, subsequent_indent=" " * _MARGIN)
    return "\n".join(lines)
