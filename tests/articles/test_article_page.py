import io
import json
import random

import pypdfium2
import pytest
from selectolax.lexbor import LexborHTMLParser

from crawlsuite.articles.reading.markdown import cut
from crawlsuite.articles.reading.metadata import Metadata
from crawlsuite.articles.reading.page import read_fragment, read_markdown, read_page

URL = "https://news.test/story"
STORY = "The harbour bridge reopened on Monday after two years of repairs. Buses return in May."
MENU = '<nav><a href="/">Home</a> <a href="/in">Sign in</a></nav>'
FOOTER = "<footer><p>The Gazette is published by Harbour Media in the old town.</p></footer>"
BANNER = '<div class="cookie-bar"><p>We use cookies to improve your experience.</p></div>'
SCRIPT = '<script src="/app.js"></script>'
NOTICES = {
    "a cookie notice": [
        "We use cookies to improve your experience. You can change your settings at any time.",
        "Мы используем файлы cookie. Оставаясь на сайте, вы даёте согласие.",
        "Wir verwenden Cookies, um Inhalte zu personalisieren.",
        "Nous utilisons des cookies pour mesurer l’audience.",
        "Utilizamos cookies propias y de terceros.",
        "我们使用 Cookie 来改善您的体验。",
    ],
    "a login wall": [
        "Subscribe to continue reading. Get unlimited access for $1 a month.",
        "Войдите, чтобы читать дальше.",
        "Bitte melden Sie sich an, um weiterzulesen.",
        "Cet article est réservé aux abonnés.",
        "Inicia sesión para seguir leyendo.",
        "请登录后查看全文。",
    ],
    "an error page": [
        "Sorry, the page you are looking for has moved. Try the search.",
        "We are currently undergoing scheduled maintenance. Thank you for your patience.",
        "This domain is for sale. Contact the owner today.",
        "404. Страница не найдена",
        "Die gesuchte Seite wurde nicht gefunden.",
        "La page que vous cherchez n’existe pas.",
        "Acceso denegado",
        "抱歉，您访问的页面不存在。",
    ],
    "a notice to enable JavaScript": [
        "You need to enable JavaScript to run this app.",
        "Пожалуйста, включите JavaScript.",
        "Для работы сайта необходим JavaScript.",
        "请启用 JavaScript。",
    ],
    "a challenge": ["Just a moment... Verify you are human by completing the action below."],
}


def read(body, head=""):
    html = f"<html><head>{head}</head><body>{body}</body></html>"
    return read_page(html.encode(), "text/html; charset=utf-8", URL)


@pytest.mark.parametrize(("problem", "text"), [(p, t) for p in NOTICES for t in NOTICES[p]])
def test_a_notice_is_not_content(problem, text):
    page = read(f"{MENU}<main><p>{text}</p></main>{FOOTER}")
    markdown = read_markdown(f"* [Home](/)\n* [World news](/world)\n\n{text}\n\n© Gazette")
    assert (page.content, page.problem) == (None, problem)
    assert (markdown.content, markdown.problem) == (None, problem)


@pytest.mark.parametrize(
    ("title", "text"),
    [
        ("Bridge reopens", STORY),
        ("Мост открыт", "Мост открыли в понедельник."),
        ("Banners", 'Every site now says "We use cookies". Regulators want fewer cookie banners.'),
        ("What a 404 means", "A 404 error means page not found. Servers send it for a dead link."),
        ("Cloudflare fails", "Cloudflare asked millions to “verify you are human” on Monday."),
        ("Dead links", "When the page you requested is missing, the server answers 404."),
        ("Haiku", "an old silent pond, a frog jumps into the pond, and silence again"),
        ("Logins", "The paper now makes readers log in to read its archive. Few have an account."),
    ],
)
def test_a_short_article_is_kept_whatever_its_topic(title, text):
    page = read(f"{MENU}{BANNER}<article><h1>{title}</h1><p>{text}</p></article>{SCRIPT}")
    assert text in page.content
    assert (page.title, page.problem, page.needs_browser) == (title, None, False)
    markdown = read_markdown(f"# {title}\n\n{text}")
    assert (markdown.title, markdown.content) == (title, f"# {title}\n\n{text}")


@pytest.mark.parametrize("frame", ["", MENU + FOOTER, BANNER, "<p>Loading...</p>"])
def test_a_shell_needs_a_browser_and_keeps_its_description(frame):
    page = read(f'{frame}<div id="root"></div>{SCRIPT}', '<meta name=description content="Hi">')
    assert (page.content, page.needs_browser, page.description) == (None, True, "Hi")


def test_an_empty_page_without_scripts_needs_no_browser():
    assert (read("").problem, read("").needs_browser) == ("no article text", False)


def test_an_error_page_has_no_description():
    head = '<title>Page not found | Gazette</title><meta name="description" content="Daily news">'
    page = read("<h1>404</h1><p>Our cat has eaten it.</p>", head)
    assert (page.problem, page.description) == ("an error page", None)


