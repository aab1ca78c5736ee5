"""What a product's name says about which product it is."""

import re
import unicodedata
from functools import lru_cache
from typing import NamedTuple

from crawlsuite.matching.sounds import fold, stem
from crawlsuite.matching.vocabulary import FILLERS, FOR, spelling

LONGEST_NAME = 300  # Characters. What follows is a description, and slow to embed.

_NUMBER = r"(?:\d/\d+|\d{1,2} 000|\d+(?:[.,]\d+)?)"
_UNIT = (
    r"(?:кг|гр?|(?:кило)?грамм?\w*|мл|л|литр\w*|шт|штук\w?|пак|пакет\w*|пир|пирамид\w+|саше"
    r"|капсул\w?|kgs?|gr?|grams?|ml|l|lit(?:er|re)s?|(?:fl\.? ?)?oz|ounces?|lbs?|pounds?"
    r"|pcs|szt|stk|stück|ks|ct|count|(?:tea ?)?bags|sachets|pyramids)"
)
_TIMES = r"\.? ?(?:[xх×*]|по) ?"
_NO_WEIGHT = r"(?:19[5-9]\d|20(?!00)\d\d) ?г|(?-i:[345]G)"  # A year, or a phone's network.
_PACK_SIZE = re.compile(
    rf"(?=\d)(?<![^\W_])(?!{_NO_WEIGHT})(?:\d+ ?{_UNIT}?{_TIMES})?"
    rf"{_NUMBER}[ -]?{_UNIT}(?:{_TIMES}\d+(?: ?{_UNIT})?)?(?![^\W_])",
    re.IGNORECASE,
)
_PLUS = re.compile(r"(?<=[^\W_])\+(?![\w+])")  # An S10+ is an S10 Plus, and no S10.
_THOUSANDS = re.compile(r"(?<=\d)[ ,.](?=000\b)")
_ACCENT = re.compile(r"(?<=[a-z])[\u0300-\u036f]+|[\u0301'’`®™]")
_SIGNS = re.compile(r"['’`®™]")
_WORD = re.compile(r"\d+(?:[.,]\d{1,2}(?!\d))?|[^\W\d_]+")
_NOT_ALPHANUMERIC = re.compile(r"[\W_]+")
_CODE = re.compile(r"(?=.*\d)(?=.*[a-z])[a-z\d]{4,}|\d{5,}")
_MEASURE = re.compile(r"\d+(?:[kmgt]?(?:b|hz)|[cm]m|in|inch|ft|w|v|mp|rpm|pin|bit|port|th)")
_LATIN_TWINS = str.maketrans("авекмнорстух", "abekmhopctyx")


class Term(NamedTuple):
    key: str  # The same for every spelling of the word.
    written: str
    code: str | None = None  # That it is a part of.


def normalise(text: str) -> str:
    text = text[:LONGEST_NAME].casefold()
    if not text.isascii():
        bare = _ACCENT.sub("", unicodedata.normalize("NFD", text.replace("№", " ")))
        return unicodedata.normalize("NFKC", bare).replace("ё", "е")
    return text.replace("'", "")


def written_name(name: str) -> str:
    """The name without its pack size. It keeps its accents, which a language model needs."""
    bare = _SIGNS.sub("", name[:LONGEST_NAME].replace("№", " "))
    bare = _PACK_SIZE.sub(" ", unicodedata.normalize("NFKC", bare))
    return _THOUSANDS.sub("", _PLUS.sub(" plus", bare)).lower()


def plain_name(name: str) -> str:
    """The name's words in lower case, without punctuation or pack size."""
    return _NOT_ALPHANUMERIC.sub(" ", _PACK_SIZE.sub(" ", normalise(name))).strip() or normalise(
        name
    )


def words(text: str) -> list[str]:
    """The telling words and numbers of a normalised text, each in one spelling."""
    return [term.key for chunk in text.split() for term in _chunk_terms(chunk)]


def terms(written: str) -> list[Term]:
    """The telling words and numbers of a name. One made of fillers alone keeps them."""
    telling = [term for chunk in written.split() for term in _chunk_terms(chunk)]
    return telling or [Term(fold(word), word) for word in _WORD.findall(written)]


def terms_before_for(written: str) -> int:
    """How many terms name the thing itself, and not what it is made for."""
    count = 0
    for chunk in written.split():
        if chunk in FOR:
            break
        count += len(_chunk_terms(chunk))
    return count


def codes(text: str) -> list[str]:
    """What looks like a model or article code in a normalised text."""
    return list(dict.fromkeys(filter(None, map(_code, text.split()))))


def compact(text: str) -> str:
    """Shops punctuate codes as they please, and type them in either alphabet."""
    return "".join(map(_compact, text.split()))


@lru_cache(1 << 16)
def _chunk_terms(chunk: str) -> tuple[Term, ...]:
    plain = [(normalise(word) or word, word) for word in _WORD.findall(chunk)]
    telling = [(spelling(bare), word) for bare, word in plain if stem(bare) not in FILLERS]
    return tuple(Term(key, word, _code(chunk)) for key, word in telling)


@lru_cache(1 << 16)
def _compact(chunk: str) -> str:
    return _NOT_ALPHANUMERIC.sub("", chunk).translate(_LATIN_TWINS)


@lru_cache(1 << 16)
def _code(chunk: str) -> str | None:
    code = _compact(chunk)
    return code if _CODE.fullmatch(code) and not _MEASURE.fullmatch(code) else None
