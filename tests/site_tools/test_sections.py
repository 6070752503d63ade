"""The text that search indexes and shows."""

import pytest

from site_tools.formulas.mathml import render
from site_tools.publish.search import words
from site_tools.publish.sections import linear, sections


@pytest.mark.parametrize(
    ("tex", "line"),
    [
        ("32^2", "32²"),
        ("10^{-19}", "10⁻¹⁹"),
        ("x_2-x_1", "x₂−x₁"),
        (r"\frac{w-d}{w+d}", "(w−d)/(w+d)"),
        (r"1+\frac{3}{4}", "1+3/4"),
        (r"\frac{1}{2}x", "(1/2)x"),
        (r"\frac{1}{2w}", "1/(2w)"),
        (r"\frac{\frac12}{3}", "(1/2)/3"),
        (r"e^{-p}", "e^(−p)"),
        (r"2^k x", "2^k x"),
        (r"\sqrt{a+b}", "√(a+b)"),
        (r"-\log p", "−log p"),
    ],
)
def test_a_formula_on_one_line_means_the_same(tex, line):
    assert linear(render(tex)).replace("− ", "−") == line


def test_signs_decimals_and_chinese_are_words():
    assert words("Why is AP=−1 at 0.5, not +1?") == ["ap", "minus1", "0p5", "not", "plus1"]
    assert words("什么是交并比ＮＭＳ框") == ["交并", "并比", "nms", "框"]


def test_a_glossary_row_joins_the_section_that_it_links_to():
    row = '<td><a href="../a/#b">bee (B)</a><br>蜂</td>\n<td>Also <em>drone</em>.</td>'
    pages = {
        "a/": '<h1 id="a">A</h1><p>x &lt; y</p><h2 id="b">B</h2><pre>code</pre><p>Text.</p>',
        "glossary/": f'<h1 id="g">Glossary</h1><table>{row}</table>',
    }
    top, section, glossary = sections(pages)
    assert (top.url, top.paragraphs, glossary.paragraphs) == ("a/", ["x < y"], [])
    assert (section.url, section.names) == ("a/#b", ["bee", "B", "蜂", "drone"])
    assert section.paragraphs == ["Text.", "bee (B): Also drone."]
