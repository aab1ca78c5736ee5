"""The few words whose part in a name cannot be told from how rare they are."""

from crawlsuite.matching.sounds import fold, stem


def _folded(words: str) -> frozenset[str]:
    return frozenset(map(spelling, words.split()))


# Grammar, packaging and the words that a shop puts on everything.
_FILLER_WORDS = (
    "с со и в из на для по чай чая чайный напиток листовой весовой рассыпной развес вес китайский "
    "элитный упаковка уп пачка пакет фасовка фасованный г гр год года урожай арт артикул "
    "вкус аромат добавки кусочки лепестки цветы the and with of for by tea loose leaf "
    "mit und fur von avec et pour de du des con para di della per met voor dla ze oraz"
)
FOR = frozenset("for fits compatible für passend pour para per voor dla для".split())  # noqa: SIM905
NEGATIONS = "un", "non", "nie", "ne", "de", "ent", "не", "без", "bez"
WITHOUT = frozenset("without ohne sans sin senza zonder bez без".split())  # noqa: SIM905
LACKING = WITHOUT | frozenset("no non not free frei zero 0".split())  # noqa: SIM905
FILLERS = frozenset(map(stem, _FILLER_WORDS.split()))

_TRANSLATED = (
    "herbal:травяной "
    "milk:молочный milky:молочный молоко:молочный mint:мята ginger:имбирь thyme:чабрец "
    "lemon:лимон cinnamon:корица strawberry:клубника клубничный:клубника raspberry:малина "
    "cherry:вишня peach:персик honey:мед ginseng:женьшень chamomile:ромашка ripe:шу raw:шэн "
    "мятный:мята первый:1 второй:2 first:1 second:2 премиальный:премиум"
)
# Closed classes, without accents. A line holds one meaning; + stands for an adjective's endings.
_COLOURS = """
black blk schwarz+ noir+ negr+ nero nera zwart+ czarn+ cern+ preto preta svart черный чорний
white wht weiss+ blanc+ bianc+ wit witte biał+ bily bila bile branc+ белый
red rot+ rouge+ roj+ ross+ rood rode czerwon+ cerven+ vermelh+ красный
green grun+ gruen+ vert+ verde+ groen+ zielon+ zelen+ зеленый
blue blau+ bleu+ azul+ blu blauw+ niebiesk+ modr+ синий голубой
yellow gelb+ jaune+ amarill+ giall+ geel gele zołt+ zlut+ amarel+ желтый
grey gray grau+ gris+ grigi+ grijs szar+ sedy seda sede cinza серый
silver silber silbern+ argent+ plata platead+ zilver+ srebrn+ stribrn+ серебристый серебряный
gold golden+ dore+ dorad+ oro goud+ złot+ zlat+ золотой золотистый
brown braun+ marron+ brun+ bruin+ brazow+ hned+ коричневый
pink rosa roze rozow+ ruzov+ розовый
purple violet+ violett+ lila viola morad+ paars fioletow+ fialov+ фиолетовый
beige bezow+ bezov+ бежевый
navy marineblau dunkelblau granatow+
cyan cian ciano azurov+
magenta purpurov+ пурпурный
"""
_WEARERS = """
men mens man male herren homme+ hombre+ uomo heren mesk+ pansk+ masculin+ мужской
women womens woman wmns ladies female damen femme+ mujer+ donna dames damsk+ feminin+ женский
kids kid child children childrens kinder enfant+ ninos bambin+ dzieciec+ detsk+ детский
"""
_CONDITIONS = """
used preowned gebraucht+ usad+ usat+ gebruikt+ uzywan+ pouzity pouzita pouzite подержанный
refurbished renewed restored reconditioned remanufactured generaluberholt+ reconditionne+
reacondicionad+ ricondizionat+ odnowion+ repasovan+ obnoveny восстановленный
"""
_IMITATIONS = "compatible+ compatibil+ kompatibel kompatibl+ kompatybiln+ kompatibilni zamiennik"
_ROMAN = {"ii": "2", "iii": "3", "iv": "4", "vi": "6", "vii": "7", "viii": "8", "ix": "9"}
_ENDINGS = ("", "a", "e", "i", "o", "y", "s", "as", "es", "os", "er", "en", "em", "ie", "ej", "ou")


def _meanings(lines: str) -> dict[str, str]:
    return {
        stem(word.rstrip("+") + ending): line.split()[0]
        for line in lines.strip().splitlines()
        for word in line.split()
        for ending in (_ENDINGS if word.endswith("+") else ("",))
    }


COLOURS, WEARERS = _meanings(_COLOURS), _meanings(_WEARERS)
SECOND_HAND = frozenset(_meanings(_CONDITIONS))
IMITATIONS = frozenset(_meanings(_IMITATIONS))
_SYNONYMS = {
    **{stem(word): meaning for word, meaning in (pair.split(":") for pair in _TRANSLATED.split())},
    **COLOURS,
    **WEARERS,
    **_ROMAN,
    **dict.fromkeys(SECOND_HAND, "refurbished"),
}
# Each makes another model of the one that it follows.
EDITIONS = frozenset(
    "pro max plus mini lite ultra slim se fe xl ti gtx junior zero evo refill".split()  # noqa: SIM905
)


def spelling(word: str) -> str:
    """One key for a word without accents, and for those known to mean the same."""
    return fold(_SYNONYMS.get(stem(word), word))


# A name may leave these out, but two that choose differently within one line disagree.
_CHOICES = (
    ("улун", "пуэр"),
    ("шу", "шэн"),
    ("bop", "fbop", "gfop", "tgfop", "ftgfop", "sftgfop", "opa", "ctc"),
    ("молотый", "зернах", "растворимый"),
)
CHOICES = {
    word: (line, n)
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
