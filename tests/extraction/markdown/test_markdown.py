"""Markup as site generators write it, and the Markdown that its author would have written."""

import pytest

from tests.extraction.pages import fields_of, framed

CODE = "```python\ndef span(a):\n    return a\n```"
TABS = "**pip**\n\nOne.\n\n**conda**\n\nTwo."
NOTE = "> **Warning**\n>\n> Hot."
FOOTNOTE = "Ice[^1] melts.\n\n[^1]: When warm."
MATHML = '<math><semantics><mi>x</mi><annotation encoding="application/x-tex">x_1^2</annotation>'
PHOTO = "![Ice](https://site.example/real.jpg)"
CASES = {
    "language on a wrapper": (
        '<div class="highlight-python notranslate"><div class="highlight"><pre>'
        '<span class="linenos">1</span>def span(a):\n<span class="linenos">2</span>    return a',
        CODE,
    ),
    "numbers in a table": (
        '<div class="highlight"><table><tr><td><pre>1\n2</pre><td><pre>'
        '<code data-lang="python">def span(a):\n    return a</code></pre></table></div>',
        CODE,
    ),
    "a block for each line": (
        '<pre class="language-python"><code><div>def span(a):<br></div><div><br></div>'
        "<div>    return a<br></div></code><button>Copy</button></pre>",
        CODE.replace(":\n", ":\n\n"),
    ),
    "tools beside the code": (
        '<div class="language-python"><span class="lang">python</span><pre>def span(a):\n'
        '    return a</pre><div class="line-numbers-wrapper">1<br>2</div></div>',
        CODE,
    ),
    "no pre": (
        '<div class="fragment"><div class="line"><span class="lineno"> 1</span>a;</div>'
        '<div class="line">  b;</div></div>',
        "```\na;\n  b;\n```",
    ),
    "numbers that are code": (
        '<div class="highlight-default"><pre><span class="mi">1</span> + 2</pre></div>',
        "```\n1 + 2\n```",
    ),
    "radio tabs": (
        '<div><input type="radio" id="a"><input type="radio" id="b"><div><label for="a">pip</label>'
        '<label for="b">conda</label></div><div><div><p>One.</div><div><p>Two.</div></div></div>',
        TABS,
    ),
    "interleaved tabs": (
        '<div><input type="radio" id="a"><label for="a">pip</label><div><p>One.</div>'
        '<input type="radio" id="b"><label for="b">conda</label><div><p>Two.</div></div>',
        TABS,
    ),
    "ARIA tabs": (
        '<div><div role="tablist"><button role="tab">pip</button><button role="tab">conda</button>'
        '</div><div role="tabpanel"><p>One.</div><div role="tabpanel" hidden><p>Two.</div></div>',
        TABS,
    ),
    "admonition": (
        '<div class="admonition warning"><p class="admonition-title">Warning</p><p>Hot.</p></div>',
        NOTE,
    ),
    "DocBook's warning": ('<div class="warning"><h3 class="title">Warning</h3><p>Hot.</div>', NOTE),
    "AsciiDoc's warning": (
        '<div class="admonitionblock"><table><tr><td class="icon"><div class="title">Warning</div>'
        '<td class="content">Hot.</table></div>',
        NOTE,
    ),
    "terms": (
        "<dl><dt>Ice<dd>Cold.<dt><code>a</code><dd><p>B.</dl>",
        "**Ice**\n\nCold.\n\n**`a`**\n\nB.",
    ),
    "code spans": (
        "<hr><p><code>a.</code><code>b_c</code> <code>d\n  e</code><hr>",
        "`a.b_c` `d e`",
    ),
    "tasks": (
        '<ul><li><input type="checkbox" disabled checked> Boil'
        '<li><input type="checkbox" disabled> Pour',
        "- [x] Boil\n- [ ] Pour",
    ),
    "superscripts": ("<p>10<sup>6</sup> times, 2<sup>nd</sup> A<sup>®</sup>", "10^6 times, 2nd A®"),
    "a longer exponent": ("<p>2<sup>n + 1</sup> ways", "2^(n + 1) ways"),
    "KaTeX": (
        f'<p>So <span class="katex"><span class="katex-mathml">{MATHML}</semantics></math>'
        '</span><span class="katex-html" aria-hidden="true">x12</span></span>.',
        "So $x_1^2$.",
    ),
    "MediaWiki's formula": (
        '<p>So <span class="mwe-math-element"><span style="display: none;">'
        '<math alttext="{\\displaystyle x_1^2}"><mi>x</mi></math></span><img src="f.svg"></span>.',
        "So $x_1^2$.",
    ),
    "MathJax 2": (
        '<p>So <span class="MathJax_Preview">x</span><script type="math/tex">a<b</script>.</p>'
        '<script type="math/tex; mode=display">c*d</script>',
        "So $a<b$.\n\n$$c*d$$",
    ),
    "delimited TeX": (r'<p>So <span class="math">\(a_b\)</span>.', "So $a_b$."),
    "bare MathML": ("<p><math><mfrac><mi>a</mi><mn>2</mn></mfrac></math>", r"$\frac{a}{2}$"),
    "footnote in a list": (
        '<p>Ice<sup id="r"><a href="#n">[1]</a></sup> melts.</p>'
        '<ol><li id="n"><a href="#r">↑</a> When warm.</li></ol>',
        FOOTNOTE,
    ),
    "docutils' footnote": (
        '<p>Ice<a class="footnote-reference" href="#n" id="r">[1]</a> melts.</p>'
        '<aside class="footnote" id="n" role="note"><span class="label">[<a href="#r">1</a>]</span>'
        "<p>When warm.</p></aside>",
        FOOTNOTE,
    ),
    "DocBook's footnote": (
        '<p>Ice<a href="#n" class="footnote"><sup id="r">[1]</sup></a> melts.</p>'
        '<div id="n" class="footnote"><p><a href="#r"><sup>[1] </sup></a>When warm.</p></div>',
        FOOTNOTE,
    ),
    "a lazy picture": (
        '<p>A</p><picture><source data-srcset="/small.jpg 300w, /real.jpg 900w">'
        '<img src="/tiny.gif" alt="Ice"></picture>',
        f"A\n\n{PHOTO}",
    ),
    "a blurred stand-in": (
        '<p>A</p><div><img src="/q.jpg" style="filter: blur(9px)">'
        '<img src="/real.jpg" alt="Ice"></div>',
        f"A\n\n{PHOTO}",
    ),
}


