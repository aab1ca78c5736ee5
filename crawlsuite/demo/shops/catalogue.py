"""The teas that the model shops sell, each shop in its own words, packs and prices."""

import random
from dataclasses import dataclass, field
from itertools import product

SECTIONS = {
    "green": "Зелёный чай",
    "black": "Чёрный чай",
    "oolong": "Улуны и пуэры",
    "herbal": "Травяной чай",
    "hits": "Хиты продаж",  # Holds only products of other sections.
}
_KINDS = {"green": "зелёный", "black": "чёрный", "oolong": "китайский", "herbal": "травяной"}

# Slug, name, section, taste, roubles for 100 g. The sample benchmarks are the first eight.
_TEAS = [
    ("longjing", "Лунцзин Колодец дракона", "green", "жареных семечек и орхидеи", 890),
    ("earl-grey", "Эрл Грей с бергамотом", "black", "бергамота и цедры", 340),
    ("tieguanyin", "Те Гуань Инь", "oolong", "сирени и свежей травы", 720),
    ("milk-oolong", "Молочный улун", "oolong", "сливок и карамели", 480),
    ("sencha", "Сенча", "green", "моря и скошенной травы", 390),
    ("assam", "Ассам", "black", "солода и мёда", 310),
    ("da-hong-pao", "Да Хун Пао", "oolong", "хлебной корочки и шоколада", 1250),
    ("ivan-chai", "Иван-чай ферментированный", "herbal", "луговых цветов и сухофруктов", 260),
    ("gunpowder", "Ганпаудер", "green", "дымка и чернослива", 240),
    ("darjeeling", "Дарджилинг", "black", "муската и миндаля", 980),
    ("shu-puer", "Шу Пуэр Гунтин", "oolong", "ореха и древесной коры", 640),
    ("rooibos", "Ройбуш", "herbal", "ванили и сена", 290),
    ("biluochun", "Би Ло Чунь", "green", "персика и весенних цветов", 760),
    ("dian-hong", "Дянь Хун", "black", "печёного яблока", 560),
    ("karkade", "Каркаде", "herbal", "граната и клюквы", 180),
    ("moli-hua", "Моли Хуа Ча", "green", "жасмина", 520),
    ("lapsang", "Лапсанг Сушонг", "black", "соснового дыма", 610),
    ("gaba", "Габа Алишань", "oolong", "вяленой груши", 1480),
    ("genmaicha", "Генмайча", "green", "обжаренного риса", 450),
    ("keemun", "Кимун", "black", "розы и какао", 680),
    ("mate", "Мате", "herbal", "полыни и табачного листа", 270),
    ("sheng-puer", "Шэн Пуэр Булан", "oolong", "абрикоса и хвои", 830),
    ("hojicha", "Ходзича", "green", "жжёного сахара", 590),
    ("ceylon", "Цейлон Ува", "black", "эвкалипта", 330),
    ("chamomile", "Ромашковый сбор", "herbal", "яблока и пыльцы", 210),
    ("dong-ding", "Дун Дин", "oolong", "топлёного молока", 940),
    ("mao-feng", "Хуаншань Мао Фэн", "green", "каштана", 810),
    ("masala", "Масала", "black", "кардамона и гвоздики", 370),
    ("sagan-dalya", "Саган-Дайля", "herbal", "земляники и смолы", 1390),
    ("dan-cong", "Фэн Хуан Дань Цун", "oolong", "личи и винограда", 1620),
    ("gyokuro", "Гёкуро", "green", "шпината и водорослей", 2100),
    ("kenya", "Кения Милима", "black", "ржаного хлеба", 300),
    ("ku-qiao", "Ку Цяо гречишный", "herbal", "печенья", 280),
    ("rou-gui", "Жоу Гуй", "oolong", "корицы", 1150),
    ("hou-kui", "Тайпин Хоу Куй", "green", "ландыша", 1340),
    ("jin-jun-mei", "Цзинь Цзюнь Мэй", "black", "батата и патоки", 1560),
]
_STAPLES = 8
_ADDITIONS = (
    *("с мятой", "с чабрецом", "с лимоном", "с имбирём", "с манго", "с вишней", "с малиной"),
    *("с облепихой", "с лавандой", "с корицей", "с апельсином", "с брусникой", "с мелиссой"),
)
_SPELLINGS = {
    "rusteaco": "{name}",
    "101tea": "{Kind} чай {name}",
    "gutenberg": "Чай {kind} «{name}»",
    "teanadin": "{name}, {kind} чай",
    "wintergreen": "Чай {name}",
}


@dataclass(slots=True)
class Pack:
    """A further variant of a product. Only InSales shows them."""

    sku: str | None
    price: float
    grams: int
    in_stock: bool = True


@dataclass(slots=True)
class Record:
    path: str
    name: str
    sku: str | None
    price: float | None  # None is "Цена по запросу".
    grams: int | None = 100
    section: str = "green"
    description: str = "Листовой чай."
    old_price: float | None = None
    in_stock: bool = True
    listed: bool = True
    hit: bool = False  # Listed a second time, under another address.
    variants: list[Pack] = field(default_factory=list)

    @property
    def slug(self) -> str:
        return self.path.strip("/").rpartition("/")[2]

    @property
    def image(self) -> str:
        return f"/upload/{self.slug}.jpg"


def stock(shop: str, size: int, seed: int, path: str, *, variants: bool) -> list[Record]:
    """`path` is the shop's address of a product, with `{}` for its slug."""
    rng = random.Random(f"{shop} {seed}")
    teas = _TEAS[:_STAPLES] + rng.sample(_TEAS[_STAPLES:], len(_TEAS) - _STAPLES)
    blends = [(tea, "") for tea in teas] + [
        (tea, addition) for addition, tea in product(_ADDITIONS, teas[_STAPLES:])
    ]
    records = []
    for n in range(size):
        lot, position = divmod(n, len(blends))
        (slug, tea, section, taste, per_100g), addition = blends[position]
        name = " ".join(filter(None, (tea, addition, f"№ {lot + 1}" if lot else "")))
        kind = _KINDS[section]
        grams = 100 if n < _STAPLES else rng.choice((50, 100, 100, 250, 1000))
        price = round(per_100g * grams / 100 * rng.uniform(0.8, 1.25))
        record = Record(
            path=path.format(f"{slug}-{n + 1}"),
            name=_SPELLINGS[shop].format(name=name, kind=kind, Kind=kind.capitalize()),
            sku=f"{n + 101:05}",
            price=None if n == 12 else price + (0.5 if n % 11 == 10 else 0),
            grams=grams,
            section=section,
            description=f"{kind.capitalize()} чай {name} с нотами {taste}.",
            old_price=round(price * 1.2) if n % 4 == 1 else None,
            in_stock=n % 13 != 9,
            hit=n % 10 == 9,
        )
        if variants and record.price and n % 3 == 0:
            record.variants = [Pack(f"{record.sku}-2", round(price * 1.9), grams * 2)]
        records.append(record)
    return records
