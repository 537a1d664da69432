"""What belongs to a page's content though it is no prose, and what does not though it is."""

import pytest

from tests.extraction.pages import PARAGRAPHS, PROSE, busy, fields_of, framed, json_ld

INGREDIENTS = ["500 g flour", "2 eggs", "Sea salt", "1 l milk"]
LISTED = "".join(f"<li>{each}</li>" for each in INGREDIENTS)
both_frames = pytest.mark.parametrize("frame", [framed, busy])


@both_frames
@pytest.mark.parametrize(
    ("box", "head"),
    [
        (f"<aside><h3>Zutaten</h3><ul>{LISTED}</ul></aside>", ""),
        (f'<form class="recipe-ingredients"><ul>{LISTED}</ul></form>', ""),
        (
            f"<aside><ul>{LISTED}</ul></aside>",
            json_ld({"@type": "Recipe", "name": "Pancakes", "recipeIngredient": INGREDIENTS}),
        ),
    ],
)
def test_a_recipe_keeps_its_ingredients(frame, box, head):
    fields = fields_of(frame(f"<h1>Pancakes</h1>{box}{PROSE * 2}", head), include=["markdown"])
    assert "\n".join(INGREDIENTS) in fields["text"]
    assert all(each in fields["markdown"] for each in INGREDIENTS)


@both_frames
@pytest.mark.parametrize("box", ["aside", 'div class="sidebar"'])
def test_a_contact_page_keeps_the_address_beside_its_text(frame, box):
    details = """<h3>Office</h3><p>Harbour Ltd<br>4 Quay Road<br>Leith</p>
        <p><a href="tel:+441315550100">+44 131 555 0100</a></p>
        <p><a href="mailto:ice@site.example">ice@site.example</a></p>"""
    main = f"<div><h1>Contact us</h1>{PROSE}</div><{box}>{details}</{box.split()[0]}>"
    text = fields_of(frame(main))["text"]
    assert "Harbour Ltd\n4 Quay Road\nLeith\n+44 131 555 0100\nice@site.example" in text
    assert "Copyright" not in text and "©" not in text


@both_frames
@pytest.mark.parametrize("tag", ["nav", "div"])
def test_a_pages_own_table_of_contents_is_left_out(frame, tag):
    names = ["Install", "Configure", "Run"]
    entries = "".join(f'<li><a href="#{name}">{name}</a></li>' for name in names)
    sections = "".join(f'<h2 id="{name}">{name}</h2>{PROSE}<pre>{name}()</pre>' for name in names)
    contents = f"<{tag}><p>On this page</p><ul>{entries}</ul></{tag}>"
    markup = frame(f"<h1>Guide</h1><p>{PARAGRAPHS[0]}</p>{contents}{sections}")
    fields = fields_of(markup, include=["markdown"])
    assert "On this page" not in fields["text"] + fields["markdown"]
    assert [fields["text"].splitlines().count(name) for name in names] == [1, 1, 1]


@both_frames
@pytest.mark.parametrize("heading", ["h1", "h2"])
def test_a_second_article_is_left_out(frame, heading):
    second = f"<{heading}>Thaw</{heading}><img src=/b.jpg>{PROSE.replace('the', 'a')}"
    main = f"<article><h1>Ice</h1><img src=/a.jpg>{PROSE}</article><article>{second}</article>"
    fields = fields_of(frame(main, "<title>Ice</title>"), "article")
    assert fields["text"].splitlines() == PARAGRAPHS
    assert fields["images"] == ["https://site.example/a.jpg"]


@pytest.mark.parametrize(
    ("small", "large"),
    [
        ('src="/max/60/{0}.jpeg" width="700"', 'src="/max/1400/{0}.jpeg" width="700"'),
        ('src="/{0}.jpg?w=60"', 'src="/{0}.jpg?w=1200"'),
        ('src="/{0}-small.jpg" width="60"', 'src="/{0}.jpg"'),
    ],
)
def test_a_tiny_copy_of_an_image_is_left_out(small, large):
    images = "".join(f"<img {small}><img {large}>".format(name) for name in "abc")
    found = fields_of(framed(f"<h1>Ice</h1>{images}{PROSE}"))["images"]
    assert found == ["https://site.example" + large.split('"')[1].format(name) for name in "abc"]


def test_a_job_that_only_its_data_describes():
    job = {"@type": "JobPosting", "title": "Cook", "description": "&lt;p&gt;Bake bread.&lt;/p&gt;"}
    markup = f"{json_ld(job)}<noscript>Please turn on JavaScript</noscript><div id=app></div>"
    fields = fields_of(markup, include=["markdown"])
    assert (fields["text"], fields["markdown"].strip()) == ("Bake bread.", "Bake bread.")


@pytest.mark.parametrize(
    ("path", "title"), [("/docs/install", "Installing"), ("/a/7", "Installing"), ("/", "Acme Docs")]
)
def test_a_title_that_all_pages_of_a_site_share(path, title):
    markup = framed(f"<h1>Installing</h1>{PROSE}", "<title>Acme Docs</title>")
    assert fields_of(markup, url=f"https://site.example{path}")["title"] == title
