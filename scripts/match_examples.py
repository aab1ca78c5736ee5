"""Invented catalogues to train on: families of look-alikes, as two shops would name them.

The public sets have few siblings and fewer translations. The words here only teach the trees what
such evidence is worth; none of them is known to the matcher.
"""

import random
from itertools import product
from typing import NamedTuple

from scripts.match_sets import Labelled

LANGUAGES = 5  # A word is given in English, German, French, Spanish and Polish, or once for all.
FAMILIES = 110
SYLLABLES = "al bor ca del en fi gra hol is ju ko lan mer no or pel qui ros sta tur ul ven wex zo"

COLOUR = """black|schwarz|noir|negro|czarny, white|weiß|blanc|blanco|biały,
red|rot|rouge|rojo|czerwony, blue|blau|bleu|azul|niebieski, grey|grau|gris|gris|szary,
green|grün|vert|verde|zielony, turquoise|türkis|turquoise|turquesa|turkusowy,
anthracite|anthrazit|anthracite|antracita|antracyt, sand|Sand|sable|arena|piaskowy"""
FRUIT = """strawberry|Erdbeere|fraise|fresa|truskawka, cherry|Kirsche|cerise|cereza|wiśnia,
peach|Pfirsich|pêche|melocotón|brzoskwinia, lemon|Zitrone|citron|limón|cytryna,
pear|Birne|poire|pera|gruszka, vanilla|Vanille|vanille|vainilla|wanilia,
coconut|Kokos|coco|coco|kokos, honey|Honig|miel|miel|miód, plum|Pflaume|prune|ciruela|śliwka,
hazelnut|Haselnuss|noisette|avellana|orzech, banana|Banane|banane|plátano|banan"""
SAVOURY = """cheese|Käse|fromage|queso|ser, onion|Zwiebel|oignon|cebolla|cebula,
garlic|Knoblauch|ail|ajo|czosnek, mushroom|Pilze|champignons|setas|grzyby,
ham|Schinken|jambon|jamón|szynka, tomato|Tomate|tomate|tomate|pomidor,
chicken|Huhn|poulet|pollo|kurczak, pork|Schwein|porc|cerdo|wieprzowina,
fish|Fisch|poisson|pescado|ryba"""
SCENT = """lavender|Lavendel|lavande|lavanda|lawenda, ocean|Ozean|océan|océano|ocean,
forest|Wald|forêt|bosque|las, lemon|Zitrone|citron|limón|cytryna, mint|Minze|menthe|menta|mięta,
almond|Mandel|amande|almendra|migdał"""
MATERIAL = """oak|Eiche|chêne|roble|dąb, steel|Stahl|acier|acero|stal,
glass|Glas|verre|vidrio|szkło,
leather|Leder|cuir|cuero|skóra, cotton|Baumwolle|coton|algodón|bawełna,
wool|Wolle|laine|lana|wełna"""
DIET = ", , , sugar free|zuckerfrei|sans sucre|sin azúcar|bez cukru, light, protein"
WEARER = "men's|Herren|homme|hombre|męskie, women's|Damen|femme|mujer|damskie"
EDITION = ", , , Pro, Plus, Max, Mini, Lite, Ultra, Sport, Touch"
CAPACITY = "64 GB, 128 GB, 256 GB, 512 GB, 1 TB"
CLOTHING_SIZE = "size 38, size 40, size 42, size 44"
STRENGTH = "200 mg, 400 mg, 500 mg, 1000 mg"
POWER = "500 W, 750 W, 900 W, 1200 W"
MODEL = "model"  # Stands for a few codes that are drawn for each family.
SALES_TALK = """new|neu|nouveau|nuevo|nowość, original|Original|original|original|oryginalny,
high quality|hochwertig|haute qualité|alta calidad|wysoka jakość,
offer|Angebot|promo|oferta|promocja"""
ACCESSORY = """case for|Tasche für|housse pour|funda para|etui dla,
remote control for|Fernbedienung für|télécommande pour|mando para|pilot do,
charger for|Ladegerät für|chargeur pour|cargador para|ładowarka do,
spare filter for|Ersatzfilter für|filtre pour|filtro para|filtr do"""


class Trade(NamedTuple):
    kinds: str
    details: str  # True of a whole family, so that a shop may leave them out.
    axes: tuple[str, ...]
    packs: str = ""


