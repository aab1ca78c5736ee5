import random
from html import escape

import pytest
from markdown_it import MarkdownIt
from selectolax.lexbor import LexborHTMLParser

from crawlsuite.articles.reading.layout import read_layout
from crawlsuite.articles.reading.page import read_page
from crawlsuite.articles.reading.rendering import as_markdown

URL = "https://site.example/guide/start"
RENDERER = MarkdownIt("commonmark").enable(["table", "strikethrough"])


def markdown(html):
    layout = read_layout(LexborHTMLParser(html).body)
    return as_markdown(layout, layout.blocks, URL)


@pytest.mark.parametrize(
    ("html", "expected"),
    [
        ("<h2>Set up</h2><p>Run <code>a_*</code>.<br>Wait.", "## Set up\n\nRun `a_*`.\\\nWait."),
        ("See<a href='../a (b)'> <b>this</b> </a>", "See [this](https://site.example/a%20%28b%29)"),
        ("Go!<a href='/x'>now</a>", "Go\\![now](https://site.example/x)"),
        ("<a href='/x'><h3>Card</h3></a>", "### [Card](https://site.example/x)"),
        ("<ol><li>a<ul><li>b</ul><li><p>c<p>d</ol>", "1. a\n   - b\n2. c\n\n   d"),
        ("<ol start=4><li>a<ol start=7><li>b</ol><li>c</ol>", "4. a\n\n   7. b\n5. c"),
        ("<h2>Use<a class=headerlink href=#use>¶</a></h2>", "## Use"),
        ("<div class='highlight-c notranslate'><div><pre>a</pre></div></div>", "```c\na\n```"),
        ("<table><tr><td><pre>1\n2</pre><td><pre>a\nb</pre></table>", "```\na\nb\n```"),
        (
            "<table><tr><th>A<th>B<th>C<tr><td rowspan=2>a<td>1<td>2<tr><td>3<td>4"
            "<tr><td colspan=2>b<td>5</table>",
            "| A | B | C |\n| --- | --- | --- |\n| a | 1 | 2 |\n| a | 3 | 4 |\n| b |  | 5 |",
        ),
        (
            f"<table><tr><th>A<th>B<tr><td><td>1<tr><td>a<td>{'x' * 400}<tr><td>b<td>2</table>",
            f"| A | B |\n| --- | --- |\n|  | 1 |\n| a | {'x' * 400} |\n| b | 2 |",
        ),
        (f"<table><tr><td><p>A page<p>{'x' * 400}</table>", f"A page\n\n{'x' * 400}"),
        ("10<sup>6</sup> on the 2<sup>nd</sup>", "10^6 on the 2nd"),
        (
            f"<table><tr><td>A<td>B<tr><td><p>a<p>b<p>{'x' * 400}</table>",
            f"| A | B |\n| --- | --- |\n\na\n\nb\n\n{'x' * 400}",
        ),
        ("<blockquote><p>a<p>b</blockquote>c", "> a\n>\n> b\n\nc"),
        ("<pre><code class=language-sh>a\n\n```</code></pre>", "````sh\na\n\n```\n````"),
        (
            "<table><tr><th><th>A<th>B<tr><td>x|y<td><td>2</table>",
            "|  | A | B |\n| --- | --- | --- |\n| x\\|y |  | 2 |",
        ),
    ],
)
def test_structure_is_kept(html, expected):
    assert markdown(html) == expected


@pytest.mark.parametrize(
    "target", ["javascript:go()", " data:text/html,x", "mailto:a@b", "http://["]
)
def test_only_web_addresses_are_linked(target):
    assert markdown(f'<a href="{target}">here</a>') == "here"


@pytest.mark.parametrize(
    "shape",
    [
        "<p>{0}<br>{1}</p>",
        "<h2>{0} {1}</h2>",
        "<ul><li>{0}</li><li>{1}</li></ul>",
        '<p>{0}<a href="/x">{1}</a></p>',
        "<p>{0}<code>{1}</code></p>",
        "<p>{0}<a href='mailto:x'>{1}</a></p>",
        "<ul><li><pre>{0}\n{1}</pre></li></ul>",
        "<table><tr><td>{0}</td><td><code>{1}</code></td></tr></table>",
    ],
)
def test_scraped_text_stays_text(shape):
    marks = [*"\\`*_[]()<>!#|~-+=&. a", "1.", "```", "<b>", "&lt;", "](x)", "---", "\\|"]
    chance = random.Random(1)
    for _ in range(200):
        texts = [
            "".join(chance.choices(marks, k=chance.randrange(1, 6))).strip() or "a" for _ in "ab"
        ]
        html = shape.format(*map(escape, texts))
        shown = LexborHTMLParser(RENDERER.render(markdown(html)))
        assert "".join(shown.text().split()) == "".join("".join(texts).split()), html
        assert not shown.css("img, b, em, strong, s, hr, blockquote, ol"), html


def test_a_page_gives_the_chosen_blocks_with_links_from_its_base():
    sentence = "The harbour reopened on Monday, three weeks after a storm tore away part of its"
    html = f"""<base href="/news/"><nav><a href="/">Home</a></nav>
    <article><p>{sentence} <a href="wall">wall</a>.</p></article>"""
    reading = read_page(html.encode(), "text/html", URL)
    assert reading.markdown == f"{sentence} [wall](https://site.example/news/wall)."
