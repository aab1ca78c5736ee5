"""Reads a fetched page: its article, or the reason why it has none."""

import re
from itertools import accumulate

from selectolax.lexbor import LexborHTMLParser, LexborNode

from crawlsuite.articles.reading.body import article_body
from crawlsuite.articles.reading.documents import read_pdf
from crawlsuite.articles.reading.language import find_language
from crawlsuite.articles.reading.markdown import first_heading, tidy, without_menus
from crawlsuite.articles.reading.metadata import Metadata
from crawlsuite.articles.reading.notices import (
    Notice,
    find_notice,
    has_prose,
    is_error_title,
    opens_with_error,
)
from crawlsuite.articles.reading.outcome import Reading
from crawlsuite.articles.reading.paywalls import ends_at_prompt, is_teaser
from crawlsuite.extract.decoding import text_of_bytes
from crawlsuite.extract.markup import clean, text_pieces

MAX_DEPTH = 5000  # The parser's time grows with the square of the depth.

_NO_TEXT = "no article text"
_SHELL = "an empty JavaScript shell"
_HTML_TYPES = ("text/html", "application/xhtml+xml")
_TEXT_TYPES = ("text/plain", "text/markdown", "text/x-markdown")
_UNSTATED_TYPES = ("", "application/octet-stream", "binary/octet-stream")
_PDF = re.compile(rb"\s*%PDF-")
_HTML = re.compile(r"\s*<(?:!|\?xml|(?:html|head|body|meta|title|div|p|h1|article)\b)", re.I)
_CONTAINER_TAG = re.compile(
    r"<(/?)(?:div|section|article|main|aside|blockquote|center|figure|[uod]l|table|span)[\s>]", re.I
)
_PROGRAMS = 'script:not([type]), script[type*="javascript"], script[type="module"]'
_FRAME = (
    "nav, footer, aside, button, select, dialog, body > header, a:not(p a, h1 a), "
    '[role="navigation"], [role="dialog"], [role="progressbar"], '
    ':is(div, section):is([id*="cookie" i], [class*="cookie" i], [id*="consent" i], '
    '[class*="consent" i], [id*="footer" i], [class*="footer" i]):not(:has(h1, article, main))'
)
_LINES = "p, div, li, br, h1, h2, h3, h4, td, label, button, a:not(p a), center"
_SHORT_TEXT = 600  # Characters. With less, the extractor may have had only the frame to pick from.


def read_page(body: bytes, content_type: str, url: str) -> Reading:
    """`content_type` is the raw header, and may be empty."""
    media = re.split("[;,]", content_type)[0].strip().lower()
    if _PDF.match(body) or (media == "application/pdf" and not body.lstrip().startswith(b"<")):
        pdf = read_pdf(body)
        language = find_language(pdf.text)
        return Reading(
            pdf.title, pdf.text, author=pdf.author, problem=pdf.problem, language=language
        )
    if media in (*_HTML_TYPES, *_TEXT_TYPES, *_UNSTATED_TYPES, "application/pdf"):
        text = text_of_bytes(body, content_type)
        if media in _HTML_TYPES or (media not in _TEXT_TYPES and _HTML.match(text)):
            return _read_html(text, url)
        if media in ("", *_TEXT_TYPES) and not ("\x00" in text and not media):
            return read_markdown(text)
    return Reading(problem=f"not an article ({clean(media) or 'binary data'})")


def read_markdown(markdown: str) -> Reading:
    """The text as it is, unless it is a notice."""
    content = tidy(markdown) or ""
    title = first_heading(content)
    words = without_menus(content)
    if notice := find_notice(words, title):
        return Reading(problem=notice.value)
    if not words:
        return Reading(problem=_NO_TEXT)
    teaser = ends_at_prompt(words.splitlines(), words)
    return Reading(title, content, language=find_language(words), is_teaser=teaser)


def read_fragment(html: str) -> str | None:
    """The text of a post whose paragraphs are separated by bare `<p>` tags."""
    if _is_too_deep(html):
        return None
    tree = LexborHTMLParser(tidy(html) or "")
    tree.strip_tags(["script", "style"])
    for node in tree.css("p, pre, br"):
        node.insert_before("\n" if node.tag == "br" else "\n\n")
        if node.tag == "pre":
            node.insert_after("\n\n")
    return tidy(re.sub(r"\n{3,}", "\n\n", tree.text()))


def _read_html(html: str, url: str) -> Reading:
    if _is_too_deep(html):
        return Reading(problem=f"elements nested more than {MAX_DEPTH:,} deep")
    tree = LexborHTMLParser(html)
    about = Metadata(tree, url)
    titles = (about.tab_title, about.heading)
    body = article_body(tree, url)
    text = tidy(body.text) or ""
    problem: str | None = find_notice(text, *titles)
    if problem or len(text) < _SHORT_TEXT or is_error_title(*titles):
        problem = _diagnose(LexborHTMLParser(html), text, titles, problem)
    if problem in (Notice.ERROR, Notice.CHALLENGE):
        return Reading(problem=str(problem), needs_browser=problem == Notice.CHALLENGE)
    description = about.description
    return Reading(
        title=about.title,
        content=None if problem else text,
        markdown=None if problem else tidy(body.markdown),
        description=None if description and find_notice(description) else description,
        author=about.author,
        date=about.date,
        problem=problem and str(problem),
        needs_browser=problem in (_SHELL, Notice.SCRIPT),
        is_teaser=not problem and is_teaser(html, text, about),
        language=None if problem else find_language(text),
        canonical=about.canonical,
        is_declared_story=about.is_declared_story,
    )


def _diagnose(
    tree: LexborHTMLParser, text: str, titles: tuple[str | None, ...], notice: str | None
) -> str | None:
    """What is wrong with a page that looks doubtful, judging by all that is inside its frame."""
    if notice in (Notice.ERROR, Notice.CHALLENGE, Notice.SCRIPT):
        return notice
    scripted = tree.css_first(_PROGRAMS) is not None
    fallback = "\n".join(node.text(separator=" ") for node in tree.css("noscript"))
    for node in tree.css(_LINES):
        node.insert_before("\n")
        node.insert_after("\n")
    whole = _shown(tree.body, set())
    inside = _shown(tree.body, {node.mem_id for node in tree.css(_FRAME)})
    if is_error_title(*titles) and opens_with_error(inside):
        return Notice.ERROR
    if (found := find_notice(inside, *titles)) and (found != Notice.COOKIES or not scripted):
        return found
    if has_prose(inside) and not found:
        return notice or (None if text else _NO_TEXT)
    if notice == Notice.LOGIN:
        return notice
    if scripted:
        return _SHELL
    if notice := notice or find_notice(fallback) or find_notice(whole):
        return notice
    return None if text and inside.strip() and text not in titles else _NO_TEXT


def _shown(root: LexborNode | None, hidden: set[int]) -> str:
    pieces = text_pieces(root, lambda node: node.mem_id in hidden) if root else ()
    lines = "".join(p if p == "\n" else p.replace("\n", " ") for p in pieces).split("\n")
    return "\n".join(filter(None, map(clean, lines)))


def _is_too_deep(html: str) -> bool:
    if html.count("<") <= MAX_DEPTH:
        return False
    steps = (-1 if closing else 1 for closing in _CONTAINER_TAG.findall(html))
    return max(accumulate(steps, lambda depth, step: max(depth + step, 0)), default=0) > MAX_DEPTH
