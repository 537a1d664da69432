"""Lists of priced posts that change from day to day, and the troubles that such a site has."""

import random
from itertools import count

from tests.extraction.files.test_documents import pdf, text_page
from tests.harness import (
    Request,
    Response,
    challenge,
    page,
    prose,
    redirect,
    sign_in,
    soft_404,
    status,
)

LISTS = ["/a", "/b", "/b/more"]
DOCUMENT, REPORT = "/post/report.pdf", pdf(text_page("The ice is thin."))
_MENU = ["/", "/a", "/b"]
_NOINDEX = page(*_MENU, robots="noindex")
_GONE = [status(404), status(410), soft_404(), _NOINDEX]
_FAILURES = [status(500), challenge(), challenge(403), sign_in(), Response(cut=-1), Response()]
_WALLS = [challenge(), challenge(503), redirect("/login"), Response(cut=-1), status(503)]
_ALPHABETS = [
    "aeioukstnlmäö",
    "абвгдеиклмнопрст",
    "的一是不了人我在有他这中大来",
    "αβγδεηικλμνοπρστ",
]

Post = dict[str, str | None]


class Site:
    """It knows what a reader could reach on a day without trouble."""

    def __init__(self, chance: random.Random, *, has_document: bool) -> None:
        self._chance, self._numbers = chance, count()
        self._links: dict[str, list[str]] = {"/": [], "/a": [], "/b": ["/b/more"], "/b/more": []}
        self._posts: dict[str, Post] = {}
        self._moves: dict[str, str] = {}
        self._gone: dict[str, Response] = {}
        self._has_sessions = chance.random() < 0.25
        self._is_redesigned = False
        self._instead: dict[str, Response] = {}
        #: After so many more requests, from the next page that the job knows, this is every answer.
        self._wall: tuple[int, Response] | None = None
        self._known: set[str] = set()
        #: What is wrong today, if anything is.
        self.trouble: str | None = None
        #: The posts that have been served as they are.
        self.served: set[str] = set()
        if has_document:
            self._links["/a"].append(DOCUMENT)
        for _ in range(10):
            self._link(self._write())

    def posts(self) -> dict[str, Post]:
        paths = {path for links in self._links.values() for path in links}
        for _ in self._moves:
            paths = {self._moves.get(path, path) for path in paths}
        hidden: Post = {"price": None} if self._is_redesigned else {}
        posts = {path: post | hidden for path, post in self._posts.items() if path in paths}
        return posts | ({DOCUMENT: {"text": None, "price": None}} if DOCUMENT in paths else {})

    def forbids(self, path: str) -> bool:
        return self._gone.get(path) is _NOINDEX

    def next_day(self, known: set[str], *, troubles: bool) -> None:
        """The job has items of the *known* posts."""
        chance = self._chance
        if chance.random() < 0.15:
            self._turn_over(chance.choice([0, 1, 1, 1]))
        for _ in range(chance.randint(0, 5)):
            post = chance.choice(sorted(self._posts) or [self._write()])
            chance.choice([self._edit, self._delete, self._unlink, self._link, self._move])(post)
            if chance.random() < 0.4:
                self._link(self._write())
        self._is_redesigned ^= bool(known) and chance.random() < 0.15
        self._instead, self._wall, self.trouble = {}, None, None
        self._known = {*known, "/", *LISTS}
        if troubles and chance.random() < 0.8:
            kinds = [self._failures, self._walls, self._site_wide_notice, self._partial_notice]
            trouble = chance.choice(kinds + [self._damaged_document] * (DOCUMENT in known))
            trouble()
            self.trouble = trouble.__name__.strip("_").replace("_", " ")

    def answer(self, request: Request) -> Response:
        path = request.path.partition("?")[0]
        if path in ("/robots.txt", "/login"):
            return sign_in() if path == "/login" else status(404)
        if path in self._instead:
            return self._instead[path]
        if self._wall:
            left, wall = self._wall
            if left < 0 or (left == 0 and path in self._known):
                self._wall = -1, wall
                return wall
            self._wall = max(0, left - 1), wall
        return self._usual_answer(path)

    def _usual_answer(self, path: str) -> Response:
        session = f"?PHPSESSID={random.getrandbits(128):032x}" if self._has_sessions else ""
        menu = [link + session for link in _MENU]
        if path in self._links:
            return page(*menu, *(link + session for link in self._links[path]), etag=True)
        if path in self._moves:
            return redirect(self._moves[path], 301)
        if path == DOCUMENT:
            return Response(REPORT, content_type="application/pdf")
        self.served.add(path)
        if path in self._gone or path not in self._posts:
            return self._gone.get(path, status(404))
        post, css = self._posts[path], "amount" if self._is_redesigned else "price"
        price = f"<b class={css}>{post['price']}</b>"
        return page(*menu, text=post["text"], body=price, etag=len(path) % 2 == 0)

    def _failures(self) -> None:
        for path in self._chance.sample([*LISTS, *sorted(self._posts)], self._chance.randint(1, 3)):
            self._instead[path] = self._chance.choice(_FAILURES)

    def _walls(self) -> None:
        self._wall = self._chance.choice([0, 1, 3, 6]), self._chance.choice(_WALLS)

    def _site_wide_notice(self) -> None:
        after = self._chance.choice([0, 0, 2, 6])
        self._wall = after, self._notice(is_themed=after == 0 and self._chance.random() < 0.5)

    def _partial_notice(self) -> None:
        """In the site's theme, a notice at one URL could be that page's new text."""
        paths = sorted(self._known & self.posts().keys() - {DOCUMENT})
        paths = self._chance.sample(paths, min(len(paths), self._chance.randint(1, 5)))
        notice = self._notice(is_themed=len(paths) > 1 and self._chance.random() < 0.5)
        self._instead |= dict.fromkeys(paths, notice)

    def _damaged_document(self) -> None:
        body = REPORT[: self._chance.choice([0, len(REPORT) // 2])]
        self._instead[DOCUMENT] = Response(body, content_type="application/pdf")

    def _notice(self, *, is_themed: bool) -> Response:
        """In words of no language, at the URL itself or at the end of a redirect."""
        chance, letters = self._chance, self._chance.choice(_ALPHABETS)
        words = ["".join(chance.choices(letters, k=chance.randint(2, 9))) for _ in range(20)]
        title, text = " ".join(words[:2]), " ".join(words[2 : chance.randint(4, 20)])
        menu = "".join(f"<a href={link}>{link}</a>" for link in _MENU) * is_themed
        notice = Response(
            lambda request: (
                f"<meta charset=utf-8><title>{title}</title><nav>{menu}</nav>"
                f"<h1>{title}</h1><p>{text} {request.start:.4f}"
            )
        )
        if chance.random() < 0.6:
            return notice
        self._instead[place := f"/notice/{next(self._numbers)}"] = notice
        return redirect(place)

    def _turn_over(self, new_for_old: int) -> None:
        """Most posts go at once, and as many may come."""
        for post in sorted(self._posts)[2:]:
            self._unlink(post)
            del self._posts[post]
            for _ in range(new_for_old):
                self._link(self._write())

    def _write(self) -> str:
        path = f"/post/{next(self._numbers)}"
        self._edit(path)
        return path

    def _edit(self, post: str) -> None:
        number = next(self._numbers)
        self._posts[post] = {
            "text": prose(number, self._chance.randint(1, 20)),
            "price": str(number),
        }

    def _link(self, post: str) -> None:
        self._links[self._chance.choice(LISTS)].append(post)

    def _unlink(self, post: str) -> None:
        for links in self._links.values():
            links[:] = [each for each in links if each != post]

    def _delete(self, post: str) -> None:
        del self._posts[post]
        self._gone[post] = self._chance.choice(_GONE)

    def _move(self, post: str) -> None:
        del self._posts[post]
        self._moves[post] = self._write()
