"""What the sites are filled with: texts from WCXB (Murrough Foley), with made-up dates and tags."""

import html
import random
import re
from dataclasses import dataclass
from datetime import date, timedelta
from functools import cache

from tests.data import rows

SECTIONS = ("Home and garden", "Travel", "Work", "Science", "Food")
_TAGS = "advice beginners budget design europe family health history money reviews tools winter"
_AUTHORS = ("editor", "guest", "staff")


@dataclass(frozen=True, slots=True)
class Text:
    title: str
    slug: str
    paragraphs: list[str]
    day: date
    section: str
    tags: list[str]
    author: str
    price: str

    @property
    def body(self) -> str:
        return "\n\n".join(self.paragraphs)

    @property
    def markup(self) -> str:
        return "\n".join(f"<p>{html.escape(each)}</p>" for each in self.paragraphs)


@cache
def _pages() -> list[tuple[str, str, str]]:
    return [(row["type"], row["title"], row["text"]) for row in rows("pages.jsonl.xz")]


def texts(kind: str, count: int, seed: str) -> list[Text]:
    """Some are one paragraph long and some thirty, as on a real site."""
    chance = random.Random(seed)
    found: dict[str, Text] = {}
    pages = [page for page in _pages() if page[0] == kind and page[1] and page[2]]
    for _, title, text in chance.sample(pages, len(pages)):
        words = re.findall(r"[A-Za-z0-9]+", title)[: chance.randint(2, 8)]
        # These would be markup in some of the generators.
        lines = [re.sub(r"[<>{}\[\]*#|`$\\=_]|\w+://\S*", "", line) for line in text.splitlines()]
        paragraphs = [line.strip() for line in lines if len(line) > 60]
        slug = "-".join(words).lower()
        if len(words) > 1 and paragraphs:
            found[slug] = Text(
                title=" ".join(words),
                slug=slug,
                paragraphs=paragraphs[: chance.choice((1, 3, 6, 12, 30))],
                day=date(2019, 1, 1) + timedelta(chance.randrange(5 * 365)),
                section=chance.choice(SECTIONS),
                tags=chance.sample(_TAGS.split(), chance.randint(1, 3)),
                author=chance.choice(_AUTHORS),
                price=f"{chance.randint(3, 300)}.{chance.choice(('00', '50', '99'))}",
            )
    return list(found.values())[:count]


def standing_pages() -> dict[str, str]:
    """The few pages of a blog or shop that are no posts or products, by title."""
    titles = ("About", "Contact", "Privacy", "Colophon")
    return {title: text.body for title, text in zip(titles, texts("page", 4, ""), strict=True)}
