import tempfile
import unicodedata
from pathlib import Path

from hypothesis import given, settings
from hypothesis import strategies as st

from crawlpolicy.document.urls import resolve
from crawlpolicy.export.folder import Folder
from crawlpolicy.store.catalog import CatalogEntry
from crawlpolicy.store.packing import pack, to_json
from tests.harness.mirrors import in_folder

AWKWARD = ["", "a", "A", "a.md", "a.html", "index", "%2e%2e", "..%2f..%2fx", "%2fetc", "%00", "..."]
AWKWARD += [
    ".git",
    "con",
    "NUL.txt",
    "a%5cb",
    "é",
    "e\u0301",
    "x" * 300,
    "語" * 200,
    "a.pdf",
    "-rf",
]
segments = st.sampled_from(AWKWARD) | st.text(max_size=4)
urls = st.builds(
    lambda host, path, query: resolve(f"https://{host}/{'/'.join(path)}{query}"),
    st.sampled_from(["a.test", "a.test:8443", "[::1]", "a.md"]),
    st.lists(segments, max_size=3) | st.lists(segments, min_size=8, max_size=20),
    st.sampled_from(["", "", "?a", "?A", "?../../x", "?" + "q" * 400]),
)


def pages(*urls, **fields):
    """A catalog's pages, as `Folder.update` takes them."""

    def entry(url):
        item = pack({"markdown": url} | fields)
        return CatalogEntry(url, url, "", 0, 1, "x", "[]", "{}", to_json({"url": url}), item)

    return lambda: [(url, [entry(url)]) for url in urls]


@settings(derandomize=True, max_examples=100, deadline=None)
@given(st.lists(urls, max_size=12, unique=True))
def test_every_url_gets_a_safe_file_of_its_own(urls):
    with tempfile.TemporaryDirectory() as outer:
        root = Path(outer, "one/two/copy")
        folder = Folder(root, "job")
        for url in urls[::3]:
            folder.stage_document(url, b"%PDF")
        folder.update(pages(*urls), "token")

        assert {url: item["markdown"] for url, item in in_folder(root).items()} == {
            url: url for url in urls
        }
        files = [p for p in Path(outer).rglob("*") if p.is_file() and ".crawlpolicy" not in p.parts]
        names = [path.relative_to(root) for path in files]
        folded = {unicodedata.normalize("NFD", str(name)).lower() for name in names}
        assert len(folded) == len(urls) + len(urls[::3])
        for name in names:
            assert len(str(name).encode()) < 500
            assert not set(str(name)) & set('\\:*?"<>|\0')
            assert not [part for part in name.parts if part[0] in ".-" or part[-1] in ". "]

        folder.update(pages(), "token")
        assert [path.name for path in root.iterdir()] == [".crawlpolicy"]


def test_a_title_cannot_end_the_front_matter(tmp_path):
    title = 'a\n---\nb: "c"\u2028 #d'
    Folder(tmp_path, "job").update(pages("https://a.test/", title=title), "token")

    assert in_folder(tmp_path)["https://a.test/"]["title"] == title


def test_a_second_job_with_the_same_pages_is_warned_once(tmp_path, caplog):
    Folder(tmp_path, "first").update(pages("https://a.test/1", "https://a.test/2"), "token")
    Folder(tmp_path, "elsewhere").update(pages("https://b.test/1"), "token")
    assert not caplog.messages

    for _ in range(2):
        Folder(tmp_path, "second").update(pages("https://a.test/1", "https://a.test/2"), "token")
    (message,) = caplog.messages
    assert "holds 2 pages twice" in message