@pytest.mark.parametrize("case", CASES)
def test_conventions(case):
    markup, expected = CASES[case]
    page = framed("").replace("<main></main>", "").replace("</body>", f"<main>{markup}")
    assert fields_of(page.removesuffix("</html>"), include=["markdown"])["markdown"] == expected


@pytest.mark.parametrize(
    ("case", "text"),
    [
        ("language on a wrapper", "def span(a):\n    return a"),
        ("ARIA tabs", "pip\nOne.\nconda\nTwo."),
        ("superscripts", "10^6 times, 2nd A®"),
        ("a longer exponent", "2^(n + 1) ways"),
        ("KaTeX", "So $x_1^2$."),
    ],
)
def test_text_gains_too(case, text):
    assert fields_of(CASES[case][0])["text"] == text


def test_raised_cents_are_still_a_price():
    page = framed('<h1>Hat</h1><p class="price">$19<sup>99</sup></p><button>Add to cart</button>')
    assert fields_of(page, "product")["price"] == "19.99"


@pytest.mark.parametrize(
    "markup",
    [
        '<span class="math" data-nosnippet>$secret$</span>',
        '<div class="fragment" data-nosnippet><div class="line">secret</div></div>',
        '<div><p data-nosnippet><b role="tab">secret</b></p><div role="tabpanel"></div></div>',
    ],
)
def test_rewritten_text_stays_out_of_the_snippet(markup):
    fields = fields_of(f"<p>Open.</p>{markup}")
    assert (fields["snippet"], "secret" in fields["text"]) == ("Open.", True)
