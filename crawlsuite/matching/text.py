"""What a product's name says about which product it is."""

import re
import unicodedata
from functools import lru_cache

from crawlsuite.matching.sounds import fold, stem
from crawlsuite.matching.vocabulary import FILLERS, SYNONYMS

LONGEST_NAME = 300  # Characters. What follows is a description, and slow to embed.

_NUMBER = r"(?:\d/\d+|\d{1,2} 000|\d+(?:[.,]\d+)?)"
_UNIT = (
    r"(?:кг|гр?|(?:кило)?грамм?\w*|мл|л|литр\w*|шт|штук\w?|пак|пакет\w*|пир|пирамид\w+|саше"
    r"|капсул\w?|kgs?|gr?|grams?|ml|l|lit(?:er|re)s?|(?:fl\.? ?)?oz|ounces?|lbs?|pounds?"
    r"|pcs|ct|count|(?:tea ?)?bags|sachets|pyramids)"
)
_TIMES = r"\.? ?(?:[xх×*]|по) ?"
_PACK_SIZE = re.compile(
    rf"(?=\d)(?<![^\W_])(?!(?:19[5-9]\d|20(?!00)\d\d) ?г)(?:\d+ ?{_UNIT}?{_TIMES})?"
    rf"{_NUMBER}[ -]?{_UNIT}(?:{_TIMES}\d+(?: ?{_UNIT})?)?(?![^\W_])"
)
_ACCENT = re.compile(r"(?<=[a-z])[\u0300-\u036f]+|[\u0301'’`®™]")
_WORD = re.compile(r"\d+(?:[.,]\d{1,2}(?!\d))?|[^\W\d_]+")
_NOT_ALPHANUMERIC = re.compile(r"[\W_]+")
_CODE = re.compile(r"(?=.*\d)(?=.*[a-z])[a-z\d]{4,}|\d{5,}")
_MEASURE = re.compile(r"\d+(?:[kmgt]?(?:b|hz)|[cm]m|in|inch|ft|w|v|mp|rpm|pin|bit|port|th)")
_LATIN_TWINS = str.maketrans("авекмнорстух", "abekmhopctyx")


def normalise(text: str) -> str:
    text = text[:LONGEST_NAME].casefold()
    if not text.isascii():
        bare = _ACCENT.sub("", unicodedata.normalize("NFD", text.replace("№", " ")))
        return unicodedata.normalize("NFKC", bare).replace("ё", "е")
    return text.replace("'", "")


def without_size(name: str) -> str:
    return _PACK_SIZE.sub(" ", normalise(name))


def plain_name(name: str) -> str:
    """The name's words in lower case, without punctuation or pack size."""
    return _NOT_ALPHANUMERIC.sub(" ", without_size(name)).strip() or normalise(name)


def words(text: str) -> list[str]:
    """The telling words and numbers of a normalised text, each in one spelling."""
    return [word for chunk in text.split() for word in _chunk_words(chunk)]


def name_words(text: str) -> list[str]:
    """A name made of fillers alone keeps them."""
    return words(text) or [fold(word) for word in _WORD.findall(text)]


def codes(text: str) -> list[str]:
    """What looks like a model or article code in a normalised text."""
    return list(dict.fromkeys(filter(None, map(_code, text.split()))))


def compact(text: str) -> str:
    """Shops punctuate codes as they please, and type them in either alphabet."""
    return "".join(map(_compact, text.split()))


@lru_cache(1 << 16)
def _chunk_words(chunk: str) -> tuple[str, ...]:
    stems = [(word, stem(word)) for word in _WORD.findall(chunk)]
    return tuple(SYNONYMS.get(root) or fold(word) for word, root in stems if root not in FILLERS)


@lru_cache(1 << 16)
def _compact(chunk: str) -> str:
    return _NOT_ALPHANUMERIC.sub("", chunk).translate(_LATIN_TWINS)


@lru_cache(1 << 16)
def _code(chunk: str) -> str | None:
    code = _compact(chunk)
    return code if _CODE.fullmatch(code) and not _MEASURE.fullmatch(code) else None
