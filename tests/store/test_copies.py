"""Kept pages come back as they were put, whatever happens to their dictionary."""

import random
from datetime import UTC, datetime
from pathlib import Path

import pytest

from crawlpolicy.document.fetched import Document
from crawlpolicy.extraction.plan import ResponseFacts
from crawlpolicy.policy.directives import Directives
from crawlpolicy.store.copies import Copies, KeptPage
from crawlpolicy.store.packing import decompress

FACTS = ResponseFacts(
    directives=Directives(max_snippet=5, unavailable_after=datetime(2090, 1, 1, tzinfo=UTC)),
    usage={"ai-train": False},
    canonical_url="https://a.test/",
)


def noise(seed, size):
    return random.Random(seed).randbytes(size // 2).hex().encode()


def kept(host, number, theme="old", media_type="text/html"):
    document = Document(
        url=f"https://{host}/{number:03}",
        body=noise(theme, 4000) + b"\n" + noise(number, 200),
        encoding="cp1252",
        media_type=media_type,
        language="de",
        fetched_at=datetime(2024, 3, 1, tzinfo=UTC),
    )
    return host, KeptPage(document, FACTS, ['"tag"', None])


@pytest.fixture
def copies(database):
    return Copies(database, 1)


def put(database, copies, pages):
    for start in range(0, len(pages), 7):
        with database.transaction():
            copies.put(pages[start : start + 7])


def test_pages_come_back_whole_and_take_little_room_in_any_theme(database, copies):
    others = [kept("b.test", n) for n in range(3)] + [kept("c.test", 0, media_type="image/png")]
    for theme in "old", "new", "new":
        pages = [kept("a.test", n, theme) for n in range(100)] + others
        put(database, copies, pages)
        assert list(copies.pages()) == [page for _, page in pages]
        copies.tidy(thoroughly=True)
        assert list(copies.pages()) == [page for _, page in pages]
        count, original, stored = copies.room()
        assert count == 104
        assert stored < original / 10
    assert copies.get("https://a.test/042") == pages[42][1]
    assert copies.get("https://a.test/nowhere") is None


def test_nothing_of_a_removed_page_is_left_in_a_dictionary_or_the_file(state, database, copies):
    pages = [kept("a.test", n) for n in range(70)]
    put(database, copies, pages)
    [(before,)] = database.fetch("SELECT packed FROM dictionaries")
    assert noise(0, 200) in decompress(before)
    reading = copies.pages()
    next(reading)

    with database.transaction():
        copies.remove(["https://a.test/000"])
    copies.tidy(thoroughly=False)

    [(after,)] = database.fetch("SELECT packed FROM dictionaries")
    assert noise(0, 200) not in decompress(after)
    assert list(reading) == list(copies.pages()) == [page for _, page in pages[1:]]
    if not database.shared:
        files = b"".join(path.read_bytes() for path in Path(state).iterdir())
        assert after[:40] in files
        assert before[:40] not in files
        assert before[-40:] not in files


def test_a_pending_copy_replaces_the_earlier_one_only_when_it_is_accepted(database, copies):
    (host, old), (_, new) = kept("a.test", 1), kept("a.test", 1, "new")
    with database.transaction():
        copies.put([(host, old)])
        copies.put_pending(host, new)
    assert list(copies.pages()) == [old]
    with database.transaction():
        copies.accept_pending([old.document.url])
    assert list(copies.pages()) == [new]
