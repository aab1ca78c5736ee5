import random

import numpy as np
import pytest
from selectolax.lexbor import LexborHTMLParser

from crawlsuite.articles.reading.body import article_body
from crawlsuite.articles.reading.model import Verdict
from scripts.benchmarks.article_scores import f1

ENGLISH = [
    "The harbour reopened on Monday, three weeks after a storm tore away part of its outer wall.",
    "Engineers worked through the nights, and the first ferry left with forty people on board.",
    "The council expects the remaining repairs, which include a new light, to last until spring.",
]
RUSSIAN = [
    "Порт открылся в понедельник, через три недели после шторма, разрушившего внешнюю стену.",
    "Инженеры работали по ночам, и первый паром ушёл с сорока пассажирами на борту.",
]
CHINESE = [
    "港口于周一重新开放，三周前的一场风暴冲毁了部分外墙，航运因此中断。",
    "工程师们连夜施工，第一班渡轮载着四十名乘客驶离码头，其余工程将持续到春天。",
]


def paragraphs(texts):
    return "".join(f"<p>{text}</p>" for text in texts)


def site(article):
    return f"""<title>Harbour reopens | Coast News</title>
    <nav><ul><li><a href="/">Home</a></li><li><a href="/sport">Sport</a></li></ul></nav>
    <main><article><h1>Harbour reopens</h1>{article}
    <div class="share"><a href="/share">Share on Facebook</a></div></article>
    <div id="comments"><div class="comment"><p>About time too, I have waited for weeks.</p></div>
    </div></main>
    <aside><h3>Most read</h3><a href="/bridge">Bridge closes for a month of repairs</a></aside>
    <footer><p>© Coast News. All rights reserved.</p></footer>"""


def text_of(html):
    return article_body(LexborHTMLParser(html), "https://news.example/harbour").text


@pytest.mark.parametrize("texts", [ENGLISH, RUSSIAN, CHINESE, ["We moved. The shop opens at six."]])
@pytest.mark.parametrize("wrap", [site, str])
def test_the_article_is_kept_and_the_page_around_it_is_not(texts, wrap):
    assert text_of(wrap(paragraphs(texts))) == "\n\n".join(texts)


def test_headings_lists_tables_and_code_keep_their_shape():
    first, second, third = ENGLISH
    html = f"""<p>{first}</p><h2>What changed</h2><p>{second}</p>
    <ul><li>A higher wall</li><li><p>A <b>deeper</b> berth</p></li></ul>
    <pre><code>if tide:\n    sail(<span>1</span>)\n\nrest()</code></pre>
    <table><tr><th>Boat</th><th>Seats</th></tr><tr><td>Gull</td><td>40</td></tr></table>
    <p>{third}</p>"""
    assert text_of(site(html)) == (
        f"{first}\n\nWhat changed\n\n{second}\n\n- A higher wall\n- A deeper berth\n\n"
        f"if tide:\n    sail(1)\n\nrest()\n\nBoat | Seats\nGull | 40\n\n{third}"
    )


def test_two_line_breaks_part_paragraphs():
    assert text_of(site(f"<div>{'<br> <br>'.join(ENGLISH)}</div>")) == "\n\n".join(ENGLISH)


def test_a_hidden_copy_is_left_out_but_a_wholly_hidden_article_is_read():
    hidden = f'<div style="display: none">{paragraphs(ENGLISH)}</div>'
    assert text_of(site(paragraphs(ENGLISH) + hidden)) == "\n\n".join(ENGLISH)
    assert text_of(hidden) == "\n\n".join(ENGLISH)


@pytest.mark.parametrize("count", [5, 40, 2000])
def test_a_long_article_is_whole(count):
    texts = [f"Day {day}. {ENGLISH[day % 3]}" for day in range(count)]
    assert text_of(site(paragraphs(texts))) == "\n\n".join(texts)


@pytest.mark.parametrize("depth", [300, 5000])
@pytest.mark.parametrize("tag", ["div", "span", "blockquote"])
def test_deep_nesting_gives_its_text(tag, depth):
    html = f"<{tag}>" * depth + paragraphs(ENGLISH) + f"</{tag}>" * depth
    assert text_of(site(html)) == "\n\n".join(ENGLISH)


@pytest.mark.parametrize(
    "html",
    ["", "\x00\x01", "<frameset>", "<div id=app></div><script>go()</script>", site("")[:120]],
)
def test_a_page_without_an_article_gives_nothing(html):
    assert text_of(html) == ""


def test_control_characters_are_dropped():
    assert text_of(f"<p>\x02{ENGLISH[0]}\x1b</p>") == ENGLISH[0]


def test_tag_soup_gives_clean_text():
    parts = "<p> </p> <pre> </pre> <table> <tr> <td> <li> <a> </a> <br> <div> </div> <h1> \x07 é"
    choices = [*parts.split(), *ENGLISH, " "]
    chance = random.Random(1)
    for _ in range(150):
        text = text_of("".join(chance.choices(choices, k=chance.randrange(40))))
        assert not set(text) & set("<\x00\x07")


class UnsureModel:
    """Sure of a page's longest block, and leaning against all the others."""

    def __init__(self, is_story):
        self.is_story = is_story

    def judge(self, page):
        return Verdict(self.is_story, np.where(page.size == page.size.max(), 1, 0.33))


def test_readability_settles_a_doubtful_story_and_no_other_page():
    tree = LexborHTMLParser(site(paragraphs(ENGLISH)))
    before = tree.html
    assert article_body(tree, "", UnsureModel(is_story=True)).text.split("\n\n") == ENGLISH
    assert ENGLISH[1] not in article_body(tree, "", UnsureModel(is_story=False)).text
    assert tree.html == before


def test_a_kept_list_or_table_keeps_the_line_over_it():
    steps = f"<ol><li>Then this<ul><li>{ENGLISH[1]}</ul></ol>"
    table = f"<table><caption>Repairs</caption><tr><td>Light<td>{ENGLISH[2]}</table>"
    chosen = UnsureModel(is_story=False)
    assert "Then this" in article_body(LexborHTMLParser(site(steps)), "", chosen).text
    assert "Repairs" in article_body(LexborHTMLParser(site(table)), "", chosen).text


def test_f1_leaves_empty_output_out_of_precision_only():
    pairs = [("a b c d e", "a b c d"), ("a b c d", "")]
    assert f1(pairs) == pytest.approx((1, 0.25, 0.4))
