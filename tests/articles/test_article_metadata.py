import json
import random
import re
import subprocess
import sys
from html import escape
from pathlib import Path

import pytest

from crawlsuite.articles import Reading, read_article
from crawlsuite.articles.reading import language
from crawlsuite.articles.reading.page import read_markdown

HEADLINE = "Old press reopens for the pear harvest"
STORY = (
    "The growers of the valley brought their pears to the old press, which had been mended over "
    "the winter, and the juice was shared out by weight among the farms that had paid for the work."
)
SITE = '<meta property="og:site_name" content="The Valley Courier">'


def read(below: str = "", head: str = "", above: str = "", after: str = "") -> Reading:
    return read_article(
        f"<html lang=en><head>{SITE}{head}<title>{HEADLINE} | Valley Courier</title></head><body>"
        f"{above}<main><article><h1>{HEADLINE}</h1>{below}{f'<p>{STORY}</p>' * 8}</article>"
        f"{after}</main>",
        "https://courier.test/pears",
    )


def linked(wrapper: str = "%s", **values: object) -> str:
    data = wrapper % json.dumps({"@type": "NewsArticle", **values})
    return f'<script type="application/ld+json">{data}</script>'


def meta(name: str, content: str) -> str:
    return f'<meta name="{name}" content="{content}">'


@pytest.mark.parametrize(
    "page",
    [
        {"head": meta("og:title", "Pear harvest: 10 things to know")},
        {"above": '<h1><a href="/">Harvest news</a></h1>'},
        {"above": "<h1>Search</h1>"},
    ],
)
def test_the_title_is_the_headline(page):
    assert read(**page).title == HEADLINE


def test_a_slogan_is_no_title():
    page = f"{SITE}<title>Pears | The Valley Courier | Farms</title><h1>Read on</h1><p>{STORY}"
    assert read_article(page).title == "Pears"


@pytest.mark.parametrize(
    ("heading", "head", "title"),
    [
        ("Presses", "", "Cider presses for small farms and orchards"),
        ("Presses", meta("og:title", "Made to last"), "Cider presses for small farms and orchards"),
        ("Presses", meta("og:type", "article"), "Presses"),
        ("Presses", meta("og:title", "Presses - our whole range of this year"), "Presses"),
        ('<b class="label label--primary">Solved</b> Presses for farms', "", "Presses for farms"),
        ('<span class="sr-only">Collection: </span>Presses for farms', "", "Presses for farms"),
        ('<i aria-hidden="true">Presses for farms</i>Presses for farms', "", "Presses for farms"),
        ('<span class="label">Presses for farms</span>', "", "Presses for farms"),
    ],
)
def test_a_heading_is_the_title_if_it_names_the_page(heading, head, title):
    tab = "<title>Cider presses for small farms and orchards</title>"
    assert read_article(f"{head}{tab}<h1>{heading}</h1><p>{STORY}").title == title


def test_sections_after_a_bar_are_left_out():
    page = f"{SITE}<title>Mend a press | Guides for growers | The Valley Courier</title><p>{STORY}"
    assert read_article(page).title == "Mend a press"


COMMENT = '<div id="comments"><b class="author">Tom Reed</b><time>May 9, 2025</time></div>'
RELATED = '<div class="related"><p class="byline">By Tom Reed</p><time>May 9, 2025</time></div>'
CARD = '<a href="/b"><h3>A new bridge opens</h3><i class="author">Tom Reed</i> May 9, 2025</a>'
LISTING = "".join(
    f'<p class="byline">By {name}, May {len(name)}, 2025</p>' for name in ("Al", "Eve")
)


@pytest.mark.parametrize(
    ("page", "author"),
    [
        ({"head": meta("author", "Ann Lee") + meta("author", "Bo Ek")}, "Ann Lee, Bo Ek"),
        ({"below": "<p>By <a>Ann Lee</a> and <a>Bo Ek</a></p>"}, "Ann Lee, Bo Ek"),
        ({"below": "By Bo Ek", "head": linked(author=["Bo Ek", "Ann Lee"])}, "Bo Ek, Ann Lee"),
        ({"below": "<p>By Ann Lee</p>", "head": linked(author="webmaster")}, "Ann Lee"),
        (
            {"below": '<p id="author">Ann Lee</p>', "head": meta("author", "Valley Courier")},
            "Ann Lee",
        ),
        ({"below": "<p>By Ann Lee on Sept. 3, 2019</p>", "after": COMMENT}, "Ann Lee"),
        ({"below": "<p>3 May 2019 by Ann Lee</p>"}, "Ann Lee"),
        ({"after": '<p class="author-name">Ann Lee</p>' + COMMENT}, "Ann Lee"),
        ({"head": linked("//<![CDATA[\n%s;\n//]]>", author="Ann Lee")}, "Ann Lee"),
        ({"head": linked(author={"@type": "Organization", "name": "The Valley Courier"})}, None),
        ({"below": '<p>Reviewed by <a href="/author/tom">Tom Reed</a></p>'}, None),
        ({"after": '<p itemprop="author"><meta itemprop="name" content="ann"></p>'}, "ann"),
        ({"after": '<a class="username">ann</a><a class="username">tom</a>'}, "ann"),
        ({"below": "<p>By the way</p>"}, None),
    ],
)
def test_the_author(page, author):
    assert read(**page).author == author


