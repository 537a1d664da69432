"""Generated markup, as Markdown that GitHub's parser renders, reads as the markup did."""

import random
from html import escape

import pytest
from turbohtml import parse

from crawlpolicy.extraction.markdown.syntax import from_plain_text
from crawlpolicy.extraction.markdown.writer import blocks_of, joined
from tests.extraction.markdown.oracle import characters, is_inert, rendered

ROUNDS = 600
WORDS = ["tea", "pot", "ice", "注意", "请", "café", "दिन"]
SIGNS = [
    *"*_~`\\|#>-+=!:.()[]<&$\"'：。€ \n\xa0",
    "**",
    "~~",
    "```",
    "---",
    "1.",
    "12)",
    "[x]",
    "![a]",
]
ATTACKS = [
    *("<script>x()</script>", "<img src=x onerror=x()>", "<!--", "-->", "&amp;", "&#60;", "[^1]"),
    *("[a](javascript:x())", "<javascript:x()>", "[a]: /b", "http://a.test/", "www.a.test/_b"),
]
EMPHASIS = ["b", "strong", "i", "em", "s", "del", 'span style="text-decoration: line-through"']


class Generator:
    """Random markup. The *tame* kind has only words, and so every mark can be kept."""

    def __init__(self, seed, tame=False):
        self.random, self.tame = random.Random(seed), tame

    def some(self, make, *arguments, most=3):
        return "".join(make(*arguments) for _ in range(self.random.randint(1, most)))

    def piece(self):
        if self.tame:
            return f" {self.random.choice(WORDS)} "
        return self.random.choice(self.random.choice([WORDS, WORDS, SIGNS, SIGNS, ATTACKS, " "]))

    def inline(self, depth=0):
        kind = self.random.random()
        if depth > 3 or kind < 0.45:
            return escape(self.some(self.piece))
        if kind < 0.5:
            return "<br>"
        if kind < 0.58:
            return f"<code>{escape(self.some(self.piece))}</code>"
        tag = self.random.choice(EMPHASIS)
        if kind < 0.68:
            tag = f'a href="https://b.test/{self.random.randrange(3)}" onclick="x()"'
        return f"<{tag}>{self.some(self.inline, depth + 1)}</{tag.split()[0]}>"

    def cell(self):
        spans = self.random.choice(["", "", "", "colspan=2", "rowspan=2", "rowspan=3 colspan=2"])
        inside = self.random.choice(["{}", "{}", "<p>{0}<ul><li>{0}</ul>", ""])
        return f"<{self.random.choice(['td', 'th'])} {spans}>{inside.format(self.inline(2))}"

    def block(self, depth=0):
        kind = self.random.randrange(9 if depth < 3 else 4)
        if kind < 3:
            tag = ("p", "div", "h3")[kind]
            return f"<{tag}>{self.some(self.inline)}</{tag}>"
        if kind == 3:
            return self.random.choice(
                [f"<pre>{escape(self.some(self.piece, most=8))}</pre>", "<hr>"]
            )
        if kind == 4:
            rows = self.some(lambda: f"<tr>{self.some(self.cell)}")
            return f"<table onmouseover=x()>{rows}<tr><td>tea<td>pot</table>"
        if kind < 7:
            tag = self.random.choice(["ul", "ol", "ol start=9"])
            items = self.some(lambda: f"<li>{self.inline(2)}{self.block(depth + 1)}</li>")
            return f"<{tag}>{items}</{tag[:2]}>"
        tag = self.random.choice(["blockquote", "blockquote", "b", 'a href="https://b.test/"'])
        return f"<{tag}>{self.some(self.block, depth + 1)}</{tag.split()[0]}>"


def compared(markup):
    """Each character of the markup, beside the same one of its rendered Markdown."""
    body = parse(f"<!doctype html><body>{markup}").select_one("body")
    expected = characters(body)
    markdown = joined(blocks_of(body, lambda reference: reference))
    found = characters(rendered(markdown))
    assert is_inert(markdown), markup
    assert [each.text for each in found] == [each.text for each in expected], markup
    return zip(expected, found, strict=True)


def test_no_text_becomes_markup_and_no_markup_text():
    for seed in range(ROUNDS):
        markup = Generator(seed).block()
        for expected, found in compared(markup):
            assert found.marks <= expected.marks, markup
            assert found.column == expected.column, markup
            # A style sheet is taken to set apart an element that starts with a digit.
            assert found.starts_word == expected.starts_word or found.text.isdigit(), markup
            if expected.url:
                assert found.url == expected.url, markup


def test_every_word_keeps_its_emphasis_and_its_link():
    for seed in range(ROUNDS // 3):
        markup = Generator(seed, tame=True).block()
        for expected, found in compared(markup):
            assert found == expected or "code" in expected.marks & found.marks, markup


def test_plain_text_stays_text():
    for seed in range(ROUNDS):
        generator = Generator(seed)
        text = generator.some(generator.piece, most=12)
        markdown = from_plain_text(text)
        assert is_inert(markdown), text
        assert rendered(markdown).text.split() == text.split()


def test_no_formula_becomes_markup():
    for seed in range(ROUNDS):
        generator = Generator(seed)
        formula = f"<tex>${escape(generator.some(generator.piece, most=6))}$</tex>"
        body = parse(f"<p>{generator.inline(2)}{formula}{generator.inline(2)}").select_one("p")
        assert is_inert(joined(blocks_of(body, lambda reference: reference))), body.html


@pytest.mark.parametrize("markdown", ["a <b>c", "<div>\n\na", "[a](javascript:b)"])
def test_the_oracle_sees_live_markup(markdown):
    assert not is_inert(markdown)
