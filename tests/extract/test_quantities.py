import random

import pytest

from crawlsuite.extract.quantities import Quantity, read_measure, read_quantity, without_quantity


@pytest.mark.parametrize(
    ("text", "size"),
    [
        ("/75 гр.", (75, "г", 75, "g")),
        ("за кг", (1, "кг", 1000, "g")),
        ("1 900 ₽/уп.", (1, "шт", 1, "pcs")),
        ("0,750 КГ", (0.75, "кг", 750, "g")),
        ("1,250 кг", (1.25, "кг", 1250, "g")),
        ("2\xa0500 граммов", (2500, "г", 2500, "g")),
        ("2000 г", (2000, "г", 2000, "g")),
        ("Шу 7572, 2016 г, кирпич 250г", (250, "г", 250, "g")),
        ("Купаж № 1 200 г", (200, "г", 200, "g")),
        ("Blend 69 100 g", (100, "g", 100, "g")),
        ("Blend 5 - 100 g", (100, "g", 100, "g")),
        ("15 пакетиков по 2,5 г", (37.5, "г", 37.5, "g")),
        ("4гх10", (40, "г", 40, "g")),
        ("12 саше (30 г)", (30, "г", 30, "g")),
        ("18 пирамидок", (18, "шт", 18, "pcs")),
        ("1,2 л", (1.2, "л", 1200, "ml")),
        ("1 1/2 lb", (1.5, "lb", 680.388555, "g")),
        ("2 fl. oz", (59.147059, "ml", 59.147059, "ml")),
    ],
)
def test_size(text, size):
    assert read_quantity(text) == Quantity(*size)


@pytest.mark.parametrize(
    "text",
    ["", "100", "0 г", "90–110 г", "50 г - 70 г", "сбор 2000 г.", "5 лет", "3 года", "Набор"],
)
def test_no_size(text):
    assert read_quantity(text) is None


def test_a_size_is_found_among_a_name_s_other_numbers():
    rng = random.Random(3)
    for _ in range(1000):
        count, grams = rng.randint(2, 99), rng.randint(1, 999)
        size, total = rng.choice(
            [(f"{grams} г", grams), (f"{count} пак. x {grams}гр", count * grams)]
        )
        name = rng.choice(["Улун", "Пуэр 8582", f"Шэн {rng.randint(2001, 2030)} г.,", "5 лет,"])
        assert read_quantity(f"{name} {size} (ж/б)").base_amount == total, (name, size)


def test_noise_gives_a_positive_size_or_none():
    rng = random.Random(4)
    pieces = [*"0012 .,/-x№", "г", "кг", "шт", "oz", " 000"]
    for _ in range(3000):
        size = read_quantity("".join(rng.choices(pieces, k=rng.randrange(12))))
        assert size is None or size.amount > 0


SIZES = """
Juice 0.5 L = 0.5 l | Cola 2L = 2 l | TEA 250G = 250 g | Wine 75cl = 750 ml | €/l = 1 l
Gel 100ml (Pack of 6) = 600 ml | Crisps 25g Multipack x6 = 150 g | Soap 90 g Twin Pack = 180 g
Cola 330 ml Case of 24 = 7920 ml | Cola 6x330ml = 1980 ml | Beer 2 x 6 x 0,5 l = 6 l
Beans 15-Ounce, 4-Pack = 60 oz | Rice 1 lb 4 oz = 1.25 lb | Coffee 8 oz (227 g) = 8 oz
Balm .5 oz = 0.5 oz | Scent 3.4 oz / 100 ml = 100 ml | Tea 50 g (25 x 2 g) = 50 g
Wipes 80 ct (Pack of 2) = 160 pcs | Socks 3 Pack = 3 pcs | Bar 60 g, 20 g protein = 60 g
Saft 1 Liter 6er-Pack = 6 l | Tee 20 Beutel à 1,5 g = 30 g | Eier 10 Stück = 10 pcs
Lot de 3 sirops 70 cl = 2100 ml | Café 250 grammes = 250 g | Leche 1 litro pack de 6 = 6 l
Arroz 500 gramos = 500 g | Piwo 500 ml czteropak = 2000 ml | Herbata 100 torebek = 100 pcs
Вода 0,5 л, 12 шт = 6 л | Пуэр 100g = 100 г | Food for dogs up to 10 kg, 2 kg = 2 kg
"""
NO_SIZES = """
L | Red / L | XL | 2XL | 9 | UK 9 | Router 802.11g | Phone 5G | phone 5g black | Dryer MEDB05LX
Linksys WRT-54G | Jeans 32W 34L | Card 64G | Kettle 1.7 L | Чайник 1,7 л | Plecak 20 l
Collar for dogs up to 10 kg | Nappies 4-9 kg | Windeln 4 bis 9 kg | Paper 80 g/m²
Shampoo 250 ml + Mask 100 ml | Tea 100 g / 250 g | Sausages 8 pack 400 g | Cola 330 ml Multipack
Panasonic TC-26LX85 | Office 79G-00007 | Gel-Sonoma 3 G-TX | DCS-6004L PoE
Корм 85 г, 24 шт | Lens 70-200mm f/4L | Ring 0.5 ct | Office 2007 PC
"""


