"""URLs and domains as people type them."""

import re

import ada_url

from crawlpolicy.document.urls import authority_of, with_route
from crawlpolicy.job.errors import quoted

_HTTP = re.compile(r"https?:", re.IGNORECASE)
_NORMAL = re.compile(r"https?://(?:[^/]*@)?([a-z0-9_-]+(?:\.[a-z0-9_-]+)*\.?|\[.*?\])(?::\d+)?/")
# With no scheme, only a host's shape tells it from a word, a number, a path or an e-mail address.
_BARE = re.compile(
    r"""(?://)?
    (?:(?!(?:mailto|sips?|xmpp):)[^\s/:@]+:[^\s/@]*@)?
    (?: (?:[^\s/?\#:@.]+\.)+(?!(?:[ct]sv|txt|xlsx?|html?|php|json|xml|pdf|jpg|png)\b(?!-))
            [^\W\d_][^\s/?\#:@.]+\.?
      | \d{1,3}(?:\.\d{1,3}){3} | \[[\da-f:.]+\] | localhost | (?!tel:)[a-z][\w-]*(?=:\d) )
    (?::\d+)?(?:[/?\#]|$)""",
    re.IGNORECASE | re.VERBOSE,
)
# An origin, then a path and a query that the URL standard would leave as they are.
_PLAIN = re.compile(
    r"^(https?://[a-z0-9.:-]++/)(?:(?!\.|%2[eE])[\w.~%+=&-]*+(?:/|\?[\w.~%+=&/-]*+$|$))++$",
    re.ASCII | re.MULTILINE,
)


def absolute_url(text: str, *, routes: bool = False) -> str | None:
    """The http(s) URL that `text` stands for, or None. Of fragments only *routes* may stay."""
    if not _HTTP.match(text):
        if not _BARE.match(text):
            return None
        text = f"https://{text.removeprefix('//')}"
    try:
        url = ada_url.normalize_url(text)
    except ValueError:
        return None
    # The URL standard lets commas, quotes and stars into a host; DNS does not.
    if not _NORMAL.match(url):
        return None
    document, _, fragment = url.partition("#")
    return with_route(document, fragment) if routes else document


def are_normal(lines: list[str]) -> bool:
    """A quick test that each line is its own `absolute_url`. It may say no in vain."""
    text = "\n".join(lines)
    roots = _PLAIN.findall(text)
    whole = len(roots) == len(lines) == text.count("\n") + 1
    return whole and all(absolute_url(root) == root for root in set(roots))


def seed(text: str) -> str:
    if url := absolute_url(text.strip(), routes=True):
        return url
    advice = ""
    if "*" in text:
        advice = "; wildcards belong in pattern"
    elif "," in text:
        advice = "; separate seeds with || or spaces, not commas"
    elif text.lower().endswith((".txt", ".csv", ".tsv")):
        advice = "; a file of URLs belongs in seeds_file"
    raise ValueError(f"{quoted(text)} is not an http or https URL{advice}")


def domain(text: str) -> str:
    """A domain or address, with the port if it has one. A site's URL will do."""
    name = re.sub(r"^(?:https?://)?(?:\*?\.)?", "", text.strip(), flags=re.IGNORECASE)
    url = absolute_url(f"https://{name}")
    if url is None or "@" in url or name.startswith("/") or url.split("/", 3)[3]:
        raise ValueError(f"{quoted(text)} is not a domain such as cdn.example")
    return authority_of(url)


def webhook(value: object) -> str:
    # Such URLs carry their secret in the path, so the message leaves the value out.
    if not isinstance(value, str) or not (url := absolute_url(value.strip())):
        raise ValueError("it is not an http or https URL")
    return url
