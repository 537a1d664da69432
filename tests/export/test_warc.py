import gzip
import random

import pytest
from warcio.archiveiterator import ArchiveIterator

from crawlpolicy.export.warc import Archive


def add(path, *bodies):
    archive = Archive(path, {"software": "test"})
    for body in bodies:
        archive.add_response("https://a.test/", "200 OK", [("X-Name", "é")], body, {})
    archive.close()
    return archive.path


def bodies(path):
    gzip.decompress(path.read_bytes())
    with path.open("rb") as file:
        records = ArchiveIterator(file, check_digests="raise")
        return [each.content_stream().read() for each in records if each.rec_type == "response"]


def test_an_archive_cut_at_any_byte_keeps_its_whole_records(tmp_path):
    path = tmp_path / "a.warc.gz"
    first = add(path, b"one").stat().st_size
    whole = add(path, b"two").read_bytes()
    for length in [*range(0, len(whole), 7), first, first + 1, first + 2, len(whole) - 1]:
        path.write_bytes(whole[:length])
        assert add(path, b"new") == path
        assert bodies(path) == [b"one", b"new"][length < first :]


def test_a_large_torn_body_that_holds_gzip_is_cut_off_whole(tmp_path):
    noise = random.Random(1).randbytes
    path = add(tmp_path / "a.warc.gz", b"one", noise(99_000) + gzip.compress(b"x") + noise(99_000))
    path.write_bytes(path.read_bytes()[:-500])
    assert bodies(add(path, b"new")) == [b"one", b"new"]


@pytest.mark.parametrize("content", [b"x", b"my notes", gzip.compress(b"my notes", mtime=0)])
def test_a_file_that_is_no_archive_is_left_alone(tmp_path, content, caplog):
    path = tmp_path / "a.warc.gz"
    path.write_bytes(content)
    add(path, b"one")
    add(path, b"two")
    assert path.read_bytes() == content
    assert bodies(tmp_path / "a-2.warc.gz") == [b"one", b"two"]
    assert "a-2.warc.gz" in caplog.text
