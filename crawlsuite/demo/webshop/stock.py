"""What a model web shop sells."""

import random
import re
from dataclasses import dataclass, field

DEPARTMENTS = {
    "tea": ("black-tea", "green-tea"),
    "coffee": ("espresso", "filter-coffee"),
    "pantry": ("cocoa", "honey"),
}
SHELVES = [f"{department}/{shelf}" for department, some in DEPARTMENTS.items() for shelf in some]
_ORIGINS = ("Highland", "Harbour", "Orchard", "Monsoon", "Valley", "Salt & Smoke", "Miller's")
_STYLES = ("Breakfast", "Reserve", "Morning", "Winter", "Classic", "Golden", "Midnight")


@dataclass(slots=True)
class Offer:
    id: int
    sku: str
    price: float
    size: str


@dataclass(slots=True)
class Ware:
    id: int
    path: str
    name: str
    sku: str
    price: float
    shelf: str
    size: str
    old_price: float | None
    in_stock: bool
    larger: list[Offer] = field(default_factory=list)  # Its other variants.

    @property
    def offers(self) -> list[Offer]:
        return [Offer(self.id * 10, self.sku, self.price, self.size), *self.larger]

    @property
    def image(self) -> str:
        return f"/media/{self.id}.jpg"

    @property
    def description(self) -> str:
        return f"<p>A <b>small-batch</b> {title_of(self.shelf).lower()}, packed to order.</p>"


def title_of(shelf: str) -> str:
    return shelf.rpartition("/")[2].replace("-", " ").title()


def make_wares(size: int, seed: int, path: str, *, with_variants: bool) -> list[Ware]:
    """`path` is a template, with a place for the slug."""
    chance = random.Random(seed)
    wares = []
    for number in range(1, size + 1):
        shelf = chance.choice(SHELVES)
        name = f"{chance.choice(_ORIGINS)} {chance.choice(_STYLES)} {title_of(shelf)} No. {number}"
        price = round(chance.randint(4, 60) + chance.choice((0, 0.5, 0.95)), 2)
        ware = Ware(
            id=1000 + number,
            path=path.format(re.sub(r"\W+", "-", name.lower())),
            name=name,
            sku=f"LF-{1000 + number}",
            price=price,
            shelf=shelf,
            size="100 g",
            old_price=round(price * 1.25, 2) if number % 4 == 0 else None,
            in_stock=number % 9 != 0,
        )
        if with_variants and number % 7 == 0:
            ware.larger = [
                Offer(ware.id * 10 + n, f"{ware.sku}-{grams}", round(price * n, 2), f"{grams} g")
                for n, grams in ((2, 250), (4, 500))
            ]
        else:
            ware.name += f", {ware.size}"
        wares.append(ware)
    return wares
