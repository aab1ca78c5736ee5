"""Tells goods that hold or bear a measure, such as a kettle, from those that are sold by it.

No list of goods is ever complete, so most signs are in how a thing is described. A wrong yes only
costs a price per unit, while a wrong no would scale a price by a capacity.
"""

import re
from functools import lru_cache
from typing import Literal


def _words(*patterns: str) -> re.Pattern[str]:
    return re.compile(rf"(?<!\w)(?:{'|'.join(patterns)})(?!\w)", re.IGNORECASE)


# Signs that hold for any measure.
_RATING = (
    r"\d{3,4} ?w|(?:12|18|24|110|2[234]0) ?v"  # Neither an oil's "10W-40" nor the Polish "2 w 1".
    r"|\d+(?:[.,]\d+)?[ -]?(?:kw|watts?|к?вт|volts?|m?ah|мач|btu|db|дб|rpm|spin|об/мин"
    r"|(?:obr|u|tr)/min|speeds?|programm?e?s?|программ)"
)
_PURPOSE = (
    r"capacit(?:y|é|à)|capacidad|fassungsvermögen|tragkraft|pojemność|udźwig|вместимость"
    r"|грузоподъ[её]мность|загрузк\w+|нагрузк\w+|(?:front|top|max|wash)[- ]load(?:ing|er)?"
    r"|cordless|rechargeable|électrique|elektryczn[yae]|электрическ\w+|scales?|\w*waage|весы"
)
# For a volume, or a kilogram or more. Languages form the names of tools from a few last parts.
_TOOL = (
    r"\w+ (?:makers?|machines?|dispensers?|processors?|extractors?|press|feeder|pump)"
    r"(?! (?:wash|coffee \d|blend))"
    r"|\w*(?:maschine|kocher|automat|gerät|schrank|trockner|sauger|hantel|löscher|fritteuse)"
    r"|\w{3,}(?:варка|рубка|выжималка|молка|печка|нагреватель|тушитель|сос)"
    r"|^\w{3,}(?:euse|i[eè]re|[ai]dora|etera|arka|ownica)(?<!chartreuse)"
    r"|fridge|refrigerator|freezer(?! bags)|fryer|cooker|blender|juicer|steamer|heater|boiler"
    r"|(?<!screen )washer|dryer|extinguisher|(?:dumb|kettle|bar)bells?|hammer(?<!& hammer)|hoist"
    r"|weighted|weight plates?|medicine ball|lave-linge|haltères?|mancuernas?|pralka|hantle"
    r"|холодильник|машина|гантел[ьи]|гиря"
)
_HOLDER = (
    r"kettles?|teapots?|mugs?|tumblers?|th?ermos?|flasks?|(?:back|day)packs?|rucksacks?|duff[el]{2}"
    r"|suitcase|bouilloire|sac à dos|hervidor|mochila|czajnik|plecak|garnek|чайник|рюкзак|кастрюля"
    r"|термос|кружка|чашка|пиала|гайвань"
)
# For a volume only, since food is weighed in "Steel Cut Oats 1 kg" and "Oven Chips 2 kg".
_MATERIAL = (
    r"stainless|cast[- ]iron|galvani[sz]ed|enamell?ed|stoneware|earthenware|borosilicate"
    r"|tritan|nylon|polyester|insulated|non-?stick|leak-?proof|bpa[- ]free|(?:fold|stack)able"
    r"|collapsible|with (?:\w+ )?(?:lid|handles?|tap|wheels|straw|infuser)|induction"
    r"|edelstahl|gusseisen|porzellan|mit deckel|inox|porcelaine|avec couvercle|inoxidable|con tapa"
    r"|nierdzewn\w+|żeliwn\w+|z pokryw\w+|нержавеющ\w+|чугун\w*|фарфор\w*|эмалированн\w+|с крышкой"
)
_DIMENSION = r"(?:\d+ ?[x×х] ?)*\d+(?:[.,]\d+)? ?(?:cm|см)"
_VESSEL = (
    r"\w*(?:(?<!ein)topf|kanne|rucksack|tasche|behälter|tonne|eimer|kessel|koffer|bräter)"
    r"|^\w{3,}(?:ница|nica|oir|ateur)|aquarium(?! [a-z])|tank|butt|oven|microwave|печь|urn|fountain"
    r"|(?:sauce|stock) ?(?:pan|pot)|cooler|bin(?! \d+ \w{4})|planter|pitcher|carafe|decanter|shaker"
    r"|sprayer|compressor|vacuum|(?:de)?humidifier|stand mixer|casserole|wok|bowl|vase|basket"
    r"|pannier|(?:wine|beer|pint|shot) glass(?:es)?|(?:trash|garbage) bags?"
    # Goods also come in these, so they count only after a word for their use.
    r"|(?:storage|lunch|cool|food|sports|drinks|water(?<!\w water)|baby|dry|watering|jerry|trash"
    r"|plant|flower|mop|measuring|filter|empty|reusable|travel) "
    r"(?:bag|bottle|box|bucket|can|container|cup|jar|jug|pot|tub)"
)
# Where the thing itself is named first, a container is sold empty unless it is one "of" something.
_LEADING_CONTAINER = (
    r"^(?:бутылка|банка|ведро|бак|бочка|канистра|контейнер|ёмкость|кувшин|стакан|бокал|сумка|лейка"
    r"|butelka|słoik|wiadro|pojemnik|kubek|dzbanek|kosz|torba|bouteille|gourde|seau|bocal|poubelle"
    r"|tasse|botella|cubo|olla|jarra|taza)"
    r"(?! (?:de|d['’]\w+|с|z|воды|вина|молока|масла|м[её]да)\b)"
)
_LARGE = re.compile(
    r"(?<=[\s(])(\d{2,4})[ -]?(?:(?P<litres>l|л|ltrs?|lit(?:er|re|ro)s?|литр\w*)|kg|кг)(?!\w)",
    re.IGNORECASE,
)
_MOST_LITRES, _MOST_KILOGRAMS = 25, 50  # Little is sold in more, and much holds or bears more.

