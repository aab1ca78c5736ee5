"""One spelling for a word, whatever its alphabet or ending: Лунцзин and Longjing are lunjin."""

import re
from functools import lru_cache

_ENDING = re.compile(
    r"(?<=[а-я]{3})(?:(?:[ое]в|(?<=[а-я]{3}[^аея])н)?(?:ый|ая|ое|ые|ого|ых|ым)|[ыиая]ми|его|[ое]му|[иое]й|яя"
    r"|[еи]е|[ую]ю|их|[оеи]м|ов|ью|и[яию]|[аяыиеую])$"
)
_LATIN = dict(
    zip(
        "абвгдежзийклмнопрстуфхцчшщыэюя",
        "a b v g d e j z i i k l m n o p r s t u f h ts ch sh sh i e u ia".split(),  # noqa: SIM905
        strict=True,
    )
)
_TO_LATIN = str.maketrans({**_LATIN, "ь": "", "ъ": ""})
# English spelling, pinyin and the Russian way of writing Chinese, brought together. In order.
_RULES = [
    (re.compile(pattern), sound)
    for pattern, sound in (
        (r"tsz|chj|dj|dzh?|zh|z", "j"),
        (r"tch", "ch"),
        (r"ph", "f"),
        (r"(?<=[ktr])h", ""),
        (r"^x(?=[iu])", "s"),
        (r"x", "ks"),
        (r"q(?=i)|^c(?=e|ong)", "ts"),
        (r"c(?!h)|q", "k"),
        (r"ong", "un"),
        (r"ng(?!o)", "n"),
        (r"uo", "o"),
        (r"oo|ou|w|yu", "u"),
        (r"ee|y", "i"),
        (r"ea|ie", "e"),
        (r"(.)\1+", r"\1"),
        (r"(?<=...)s$", ""),
        (r"(?<=...)[aeiou]+$", ""),
    )
]
# Letters that are read one by one, so that no other spelling is the same: C, AAA, XXL.
LABEL = re.compile(r"([a-z])\1{0,3}|x{1,4}[sl]")
_IDLE_ZEROS = re.compile(r"^0+(?=\d)|\.0+$")
_TYA = re.compile(r"тя$")
_VOWELS = re.compile(r"(?<=.)[aeiouh]")


def stem(word: str) -> str:
    return word if word.isascii() else _ENDING.sub("", word)


@lru_cache(1 << 16)
def fold(word: str) -> str:
    """For a lower-case run of letters, or a number."""
    if word[0].isdigit():
        return _IDLE_ZEROS.sub("", word.replace(",", "."))
    if LABEL.fullmatch(word):
        return word
    # Japanese "cha" is written both ways: сенча, сэнтя.
    sound = word if word.isascii() else stem(_TYA.sub("ча", word)).translate(_TO_LATIN)
    for pattern, replacement in _RULES:
        if pattern.search(sound):
            sound = pattern.sub(replacement, sound)
    return sound or word


def skeleton(folded: str) -> str:
    """Transcriptions differ mostly in their vowels. A short word needs them."""
    consonants = _VOWELS.sub("", folded)
    return consonants if len(consonants) >= 3 else folded
