"""A page together with the judgement of which of its lines are the main content."""

import re
from collections.abc import Callable, Collection
from functools import cached_property
from typing import Any, TypeVar, cast
from urllib.parse import unquote

from turbohtml import Document as Tree

from crawlpolicy.document.fetched import Document
from crawlpolicy.document.text import tokens_of
from crawlpolicy.extraction.content.contents import contents_lines
from crawlpolicy.extraction.content.essentials import essential_lines
from crawlpolicy.extraction.content.learned.models import FirstPass, Models, Prediction
from crawlpolicy.extraction.content.likely_lines import is_all_content
from crawlpolicy.extraction.content.region import Region
from crawlpolicy.extraction.content.shelves import shelf_lines
from crawlpolicy.extraction.page.outline import Line, Zone
from crawlpolicy.extraction.page.outlined import OutlinedPage
from crawlpolicy.extraction.page.schema import Thing
from crawlpolicy.extraction.values.dates import DateParser
from crawlpolicy.extraction.values.language import language_of, language_tag
from crawlpolicy.extraction.values.prices import has_price

View = TypeVar("View")

_SEPARATOR = re.compile(r" [|–—·•»-] | :: ")
_LAST_PART = re.compile(r" (?:[|–—·•»-]|::) ([^|–—·•»-]{1,60})$")