Scale = Literal["grams", "kilograms", "volume"]
_SIGNS: dict[Scale, re.Pattern[str]] = {
    "grams": _words(_RATING, _PURPOSE),
    "kilograms": _words(_RATING, _PURPOSE, _TOOL, _HOLDER),
    "volume": _words(
        _RATING, _PURPOSE, _TOOL, _HOLDER, _MATERIAL, _DIMENSION, _VESSEL, _LEADING_CONTAINER
    ),
}
# "Salt for washing machines" and "Kettle descaler" name the equipment that they are used with.
_USED_WITH = re.compile(r"\s(?:for|für|pour|para|do|dla|для|в|in|im) [^,(\d–—|]*", re.IGNORECASE)
_SUPPLIES = _words(
    r"(?<!vacuum )cleaner|descaler|remover|polish|paint|detergent|refill|oil|fluid|spray|gel|powder"
    r"|salt|sand|soil|compost|mulch|litter|sauce|mix|yeast|beans|chips|crisps|(?:pop)?corn|cooked"
    r"|cake|beer|ale|conditioner|treatment|foam|liquid|concentrate|activator|soap|shampoo|lotion"
    r"|pen ink|adblue|bark|peat|perlite|vermiculite|gravel|pellets|seeds?|peanuts|flour|rice"
    r"|noodles|mayonnaise|ketchup|juice|roasted|baked|packed"
    r"|\w*(?:reiniger|entkalker|erde|mulch|streu|substrat)"
)
_LEADING_SUPPLIES = _words(
    r"nettoyant|détartrant|litière|terreau|limpiador|sub?strato|płyn|ziemia|podłoże|żwirek"
    r"|средство|очиститель|грунт|торф|наполнитель|пшеница"
)
# Words that only look like a sign.
_LOOKALIKES = _words(r"première|dernière|rivière|terroir|\w*(?:crém|onctu|moell)euse|fridge pack")
_PACKAGING_FOLLOWS = re.compile(r" (?:with |\d[\d.,]* ?(?:m?l|kg|oz|lit\w+)\b)", re.IGNORECASE)


@lru_cache(2**17)  # A report goes through every offer several times, so all their names must fit.
def is_capacity(name: str, scale: Scale) -> bool:
    """Whether a weight or a volume of the goods with this name is something else than a pack's."""
    name = _LOOKALIKES.sub("_", _USED_WITH.sub(" ", name[:300])).strip()
    if _LEADING_SUPPLIES.match(name) or _is_packaged(name, scale):
        return False
    if signs := list(_SIGNS[scale].finditer(name)):
        # A phrase's last noun says what it is: "Oil sprayer", but "Sewing machine oil".
        rest_of_phrase = re.split(r"[\d,(]", name[signs[-1].end() :])[0]
        return not _SUPPLIES.search(rest_of_phrase)
    return scale != "grams" and _is_large(name) and not _SUPPLIES.search(name)


def _is_packaged(name: str, scale: Scale) -> bool:
    """Whether supplies are named first, and then what they come in: "Hand soap with pump"."""
    goods, *rest = _PACKAGING_FOLLOWS.split(name, maxsplit=1)
    is_supplies = rest and _SUPPLIES.fullmatch(goods.rstrip(" ,").rpartition(" ")[2])
    return bool(
        is_supplies and not _SIGNS[scale].search(goods) and not _SIGNS["grams"].search(name)
    )


def _is_large(name: str) -> bool:
    return any(
        int(match[1]) > (_MOST_LITRES if match["litres"] else _MOST_KILOGRAMS)
        for match in _LARGE.finditer(name)
    )
