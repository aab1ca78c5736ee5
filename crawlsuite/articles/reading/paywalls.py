"""Tells the free opening of a paid story from a whole story."""

import re

from selectolax.lexbor import LexborHTMLParser

from crawlsuite.articles.reading.metadata import Metadata
from crawlsuite.extract.markup import clean

# In lower case. `~` stands for a few words. A plug offers other stories; a wall offers this one.
_PROMPT = re.compile(
    (
        r"(subscri|log ?in|sign (in|up)|register|account|member|upgrade|trial)~to "
        r"((continue|keep|finish) reading(?! (our|stories|articles))|continue ?([.!]|$)"
        r"|(read|unlock|access|view|see) (the (rest|full|whole|entire)|this (article|story|post)))"
        r"|^to (continue|keep) reading~(subscri|log ?in|sign|register|account|member)"
        r"|^(continue|keep) reading~(subscription|trial|account)"
        r"|^(the rest of )?this (\w+ )?(article|content|story|post) is~(for|to) (\w+ ){0,2}"
        r"(subscribers|members)|^unlock (this|the full) (article|story|post)"
        r"|you('ve| have) (reached|used)~(limit|all)~(article|stor)"
        r"|чтобы (продолжить чтение|дочитать|прочитать~(целиком|полностью))"
        r"|(статья|материал|текст|продолжение)~только~подписчик"
        r"|um weiterzulesen|weiterlesen mit|(artikel|inhalt)~(nur|exklusiv) für abonnenten"
        r"|(article|suite)~réservée? (aux|à nos) abonnés|pour lire la suite|il vous reste~à lire"
        r"|para (seguir|continuar) (leyendo|lendo)|(artículo|contenido)~exclusivo para suscriptores"
        r"|per continuare a leggere|(登录|订阅|付费)后~(全文|继续阅读)"
    ).replace("~", ".{0,50}?")
)
_WALLS = ", ".join(
    f'[{key}*="{name}" i]' for key in ("class", "id") for name in ("paywall", "regwall")
)
_OFFER = re.compile(r"subscri|member|log ?in|sign in|abonn|suscr|подпис|订阅", re.IGNORECASE)
_WAY_IN = re.compile(r"^already (a (paid )?(subscriber|member)|subscribed)\?", re.I | re.M)
_UNSEEN = (
    "script, style, template, noscript, nav, body > footer, blockquote, q, [hidden], "
    '[style*="display:none"], [style*="display: none"]'
)
_LINES = "p, div, li, h1, h2, h3, h4, h5, section, aside"
_CUT = re.compile(r"(…|\.\.\.)\W{0,2}$")
_WORD = re.compile(r"[\u3040-\u9fff]|[^\s\u3040-\u9fff]+")

# Of the number of words that the page declares.
_LEAST_SHARE, _WHOLE_SHARE = 0.5, 0.9

# In characters.
_SHORT = 1200
_LONGEST_TEASER = 5000
_LONGEST_PROMPT = 250
_SHORTEST_SEQUEL = 500


def is_teaser(html: str, text: str, about: Metadata) -> bool:
    """Whether `text`, which was read from `html`, stops at a paywall."""
    if len(text) > _LONGEST_TEASER and not about.is_paid:
        return False
    share = len(_WORD.findall(text)) / about.word_count if about.word_count else None
    if about.is_paid and (_CUT.search(text) or (share and share < _LEAST_SHARE)):
        return True
    if share and share > _WHOLE_SHARE:
        return False
    tree = LexborHTMLParser(html)
    for node in reversed(tree.css(_UNSEEN)):
        node.decompose()
    walls = [clean(node.text(separator=" ")) or "" for node in tree.css(_WALLS)]
    if any(_story_in(wall, text) >= _SHORTEST_SEQUEL for wall in walls if not _OFFER.search(wall)):
        return False  # The paid part was served, for a script to hide.
    if len(text) < _SHORT or _CUT.search(text):
        offers = (wall for wall in walls if len(wall) < _SHORT and _OFFER.search(wall))
        if about.is_paid or any(offers) or _WAY_IN.search(text):
            return True
    return ends_at_prompt(_lines(tree), text)


def ends_at_prompt(lines: list[str], text: str) -> bool:
    """Whether one of a page's lines asks the reader to pay, with no more of the story after it."""
    prompts = [number for number, line in enumerate(lines) if _is_prompt(line)]
    return bool(prompts) and _story_in(" ".join(lines[prompts[-1] + 1 :]), text) < _SHORTEST_SEQUEL


def _lines(tree: LexborHTMLParser) -> list[str]:
    for node in tree.css(_LINES):
        node.insert_before("\0")
        node.insert_after("\0")
    return [" ".join(line.split()) for line in (tree.body.text() if tree.body else "").split("\0")]


def _is_prompt(line: str) -> bool:
    if len(line) > _LONGEST_PROMPT:
        return False
    unquoted = re.split('["“«„]', line, maxsplit=1)[0].lower().replace("’", "'")
    return bool(_PROMPT.search(unquoted.lstrip("#* ")))


def _story_in(part: str, text: str) -> int:
    """How much of the story stands in a part of the page."""
    return sum(len(line) for line in text.splitlines() if line in part and not _OFFER.search(line))
