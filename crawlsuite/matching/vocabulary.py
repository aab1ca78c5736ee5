"""The few words whose part in a name cannot be told from how rare they are."""

from crawlsuite.matching.sounds import fold, stem


def _folded(words: str) -> frozenset[str]:
    return frozenset(map(fold, words.split()))


# Grammar, packaging and the words that a shop puts on everything.
_FILLER_WORDS = (
    "с со и в из на для по чай чая чайный напиток листовой весовой рассыпной развес вес китайский "
    "элитный упаковка уп пачка пакет фасовка фасованный г гр год года урожай арт артикул "
    "вкус аромат добавки кусочки лепестки цветы the and with of for by tea loose leaf"
)
FILLERS = frozenset(map(stem, _FILLER_WORDS.split()))

_TRANSLATED = (
    "green:зеленый black:черный white:белый red:красный yellow:желтый herbal:травяной "
    "milk:молочный milky:молочный молоко:молочный mint:мята ginger:имбирь thyme:чабрец "
    "lemon:лимон cinnamon:корица strawberry:клубника клубничный:клубника raspberry:малина "
    "cherry:вишня peach:персик honey:мед ginseng:женьшень chamomile:ромашка ripe:шу raw:шэн "
    "мятный:мята первый:1 второй:2 first:1 second:2 премиальный:премиум"
)
SYNONYMS = {
    stem(word): fold(meaning) for word, meaning in (pair.split(":") for pair in _TRANSLATED.split())
}

# A name may leave these out, but two that choose differently within one line disagree.
# What China calls red tea is black elsewhere.
_CHOICES = (
    ("зеленый", "черный красный", "белый", "желтый"),
    ("улун", "пуэр"),
    ("шу", "шэн"),
    ("bop", "fbop", "gfop", "tgfop", "ftgfop", "sftgfop", "opa", "ctc"),
    ("молотый", "зернах", "растворимый"),
)
CHOICE_MASKS = [0xFF << 8 * line for line in range(len(_CHOICES))]
CHOICE_BITS = {
    word: 1 << 8 * line + n
    for line, options in enumerate(_CHOICES)
    for n, option in enumerate(options)
    for word in _folded(option)
}

KINDS = _folded("зеленый черный белый красный желтый травяной фруктовый улун пуэр")
ASIDES = KINDS | _folded(
    "индийский японский цейлонский тайваньский кенийский китай индия япония тайвань "
    "ароматизированный крупнолистовой байховый натуральный классический прессованный "
    "связанный блин банка кофе сбор"
)

# Each makes another product of a plain one.
FLAVOURS = _folded(
    "жасмин мята чабрец лимон имбирь манго вишня малина облепиха лаванда корица апельсин "
    "брусника мелисса клубника земляника персик ваниль карамель шоколад кокос ананас черника "
    "смородина клюква османтус лотос женьшень мандарин маракуйя саусеп шиповник миндаль роза "
    "яблоко груша дыня лайм гранат vanilla caramel chocolate coconut lavender decaf"
)