def test_metadata_comes_from_linked_data():
    article = {"@type": "NewsArticle", "author": [{"@id": "#a"}], "datePublished": "2024-03-05"}
    data = json.dumps({"@graph": [article, {"@id": "#a", "name": "Ann Lee"}]})
    head = (
        f'<title>Bridge reopens | Gazette</title><script type="application/ld+json">{data}</script>'
    )
    page = read(f"<p>{STORY}</p>", head)
    assert (page.title, page.author, page.date) == ("Bridge reopens", "Ann Lee", "2024-03-05")


def test_metadata_comes_from_the_byline():
    page = read(f'<p class="byline">By Ann Lee</p><time>March 5, 2024</time><p>{STORY}</p>')
    assert (page.author, page.date) == ("Ann Lee", "2024-03-05")


@pytest.mark.parametrize(
    ("header", "start", "codec"),
    [
        ("text/html; charset=koi8-r", "", "koi8-r"),
        ("text/html", '<meta charset="windows-1251">', "cp1251"),
        ("application/xhtml+xml", '<?xml version="1.0" encoding="koi8-r"?>', "koi8-r"),
        ("", "", "utf-16"),
    ],
)
def test_a_declared_charset_reads_right(header, start, codec):
    text = "Мост открыли в понедельник после ремонта."
    assert read_page(f"{start}<p>{text}</p>".encode(codec), header, URL).content == text


def test_deep_nesting_is_read_or_refused():
    assert read("<div>" * 1000 + f"<p>{STORY}</p>").content == STORY
    assert "nested" in read("<div>" * 50_000 + STORY).problem


def test_other_media():
    assert read_page(b"One\x00 line.\r\nTwo.", "text/plain", URL).content == "One line.\nTwo."
    assert read_page(b"\x89PNG", "image/png", URL).problem == "not an article (image/png)"


def test_pdfs():
    pdf = b"""%PDF-1.4
1 0 obj <</Type/Catalog/Pages 2 0 R>> endobj
2 0 obj <</Type/Pages/Kids[3 0 R]/Count 1>> endobj
3 0 obj <</Type/Page/Parent 2 0 R/MediaBox[0 0 300 300]/Contents 4 0 R>> endobj
4 0 obj <</Length 41>> stream
BT /F1 12 Tf 20 200 Td (Tides rise) Tj ET
endstream endobj
5 0 obj <</Title(Tides)/Author(Ann Lee)>> endobj
trailer <</Root 1 0 R/Info 5 0 R>>"""
    page = read_page(pdf, "application/octet-stream", URL)
    assert (page.title, page.author, page.content) == ("Tides", "Ann Lee", "Tides rise")
    assert read_page(pdf[:20], "application/pdf", URL).problem == "a broken PDF"
    blank, saved = pypdfium2.PdfDocument.new(), io.BytesIO()
    blank.new_page(100, 100)
    blank.save(saved)
    assert "without text" in read_page(saved.getvalue(), "", URL).problem


def test_a_text_post_keeps_paragraphs_and_code():
    html = "It&#x27;s <i>new</i>.<p>Try:<p><pre><code>  a &lt; b\n  c\n</code></pre>Thanks"
    assert read_fragment(html) == "It's new.\n\nTry:\n\n  a < b\n  c\n\nThanks"
    assert read_fragment("<p>") is None


def test_cut_ends_at_a_word():
    assert [cut("one two three", n) for n in (2, 6, 7, 13)] == [
        "on",
        "one",
        "one two",
        "one two three",
    ]


def test_any_markup_gives_content_or_a_problem():
    pieces = ["<p>", "<h1>", "<title>", "</title>", "<frameset>", "\0", "&#xD800;", " | ", STORY]
    pieces += [MENU, BANNER, SCRIPT, "<time>", "<table>", '<meta name="author" content=" ">']
    rng = random.Random(1)
    for _ in range(200):
        page = read("".join(rng.choices(pieces, k=rng.randrange(10))))
        assert (page.content is None) != (page.problem is None)
        for value in (page.title, page.content, page.author):
            assert value is None or (value.strip() and b"\0" not in value.encode())


def test_an_unmarked_banner_after_a_short_article_does_not_hide_it():
    banner = "We use cookies to improve your experience and to show personalised ads. " * 3
    assert STORY in read(f"<p>{STORY}</p><div><p>{banner}</p></div>{SCRIPT}").content


@pytest.mark.parametrize("when", [", 3 March 2026", " on March 3, 2026", " | 03.03.2026"])
def test_a_byline_may_hold_the_date(when):
    found = Metadata(LexborHTMLParser(f'<p class="byline">By Ann Lee{when}</p>'))
    assert (found.author, found.date) == ("Ann Lee", "2026-03-03")