FOOD_DETAILS = """natural|natürlich|naturel|natural|naturalny,
flavour|Geschmack|saveur|sabor|o smaku,
jar|Glas|bocal|tarro|słoik, creamy|cremig|crémeux|cremoso|kremowy, box|Karton|boîte|caja|karton,
pasteurised|pasteurisiert|pasteurisé|pasteurizado|pasteryzowany,
product|Produkt|produit|producto|produkt"""
DEVICE_DETAILS = """wireless|kabellos|sans fil|inalámbrico|bezprzewodowy, Bluetooth, USB-C, LED,
portable|tragbar|portable|portátil|przenośny, digital|digital|numérique|digital|cyfrowy, 230 V, 2 m,
quiet|leise|silencieux|silencioso|cichy"""
GOODS_DETAILS = """soft|weich|doux|suave|miękki, modern|modern|moderne|moderno|nowoczesny,
washable|waschbar|lavable|lavable|zmywalny, durable|robust|robuste|resistente|trwały,
comfortable|bequem|confortable|cómodo|wygodny"""
TRADES = (
    Trade(
        """yoghurt|Joghurt|yaourt|yogur|jogurt, jam|Marmelade|confiture|mermelada|dżem,
        ice cream|Eiscreme|glace|helado|lody, biscuits|Kekse|biscuits|galletas|ciastka,
        milk drink|Milchgetränk|boisson lactée|batido|napój mleczny""",
        FOOD_DETAILS,
        (FRUIT, f", , , , , {FRUIT}", DIET),
        "150 g, 400 g, 1 kg",
    ),
    Trade(
        """soup|Suppe|soupe|sopa|zupa, sauce|Soße|sauce|salsa|sos, pizza,
        crisps|Chips|chips|patatas fritas|chipsy, noodles|Nudeln|nouilles|fideos|makaron""",
        FOOD_DETAILS,
        (SAVOURY, ", , , spicy|scharf|épicé|picante|ostry, XXL"),
        "90 g, 250 g, 500 g",
    ),
    Trade(
        """soap|Seife|savon|jabón|mydło, detergent|Waschmittel|lessive|detergente|proszek,
        candle|Kerze|bougie|vela|świeca,
        floor cleaner|Bodenreiniger|nettoyant sol|limpiasuelos|płyn""",
        GOODS_DETAILS,
        (SCENT, ", , sensitive, intense"),
        "250 ml, 500 ml, 1 l",
    ),
    Trade(
        """tablets|Tabletten|comprimés|comprimidos|tabletki,
        capsules|Kapseln|gélules|cápsulas|kapsułki""",
        "vegan, supplement|Nahrungsergänzung|complément|suplemento|suplement",
        (STRENGTH, ", , forte, night|Nacht|nuit|noche|noc"),
        "30 pcs, 60 pcs",
    ),
    Trade(
        """phone|Handy|téléphone|teléfono|telefon,
        laptop|Notebook|ordinateur portable|portátil|laptop,
        tablet|Tablet|tablette|tableta|tablet, camera|Kamera|appareil photo|cámara|aparat""",
        DEVICE_DETAILS,
        (MODEL, EDITION, CAPACITY, COLOUR),
    ),
    Trade(
        """drill|Bohrmaschine|perceuse|taladro|wiertarka,
        fan|Ventilator|ventilateur|ventilador|wentylator,
        lawn mower|Rasenmäher|tondeuse|cortacésped|kosiarka,
        iron|Bügeleisen|fer à repasser|plancha|żelazko,
        speaker|Lautsprecher|enceinte|altavoz|głośnik,
        hair dryer|Haartrockner|sèche-cheveux|secador|suszarka""",
        DEVICE_DETAILS,
        (MODEL, EDITION, COLOUR, POWER),
    ),
    Trade(
        """jacket|Jacke|veste|chaqueta|kurtka, trousers|Hose|pantalon|pantalón|spodnie,
        shirt|Hemd|chemise|camisa|koszula, gloves|Handschuhe|gants|guantes|rękawice""",
        GOODS_DETAILS,
        (WEARER, COLOUR, CLOTHING_SIZE),
    ),
    Trade(
        """chair|Stuhl|chaise|silla|krzesło, table|Tisch|table|mesa|stół,
        shelf|Regal|étagère|estante|półka,
        lamp|Lampe|lampe|lámpara|lampa, mirror|Spiegel|miroir|espejo|lustro,
        bed|Bett|lit|cama|łóżko""",
        GOODS_DETAILS,
        (MATERIAL, COLOUR, "60 cm, 80 cm, 120 cm"),
    ),
)


class Thing(NamedTuple):
    brand: str
    line: str
    kind: str
    options: tuple[str, ...]
    pack: str
    accessory: str


