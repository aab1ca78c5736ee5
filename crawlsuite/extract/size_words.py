"""The words around a measure that tell a multipack, or that it is no pack size at all."""

import re


def _pattern(text: str) -> re.Pattern[str]:
    return re.compile(text, re.IGNORECASE)


_PACK = r"(?:multi-? ?)?(?:packs?|pk|pck|pak|paks|packung|paquete)"
_CASE = rf"{_PACK}|case|box|set|carton|crate|tray|bundle|lot|lote|caja|boîte|набор|упаковка|коробка"
_CONTAINERS = (
    r"cans|bottles|jars|tins|pouches|cartons|bars|dosen|flaschen|bouteilles|canettes|latas"
    r"|botellas|butel(?:ki|ek)|pusz(?:ki|ek)|бан(?:ки|ок)|бутыл(?:ки|ок)"
)
_COUNT = r"([1-9]\d{0,2})(?![.,]?\d)"
_NAMED_COUNTS = {
    2: r"(?:twin|double|duo|two)[- ]?pack|doppelpack|dwupak",
    3: r"(?:triple|three)[- ]?pack|dreierpack|trójpak",
    4: r"four[- ]?pack|viererpack|czteropak",
    6: r"six[- ]?pack|sechserpack|sześciopak",
}
_NAMED = [(_pattern(rf"\b(?:{words})\b"), count) for count, words in _NAMED_COUNTS.items()]
_NOT_A_MEASURE = r"(?! ?(?:[x×%\"']|(?:[cmk]?[mlg]|oz|lbs?|in|ft|[кмс]?[глм])\b))"
_MULTIPACK = _pattern(
    rf"\b(?:(?:{_CASE}) (?:of|de|из|mit|z)|(?:multi-? ?pack|zgrzewka|zestaw)) (?:x ?)?"
    rf"{_COUNT}{_NOT_A_MEASURE}"
    rf"|(?<![\w.,]){_COUNT}(?:(?:er)?[- ]?{_PACK}\b(?! (?:of|de) \d)|er[- ]set\b"
    rf"| ?(?:{_CONTAINERS})\b|(?: per |/)(?:case|carton)\b)"
)
# "x6" or "6x", apart from the measure. Without one, it is more often a model or a zoom.
TIMES_APART = _pattern(
    rf"(?<![\w.,])(?<!\d )[x×х] ?{_COUNT}\b{_NOT_A_MEASURE}|^{_COUNT} ?[x×х] (?!\d)"
)
UNCOUNTED_PACK = _pattern(r"\b(?:multi-? ?pack|bundle|case|crate|zgrzewka|wielopak)\b")
TIMES = _pattern(r"\.? ?\(?(?:[xх×*]|по|à|á|je|po) ?")
EACH = _pattern(r"\.? ?(?:each|ea|chacune?|cada un[oa]|кажд\w+)\b")
RANGE = _pattern(r"[-–—…]|\.{2,3}| [-–—] | (?:до|to|bis|do|a|or|или) ")
LIMIT_BEFORE = _pattern(
    r"(?:\b(?:up ?to|max(?:imum)?|under|over|from|holds?|fits?|supports?|total of"
    r"|до|от|свыше|более|bis(?: zu)?|ab|über|jusqu['’]à|(?:plus|moins) de|hasta|más de"
    r"|do|od|powyżej)\.?:?|[<>≤≥]) ?$"
)
# What follows makes it a rate, a length, or the weight of one ingredient.
OTHER_MEASURE_AFTER = _pattern(
    r"\.?(?: ?/ ?(?:[mм][²2]?|min|h|l|л|kg|кг|ч|мин|day)\b|\+(?! ?\d)"
    r"| (?:of |de )?(?:protein|sugar per|net carbs?|per (?:serving|day|hour)|белка|białka)\b"
    r"(?! powder))"
)
LENGTH_AFTER = _pattern(r" ?(?:[\"'%]|(?:[cm]?m|[см]?м|in|inch|ft)\b)")
# In these goods' names, "G" and "L" end model numbers or stand for gigabytes.
ELECTRONICS = _pattern(
    r"\d ?(?:[gtm]b|[gm]hz|mbps|mm|гб)\b|802\.11|\b(?:wi-?fi|wireless|usb|ssd|hdd|lte|ethernet"
    r"|router|modem|ipod|ipad|iphone|smartphone|laptop|lens|camera|processor|ddr\d?|sata|hdmi)\b"
)


def pack_counts(text: str) -> set[int]:
    """Each count that the text gives for a multipack: "Case of 24", "6er-Pack", "Twin Pack"."""
    counted = {int(match[1] or match[2]) for match in _MULTIPACK.finditer(text)}
    return counted | {count for words, count in _NAMED if words.search(text)}


def without_pack_counts(text: str) -> str:
    for words in (_MULTIPACK, TIMES_APART, *(words for words, _ in _NAMED)):
        text = words.sub(" ", text)
    return text
