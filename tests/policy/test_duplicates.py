import pytest

from crawlpolicy.policy.duplicates import same_fields, same_thing

TEXT = " ".join(f"word{number}" for number in range(200))
AUTOMATIC = {"type", "text", "name", "price", "sku", "breadcrumbs"}
KETTLE = {"name": "Kettle", "sku": "K-1", "price": "9"}


def page(text, **fields):
    return {"type": "page", "text": text} | fields


@pytest.mark.parametrize(
    ("one", "other", "same"),
    [
        (page(TEXT), page(TEXT.upper() + " Print this page."), True),
        (page(TEXT), page(TEXT[: len(TEXT) // 2]), False),
        (page("Red kettle"), page("Blue kettle"), False),
        (page(TEXT), page(None), False),
        (page(None), page(""), False),
        (page("In Home", **KETTLE, breadcrumbs=["Home"]), page("In Sale", **KETTLE), True),
        (page("Red", name="Kettle"), page("Blue", name="Kettle"), False),
        (page(TEXT, **KETTLE), page(TEXT, **KETTLE | {"price": "10"}), False),
        (page(TEXT, **KETTLE), page(TEXT, **KETTLE | {"sku": "K-2"}), False),
        (page(TEXT, name="Red kettle"), page(TEXT, name="Blue kettle"), False),
        (page(TEXT, colour="red"), page(TEXT, colour="blue"), False),
        ({"price": "3", "html": "<a>"}, {"price": "3", "html": "<b>"}, True),
        ({"price": "3"}, {"price": "4"}, False),
        ({"price": None}, {"price": None}, False),
    ],
)
def test_the_same_thing(one, other, same):
    assert same_thing(one, other, AUTOMATIC) is same
    assert same_thing(other, one, AUTOMATIC) is same


def test_twins_may_link_to_their_own_headings():
    def linking(url):
        return {"markdown": f"[Usage]({url})"}

    plain = linking("https://a.test/post#usage")
    assert same_fields(plain, linking("http://www.a.test/post?utm_source=nav#usage"))
    assert not same_fields(plain, linking("https://a.test/post?utm_source=nav#other"))
