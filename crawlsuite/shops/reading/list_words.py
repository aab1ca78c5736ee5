"""What shops call the parts of their listings. All match lower case."""

import re
from functools import lru_cache

from crawlsuite.extract.currencies import SIGN
from crawlsuite.extract.numbers import NUMBER
from crawlsuite.extract.stock import read_stock
from crawlsuite.shops.reading import words

_SIGN_ALONE = re.compile(SIGN, re.IGNORECASE)
# In any case. The sign may be on a line of its own.
SUM = re.compile(
    rf"(?<![^\W_])(?:{SIGN})\.? ?{NUMBER}|{NUMBER}(?:[.,][-–])? ?(?:{SIGN})(?![^\W_])"
    rf"|^(?:{SIGN})\.?\n{NUMBER}|^{NUMBER}\n(?:{SIGN})\.?$",
    re.IGNORECASE | re.MULTILINE,
)
BARE_SUM = re.compile(r"\d[\d\s.,'’]{0,14}[-–]?")
NO_PRICE = re.compile(
    r"(?:call|ask|contact us|e-?mail|log ?in|sign ?in|register) (?:us )?(?:for|to (?:see|view))"
    r" (?:the |a |our )?pric|price (?:up)?on (?:request|application)|request a (?:price|quote)$"
    r"|preise? (?:auf anfrage|nach (?:anmeldung|login))|prix sur demande|prezzo su richiesta"
    r"|consultar precio|precio a consultar|sob consulta|prijs op aanvraag|cena na (?:zapyt|dotaz)"
    r"|по запросу|цен\w уточн|за запитом"
)
CART_CONTROL = re.compile(r"add[-_]?(?:to|2)[-_]?(?:cart|basket|bag)|(?:cart|basket)[-_/]add")
NOT_A_PRODUCT_URL = re.compile(
    r"add[-_]?to[-_]?(?:cart|basket|bag|wish|compare)|[?&](?:action|add)=|wish_?list"
    r"|[/=_](?:cart|basket|checkout|compare|login|account)(?:[/?&.]|$)"
    r"|/(?:collections|(?:product-)?(?:category|tag)|brands?|members|author)/[^/?]+/?(?:\?|$)"
    r"|/(?:blogs?|news)/"
    r"|\.(?:jpe?g|png|gif|webp|pdf)(?:\?|$)|^https?://[^/]+/?(?:index\.\w+)?$"
)
NOT_A_PRODUCT_CLASS = re.compile(
    r"(?<![a-z])(?:brand|vendor|manufacturer|logo|wishlist|compare|rating|reviews?|breadcrumbs?)"
    r"(?:[-_](?:name|link|title|logo))?(?:\s|$)"
)
CARD_CLASS = re.compile(r"(?<![a-z])(?:card|item|tile)(?:\s|$)")
TILE_COUNT = re.compile(
    r"^\(?\d+ (?:products|produkte|produits|prodotti|productos|товар\w*)\)?$", re.M
)
_CONTROL = re.compile(
    rf"\W*\d?\d?|[\W\d]*\(\d+\)|\W*(?:{words.BUY.pattern}|(?:read |learn )?more\b|details|view\b"
    r"|quick ?(?:view|shop)|(?:choose|select) options?|compare|sign up|subscribe|shop (?:now|all)"
    r"|see\b|mehr\b|подробнее|(?:zzgl|plus|excl|inkl|incl)\b|versand|shipping|delivery"
    r"|\d+ reviews?).{0,16}"
)
SIDE_CLASS = re.compile(
    r"side-?box|(?:left|right)box|mega-?menu|dropdown|drawer|best-?sell"
    r"|slider|swiper|slick|splide|(?<![a-z])owl-"
)
# These also name the layouts that have such a column, and the wide column beside it.
COLUMN_CLASS = re.compile(
    r"(?<![a-z])(?:side(?:-?bar)?|aside)(?![a-z])|col(?:umn)?[-_]?(?:left|right)"
    r"|(?:left|right)[-_]?col"
)

# Pages that are no product's, whatever prices they show.
SERVICE_TITLE = re.compile(
    r"(?:(?:our|general|allgemeine) )?(?:(?:terms|conditions|shipping|delivery|returns?|refunds?"
    r"|payments?|privacy|cookies?|of|use|sale|service|and|policy|notice|info(?:rmation)?|rates"
    r"|costs?|methods|versand(?:kosten)?|lieferung|zahlung|und|livraisons?|retours|paiement|et"
    r"|доставка|оплата|возврат|и)(?:[\s&,/]+|$)){1,6}"
    r"|about us|contact(?: us)?|faqs?|site ?map|log ?in|sign ?in|my account|create an account"
    r"|welcome, please sign in|(?:down for |under )?maintenance\W*|(?:page )?not found|agb"
    r"|impressum|datenschutz\w*|kontakt|mentions légales|conditions générales.*|контакты|о нас"
)
ABOUT_A_PRODUCT_TITLE = re.compile(
    r"(?:(?:customer|product) )?reviews?(?: for| of|:|$)|(?:write|add) (?:a|your) review"
    r"|ask a question|(?:tell|e-?mail(?: to)?) a friend|(?:bewertungen|avis) (?:für|zu|sur) "
    r"|отзывы\b"
)
ABOUT_A_PRODUCT_URL = re.compile(
    r"[/=](?:(?:product|customer|write|add)[-_]?(?:a[-_])?)?"
    r"(?:reviews?(?:[-_](?:write|info))?|otzyvy|ask[-_]a[-_]question|tell[-_]a[-_]friend)"
    r"(?:[/?&.]|$)"
)
_NEWS_SUM = re.compile(r"\d ?(?:[BK]|bn|[mb]illions?)\b")
_TAG_WORDS = 3  # Beside the sum. With more it is a headline or a sentence.


@lru_cache(maxsize=4096)
def is_control(text: str) -> bool:
    """Whether a link's text says what to do, and not what the product is."""
    label = text.strip().lower()
    return bool(_CONTROL.fullmatch(label) or (len(label) < 40 and NO_PRICE.match(label)))


@lru_cache(maxsize=8192)  # A shop's pages repeat the same menus.
def is_offer(text: str) -> bool:
    """Whether a short piece of text, in any case, is a price tag or stands in for one."""
    text = " ".join(text.split())
    if any(map(str.isdigit, text)):
        rest, sums = SUM.subn("", text)
        return bool(sums) and len(rest.split()) <= _TAG_WORDS and not _NEWS_SUM.search(text)
    label = text.lower()
    return bool(words.BUY.match(label) or NO_PRICE.search(label)) or (
        len(label.split()) <= _TAG_WORDS and read_stock(label) is not None
    )


def is_split_sum(first: str, second: str) -> bool:
    """Whether two pieces of text are a sign and its number, in either order."""
    sign, number = (second, first) if first[:1].isdigit() else (first, second)
    return number[:1].isdigit() and bool(BARE_SUM.fullmatch(number) and _SIGN_ALONE.fullmatch(sign))