def invent(seed: int) -> Labelled:
    """Two shops, in one language or in two, that each stock a part of the same families."""
    rng = random.Random(seed)
    trades = rng.sample(TRADES, rng.choice((1, 2, 4, 8)))
    brands = {trade: [_word(rng) for _ in range(16 // len(trades) + 1)] for trade in trades}
    things: dict[Thing, tuple[list[str], float]] = {}
    for _ in range(rng.choice((FAMILIES // 12, FAMILIES // 3, FAMILIES))):
        trade = rng.choice(trades)
        details, price = (
            rng.sample(
                _choices(trade.details), min(len(_choices(trade.details)), rng.randint(1, 5))
            ),
            rng.uniform(5, 200),
        )
        things |= dict.fromkeys(_family(rng, trade, rng.choice(brands[trade])), (details, price))
    first = rng.randrange(LANGUAGES)
    languages = (first, first) if seed % 2 else (0, rng.randrange(1, LANGUAGES))
    sides, is_coded = [], rng.random() < 0.3
    shares = (0.97, 0.97) if rng.random() < 0.15 else (rng.uniform(0.3, 1), rng.uniform(0.2, 1))
    listings = 1, rng.choice((1, 1, 1, 2))  # A marketplace offers one thing under several names.
    for language, share, times in zip(languages, shares, listings, strict=True):
        order, care = rng.randrange(3), rng.uniform(0.5, 1) - 0.2 * is_coded
        sides.append(
            [
                {
                    "id": str(n),
                    "name": _name(rng, thing, details, language, order, care)
                    + _article(rng, thing) * (is_coded and rng.random() < 0.85),
                    "price": f"{price * rng.uniform(0.8, 1.25):.2f}",
                }
                for n, (thing, (details, price)) in enumerate(things.items())
                if rng.random() < share
                for _ in range(rng.randint(1, times))
            ]
        )
    shared = {row["id"] for row in sides[0]} & {row["id"] for row in sides[1]}
    return Labelled("invented", sides[0], sides[1], {(n, n) for n in shared}, None)


def _family(rng: random.Random, trade: Trade, brand: str) -> list[Thing]:
    line = _word(rng) if rng.random() < 0.6 else ""
    axes = [axis for n, axis in enumerate(trade.axes) if not n or rng.random() < 0.5]
    values = [
        _codes(rng) if axis == MODEL else rng.sample(_choices(axis), min(3, len(_choices(axis))))
        for axis in axes
    ]
    kinds = rng.sample(_choices(trade.kinds), 1 if MODEL in axes else rng.choice((1, 1, 2)))
    every = list(dict.fromkeys(product(kinds, product(*values))))
    family = [
        Thing(brand, line, kind, tuple(sorted(set(options) - {""}, key=options.index)), pack, "")
        for kind, options in rng.sample(every, min(len(every), rng.randint(1, 8)))
        for pack in rng.sample(_choices(trade.packs), 1 + bool(trade.packs and rng.random() < 0.2))
    ]
    if rng.random() < 0.3:
        family.append(family[0]._replace(brand=_word(rng), line=""))
    if line and rng.random() < 0.5:
        other_line = rng.choice((_word(rng), f"{line} {_word(rng)}"))
        family += [thing._replace(line=other_line) for thing in family[: rng.randint(1, 3)]]
    if MODEL in axes and rng.random() < 0.5:
        part = rng.choice(_choices(ACCESSORY))
        family.append(family[0]._replace(accessory=part, options=family[0].options[:1]))
    return family


def _name(
    rng: random.Random, thing: Thing, details: list[str], language: int, order: int, care: float
) -> str:
    def said(word: str) -> str:
        forms = word.split("|")
        form = forms[language % len(forms)]
        if language == LANGUAGES - 1 and len(forms) > 1 and rng.random() < 0.3:
            return form.rstrip("aeiy") + rng.choice(("owy", "owa", "i", "ą"))  # Inflected.
        return form.replace(" ", "") if form[:1].isdigit() and rng.random() < 0.5 else form

    is_evident = thing.line and not thing.accessory and rng.random() > care + 0.2
    kind = [] if is_evident else [thing.kind]
    line = [thing.line] if rng.random() < care + 0.42 else []
    brand = [thing.brand] if not any(line) or rng.random() < care + 0.4 else []
    extras = [detail for detail in details if rng.random() < 1.1 - care]
    extras += [rng.choice(_choices(SALES_TALK))] * (rng.random() < 0.08)
    first, *rest = thing.options
    parts = (
        [*brand, *line, first, *kind, *rest, *extras],
        [*brand, *line, *kind, *extras, first, *rest],
        [*kind, *brand, *line, first, *extras, *rest],
    )[order]
    return " ".join(filter(None, map(said, [thing.accessory, *parts, thing.pack])))


def _article(rng: random.Random, thing: Thing) -> str:
    """A maker's code, whose end tells the members of a family apart."""
    family, own = random.Random(thing.brand + thing.line), random.Random(str(thing))
    start = "".join(family.choices("ABCDHKMSTX0123", k=3))
    parts = start, str(family.randrange(10, 999)), "".join(own.choices("BKLRSW1258", k=3))
    return " " + rng.choice(("", "-")).join(parts)


def _codes(rng: random.Random) -> list[str]:
    letters = "".join(rng.choices("ABCDEGHKMRSTVX", k=rng.randrange(4))) + rng.choice(("", " "))
    first, step = rng.choice(((2, 1), (10, 1), (100, 50), (2400, 10)))
    first += step * rng.randrange(6)
    return [f"{letters}{first + step * n}".strip() for n in range(rng.randint(1, 3))]


def _word(rng: random.Random) -> str:
    return "".join(rng.sample(SYLLABLES.split(), rng.randint(2, 3))).title()


def _choices(text: str) -> list[str]:
    return [choice.strip() for choice in text.split(",")]