class ScoredPage(OutlinedPage):
    """A page with what the models make of it, and the fields that every type builds on."""

    def __init__(self, tree: Tree, document: Document, models: Models, kind: str) -> None:
        super().__init__(tree, document.url, document.fetched_at)
        #: The value of `extract`, or the type that was detected for `auto`.
        self.kind = kind
        self._document = document
        self._models = models
        #: Lines that are another text's or another product's, however well they read.
        self.foreign: Collection[int] = ()
        self._views: dict[Callable[..., Any], Any] = {}

    def view(self, make: Callable[["ScoredPage"], View]) -> View:
        """What *make* gives for this page and its main content, worked out once for all who ask."""
        if make not in self._views:
            self._views[make] = make(self)
        return cast(View, self._views[make])

    def read_as(self, kind: str, foreign: Collection[int] = ()) -> None:
        """Choose the main content anew for that type, without the *foreign* lines."""
        self.kind, self.foreign = kind, foreign
        self._views.clear()

    def close(self) -> None:
        """Its views refer back to it, and would keep the tree until a garbage collection."""
        self._views.clear()

    @cached_property
    def shelved(self) -> set[int]:
        """The lines of the other products that it shows."""
        return shelf_lines(self)

    @property
    def prediction(self) -> Prediction:
        return self.view(ScoredPage._predict)

    @property
    def kept(self) -> list[int]:
        """The indexes of the main content's lines."""
        return self.view(ScoredPage._find_kept)

    @property
    def captions(self) -> list[int]:
        """The indexes of the captions amid the main content."""
        region = self.view(ScoredPage._find_region)
        return [index for index in region.captions() if index not in self.foreign] if region else []

    @property
    def text(self) -> str:
        return self.view(ScoredPage._join_text)

    @cached_property
    def _first_pass(self) -> FirstPass:
        return self._models.first_pass(self)

    def _predict(self) -> Prediction:
        if not self.outline.lines:
            return Prediction([], {"page": 1.0})
        prediction = self._models.second_pass(self._first_pass, self.kind)
        for index in self.foreign:
            prediction.lines[index] = 0.0
        return prediction

    def _find_region(self) -> Region | None:
        """None where there is nothing to choose."""
        if not self.outline.lines or (self.kind == "page" and is_all_content(self)):
            return None
        return Region(self, self.prediction, self.kind)

    def _find_kept(self) -> list[int]:
        region = self.view(ScoredPage._find_region)
        kept = region.lines() if region else list(range(len(self.outline.lines)))
        if essential := essential_lines(self) - {self.headline}:
            kept = sorted(essential.union(kept))
        unwanted = contents_lines(self, kept).union(self.foreign)
        return [index for index in kept if index not in unwanted]

    def _join_text(self) -> str:
        return "\n".join([self.outline.lines[index].written for index in self.kept])

    @cached_property
    def site_name(self) -> str | None:
        return self.meta("og:site_name") or self.schema.first(frozenset({"website"})).text("name")

    @cached_property
    def title(self) -> str | None:
        """The page's own title, without the site's name where the page shows which part that is."""
        declared = self.meta("og:title", "twitter:title") or self.window_title
        own = declared
        if (tail := _LAST_PART.search(declared)) and self._names_site(tail[1]):
            own = declared[: tail.start()]
        if self.headline is None:
            return own.strip("|–—- ") or None
        line = self.outline.lines[self.headline]
        box = self.outline.boxes[line.box]
        shown = line.text
        if box.tag == "h1" and shown not in _SEPARATOR.split(declared):
            shown = " ".join(each.text for each in self.outline.lines[box.start : box.end][:3])
        parts = _SEPARATOR.split(declared)
        is_logo = shown != own and self._names_site(shown)
        is_logo |= shown in parts[1:] and shown != max(parts, key=len)
        agrees = shown.lower() in f"{declared}\n{self.window_title}".lower()
        fits = agrees or not own or self._names_site(own) or _shares_words(shown, own)
        fits = fits or (box.tag == "h1" and self._has_only_the_sites_title(line, own))
        return shown if fits and not is_logo else own or shown

    def _has_only_the_sites_title(self, heading: Line, declared: str) -> bool:
        """Some sites give all pages one title. On others the heading is a slogan, as at home."""
        shown, named = tokens_of(heading.text), tokens_of(declared)
        is_alone = sum([box.tag == "h1" for box in self.outline.boxes]) - len(self.logos) == 1
        if not is_alone or shown & named or has_price(heading.text):
            return False
        slug = tokens_of(unquote(self.address.path).rstrip("/").rpartition("/")[2])
        own, other = len(slug & shown), len(slug & named)
        is_in_content = heading.zones & (Zone.MAIN | Zone.ARTICLE)
        is_apart = not is_in_content and (heading.link_length or heading.zones & Zone.HEADER)
        return own > other or bool(slug and not other and not is_apart)

    def likeness(self, thing: Thing) -> float:
        """From 0 to 1, how far the page is named after *thing*. Pages also declare mere adverts."""
        name = tokens_of(thing.text("title", "name", "headline") or "")
        title = tokens_of(self.title or "")
        return len(name & title) / max(len(name), len(title) / 2, 1)

    def _names_site(self, text: str) -> bool:
        letters = "".join(filter(str.isalnum, text.lower()))
        labels = (self.address.hostname or "").replace("-", "").split(".")
        if any(text == self.outline.lines[index].text for index in self.logos):
            return True
        return text == self.site_name or letters in (*labels[:-1], "".join(labels[-2:]))

    @cached_property
    def language(self) -> str | None:
        root = self.tree.root
        declared = (root.attr("lang") or root.attr("xml:lang")) if root else None
        tags = (
            declared,
            self.meta("content-language"),
            self._document.language,
            self.meta("og:locale"),
        )
        return next(filter(None, map(language_tag, tags)), None) or language_of(self.text)

    @cached_property
    def places(self) -> tuple[str, ...]:
        """Country and language codes that hint at the page's conventions, the best first."""
        *_, second, ending = f".{self.address.hostname}".split(".")
        # Colombia sells its bare ending to the world, and its own sites are under .com.co.
        if ending == "co" and second not in ("com", "net", "org", "edu", "gov"):
            ending = ""
        language, *subtags = (self.language or "").lower().split("-")
        region = next((subtag for subtag in subtags if len(subtag) == 2), "")
        # "ar" and "ca" as languages are not Argentina and Canada.
        return tuple(filter(None, (ending, region, "" if language in ("ar", "ca") else language)))

    def date(self, text: str | None) -> str | None:
        return self.dates.parse(text)

    @cached_property
    def dates(self) -> DateParser:
        # Themes often declare English whatever the site is written in.
        declared = written = (self.language or "").partition("-")[0] or None
        if declared == "en" and self.text.count(" the ", 0, 800) < 3:
            written = language_of(self.text)
        codes = filter(None, (written, declared))
        british = {"uk", "gb", "au", "nz", "ie", "in", "za"}.intersection(self.places)
        is_american = self.language in ("en", "en-US", None) and written in ("en", None)
        return DateParser(
            languages=tuple(dict.fromkeys(codes)),
            month_first=is_american and not british,
            now=self.fetched_at,
        )

    def around_headline(self, before: int, after: int) -> list[Line]:
        """The lines that follow the headline, then those that precede it, the nearest first."""
        lines = self.outline.lines
        index = self.headline if self.headline is not None else self.kept[0] if self.kept else 0
        return lines[index : index + after + 1] + lines[max(0, index - before) : index][::-1]


def _shares_words(shown: str, declared: str) -> bool:
    own = tokens_of(shown)
    return len(own & tokens_of(declared)) * 3 >= len(own) > 1