CAPACITIES = """
Washing machine 8 kg | Osprey Talon 33 L | Bosch WAN28 8 kg 1400 rpm | Ninja AF100 3.8 L 1550 W
Le Creuset Cast Iron Cocotte 4.2 L | Tefal Ingenio 20 cm 3 L | Ice Cream Maker 1.5 L
Stanley Quencher 40 oz Insulated | Joseph Nest Tub with Lid 2 L | Hand Truck, 150 kg capacity
Oil Sprayer 100 ml | Deep Fryer, oil capacity 3 L | Glühweinkocher 7 l | Gießkanne 10 l
Sorbetière 1,5 l | Freidora 4 l | Suszarka 8 kg | Скороварка 6 л | Супница 3 л | Ведро 10 л
Water Bottle 750 ml | Kitchen Scale 500 g | Weighted Blanket 7 kg | Trolley Jack 2000 kg
Kettle 1.7 L, Sand | Soap Dispenser 300 ml | Rice Cooker 1.8 L | Juice Extractor 1 L
Bosch TWK Sand 1.7 L 2400 W | Cafetière 1 l | Бутылка для воды 0,5 л
French Press Coffee Maker 1 L | Seed Feeder 2 L | Vacuum Flask with Cup 1 L | Air Fryer Low Fat 4 L
"""
SUPPLIES = """
Kettle Chips 150 g | Washing Machine Cleaner 250 ml | Sewing Machine Oil 100 ml | Compost 50 L
Steel Cut Oats 1 kg | Engine Oil 10W-40 5 L | Szampon 2 w 1 400 ml | Crema reparadora 50 ml
Salt for washing machines 2 kg | Чай для термоса 100 г | Bouteille de vin 75 cl | Bière 0,5 l
Nettoyant lave-linge 250 ml | Aquarium Conditioner 16 oz | Penfolds Bin 389 Shiraz 750 ml | 30 L
Sake in a porcelain jug 720 ml | Cola Bottle 1.5 L | Water 24 x 1.5 l
Mineral Water Bottle 1.5 L | Пуэр Чайная чашка 357 г | Oven Chips 2 kg | Oven Cleaner 500 ml
Olive Oil 5 L | Dog Food 15 kg | Sunflower oil 10 L jerry can | Hand soap with pump 500 ml
Litière chat 10 L | Katzenstreu 30 L | Наполнитель древесный 40 л | Terreau universel 40 L
Perlite 100 L | Wood pellets 975 kg | Bird Feeder Seed 12.5 kg | Bread Machine Flour 1.5 kg
Persil Front Load Liquid 2 L | Fountain Pen Ink 50 ml | French Press Coffee 12 oz | Банка мёда 1 л
Oven Roasted Turkey 16 oz | Terroir Chablis 750 ml | Pepsi Fridge Pack 8 x 330 ml
"""


def cases(table):
    return [case for line in table.strip().splitlines() for case in line.split(" | ")]


@pytest.mark.parametrize("case", cases(SIZES))
def test_the_size_is_that_of_the_whole_pack(case):
    text, expected = case.split(" = ")
    size = read_quantity(text)
    assert f"{size.amount:g} {size.units}" == expected


@pytest.mark.parametrize("text", cases(NO_SIZES))
def test_what_only_looks_like_a_size_is_none(text):
    assert read_quantity(text) is None


@pytest.mark.parametrize("text", cases(CAPACITIES))
def test_a_capacity_is_a_measure_but_no_size(text):
    assert read_measure(text)
    assert read_quantity(text) is None


@pytest.mark.parametrize("text", cases(SUPPLIES))
def test_what_only_looks_like_equipment_has_its_size(text):
    assert read_quantity(text).base_units != "pcs"


@pytest.mark.parametrize(
    ("text", "rest"), [("Mint 6 x 330 ml", "Mint"), ("Case of 24", ""), ("UK 9", "UK 9")]
)
def test_a_label_without_its_size(text, rest):
    assert without_quantity(text) == rest


def test_any_multipack_is_its_count_times_its_size_whatever_codes_stand_by():
    rng = random.Random(5)
    forms = ["{n} x {s}", "{s} x{n}", "{s} (Pack of {n})", "{s}, {n}er Pack", "{s} lot de {n}"]
    for _ in range(1000):
        count, amount = rng.randint(2, 24), rng.randint(11, 999)
        unit, in_base = rng.choice([("g", 1), ("ml", 1), ("г", 1), ("cl", 10), ("kg", 1000)])
        amount = amount % 40 + 11 if unit == "kg" else amount
        code = f"{rng.choice(['AB', 'K-'])}{rng.randint(1, 999)}{rng.choice('GL')}"
        text = f"Brand {code}, " + rng.choice(forms).format(n=count, s=f"{amount} {unit}")
        assert read_quantity(text).base_amount == count * amount * in_base, text
        assert read_quantity(f"Brand {code}") is None, code
