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
    "an uneven table": (
        "<table onmouseover=x()><tr><th>Prices<tr><td>Tea<td>3</table>",
        "| Prices |  |\n| --- | --- |\n| Tea | 3 |",
    ),
    "a span in the last column": (
        "<table><tr><td>a<td rowspan=2>b|c<tr><td><ul><li>d<li><code>e|f</code></ul></table>",
        "| a | b\\|c |\n| --- | --- |\n| d `e\\|f` |  |",
    ),
    "a heading and a line of code in cells": (
        "<table><tr><th>Call<th>Use<tr><td><pre>f(a)</pre><td><h2>Tea</h2>Hot.</table>",
        "| Call | Use |\n| --- | --- |\n| `f(a)` | **Tea** Hot. |",
    ),
    "emphasis against a word": (
        "<p><b>Note:</b>text <strong>注意：</strong>请 <b>a</b><b>b</b>",
        "**Note**:text **注意**：请 **ab**",
    ),
    "an old price": (
        '<p><span style="color: red; text-decoration:line-through">80 euros</span> 70 euros',
        "~~80 euros~~ 70 euros",
    ),
    "markup in a formula": (
        '<p><span class="math">$&lt;img src=x onerror=y&gt; [a](javascript:b)$</span>',
        "$< img src=x onerror=y> [a] (javascript:b)$",
    ),
    "TeX for a script to find": (
        r'<script src="/mathjax/a.js"></script><p>When $a_1 \ne 0$ or \(b_1\), $5 or $6.\[c^*\]',
        "When $a_1 \\ne 0$ or $b_1$, $5 or $6.\n\n$$c^*$$",
    ),
    "no script, no TeX": (r"<p>Say $a \b$", r"Say $a \\b$"),
    "code with line breaks": (
        '<p><code class="language-python">def span(a):<br>\n &nbsp;&nbsp;&nbsp;&nbsp;return a<br>',
        CODE,
    ),
    "icons in cells": (
        "<table><tr><th>A<th>B<tr>"
        '<td><svg aria-label="Yes"></svg><td><i></i><span class="sr-only">No</span><tr>'
        '<td><svg><title>Yes</title></svg><td><i class="cross" title="No" aria-hidden="true"></i>'
        '<tr><td><img src="y.png" alt="Yes" width="16"><td><b role="img" aria-label="No"></b>',
        "| A | B |\n| --- | --- |" + "\n| Yes | No |" * 3,
    ),
    "a picture in many cells": (
        "<table><tr><th>A<th>B<tr>" + '<td><img src="/real.jpg" alt="Ice">' * 2,
        f"| A | B |\n| --- | --- |\n| {PHOTO} | {PHOTO} |",
    ),
    "icons in text": (
        '<ul><li><svg aria-label="Included"></svg>Tea<li><svg aria-label="Milk"></svg>Milk'
        '<li><svg></svg><span class="visually-hidden">Extra:</span>Cake'
        '<li><a href="/a">Jam<svg aria-label="New tab"></svg></a><span class="sr-only">Skip</span>',
        "- Included Tea\n- Milk\n- Extra: Cake\n- [Jam](https://site.example/a)",
    ),
    "an ARIA table": (
        '<div role="table"><div role="rowgroup"><div role="row"><div role="columnheader">Tea</div>'
        '<div role="columnheader">Price</div></div></div><div role="row">'
        '<div role="cell"><div>Green</div></div><div role="cell">3</div></div></div>',
        "| Tea | Price |\n| --- | --- |\n| Green | 3 |",
    ),
    "buttons that hold content": (
        "<div><button><span>POST</span><div><span>/pet</span><div>Add one</div></div></button>"
        "</div><h2><button>Why?</button></h2><div><button><b>Like</b><b>9</b></button></div><p>So.",
        "POST /pet Add one\n\n## Why?\n\nSo.",
    ),
    "a footnote in a cell": (
        '<p>Ice<sup><a href="#n">*</a></sup>(s)</p><table><tr><td>a<td><p id="n">Cold.</table>',
        "Ice[^note]\\(s)\n\n| a |  |\n| --- | --- |\n\n[^note]: Cold.",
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
        ("icons in cells", "A B\nYes No\nYes No\nYes No"),
        ("an ARIA table", "Tea Price\nGreen 3"),
        ("code with line breaks", "def span(a):\n    return a"),
        ("buttons that hold content", "POST /pet Add one\nWhy?\nSo."),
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
        '<div role="table"><p role="row" data-nosnippet><b role="cell">secret</b><b role="cell">',
        "<p><code>a<br><b data-nosnippet>secret</b></code>",
    ],
)
def test_rewritten_text_stays_out_of_the_snippet(markup):
    fields = fields_of(f"<p>Open.</p>{markup}")
    assert (fields["snippet"], "secret" in fields["text"]) == ("Open.", True)
