import pytest

from crawlpolicy.policy.duplicates import nearly_same, same_fields

TEXT = " ".join(f"word{number}" for number in range(200))


def page(text):
    return {"type": "page", "text": text}


@pytest.mark.parametrize(
    ("one", "other", "same"),
    [
        (page(TEXT), page(TEXT.upper() + " Print this page."), True),
        (page(TEXT), page(TEXT[: len(TEXT) // 2]), False),
        (page("Red kettle"), page("Blue kettle"), False),
        (page(TEXT), page(None), False),
        (page(None), page(""), False),
        ({"price": "3", "html": "<a>"}, {"price": "3", "html": "<b>"}, True),
        ({"price": "3"}, {"price": "4"}, False),
        ({"price": None}, {"price": None}, False),
    ],
)
def test_nearly_same(one, other, same):
    assert nearly_same(one, other) is same
    assert nearly_same(other, one) is same


def test_twins_may_link_to_their_own_headings():
    def linking(url):
        return {"markdown": f"[Usage]({url})"}

    plain = linking("https://a.test/post#usage")
    assert same_fields(plain, linking("http://www.a.test/post?utm_source=nav#usage"))
    assert not same_fields(plain, linking("https://a.test/post?utm_source=nav#other"))
