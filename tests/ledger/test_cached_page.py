"""What a stored page says of how it was read."""

import pytest

from crawlpolicy.ledger.messages import CachedPage
from crawlpolicy.store.packing import pack
from crawlpolicy.store.records import StoredPage


@pytest.mark.parametrize(("etag", "was_rendered"), [('"1"', False), (None, None)])
def test_a_page_stored_without_the_note_may_have_been_rendered(etag, was_rendered):
    fields = [etag, None, None, [[], []], [], [], [], None, True, False]
    stored = StoredPage("https://a.test/", None, pack(fields), None)

    assert CachedPage.of(stored).was_rendered is was_rendered