def test_a_site_may_bear_its_authors_name():
    head = meta("og:site_name", "Ann Lee") + linked(author={"@type": "Person", "name": "Ann Lee"})
    assert read(head=head).author == "Ann Lee"


@pytest.mark.parametrize("others", [COMMENT, RELATED, CARD, LISTING])
def test_other_peoples_credits_are_not_the_storys(others):
    reading = read(after=others)
    assert (reading.author, reading.date) == (None, None)


@pytest.mark.parametrize(
    "page",
    [
        {"below": "<p>By Ann Lee on Sept. 3, 2019</p>"},
        {"below": "<p>Tuesday, September 3rd, 2019</p>"},
        {"below": "<p>3 сентября 2019</p>"},
        {"below": "<p>3 de septiembre de 2019</p>"},
        {"below": "<p>2019年9月3日</p>"},
        {"below": "<p>Updated May 9, 2025. First published September 3, 2019</p>"},
        {"below": 'Updated <time datetime="2025-05-09">now</time> <time>3 Sep 2019</time>'},
        {"below": "<p>3 Sep 2019</p>", "head": linked(datePublished="2025-05-09T10:00:00Z")},
        {"below": "<p>9 May 2025</p>", "head": linked(datePublished="2019-09-03")},
        {"above": '<p class="post-date">September 3, 2019</p>', "after": RELATED},
        {"head": linked("/*<![CDATA[*/%s/*]]>*/", datePublished="2019-09-03")},
        {"head": '<link rel="canonical" href="/2019/09/03/pears">'},
        {"head": '<link rel="canonical" href="/food/2019/sep/03/pears">'},
        {"head": meta("og:publish_date", "2019-09-03")},
        {"head": linked("[%s,]", datePublished="2019-09-03")},
        {"head": meta("script:ld+json", escape('{"datePublished": "2019-09-03"}'))},
        {"below": '<span title="Tuesday, September 3rd, 2019 at 3:43 PM">6 years ago</span>'},
    ],
)
def test_the_date_is_that_of_publication(page):
    assert read(**page).date == "2019-09-03"


@pytest.mark.parametrize(
    "below",
    [
        "<p>Last updated: <b>May 9, 2025</b></p>",
        '<time class="modified" datetime="2025-05-09">Friday</time>',
        "<p>03/09/2019</p>",
        '<span data-id="20190903">6 years ago</span>',
        "<p>February 30, 2019</p>",
        "<p>The press had stood idle in its barn ever after the flood of May 9, 1998.</p>",
    ],
)
def test_a_doubtful_date_is_unknown(below):
    assert read(below).date is None


def test_a_day_that_is_its_month_needs_no_order():
    assert read("<p>03/03/2019</p>").date == "2019-03-03"


def test_any_credits_give_a_clean_name_and_a_true_date():
    pieces = ["By ", "Ann Lee", " and ", "<a>", "</a>", "<time>", '<p class="author">', "May ", "9"]
    pieces += [", 2025", "0000-00-00", "99.99.", " | ", "\0", "<h1>", linked(author=[{}, 1, None])]
    rng = random.Random(1)
    for _ in range(200):
        reading = read("".join(rng.choices(pieces, k=rng.randrange(10))))
        assert reading.author is None or reading.author == reading.author.strip() != ""
        assert reading.date in (None, "2025-05-09")


@pytest.mark.parametrize(
    ("text", "code"),
    [
        ("Die Bauern des Tals brachten ihre Birnen zur alten Presse, die repariert wurde.", "de"),
        ("Крестьяне привезли груши к старому прессу, который починили этой зимой.", "ru"),
        ("山谷里的果农把梨送到了冬天修好的老榨汁厂，果汁按重量分给各个农场。", "zh"),
        ("1024 2048 4096 8192 16384 32768 65536 131072 262144 524288 1048576 OK.", None),
    ],
)
def test_the_text_decides_the_language(text, code):
    assert read_article(f'<html lang="en"><p>{text}</p>').language == code
    assert read_markdown(text).language == code


def test_plain_english_needs_no_model(monkeypatch):
    monkeypatch.delattr(language, "_identifier")
    assert read().language == "en"


def test_markdown_may_be_a_teaser():
    assert read_markdown(f"{STORY}\n\n{STORY}\n\n## Subscribe to continue reading").is_teaser
    assert not read_markdown(STORY).is_teaser


def test_only_bytes_are_decoded_by_the_declared_charset():
    text = "Мост открыли в понедельник после ремонта."
    html = f'<meta charset="windows-1251"><p>{text}</p>'
    assert read_article(html).content == read_article(html.encode("cp1251")).content == text
    with pytest.raises(TypeError, match="str or bytes, not NoneType"):
        read_article(None)


def test_the_documented_example(capsys):
    manual = (Path(__file__).parents[2] / "docs/articles.md").read_text()
    example = re.search(r"```python\n(.*?read_article.*?)```", manual, re.DOTALL)[1]
    exec(example, {})
    assert capsys.readouterr().out.splitlines() == re.findall(r"  # (.*)", example)


def test_the_package_imports_no_extractor():
    code = "import sys, crawlsuite.articles; print({'selectolax', 'numpy'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "set()\n"
